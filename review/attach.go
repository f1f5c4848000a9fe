package review

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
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
		return words.Error("review.more-limit-further-files", maxAttachedFiles)
	}
	size := 0
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		data := []byte(contents[name])
		if err := attachable(name, data); err != nil {
			return err
		} else if size += len(data); size > maxAttachedBytes {
			return words.Error("review.further-files-larger-limit", maxAttachedBytes>>10)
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
		return words.Error("review.give-path-inside-skill", err)
	case strings.EqualFold(path.Base(name), skill.MainFile):
		return words.Error("review.cannot-further-file-give", name)
	case skill.BearsOnLocalFiles(name):
		return words.Error("review.cannot-proposed-retro-keeps", name)
	case !skill.IsText(data):
		return words.Error("review.not-text", name)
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
				return words.Error("review.would-both-file-folder", dir)
			}
		}
	}
	return nil
}
