package distill

import (
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/text"
)

// launch is an agent's call that started a host. That host records its prompt just as it does a person's.
type launch struct {
	mark
	words string // of the command, unredacted: they are compared, and never shown
	// hidesPrompt is true if the prompt may have come from a file, a pipe or a variable.
	hidesPrompt bool
}

const (
	maxLaunches = 200
	// A call has one time, which may be that of its end.
	longestLaunch, longestBlindLaunch = time.Hour, 10 * time.Minute
)

func (r *Reader) noteLaunch(command string, m mark) {
	if command = text.Cut(command, maxPromptRead); hooks.StartsHost(command) {
		l := launch{m, bareWords(strings.ReplaceAll(command, `\n`, " ")), strings.ContainsAny(command, "$<|")}
		r.transcript.launches = appendLatest(r.transcript.launches, l, maxLaunches)
	}
}

// bareWords is the same for a text and for the shell's quoting of it.
func bareWords(s string) string { return spaced(strings.ReplaceAll(s, "'", " ")) }

// openingOf returns as much of a prompt as is needed to find it in a command.
func openingOf(typed string) string {
	const enough = 80
	words := bareWords(typed[:min(len(typed), 4*enough)])
	return strings.Clone(words[:min(len(words), enough)])
}

func (l launch) gave(p *prompt, opensSession bool) bool {
	apart := (time.Duration(l.time-p.time) * time.Millisecond).Abs()
	switch {
	case l.session == p.session || apart > longestLaunch:
		return false
	case strings.Contains(l.words, p.opening):
		return opensSession || p.headless
	}
	return l.hidesPrompt && p.headless && apart <= longestBlindLaunch
}

// withoutAgentsPrompts returns the transcript without the prompts that the launches gave it.
func (t *Transcript) withoutAgentsPrompts(launches []launch) *Transcript {
	if len(launches) == 0 {
		return t
	}
	own := *t
	own.prompts = slices.DeleteFunc(slices.Clone(t.prompts), func(p *prompt) bool {
		return slices.ContainsFunc(launches, func(l launch) bool { return l.gave(p, p == t.prompts[0]) })
	})
	return &own
}
