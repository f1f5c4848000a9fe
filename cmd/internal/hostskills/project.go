package hostskills

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
)

// isAgentsFolder reports whether a project's folder of that name holds a "skills" folder for some agent.
func isAgentsFolder(name string) bool {
	return slices.ContainsFunc(Targets(), func(h *host.Host) bool { return name == "."+h.Name })
}

// CheckoutOf returns the top of the project in whose own skills folder path lies, or "".
func (all Folders) CheckoutOf(path string) string {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != "skills" || !isAgentsFolder(filepath.Base(filepath.Dir(dir))) {
			continue
		}
		owner := filepath.Dir(filepath.Dir(dir))
		if isUserLevel := all.At(dir) != nil || files.Same(owner, home.Expand("~")); isUserLevel {
			return ""
		}
		return filepath.FromSlash(project.Of(owner, "").Dir)
	}
	return ""
}
