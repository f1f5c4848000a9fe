package store

import (
	"cmp"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// Origin says who wrote a skill or proposal.
type Origin string

// The origins.
const (
	Machine Origin = "machine"
	Person  Origin = "person"
	Agent   Origin = "agent" // a model, through a tool or its shell; a person once approved
	Team    Origin = "team"
	Model   Origin = "model" // asked to distill a history; a person once approved
)

// State says whether main holds a skill, and if not, why.
type State string

// The states of a skill.
const (
	Live      State = "live"
	Retired   State = "retired"   // by the machine, and it may return by itself
	Forgotten State = "forgotten" // it stays away until a person restores it
)

// Record is what main knows about a skill, outside its folder. It names
// content and never the store's commits, so that a purge can rewrite history.
type Record struct {
	State    State     `json:"state"`
	Origin   Origin    `json:"origin"`
	Approved repo.Hash `json:"approved,omitzero"`  // the content that a person reviewed
	Promoted int64     `json:"promoted,omitempty"` // when it went live
	Proposal string    `json:"proposal,omitempty"` // the last one settled
	Note     bool      `json:"note,omitempty"`     // a lesson in a person's words, told in the digest
	Said     int64     `json:"said,omitempty"`     // when the prompt that it came in was typed, by which a replay is known
	From     string    `json:"from,omitempty"`     // a hash of where "retro add" found it
	Copied   repo.Hash `json:"copied,omitzero"`    // what it last held there

	Learned     Learned `json:"learned,omitzero"`
	Refiled     Refiled `json:"refiled,omitzero"`
	Pinned      bool    `json:"pinned,omitempty"`      // a person chose its scope
	Restored    bool    `json:"restored,omitempty"`    // a person brought it back
	CappedAfter int64   `json:"cappedAfter,omitempty"` // its last hit when the cap retired it

	Links []Link `json:"links,omitempty"`
	// Bindings holds a hash of each rule that a person here approved to deny calls or send agents back.
	// Approved cannot say that, since a sync moves it too.
	Bindings []string `json:"bindings,omitempty"`

	// RolledBack is the version that a person last went back from. A remote cannot bring that back unasked.
	RolledBack repo.Hash `json:"rolledBack,omitzero"`

	// TakenEdits are the latest edits of exported copies that a person approved.
	TakenEdits []CheckoutEdit `json:"takenEdits,omitempty"`

	// What a skill that is not live last held, and where it applied.
	Last      repo.Hash `json:"last,omitzero"`
	LastScope string    `json:"lastScope,omitempty"`
	// RemovedBy names the source whose removal took it away. Nobody here has refused the name then.
	RemovedBy string `json:"removedBy,omitempty"`
	// FoundDeleted is when its folder was found gone. A folder that was found new at that moment may be the same, renamed.
	FoundDeleted int64 `json:"foundDeleted,omitempty"`
}

// FromOf is a record's From for a skill that was added from a file, given with its links resolved.
func FromOf(main, name string) string { return text.Hash(12, main, name) }

// Learned is the lesson that a skill stands for, and what the machine wrote for it.
type Learned struct {
	Lesson  string    `json:"lesson,omitempty"`
	Scope   string    `json:"scope,omitempty"`
	Basis   string    `json:"basis,omitempty"`
	Written repo.Hash `json:"written,omitzero"`
	Says    string    `json:"says,omitempty"` // see Proposal.Says; format 1 did not keep it
}

// Refiled maps the signatures that a skill's versions may still name to the one that its lesson has today.
type Refiled struct {
	From []string `json:"from"`
	To   string   `json:"to"`
}

// LinkState says what a sync with one source does with a skill.
type LinkState string

// The states of a link. The zero value stands for no link.
const (
	Shared    LinkState = "shared"    // changes go both ways
	Withdrawn LinkState = "withdrawn" // it has left the source, or leaves at the next sync
	Erased    LinkState = "erased"    // withdrawn after a purge took the base, so it leaves whatever it holds
	Followed  LinkState = "followed"  // changes only come, as proposals
	Unshared  LinkState = "unshared"  // each side keeps its own, and the base waits for it to be shared again
	Apart     LinkState = "apart"     // the source has another skill of that name
	Twin      LinkState = "twin"      // the source had the same skill at the base, but to join it would carry another source's edits there
)

// Link is a skill's tie to one source.
type Link struct {
	Source string    `json:"source"`
	State  LinkState `json:"state"`
	Base   repo.Hash `json:"base,omitzero"`  // the source's content that was last merged
	Path   string    `json:"path,omitempty"` // where the source had it then; read it with PathOf
	// Disputed is set while a rewritten history has left no base, which tells the skill from one that was never sent.
	Disputed bool `json:"disputed,omitempty"`
}

// PathOf returns where the source has the skill of that name. Links from before there was a choice do not say.
func (l Link) PathOf(name string) string { return cmp.Or(l.Path, FolderPath(name)) }

// Joined reports whether the skill here and the source's are one skill.
func (l Link) Joined() bool { return l.State == Followed || l.IsTeams() }

// IsTeams is Joined for a source that changes go to.
func (l Link) IsTeams() bool { return l.State == Shared || l.Leaving() }

// Leaving reports whether the skill has left the source, or is about to.
func (l Link) Leaving() bool { return l.State == Withdrawn || l.State == Erased }

// Link returns the tie to a source, with no state if there is none.
func (r Record) Link(source string) Link {
	if at := slices.IndexFunc(r.Links, func(l Link) bool { return l.Source == source }); at >= 0 {
		return r.Links[at]
	}
	return Link{Source: source}
}

// SetLink replaces the tie to the link's source. One that says nothing is dropped.
func (r *Record) SetLink(link Link) {
	r.Links = slices.DeleteFunc(slices.Clone(r.Links), func(l Link) bool { return l.Source == link.Source })
	if link.Joined() || !link.Base.IsZero() {
		link.State = cmp.Or(link.State, Apart)
		r.Links = append(r.Links, link)
	}
}

// LinksApart returns the links for another skill that takes this one's name, and so is not the sources' skill.
func (r Record) LinksApart() []Link {
	var apart Record
	for _, link := range r.Links {
		apart.SetLink(Link{Source: link.Source, Base: link.Base, Path: link.Path})
	}
	return apart.Links
}

// IsKeptApart reports whether the source has a skill of this name that a sync does not exchange with this one.
func (l Link) IsKeptApart() bool { return l.State == Apart || l.State == Twin }

// JoinedTo names the sources that the skill is one with.
func (r Record) JoinedTo() (sources []string) {
	for _, link := range r.Links {
		if link.Joined() {
			sources = append(sources, link.Source)
		}
	}
	slices.Sort(sources)
	return sources
}

// AwaitsRemoval reports whether the next sync takes the skill off a remote.
func (r Record) AwaitsRemoval() bool {
	return slices.ContainsFunc(r.Links, func(l Link) bool { return l.Leaving() && !l.Base.IsZero() })
}

// KnownToSource reports whether some source has had a skill of this name.
func (r Record) KnownToSource() bool {
	return slices.ContainsFunc(r.Links, func(l Link) bool { return !l.Base.IsZero() })
}

// Skill is a name on main: a live folder, a record, or both.
type Skill struct {
	Record
	Name                           string
	Tree                           repo.Hash // zero unless it is live
	Description, Scope, Lesson, OS string
	Manual                         bool       // only a person may invoke it
	Fault                          words.Text // why hosts cannot read it
	Danger                         words.Text // what an edit that nobody has reviewed has added
	LocalDanger                    words.Text // the same, for an edit that could not be committed

	// Triggered is what has triggers in the live content, and TriggeredBeforeEdit in the reviewed content, if that is another.
	Triggered, TriggeredBeforeEdit []*skill.Triggered
}

// Live reports whether main holds the skill's folder.
func (s *Skill) Live() bool { return !s.Tree.IsZero() }

// Forgotten reports whether the skill stays away until a person restores it.
func (s *Skill) Forgotten() bool { return !s.Live() && s.State == Forgotten }

// Restorable reports whether the skill was once live and is no longer.
func (s *Skill) Restorable() bool { return !s.Live() && !s.Last.IsZero() }

// Reviewed reports whether a person approved exactly this content.
func (s *Skill) Reviewed() bool { return s.Live() && s.Tree == s.Approved }

// AsWritten reports whether the content is just what the machine wrote.
func (s *Skill) AsWritten() bool { return s.Live() && s.Tree == s.Learned.Written }

// Untouched reports whether the machine wrote the skill and no person has reviewed or edited it.
func (s *Skill) Untouched() bool { return s.Origin == Machine && s.AsWritten() && !s.Reviewed() }

// Automatic reports whether the machine may replace or retire the skill.
func (s *Skill) Automatic() bool { return s.Untouched() && !s.Pinned && !s.Restored }

// Shared reports whether the skill is one with a team's.
func (s *Skill) Shared() bool { return slices.ContainsFunc(s.Links, Link.IsTeams) }

// Withheld says why a live skill is kept from the hosts until it is reviewed, if it is.
func (s *Skill) Withheld() words.Text { return cmp.Or(s.Danger, s.LocalDanger) }

// Usable reports whether hosts may be given the skill.
func (s *Skill) Usable() bool { return s.Live() && s.Fault.IsZero() && s.Withheld().IsZero() }

// OnlyInCatalog reports whether the skill is one that hosts list by themselves, and no digest mentions.
func (s *Skill) OnlyInCatalog() bool {
	return s.Scope == snapshot.Global && s.Lesson == "" && !s.Note && !s.Triggers().Has(trigger.Start)
}

// Teaches returns the lesson that the skill stands for, or "".
func (s *Skill) Teaches() string { return cmp.Or(s.Lesson, s.Learned.Lesson) }
