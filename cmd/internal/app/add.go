package app

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// found is a skill read from its source, and mended.
type found struct {
	review.Arrival
	mended  []words.Text
	leftOut []skill.Local
}

var errBrokenLink = words.Error("app.link-leads-nowhere")

func (src source) files() (folder skill.Folder, leftOut []skill.Local, err error) {
	if src.broken {
		return nil, nil, errBrokenLink
	} else if src.flat {
		data, err := files.ReadLimited(src.main, skill.MaxFileBytes)
		return skill.Folder{filepath.Base(src.main): {Data: data}}, nil, err
	}
	isOtherSkill := func(sub string) bool { return skill.MainFileIn(sub) != "" }
	dir := filepath.Dir(src.main)
	listing, err := skill.List(dir, skill.ListOptions{InCheckout: true, Tree: src.tree, IsPublished: repo.TrackedIn(dir), ExcludesFile: src.excludes, LeaveOut: isOtherSkill})
	if err != nil {
		return nil, nil, err
	}
	for _, local := range listing.Local {
		if local.Kind == skill.Private {
			leftOut = append(leftOut, local)
		}
	}
	main, unresolved := filepath.Base(src.main), listing.ResolveLinks()
	if folder, err = listing.ReadWhole(); err != nil {
		return nil, nil, err
	}
	for _, link := range unresolved {
		if link.Path != main {
			leftOut = append(leftOut, link)
			continue
		} else if !src.linked {
			return nil, nil, words.Error("skill.link-special-file", main)
		}
		data, err := files.ReadLimited(src.main, skill.MaxFileBytes)
		if err != nil {
			return nil, nil, err
		}
		folder[main] = skill.File{Data: data}
	}
	return folder, leftOut, nil
}

func (src source) read() (found, error) {
	folder, leftOut, err := src.files()
	if err != nil {
		return found{}, err
	}
	return src.mend(folder, leftOut)
}

func (src source) mend(folder skill.Folder, leftOut []skill.Local) (found, error) {
	base, fallback := filepath.Base(src.main), filepath.Base(filepath.Dir(src.main))
	if src.flat {
		fallback = strings.TrimSuffix(base, filepath.Ext(base))
	}
	for _, file := range folder.LFSPointers() {
		if file == base {
			return found{}, unfetched(file)
		}
		delete(folder, file)
		leftOut = append(leftOut, skill.Local{Path: file, Why: words.Of("app.git-lfs-pointer")})
	}
	m, err := skill.Mend(folder[base].Data, fallback)
	if err != nil {
		return found{}, err
	} else if m.Name == checklist.Name {
		return found{}, words.Error("app.name-checklists-kept-checklists")
	}
	delete(folder, base)
	folder[skill.MainFile] = skill.File{Data: m.Data}
	if base != skill.MainFile && !src.flat {
		m.Notes = append(m.Notes, words.Of("app.renamed", base, skill.MainFile))
	}
	if m.Name != fallback && !src.flat && len(m.Notes) == 0 {
		m.Notes = append(m.Notes, words.Of("app.took-name-from-front", m.Name, fallback))
	}
	real, _ := filepath.EvalSymlinks(src.main)
	submission := review.Submission{Target: review.Target{Name: m.Name}, From: store.FromOf(real, m.OwnName()), Folder: folder}
	return found{review.Arrival{Submission: submission, Place: skill.Whereabouts(filepath.ToSlash(filepath.Dir(src.main)), m.Name)}, m.Notes, leftOut}, nil
}

func unfetched(file string) error {
	return words.Error("app.git-lfs-pointer-fetch", file)
}

// Added is what became of one skill given to add.
type Added struct {
	Path   string       `json:"path"`
	Name   string       `json:"name"`
	Result Result       `json:"result"`
	Mended []words.Text `json:"mended"`
	// Notes says what else a person should know, such as the files that it comes without.
	Notes []words.Text `json:"notes,omitempty"`
	Error words.Text   `json:"error,omitzero"`
	// Taken is the skill's own name, if that is another skill's.
	Taken string `json:"taken,omitempty"`
	// Doubts is what a person must accept before the skill can be proposed.
	Doubts []Doubt `json:"doubts,omitempty"`
	// Scope is the project that it was scoped to, for lying in that project's own skills folder.
	Scope string `json:"scope,omitempty"`
}

func (a App) sources(paths []string) (all []source, err error) {
	for _, path := range paths {
		found, err := findSkills(a.path(path))
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// Add proposes existing skills. One that is refused does not stop the others.
// replace, if not empty, names the live skill whose place a single one is to take.
// accepted holds the ids of findings that are no secrets.
func (a App) Add(paths []string, replace string, accepted []string) ([]Added, error) {
	sources, err := a.sources(paths)
	if err != nil {
		return nil, err
	} else if replace != "" && len(sources) > 1 {
		return nil, words.Error("app.only-one-skill-can", replace, len(sources))
	}
	return write(a, func(tx *review.Tx) ([]Added, error) {
		if _, err := tx.LiveSkill(replace); replace != "" && err != nil {
			return nil, err
		} else if replace == checklist.Name {
			return nil, words.Error("app.skill-cannot-replace-checklists")
		}
		return submit(tx, sources, replace, accepted), nil
	})
}

func submit(tx *review.Tx, sources []source, replace string, accepted []string) []Added {
	results := make([]Added, len(sources))
	var arrivals []review.Arrival
	var theirResults []*Added
	var leftOut [][]skill.Local
	scoping, paths := newProjectScoping(tx.View), stillWhereAdded(tx.Root)
	for i, src := range sources {
		f, err := src.read()
		if err == nil {
			err = scoping.apply(&f.Submission, src.main)
		}
		if results[i] = (Added{Path: src.main, Mended: append([]words.Text{}, f.mended...)}); src.broken {
			results[i].Result, results[i].Error = LeftOut, words.From(err)
		} else if err != nil {
			results[i].Result, results[i].Error = Refused, words.From(err)
		} else {
			paths[f.From], f.Beside = src.main, paths
			arrivals, theirResults = append(arrivals, f.Arrival), append(theirResults, &results[i])
			leftOut = append(leftOut, f.leftOut)
			for _, local := range f.leftOut {
				results[i].Notes = append(results[i].Notes, words.Of("app.left-out-since", local.Path, local.Why))
			}
		}
	}
	if err := paths.save(tx.Root); err != nil {
		tx.Root.Log(home.Fault, "%v", err)
	}
	for i, name := range tx.NamesFor(arrivals) {
		result := theirResults[i]
		if replace != "" {
			name, arrivals[i].Replaces = replace, true
		} else if name != arrivals[i].Name {
			result.Taken = arrivals[i].Name
		}
		result.Name, result.Scope = name, scoping.settle(&arrivals[i].Submission, name)
		keepSharedFiles(tx.View, tx.Skill(name), arrivals[i].Folder, leftOut[i])
		switch p, err := submitAs(tx, arrivals[i].Submission, name, accepted); {
		case DoubtsIn(err) != nil:
			result.Result, result.Error, result.Doubts = InDoubt, words.From(err), DoubtsIn(err)
		case err != nil:
			result.Result, result.Error = Refused, words.From(err)
		case p == nil:
			result.Result = Unchanged
		case p.Kind == store.Edit:
			result.Result = EditProposed
		case p.Kind == store.Conflict:
			result.Result = InConflict
		default:
			result.Result = Proposed
		}
	}
	return results
}

// keepSharedFiles gives an edit a shared skill's own version of each file that was left out. To ignore a file here must not delete the team's.
func keepSharedFiles(v *review.View, sk *store.Skill, edit skill.Folder, leftOut []skill.Local) {
	if len(leftOut) == 0 || !sk.Live() || !sk.Shared() {
		return
	}
	for path, file := range v.FolderIfStored(sk.Tree) {
		if slices.ContainsFunc(leftOut, func(local skill.Local) bool { return local.Covers(path) }) {
			edit[path] = file
		}
	}
}

func submitAs(tx *review.Tx, s review.Submission, name string, accepted []string) (*store.Proposal, error) {
	if s.Name != name {
		s.Name, s.Folder = name, maps.Clone(s.Folder)
		if _, err := check.Mend(name, s.Folder); err != nil {
			return nil, err
		}
	}
	if err := tx.AcceptIn(s, accepted); err != nil {
		return nil, err
	}
	return tx.Submit(s)
}
