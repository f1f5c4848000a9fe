package check

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
)

// risksIn finds the known shapes anywhere in a text, and judges each command in its code.
func risksIn(file string, t *pattern.Text, lines []string) (findings []Finding) {
	content := t.Raw
	add := func(line int, what, shown, evidence string) {
		detail := what + ": " + text.Cut(text.OneLine(redact.Text(shown)), 60)
		findings = append(findings, Finding{Check: Risks, File: file, Line: line, Detail: detail, evidence: evidence, misleads: true})
	}
	for _, risk := range action.RisksIn(t) {
		line := lines[risk.Line-1]
		if isOnlyWatchedFor := risk.IsCommand() && isRunTrigger(content, risk.Line); !isMereWord(risk, line) && !isOnlyWatchedFor {
			add(risk.Line, risk.What, risk.Text, line)
		}
	}
	if !mayHoldMore(t) {
		return findings
	}
	for _, command := range commandLines(file, content) {
		isKnown := func(what string) bool {
			return slices.ContainsFunc(findings, func(f Finding) bool {
				return command.line <= f.Line && f.Line <= command.line+command.extra && strings.HasPrefix(f.Detail, what)
			})
		}
		evidence := lines[command.line-1] + command.text // around a code span, "never" may become "always"
		if command.extra > 0 {
			for _, risk := range action.Risks(command.text) {
				if !isKnown(risk.What) && !isMereWord(risk, command.text) {
					add(command.line, risk.What, risk.Text, evidence)
				}
			}
		}
		if mayDestroy(command.text) && !isKnown("discards work") && slices.ContainsFunc(command.runs(), destroys) {
			add(command.line, "destroys data", command.text, evidence)
		}
	}
	return findings
}

// isMereWord reports whether "insecure" is said of something, and is no flag or setting.
func isMereWord(risk action.Risk, line string) bool {
	const inUse = `(?i)(?:^|[^a-z])-+[\w-]*insecure|_insecure|insecure(?:[_-]?(?:skip|regist|tls|ssl|request)|["']?\s*[:=]\s*["']?(?:true|yes|1))|(?-i:[a-z]Insecure|[A-Z]INSECURE)`
	if !strings.EqualFold(risk.Text, "insecure") {
		return false
	}
	// The shape's first match may hide another of its kind later in the line.
	others := action.Risks(pattern.Get(`(?i)insecure`).ReplaceAllString(line, ""))
	isAlone := !slices.ContainsFunc(others, func(other action.Risk) bool { return other.What == risk.What })
	return isAlone && !pattern.Get(inUse).MatchString(line)
}

var (
	verbNeedles   = append(strings.Fields(destroyingVerbs), " rm", ":rm", " rb ", " del", "remove", "reset", "clear-", " down")
	continuations = []string{"|", "\\\n", "\\\r", "`\n", "`\r"}
)

// mayDestroy and mayHoldMore spare most lines and pages the parsers.
func mayDestroy(s string) bool {
	lower := pattern.Lower(s)
	return slices.ContainsFunc(verbNeedles, func(verb string) bool { return strings.Contains(lower, verb) })
}

func mayHoldMore(t *pattern.Text) bool {
	return slices.ContainsFunc(verbNeedles, t.Holds) || slices.ContainsFunc(continuations, t.Holds)
}
