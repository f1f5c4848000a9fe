package skillgen

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
)

// revision stands for the rules that are code and not tables. TestRevisionFollowsTheCode says when to raise it.
const revision = 12

// Format1Rules is the version of the rules that judged every store of format 1.
const Format1Rules = "1-0f9f381d"

// Rules returns the version of the rules. A store that was filed under another version is regrouped.
var Rules = sync.OnceValue(func() string {
	var sum uint32
	var ended []byte // reused, since every hook that sees a failure comes here
	for _, cells := range [][]string{classify.Tables(), action.Tables(), safety.Tables()} {
		for _, cell := range cells {
			ended = append(append(ended[:0], cell...), 0)
			sum = crc32.Update(sum, crc32.IEEETable, ended)
		}
	}
	return fmt.Sprintf("%d-%08x", revision, sum)
})

// refile labels a stored failure by today's rules. If too little of it was kept for that, it stays as it is.
func refile(c evidence.Call) (refiled evidence.Call, readable bool) {
	output := c.Output()
	if output == "" {
		return c, false
	}
	in := classify.Input{Tool: c.Tool, Output: classify.Clean(output), Outcome: event.Failed, Exit: c.Exit, GitBash: c.GitBash}
	if c.Site != "" {
		in.Target = "//" + c.Site
	}
	if c.Tool == event.Shell {
		in.Line = shell.Parse(c.Command)
	}
	v, found := reread(in, c.Outcome)
	if !found {
		return c, false
	}
	if mayLackCause(c) && !fits(v, c.Filed) {
		return c, false
	}
	otherRuleDecided := v.Signature != c.Filed.Signature && len(c.Error) > 0
	if otherRuleDecided || c.Cause == "" {
		c.Cause = v.Cause
	}
	c.Filed = v.Label()
	return c, true
}

// mayLackCause reports whether the line that decided may be gone. Format 1 cut long output without regard to it.
func mayLackCause(c evidence.Call) bool { return c.Cause == "" && slices.Contains(c.Error, shell.Gap) }

// fits reports whether a verdict on part of an output can be about the error that the whole was filed for.
func fits(v classify.Verdict, old event.Label) bool {
	sameError := v.Problem.ID == old.Problem && v.Subject == old.Subject
	return sameError || old.Problem == classify.Unknown
}

func reread(in classify.Input, outcome evidence.Outcome) (v classify.Verdict, found bool) {
	if outcome == evidence.Failed || in.Line == nil {
		v = classify.Failure(in)
		// Output was kept only of what taught something, so "noise" means that too little of it is left.
		return v, v.Problem.Class != classify.Noise
	}
	if in.Outcome = event.Succeeded; outcome == evidence.FailedUntold {
		in.Outcome = event.Untold
	}
	return classify.Hidden(in)
}

// refileEvent relabels a failure that a hook of another release left in the spool.
func refileEvent(e *event.Event) {
	if cmp.Or(e.Failure.Rules, Format1Rules) == Rules() {
		return
	}
	for _, f := range append([]*event.Failure{e.Failure}, e.Failure.Also...) {
		refiled, _ := refile(evidence.CallOf(e).FailingWith(f))
		f.Label = refiled.Filed
	}
	e.Failure.Rules = Rules()
}
