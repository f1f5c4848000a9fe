package skillgen

import (
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/classify"
)

// removals is what was taken out of one part of a call, and so must stay out of the others.
type removals struct {
	dropped []string
	secrets redact.Secrets
}

// storable returns a command as it may be stored.
func storable(line *shell.Line) (string, removals) {
	kept, dropped, secrets := redact.Command(line, 8*maxCommand)
	return text.Cut(text.Printable(kept), maxCommand), removals{dropped, secrets}
}

// rejudge judges a failure again if the lines that decided it hold a secret, so that no label is made from one.
// Searching all of every output first would cost far more.
func (r *removals) rejudge(v classify.Verdict, in *classify.Input) classify.Verdict {
	known := len(r.secrets)
	if r.secrets.Redact(text.Cut(v.Cause, 4*maxCause)); len(r.secrets) == known {
		return v
	}
	in.Output = classify.Clean(r.secrets.Mask(in.Output.Raw))
	if in.Line != nil {
		in.Line = shell.Parse(r.secrets.Mask(in.Line.String()))
	}
	if wasHidden := in.Outcome == event.Succeeded || in.Outcome == event.Untold; wasHidden {
		if again, found := classify.Hidden(*in); found {
			return again
		}
	}
	return classify.Failure(*in)
}

// maskCommand takes out of the command what only its output showed to be a secret.
func (r *removals) maskCommand(e *event.Event) {
	if command := r.secrets.Mask(e.Command); command != e.Command {
		e.Command, e.Line = command, shell.Parse(command)
	}
}

func (r *removals) withoutDropped(output string) string {
	for _, block := range r.dropped {
		for line := range strings.Lines(text.Cut(block, 16<<10)) {
			if line = strings.Trim(line, " \t\r\n\"'"); len(line) >= 8 {
				output = strings.ReplaceAll(output, line, shell.Gap)
			}
		}
		output = withoutStringsOf(block, output)
	}
	return output
}

// withoutStringsOf drops the strings of a one-line program, since an error may echo only part of it, or quote it otherwise.
func withoutStringsOf(program, output string) string {
	const shortest = 6
	start := strings.IndexAny(program, `"'`)
	if start < 0 || strings.Contains(program, "\n") {
		return output
	}
	code := strings.ReplaceAll(strings.TrimSuffix(program[start+1:], program[start:start+1]), `\`, "")
	for _, m := range pattern.Get(shell.StringLiteral).FindAllStringSubmatch(code, -1) {
		if literal := m[1] + m[2]; len(literal) >= shortest && !strings.ContainsAny(literal, "/.") {
			output = strings.NewReplacer(`'`+literal+`'`, `'`+shell.Gap+`'`, `"`+literal+`"`, `"`+shell.Gap+`"`).Replace(output)
		}
	}
	return output
}

// keepable redacts output and cuts it to a limit.
func (r *removals) keepable(output string, limit int) string {
	// Redact with a margin, so that a secret on the edge of what is kept is still whole.
	output = r.secrets.Redact(text.HeadTail(r.withoutDropped(output), limit+2000))
	return strings.Clone(text.HeadTail(text.Printable(output), limit))
}
