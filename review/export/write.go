package export

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// Write makes the folders match main. It follows Adopt and the store's own Write.
func (c *Copies) Write(tx *store.Tx) error {
	c.unsaved, c.Failed = c.unsaved || len(c.Failed) > 0, nil
	var missing, behind, leaving, suspect []string
	for name, sk := range tx.Skills() {
		w := c.Folders[name]
		if !sk.LocalDanger.IsZero() || w.mayHoldDanger() {
			suspect = append(suspect, name)
		}
		switch {
		case !sk.Live():
		case w == nil && isFolder(c.dirOf(name)): // a person began one there, and none of it is in git
			delete(c.Strays, name)
			c.Folders[name], behind = &workingCopy{}, append(behind, name)
		case c.Occupied(name):
		case w == nil:
			missing = append(missing, name)
		case w.Tree != sk.Tree || len(w.Differs) > 0:
			behind = append(behind, name)
		}
	}
	for name := range c.Folders {
		if !tx.Skill(name).Live() {
			leaving = append(leaving, name)
		}
	}
	slices.Sort(leaving)
	for _, name := range leaving {
		c.Remove(tx, name)
	}
	if len(missing)+len(behind) > 0 {
		c.unsaved = true
		if err := c.writeFolders(tx, missing, behind); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(suspect, missing, behind) {
		if c.Folders[name] != nil {
			c.judgeDisk(tx, name)
		}
	}
	c.noteAccepted(tx.View)
	return tx.Repo().Err()
}

// judgeDisk withholds a skill for what its folder holds and main does not, or lets it go.
func (c *Copies) judgeDisk(tx *store.Tx, name string) {
	w, refused := c.Folders[name], c.refusedText(tx.View, name)
	if holdsRefused := !refused.IsZero(); holdsRefused != w.HoldsRefused {
		if w.HoldsRefused, c.unsaved = holdsRefused, true; holdsRefused {
			tx.Notify("export.withheld-for-refused-text", name, refused)
		}
		tx.Changed.TouchEverywhere() // an adopted skill's link follows this, and not the danger
	}
	tx.SetLocalDanger(name, cmp.Or(w.Danger, w.dangerBehind(tx.View, name), refused))
}

func (w *workingCopy) mayHoldDanger() bool {
	return w != nil && (!w.Danger.IsZero() || len(w.Differs) > 0)
}

// dangerBehind looks at the files that could not be brought level with main, such as a rejected edit behind a link.
func (w *workingCopy) dangerBehind(v *store.View, name string) words.Text {
	if len(w.Differs) == 0 {
		return words.Text{}
	}
	behind := skill.Folder{}
	for path, version := range w.Differs {
		if !version.IsZero() && v.Repo().Has(version.Hash) {
			behind[path] = v.Repo().File(version)
		}
	}
	return v.DangerIn(v.Skill(name), behind)
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func (c *Copies) fail(name string, why words.Text) {
	if c.Failed == nil {
		c.Failed = map[string]words.Text{}
	}
	c.Failed[name] = why
}

func (c *Copies) writeFolders(tx *store.Tx, missing, behind []string) error {
	root, err := os.Open(string(c.root))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := c.journal.open(); err != nil {
		return err
	}
	defer c.journal.close()
	_ = os.MkdirAll(c.root.Skills(), 0o755) // each skill reports its own failure
	for _, name := range behind {
		c.update(tx, tx.Skill(name))
	}
	jobs := make([]creation, len(missing))
	for i, name := range missing {
		jobs[i].skill = tx.Skill(name)
		jobs[i].folder, jobs[i].err = exportable(tx.View, jobs[i].skill)
	}
	if err := tx.Repo().Err(); err != nil {
		return err
	}
	parallel.Each(len(jobs), func(i int) {
		if job := &jobs[i]; job.err == nil {
			job.copy, job.err = c.create(root, job.skill, job.folder)
		}
	})
	for _, job := range jobs {
		if job.err != nil {
			c.fail(job.skill.Name, words.Of("export.cannot-written", job.err))
		} else {
			c.Folders[job.skill.Name] = job.copy
		}
	}
	return nil
}

type creation struct {
	skill  *store.Skill
	folder skill.Folder
	copy   *workingCopy
	err    error
}

func exportable(v *store.View, sk *store.Skill) (skill.Folder, error) {
	if !skill.ValidName(sk.Name) {
		return nil, words.Error("export.name", skill.NameFault(sk.Name))
	}
	return v.Folder(sk.Tree)
}

// cause is an error without the paths, which are retro's own and may be very long.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

func unwritten(file string, why error) words.Text {
	return words.Of("export.main-not-written", text.Cut(file, 60), why)
}

// create builds a folder aside and renames it into place, so that no host sees half a skill.
func (c *Copies) create(root *os.File, sk *store.Skill, folder skill.Folder) (*workingCopy, error) {
	staged, w := c.journal.path(sk.Name), &workingCopy{Tree: sk.Tree, Differs: repo.Versions{}}
	if err := os.Mkdir(staged, 0o755); err != nil {
		return nil, cause(err)
	}
	seen := map[string]bool{}
	for file, content := range folder {
		if err := content.Write(staged, file); err != nil && file == check.MainFile(sk.Name) {
			return nil, cause(err)
		} else if err != nil {
			w.Differs[file], w.Unwritten = repo.Version{}, append(w.Unwritten, unwritten(file, cause(err)))
			continue
		}
		for ; file != "."; file = path.Dir(file) {
			seen[file] = true
		}
	}
	if err := c.journal.putFolder(change{Skill: sk.Name, Tree: sk.Tree, Files: w.Differs}, c.dirOf(sk.Name)); err != nil {
		return nil, cause(err)
	}
	w.Seen = slices.Sorted(maps.Keys(seen))
	w.Stamp = stamp(root, sk.Name, w.Seen)
	return w, nil
}

// update changes a folder in place, file by file, so that whatever else lies in it stays.
func (c *Copies) update(tx *store.Tx, sk *store.Skill) {
	r, w := tx.Repo(), c.Folders[sk.Name]
	folder, err := exportable(tx.View, sk)
	if err != nil {
		w.Unwritten = []words.Text{words.Of("export.cannot-written", err)}
		return
	}
	if !isFolder(c.dirOf(sk.Name)) {
		w.setBase(r, sk.Tree, w.base(r))
		w.Unwritten = []words.Text{words.Of("export.folder-link-main-changes")}
		return
	}
	dir, base, wanted := workDir{c.dirOf(sk.Name), r}, w.base(r), r.Versions(sk.Tree)
	w.Unwritten = nil
	if err := w.keepPrivate(dir, folder, base, wanted); err != nil {
		w.Unwritten = []words.Text{words.Of("export.cannot-written", cause(err))}
		return
	}
	changeOf := func(file string) change {
		return change{Skill: sk.Name, Tree: sk.Tree, Files: repo.Versions{file: wanted[file]}}
	}
	// Removals come first, since a file may take a folder's place.
	for _, file := range pathsIn(base) {
		if !wanted[file].IsZero() {
			continue
		}
		local, isLocal := w.localAt(file)
		if isLocal && local.Kind == skill.Unfit { // hosts still get it, so what it stems from still matters
			w.Unwritten = append(w.Unwritten, words.Of("export.gone-from-main-cannot", file, local.Why))
			continue
		} else if !isLocal {
			take := func(full string) error { return c.journal.takeFile(changeOf(file), full) }
			if err := dir.remove(file, take, base[file]); errors.As(err, new(*inTheWay)) {
				w.Stamp = 0
				continue
			} else if err != nil {
				w.Unwritten = append(w.Unwritten, words.Of("export.gone-from-main-cannot", file, cause(err)))
				continue
			}
		}
		delete(base, file)
		w.Stamp = 0
	}
	for _, file := range skill.InWritingOrder(wanted, check.MainFile(sk.Name)) {
		if base[file] == wanted[file] {
			continue
		}
		staged, err := c.journal.stage(folder[file])
		if err == nil {
			put := func(full string) error { return c.journal.putFile(changeOf(file), staged, full) }
			err = dir.replace(file, put, base[file], wanted[file])
		}
		if local, isLocal := w.localAt(file); isLocal && errors.As(err, new(*inTheWay)) {
			w.Unwritten = append(w.Unwritten, unwritten(file, words.Error("export.own-stays-place", local.Path)))
			continue
		}
		if w.Stamp = 0; err != nil {
			w.Unwritten = append(w.Unwritten, unwritten(file, cause(err)))
			continue
		}
		base[file] = wanted[file]
	}
	w.setBase(r, sk.Tree, base)
}

// keepPrivate notes the ignored files that main's next version would no longer ignore, before that is written.
// Only a person on this machine can make such a file part of the skill.
func (w *workingCopy) keepPrivate(dir workDir, next skill.Folder, base, wanted repo.Versions) error {
	changesPatterns := func(path string) bool { return skill.IsIgnoreFile(path) && base[path] != wanted[path] }
	if !slices.ContainsFunc(pathsIn(base, wanted), changesPatterns) {
		return nil
	}
	return keepLocal(dir.path, exposedBy(next, dir.path, w.Local))
}

// exposedBy lists, a line each, the private files in dir that the version next would not keep local.
func exposedBy(next skill.Folder, dir string, locals []skill.Local) (exposed string) {
	for _, local := range locals {
		probe := local.Path
		if isFolder(filepath.Join(dir, probe)) {
			probe += "/any"
		}
		withIt := maps.Clone(next)
		withIt[probe] = skill.File{}
		staysLocal := slices.ContainsFunc(withIt.LocalByName(), func(l skill.Local) bool { return l.Path == probe })
		if local.Kind == skill.Private && !staysLocal {
			exposed += local.Path + "\n"
		}
	}
	return exposed
}

// keepLocal adds lines to the folder's list of what stays local.
func keepLocal(dir, added string) error {
	if added == "" {
		return nil
	}
	list := filepath.Join(dir, skill.KeepLocalFile)
	listed, _ := os.ReadFile(list)
	lines := slices.Sorted(strings.Lines(added + string(text.Decode(listed))))
	return files.Save(list, []byte(strings.Join(slices.Compact(lines), "")))
}
