package hostskills

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
)

// Tie says how a skill depends on where its folder lies, so that a move would break it. It is empty if it does not.
// needs names the skills beside it that must lie beside it in the store too.
func Tie(dir string, listing *skill.Listing, folder skill.Folder) (tie words.Text, needs []string) {
	for _, local := range listing.Local {
		path := filepath.Join(dir, local.Path)
		target, err := os.Readlink(path)
		if err == nil && !filepath.IsAbs(target) && !files.Within(dir, filepath.Join(filepath.Dir(path), target)) {
			return words.Of("hostskills.link-move-would-break", local.Path, target), nil
		}
		if local.Path == ".git" && !isFolder(path) {
			return words.Of("hostskills.worktree-submodule-another-repository"), nil
		}
	}
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		if !skill.IsText(folder[file].Data) {
			continue
		}
		content := string(folder[file].Data)
		for _, outside := range slices.Concat(spelledOutside(dir, file, content), computedOutside(dir, file, content)) {
			if filepath.Dir(outside) != filepath.Dir(dir) || skill.MainFileIn(outside) == "" {
				relative, _ := filepath.Rel(dir, outside)
				return words.Of("hostskills.refers-would-not-move", file, filepath.ToSlash(relative)), nil
			}
			needs = append(needs, filepath.Base(outside))
		}
	}
	return words.Text{}, needs
}

// spelledOutside returns what a file's "../" paths lead to outside the skill, from its own folder or else from the skill's.
func spelledOutside(dir, file, content string) (outside []string) {
	if !strings.Contains(content, "..") {
		return nil
	}
	for _, mention := range pattern.Get(`(?:\.\./)+\.?\w(?:[\w.-]*\w)?`).FindAllString(strings.ReplaceAll(content, `\`, "/"), -1) {
		for _, from := range []string{filepath.Join(dir, filepath.Dir(file)), dir} {
			if path := filepath.Join(from, mention); files.Exists(path) {
				if !files.Within(dir, path) {
					outside = append(outside, path)
				}
				break
			}
		}
	}
	return outside
}

// computedOutside returns the neighbours that a script names, if it also works out a folder above its own.
func computedOutside(dir, file, content string) (outside []string) {
	const climbs = `["'/]\.\.["'/)\s]|\bcd \.\.|\.parent\.parent|\.parents\[|dirname\W+(?:[\w.]+\.)?dirname`
	if strings.EqualFold(filepath.Ext(file), ".md") || !pattern.Get(climbs).MatchString(content) {
		return nil
	}
	neighbours, _ := os.ReadDir(filepath.Dir(dir))
	for _, neighbour := range neighbours {
		name := neighbour.Name()
		if name == filepath.Base(dir) || !strings.Contains(content, strings.TrimSuffix(name, ".py")) || files.Exists(filepath.Join(dir, name)) {
			continue
		}
		named := `(?m)(?:["'/]|\b(?:import|from|source|cd) |^\. )` + regexp.QuoteMeta(strings.TrimSuffix(name, ".py")) + `(?:["'/.\s]|$)`
		if isNamed, _ := regexp.MatchString(named, content); isNamed {
			outside = append(outside, filepath.Join(filepath.Dir(dir), name))
		}
	}
	return outside
}
