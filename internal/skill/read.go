package skill

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Listing is a skill's folder on disk, sorted into what git can hold and what stays local.
type Listing struct {
	Local []Local
	// Seen lists the files and subfolders whose change could alter the listing.
	Seen []string

	dir        string
	options    ListOptions
	ignores    ignores
	aroundLink ignores // those above the link, if the folder was named through one
	excludes   excludes
	files      []listedFile
	links      []string
	budget     Budget // what files takes up
}

type listedFile struct {
	path string
	info fs.FileInfo
}

// ListOptions says how to sort a folder. The zero value will do.
type ListOptions struct {
	// Tracked reports whether git holds the path already. Such files come first when a limit is reached.
	Tracked func(path string) bool
	// IsPublished reports whether the skill's own repository holds the path. It is asked only of vendored code and the like.
	IsPublished func(path string) bool
	// LeaveOut names subfolders that are no part of the skill.
	LeaveOut func(dir string) bool
	// InCheckout applies the .gitignore files of the repository around the folder too. Those of its parent always apply.
	InCheckout bool
	// Tree is the folder in which the skill was found. It stands for that repository if there is none, as when one was unzipped.
	Tree string
	// ExcludesFile returns the file that core.excludesFile names in the checkout at top, or with "" for the user.
	// As in git, its patterns spare what is tracked, so they are seldom needed.
	ExcludesFile func(top string) string
}

// List sorts the files in dir, and reads none but its .gitignore files. It fails only if dir itself cannot be read.
func List(dir string, options ListOptions) (*Listing, error) {
	dir = filepath.Clean(dir)
	l := &Listing{dir: dir, options: options}
	if options.Tracked == nil {
		l.options.Tracked = func(string) bool { return false }
	}
	if l.excludes = userExcludes(options.ExcludesFile); options.InCheckout {
		l.excludes.addCheckoutsAround(dir)
	}
	if !options.InCheckout {
		l.ignores = ignoresAbove(dir, filepath.Dir(dir))
	} else if real, err := filepath.EvalSymlinks(dir); err == nil && real != dir {
		l.ignores, l.aroundLink = ignoresInCheckout(real, files.Real(options.Tree)), ignoresInCheckout(dir, options.Tree)
	} else {
		l.ignores = ignoresInCheckout(dir, options.Tree)
	}
	if err := l.walk("."); err != nil {
		return nil, err
	}
	l.applyLimits()
	return l, nil
}

func (l *Listing) unfit(path string, why words.Text) {
	l.Local = append(l.Local, Local{path, Unfit, why})
}

func unreadable(path string, err error) words.Text {
	return words.Of("skill.cannot-read", path, cmp.Or(errors.Unwrap(err), err))
}

func (l *Listing) walk(dir string) error {
	entries, err := os.ReadDir(filepath.Join(l.dir, dir))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
		l.addExcludeFile(dir)
		l.excludes.addRepository(filepath.Join(l.dir, dir), dir)
	}
	for _, entry := range entries {
		switch file := path.Join(dir, entry.Name()); {
		case IsIgnoreFile(file):
			l.ignores.add(dir, readList(filepath.Join(l.dir, file)))
		case file == KeepLocalFile:
			l.ignores.kept = strings.Split(string(text.Decode(readList(filepath.Join(l.dir, file)))), "\n")
		}
	}
	for _, entry := range entries {
		l.visit(path.Join(dir, entry.Name()), entry)
	}
	return nil
}

// addExcludeFile takes in the private patterns of a repository within the skill.
func (l *Listing) addExcludeFile(dir string) {
	file := excludeFileOf(filepath.Join(l.dir, dir))
	l.ignores.add(dir, readList(file))
	for !files.Exists(file) && file != filepath.Dir(file) { // its creation changes the nearest folder
		file = filepath.Dir(file)
	}
	if relative, err := filepath.Rel(l.dir, file); err == nil {
		l.Seen = append(l.Seen, filepath.ToSlash(relative))
	}
}

func (l *Listing) isExcluded(file string) bool {
	return !l.options.Tracked(file) && !strings.EqualFold(file, MainFile) && l.excludes.names(file)
}

func (l *Listing) visit(path string, entry fs.DirEntry) {
	full, mode := filepath.Join(l.dir, path), fileEntry
	if entry.IsDir() {
		mode = folderEntry
	}
	local, isLocal := l.ignores.localByName(path, mode)
	if !isLocal && len(l.aroundLink.patterns) > 0 {
		local, isLocal = l.aroundLink.localByName(path, mode)
	}
	if isLocal {
		l.Local = append(l.Local, local)
		if entry.Name() == ignoreFile || path == KeepLocalFile { // it counts though it stays local
			l.Seen = append(l.Seen, path)
		}
		return
	}
	if local, isLocal := l.localUnlessPublished(path, mode); isLocal {
		l.Local = append(l.Local, local)
		return
	}
	if entry.IsDir() && l.options.LeaveOut != nil && l.options.LeaveOut(full) {
		return
	}
	if !entry.IsDir() && l.isExcluded(path) {
		l.Local = append(l.Local, Local{path, Private, words.Of("skill.git-own-ignore-file")})
		return
	}
	l.Seen = append(l.Seen, path)
	info, err := entry.Info()
	switch {
	case err != nil:
	case entry.IsDir():
		err = l.walk(path)
	case info.Mode().IsRegular():
		l.files = append(l.files, listedFile{path, info})
	default:
		l.links = append(l.links, path)
		l.unfit(path, words.Of("skill.link-special-file", path))
	}
	if err != nil {
		l.unfit(path, unreadable(path, err))
	}
}

// applyLimits keeps the files that fit. A new subfolder that would take the skill
// past a limit stays local whole, since part of one is of no use.
func (l *Listing) applyLimits() {
	var known, added []listedFile
	for _, f := range l.files {
		if l.options.Tracked(f.path) || strings.EqualFold(f.path, MainFile) {
			known = append(known, f)
		} else if err := Portable(f.path); err != nil {
			l.unfit(f.path, words.From(err))
		} else {
			added = append(added, f)
		}
	}
	l.files = nil
	admit := func(files []listedFile) {
		for _, f := range files {
			if err := l.budget.Admit(f.path, f.info.Size()); err != nil {
				l.unfit(f.path, words.From(err))
			} else {
				l.files = append(l.files, f)
			}
		}
	}
	admit(known)
	for len(added) > 0 {
		top, _, _ := strings.Cut(added[0].path, "/")
		whole := Local{Path: top, Kind: Unfit}
		end := 1
		for end < len(added) && whole.Covers(added[end].path) {
			end++
		}
		holdsKnownFiles := slices.ContainsFunc(known, func(f listedFile) bool { return whole.Covers(f.path) })
		if err := l.budget.wouldOverflow(added[:end]); err != nil && end > 1 && !holdsKnownFiles {
			l.unfit(top, words.Of("skill.with-line", top, err))
			l.Seen = slices.DeleteFunc(l.Seen, func(path string) bool { return path != top && whole.Covers(path) })
		} else {
			admit(added[:end])
		}
		added = added[end:]
	}
}

// Paths lists the files that git can hold.
func (l *Listing) Paths() (paths []string) {
	for _, f := range l.files {
		paths = append(paths, f.path)
	}
	return paths
}

// Read returns the files that git can hold. One that cannot be read joins the local ones.
func (l *Listing) Read() Folder {
	folder := make(Folder, len(l.files))
	for _, f := range l.files {
		data, err := os.ReadFile(filepath.Join(l.dir, f.path))
		if err != nil {
			l.unfit(f.path, unreadable(f.path, err))
			continue
		}
		folder[f.path] = File{data, IsExecutable(f.info)}
	}
	return folder
}

// ResolveLinks is for a skill that is being brought in. A link to one of the listed files is then read
// as a copy of it. Every other link is taken off the listing and returned, so that none refuses the skill.
func (l *Listing) ResolveLinks() (leftOut []Local) {
	for _, link := range l.links {
		l.Local = slices.DeleteFunc(l.Local, func(local Local) bool { return local.Path == link })
		if err := l.resolve(link); err != nil {
			leftOut = append(leftOut, Local{link, Unfit, words.From(err)})
		}
	}
	l.links = nil
	return leftOut
}

func (l *Listing) resolve(link string) error {
	target, err := os.Stat(filepath.Join(l.dir, link))
	isTarget := func(f listedFile) bool { return os.SameFile(f.info, target) }
	if err != nil || !slices.ContainsFunc(l.files, isTarget) {
		return words.Error("skill.leads-to-no-file")
	} else if err := Portable(link); err != nil {
		return err
	} else if err := l.budget.Admit(link, target.Size()); err != nil {
		return err
	}
	l.files = append(l.files, listedFile{link, target})
	return nil
}

// ReadLinked returns what hosts get from the wanted files that are links to files, unless those stay local.
func (l *Listing) ReadLinked(wanted func(path string) bool) Folder {
	folder := Folder{}
	for _, path := range l.links {
		full := filepath.Join(l.dir, path)
		info, err := os.Stat(full)
		if err != nil || !info.Mode().IsRegular() || !wanted(path) || l.leadsToPrivate(path) {
			continue
		}
		if data, err := files.ReadLimited(full, MaxFileBytes); err == nil {
			folder[path] = File{data, IsExecutable(info)}
		}
	}
	return folder
}

// leadsToPrivate reports whether a link's target is ignored or an environment file, in the skill or wherever it lies.
func (l *Listing) leadsToPrivate(link string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(l.dir, link))
	top, topErr := filepath.EvalSymlinks(l.dir)
	if err != nil || topErr != nil {
		return true
	}
	if inside, err := filepath.Rel(top, target); err == nil && filepath.IsLocal(inside) {
		return slices.ContainsFunc(l.Local, func(local Local) bool { return local.Kind == Private && local.Covers(filepath.ToSlash(inside)) })
	}
	around := ignoresInCheckout(filepath.Dir(target), "")
	around.add(".", readList(filepath.Join(filepath.Dir(target), ignoreFile)))
	local, isLocal := around.localByName(filepath.Base(target), fileEntry)
	there := userExcludes(l.options.ExcludesFile)
	there.addCheckoutsAround(filepath.Dir(target))
	return isLocal && local.Kind == Private || there.names(filepath.Base(target))
}

// IsExecutable reports whether a file has its executable bit, which Windows does not keep.
func IsExecutable(info fs.FileInfo) bool { return info.Mode()&0o100 != 0 && runtime.GOOS != "windows" }

// ReadWhole is Read for a skill that is being brought in: it refuses one that has an unfit file.
func (l *Listing) ReadWhole() (Folder, error) {
	if err := l.firstUnfit(); err != nil {
		return nil, err
	}
	folder := l.Read()
	return folder, l.firstUnfit()
}

func (l *Listing) firstUnfit() error {
	if at := slices.IndexFunc(l.Local, func(local Local) bool { return local.Kind == Unfit }); at >= 0 {
		return l.Local[at].Why.Err()
	}
	return nil
}

// ReadFolder lists dir and reads it whole. It has nobody to tell of a link that is left out, so that is an error.
func ReadFolder(dir string) (Folder, error) {
	listing, err := List(dir, ListOptions{})
	if err != nil {
		return nil, err
	}
	if leftOut := listing.ResolveLinks(); len(leftOut) > 0 {
		return nil, words.Error("skill.link-special-file", leftOut[0].Path)
	}
	return listing.ReadWhole()
}

// MainFileIn finds SKILL.md in whatever letter case it was saved.
func MainFileIn(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), MainFile) && !entry.IsDir() {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}
