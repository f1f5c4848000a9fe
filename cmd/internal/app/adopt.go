package app

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/cmd/internal/hostskills"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
)

// The results of adopting, besides Unchanged and Refused.
const (
	Adopted    Result = "adopted"
	WouldAdopt Result = "would adopt"
	LeftAlone  Result = "left alone"
)

// Adoption is what became of one folder.
type Adoption struct {
	Name   string       `json:"name"`
	Result Result       `json:"result"`
	Path   string       `json:"path"`
	Reason words.Text   `json:"reason,omitzero"`
	Mended []words.Text `json:"mended,omitempty"`
}

// adoptee is a folder on its way into the store.
type adoptee struct {
	Adoption
	wasRead    bool // no other tool manages it
	submission review.Submission
	local      []skill.Local
	place      *adopted.Place
	needs      []string // the folders of the skills beside it that it refers to
}

func (ad *adoptee) refuse(why error) { ad.Result, ad.Reason = Refused, inOneLine(why) }

// Adopt moves skills into the store, as reviewed, and leaves links. With no
// paths it takes those in the hosts' folders. One that must stay does not stop the others.
func (a App) Adopt(paths []string, dryRun bool) ([]Adoption, error) {
	paths = slices.Clone(paths)
	for i := range paths {
		paths[i] = a.path(paths[i])
	}
	if dryRun {
		return read(a, func(v *review.View) ([]Adoption, error) {
			m, err := hostskills.Look(a.Root)
			if err != nil {
				return nil, err
			}
			all, err := planAdoption(v, m, paths)
			return adoptionsOf(all), err
		})
	}
	return write(a, func(tx *review.Tx) ([]Adoption, error) {
		m, err := hostskills.Look(a.Root)
		if err != nil {
			return nil, err
		}
		finished := finishMoves(tx, m)
		all, err := planAdoption(tx.View, m, paths)
		if err == nil {
			err = carryOutAdoption(tx, m, all)
		}
		all = slices.DeleteFunc(all, func(ad *adoptee) bool {
			return slices.ContainsFunc(finished, func(done Adoption) bool { return done.Path == ad.Path })
		})
		return append(adoptionsOf(all), finished...), err
	})
}

func adoptionsOf(all []*adoptee) []Adoption {
	adoptions := make([]Adoption, len(all))
	for i, ad := range all {
		adoptions[i] = ad.Adoption
	}
	return adoptions
}

func planAdoption(v *review.View, m *hostskills.Machine, paths []string) (all []*adoptee, err error) {
	found, err := m.Find(paths)
	if err != nil {
		return nil, err
	}
	excludes, firstOf := repo.ExcludesFiles(), map[string]*adoptee{}
	for _, f := range found {
		ad := &adoptee{Adoption: Adoption{Name: cmp.Or(f.AdoptedAs, filepath.Base(f.Path)), Result: LeftAlone, Path: f.Path, Reason: f.LeftBecause}}
		if all = append(all, ad); f.AdoptedAs != "" {
			ad.Result = Unchanged
		} else if f.Main != "" {
			ad.read(v, m.Ledger, source{main: f.Main, excludes: excludes})
		}
		if ad.Result != WouldAdopt {
			continue
		}
		if first := firstOf[ad.Name]; first == nil {
			firstOf[ad.Name] = ad
		} else if first.place.Tree != ad.place.Tree {
			ad.refuse(words.Error("app.differs-from", first.Path, review.ErrNameTaken))
		}
	}
	leaveDependents(m.Ledger, all)
	return all, nil
}

// leaveDependents leaves each skill alone that needs a neighbour which the store will not have under the same name.
func leaveDependents(ledger *adopted.Ledger, all []*adoptee) {
	for _, ad := range all {
		isMissing := func(name string) bool {
			path := filepath.Join(filepath.Dir(ad.Path), name)
			if p := ledger.At(path); p != nil && p.IsLinked() {
				return p.Name != name
			}
			return !slices.ContainsFunc(all, func(other *adoptee) bool {
				return other.Path == path && other.Name == name && other.Result == WouldAdopt
			})
		}
		if at := slices.IndexFunc(ad.needs, isMissing); at >= 0 && ad.Result == WouldAdopt {
			ad.Result, ad.Mended = LeftAlone, nil
			ad.Reason = words.Of("app.refers-not-adopted-under", ad.needs[at])
			leaveDependents(ledger, all) // another may need this one
			return
		}
	}
}

// read takes the whole folder, where add would leave out a skill within it and refuse a file that git cannot hold.
func (ad *adoptee) read(v *review.View, ledger *adopted.Ledger, src source) {
	ad.wasRead = true
	listing, err := skill.List(ad.Path, skill.ListOptions{InCheckout: true, ExcludesFile: src.excludes, IsPublished: repo.TrackedIn(ad.Path)})
	if err != nil {
		ad.refuse(err)
		return
	}
	folder, main := listing.Read(), filepath.Base(src.main)
	if at := slices.IndexFunc(listing.Local, func(l skill.Local) bool { return l.Path == main }); at >= 0 {
		ad.refuse(listing.Local[at].Why.Err())
		return
	}
	if ad.Reason, ad.needs = hostskills.Tie(ad.Path, listing, folder); !ad.Reason.IsZero() {
		return
	}
	if pointers := folder.LFSPointers(); len(pointers) > 0 {
		ad.refuse(unfetched(pointers[0]))
		return
	}
	f, err := src.mend(folder, nil)
	if err == nil {
		ad.Name, err = f.Name, v.CanAdopt(f.Submission)
	}
	if err != nil {
		ad.refuse(err)
		return
	}
	ad.Result, ad.Mended, ad.submission, ad.local = WouldAdopt, f.mended, f.Submission, listing.Local
	ad.place = ledger.NewPlace(ad.Name, ad.Path)
	ad.place.Tree = v.VersionOf(f.Folder).String()
}

// carryOutAdoption works in an order that a kill can interrupt anywhere: the ledger, the
// commits and the store's folders, each folder's swap for a link, and last its local files.
func carryOutAdoption(tx *review.Tx, m *hostskills.Machine, all []*adoptee) error {
	eachStillToMove := func(step func(*adoptee) error) {
		for _, ad := range all {
			if ad.Result != WouldAdopt {
				continue
			} else if err := step(ad); err != nil {
				ad.refuse(err)
			}
		}
	}
	eachStillToMove(func(ad *adoptee) error {
		if ad.place.IsHalfMoved() {
			return words.Error("app.way", ad.place.Aside())
		} else if err := ad.place.TryLink(); err != nil {
			return err
		} else if err := tx.Adopt(ad.submission); err != nil {
			return err
		}
		m.Ledger.Add(ad.place)
		return nil
	})
	noteRefusals(m.Ledger, all)
	if err := m.Ledger.Save(); err != nil {
		return err
	}
	if err := tx.Settle(); err != nil {
		return err
	}
	eachStillToMove(func(ad *adoptee) error {
		defer ad.place.Tidy()
		if err := tx.Copies.Expect(tx.View.View, ad.Name, ad.Path, ad.local); err != nil {
			return err
		} else if err := ad.place.Swap(); err != nil {
			return err
		}
		ad.Result = Adopted
		return takeIn(tx, ad.place)
	})
	linkSkills(tx.View)
	return nil
}

func takeIn(tx *review.Tx, p *adopted.Place) error {
	var inGit repo.Hash
	_ = inGit.UnmarshalText([]byte(p.Tree)) // without it, more is kept
	if err := tx.TakeIn(p.Name, p.Aside(), inGit); err != nil {
		return words.Error("app.some-files-still-retro", p.Aside(), err)
	}
	return nil
}

// finishMoves completes those that a kill or a fault cut short.
func finishMoves(tx *review.Tx, m *hostskills.Machine) (finished []Adoption) {
	for _, p := range m.Ledger.Places {
		if p.IsHalfMoved() {
			ad := adoptee{Adoption: Adoption{Name: p.Name, Result: Adopted, Path: p.Path}}
			if err := takeIn(tx, p); err != nil {
				ad.refuse(err)
			}
			finished = append(finished, ad.Adoption)
		}
		p.Tidy()
	}
	linkSkills(tx.View)
	return finished
}

func lastChange(dir string) int64 {
	info, err := os.Stat(skill.MainFileIn(dir))
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// noteRefusals remembers what only a full reading showed to be unfit, for countAdoptable.
func noteRefusals(ledger *adopted.Ledger, all []*adoptee) {
	if ledger.Refused == nil {
		ledger.Refused = map[string]int64{}
	}
	for _, ad := range all {
		if delete(ledger.Refused, ad.Path); ad.wasRead && !ad.Reason.IsZero() {
			ledger.Refused[ad.Path] = lastChange(ad.Path)
		}
	}
}

// countAdoptable is cheap: it reads no file of a skill but SKILL.md, and runs no check.
func (a App) countAdoptable() (n int) {
	m, _ := hostskills.Look(a.Root) // doctor reports a record that is spoilt
	found, _ := m.Find(nil)
	for _, f := range found {
		if f.Main != "" && m.Ledger.Refused[f.Path] != lastChange(f.Path) {
			n++
		}
	}
	for _, p := range m.Ledger.Places {
		if p.IsHalfMoved() {
			n++
		}
	}
	return n
}
