package skillgen

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/classify"
)

// Trigger recognises a command again. With Exact it must be the very same
// command; otherwise it must start with Head and carry Arg, Env and Dir.
type Trigger struct {
	Head  string `json:"head"`
	Arg   string `json:"arg,omitempty"`
	Env   string `json:"env,omitempty"`
	Dir   string `json:"dir,omitempty"`
	Exact string `json:"exact,omitempty"`
}

func triggerOf(s step, f *event.Failure) Trigger {
	switch {
	case f.Problem == "missing-command" && s.Args[0] == f.Subject:
		return Trigger{Head: f.Subject}
	case f.Subject != "" && classify.Names(s.Command, f.Subject) && f.Category() == "usage":
		return Trigger{Head: s.name, Arg: f.Subject, Dir: orTop(s.dir)}
	case !plain(s.Words...):
		return Trigger{}
	}
	return Trigger{Head: s.name, Exact: s.identity()}
}

func orTop(dir string) string {
	if dir == "" {
		return "."
	}
	return dir
}

func (t Trigger) program() string {
	program, _, _ := strings.Cut(t.Head, " ")
	return shell.Program(program)
}

func (t Trigger) matches(s step) bool {
	if t.Exact != "" {
		return t.Exact == s.identity()
	}
	return t.Head != "" && strings.HasPrefix(s.name+" ", t.Head+" ") && (t.Arg == "" || classify.Names(s.Command, t.Arg)) &&
		(t.Env == "" || slices.Contains(s.Env, t.Env)) && (t.Dir == "" || t.Dir == orTop(s.dir))
}

func (p *Project) watching(program string) []*Pitfall {
	if p.watched == nil {
		p.watched = map[string][]*Pitfall{}
		for _, pitfall := range p.Pitfalls {
			failing := pitfall.Trigger.program()
			if pitfall.Trigger.Head != "" {
				p.watched[failing] = append(p.watched[failing], pitfall)
			}
			if fix := pitfall.Fix(); fix != nil && fix.Use.program() != failing {
				p.watched[fix.Use.program()] = append(p.watched[fix.Use.program()], pitfall)
			}
		}
	}
	return p.watched[program]
}

// successes notes the turns that used a fix, and those in which a failing command worked without one.
func (t *turn) successes() {
	fixed := map[*Pitfall]bool{}
	for _, c := range t.calls {
		for _, s := range c.steps {
			if !s.worked {
				continue
			}
			for _, p := range t.project.watching(s.Program()) {
				fix := p.Fix()
				fails := p.Trigger.matches(s)
				switch {
				case t.failed[p.Signature]:
				case fix != nil && fix.Use.matches(s) && (!fails || fix.Use.Env != ""):
					if fixed[p] = true; t.once("used", t.key, p.Signature) && c.fresh {
						p.Used, p.LastHit = p.Used+1, max(p.LastHit, c.Time)
						t.Changed.Pitfalls[p] = true
					}
				case fails && (!fixed[p] || fix.Kind != First) && c.Time >= p.Last && len(p.Worked) < 2:
					if t.once("worked", t.key, p.Signature) && c.fresh {
						p.Worked, t.Changed.Pitfalls[p] = p.Worked.with(c.Time), true
					}
				}
			}
		}
	}
}

// Share is how many of some sessions hit a failure.
type Share struct {
	Hit      int `json:"hit"`
	Sessions int `json:"sessions"`
}

// Effect compares the sessions before and after a skill went live.
type Effect struct {
	Before Share `json:"before"`
	After  Share `json:"after"`
	// Enough is false while either side has too few sessions to mean anything.
	Enough bool `json:"enough"`
}

// A lesson usually goes live after two sessions, so two must do for the time before.
const minBefore, minAfter = 2, 3

// Effect measures a lesson in the projects of scope that have met it. It also
// returns how many turns used the fix.
func (k *Knowledge) Effect(lesson, scope string, promoted int64) (effect *Effect, used int) {
	for _, project := range k.Within(scope) {
		p := project.Pitfalls[lesson]
		if p == nil {
			continue
		}
		if effect == nil {
			effect = &Effect{}
		}
		hits := p.Hits
		if len(project.Starts) > 0 {
			hits = hits[hits.before(project.Starts[0]):]
		}
		sessionsBefore, hitsBefore := project.Starts.before(promoted), hits.before(promoted)
		effect.Before = Share{effect.Before.Hit + hitsBefore, effect.Before.Sessions + sessionsBefore}
		effect.After = Share{effect.After.Hit + len(hits) - hitsBefore, effect.After.Sessions + len(project.Starts) - sessionsBefore}
		effect.Enough = effect.Before.Sessions >= minBefore && effect.After.Sessions >= minAfter
		used += p.Used
	}
	return effect, used
}

// Within returns the projects that a scope covers.
func (k *Knowledge) Within(scope string) map[string]*Project {
	if scope == Global {
		return k.Projects
	}
	if p := k.Projects[scope]; p != nil {
		return map[string]*Project{scope: p}
	}
	return nil
}
