package exported

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
)

// CacheDir is the folder, in the state, that remembers which copies were level. It holds no name and no text.
const CacheDir = "level"

const maxCached = 200

// PruneCache starts the cache afresh once many checkouts have come and gone.
func PruneCache(root home.Root) {
	if entries, _ := os.ReadDir(root.State(CacheDir)); len(entries) > maxCached {
		_ = os.RemoveAll(root.State(CacheDir))
	}
}

func mainFile(dir, name string) string { return filepath.Join(dir, name, skill.MainFile) }

// levelSkills names the skills in dir whose SKILL.md says what the live one does.
// A session's start waits for it, so it reads the files only after one has changed.
func levelSkills(root home.Root, dir string) (level []string) {
	var names, stats []string
	folders, _ := os.ReadDir(dir)
	for _, folder := range folders {
		live, err := os.Stat(mainFile(root.Skills(), folder.Name()))
		if err != nil {
			continue
		}
		if copied, err := os.Stat(mainFile(dir, folder.Name())); err == nil {
			names = append(names, folder.Name())
			stats = append(stats, fmt.Sprint(folder.Name(), live.Size(), live.ModTime().UnixNano(), copied.Size(), copied.ModTime().UnixNano()))
		}
	}
	if len(names) == 0 {
		return nil
	}
	cache, key := root.State(CacheDir, text.Hash(16, dir)), text.Hash(16, stats...)
	cached, _ := os.ReadFile(cache)
	marks, isCurrent := strings.CutPrefix(string(cached), key)
	if !isCurrent || len(marks) != len(names) {
		marks = compare(root, dir, names)
		_ = files.Replace(cache, []byte(key+marks)) // only a cache
	}
	for i, name := range names {
		if marks[i] == same {
			level = append(level, name)
		}
	}
	return level
}

const same, differs = '=', '!'

// compare returns a mark for each name.
func compare(root home.Root, dir string, names []string) string {
	marks := make([]byte, len(names))
	for i, name := range names {
		live, _ := os.ReadFile(mainFile(root.Skills(), name))
		copied, err := ReadSource(mainFile(dir, name))
		if marks[i] = differs; err == nil && SameText([]byte(copied), skill.Unscoped(live)) {
			marks[i] = same
		}
	}
	return string(marks)
}
