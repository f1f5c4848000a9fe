package setup

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// hookTimeout is how many seconds a host waits for a hook, unless it allows less.
const hookTimeout = 10

// Hooks is what a host's file should hold of retro's hooks.
type Hooks struct {
	Host     string
	Launcher Launcher
	Events   []string
	// MaxTimeouts are the host's limits for some events, in seconds.
	MaxTimeouts map[string]int
}

// Entry is a hook, and where it stands in its event's list.
type Entry struct {
	Event        string
	Group, Index int
	// Hook and Matcher are as the file has them. Hook is JSON.
	Hook, Matcher string

	authorship authorship
}

func (e Entry) group() []string { return child([]string{"hooks"}, e.Event, e.Group) }
func (e Entry) path() []string  { return child(e.group(), "hooks", e.Index) }

// isNarrowed reports whether its matcher keeps some of the event's occasions from it.
func (e Entry) isNarrowed() bool { return !slices.Contains([]string{"", "*", ".*"}, e.Matcher) }

// Hooks makes each event run retro, in a group of its own at the end, or removes it from all of them. It returns the entries that do.
// One that is already right is not touched, since Codex would ask for trust again.
func (d *Document) Hooks(p *Plan, h Hooks) (entries []Entry) {
	d.dropShadowedHooks(h.Host)
	for _, event := range d.names([]string{"hooks"}) {
		if p.Remove || !slices.Contains(h.Events, event) {
			d.dropHooks(event, h.Host)
		}
	}
	if p.Remove {
		return nil
	}
	for _, event := range h.Events {
		d.ensureHook(p, h, event)
		if entry, found := d.servingEntry(event, h.Host); found {
			entries = append(entries, entry)
		}
	}
	return entries
}

type hook struct {
	Type string `json:"type"`
	Command
	Timeout int `json:"timeout"`
}

type group struct {
	Hooks []hook `json:"hooks"`
}

func (h Hooks) hookFor(p *Plan, event string) hook {
	return hook{"command", h.Launcher.Command(append([]string{p.Program}, p.Args("hook", h.Host)...)), cmp.Or(h.MaxTimeouts[event], hookTimeout)}
}

// Groups returns the value of "hooks" for a file that is wholly retro's.
func (h Hooks) Groups(p *Plan) any {
	groups := map[string][]group{}
	for _, event := range h.Events {
		groups[event] = []group{{[]hook{h.hookFor(p, event)}}}
	}
	return groups
}

func (d *Document) ensureHook(p *Plan, h Hooks, event string) {
	ours := h.hookFor(p, event)
	d.widen(event, h.Host)
	switch entry, found := d.servingEntry(event, h.Host); {
	case !found:
		d.addElement([]string{"hooks", event}, group{[]hook{ours}})
	case entry.authorship == writtenByUs:
		d.replace(child(entry.path(), "command"), ours.Line)
		if ours.Args != nil {
			d.set(child(entry.path(), "args"), ours.Args)
		} else {
			d.remove(child(entry.path(), "args"))
		}
		if limit, isLimited := h.MaxTimeouts[event]; isLimited {
			d.replace(child(entry.path(), "timeout"), limit)
		}
	}
	if len(d.entries(event, h.Host)) > 1 {
		p.Advise(words.Of("setup.hook-own-runs-retro", d.path))
	}
}

// widen frees retro's entry of a matcher. One that it shares with other hooks stays theirs, and the entry goes.
func (d *Document) widen(event, host string) {
	switch entry, found := d.servingEntry(event, host); {
	case !found || !entry.isNarrowed():
	case d.count(child(entry.group(), "hooks")) == 1:
		d.remove(child(entry.group(), "matcher"))
	default:
		d.remove(entry.path())
	}
}

// triggerEvents are those that triggers need, which every release that has SessionStart knows.
var triggerEvents = []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStop"}

// MissesTriggers reports whether a host's file runs retro at a session's start, but not at every moment of a trigger.
func MissesTriggers(path, host string) bool {
	content, _ := os.ReadFile(path) // doctor tells of faults
	d := &Document{text: string(text.Decode(content))}
	_, isConnected := d.servingEntry("SessionStart", host)
	return isConnected && slices.ContainsFunc(triggerEvents, func(event string) bool {
		entry, found := d.servingEntry(event, host)
		return !found || entry.isNarrowed()
	})
}

// HookedEvents lists the events that run retro.
func (d *Document) HookedEvents(host string) []string {
	return slices.DeleteFunc(d.names([]string{"hooks"}), func(event string) bool {
		_, found := d.servingEntry(event, host)
		return !found
	})
}

// HookedEvents lists the events that run retro in a file, once the plan is carried out.
func (p *Plan) HookedEvents(path, host string) []string {
	content, _ := os.ReadFile(path) // planning it has told of faults
	if change := p.ChangeTo(path); change != nil {
		content = change.After
	}
	return (&Document{text: string(text.Decode(content))}).HookedEvents(host)
}

// servingEntry finds retro's own entry, or else one of the user's that does just the same.
func (d *Document) servingEntry(event, host string) (serving Entry, found bool) {
	for _, e := range d.entries(event, host) {
		if e.authorship == writtenByUs {
			return e, true
		} else if e.authorship == onlyRunsUs && !e.isNarrowed() {
			serving, found = e, true
		}
	}
	return serving, found
}

// entries lists an event's hooks that run retro.
func (d *Document) entries(event, host string) []Entry {
	return slices.DeleteFunc(d.allEntries(event, host), func(e Entry) bool { return e.authorship == unrelated })
}

func (d *Document) allEntries(event, host string) (entries []Entry) {
	for group := range d.count([]string{"hooks", event}) {
		e := Entry{Event: event, Group: group}
		e.Matcher = d.stringAt(child(e.group(), "matcher"))
		for e.Index = range d.count(child(e.group(), "hooks")) {
			var command Command
			e.Hook = d.standardAt(e.path())
			_ = json.Unmarshal([]byte(e.Hook), &command) // another shape is not retro's
			e.authorship = command.authorship(host)
			if cannotAnswer := d.standardAt(child(e.path(), "async")) == "true"; cannotAnswer && e.authorship == onlyRunsUs {
				e.authorship = mentionsUs
			}
			entries = append(entries, e)
		}
	}
	return entries
}

// UsersHooks lists the hooks in a file's content that retro did not write. No change alters their number or order.
func UsersHooks(content []byte, host string) (entries []Entry) {
	d := &Document{text: string(text.Decode(content))}
	for _, event := range d.names([]string{"hooks"}) {
		entries = append(entries, d.allEntries(event, host)...)
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return e.authorship == writtenByUs })
}

func (d *Document) dropHooks(event, host string) {
	for _, e := range slices.Backward(d.entries(event, host)) {
		switch {
		case e.authorship != writtenByUs:
		case d.count(child(e.group(), "hooks")) == 1:
			d.remove(e.group())
		default:
			d.remove(e.path())
		}
	}
}

// dropShadowedHooks takes out what the first release put under a "hooks" key that a later one overrides.
func (d *Document) dropShadowedHooks(host string) {
	if !d.isRepeated([]string{"hooks"}) {
		return
	}
	d.firstKeyWins = true
	for _, event := range d.names([]string{"hooks"}) {
		d.dropHooks(event, host)
	}
	d.firstKeyWins = false
}
