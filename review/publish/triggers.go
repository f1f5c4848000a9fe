package publish

import (
	"cmp"
	"path"
	"runtime"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/review/store"
)

// triggerFiles holds the rules of every live skill and checklist. Those that bind are the reviewed version's,
// so an edit that nobody has reviewed can neither add one nor take one away.
func triggerFiles(v *store.View, except exceptions) snapshot.TriggerFiles {
	files := snapshot.TriggerFiles{}
	for _, sk := range append(slices.Clip(v.LiveSkills()), v.Skill(checklist.Name)) {
		add := func(t *skill.Triggered, rules []trigger.Rule) {
			if skill.HoldsOn(t.OS, runtime.GOOS) {
				files.Add(lessonOf(sk, t), rules, v.Resolve(store.ScopeOf(t.Scope)), except(sk))
			}
		}
		var binding []trigger.Rule
		for _, t := range sk.Binding() {
			rules := slices.DeleteFunc(t.Rules(snapshot.RuleName(t.Name)), func(rule trigger.Rule) bool { return !rule.Binds() })
			binding = append(binding, rules...)
			add(t, rules)
		}
		if !sk.Usable() {
			continue
		}
		for _, t := range sk.Triggered {
			add(t, slices.DeleteFunc(trigger.Advisory(t.Rules(snapshot.RuleName(t.Name))), func(rule trigger.Rule) bool {
				return slices.ContainsFunc(binding, func(b trigger.Rule) bool { return b.Name == rule.Name && b.Trigger == rule.Trigger })
			}))
		}
	}
	return files
}

func lessonOf(sk *store.Skill, t *skill.Triggered) snapshot.Lesson {
	lesson := snapshot.Lesson{Name: t.Name, Text: text.Printable(cmp.Or(t.Text, t.Name))}
	if sk.AsWritten() { // the machine's description is its whole lesson
		lesson.Text, lesson.Signature = sk.Description, sk.Lesson
		return lesson
	}
	if t.File != "" && sk.Usable() { // no agent is pointed to a file that is withheld
		lesson.File = path.Join(store.FolderPath(sk.Name), t.File)
	}
	return lesson
}
