package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/repo"
)

// Ruling is a commit of drafts that recorded a person's decision, or took it back.
type Ruling struct {
	Commit    repo.Hash
	Time      time.Time
	TakesBack bool

	About, By, Reason string
	Kind              Kind  // of the rejected proposal; "" for a pitfall that was forgotten
	Decided           int64 // which a ruling has in common with the one that takes it back
}

// IsOfSameDecision reports whether two rulings are about one decision, wherever that is filed.
func (r Ruling) IsOfSameDecision(other Ruling) bool {
	return r.About == other.About && r.Decided == other.Decided
}

// rulingsFile caches the rulings. As an index, it goes with a purge.
const rulingsFile = "index.rulings"

// Rulings lists every rejection, and every pitfall forgotten before it had a skill, newest first.
func (v *View) Rulings() (rulings []Ruling) {
	lines := v.linesOf(v.drafts, rulingsFile, func(h repo.Hash) (lines []byte, parent repo.Hash) {
		for _, r := range v.rulingsIn(h) {
			line, _ := json.Marshal(r) // plain data
			lines = append(append(lines, line...), '\n')
		}
		return lines, v.repo.Commit(h).Parent()
	})
	for line := range strings.Lines(string(lines)) {
		if r := (Ruling{}); json.Unmarshal([]byte(line), &r) == nil {
			rulings = append(rulings, r)
		}
	}
	return rulings
}

func (v *View) rulingsIn(h repo.Hash) []Ruling {
	c := v.repo.Commit(h)
	var all []Ruling
	v.repo.Diff(v.repo.Lookup(v.repo.Commit(c.Parent()).Tree, decisionsDir).Hash, v.repo.Lookup(c.Tree, decisionsDir).Hash, func(file string, old, now repo.Entry) bool {
		for _, e := range []repo.Entry{now, old} {
			if d := decoded[Decision](v, file, e); d != nil && d.isRuling() {
				kind := cmp.Or(d.Proposal, &Proposal{}).Kind
				all = append(all, Ruling{Commit: h, Time: c.Time, TakesBack: e == old, About: d.About(), By: d.By, Reason: d.Reason, Kind: kind, Decided: d.Time})
			}
		}
		return true
	})
	wasOnlyRefiled := func(r Ruling) bool {
		return slices.ContainsFunc(all, func(other Ruling) bool { return other.TakesBack != r.TakesBack && other.Decided == r.Decided })
	}
	return slices.DeleteFunc(slices.Clone(all), wasOnlyRefiled)
}

// isRuling is false for a tombstone, and for a proposal that was closed without anyone judging it.
func (d *Decision) isRuling() bool {
	neverWaited := d.Proposal != nil && d.Proposal.ID == ""
	return d.About() != "" && !d.WithSkill && !neverWaited
}
