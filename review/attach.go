package review

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
)

// What a model may send beside SKILL.md, all of which a person has to read.
const (
	maxAttachedFiles = 20
	maxAttachedBytes = 256 << 10
)

// Attach adds a model's further files to its submission. Submit refuses one that holds
// a secret, since a mask would break a script with no word of it.
func (v *View) Attach(s Submission, contents map[string]string) error {
	if len(contents) == 0 {
		return nil
	} else if len(contents) > maxAttachedFiles {
		return fmt.Errorf("that is more than the limit of %d further files", maxAttachedFiles)
	}
	size := 0
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		data := []byte(contents[name])
		if err := attachable(name, data); err != nil {
			return err
		} else if size += len(data); size > maxAttachedBytes {
			return fmt.Errorf("the further files are larger than the limit of %d KB in all", maxAttachedBytes>>10)
		}
		s.Folder[name] = skill.File{Data: data, Executable: strings.HasPrefix(contents[name], "#!")}
	}
	whole := skill.Folder{}
	maps.Copy(whole, v.FolderIfStored(v.Skill(s.Name).Tree)) // an edit keeps the live skill's other files
	maps.Copy(whole, s.Folder)
	return fitsOneFolder(whole)
}

func attachable(name string, data []byte) error {
	switch err := skill.Portable(name); {
	case err != nil:
		return fmt.Errorf("%w; give a path inside the skill's folder, such as scripts/check.sh", err)
	case strings.EqualFold(path.Base(name), skill.MainFile):
		return fmt.Errorf("%s cannot be a further file; give it as skill", name)
	case skill.BearsOnLocalFiles(name):
		return fmt.Errorf("%s cannot be proposed: retro keeps such files out of a skill's history, or is told by them which to keep out", name)
	case !skill.IsText(data):
		return fmt.Errorf("%s is not text", name)
	}
	return nil
}

// fitsOneFolder refuses files that some system could not hold side by side.
func fitsOneFolder(folder skill.Folder) error {
	var budget skill.Budget
	isFile := map[string]bool{}
	for name := range folder {
		isFile[strings.ToLower(name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		if err := budget.Admit(name, int64(len(folder[name].Data))); err != nil {
			return err
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if isFile[strings.ToLower(dir)] {
				return fmt.Errorf("%q would be both a file and a folder", dir)
			}
		}
	}
	return nil
}
