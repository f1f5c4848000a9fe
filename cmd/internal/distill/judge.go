package distill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
)

// Verdict is a lesson once it has been held against the request.
type Verdict struct {
	Name, Text, Replaces string
	Triggers             trigger.Spec
	// Cited quotes the evidence that it names.
	Cited []string
	// Dropped, if set, is why it must not be proposed.
	Dropped string
	// Doubts is what a reviewer should look at.
	Doubts []string
}

const (
	maxLessonBytes = 4000
	maxCited       = 6
	// sameLesson is the share of their terms that two wordings of one lesson have in common.
	sameLesson = 0.85
	// reworded is the share that is left when one word in four changes.
	reworded = 0.6
)

// SameSubject reports whether one text may be a revision of another: it keeps at least half of the shorter one's terms.
func SameSubject(a, b string) bool {
	these, those := termsOf(a), termsOf(b)
	fewest := min(len(these), len(those))
	shared := slices.DeleteFunc(these, func(term string) bool { return !slices.Contains(those, term) })
	return 2*len(shared) >= fewest
}

// Judge checks the lessons of one answer.
func (r *Request) Judge(lessons []Lesson) (verdicts []Verdict) {
	known := slices.Clone(r.known)
	for _, l := range lessons {
		v := r.judge(l)
		isClaimed := func(name string) bool {
			return slices.ContainsFunc(verdicts, func(other Verdict) bool { return other.Dropped == "" && (other.Name == name || other.Replaces == name) })
		}
		if v.Replaces != "" && isClaimed(v.Replaces) {
			v.doubt("it was meant to replace %s, as was another lesson, so it stands alone", v.Replaces)
			v.Replaces = ""
		}
		stands := func(s Standing) bool {
			return slices.ContainsFunc(known, func(k Known) bool { return k.Name == v.Name && k.Standing == s })
		}
		wasRejected := stands(Rejected) && !stands(Live) // else it was an edit that was rejected
		if wasRejected {
			v.doubt("a person has rejected or forgotten another lesson called %s", v.Name)
		}
		if wasRejected || isClaimed(v.Name) {
			v.Name = skill.WithSuffix(v.Name, v.Text)
		}
		revises := func(k Known) bool { return k.Name == v.Name && k.Standing == Waiting && SameSubject(k.Text, v.Text) }
		if v.Replaces == "" && slices.ContainsFunc(r.known, revises) {
			v.Replaces = v.Name
		}
		if v.Dropped == "" {
			v.compareWith(known)
		}
		if v.Dropped == "" {
			known = append(known, Known{Name: v.Name, Text: v.Text, When: v.Triggers.Lines(), Then: v.Triggers.Then, Standing: Waiting})
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func (r *Request) judge(l Lesson) Verdict {
	v := Verdict{Name: nameOf(l), Text: strings.TrimSpace(restore(strings.ReplaceAll(l.Text, "\r\n", "\n"))), Replaces: strings.TrimSpace(l.Replaces)}
	if v.Dropped = malformed(l); v.Dropped != "" {
		return v
	}
	if slices.ContainsFunc(append([]string{l.Name, v.Text, l.Then, l.Replaces}, l.When...), redact.HoldsSecret) {
		v.Dropped = "it holds a secret"
		return v
	}
	l.Evidence = strings.FieldsFunc(strings.ToLower(strings.Join(l.Evidence, ",")), func(r rune) bool { return !isInWord(r) })
	if v.cite(l.Evidence, r.evidence); len(v.Cited) == 0 {
		v.Dropped = "it cites no evidence that was in the request"
		return v
	}
	v.setTriggers(l)
	switch b := worstBypass(v.advice(), r.typedIn(l.Evidence)); b.stance {
	case teaches:
		v.Dropped = fmt.Sprintf("it teaches a bypass, which %s: %s", b.What, b.Text)
	case unclear:
		v.doubt("it may teach a bypass, which %s: %s", b.What, b.Text)
	}
	if missing := r.ungrounded(v); len(missing) > 0 {
		v.doubt("not in the evidence: %s", text.Cut(strings.Join(missing, ", "), 300))
	}
	if strings.Contains(v.Text, redact.Mark) || strings.Contains(v.Text, "<top>") {
		v.doubt("it holds a placeholder from the request")
	}
	return v
}

// nameOf gives even a lesson that is dropped a name that is safe to print.
func nameOf(l Lesson) string {
	name := redact.Text(text.Cut(strings.TrimSpace(l.Name), 4*skill.MaxName))
	if skill.ValidName(name) {
		return name
	}
	return cmp.Or(skill.Slug(name), skill.WithSuffix("lesson", l.Name, l.Text))
}

func malformed(l Lesson) string {
	switch {
	case l.fault != "":
		return l.fault
	case strings.TrimSpace(l.Name) == "":
		return "it has no name"
	case !hasWord(l.Text):
		return "it has no text"
	case len(l.Text) > maxLessonBytes:
		return fmt.Sprintf("its text is longer than the limit of %d bytes", maxLessonBytes)
	case len(l.When) > trigger.MaxTriggers:
		return fmt.Sprintf("it has more than the limit of %d triggers", trigger.MaxTriggers)
	}
	return ""
}

func (v *Verdict) doubt(format string, args ...any) {
	v.Doubts = append(v.Doubts, text.OneLine(fmt.Sprintf(format, args...)))
}

func (r *Request) typedIn(ids []string) string {
	var typed []string
	for _, id := range ids {
		typed = append(typed, r.typed[id])
	}
	return strings.Join(typed, "\n")
}

func (v *Verdict) cite(ids []string, evidence map[string]string) {
	invented := 0
	for _, id := range ids {
		quote, isReal := evidence[id]
		if !isReal {
			invented++
		} else if len(v.Cited) < maxCited && !slices.Contains(v.Cited, quote) {
			v.Cited = append(v.Cited, quote)
		}
	}
	if invented > 0 {
		v.doubt("it also cites %s that the request did not have", text.Count(invented, "id"))
	}
}

// setTriggers keeps what is valid, since the advice is worth a review without the rest.
func (v *Verdict) setTriggers(l Lesson) {
	var valid []string
	for _, line := range l.When {
		line = text.OneLine(restore(line))
		if _, err := trigger.Parse(line, ""); err != nil {
			v.doubt("the trigger %q is not valid, and was left out", text.Cut(line, 80))
		} else if line != "" {
			valid = append(valid, line)
		}
	}
	if len(valid) == 0 {
		return
	}
	var err error
	if v.Triggers, err = trigger.Parse(strings.Join(valid, "\n"), l.Then); err != nil {
		v.doubt("its triggers cannot %q, so they only tell", text.Cut(l.Then, 20))
		v.Triggers, _ = trigger.Parse(strings.Join(valid, "\n"), "") // each was valid
	}
}

// advice is all that the lesson tells an agent to do: its text, and what a finish trigger sends it back to run.
func (v *Verdict) advice() string {
	advice := v.Text
	for _, t := range v.Triggers.When {
		if t.Kind == trigger.Finish {
			command, _ := t.Check()
			advice += "\nRun " + text.Code(command)
		}
	}
	return advice
}

// compareWith drops a lesson that only says a known one again. An edit may keep most of its skill's words,
// and a near twin may differ in the one word that matters, so that is left to the reviewer.
func (v *Verdict) compareWith(known []Known) {
	terms, wording := termsOf(v.Text), wordingOf(v.Text)
	for _, k := range known {
		isEditOfIt := k.Standing != Rejected && (k.Name == v.Replaces || k.Name == v.Name)
		switch {
		case k.Standing == Rejected && saysAgain(v.Text, k.Text):
			v.Dropped = "a person has rejected or forgotten " + k.Name
			return
		case k.Standing == Rejected, overlap(terms, termsOf(k.Text)) < sameLesson:
		case isEditOfIt && (k.Text != v.Text || !slices.Equal(k.When, v.Triggers.Lines()) || k.Then != v.Triggers.Then):
		case wording == wordingOf(k.Text):
			v.Dropped = k.Name + " already says this"
			return
		default:
			v.doubt("%s says nearly the same", k.Name)
		}
	}
}

// saysAgain reports whether a lesson is a rejected one in other words. One with other code may be its correction, so it must come nearer.
func saysAgain(lesson, rejected string) bool {
	share := reworded
	if slices.ContainsFunc(codeIn(lesson), func(code string) bool { return !strings.Contains(rejected, code) }) {
		share = sameLesson
	}
	return gistOf(lesson).resembles(gistOf(rejected), share)
}
