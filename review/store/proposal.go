package store

import (
	"cmp"
	"strings"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// Kind is what a proposal asks for.
type Kind string

// The kinds of proposal.
const (
	NewSkill   Kind = "skill"
	Edit       Kind = "edit"
	Retirement Kind = "retirement"
	Incoming   Kind = "incoming"
	Conflict   Kind = "conflict"
	// Alias asks that the Clones count as the project in Scope. It has no content.
	Alias Kind = "alias"
	// These two are never stored: they present a live skill as if it were a proposal.
	Unreviewed Kind = "unreviewed"
	Reviewed   Kind = "reviewed"
)

// Proposal is a change waiting on drafts. It stays there once merged, as a pull request's branch would.
type Proposal struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Kind     Kind      `json:"kind"`
	Origin   Origin    `json:"origin"`
	Opened   int64     `json:"opened"`
	Tree     repo.Hash `json:"tree,omitzero"`
	Why      string    `json:"why,omitempty"`   // why it waits
	WhyZh    string    `json:"whyZh,omitempty"` // the same in Chinese, unless Why is one of the fixed holds
	Lesson   string    `json:"lesson,omitempty"`
	Scope    string    `json:"scope,omitempty"`
	Basis    string    `json:"basis,omitempty"`
	Commands []string  `json:"commands,omitempty"` // those that the machine's lesson names
	From     string    `json:"from,omitempty"`
	Copied   repo.Hash `json:"copied,omitzero"` // what From held
	Note     bool      `json:"note,omitempty"`
	Said     int64     `json:"said,omitempty"`    // see Record.Said
	Edited   bool      `json:"edited,omitempty"`  // by a person
	Asked    bool      `json:"asked,omitempty"`   // for by a person, so it waits however rare its lesson is
	Blocked  bool      `json:"blocked,omitempty"` // it failed a check
	Ours     repo.Hash `json:"ours,omitzero"`     // what was live when it was made
	Theirs   repo.Hash `json:"theirs,omitzero"`
	Clones   []string  `json:"clones,omitempty"`
	Grounds  *Grounds  `json:"grounds,omitempty"`
	Source   string    `json:"source,omitempty"` // read it with SourceName
	Path     string    `json:"path,omitempty"`   // where the source has it

	CheckoutEdit *CheckoutEdit `json:"checkoutEdit,omitempty"` // what it was made from, if that is an exported copy
}

// Reason says why the proposal waits. A reason that a person gave, or an earlier release stored, is as it was written.
func (p *Proposal) Reason() words.Text {
	if p.WhyZh == "" && p.Why != "" {
		return words.Term("term.hold", p.Why)
	}
	return words.Both(p.Why, p.WhyZh)
}

// SetReason records why the proposal waits.
func (p *Proposal) SetReason(why words.Text) { p.Why, p.WhyZh = why.En, why.Zh }

// Grounds is what a model's proposal rests on.
type Grounds struct {
	Program string   `json:"program"` // through which the model was asked
	Cited   []string `json:"cited"`   // redacted quotes from the request
	Doubts  []string `json:"doubts,omitempty"`
}

// Doubt is what holding the lesson against the evidence turned up, or "".
func (g *Grounds) Doubt() string { return strings.Join(g.Doubts, "; ") }

// SourceName names the remote that the proposal came from, or is "".
func (p *Proposal) SourceName() string {
	if p.Origin != Team {
		return ""
	}
	return cmp.Or(p.Source, TeamSource)
}

// Automatic reports whether the machine may replace or withdraw the proposal.
func (p *Proposal) Automatic() bool { return p.Origin == Machine && !p.Edited }

// Regenerable reports whether the learner or a sync would make the proposal again, so that nobody's work is in it.
func (p *Proposal) Regenerable() bool {
	isTeamsAsItCame := p.Origin == Team && !p.Edited
	return p.Automatic() || isTeamsAsItCame
}

// Says is equal for two lessons that name the same commands, in whatever language.
func (p *Proposal) Says() string {
	if len(p.Commands) == 0 {
		return ""
	}
	return text.Hash(8, p.Commands...)
}

// Key is equal for two proposals that ask for the same thing.
func (p *Proposal) Key() string {
	switch p.Origin {
	case Team:
		return p.Name + "@" + p.Theirs.String()
	case Machine:
		return p.Name + "@" + string(p.Kind) + p.Basis
	}
	return p.Name + "@" + p.Tree.String()
}

// Decision is a rejection, a pitfall forgotten before it had a skill, or a purge's tombstone.
type Decision struct {
	Time   int64  `json:"time"`
	By     string `json:"by"`
	Reason string `json:"reason,omitempty"`
	// Lesson and Scope are set when the whole lesson is refused, and not just one change.
	Lesson   string    `json:"lesson,omitempty"`
	Scope    string    `json:"scope,omitempty"`
	Proposal *Proposal `json:"proposal,omitempty"`
	// WithSkill marks a proposal that was closed only because its skill was forgotten.
	WithSkill bool `json:"withSkill,omitempty"`
	// IsSetAside marks a version that a sync reverted, and that nobody has rejected.
	IsSetAside bool `json:"setAside,omitempty"`
	// Purged is all that a purge leaves: a hash of what it removed.
	Purged string `json:"purged,omitempty"`
}

func (d *Decision) path() string {
	id := []string{d.Lesson, d.Scope, d.Purged}
	if d.Proposal != nil {
		id = append(id, d.Proposal.Key())
	}
	return fanned(decisionsDir, text.Hash(16, id...))
}

// Tombstone hashes what a purge removed: a name, a project, or a lesson and its scope.
func Tombstone(parts ...string) string { return text.Hash(32, parts...) }
