package store

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// Life is all that either branch has ever held under one name.
type Life struct {
	Versions []repo.Hash // oldest first
	Came     time.Time
}

// Lives walks the whole history of both branches.
func (v *View) Lives() map[string]*Life {
	type sighting struct {
		name string
		tree repo.Hash
		when time.Time
	}
	var sightings []sighting
	for _, h := range []repo.Hash{v.main.tip, v.drafts.tip} {
		for c := v.repo.Commit(h); !h.IsZero() && v.repo.Err() == nil; {
			parent := v.repo.Commit(c.Parent())
			v.repo.Diff(parent.Tree, c.Tree, func(file string, old, now repo.Entry) bool {
				name := path.Base(file)
				if holdsVersion := file == FolderPath(name) || file == copiedPath(name); holdsVersion && (old.IsDir() || now.IsDir()) {
					sightings = append(sightings, sighting{name, now.Hash, c.Time})
				}
				return file == skillsDir || file == copiedDir
			})
			h, c = c.Parent(), parent
		}
	}
	slices.Reverse(sightings)
	slices.SortStableFunc(sightings, func(a, b sighting) int { return a.when.Compare(b.when) })
	lives := map[string]*Life{}
	for _, s := range sightings {
		if lives[s.name] == nil {
			lives[s.name] = &Life{Came: s.when}
		}
		if life := lives[s.name]; !s.tree.IsZero() {
			life.Versions = append(slices.DeleteFunc(life.Versions, func(h repo.Hash) bool { return h == s.tree }), s.tree)
		}
	}
	return lives
}

// Erasure is what to take out of all history.
type Erasure struct {
	Names   []string `json:"skills"`
	Paths   []string `json:"paths,omitempty"`   // of evidence
	Lessons []Scoped `json:"lessons,omitempty"` // whose decisions go
	// Project and its Aliases go wherever they are named, also in the past of a skill that stays.
	Project string   `json:"project,omitempty"`
	Aliases []string `json:"aliases,omitempty"`
	// Versions are those of skills that stay.
	Versions   []repo.Hash `json:"versions,omitempty"`
	Tombstones []string    `json:"tombstones,omitempty"`
	// Remask applies today's masking to all evidence.
	Remask bool `json:"remask,omitempty"`
	// Time and By go on the tombstones. They are saved, so that doing a purge again writes nothing new.
	Time int64  `json:"time,omitempty"`
	By   string `json:"by,omitempty"`
}

// IsProject reports whether a scope is the erased project.
func (e *Erasure) IsProject(scope string) bool {
	return scope != "" && (scope == e.Project || slices.Contains(e.Aliases, scope))
}

// NamesProject reports whether the text holds the project's id, and not just the start of a longer one.
func (e *Erasure) NamesProject(content string) bool {
	const nameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	for _, id := range append([]string{e.Project}, e.Aliases...) {
		for rest, found := content, id != ""; found; {
			if _, rest, found = strings.Cut(rest, id); found && (rest == "" || !strings.Contains(nameLetters, rest[:1])) {
				return true
			}
		}
	}
	return false
}

// CanErase says why erasing would not take, if it would not.
func (v *View) CanErase() error {
	others, err := v.Git().OtherRefs(mainRef, draftsRef)
	if err != nil {
		return words.Error("store.cannot-purge", err)
	} else if len(others) > 0 {
		return words.Error("store.cannot-purge-would-keep", strings.Join(others, ", "))
	}
	return nil
}

// Erase rewrites and writes both branches, and leaves the tombstones. It can safely be done twice.
func (tx *Tx) Erase(e *Erasure) error {
	if err := tx.Write(); err != nil {
		return err
	}
	s, removals := scrubber{tx: tx, Erasure: e, done: map[scrubbed]repo.Hash{}}, repo.Edits{}
	for _, file := range e.Paths {
		removals.Remove(file)
	}
	for _, name := range e.Names {
		for _, file := range []string{FolderPath(name), recordPath(name), proposalPath(name), reviewedPath(name), copiedPath(name), acceptedPath(name), exportedPath(name), fanned(usesDir, name)} {
			removals.Remove(file)
		}
	}
	episodes := tx.episodeScrubber(e.Lessons)
	remasker := historyRemasker{repo: tx.repo, done: map[scrubbed]repo.Hash{}}
	for _, b := range []*branch{&tx.main, &tx.drafts} {
		tip := tx.repo.Rewrite(b.tip, func(c *repo.Commit) {
			if e.Remask {
				c.Tree = remasker.tree("", c.Tree)
			}
			c.Tree, c.Message = s.tree("", episodes.scrub(tx.repo.Apply(c.Tree, removals))), s.message(c.Message)
		})
		b.moveTo(tip, tx.repo.Commit(tip).Tree)
	}
	tx.index, tx.live = newIndex(), nil
	tx.Changed.TouchEverywhere()
	tx.refresh()
	for _, hash := range e.Tombstones {
		tx.putDecision(Decision{Time: e.Time, By: e.By, Purged: hash})
	}
	tx.notes = []string{"Leave a tombstone"}
	return tx.Write()
}

// Expunge drops the caches, and then every object that the branches no longer lead to.
// What is known of the remote branch sparedBranch stays.
func (tx *Tx) Expunge(sparedBranch string) error {
	caches, _ := os.ReadDir(tx.Root.State())
	var err error
	for _, cache := range caches {
		if isIndexOfAnyShape := strings.HasPrefix(cache.Name(), "index."); isIndexOfAnyShape || cache.Name() == touchesFile {
			err = errors.Join(err, os.RemoveAll(tx.Root.State(cache.Name())))
		}
	}
	tx.repo.Close()
	err = errors.Join(err, tx.Git().Expunge(sparedBranch))
	tx.repo = repo.Open(tx.Root.Repo())
	return err
}

// scrubber takes out of a commit what can be found only by its content.
type scrubber struct {
	*Erasure
	tx   *Tx
	done map[scrubbed]repo.Hash
}

type scrubbed struct {
	dir  string
	tree repo.Hash
}

func (s *scrubber) tree(dir string, tree repo.Hash) repo.Hash {
	if clean, known := s.done[scrubbed{dir, tree}]; known {
		return clean
	}
	edits := repo.Edits{}
	for _, e := range s.tx.repo.Entries(tree) {
		file := path.Join(dir, e.Name)
		top, _, _ := strings.Cut(file, "/")
		switch {
		case dir == skillsDir || dir == reviewedDir || dir == copiedDir || file == checklist.Name:
			if slices.Contains(s.Versions, e.Hash) {
				edits.Remove(e.Name)
			}
		case !slices.Contains([]string{skillsDir, reviewedDir, copiedDir, recordsDir, proposalsDir, decisionsDir, teamFile}, top):
		case s.Project == "" && len(s.Versions) == 0 && top != decisionsDir:
		case e.IsDir():
			edits.PutTree(e.Name, s.tree(file, e.Hash))
		default:
			s.file(edits, file, e)
		}
	}
	s.done[scrubbed{dir, tree}] = s.tx.repo.Apply(tree, edits)
	return s.done[scrubbed{dir, tree}]
}

func (s *scrubber) file(edits repo.Edits, file string, e repo.Entry) {
	v := s.tx.View
	switch top, _, _ := strings.Cut(file, "/"); top {
	case proposalsDir:
		if s.erasesProposal(decoded[Proposal](v, file, e)) {
			edits.Remove(e.Name)
		}
	case decisionsDir:
		if s.erasesDecision(decoded[Decision](v, file, e)) {
			edits.Remove(e.Name)
		}
	case recordsDir:
		if record := decoded[Record](v, file, e); record != nil && s.cleanRecord(record) {
			v.repo.PutFile(edits, e.Name, files.JSON(record))
		}
	case teamFile:
		if team := decoded[TeamConfig](v, file, e); team != nil && s.cleanAliases(team.Aliases) {
			v.repo.PutFile(edits, e.Name, files.JSON(team))
		}
	}
}

func (s *scrubber) erasesDecision(d *Decision) bool {
	if d == nil {
		return false
	}
	return s.IsProject(d.Scope) || slices.Contains(s.Lessons, Scoped{d.Lesson, d.Scope}) || s.erasesProposal(d.Proposal)
}

func (s *scrubber) erasesProposal(p *Proposal) bool {
	if p == nil {
		return false
	}
	namesProject := s.IsProject(p.Scope) || slices.ContainsFunc(p.Clones, s.IsProject)
	return slices.Contains(s.Names, p.Name) || namesProject || slices.Contains(s.Versions, p.Tree)
}

func (s *scrubber) cleanRecord(r *Record) (changed bool) {
	if s.IsProject(r.Learned.Scope) {
		r.Learned.Scope, r.Learned.Basis, changed = "", "", true
	}
	if s.IsProject(r.LastScope) {
		r.LastScope, changed = "", true
	}
	for _, version := range []*repo.Hash{&r.Approved, &r.Last} {
		if slices.Contains(s.Versions, *version) {
			*version, changed = repo.Hash{}, true
		}
	}
	return changed
}

func (s *scrubber) cleanAliases(aliases map[string]string) (changed bool) {
	for from, to := range aliases {
		if s.IsProject(from) || s.IsProject(to) {
			delete(aliases, from)
			changed = true
		}
	}
	return changed
}

// message drops the lines that name what is erased, and the description of an erased version.
func (s *scrubber) message(message string) string {
	describesErased := slices.ContainsFunc(s.Versions, func(h repo.Hash) bool { return strings.Contains(message, draftTrailer+": "+h.String()) })
	if subject, _, _ := strings.Cut(message, "\n"); describesErased {
		message = subject + message[strings.LastIndex(message, "\n\n"):]
	}
	lines := strings.Split(message, "\n")
	kept := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		words := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '"' || r == ':' })
		return s.NamesProject(line) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(s.Names, word) })
	})
	if len(kept) == 0 || kept[0] != lines[0] {
		kept = append([]string{"Update the store"}, kept...)
	}
	return strings.Join(kept, "\n")
}
