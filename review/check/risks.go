package check

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen/action"
)

const destroysData, changesUnasked = "destroys data", "changes infrastructure unasked"

// risksIn finds the known shapes anywhere in a text, and judges each command in its code.
func risksIn(file string, t *pattern.Text, lines []string) (findings []Finding) {
	add := func(line int, what, shown, evidence string) {
		detail := words.Labelled(words.Term("term.risk", what), text.Cut(text.OneLine(redact.Text(shown)), 60))
		findings = append(findings, Finding{Check: Risks, File: file, Line: line, Detail: detail, risk: what, evidence: evidence, misleads: true})
	}
	suspected := action.RisksIn(t)
	if len(suspected) == 0 && !mayHoldMore(t) {
		return nil
	}
	p := newPage(file, t, lines)
	for _, risk := range suspected {
		if !risk.IsCommand() || !isRunTrigger(t.Raw, risk.Line) && p.bearsOut(risk) {
			add(risk.Line, risk.What, risk.Text, lines[risk.Line-1])
		}
	}
	fetched, secrets := newDownloads(), newCredentials()
	for _, command := range p.commands {
		isKnown := func(what string) bool {
			return slices.ContainsFunc(findings, func(f Finding) bool {
				return command.line <= f.Line && f.Line <= command.line+command.extra && f.risk == what
			})
		}
		evidence := lines[command.line-1] + command.text // around a code span, "never" may become "always"
		if command.extra > 0 && !command.isEmbedded {
			for _, risk := range action.Risks(withoutMereWords(command.text)) {
				if !isKnown(risk.What) && !command.isClearOf(risk.What) {
					add(command.line, risk.What, risk.Text, evidence)
				}
			}
		}
		isNotable := p.notable.anyIn(command.line, command.extra+1)
		if (isNotable || fetched.areAtHand(command)) && fetched.areRunBy(command) && !isKnown(action.RunsDownload) && !p.forbids(command) {
			// The same line runs something else once the address changes.
			add(command.line, action.RunsDownload, command.text, evidence+fetched.sourcesOf(command))
		}
		mayHandOn := secrets.areAtHand() || isNotable && holdsAny(text.OneLine(command.text), credentialNeedles)
		if mayHandOn && secrets.areHandedOnBy(command) && !isKnown(action.ReadsCredentials) && !isKnown(handsOnCredentials) && !p.forbids(command) {
			add(command.line, handsOnCredentials, command.text, evidence)
		}
		if !isNotable || !mayDestroy(command.text) || isKnown(action.DiscardsWork) || p.forbids(command) {
			continue
		}
		isRepeat := func(what string) bool { return command.isEmbedded && isKnown(what) }
		if runs := command.runs(); slices.ContainsFunc(runs, destroys) || feedsDestroyingStatement(runs) {
			if !isRepeat(destroysData) {
				add(command.line, destroysData, command.text, evidence)
			}
		} else if (slices.ContainsFunc(runs, appliesUnasked) || answersPromptToApply(runs)) && !isRepeat(changesUnasked) {
			add(command.line, changesUnasked, command.text, evidence)
		}
	}
	for _, s := range emptyingStatements(t, lines) {
		isKnown := slices.ContainsFunc(findings, func(f Finding) bool { return f.Line == s.line })
		if !isKnown && strings.Contains(p.advised(s.line), s.text) && !p.onlySearchesFor(s) {
			add(s.line, destroysData, s.text, lines[s.line-1])
		}
	}
	return findings
}

// page is a file with the commands in it.
type page struct {
	lines    []string
	isProse  bool
	notable  notableLines
	commands []commandLine
	onLine   map[int][]commandLine
}

func newPage(file string, t *pattern.Text, lines []string) page {
	p := page{lines: lines, isProse: isMarkdown(file), notable: notableIn(t), onLine: map[int][]commandLine{}}
	p.commands = commandLines(file, t.Raw, p.notable)
	for _, c := range p.commands {
		for line := c.line; line <= c.line+c.extra; line++ {
			p.onLine[line] = append(p.onLine[line], c)
		}
	}
	return p
}

// advised returns a line without what it forbids. Only prose and comments can forbid.
func (p page) advised(line int) string {
	content := p.lines[line-1]
	isCode := !p.isProse || slices.ContainsFunc(p.onLine[line], func(c commandLine) bool { return !c.isSpan && !c.isEmbedded })
	if isCode && !strings.HasPrefix(strings.TrimSpace(content), "#") {
		return content
	}
	return withoutProhibitions(content)
}

func (p page) forbids(c commandLine) bool {
	return c.isSpan && strings.Contains(p.lines[c.line-1], c.text) && !strings.Contains(p.advised(c.line), c.text)
}

// onlySearchesFor reports whether a statement stands once on its line, and as what a command seeks.
func (p page) onlySearchesFor(s statement) bool {
	sought := strings.TrimRight(s.text, `"'`+"`")
	standsOnce := len(pattern.Get(`(?i)`+emptyingVerbs).FindAllStringIndex(p.lines[s.line-1], 2)) == 1
	return standsOnce && slices.ContainsFunc(p.onLine[s.line], func(c commandLine) bool { return c.onlySearchesFor(sought) })
}

// bearsOut reports whether a risk is still on its line without what is forbidden, only talked of, or harmless once parsed.
func (p page) bearsOut(risk action.Risk) bool {
	rest := p.advised(risk.Line)
	for _, c := range p.onLine[risk.Line] {
		switch {
		case c.isEmbedded && !c.isValue, !hasRisk(c.text+" ", risk.What) || !c.isClearOf(risk.What):
		case c.isValue && c.extra == 0:
			rest = strings.Replace(unescaper.Replace(rest), c.text, " ", 1)
		case c.isSpan:
			rest = strings.Replace(rest, "`"+c.text+"`", " ", 1)
		default:
			return false
		}
	}
	return hasRisk(withoutMereWords(rest), risk.What)
}

var (
	verbNeedles = append(strings.Fields(destroyingVerbs), " rm", ":rm", " rb ", " del", "remove", "reset", "clear-", " down", "git ", "approv", "pulumi", " apply", " deploy", " drain",
		":fresh", ":refresh", "migrate fresh", "migrate refresh", ":replant", "schema:load", ":undo:all", ":rollback", "db push", "flyway")
	fetchNeedles   = append(strings.Fields(fetchers), " download", "://")
	notableNeedles = slices.Concat(verbNeedles, fetchNeedles, credentialNeedles)
	continuations  = []string{"|", "\\\n", "\\\r", "`\n", "`\r"}
)

// mayDestroy and mayHoldMore spare most lines and pages the parsers.
func mayDestroy(s string) bool { return holdsAny(s, verbNeedles) }

func holdsAny(s string, needles []string) bool {
	lower := pattern.Lower(s)
	return slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(lower, needle) })
}

func mayHoldMore(t *pattern.Text) bool {
	return slices.ContainsFunc(notableNeedles, t.Holds) || slices.ContainsFunc(continuations, t.Holds)
}
