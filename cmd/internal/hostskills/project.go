package hostskills

import (
	"path/filepath"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
)

// projectFolders hold the "skills" folder of a project.
const projectFolders = ".claude .agents .codex .dsh"

// CheckoutOf returns the checkout in whose own skills folder path lies, or "".
func (all Folders) CheckoutOf(path string) string {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != "skills" || !pattern.OneOf(filepath.Base(filepath.Dir(dir)), projectFolders) {
			continue
		}
		owner := filepath.Dir(filepath.Dir(dir))
		if isUserLevel := all.At(dir) != nil || files.Same(owner, home.Expand("~")); isUserLevel {
			return ""
		}
		if top := filepath.FromSlash(project.Of(owner, "").Dir); files.Exists(filepath.Join(top, ".git")) {
			return top
		}
	}
	return ""
}
