package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// ErrChanged means that a proposal is no longer what the reviewer saw.
var ErrChanged = words.Error("review.changed-after-shown")

// NeedsPerson is something that an agent asked for and only a person may do.
type NeedsPerson struct{ What words.Text }

func (e *NeedsPerson) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *NeedsPerson) Wording() words.Text {
	return words.Of("review.only-person-may-tell", e.What)
}

// asPerson refuses an agent. The fronts do so first; this is for any that forgets to.
func (tx *Tx) asPerson(key string) error {
	if tx.store.Actor() == store.Agent {
		return &NeedsPerson{words.Of(key)}
	}
	return nil
}

// bound returns a proposal for a person to settle, if it is still what was shown. An empty token binds to whatever waits.
func (tx *Tx) bound(name, token string) (*store.Proposal, error) {
	if err := tx.asPerson("review.review-proposal"); err != nil {
		return nil, err
	}
	p, err := tx.Reviewable(name)
	if err == nil && token != "" && token != tx.Token(p) {
		err = words.Error("review.cannot-settle-look-again", name, ErrChanged)
	}
	return p, err
}

// Approve merges a proposal, or marks a live skill as reviewed. side settles a conflict.
func (tx *Tx) Approve(name, token string, side repo.Side) error {
	p, err := tx.bound(name, token)
	if err != nil {
		return err
	}
	if why := tx.Copies.HeldBack(name); !why.IsZero() {
		tx.store.Notify("review.approval-leaves-out-what", name, why)
	}
	sk, hasSide := tx.Skill(name), side != repo.Markers
	switch {
	case hasSide && p.Kind != store.Conflict:
		return words.Error("review.not-conflict-no-sides", name)
	case p.Kind == store.Alias:
		return tx.approveAlias(p)
	case p.Kind == store.Reviewed:
		return tx.withheldByLocalFile(sk)
	case p.Origin == store.Team && p.Ours != sk.Tree:
		return words.Error("review.changed-here-after-team", name)
	case p.Origin != store.Team && !sk.Live() && sk.AwaitsRemoval():
		return words.Error("review.earlier-yet-taken-off", name)
	case tx.outdated(p) && token == "":
		return words.Error("review.cannot-approve-compare-two", name, words.Of("review.live-skill-changed-after"))
	case carriesHandEdit(p, sk) && token == "":
		return words.Error("review.cannot-approve-unseen-read", name, words.Of("review.builds-on-edit-live"))
	case hasSide:
		settled := *p
		if settled.Tree, err = tx.settleConflict(p, side); err != nil {
			return err
		}
		p = &settled
	case p.Kind == store.Conflict && !p.Edited:
		return words.Error("review.conflict-settle-retro-review", name)
	}
	for _, c := range tx.Checks(p) {
		if !c.Passed && c.Blocking {
			return words.Error("review.cannot-approve-mend-retro", name, c.Detail)
		}
	}
	tx.acceptIncoming(p)
	switch {
	case p.Kind == store.Unreviewed:
		tx.markReviewed(sk)
	case p.Tree.IsZero():
		tx.approveRemoval(p, sk)
	default:
		tx.merge(p)
	}
	return nil
}

// withheldByLocalFile explains why a review cannot give a skill back to the hosts, or is nil if it can.
func (v *View) withheldByLocalFile(sk *store.Skill) error {
	if sk.LocalDanger.IsZero() {
		return nil
	}
	return words.Error("review.withheld-file-differs-from", sk.Name, sk.LocalDanger)
}

func (tx *Tx) markReviewed(sk *store.Skill) {
	record := sk.Record
	record.Approved, record.Bindings = sk.Tree, tx.BindingsIn(sk.Name, sk.Tree)
	tx.store.Stage(sk.Name, sk.Tree, record)
	tx.store.Commit(store.Message{Action: store.ActionApprove, Subject: "Approve " + sk.Name, Skills: []string{sk.Name}, Draft: sk.Tree, ApprovedBy: tx.store.ActorName()})
}

func (tx *Tx) approveRemoval(p *store.Proposal, sk *store.Skill) {
	record := sk.Record
	record.Proposal = p.ID
	if p.Origin == store.Machine && !sk.KnownToSource() { // it is the machine's again, and may return
		record.Approved, record.Links, record.Restored, record.Pinned = repo.Hash{}, nil, false, false
		tx.store.Remove(sk, store.Retired, reasonHealed, record)
		return
	}
	if p.Origin == store.Team {
		record = team.AcceptRemoval(tx.store.View, record, p)
	}
	tx.store.Remove(sk, store.Forgotten, p.Why, record)
}

const approvedByNobody = "nobody (it passed every check)"

// merge promotes a proposal: as reviewed, unless it is the machine that acts.
func (tx *Tx) merge(p *store.Proposal) {
	sk, author := tx.Skill(p.Name), tx.store.Actor()
	record := tx.store.Revived(sk)
	if isAnotherSkill := !sk.Live() && p.Origin != store.Machine && p.Origin != store.Team; isAnotherSkill {
		record.Links, record.Note, record.From, record.Copied = sk.LinksApart(), false, "", repo.Hash{}
	}
	record.Proposal, record.Note = cmp.Or(p.ID, record.Proposal), record.Note || p.Note
	record.Said = max(record.Said, p.Said)
	record.From, record.Copied = cmp.Or(p.From, record.From), cmp.Or(p.Copied, record.Copied)
	record.TakeEdit(p.CheckoutEdit)
	switch p.Origin {
	case store.Machine:
		record.Origin, author = store.Machine, store.Machine
		record.Learned = store.Learned{Lesson: p.Lesson, Scope: p.Scope, Basis: p.Basis, Says: p.Says(), Written: record.Learned.Written}
		if !p.Edited {
			record.Learned.Written = p.Tree
		}
	case store.Team:
		record = team.Accept(tx.store, sk, record, p)
		record.Origin = cmp.Or(record.Origin, store.Team)
	default:
		if author = p.Origin; !sk.Live() {
			record.Origin = store.Person
		}
	}
	c := store.Message{Action: store.ActionPromote, Subject: fmt.Sprintf("Merge %s %s", p.Kind, p.Name), Skills: []string{p.Name}, Draft: p.Tree}
	if c.ApprovedBy = approvedByNobody; tx.store.Actor() != store.Machine {
		record.Approved, record.Bindings, c.ApprovedBy = p.Tree, tx.BindingsIn(p.Name, p.Tree), tx.store.ActorName()
	}
	verb := "Add "
	if sk.Live() {
		verb = "Edit "
	}
	tx.store.Stage(p.Name, p.Tree, record)
	c.Body = text.Cut(text.OneLine(tx.store.Staged(p.Name).Description), 500)
	tx.store.CommitAsMerge(c, author, verb+p.Name)
}

// Reject closes a proposal for good, undoes an unreviewed edit, or forgets a live skill that nobody has reviewed.
func (tx *Tx) Reject(name, token, reason string) error {
	p, err := tx.bound(name, token)
	if err != nil {
		return err
	}
	sk := tx.Skill(name)
	switch {
	case p.Kind == store.Reviewed && !sk.LocalDanger.IsZero():
		return tx.withheldByLocalFile(sk)
	case p.Kind == store.Reviewed:
		return words.Error("review.live-reviewed-remove-retro", name)
	case p.Kind == store.Conflict && p.Origin == store.Team:
		return words.Error("review.conflict-keep-side-retro", name)
	case p.Kind == store.Unreviewed && !tx.Base(p).IsZero():
		tx.store.Stage(name, sk.Approved, sk.Record)
		tx.store.Commit(store.Message{Action: store.ActionReject, Subject: fmt.Sprintf("Revert %q", "Keep a hand edit of "+name), Body: text.OneLine(reason), Skills: []string{name}})
	case p.Kind == store.Unreviewed:
		tx.store.Forget(sk, reason, sk.Record)
	default:
		d := &store.Decision{Reason: text.Cut(text.OneLine(redact.Text(reason)), 1000), Proposal: p}
		if p.Kind == store.NewSkill && p.Origin == store.Machine {
			d.Lesson, d.Scope = p.Lesson, p.Scope
		}
		tx.store.Decide(d)
	}
	return nil
}

// Rewrite replaces files of a proposal. For a live skill it opens an edit.
func (tx *Tx) Rewrite(name, token string, changed map[string]string) error {
	old, err := tx.bound(name, token)
	if err != nil {
		return err
	}
	if old.Kind == store.Alias {
		return ErrAliasHasNoText
	}
	folder, err := tx.contentOf(old)
	if err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(changed)) {
		if _, known := folder[file]; !known && file != check.MainFile(name) {
			return words.Error("review.no-file", name, file)
		}
		folder[file] = skill.File{Data: []byte(changed[file]), Executable: folder[file].Executable}
	}
	mends, err := mendEdit(name, folder, changed)
	if err != nil {
		return words.Error("review.cannot-save", name, err)
	}
	if err := tx.CheckSecrets(name, folder, old.Tree, old.Theirs, tx.Skill(name).Tree); err != nil {
		return words.Error("review.cannot-save", name, err)
	}
	p := *old
	if p.Kind == store.Unreviewed || p.Kind == store.Reviewed || p.Kind == store.Retirement {
		p = store.Proposal{Name: name, Kind: store.Edit, Origin: store.Person, Lesson: old.Lesson, Scope: old.Scope}
	}
	if p.Tree, p.Edited = tx.Repo().PutFolder(folder), true; p.Tree != old.Tree || p.Kind == store.Conflict {
		tx.store.Propose(&p)
	}
	for _, mend := range mends {
		tx.store.Notify("common.labelled", name, mend)
	}
	return nil
}

// mendEdit mends a skill as it was saved, and says how. It refuses where that would replace what a person wrote or lost.
func mendEdit(name string, folder skill.Folder, changed map[string]string) (mends []words.Text, err error) {
	if written, isEdited := changed[skill.MainFile]; isEdited && name != checklist.Name {
		if asWritten, err := skill.Mend([]byte(written), ""); err == nil && asWritten.Name != name {
			return nil, words.Error("review.must-start-front-matter", skill.MainFile, name)
		}
	}
	if mends, err = check.Mend(name, folder); err != nil {
		return nil, check.FindingOf(err).Wording().Err()
	}
	return mends, nil
}
