package skillgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/fix"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// dossier is a pitfall's record with each episode judged. Every verdict about the pitfall is derived here.
type dossier struct {
	record *evidence.Record
	kept   evidence.Keeper
	fixes  map[ID]*Fix // of each episode that has one
	// blamed saves parsing every kept episode again at each new failure.
	blamed map[ID][]step.Step
}

func openDossier(r *evidence.Record) *dossier {
	d := &dossier{record: r, kept: evidence.Keeper{Dropped: r.Dropped}, fixes: map[ID]*Fix{}, blamed: map[ID][]step.Step{}}
	for _, e := range r.Episodes {
		d.add(e, judge(e))
	}
	return d
}

// judge looks for the fix in a stored episode.
func judge(e evidence.Episode) fix.Result {
	if len(e.Then) == 0 {
		return fix.Result{Open: true}
	}
	later := make([]fix.Call, len(e.Then))
	for i, c := range e.Then {
		later[i] = fix.Parse(c, nil, e.Top)
	}
	return fix.Find(fix.Parse(e.Failed, nil, e.Top), later, e.Top)
}

// cureOf keeps a held variant of a fix apart from the others, so that the bound keeps an episode of each.
func cureOf(f *Fix) string {
	if f == nil {
		return ""
	}
	if f.Unproven {
		return f.Key + string(f.Hold) + "?"
	}
	return f.Key + string(f.Hold)
}

func (d *dossier) add(e evidence.Episode, found fix.Result) (newlyCured bool) {
	if found.Fix != nil {
		e.Then, d.fixes[e.ID] = e.Then[:found.Read], found.Fix
	}
	delete(d.blamed, e.ID) // this may be a later view of it
	return d.kept.Add(e, evidence.Ending{Cure: cureOf(found.Fix), Open: found.Open})
}

// culprits returns the step that failed in each episode that shows one.
func (d *dossier) culprits(episodes []evidence.Episode) (failed []step.Step) {
	for _, e := range episodes {
		if _, known := d.blamed[e.ID]; !known {
			d.blamed[e.ID] = nil
			if s, found := fix.Parse(e.Failed, nil, e.Top).Culprit(); found {
				d.blamed[e.ID] = []step.Step{s}
			}
		}
		failed = append(failed, d.blamed[e.ID]...)
	}
	return failed
}

// close returns the record as it is to be stored.
func (d *dossier) close() *evidence.Record {
	d.record.Episodes, d.record.Dropped = d.kept.Episodes(), d.kept.Dropped
	return d.record
}

// PitfallOf derives a pitfall from its record.
func PitfallOf(r *evidence.Record) *Pitfall {
	p := &Pitfall{Signature: r.Signature, Project: r.Project, Counts: r.Counts}
	openDossier(r).derive(p)
	return p
}

const maxShownCommand = 300

// derive sets everything in p but its name and counts.
func (d *dossier) derive(p *Pitfall) {
	episodes := d.kept.Episodes()
	var first evidence.Call
	if old := d.record.Inherited; old != nil {
		first.Filed, first.Command = old.Filed, old.Command
	} else if len(episodes) > 0 {
		first = episodes[0].Failed
	}
	p.Problem, p.Subject, p.Head = first.Filed.Problem, first.Filed.Subject, first.Filed.Head
	p.Subject = classify.SafeSubject(p.Subject, first.Command+" "+first.Site+" "+string(first.Shape)) // an earlier release may have let more through
	p.Command, p.Fixes = text.Cut(first.Command, maxShownCommand), nil
	p.Failing = d.failingOf(p, episodes)
	p.Misblamed = d.isMisblamed(p, episodes)
	p.OnlyInSubfolders, p.Progressed = missedOnlyInSubfolders(p, episodes), madeProgress(p, episodes)

	p.Fixes, p.Complaint = d.weighedFixes(episodes), ""
	if len(p.Fixes) > 0 {
		p.Complaint = classify.Complaint(p.Problem, p.Subject, first.Cause)
	}
}

// weighedFixes adds up the variants that have one Key into a fix, and judges each fix by all its Kin, which differ from it only in values.
func (d *dossier) weighedFixes(episodes []evidence.Episode) (fixes []Fix) {
	holdsOfKin, fixesOfKin := map[string][]safety.Hold{}, map[string]int{}
	for _, variant := range withoutNeedlessLeadIns(provenFirst(d.variants(episodes))) {
		holdsOfKin[variant.Kin] = append(holdsOfKin[variant.Kin], variant.Hold)
		if at := slices.IndexFunc(fixes, func(f Fix) bool { return f.Key == variant.Key }); at >= 0 {
			fixes[at].Count += variant.Count
		} else {
			fixes = append(fixes, variant)
			fixesOfKin[variant.Kin]++
		}
	}
	for i, f := range fixes {
		seen := append([]safety.Hold{f.Hold}, holdsOfKin[f.Kin]...)
		fixes[i].Hold = safety.Weigh(safety.Evidence{Seen: seen, Varies: fixesOfKin[f.Kin] > 1, Dropped: d.kept.Dropped})
	}
	return append(fixes, fix.Pooled(fixes)...)
}

// provenFirst lets an unproven fix only add its turns to the same fix where that was seen to pass. It stands alone only if none was.
func provenFirst(variants []Fix) []Fix {
	isUnproven := func(f Fix) bool { return f.Unproven }
	proven := slices.DeleteFunc(slices.Clone(variants), isUnproven)
	if len(proven) == 0 {
		return variants
	}
	for _, f := range variants {
		if at := slices.IndexFunc(proven, func(other Fix) bool { return other.Key == f.Key }); at >= 0 && isUnproven(f) {
			proven[at].Count += f.Count
		}
	}
	return proven
}

// withoutNeedlessLeadIns counts a fix with a lead-in towards the same fix without, where that has worked at least as often.
func withoutNeedlessLeadIns(variants []Fix) []Fix {
	counted := slices.Clone(variants)
	for i, f := range variants {
		if at := slices.IndexFunc(variants, func(bare Fix) bool { return bare.Key == f.BareKey && bare.Count >= f.Count }); at >= 0 {
			counted[i] = variants[at]
			counted[i].Count = f.Count
		}
	}
	return counted
}

// variants returns each way in which the pitfall was cured, with its turns, oldest first.
func (d *dossier) variants(episodes []evidence.Episode) (variants []Fix) {
	if d.record.Inherited != nil {
		for _, old := range d.record.Inherited.Fixes {
			variants = append(variants, Fix{
				Kind: fix.Kind(old.Kind), Wrong: old.Wrong, Right: old.Right, Count: old.Count,
				Hold: safety.Hold(old.Hold), SetUp: old.SetUp, Key: old.Key, Kin: cmp.Or(old.Kin, old.Key), Use: old.Use,
			})
		}
	}
	var seen []string
	for _, e := range episodes {
		cure := d.kept.CureOf(e.ID)
		if turns := d.kept.Turns(cure); turns > 0 && !slices.Contains(seen, cure) {
			seen, variants = append(seen, cure), append(variants, *d.fixes[e.ID])
			variants[len(variants)-1].Count = turns
		}
	}
	return variants
}

const maxSamples = 3

// SamplesOf returns the failures to show a person: the first few, with those that show a fix taking the place of those that do not.
func SamplesOf(r *evidence.Record) (samples []Sample) {
	shown := map[string]bool{} // fixes
	if r.Inherited != nil {
		samples = slices.Clone(r.Inherited.Samples)
		for _, f := range r.Inherited.Fixes {
			shown[f.Key] = true
		}
	}
	for _, e := range r.Episodes {
		s := Sample{Time: e.Time, Host: e.Host, Command: shownCall(e.Failed), Error: e.Failed.Error}
		if len(s.Error) == 0 && e.Failed.Cause != "" {
			s.Error = strings.Split(e.Failed.Cause, "\n")
		}
		found := judge(e)
		if f := found.Fix; f != nil && !shown[f.Key] {
			shown[f.Key], s.Then = true, shownCall(e.Then[found.At])
			if f.Kind == fix.First {
				s.First = f.Right
			}
		}
		showsFix := s.Then != ""
		showsNewError := !e.Retry && (len(s.Error) > 0 || e.Failed.Shape != "")
		if showsFix || showsNewError {
			samples = withSample(samples, s)
		}
	}
	return samples
}

func shownCall(c evidence.Call) string { return cmp.Or(string(c.Shape), c.Command) }

func withSample(samples []Sample, s Sample) []Sample {
	at := slices.IndexFunc(samples, func(old Sample) bool { return old.Time == s.Time && old.Command == s.Command })
	if at < 0 && len(samples) < maxSamples {
		return append(samples, s)
	}
	if at < 0 {
		at = slices.IndexFunc(samples, func(old Sample) bool { return old.Then == "" })
	}
	if at >= 0 && s.Then != "" {
		samples[at] = s
	}
	return samples
}
