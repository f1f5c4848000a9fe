package skillgen

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// A routine is what is left of its turns without the commands that are not known to be harmless. One of those may be
// what made the rest harmless, so a flow keeps them as its lead-ins, and a routine must be seen without them.

const leadInJob = "lead-in"

// maxLeadIns bounds a flow. A step that came after more is not counted at all.
const maxLeadIns = 24

func (s Step) isLeadIn() bool { return s.Job == leadInJob }

// leadInStep knows a command by its name, whatever its values. A program with no subcommand, such as cp, is known by its arguments.
func leadInStep(s step.Step) Step {
	words := tellable(s)
	if quoted := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word, `"'`) }); quoted >= 0 {
		words = words[:quoted] // it may be any text
	}
	told := strings.Join(slices.Concat(variableNames(s), words), " ")
	if len(words) < len(s.Words) || s.Writes {
		told = anyFormOf(told)
	}
	lead := Step{General: told, Head: s.Name, Job: leadInJob}
	if len(s.Head) > 1 {
		lead.General, lead.Exact = anyFormOf(s.Name), told
	}
	if safety.PlainFolder(s.Dir) {
		lead.Dir = s.Dir
	}
	return lead
}

// variableNames shows that a command had variables, without keeping their values.
func variableNames(s step.Step) (names []string) {
	for _, assignment := range s.Env {
		name, _, _ := strings.Cut(assignment, "=")
		names = append(names, name+"=<value>")
	}
	return names
}

func (f *Flow) addLeadIn(lead Step) {
	if at := slices.IndexFunc(f.LeadIns, lead.same); at >= 0 {
		keepShared(f.LeadIns[at:at+1], []Step{lead})
	} else if len(f.LeadIns) <= maxLeadIns {
		f.LeadIns = append(f.LeadIns, lead)
	}
}

// leadInsBefore counts those that a step needed at most, while its turn is being read.
func (f *Flow) leadInsBefore(s Step) int {
	if at := slices.IndexFunc(f.Steps, s.same); at >= 0 {
		return f.Steps[at].After
	}
	return len(f.LeadIns)
}

// leadInsOf returns those that came before any of these steps.
func (f *Flow) leadInsOf(steps []Step) []Step {
	n := 0
	for _, s := range f.Steps {
		if slices.ContainsFunc(steps, s.same) {
			n = max(n, s.After)
		}
	}
	if n == 0 {
		return nil
	}
	return f.LeadIns[:min(n, len(f.LeadIns))]
}

// leadInIdentity keeps apart the turns that were prepared in different ways.
func (f *Flow) leadInIdentity() (identity []string) {
	if len(f.LeadIns) == 0 {
		return nil
	}
	for _, s := range f.Steps {
		identity = append(identity, strconv.Itoa(s.After))
	}
	for _, lead := range f.LeadIns {
		identity = append(identity, lead.key())
	}
	return identity
}

// demote makes a lead-in of step i, for the steps that follow it.
func (f *Flow) demote(i int, lead Step) {
	at := min(f.Steps[i].After, len(f.LeadIns))
	f.LeadIns = slices.Insert(slices.Clone(f.LeadIns), at, lead)
	for j, s := range f.Steps {
		if j > i || s.After > at {
			f.Steps[j].After = max(s.After, at) + 1
		}
	}
}

// WithLeadIns gives a routine back the lead-ins that recur before its steps, unless threshold turns ran it with none of them.
func (p *Project) WithLeadIns(r Routine, threshold int) Routine {
	flows := slices.DeleteFunc(p.FlowsOf(Checking), func(f *Flow) bool { return supported(r.Steps, []*Flow{f}).Count == 0 })
	recurring := recurringLeadIns(r.Steps, flows, min(threshold, 2))
	var usual *Flow
	bare, most := 0, 0
	for _, f := range flows {
		weight := 0
		for _, lead := range f.leadInsOf(r.Steps) {
			weight += recurring[lead.key()].turns
		}
		if weight == 0 {
			bare += f.Count
		} else if weight > most {
			usual, most = f, weight
		}
	}
	if usual == nil || bare >= threshold {
		return r
	}
	var steps []Step
	for _, s := range r.Steps {
		for _, lead := range usual.leadInsOf([]Step{s}) {
			if seen, recurs := recurring[lead.key()]; recurs && !slices.ContainsFunc(steps, lead.same) {
				steps = append(steps, seen.Step)
			}
		}
		steps = append(steps, s)
	}
	r.Steps = steps
	return r
}

type countedStep struct {
	Step
	turns int
}

// recurringLeadIns returns, by key, those that came before the steps in enough turns.
func recurringLeadIns(steps []Step, flows []*Flow, least int) map[string]countedStep {
	counts := map[string]countedStep{}
	for _, f := range flows {
		for _, lead := range f.leadInsOf(steps) {
			earlier := counts[lead.key()]
			if earlier.turns > 0 && earlier.Exact != lead.Exact {
				lead.Exact = ""
			}
			counts[lead.key()] = countedStep{lead, earlier.turns + f.Count}
		}
	}
	maps.DeleteFunc(counts, func(_ string, s countedStep) bool { return s.turns < least })
	return counts
}
