package checkout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// standing is what the store makes of a copy that it wrote.
type standing int

const (
	held       standing = iota // the store holds all that it says
	rejected                   // it has an edit that a person turned down
	waiting                    // it has an edit that awaits a review
	unproposed                 // it has an edit that the store has not seen
	unfit                      // it has an edit that cannot be proposed
	orphaned                   // it has an edit, and the project no longer has the skill
	elsewhere                  // it was exported for another project, as in a fork
)

type verdict struct {
	standing
	why      words.Text
	proposal *store.Proposal // if it is unproposed
}

// TakeEdits proposes each edit of this store's exports in the checkout. It writes nothing there.
func (c *Checkout) TakeEdits(tx *store.Tx) {
	for _, f := range c.ownCopies() {
		if !f.isAsWritten() || c.isBehind(f) {
			propose(tx, c.judge(f))
		}
	}
}

func (c *Checkout) ownCopies() (own []*found) {
	for _, name := range c.skillNames() {
		if c.wrote(&found{stamp: c.stampOf(name)}) {
			own = append(own, c.readSkill(name))
		}
	}
	for _, p := range c.pages() {
		own = append(own, slices.DeleteFunc(p.copies(), func(f *found) bool { return !c.wrote(f) })...)
	}
	return own
}

func propose(tx *store.Tx, v verdict) {
	if p := v.proposal; p != nil {
		tx.KeepCopy(p.Name, p.CheckoutEdit.Tree)
		tx.Propose(p)
		tx.Notify("checkout.exported-copy-edited-see", p.Name)
	}
}

// judge asks what needs no history first, since an edit may lie in a checkout for weeks.
func (c *Checkout) judge(f *found) verdict {
	if f.fault != nil {
		return verdict{standing: unfit, why: words.From(f.fault)}
	}
	if (f.isAsWritten() || c.wasTaken(f)) && c.isBehind(f) {
		if v, isRevert := c.judgeRevert(f); isRevert {
			return v
		}
	}
	sk, sum := c.view.Skill(f.name), f.Sum()
	switch {
	case f.isAsWritten() && c.view.Purged(f.name):
		return verdict{standing: held}
	case f.isAsWritten(): // to be equal to some edit does not make it one
	case c.wasTaken(f) && (c.owns(sk) || !sk.Live()):
		return verdict{standing: held}
	case c.isWaiting(f):
		return verdict{standing: waiting}
	case slices.ContainsFunc(c.rejectedEdits(f.name), func(e store.CheckoutEdit) bool { return e.Sum == sum }):
		return verdict{standing: rejected}
	}
	past := c.historyOf(f)
	switch {
	case past.isAnotherProjects && !c.owns(sk):
		return verdict{standing: elsewhere}
	case past.explains(f):
		return verdict{standing: held}
	case !c.owns(sk):
		if former, base := c.formerSkill(f); former != nil {
			return c.judgeRename(f, former, base)
		}
		return verdict{standing: orphaned}
	}
	reverted, _ := c.revertedVersion(f) // without it the edit is still proposed
	return c.judgeEditOf(f, cmp.Or(reverted, past.baseOf(f)))
}

func (c *Checkout) judgeEditOf(f *found, base repo.Hash) verdict {
	v, err := c.judgeEdit(f, base)
	if err != nil {
		return cannotBeProposed(err)
	}
	return v
}

func cannotBeProposed(err error) verdict {
	return verdict{standing: unfit, why: words.Of("checkout.edit-cannot-proposed", err)}
}

func waitsBehindAnother(f *found) verdict {
	return verdict{standing: waiting, why: words.Of("checkout.proposed-once-other-change", f.name)}
}

func (c *Checkout) isWaiting(f *found) bool {
	p := c.view.Waiting(f.name)
	return p != nil && p.CheckoutEdit != nil && p.CheckoutEdit.Sum == f.Sum() && (p.Edited || p.Ours == c.view.Skill(f.name).Tree)
}

func (c *Checkout) wasTaken(f *found) bool {
	sum := f.Sum()
	return slices.ContainsFunc(c.view.Skill(f.name).TakenEdits, func(e store.CheckoutEdit) bool { return e.Sum == sum && e.Stamped == f.stamp.Sum })
}

func (c *Checkout) rejectedEdits(name string) (edits []store.CheckoutEdit) {
	for _, d := range c.view.Decisions() {
		if p := d.Proposal; p != nil && p.CheckoutEdit != nil && p.Name == name && !d.WithSkill {
			edits = append(edits, *p.CheckoutEdit)
		}
	}
	return edits
}

func (c *Checkout) judgeEdit(f *found, base repo.Hash) (verdict, error) {
	sk, old := c.view.Skill(f.name), c.view.Waiting(f.name)
	edit := &store.CheckoutEdit{Place: text.Hash(12, c.top, f.path), Stamped: f.stamp.Sum, Sum: f.Sum(), Base: base}
	if old != nil && !givesWayTo(old, edit) {
		return waitsBehindAnother(f), nil
	}
	var err error
	if edit.Tree, err = c.putAsVersion(f, base, sk); err != nil {
		return verdict{}, err
	}
	p := &store.Proposal{Name: f.name, Kind: store.Edit, Origin: store.Person, Lesson: sk.Lesson, Scope: sk.Scope, CheckoutEdit: edit}
	var conflicts []string
	if p.Tree, conflicts, err = MergeEdit(c.view, p, repo.Markers); err != nil {
		return verdict{}, err
	}
	if p.SetReason(words.Of("checkout.someone-edited-exported-copy", f.path)); len(conflicts) > 0 {
		p.Kind, p.Theirs = store.Conflict, edit.Tree
		p.SetReason(words.Of("checkout.live-skill-ours-exported", f.path, strings.Join(conflicts, ", ")))
	}
	switch addsNothing := p.Tree == sk.Tree && p.Kind == store.Edit; {
	case addsNothing && sk.Reviewed():
		return verdict{standing: held}, nil
	case addsNothing:
		return verdict{standing: waiting}, nil
	case c.view.Declined()[p.Key()]:
		return verdict{standing: rejected}, nil
	}
	return verdict{standing: unproposed, proposal: p}, nil
}

// putAsVersion stores a copy as a version of the skill that it stems from.
func (c *Checkout) putAsVersion(f *found, base repo.Hash, sk *store.Skill) (repo.Hash, error) {
	original := c.view.FolderIfStored(cmp.Or(base, sk.Tree))
	theirs, err := asVersion(f, original)
	if err != nil {
		return repo.Hash{}, err
	}
	if f.Form == exported.AsSkill {
		c.restoreIgnored(theirs, original, f.path)
	}
	if held := c.view.CheckSecrets(f.name, theirs, base, sk.Tree); held != nil { // the edit may not be committed there yet
		return repo.Hash{}, held
	}
	return c.view.Repo().PutFolder(theirs), nil
}

// givesWayTo keeps anyone's work waiting, and two checkouts from taking turns.
func givesWayTo(p *store.Proposal, edit *store.CheckoutEdit) bool {
	if p.CheckoutEdit == nil || p.Edited {
		return p.Automatic()
	}
	return p.CheckoutEdit.Place == edit.Place || p.CheckoutEdit.Sum == edit.Sum
}

// MergeEdit joins the edit that a proposal was made from with the live skill.
func MergeEdit(v *store.View, p *store.Proposal, winner repo.Side) (tree repo.Hash, conflicts []string, err error) {
	sides := merge.Sides{Base: v.FolderIfStored(p.CheckoutEdit.Base)}
	if sides.Ours, err = v.Folder(v.Skill(p.Name).Tree); err != nil {
		return tree, nil, err
	}
	if sides.Theirs = v.FolderIfStored(p.CheckoutEdit.Tree); sides.Theirs == nil {
		return tree, nil, words.Error("checkout.edited-copy-purged")
	}
	merged, conflicts, err := check.Merge(v.Git(), p.Name, sides, winner)
	return v.Repo().PutFolder(merged), conflicts, err
}

// asVersion gives a copy back what its export left out of the base.
func asVersion(f *found, base skill.Folder) (skill.Folder, error) {
	if f.Form == exported.AsLesson {
		return reworded(base, f.Lesson)
	}
	if _, exists := f.Files[skill.MainFile]; !exists {
		return nil, words.Error("checkout.no", skill.MainFile)
	}
	version := skill.Folder{}
	for path, file := range f.Files {
		if old, existed := base[path]; existed && exported.SameText(file.Data, old.Data) {
			file = old // git may have changed its line ends or dropped its mode
		} else if existed {
			file = skill.File{Data: exported.WithLineEndsOf(old.Data, file.Data), Executable: file.Executable || old.Executable}
		}
		version[path] = file
	}
	main, err := skill.Rescoped(f.Files[skill.MainFile].Data, base[skill.MainFile].Data)
	if version[skill.MainFile] = (skill.File{Data: main}); err != nil {
		return nil, fmt.Errorf("%s, %w", skill.MainFile, err)
	}
	return version, nil
}

func reworded(base skill.Folder, lesson string) (skill.Folder, error) {
	if lesson == "" {
		return nil, words.Error("checkout.lesson-empty")
	}
	doc, err := skill.Parse(text.Decode(base[skill.MainFile].Data))
	if err != nil {
		return nil, err
	}
	if doc.IsNote() {
		doc.SetDescription(lesson)
	}
	doc.Body = "\n" + lesson + "\n"
	version := maps.Clone(base)
	version[skill.MainFile] = skill.File{Data: doc.Bytes()}
	return version, nil
}
