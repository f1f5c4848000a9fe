package distill

import (
	"fmt"
	"strings"
	"text/template"
	"time"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/templates"
)

// MaxRequest is the most bytes, and so characters, in a request.
const MaxRequest = 64000

// Material is what a request is made from.
type Material struct {
	Lang    text.Lang
	History History
	Covered Covered
	// Unsent is what earlier requests had no room for.
	Unsent []string
	Known  []Known
	// Rules holds the pages of the project's own instructions.
	Rules []string
}

// Known is a lesson that has been written already.
type Known struct {
	Name, Text string
	When       []string
	Then       trigger.Action
	Standing   Standing
	Reason     string // why it was rejected
	Everywhere bool   // it is not the project's own
}

// Standing says what became of a lesson.
type Standing string

// The standings.
const (
	Live     Standing = "live"
	Waiting  Standing = "waiting"
	Rejected Standing = "rejected"
)

// Request is what a model is asked about one project.
type Request struct {
	Text string
	// LeftOut counts the items of evidence that did not fit.
	LeftOut int
	// Withheld counts the prompts that are never sent, since they may be secrets that the agent asked for.
	Withheld int
	// Unsent is the next Material's, once this request has been answered.
	Unsent []string
	// Sessions counts, for each host, the sessions that it draws on.
	Sessions map[string]int

	evidence map[string]string // by id
	typed    map[string]string // the user's own words in that evidence, by id
	quoted   string            // all that is not our own wording, in lower case
	known    []Known
}

// Items counts the pieces of evidence that the request holds.
func (r *Request) Items() int { return len(r.evidence) }

const promptsSection = "Prompts"

type composer struct {
	Material
	*backlog
}

func (c composer) say(key string, args ...any) string { return words.Say(c.Lang, key, args...) }

// Compose writes the request. The same material always gives the same text.
func Compose(m Material) (*Request, error) {
	c := composer{m, newBacklog(m)}
	page, err := template.ParseFS(templates.Files, "distill/request."+string(m.Lang)+".md")
	if err != nil {
		return nil, err
	}
	sections := []*section{
		{name: "Failures", share: 40, citable: true, items: c.failureItems()},
		{name: promptsSection, share: 41, citable: true, items: c.promptItems()},
		{name: "Habits", share: 5, citable: true, items: c.habitItems()},
		{name: "Known", share: 8, items: c.knownItems()},
		{name: "Rules", share: 6, items: c.ruleItems()},
	}
	filled := map[string]string{}
	for _, s := range sections {
		filled[s.name] = c.say("distill.none")
		for _, it := range s.items {
			for i, line := range it.lines {
				it.lines[i] = inert(line)
			}
		}
	}
	var out strings.Builder
	if err := page.Execute(&out, filled); err != nil {
		return nil, err
	}
	leftOut := fit(sections, MaxRequest-out.Len())
	r := &Request{
		LeftOut: len(leftOut), Withheld: c.withheld(), Unsent: c.after(leftOut), Sessions: m.History.count(c.drawsOn),
		evidence: map[string]string{}, typed: map[string]string{}, known: m.Known,
	}
	for _, s := range sections {
		if len(s.items) > 0 {
			filled[s.name] = r.write(s)
			r.quoted += strings.ToLower(restore(filled[s.name])) + "\n"
		}
	}
	out.Reset()
	err = page.Execute(&out, filled)
	r.Text = out.String()
	return r, err
}

func evidenceID(n int) string { return fmt.Sprintf("e%d", n) }

// write gives each item its id. No quoted text starts a line, so none can pass for an item or a heading.
func (r *Request) write(s *section) string {
	var entries []string
	for _, it := range s.items {
		opening, body := "- ", strings.Join(it.lines, "\n  ")
		if s.citable {
			id := evidenceID(len(r.evidence) + 1)
			opening, r.evidence[id] = "["+id+"] ", restore(body)
			if s.name == promptsSection {
				r.typed[id] = restore(it.lines[0])
			}
		}
		entries = append(entries, opening+body)
	}
	return strings.Join(entries, "\n")
}

// inert makes one line of quoted text that holds no id, and no @path or $name, for which hosts would attach a file or a skill.
func inert(line string) string {
	line = strings.ToValidUTF8(text.OneLine(line), "")
	for _, rule := range []struct{ sign, pattern, with string }{
		{"[", `(?i)\[(e\d+)\]`, "($1)"},
		{"@", `\B@`, "＠"},
		{"$", `\$([\pL\pN_:-])`, "＄$1"},
	} {
		if strings.Contains(line, rule.sign) {
			line = pattern.Get(rule.pattern).ReplaceAllString(line, rule.with)
		}
	}
	return line
}

// restore gives back the signs that inert replaced.
var restore = strings.NewReplacer("＠", "@", "＄", "$").Replace

func dateOf(millis int64) string { return time.UnixMilli(millis).UTC().Format(time.DateOnly) }

// MaxShownLesson is the most bytes of a known lesson that a request shows.
const MaxShownLesson = 600

func (c composer) knownItems() (items []*item) {
	for i, k := range c.Known {
		line := fmt.Sprintf("%s (%s): %s", k.Name, c.say("distill."+string(k.Standing)), text.Cut(redact.Outgoing(k.Text), MaxShownLesson))
		if len(k.When) > 0 {
			line += " {" + redact.Outgoing(strings.Join(k.When, "; ")) + "}"
		}
		if k.Then.Denies() {
			line += " then: " + string(k.Then)
		}
		if k.Reason != "" {
			line += " " + c.say("distill.reason", text.Cut(redact.Outgoing(k.Reason), 200))
		}
		it := &item{time: int64(i), lines: []string{line}}
		if k.Standing == Rejected {
			it.worth++
		}
		if k.Everywhere {
			it.worth -= 2
		}
		items = append(items, it)
	}
	return items
}

// ruleItems ranks the lines of the project's instructions: commands and rules before description.
func (c composer) ruleItems() (items []*item) {
	for _, page := range c.Rules {
		for _, line := range linesOf(redact.Outgoing(page)) {
			worth := cueWorth(line)
			if strings.Contains(line, "`") {
				worth += 0.5
			}
			if !strings.HasPrefix(line, "```") {
				items = append(items, &item{time: int64(len(items)), worth: worth, lines: []string{text.Cut(strings.TrimLeft(line, "-*# "), 300)}})
			}
		}
	}
	return items
}
