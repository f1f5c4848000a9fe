package skillgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
)

const (
	lintJob              = "lint"
	maxProposedLintRules = 16
)

// awaitsReview reports whether the pitfall is a lint rule whose name a person must read before an agent does.
func (p *Pitfall) awaitsReview() bool {
	return p.Problem == classify.LintRule && safety.JudgeLintRule(p.Subject) != safety.None
}

// proposedLintRules lists the recurring lint rules that the digest may not name by itself.
func (p *Project) proposedLintRules(policy Policy) []Routine {
	var broken []*Flow
	for _, pitfall := range p.Pitfalls {
		if pitfall.awaitsReview() && pitfall.CanBeTold() && p.stillBites(pitfall, policy) {
			broken = append(broken, &Flow{Kind: LintRules, Steps: []Step{{General: pitfall.Subject, Job: lintJob}}, Count: pitfall.Count, Last: pitfall.LastHit})
		}
	}
	slices.SortFunc(broken, func(a, b *Flow) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Steps[0].General, b.Steps[0].General))
	})
	return listOf(broken, maxProposedLintRules, func(*Flow) bool { return true })
}
