package setup

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
)

// copyMark lies in a copy that retro made, and holds a hash of what it copied.
const copyMark = ".retro-copy"

// makeLink is replaced in tests, to stand for a system that allows no links.
var makeLink = files.Link

// Links is the state of a host's skill folder.
type Links struct {
	Missing []string // wanted, and not there
	Stale   []string // retro's, and no longer wanted or no longer current
	Foreign []string // wanted, but the name is someone else's
}

// CheckLinks compares a host's skill folder with the skills that belong there.
func CheckLinks(root home.Root, dir string, wanted []string) (l Links) {
	unseen := map[string]bool{}
	for _, name := range wanted {
		unseen[name] = true
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, source := entry.Name(), filepath.Join(root.Skills(), entry.Name())
		ours, current := false, true
		if target, err := os.Readlink(filepath.Join(dir, name)); err == nil {
			ours = target == source
		} else if mark, err := os.ReadFile(filepath.Join(dir, name, copyMark)); err == nil {
			// A copy that someone has edited, or put anything into, is theirs now.
			copied, added, _ := contents(filepath.Join(dir, name))
			original, _, _ := contents(source)
			ours, current = string(mark) == hashOf(copied) && len(added) == 0, string(mark) == hashOf(original)
		}
		switch {
		case ours && (!unseen[name] || !current):
			l.Stale = append(l.Stale, name)
			continue
		case !ours && unseen[name]:
			l.Foreign = append(l.Foreign, name)
		}
		delete(unseen, name)
	}
	l.Missing = slices.Sorted(maps.Keys(unseen))
	return l
}

// IsRetros reports whether retro itself put path into a host's skill folder.
func IsRetros(root home.Root, path string) bool {
	target, _ := os.Readlink(path)
	isLearnSkill := filepath.Base(path) == LearnSkill && hasIntactSeal(filepath.Join(path, skill.MainFile))
	return isLearnSkill || target == filepath.Join(root.Skills(), filepath.Base(path)) || files.Exists(filepath.Join(path, copyMark))
}

// contents returns the files that a copy of dir has, and those that it leaves out.
func contents(dir string) (skill.Folder, []skill.Local, error) {
	listing, err := skill.List(dir, skill.ListOptions{IsPublished: func(string) bool { return true }}) // a host needs vendored code too
	if err != nil {
		return nil, nil, err
	}
	folder := listing.Read()
	delete(folder, copyMark)
	return folder, slices.DeleteFunc(listing.Local, func(l skill.Local) bool { return l.Path == copyMark }), nil
}

func hashOf(folder skill.Folder) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		parts = append(parts, name, string(folder[name].Data))
	}
	return text.Hash(32, parts...)
}

// Link makes a host's skill folder show exactly the wanted skills, beside whatever is not retro's.
func Link(root home.Root, dir string, wanted []string) (Links, error) {
	l := CheckLinks(root, dir, wanted)
	var err error
	for _, name := range l.Stale {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	if len(l.Missing) > 0 {
		err = errors.Join(err, os.MkdirAll(dir, 0o755))
	}
	for _, name := range l.Missing {
		if source := filepath.Join(root.Skills(), name); makeLink(source, filepath.Join(dir, name)) != nil {
			err = errors.Join(err, copySkill(source, filepath.Join(dir, name)))
		}
	}
	return l, err
}

func copySkill(source, target string) error {
	folder, _, err := contents(source)
	if err != nil {
		return err
	}
	folder[copyMark] = skill.File{Data: []byte(hashOf(folder))}
	// Staged outside the skill folder, where no host looks.
	staged := filepath.Join(filepath.Dir(filepath.Dir(target)), files.TempPrefix+"skill")
	defer os.RemoveAll(staged)
	if err := errors.Join(os.RemoveAll(staged), folder.Write(staged)); err != nil {
		return err
	}
	return files.Rename(staged, target)
}
