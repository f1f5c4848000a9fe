package skillgen

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// tookEffect reports whether a step that sets up the shell did so. If one that can fail was needed, it is run again.
func (c call) tookEffect(s step.Step) bool {
	return !c.Failed() || s.SetsState() || classify.ProblemByID(c.Filed.Problem).Class == classify.Own
}

// withSetUp returns the step with what changed its shell, and whether that can be repeated as it stands.
// It was seen to work only after that, and not every host's shell lasts.
func withSetUp(u step.SetUp, routine Step) (prepared Step, canBeTold bool) {
	for _, s := range u {
		if s.Dynamic || !step.Plain(s.Words...) || !safety.PlainPaths(s) || !safety.PlainFolder(s.Dir) {
			return routine, false
		}
		routine.Waits = routine.Waits || safety.JudgeSetUp(s) != safety.None
		readsFile := s.Args[0] == "source" || s.Args[0] == "."
		if readsFile && s.Dir != routine.Dir && !step.IsOutside(s.Args[1]) {
			file, err := filepath.Rel(filepath.Join(".", routine.Dir), filepath.Join(s.Dir, s.Args[1]))
			if err != nil || s.Words[1] != s.Args[1] {
				return routine, false
			}
			s.Words = slices.Concat(s.Words[:1], []string{filepath.ToSlash(file)}, s.Words[2:])
		}
		s.Env = slices.DeleteFunc(slices.Clone(s.Env), func(assignment string) bool { return strings.Contains(routine.SetUp, assignment) })
		routine.SetUp += s.Typed() + " && "
	}
	return routine, true
}
