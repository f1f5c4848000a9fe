package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/skillgen/classify"
)

// ResultOf joins a finished call with what an Observer made of it.
func ResultOf(c event.Call, observed event.Event) trigger.Result {
	r := trigger.Result{Outcome: c.Outcome, Output: c.Output}
	if f := observed.Failure; f != nil {
		if r.HiddenFailure = f.Hidden != ""; f.NeverRan {
			r.Outcome = event.NotRun
		}
		return r
	}
	hasEnded := c.Outcome == event.Succeeded || c.Outcome == event.Untold
	r.ExitHidden = hasEnded && observed.Line != nil && classify.Input{Line: observed.Line, Outcome: c.Outcome}.OutputTellsOutcome()
	isShown := observed.Proof == event.Shown
	r.ShownToWork = func() bool { return isShown && EndsInSuccess(c) }
	return r
}

// EndsInSuccess asks more of a call's output than event.Shown does, for a check that must not pass by mistake.
// A step that worked says nothing of those after it, so only a closing summary may follow the success, and nothing may sound like a failure.
func EndsInSuccess(c event.Call) bool {
	const (
		nonePassed = `\b0 (?:tests? )?pass|\bpass\w*:? +0\b`
		summary    = `^(?:\[info\]|[#ℹ])?[\s=-]*(?:$|(?:total )?time\b|duration|start at|finished at|elapsed|real\b|user\b|sys\b|ran \d|ran all|snapshots:|` +
			`(?:cancelled|skipped|todo|fail) \d+$|\d+ (?:pending|skipped|fail$|actionable|expect))|\[no test files\]$|: leaving directory |^shell cwd was reset|^\[[^\]]*\]$`
	)
	said := withoutEchoes(shell.Parse(c.Command).Commands, classify.Clean(c.Output))
	lines := strings.Split(said.Lower, "\n")
	if !said.ShowsSuccess() || slices.ContainsFunc(lines, soundsLikeFailure) {
		return false
	}
	for _, line := range slices.Backward(lines) {
		if line = strings.TrimSpace(line); !pattern.Get(summary).MatchString(line) {
			return classify.Clean(line).ShowsSuccess() && !pattern.Get(nonePassed).MatchString(line)
		}
	}
	return false
}

// soundsLikeFailure takes a line in lower case.
func soundsLikeFailure(line string) bool {
	const (
		needles    = "fail|err|fatal|panic|exception|traceback|not ok|***|abort|kill|terminated|timed out|fault|cancel|exit|not found|not met|denied|✗|✖|✘|×|❌|错误"
		onlyNames  = `^(?:(?:checking|compiling|downloaded) \S+ v\d|[✓✔√]|ok\s|pass\s|--- pass|=== run|# subtest|\?\s)|\.\.\. ?(?:ok|passed)$| passed +\[ *\d+%\]$` // a passed test or a crate, whose name may hold any word
		countOfNil = `\b(?:0|no|without) (?:tests? )?(?:fail|error|cancel)\w*|\b(?:fail|error|cancel)\w*\s*[:= ]\s*0\b`
		failure    = `\b(?:fail(?:s|ed|ing|ures?)?|err|fatal|panic\w*|traceback|not ok|abort(?:ed|ing)?|killed|terminated|timed out|fault|cancell?ed|not found|denied)\b|` +
			`(?:error|exception)s?\b|: \*\*\* |\bthreshold\b.* not met|\bexit(?:ed)?\b[a-z :=]*[1-9]|[✗✖✘×❌]|错误`
	)
	if line = strings.TrimSpace(line); !pattern.ContainsAny(line, needles) || pattern.Get(onlyNames).MatchString(line) {
		return false
	}
	return pattern.Get(failure).MatchString(pattern.Get(countOfNil).ReplaceAllString(line, ""))
}
