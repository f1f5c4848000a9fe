package review

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Event is a change to main, or a decision that only drafts records, put into words.
type Event struct {
	store.LogEntry
	Branch string `json:"branch"`
	Story  string `json:"story"`
	// Detail is a new skill's description, or the reason for a rejection or removal.
	Detail string `json:"detail,omitempty"`
	Undone bool   `json:"undone,omitempty"`
}

// Story returns at most limit events, newest first: all of them, or with a name one skill's.
// The words are worked out from the commits as they are read, so an older store's history has them too.
func (v *View) Story(name string, limit int) ([]Event, error) {
	var changes []store.LogEntry
	if name == "" {
		changes = v.Log(limit)
	} else {
		changes = v.LogOf(name, limit)
	}
	t := teller{v, v.Settings.Lang()}
	rulings := slices.DeleteFunc(t.rulings(), func(e Event) bool { return name != "" && e.Skills[0] != name })
	if len(changes)+len(rulings) == 0 && v.Waiting(name) == nil {
		return nil, notFound(words.Of("review.skill"), name, v.Names())
	}
	events, isUndone := []Event{}, v.undoneAmong(changes)
	for len(events) < limit && len(changes)+len(rulings) > 0 {
		// Commits keep only seconds, and within one a ruling counts as the later.
		if len(changes) == 0 || len(rulings) > 0 && !rulings[0].Time.Before(changes[0].Time) {
			events, rulings = append(events, rulings[0]), rulings[1:]
			continue
		}
		e := Event{LogEntry: changes[0], Branch: "main", Undone: isUndone(changes[0])}
		e.Story, e.Detail = t.tell(changes[0])
		events, changes = append(events, e), changes[1:]
	}
	return events, nil
}

// Tell puts one of main's changes into words.
func (v *View) Tell(e store.LogEntry, lang text.Lang) string {
	story, _ := teller{v, lang}.tell(e)
	return story
}

// undoneAmong returns a test of whether one of main's latest changes was taken back, for each of its skills.
func (v *View) undoneAmong(changes []store.LogEntry) func(store.LogEntry) bool {
	standing := map[string][]store.LogEntry{}
	for _, e := range changes {
		for _, name := range e.Skills {
			if _, known := standing[name]; e.Action == store.ActionUndo && !known {
				standing[name] = v.StandingLogOf(name)
			}
		}
	}
	return func(e store.LogEntry) bool {
		standsFor := func(name string) bool {
			log, hasUndos := standing[name]
			return !hasUndos || slices.ContainsFunc(log, func(other store.LogEntry) bool { return other.Commit == e.Commit })
		}
		return e.Action != store.ActionUndo && len(e.Skills) > 0 && !slices.ContainsFunc(e.Skills, standsFor)
	}
}

// teller puts history into words.
type teller struct {
	*View
	lang text.Lang
}

func (t teller) rulings() (events []Event) {
	all := t.Rulings()
	for i, r := range all {
		e := Event{LogEntry: store.LogEntry{Commit: r.Commit, Time: r.Time, Author: r.By, Skills: []string{r.About}}, Branch: "drafts"}
		switch {
		case r.TakesBack:
			e.Action, e.Subject, e.Story = store.ActionUndo, "Take back the decision on "+r.About, words.Say(t.lang, "story.undone", r.About)
		case r.Kind == "":
			e.Action, e.Subject, e.Story = store.ActionForget, "Forget the pitfall "+r.About, words.Say(t.lang, "story.forgot-pitfall", r.About)
		default:
			e.Action, e.Subject, e.Story = store.ActionReject, "Reject "+r.About, t.rejection(r.Kind, r.About)
		}
		if !r.TakesBack {
			e.Detail, e.Undone = r.Reason, slices.ContainsFunc(all[:i], r.IsOfSameDecision)
		}
		events = append(events, e)
	}
	return events
}

func (t teller) rejection(of store.Kind, name string) string {
	switch of {
	case store.NewSkill:
		return words.Say(t.lang, "story.rejected", name)
	case store.Retirement:
		return words.Say(t.lang, "story.rejected-removal", name)
	case store.Alias:
		return words.Say(t.lang, "story.rejected-alias", name)
	}
	return words.Say(t.lang, "story.rejected-change", name)
}

// tell falls back on the commit's subject, as for one that was made with git.
func (t teller) tell(e store.LogEntry) (story, detail string) {
	if len(e.Skills) == 0 {
		return e.Subject, ""
	}
	name, all := e.Skills[0], t.list(e.Skills)
	before, after := t.Versions(e, name)
	switch body := t.BodyOf(e); e.Action {
	case store.ActionPromote:
		return t.promotion(e, before, after)
	case store.ActionApprove:
		return words.Say(t.lang, "story.reviewed", name), ""
	case store.ActionEdit:
		if before.IsZero() {
			return words.Say(t.lang, "story.wrote", name), ""
		}
		return words.Say(t.lang, "story.edited", t.partsChanged(before, after), name), ""
	case store.ActionReject:
		return words.Say(t.lang, "story.rejected-hand-edit", name), body
	case store.ActionForget:
		return words.Say(t.lang, "story.forgot", all), store.ReasonIn(e, body)
	case store.ActionRetire:
		return words.Say(t.lang, "story.retired", all), store.ReasonIn(e, body)
	case store.ActionRestore:
		return words.Say(t.lang, "story.restored", all), ""
	case store.ActionRollback:
		return words.Say(t.lang, "story.rolled-back", t.partsChanged(before, after), name), ""
	case store.ActionScope:
		return words.Say(t.lang, "story.scoped", name, store.ScopeIn(t.docOf(after))), ""
	case store.ActionShare:
		return words.Say(t.lang, "story.shared", all), ""
	case store.ActionUnshare:
		return words.Say(t.lang, "story.unshared", all), ""
	case store.ActionSync:
		return t.sync(e), ""
	case store.ActionUndo:
		return words.Say(t.lang, "story.undone", all), ""
	}
	return e.Subject, ""
}

// sync tells what became of each skill.
func (t teller) sync(e store.LogEntry) string {
	var came, changed, went, others []string
	for _, name := range e.Skills {
		switch before, after := t.Versions(e, name); {
		case before == after:
			others = append(others, name)
		case before.IsZero():
			came = append(came, name)
		case after.IsZero():
			went = append(went, name)
		default:
			changed = append(changed, name)
		}
	}
	var clauses []string
	add := func(key string, names []string) {
		if len(names) > 0 {
			clauses = append(clauses, words.Say(t.lang, key, t.list(names)))
		}
	}
	add("story.sync-removed", went)
	add("story.sync-changed", changed)
	add("story.sync-added", came)
	add("story.sync-kept", others)
	return words.Say(t.lang, "story.synced", strings.Join(clauses, words.Say(t.lang, "story.between-clauses")))
}

func (t teller) promotion(e store.LogEntry, before, after repo.Hash) (story, detail string) {
	name, isUnreviewed := e.Skills[0], e.ApprovedBy == approvedByNobody
	kind, proposer := t.Merged(e)
	switch {
	case kind == store.Conflict && before == after:
		return words.Say(t.lang, "story.kept-ours", name), ""
	case kind == store.Conflict:
		return words.Say(t.lang, "story.settled", t.partsChanged(before, after), name), ""
	case !before.IsZero():
		story = words.Say(t.lang, "story.changed", t.partsChanged(before, after), name)
	case isUnreviewed:
		story = words.Say(t.lang, "story.learned", name)
	case proposer == store.Person && kind == store.NewSkill:
		story = words.Say(t.lang, "story.added", name)
	default:
		story = words.Say(t.lang, "story.approved", name)
	}
	if before.IsZero() {
		detail = t.BodyOf(e)
	}
	switch {
	case isUnreviewed:
		story = words.Say(t.lang, "story.unreviewed", story)
	case kind == store.Incoming:
		story = words.Say(t.lang, "story.from-remote", story)
	case proposer == store.Machine:
		story = words.Say(t.lang, "story.from-evidence", story)
	case proposer == store.Agent:
		story = words.Say(t.lang, "story.from-agent", story)
	case proposer == store.Model:
		story = words.Say(t.lang, "story.from-model", story)
	}
	return story, detail
}

// docOf returns an empty document for a version that cannot be read.
func (t teller) docOf(version repo.Hash) *skill.Doc {
	if doc, err := skill.Parse(text.Decode(t.MainText(version))); err == nil {
		return doc
	}
	return &skill.Doc{}
}

// partsChanged names what differs between two versions: parts of the main file, and other files.
func (t teller) partsChanged(before, after repo.Hash) string {
	was, is := t.docOf(before), t.docOf(after)
	var parts []string
	add := func(differs bool, part string) {
		if differs {
			parts = append(parts, part)
		}
	}
	add(was.Description != is.Description, words.Say(t.lang, "story.description"))
	add(strings.TrimSpace(was.Body) != strings.TrimSpace(is.Body), words.Say(t.lang, "story.text"))
	add(was.Metadata[trigger.WhenKey] != is.Metadata[trigger.WhenKey] || was.Metadata[trigger.ThenKey] != is.Metadata[trigger.ThenKey], words.Say(t.lang, "story.triggers"))
	add(store.ScopeIn(was) != store.ScopeIn(is), words.Say(t.lang, "story.scope"))
	add(len(parts) == 0 && !bytes.Equal(t.MainText(before), t.MainText(after)), skill.MainFile)
	old, now := t.Repo().Versions(before), t.Repo().Versions(after)
	either := maps.Clone(old)
	maps.Copy(either, now)
	for _, file := range slices.Sorted(maps.Keys(either)) {
		add(file != skill.MainFile && old[file] != now[file], file)
	}
	add(len(parts) == 0, words.Say(t.lang, "story.nothing"))
	return t.list(parts)
}

const maxListed = 4

func (t teller) list(items []string) string {
	if len(items) > maxListed {
		items = append(items[:maxListed-1:maxListed-1], words.Say(t.lang, "story.more", len(items)-maxListed+1))
	}
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return words.Say(t.lang, "story.and", strings.Join(items[:last], words.Say(t.lang, "story.comma")), items[last])
}
