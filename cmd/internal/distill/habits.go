package distill

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/step"
)

// habit is something that agents may do in session after session.
type habit struct {
	tool string // event.Shell, Read or Edit
	what string // a command's name, or a file
}

// use is one transcript's part in a habit.
type use struct {
	mark
	habit
	form   string // a whole command: the first that worked
	worked bool
	// routine is true for a command that formats, builds, checks or installs. One session is enough to show how.
	routine bool
	next    string // the name of the command that first followed it
}

func (r *Reader) countUses(c call) {
	switch {
	case c.refused:
	case c.file != "" && c.Failure == nil && step.InProject(c.file):
		tool := event.Read
		if c.changesFile() {
			tool = event.Edit
		}
		r.useOf(habit{tool, c.file}, c.mark)
	default:
		for _, s := range c.steps {
			r.countStep(c, s)
		}
	}
}

func (r *Reader) countStep(c call, s step.Step) {
	if action.ReadsFiles(s.Command) {
		if last := s.Args[len(s.Args)-1]; c.Failure == nil && looksLikeFile(last) {
			r.useOf(habit{event.Read, step.ChangeDir(s.Dir, last, r.top)}, c.mark)
		}
		return
	}
	if !s.Acts() || s.Purpose == action.Modify || s.Piped || !hasWord(s.Name) {
		return
	}
	u := r.useOf(habit{event.Shell, s.Name}, c.mark)
	if u.routine = s.Purpose.Routine(); u.form == "" || !u.worked && c.Failure == nil {
		u.form, u.worked = strings.Clone(text.Cut(r.fromTop(text.OneLine(s.Typed())), 160)), c.Failure == nil
		if s.Dir != "" {
			u.form += "  (in " + withoutSecrets(s.Dir) + ")"
		}
	}
	if before := r.lastRun; before != nil && before != u && before.next == "" {
		before.next = u.what
	}
	r.lastRun = u
}

func (r *Reader) useOf(h habit, m mark) *use {
	u := r.uses[h]
	if u == nil {
		u = &use{mark: m, habit: habit{h.tool, strings.Clone(h.what)}}
		if len(r.uses) < maxUses {
			r.uses[u.habit], r.transcript.uses = u, append(r.transcript.uses, u)
		}
	}
	return u
}

// custom is a habit across sessions.
type custom struct {
	tally
	habit
	topic       topic
	forms, next map[string]int
	routine     bool
}

func (c composer) customs() []*custom {
	customs := map[habit]*custom{}
	for _, transcript := range c.History {
		for _, u := range transcript.uses {
			known := customs[u.habit]
			if known == nil {
				known = &custom{habit: u.habit, routine: u.routine, topic: hashTopic("habit", u.tool, u.what)}
				customs[u.habit] = known
			}
			if isDue := c.isDue(u.mark, known.topic); known.add(u.mark, isDue) && u.worked && isDue {
				if known.forms == nil {
					known.forms, known.next = map[string]int{}, map[string]int{}
				}
				known.forms[u.form]++
				known.next[u.next]++
			}
		}
	}
	recurring := slices.DeleteFunc(slices.Collect(maps.Values(customs)), func(k *custom) bool { return !k.hasNew || len(k.sessions) < 2 && !k.routine })
	slices.SortFunc(recurring, func(a, b *custom) int {
		return cmp.Or(len(b.sessions)-len(a.sessions), cmp.Compare(a.what, b.what), cmp.Compare(a.tool, b.tool))
	})
	return recurring
}

const maxFilesListed = 15

func (c composer) habitItems() (items []*item) {
	files, topics, mostSessions := map[string][]string{}, map[string][]topic{}, map[string]int{}
	for _, k := range c.customs() {
		switch {
		case k.tool != event.Shell && len(files[k.tool]) < maxFilesListed:
			files[k.tool] = append(files[k.tool], fmt.Sprintf("%s (%d)", withoutSecrets(k.what), len(k.sessions)))
			topics[k.tool], mostSessions[k.tool] = append(topics[k.tool], k.topic), max(mostSessions[k.tool], len(k.sessions))
		case len(k.forms) > 0:
			items = append(items, &item{worth: float64(len(k.sessions)), lines: []string{c.commandLine(k)}, topics: []topic{k.topic}})
		}
	}
	for _, tool := range []string{event.Read, event.Edit} {
		if len(files[tool]) > 0 {
			line := c.say("distill.files-"+tool, strings.Join(files[tool], ", "))
			items = append(items, &item{worth: float64(mostSessions[tool]), lines: []string{line}, topics: topics[tool]})
		}
	}
	return items
}

func (c composer) commandLine(k *custom) string {
	forms := commonest(k.forms)
	line := c.say("distill.run", len(k.sessions), strings.Join(forms[:min(len(forms), 3)], " ¦ $ "))
	delete(k.next, "")
	if next := commonest(k.next); len(next) > 0 && k.next[next[0]] >= max(2, len(k.sessions)/3) {
		line += c.say("distill.run-next", next[0], k.next[next[0]])
	}
	return line
}

func commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], len(a)-len(b), cmp.Compare(a, b)) })
}
