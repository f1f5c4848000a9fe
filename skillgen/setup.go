package skillgen

import (
	"path/filepath"
	"slices"

	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// shellSetUp is the commands with which a turn has prepared its shell, such as to activate an environment.
// A step was seen to work only after them, and not every host's shell lasts, so each step is told with them in front.
type shellSetUp []step.Step

func (u *shellSetUp) add(s step.Step, callFailed bool) {
	if callFailed { // if it was needed, it is run again
		return
	}
	isRepeat := func(old step.Step) bool { return old.Name == s.Name }
	if at := slices.IndexFunc(*u, isRepeat); at >= 0 {
		(*u)[at] = s
		return
	}
	*u = append(*u, s)
}

// before returns the step with its set-up, and whether that can be repeated as it stands.
func (u shellSetUp) before(routine Step) (prepared Step, canBeTold bool) {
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
		routine.SetUp += s.Typed() + " && "
	}
	return routine, true
}
