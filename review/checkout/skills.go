package checkout

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
)

func (c *Checkout) skillDir(name string) string { return c.abs(pathOf(name, exported.AsSkill)) }

// skillNames lists what lies among the project's skills, whoever put it there.
func (c *Checkout) skillNames() (names []string) {
	entries, _ := os.ReadDir(c.abs(exported.SkillsDir))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (c *Checkout) stampOf(name string) exported.Stamp {
	written, _ := exported.ReadSource(filepath.Join(c.skillDir(name), skill.StampFile))
	return exported.ParseStamp(written)
}

// readSkill returns nil if there is no folder, or one with only files that stay local.
func (c *Checkout) readSkill(name string) *found {
	f := &found{Content: exported.Content{Form: exported.AsSkill}, name: name, path: pathOf(name, exported.AsSkill), stamp: c.stampOf(name)}
	info, err := os.Lstat(c.skillDir(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil || !info.IsDir():
		f.fault = words.Error("checkout.link-file")
		return f
	}
	f.Files, f.local, f.fault = c.filesOf(name)
	if f.fault == nil && len(f.Files) == 0 && f.stamp == (exported.Stamp{}) {
		return nil
	}
	return f
}

// filesOf leaves out what stays local, unless it is a file of the reviewed version, whatever ignore files say of it here.
func (c *Checkout) filesOf(name string) (skill.Folder, []skill.Local, error) {
	reviewed := sync.OnceValue(func() skill.Folder { return c.view.FolderIfStored(c.view.Skill(name).Approved) })
	isReviewed := func(file string) bool { _, is := reviewed()[file]; return is }
	listing, err := skill.List(c.skillDir(name), skill.ListOptions{InCheckout: true, ExcludesFile: c.excludes, Tracked: isReviewed})
	if err != nil {
		return nil, nil, err
	}
	folder, err := listing.ReadWhole()
	ignored := slices.DeleteFunc(listing.Local, func(local skill.Local) bool { return local.Path == skill.StampFile })
	if err != nil || len(ignored) == 0 {
		return folder, nil, err
	}
	for file := range reviewed() {
		full := filepath.Join(resolved(c.skillDir(name)), filepath.FromSlash(file))
		isIgnored := slices.ContainsFunc(ignored, func(local skill.Local) bool { return local.Covers(file) })
		if info, err := os.Lstat(full); err == nil && isIgnored && info.Mode().IsRegular() && resolved(full) == full {
			data, err := files.ReadLimited(full, skill.MaxFileBytes)
			if err != nil {
				return nil, nil, err
			}
			folder[file] = skill.File{Data: data, Executable: skill.IsExecutable(info)}
		}
	}
	return folder, ignored, nil
}

// firstExposed finds a local file that the copy's own .gitignore names, and that of the next version would not.
func (f *found) firstExposed(next skill.Folder) error {
	for _, local := range f.local {
		isIgnoredIn := func(folder skill.Folder) bool {
			with := skill.Folder{path.Join(local.Path, "inside"): {}} // so that a folder's pattern applies too
			maps.Copy(with, folder)
			return slices.ContainsFunc(with.LocalByName(), func(l skill.Local) bool { return local.Covers(l.Path) })
		}
		if isIgnoredIn(f.Files) && !isIgnoredIn(next) {
			return words.Error("checkout.gitignore-would-no-longer", local.Path)
		}
	}
	return nil
}

func (r *run) exportSkills() {
	wanted := r.wantedAs(exported.AsSkill)
	names := slices.Collect(maps.Keys(wanted))
	if err := r.skillsDirFault(); err != nil {
		for _, name := range names {
			r.add(Row{name, pathOf(name, exported.AsSkill), Refused, words.From(err)})
		}
		return
	}
	for _, name := range r.skillNames() {
		if wanted[name] == nil && r.wrote(&found{stamp: r.stampOf(name)}) {
			names = append(names, name)
		}
	}
	newNames := r.newNames(names)
	for _, name := range names {
		r.exportSkill(name, newNames[name], wanted[name])
	}
}

func (c *Checkout) skillsDirFault() error {
	dir, err := c.within(exported.SkillsDir)
	if err != nil {
		return err
	}
	if _, err := os.ReadDir(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return words.Error("checkout.cannot-used", exported.SkillsDir, errors.Unwrap(err))
	}
	return nil
}

func (r *run) exportSkill(name, newName string, w *wanted) {
	f, row := r.readSkill(name), Row{Name: name, Path: pathOf(name, exported.AsSkill)}
	if newName != "" {
		row.Result, row.Detail = LeftAlone, words.Of("checkout.someone-renamed-reject-run", newName, name)
		r.unlink(name)
		r.add(row)
		return
	}
	dir := filepath.Join(resolved(r.abs(exported.SkillsDir)), name)
	switch row.Result, row.Detail = r.plan(f, w); row.Result {
	case Removed:
		r.unlink(name) // first, since only the folder shows that the link is retro's
		r.carryOut(func() error { return r.removeSkill(dir, f) }, row)
	case Written, Updated, Unchanged, Edited:
		if r.carryOut(func() error { return r.writeSkill(dir, f, w) }, row) && w != nil {
			r.link(name)
		}
	default:
		r.add(row)
	}
}

// writeSkill changes a folder that exists file by file, because it may hold files that stay local.
// Whatever a kill leaves has a stamp, and each of its files is as in the old version or the new.
func (r *run) writeSkill(dir string, old *found, w *wanted) error {
	stamp := skill.File{Data: []byte(r.stampFor(w).String() + "\n")}
	if _, err := os.Lstat(dir); err != nil {
		whole := maps.Clone(w.Files)
		whole[skill.StampFile] = stamp
		return r.putInPlace(dir, whole.Write)
	}
	var had skill.Folder
	order := append(skill.InWritingOrder(w.Files, skill.MainFile), skill.StampFile)
	if old == nil {
		order = slices.Insert(order, 0, skill.StampFile)
	} else if err := old.firstExposed(w.Files); err != nil {
		return err
	} else {
		had = old.Files
	}
	if err := firstClash(dir, had, w.Files); err != nil {
		return err
	}
	if err := removeFiles(dir, slices.DeleteFunc(skill.InWritingOrder(had, skill.MainFile), func(file string) bool { _, stays := w.Files[file]; return stays })); err != nil {
		return err
	}
	for _, name := range order {
		file, isOfSkill := w.Files[name]
		if was, existed := had[name]; !isOfSkill {
			file = stamp
		} else if existed && exported.SameText(was.Data, file.Data) && was.Executable == file.Executable {
			continue
		}
		build := func(staged string) error { return file.Write(filepath.Dir(staged), filepath.Base(staged)) }
		if err := r.putInPlace(filepath.Join(dir, filepath.FromSlash(name)), build); err != nil {
			return err
		}
	}
	return nil
}

// firstClash finds a file that stays local, or a link, where one of the skill's files belongs.
func firstClash(dir string, had, wanted skill.Folder) error {
	for _, file := range skill.InWritingOrder(wanted, skill.MainFile) {
		for at := file; at != "."; at = path.Dir(at) {
			_, isOwn := had[at]
			if info, err := os.Lstat(filepath.Join(dir, at)); err == nil && !info.IsDir() && !isOwn {
				return words.Error("checkout.way-retro-did-not", at)
			}
		}
	}
	return nil
}

// removeSkill leaves the files that stay local. The stamp goes last, so that the next export can finish.
func (r *run) removeSkill(dir string, f *found) error {
	if err := f.firstExposed(nil); err != nil {
		return err
	}
	order := skill.InWritingOrder(f.Files, skill.MainFile)
	slices.Reverse(order)
	err := removeFiles(dir, append(order, skill.StampFile))
	removeIfEmpty(dir, r.top)
	return err
}

func removeFiles(dir string, names []string) error {
	for _, name := range names {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.Remove(file); err != nil {
			return err
		}
		removeIfEmpty(filepath.Dir(file), dir)
	}
	return nil
}

func lacksExecutableBit(copied, wanted skill.Folder) bool {
	for path, file := range wanted {
		if file.Executable && !copied[path].Executable {
			return runtime.GOOS != "windows" // which has none
		}
	}
	return false
}
