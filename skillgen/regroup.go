package skillgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// Heirs maps each signature that the rules have changed to the signatures that
// its evidence now has. The first is the one that its lesson goes to.
type Heirs map[string][]string

// Regroup files a project's evidence again by today's rules.
func (p *Project) Regroup(archive Archive) (Changes, Heirs) {
	changed, heirs := newChanges(), Heirs{}
	records := map[string]*evidence.Record{}
	for _, signature := range slices.Sorted(maps.Keys(p.Pitfalls)) {
		old := archive.Record(p.ID, signature)
		if old == nil {
			continue
		}
		parts := split(old)
		for _, part := range parts {
			if len(parts) > 1 || part.Signature != signature {
				heirs[signature] = append(heirs[signature], part.Signature)
			}
			records[part.Signature] = merged(records[part.Signature], part)
		}
	}
	for signature, pitfall := range p.Pitfalls {
		if records[signature] == nil {
			changed.Gone = append(changed.Gone, pitfall)
		}
	}
	p.Pitfalls, p.watched = map[string]*Pitfall{}, nil
	for _, r := range records {
		changed.Records = append(changed.Records, p.adopt(r))
	}
	p.regroupFlows(heirs, changed)
	return changed, heirs
}

// Successors returns the pitfalls that have that signature, or had it under earlier rules.
func (p *Project) Successors(signature string) []*Pitfall {
	found := slices.Clone(p.renamed()[signature])
	if pitfall := p.Pitfalls[signature]; pitfall != nil {
		found = append(found, pitfall)
	}
	return found
}

// renamed lists the pitfalls by each of their former signatures.
func (p *Project) renamed() map[string][]*Pitfall {
	if p.former == nil {
		p.former = map[string][]*Pitfall{}
		for _, pitfall := range p.Pitfalls {
			for _, signature := range pitfall.Formerly {
				p.former[signature] = append(p.former[signature], pitfall)
			}
		}
	}
	return p.former
}

// EverRegrouped reports whether any pitfall has had another signature.
func (k *Knowledge) EverRegrouped() bool {
	for _, project := range k.Projects {
		if len(project.renamed()) > 0 {
			return true
		}
	}
	return false
}

// adopt judges a record whose episodes were gathered from elsewhere, and makes it one of the project's pitfalls.
func (p *Project) adopt(r *evidence.Record) *evidence.Record {
	slices.SortFunc(r.Episodes, evidence.Compare)
	met := map[ID]bool{}
	for i, e := range r.Episodes {
		staysRetry := e.Retry && i > 0 // a pitfall's first episode is never one
		r.Episodes[i].Retry = staysRetry || met[e.Turn]
		met[e.Turn] = true
		if e.Time > r.Overcome && wasOvercome(e) { // earlier releases did not note it
			r.Overcome = e.Time
		}
	}
	r.Project = p.ID
	d, pitfall := openDossier(r), &Pitfall{Signature: r.Signature, Project: p.ID, Counts: r.Counts}
	d.derive(pitfall)
	p.Pitfalls[r.Signature], p.watched, p.former = pitfall, nil, nil
	return d.close()
}

// merged joins two records of one signature. A turn or session that both have an episode of counts once.
func merged(into, other *evidence.Record) *evidence.Record {
	if into == nil {
		return other
	}
	into.Add(other.Counts)
	turns, sessions := map[ID]bool{}, map[ID]bool{}
	for _, e := range into.Episodes {
		turns[e.Turn], sessions[e.Session] = true, true
	}
	for _, e := range other.Episodes {
		if turns[e.Turn] {
			turns[e.Turn], into.Count = false, into.Count-1
		}
		if sessions[e.Session] {
			sessions[e.Session], into.Sessions, into.Hits = false, into.Sessions-1, into.Hits.Without(e.SessionStart)
		}
	}
	into.Dropped, into.Episodes = into.Dropped || other.Dropped, append(into.Episodes, other.Episodes...)
	if into.Inherited == nil {
		into.Inherited = other.Inherited
	} else if other.Inherited != nil {
		into.Inherited.Fixes = append(into.Inherited.Fixes, other.Inherited.Fixes...)
		for _, s := range other.Inherited.Samples {
			into.Inherited.Samples = withSample(into.Inherited.Samples, s)
		}
	}
	return into
}

// regroupFlows drops the steps that may no longer be taught, and follows the pitfalls that were met.
func (p *Project) regroupFlows(heirs Heirs, changed Changes) {
	var revised []*Flow
	for _, key := range slices.Sorted(maps.Keys(p.Flows)) {
		old := p.Flows[key]
		now := *old
		if old.Kind != Checking { // it waits for review whatever the rules say
			continue
		}
		now.dropHeldSteps()
		now.Met = nil
		for i, s := range now.Steps {
			if slices.ContainsFunc(s.parsed(), func(parsed step.Step) bool { return !safety.PlainPaths(parsed) }) {
				now.Steps[i].Exact = ""
			}
		}
		for _, signature := range old.Met {
			if heirs[signature] == nil {
				now.Met = append(now.Met, signature)
			}
			now.Met = fewest(append(now.Met, heirs[signature]...))
		}
		if !slices.Equal(now.Steps, old.Steps) || !slices.Equal(now.Met, old.Met) {
			now.Checks = now.Checks && len(now.Steps) > 0
			revised, old.Count, changed.Flows[old] = append(revised, &now), 0, true
		}
	}
	for _, f := range revised {
		changed.Flows[p.AddFlow(f)] = true
	}
}

// dropHeldSteps keeps as lead-ins those that the others may have needed.
func (f *Flow) dropHeldSteps() {
	f.Steps = slices.Clone(f.Steps)
	for i, s := range f.Steps {
		if parsed := s.parsed(); s.held() && safety.IsLeadIn(parsed[0]) {
			f.demote(i, leadInStep(parsed[0]))
		}
	}
	f.Steps = slices.DeleteFunc(f.Steps, Step.held)
	f.LeadIns = f.leadInsOf(f.Steps)
}

// held judges a stored step again.
func (s Step) held() bool {
	return slices.ContainsFunc(s.parsed(), func(parsed step.Step) bool {
		waitsAnyway := s.Waits && safety.RunsInContainer(parsed)
		return !waitsAnyway && safety.JudgeStep(parsed) != safety.None
	})
}

// parsed reads a stored step, with a plain name for each part that varied.
func (s Step) parsed() []step.Step {
	command := cmp.Or(s.Exact, strings.NewReplacer("<file>", "a.txt", "<path>", "a/b").Replace(s.General))
	return step.Split(shell.Parse(command), "", s.Dir, event.NoProof)
}
