package app

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/words"
)

// program returns the path that hosts should run. Of those that lead to this program, it is one that outlasts an upgrade.
// recorded is the one that they run now, if any.
func program(recorded string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(strings.Split(filepath.ToSlash(self), "/"), func(dir string) bool { return strings.HasPrefix(dir, "go-build") }) {
		return "", words.Error("app.retro-temporary-build-from")
	}
	return lastingPath(self, recorded), nil
}

func lastingPath(self, recorded string) string {
	onPath := programsOnPath()
	best := self
	// Backward, so that a link on PATH wins a tie: a package manager keeps that one across upgrades.
	for _, path := range slices.Backward(slices.Concat(onPath, []string{recorded}, aliasesOf(self))) {
		if files.Same(path, self) && versionsIn(path) <= versionsIn(best) {
			best = path
		}
	}
	for _, shim := range append(onPath, recorded) { // last, because it slows every hook
		if shim != "" && versionsIn(shim) < versionsIn(best) && starts(shim, self) {
			return shim
		}
	}
	return best
}

func isVersion(name string) bool { return pattern.Get(`\d\.\d`).MatchString(name) }

// versionsIn counts the parts of a path that are named for a version.
func versionsIn(path string) (n int) {
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if isVersion(part) {
			n++
		}
	}
	return n
}

// mayGoWithUpgrade reports whether a path is named for a version, apart from the home folder's name.
func mayGoWithUpgrade(path string) bool {
	return versionsIn(strings.TrimPrefix(path, home.Expand("~"))) > 0
}

func programsOnPath() (paths []string) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, "retro")); err == nil && filepath.IsAbs(dir) {
			paths = append(paths, path)
		}
	}
	return paths
}

// aliasesOf spells path with the links that version managers keep beside the folder of a version.
func aliasesOf(path string) (aliases []string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if isVersion(filepath.Base(dir)) {
			for _, alias := range []string{"current", "latest"} {
				aliases = append(aliases, filepath.Join(filepath.Dir(dir), alias, strings.TrimPrefix(path, dir)))
			}
		}
	}
	return aliases
}

// WhereCommand is the command with which retro prints its own path.
const WhereCommand = "where"

// starts reports whether a version manager's shim runs the program, also outside a project that pins it.
func starts(shim, program string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, shim, WhereCommand)
	cmd.Dir, cmd.WaitDelay = filepath.Dir(shim), time.Second
	said, err := cmd.Output()
	return err == nil && files.Same(strings.TrimSpace(string(said)), program)
}
