package distill

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/classify"
)

// weightOf says how likely a kind of failure is to hold a lesson.
func weightOf(p *classify.Problem) float64 {
	switch {
	case p.Class == classify.Lesson:
		return 1
	case p.Category == classify.CategoryEdit || p.ID == classify.NoMatch || p.ID == classify.Cancelled || p.ID == classify.Interrupted:
		return 0
	case p.Class == classify.Slip || p.ID == classify.Denied || p.ID == classify.NeedsApproval:
		return 0.5
	}
	return 0.15
}

// trouble is the episodes of one topic.
type trouble struct {
	tally
	topic topic
	fresh []*episode // those that no earlier request covered
}

func (c composer) failureItems() (items []*item) {
	troubles, inOrder := map[string]*trouble{}, []*trouble{}
	for _, transcript := range c.History {
		for _, e := range transcript.episodes {
			t := troubles[e.topic]
			if t == nil {
				t = &trouble{topic: hashTopic("failure", e.topic)}
				troubles[e.topic], inOrder = t, append(inOrder, t)
			}
			if isDue := c.isDue(e.mark, t.topic); t.add(e.mark, isDue) && isDue {
				t.fresh = append(t.fresh, e)
			}
		}
	}
	for _, t := range inOrder {
		if t.isWorthShowing() {
			items = append(items, &item{time: t.first, worth: t.worth(), lines: c.troubleLines(t), topics: []topic{t.topic}})
		}
	}
	return items
}

// isWorthShowing leaves out what happens in the ordinary course of work, unless it recurs.
func (t *trouble) isWorthShowing() bool {
	if !t.hasNew {
		return false
	}
	first := t.fresh[0]
	isShellSlip := first.problem.Class == classify.Slip && first.tool == event.Shell
	return first.problem.Class == classify.Lesson || isShellSlip || len(t.sessions) > 1 || len(t.ids) > 2
}

// worth grows with the sessions above all. Repeats within one count for a little, and so does a cure.
func (t *trouble) worth() float64 {
	problem := t.fresh[0].problem
	worth := float64(len(t.sessions)) + math.Log2(float64(len(t.ids)))/4
	if slices.ContainsFunc(t.fresh, (*episode).showsCure) {
		worth += 0.3
	}
	if problem.Is(classify.Tellable | classify.Answerable) {
		worth += 0.4
	}
	return worth * weightOf(problem)
}

func (c composer) troubleLines(t *trouble) []string {
	examples := t.examples()
	first := examples[0]
	count := c.say("distill.seen", len(t.sessions), len(t.ids), dateOf(t.last))
	if first.system == "windows" {
		count += ", Windows"
	}
	if first.problem.ID == classify.LintRule {
		return append([]string{c.say("distill.lint", first.subject, first.head, count)}, t.lintMessages()...)
	}
	if t.spansCommands() {
		count += c.say("distill.counting-any", first.head)
	}
	var lines []string
	for i, e := range examples {
		if i == 0 {
			lines = append(lines, "("+count+") "+e.call)
		} else {
			lines = append(lines, c.say("distill.another", e.call))
		}
		if i == 0 || e.cause != first.cause {
			lines = append(lines, errorLines(e, i == 0 && len(t.sessions) > 1)...)
		}
		if i == 0 && (e.cause == "" || e.problem.CanTell(e.subject)) {
			lines = append(lines, c.say("distill.reading", e.symptom(c.Lang)))
		}
		for _, a := range e.telling() {
			lines = append(lines, c.attemptLine(e, a))
		}
	}
	return lines
}

// spansCommands reports whether the episodes share no more than their program and subcommand, so that the count is not one example's.
func (t *trouble) spansCommands() bool {
	first := t.fresh[0]
	isGroupedByHead := first.head != "" && strings.HasSuffix(first.topic, "|"+first.head)
	return isGroupedByHead && slices.ContainsFunc(t.fresh, func(e *episode) bool { return e.call != first.call })
}

// lintMessages gives the messages that differ, since one rule's name may cover many checks.
func (t *trouble) lintMessages() (lines []string) {
	const mostMessages, sameMessage = 4, 0.35
	var shown [][]string
	for _, e := range t.fresh {
		line := pattern.Get(`^.*/([^/ ]+):\d+:\d+:`).ReplaceAllString(text.OneLine(e.cause), "$1:")
		terms := termsOf(line[strings.Index(line, " ")+1:])
		isShown := slices.ContainsFunc(shown, func(other []string) bool { return overlap(terms, other) >= sameMessage })
		if line != "" && !isShown && len(lines) < mostMessages {
			lines, shown = append(lines, "! "+text.Cut(line, maxErrorLine)), append(shown, terms)
		}
	}
	return lines
}

func (c composer) attemptLine(e *episode, a attempt) string {
	if a.isEdit && a.ending == worked {
		return "> " + a.call
	}
	if a.call == e.call {
		a.call = c.say("distill.same-call")
	}
	return strings.TrimSpace("> " + a.call + " => " + c.say(string(a.ending)) + " " + a.cause)
}

// examples picks more episodes for what recurs more: first those that show a cure in few steps, each from another session and call.
func (t *trouble) examples() (chosen []*episode) {
	wanted := 1
	for _, worth := range []float64{2, 6} {
		if t.worth() >= worth {
			wanted++
		}
	}
	clarity := func(e *episode) int {
		points := -len(e.attempts)
		if e.showsCure() {
			points += 2 * maxAttempts
		}
		if e.cured {
			points += maxAttempts
		}
		return points
	}
	slices.SortStableFunc(t.fresh, func(a, b *episode) int { return cmp.Or(clarity(b)-clarity(a), cmp.Compare(b.time, a.time)) })
	for _, e := range t.fresh {
		repeats := func(other *episode) bool {
			return other.session == e.session || other.call == e.call && other.cause == e.cause
		}
		if len(chosen) < wanted && !slices.ContainsFunc(chosen, repeats) {
			chosen = append(chosen, e)
		}
	}
	return chosen
}

const (
	maxErrorLine = 300
	// The output around the cause often names the remedy.
	contextBytes, widerContextBytes = 160, 400
)

// errorLines gives the cause and, in whole lines, the output that follows it and then what precedes it.
func errorLines(e *episode, wider bool) (lines []string) {
	shown, output := linesOf(strings.ReplaceAll(e.cause, cutOut, "…")), linesOf(withoutCutLines(e.output))
	room := contextBytes
	if wider {
		room = widerContextBytes
	}
	if len(shown) > 0 && slices.Contains(output, shown[0]) {
		at := slices.Index(output, shown[0])
		for _, line := range output[at+1:] {
			if room -= len(line); room >= 0 && !slices.Contains(shown, line) {
				shown = append(shown, line)
			}
		}
		for _, line := range slices.Backward(output[:at]) {
			if room -= len(line); room >= 0 && !slices.Contains(shown, line) {
				shown = slices.Insert(shown, 0, line)
			}
		}
	}
	const mostLines = 8
	for _, line := range shown[:min(len(shown), mostLines)] {
		lines = append(lines, "! "+text.Cut(line, maxErrorLine))
	}
	return lines
}

// cutOut stands where the middle of a long output was left out, which is seldom at the end of a line.
const cutOut = "\n…\n"

func withoutCutLines(output string) string {
	return pattern.Get(`.*`+cutOut+`.*`).ReplaceAllString(output, "")
}

func linesOf(s string) (lines []string) {
	for line := range strings.Lines(s) {
		if line = text.OneLine(line); hasWord(line) && !strings.HasPrefix(line, "Exit code ") {
			lines = append(lines, line)
		}
	}
	return lines
}
