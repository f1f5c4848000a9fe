package safety

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/step"
)

// Checkout answers for a project's files, which are named from its top. One that cannot be read has nothing.
type Checkout interface {
	Has(file string) bool
	// Declares reports whether a package.json lists a package of that very name.
	Declares(manifest, name string) bool
	// Folders lists those that lie directly in dir.
	Folders(dir string) []string
}

// JudgeInCheckout holds a line that starts in dir, if it is harmless only in a checkout that is not like this one.
func JudgeInCheckout(line, dir string, checkout Checkout) (hold Hold) {
	for _, s := range stepsOf(line, dir) {
		hold = cmp.Or(hold, when(mayDownload(s, checkout), MayDownload), when(usesOtherManager(s, checkout), OtherManager))
	}
	return hold
}

// JudgeMove holds a fix that goes into one package of several. That it has the task does not make it the one that was meant.
func JudgeMove(wrong, right string, checkout Checkout) Hold {
	before, after := stepsOf(wrong, ""), stepsOf(right, "")
	if len(before) == 0 || len(after) == 0 {
		return None
	}
	worked := after[len(after)-1]
	from, to := read(before[len(before)-1]).dir, read(worked).dir
	if to == "" || to == from {
		return None
	}
	others := append(step.Without(checkout.Folders(path.Dir(to)), []string{to}), ".")
	return when(slices.ContainsFunc(others, func(dir string) bool { return isPackageFor(worked, dir, checkout) }), OtherFolder)
}

func isPackageFor(s step.Step, dir string, checkout Checkout) bool {
	for _, row := range manifests {
		if pattern.OneOf(programIn(s.Args[0]), row.programs) {
			return slices.ContainsFunc(strings.Fields(row.files), func(file string) bool { return checkout.Has(path.Join(dir, file)) })
		}
	}
	return false
}

// RestsOnCheckout reports whether a fix needs what another project may lack: its copy of a tool, or a runner or script that the failed line did not use.
func RestsOnCheckout(wrong, right string) bool {
	failed := stepsOf(wrong, "")
	return slices.ContainsFunc(stepsOf(right, ""), func(s step.Step) bool {
		_, byRunner := cutPhrase(s.Args, lockedRunners+"|"+packageTools)
		isNew := !slices.ContainsFunc(failed, func(f step.Step) bool { return f.Args[0] == s.Args[0] })
		return fetchedTool(s) != "" || isNew && (byRunner || step.IsRelativePath(s.Args[0]))
	})
}

func stepsOf(line, dir string) []step.Step {
	return step.Split(shell.Parse(line), "", dir, event.NoProof)
}

// fetchedTool returns the name that a launcher looks up in a registry unless it finds it installed, or "".
func fetchedTool(s step.Step) string {
	for at := range len(s.Args) - len(withoutRunners(s.Args)) {
		rest, fetches := cutPhrase(s.Args[at:], fetchingRunners)
		name := slices.IndexFunc(rest, step.IsOperand)
		if fetches && name >= 0 && rest[name] != shell.Gap && !slices.Contains(rest[:name], "--no-install") {
			return rest[name]
		}
	}
	return ""
}

// mayDownload is not content with a package that provides the tool under another name:
// until typescript is installed, "npx tsc" runs a stranger's package called tsc.
func mayDownload(s step.Step, checkout Checkout) bool {
	tool := fetchedTool(s)
	return tool != "" && !inOrAbove(s.Dir, func(dir string) bool {
		installed := path.Join(dir, "node_modules/.bin", tool)
		return checkout.Has(installed) || checkout.Has(installed+".exe") || checkout.Declares(path.Join(dir, "package.json"), tool)
	})
}

// usesOtherManager reports whether an install passes over the versions that the project has locked with another manager.
func usesOtherManager(s step.Step, checkout Checkout) bool {
	c := read(s)
	if c.job != installs {
		return false
	}
	isLocked := func(files []string) bool {
		return slices.ContainsFunc(files, func(file string) bool {
			return inOrAbove(c.dir, func(dir string) bool { return checkout.Has(path.Join(dir, file)) })
		})
	}
	manager := c.tool
	if runsPip(s) { // also as "uv pip", which does not read uv's lock file
		manager = "pip"
	}
	for _, rivals := range lockFiles {
		own, isRival := rivals[manager]
		for _, other := range rivals {
			if isRival && isLocked(other) && !isLocked(own) {
				return true
			}
		}
	}
	return false
}

func inOrAbove(dir string, holds func(dir string) bool) bool {
	for ; dir != "" && dir != "." && step.InProject(dir); dir = path.Dir(dir) {
		if holds(dir) {
			return true
		}
	}
	return holds(".")
}

// RunsInContainer reports whether a step has Compose run a command that would be harmless on this machine.
func RunsInContainer(s step.Step) bool {
	rest, found := cutPhrase(s.Args, "docker compose exec|docker compose run|docker-compose exec|docker-compose run")
	for len(rest) > 0 && pattern.OneOf(rest[0], "-T --rm") {
		rest = rest[1:]
	}
	if !found || len(rest) < 2 || step.IsFlag(rest[0]) || !PlainName(rest[0]) {
		return false
	}
	inner, start := s.Command, len(s.Args)-len(rest)+1
	inner.Args, inner.Words = s.Args[start:], s.Words[start:]
	there := step.Of(inner, s.Dir)
	return there.Purpose.Routine() && JudgeStep(there) == None
}
