package app

import (
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
)

// unapproved is how the rules that bind differ from those that a live skill spells out.
type unapproved struct{ waiting, kept []trigger.Rule }

func unapprovedOf(sk *store.Skill) *unapproved {
	written, inForce := bindingRules(sk.Triggered), bindingRules(sk.Binding())
	only := func(these, others []trigger.Rule) []trigger.Rule {
		return slices.DeleteFunc(slices.Clone(these), func(rule trigger.Rule) bool { return slices.Contains(others, rule) })
	}
	if !sk.Live() || slices.Equal(written, inForce) {
		return nil
	}
	return &unapproved{only(written, inForce), only(inForce, written)}
}

func bindingRules(all []*skill.Triggered) (rules []trigger.Rule) {
	for _, t := range all {
		rules = append(rules, t.Rules(t.Name)...)
	}
	return slices.DeleteFunc(rules, func(rule trigger.Rule) bool { return !rule.Binds() })
}

// UntilApproved says which of a live skill's rules do not bind yet, and which earlier ones still do.
func (a Activity) UntilApproved(words words.Speaker) (lines []string) {
	if a.unapproved == nil {
		return nil
	}
	for _, rule := range a.unapproved.waiting {
		lines = append(lines, words.Say("sheet.does.not-yet", rule.String()))
	}
	for _, rule := range a.unapproved.kept {
		lines = append(lines, words.Say("sheet.does.still", explain(words, rule)))
	}
	return lines
}
