package skillgen

import (
	"slices"

	"github.com/retro/retro/skillgen/classify"
)

// unsolvedSessions is in how many sessions a failure must occur before an agent is asked for its cause.
const unsolvedSessions = 3

// unsolved lists the recurring pitfalls that could teach something, and for which no fix has been seen anywhere.
func (a *adviser) unsolved() (signatures []string) {
	for signature, p := range a.project.Pitfalls {
		_, isSpokenFor := a.Hints[signature]
		hasNoFix := len(p.Fixes) == 0 && !isSpokenFor
		if p.Sessions >= unsolvedSessions && hasNoFix && p.Kind().Class == classify.Lesson && a.stillBites(p) && !p.mayBeATest() {
			signatures = append(signatures, signature)
		}
	}
	slices.Sort(signatures)
	return signatures
}
