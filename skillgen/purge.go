package skillgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
)

// Besides signatures and prints, an Archive is asked about these two tombstones.
const (
	WholeProject = "the whole project"
	AnyEvidence  = "some of its evidence"
)

// PrintsOf returns what a tombstone needs to know the pitfall again under other rules.
func PrintsOf(r *evidence.Record) (prints []string) {
	for _, e := range slices.Concat(r.Episodes, inheritedEpisodes(r)) {
		c, _ := refile(e.Failed) // a sample has no cause yet
		p, found := c.Prints()
		switch {
		case !found:
		case classify.ProblemByID(c.Filed.Problem).ByCommand():
			prints = append(prints, p.Whole, p.CauseOfJob)
		default:
			prints = append(prints, p.Whole, p.Cause)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(prints)))
}

func (t *turn) purgedSince(project, what string, since int64) bool {
	at, found := t.archive.PurgedAt(project, what)
	return found && at >= since
}

// purged reports whether a call that was counted before has been purged since.
func (t *turn) purged(c call) bool {
	covers := func(what string) bool { return t.purgedSince(t.project.ID, what, c.event.Time) }
	return covers(WholeProject) || covers(c.Filed.Signature) || slices.ContainsFunc(t.prints(c), covers)
}

// prints returns a failure's prints, if the project has any tombstone to hold them against.
func (t *turn) prints(c call) []string {
	if _, everPurged := t.archive.PurgedAt(t.project.ID, AnyEvidence); !everPurged {
		return nil
	}
	if p, found := c.Prints(); found {
		return []string{p.Whole, p.CauseOfJob, p.Cause}
	}
	return nil
}

// buryIfPurged lets a tombstone follow its lesson when the rules give that another signature.
func (t *turn) buryIfPurged(p *Pitfall, c call) {
	hasTombstone := func(what string) bool {
		_, found := t.archive.PurgedAt(p.Project, what)
		return found
	}
	if slices.ContainsFunc(t.prints(c), hasTombstone) && !hasTombstone(p.Signature) && !slices.Contains(t.changed.Buried, p) {
		t.changed.Buried = append(t.changed.Buried, p)
	}
}

// Erasure is what a purge must also take out of the episodes of other pitfalls.
type Erasure struct {
	signatures, commands []string
	ownCommands          []string // those that failed, and their fixes
}

// AddRecord erases a pitfall's failures, and the commands that led to its fixes.
func (x *Erasure) AddRecord(r *evidence.Record) {
	x.signatures = append(x.signatures, r.Signature)
	for _, e := range slices.Concat(r.Episodes, inheritedEpisodes(r)) {
		x.commands, x.ownCommands = append(x.commands, e.Failed.Command), append(x.ownCommands, e.Failed.Command, judge(e).Fix.String())
		for _, c := range e.Then {
			x.commands = append(x.commands, c.Command)
		}
	}
}

// AddFlow erases a flow's steps.
func (x *Erasure) AddFlow(f *Flow) {
	for _, s := range f.Steps {
		x.commands = append(x.commands, s.Exact, s.Head)
	}
	for _, lead := range f.LeadIns { // whose head may be as common as "cp"
		x.commands = append(x.commands, strings.TrimSuffix(cmp.Or(lead.Exact, lead.General), " "+shell.Gap))
	}
}

// Covers reports whether a flow names an erased pitfall's command or fix. Only habits and lead-ins can, since a routine's steps are all known to be harmless.
func (x *Erasure) Covers(f *Flow) bool {
	isErased := func(s Step) bool {
		return s.Head != "" && slices.ContainsFunc(x.ownCommands, func(command string) bool { return strings.Contains(command, s.Head) })
	}
	return f.Kind != Checking && slices.ContainsFunc(f.Steps, isErased) || slices.ContainsFunc(f.LeadIns, isErased)
}

// Apply takes the erased calls out of a record, except those that its own fixes rest on. It reports whether any was there.
func (x *Erasure) Apply(r *evidence.Record) (changed bool) {
	erased := func(c evidence.Call) bool {
		return slices.Contains(x.signatures, c.Filed.Signature) ||
			slices.ContainsFunc(x.commands, func(command string) bool { return command != "" && strings.Contains(c.Command, command) })
	}
	for i, e := range r.Episodes {
		if slices.ContainsFunc(e.Then, erased) {
			r.Episodes[i], changed = without(e, erased), true
		}
	}
	return changed
}

// without drops the calls that unwanted picks from an episode, as far as that leaves its fix as it is.
func without(e evidence.Episode, unwanted func(evidence.Call) bool) evidence.Episode {
	was := judge(e).Fix
	sameFix := func(then []evidence.Call) bool {
		trial := e
		trial.Then = then
		now := judge(trial).Fix
		if now == nil || was == nil {
			return now == was
		}
		return *now == *was
	}
	e.Then = slices.Clone(e.Then)
	for i := len(e.Then) - 1; i >= 0; i-- {
		if !unwanted(e.Then[i]) {
			continue
		}
		switch rest := slices.Concat(e.Then[:i], e.Then[i+1:]); {
		case sameFix(e.Then[:i]):
			e.Then = e.Then[:i]
		case sameFix(rest):
			e.Then = rest
		default:
			e.Then[i].Cause = ""
		}
	}
	return e
}
