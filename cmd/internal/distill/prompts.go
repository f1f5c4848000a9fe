package distill

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/classify"
)

// prompt is what a person typed, redacted and cut to what may hold a rule.
type prompt struct {
	mark
	text, reply string
	stopped     string // the call that they had just refused or interrupted
	worth       float64

	// These tell whether an agent gave it. The opening is not redacted, and never shown.
	opening  string
	headless bool
}

const (
	maxPromptRead  = 16 << 10
	maxPromptBytes = 420
	maxReplyBytes  = 360
	// redactionMargin is read beyond what is kept, so that a secret on the edge is still whole.
	redactionMargin = 600
)

// Prompt takes the next thing that the person typed.
func (r *Reader) Prompt(typed host.Prompt) {
	typed.Text, typed.Reply = text.Cut(typed.Text, maxPromptRead), tail(typed.Reply, maxReplyBytes+redactionMargin)
	onlyGivesSecret := r.noteAnswer(typed)
	if r.wasToldLesson { // the reply says it back
		typed.Reply = ""
	}
	// A remembered lesson is among the known ones, for as long as the person wants it.
	_, isLesson := host.LessonIn(typed.Text)
	if r.wasToldLesson = isLesson && typed.Kind != host.WithRefusal; r.wasToldLesson {
		r.lastCall.Failure = nil
		r.markOf(typed.Place, typed.ID)
		return
	} else if onlyGivesSecret {
		r.Withhold(typed)
		return
	}
	secrets := slices.Clone(r.given)
	whole := r.fromTop(secrets.Talk(typed.Text))
	reply := r.fromTop(secrets.Talk(typed.Reply))
	p := &prompt{text: strings.Clone(excerpt(secrets.Mask(whole), maxPromptBytes)), reply: strings.Clone(tail(text.OneLine(reply), maxReplyBytes))}
	if last := r.lastCall; last.Failure != nil && (last.refused || last.Failure.Problem == classify.Refused || last.Failure.Problem == classify.Interrupted) {
		p.stopped = secrets.Mask(last.shown)
	}
	r.lastCall.Failure = nil
	p.opening, p.headless = openingOf(typed.Text), typed.Headless
	p.mark, p.worth = r.markOf(typed.Place, typed.ID), worthOf(p, typed.Kind, len(whole))
	if setsTheTask := len(r.transcript.prompts) == 0; setsTheTask {
		p.worth -= 0.5
	}
	r.transcript.prompts = appendLatest(r.transcript.prompts, p, maxPrompts)
}

// Withhold counts a prompt that may be a secret, and keeps none of its words.
func (r *Reader) Withhold(typed host.Prompt) {
	r.lastCall.Failure = nil
	withheld := r.markOf(typed.Place, typed.ID)
	r.transcript.withheld = appendLatest(r.transcript.withheld, withheld, maxPrompts)
}

// withheld counts those of the prompts that no earlier request has counted.
func (c composer) withheld() int {
	ids := map[uint64]bool{}
	for _, transcript := range c.History {
		for _, m := range transcript.withheld {
			if c.Covered.isNew(m) {
				ids[m.id] = true
			}
		}
	}
	return len(ids)
}

// noteAnswer collects the secrets that a prompt gives when asked, and reports whether it says nothing else.
func (r *Reader) noteAnswer(typed host.Prompt) (isBare bool) {
	if mayTryAgain := r.question != "" && len(strings.Fields(typed.Text)) == 1; !mayTryAgain {
		r.question = strings.Clone(typed.Reply)
	}
	if isBare = redact.MayGiveSecret(r.question, typed.Text) && r.given.Answer(r.question, typed.Text); !isBare {
		r.question = ""
	}
	return isBare
}

// request is one thing that the person asked for in the same words, in however many prompts.
type request struct {
	tally
	fresh []*prompt
	theme *theme
}

// theme is the requests that share most of their words. It only ranks them, since the one word that differs may be the rule.
type theme struct {
	tally
	gist
}

// alike is the share of their terms that the prompts of a theme have in common.
const alike = 0.7

// themes lists each theme under each of its terms.
type themes map[string][]*theme

func (byTerm themes) of(g gist) *theme {
	const mostCompared = 40 // of those with one term, the latest
	for _, term := range g.terms {
		others := byTerm[term][max(0, len(byTerm[term])-mostCompared):]
		if at := slices.IndexFunc(others, func(other *theme) bool { return g.resembles(other.gist, alike) }); at >= 0 {
			return others[at]
		}
	}
	t := &theme{gist: g}
	for _, term := range g.terms {
		byTerm[term] = append(byTerm[term], t)
	}
	return t
}

// requests joins the prompts that say the same, and returns those that are still to be sent.
func (c composer) requests() (all []*request) {
	byWording, byTerm := map[string]*request{}, themes{}
	for _, transcript := range c.History {
		for _, p := range transcript.prompts {
			terms, wording := termsOf(p.text), wordingOf(p.text)
			if onlyAssents := !slices.ContainsFunc(terms, func(term string) bool { return len(term) > 1 }); onlyAssents {
				continue
			}
			r := byWording[wording]
			if r == nil {
				r = &request{theme: byTerm.of(gist{terms, termsSetAgainst(p.text)})}
				all, byWording[wording] = append(all, r), r
			}
			isDue := c.isDue(p.mark, p.topic())
			if r.theme.add(p.mark, isDue); r.add(p.mark, isDue) && isDue {
				r.fresh = append(r.fresh, p)
			}
		}
	}
	return slices.DeleteFunc(all, func(r *request) bool { return len(r.fresh) == 0 })
}

// Context costs more than most prompts, so only the worthiest get it, and at length only if there are few.
const promptsWithContext, fewRequests = 30, 60

func (c composer) promptItems() (items []*item) {
	requests, promptOf, wordings, repetition := c.requests(), map[*item]*prompt{}, map[*theme]int{}, map[*item]float64{}
	slices.SortStableFunc(requests, func(a, b *request) int {
		return cmp.Or(cmp.Compare(len(b.sessions), len(a.sessions)), cmp.Compare(b.bestPrompt().worth, a.bestPrompt().worth))
	})
	for _, r := range requests {
		best, sessions, count := r.bestPrompt(), len(r.sessions), "distill.asked"
		wordings[r.theme]++
		if leads := wordings[r.theme] == 1; leads && len(r.theme.sessions) > sessions { // its commonest wording speaks for a theme
			sessions, count = len(r.theme.sessions), "distill.asked-alike"
		}
		it := &item{time: best.time, worth: best.worth, lines: []string{best.text}}
		// Each further wording of a theme adds less, unless it sounds like a rule: then the word that differs may be the point.
		if !ruleCue.isIn(spaced(best.text)) {
			it.worth -= math.Log2(float64(wordings[r.theme]))
		}
		for _, p := range r.fresh {
			it.topics = append(it.topics, p.topic())
		}
		if sessions > 1 {
			it.lines[0] = c.say(count, sessions, best.text)
			repetition[it] = math.Log2(float64(sessions))
		}
		items, promptOf[it] = append(items, it), best
	}
	takeTurns(items, repetition)
	for rank, it := range ranked(items) {
		if len(items) <= fewRequests {
			it.lines = append(it.lines, c.contextOf(promptOf[it], maxReplyBytes)...)
		} else if rank < promptsWithContext {
			it.lines = append(it.lines, c.contextOf(promptOf[it], maxReplyBytes/3)...)
		}
	}
	return items
}

// takeTurns gives each item the better of its places in two rankings: by its own worth, and with its repetition added.
// A rule is often said once, so what is merely repeated must not take more than every other place.
func takeTurns(items []*item, repetition map[*item]float64) {
	byItself := ranked(items)
	for _, it := range items {
		it.worth += repetition[it]
	}
	for place, it := range ranked(items) {
		it.worth = -float64(place)
	}
	for place, it := range byItself {
		it.worth = max(it.worth, -float64(place))
	}
}

func (r *request) bestPrompt() *prompt {
	return slices.MaxFunc(r.fresh, func(a, b *prompt) int { return cmp.Compare(a.worth, b.worth) })
}

// contextOf says what a prompt answered.
func (c composer) contextOf(p *prompt, room int) (lines []string) {
	if p.stopped != "" {
		lines = append(lines, c.say("distill.stopped", text.Cut(p.stopped, room)))
	}
	if p.reply != "" {
		lines = append(lines, c.say("distill.reply", tail(p.reply, room)))
	}
	return lines
}

// worthOf guesses how likely a prompt is to hold something that lasts, for the room that it takes, as a logarithm.
// Its words alone tell little: most rules are said in passing, and above all when a person stops the agent.
func worthOf(p *prompt, kind host.PromptKind, wholeBytes int) float64 {
	const bareOrder, planOrLog, overhead = 25, 2 * maxPromptBytes, 40
	worth := cueWorth(p.text) - math.Log(float64(len(p.text)+overhead))
	switch {
	case kind == host.WithRefusal || p.stopped != "":
		worth += 1.3
	case kind == host.MidTurn:
		worth += 0.5
	}
	if wholeBytes < bareOrder || wholeBytes > planOrLog {
		worth -= 0.8
	}
	return worth
}
