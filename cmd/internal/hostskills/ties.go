package hostskills

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
)

// Tie says how a skill depends on where its folder lies, so that a move would break it. It is "" if it does not.
func Tie(dir string, listing *skill.Listing, mainText []byte) string {
	for _, local := range listing.Local {
		path := filepath.Join(dir, local.Path)
		target, err := os.Readlink(path)
		if err == nil && !filepath.IsAbs(target) && !files.Within(dir, filepath.Join(filepath.Dir(path), target)) {
			return fmt.Sprintf("its %s is a link to %s, which a move would break", local.Path, target)
		}
		if local.Path == ".git" && !isFolder(path) {
			return "it is a worktree or a submodule of another repository"
		}
	}
	for _, mention := range pattern.Get(`\.\./(\w[\w.-]*\w)`).FindAllStringSubmatch(string(mainText), -1) {
		// A skill beside it is beside it in the store too, once that is adopted.
		if beside := filepath.Join(filepath.Dir(dir), mention[1]); files.Exists(beside) && skill.MainFileIn(beside) == "" {
			return fmt.Sprintf("it refers to %s, which would not move with it", mention[0])
		}
	}
	return ""
}
