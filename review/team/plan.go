package team

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// Direction is what a sync does with one skill.
type Direction string

// What a sync can do with a skill.
const (
	Pull   Direction = "pull"
	Push   Direction = "push"
	Hold   Direction = "review"
	Clash  Direction = "conflict"
	Refuse Direction = "refused"
	Skip   Direction = "left out" // a link or submodule that may have been meant as a skill
	agree  Direction = "agree"    // only the merge base moves, which is not reported
)

// Change is what a pull or a push does to a skill.
type Change string

// The changes.
const (
	Add    Change = "add"
	Update Change = "update"
	Merge  Change = "merge"
	Remove Change = "remove"
	Unlink Change = "unlink" // the remote has dropped a skill that another source still has
)

func changeOf(from, to repo.Hash) Change {
	switch {
	case from.IsZero():
		return Add
	case to.IsZero():
		return Remove
	}
	return Update
}

// Move is one line of a sync's plan.
type Move struct {
	Name      string       `json:"name"`
	Source    string       `json:"source,omitempty"`
	Direction Direction    `json:"direction"`
	Change    Change       `json:"change,omitempty"`
	Reason    words.Text   `json:"reason,omitzero"`
	Path      string       `json:"path,omitempty"`    // where the source has it
	LeftOut   []words.Text `json:"leftOut,omitempty"` // the files that it comes without, and why

	tree     repo.Hash // what goes live, is proposed, or is pushed
	theirs   repo.Hash
	approved repo.Hash  // what counts as reviewed after a pull
	edits    repo.Edits // what a push changes in the remote's tree
	// keepsTheirs is set if no commit of the source holds theirs, which a later merge will need.
	keepsTheirs bool
	becomes     store.LinkState // what an agreement makes of the link, if that changes
	disputes    bool            // the remote has a version, and no base is left to merge it from
	over        repo.Hash       // the remote's version that a push builds on, if a person has rejected that
	mends       []words.Text
}

// Why words what a person should know about the move.
func (m *Move) Why() words.Text {
	why := cmp.Or(m.Reason, words.Term("term.change", m.Change))
	for _, file := range m.LeftOut {
		why = why.Then(words.Of("team.left-out", file))
	}
	return why
}

func refusal(name string, reason words.Text) []*Move {
	return []*Move{{Name: name, Direction: Refuse, Reason: reason}}
}

// plan says what a sync does with each skill. It is a pure function: compare has done the reading.
// declined holds the keys of the proposals that a person rejected.
func plan(skills []comparison, declined map[string]bool) []*Move {
	moves := make([][]*Move, len(skills))
	parallel.Each(len(skills), func(i int) { moves[i] = skills[i].placed(skills[i].moves()) })
	return withoutOverlaps(withoutBlocked(slices.Concat(moves...), declined))
}

func (c *comparison) placed(moves []*Move) []*Move {
	for _, m := range moves {
		if m.Path, m.keepsTheirs = cmp.Or(c.place.path, c.delivery.path), c.place.assembled || c.followed; m.Direction != Push {
			m.LeftOut, m.mends = c.leftOut, c.mends
		}
	}
	return moves
}

func (c *comparison) moves() []*Move {
	switch {
	case c.refused != nil && errors.As(c.refused, &deadEnd{}):
		return []*Move{{Name: c.skill.Name, Direction: Skip, Reason: words.From(c.refused)}}
	case c.refused != nil:
		return refusal(c.skill.Name, words.From(c.refused))
	case c.waiting != nil:
		return []*Move{{Name: c.skill.Name, Direction: Hold, Change: changeOf(c.skill.Tree, c.theirs), Reason: c.waiting.Reason(), tree: c.waiting.Tree, theirs: c.theirs}}
	}
	if c.followed { // as for any skill that is added: to propose a secret would store it
		if secret := check.FirstCertainSecret(c.arriving); secret != nil {
			return refusal(c.skill.Name, secret.Wording())
		}
	}
	switch c.decide() {
	case moveBase:
		return []*Move{{Name: c.skill.Name, Direction: agree, theirs: c.theirs}}
	case pairUp:
		return c.pairUp()
	case pull:
		return c.pull(changeOf(c.skill.Tree, c.incoming), version{tree: c.incoming, folder: c.arriving}, c.incoming)
	case push:
		return c.push(c.skill.Approved)
	case pushRemoval:
		return c.push(repo.Hash{})
	case mergeBoth:
		return c.merge()
	case unlink:
		return []*Move{{Name: c.skill.Name, Direction: Pull, Change: Unlink, Reason: words.Of("team.removed-there-stays", listed(c.otherSources()))}}
	case nameClash:
		return c.clash(words.Of("team.same-name", c.namesake(), dropsOf("--ours", c.live, c.arriving), dropsOf("--theirs", c.arriving, c.live)).Then(c.sides()), c.merged.tree)
	case removedHere:
		return c.clash(words.Of("team.removed-team-changed"), c.incoming)
	case removedThere:
		return c.clash(words.Of("team.removed-changed", c.they()), c.skill.Tree)
	}
	return nil
}

var upstreamNews = map[Change]string{
	Add:    "team.new-from",
	Update: "team.changed",
	Merge:  "team.changed-edits-merged",
	Remove: "team.removed",
}

// pairUp notes the last version that both sides have had.
func (c *comparison) pairUp() []*Move {
	m := &Move{Name: c.skill.Name, Direction: agree, theirs: c.theirs}
	if c.isAhead {
		m.theirs = c.skill.Tree
	}
	if !c.followed {
		m.becomes = store.Twin
	}
	return []*Move{m}
}

// pull is pullOrHold, and holds whatever a person has rejected before.
func (c *comparison) pull(change Change, content version, approved repo.Hash) []*Move {
	moves := c.pullOrHold(change, content, approved)
	if m, again := moves[0], words.Of("team.holds-rejected"); c.bringsBackRejected(content) {
		m.Direction, m.Reason = Hold, cmp.Or(words.Clauses(m.Reason, again).If(m.Direction == Hold), again)
	}
	return moves
}

// pullOrHold makes content live, unless it brings something that a person must see first.
func (c *comparison) pullOrHold(change Change, content version, approved repo.Hash) []*Move {
	m := &Move{Name: c.skill.Name, Direction: Pull, Change: change, tree: content.tree, theirs: c.theirs, approved: approved}
	switch {
	case c.followed && content.tree == c.skill.Tree:
		m.Direction, m.becomes = agree, store.Followed
		return []*Move{m}
	case c.followed:
		m.Direction, m.Reason = Hold, words.Of(upstreamNews[change], c.link.Source)
		return []*Move{m}
	case change == Remove && c.skill.Binds(): // only a person here can lift what they approved
		m.Direction, m.Reason = Hold, words.Of("team.removed-binding")
		return []*Move{m}
	case change == Remove:
		return []*Move{m}
	case c.undoesRollback(content):
		m.Direction, m.Reason = Hold, words.Of("team.brings-back-what-rolled")
		return []*Move{m}
	case content.tree == c.skill.Tree && !c.link.Joined():
		m.Reason = words.Of("team.equals-yours-two-shared")
	case c.isAhead:
		m.Reason = words.Of("team.continues-yours")
	case c.takesForgottenName():
		m.Direction, m.Reason = Hold, words.Of("team.forgot-another-skill-name")
		return []*Move{m}
	}
	if finding := check.FirstNew(m.Name, content.folder, c.live); finding != nil {
		m.Direction, m.Reason = Hold, finding.Wording()
	}
	return []*Move{m}
}

// undoesRollback reports whether content is the version that a person went back from, or brings back one of its lines.
func (c *comparison) undoesRollback(content version) bool {
	if len(c.rolledBack) == 0 || content.tree == c.skill.Tree {
		return false
	}
	live := c.live.Lines()
	return content.tree == c.skill.RolledBack || bothGain(live, c.rolledBack.Lines(), live, content.folder.Lines())
}

func (c *comparison) push(content repo.Hash) []*Move {
	if c.mustStay != nil {
		return refusal(c.skill.Name, c.mustStay.Wording().InOneLine())
	}
	return []*Move{{Name: c.skill.Name, Direction: Push, Change: changeOf(c.theirs, content), tree: content, theirs: c.theirs, edits: c.delivery.edits}}
}

func (c *comparison) merge() []*Move {
	for _, m := range []merger{c.merged, c.mergedReviewed} {
		if len(m.conflicts) > 0 {
			return c.clash(words.Of("team.both-sides-changed-disagree", listed(m.conflicts)), c.merged.tree)
		}
	}
	reviewed := c.mergedReviewed.tree
	moves := c.pull(Merge, c.merged.version, reviewed)
	if remoteHasItAll := reviewed == c.incoming; remoteHasItAll || c.followed {
		return moves
	}
	return append(moves, c.push(reviewed)...)
}

func (c *comparison) clash(reason words.Text, proposed repo.Hash) []*Move {
	return []*Move{{Name: c.skill.Name, Direction: Clash, Reason: reason, tree: proposed, theirs: c.theirs}}
}

func (c *comparison) they() words.Text {
	if c.followed {
		return words.Plain(c.link.Source)
	}
	return words.Of("team.team")
}

// namesake words whose skill holds the name here.
func (c *comparison) namesake() words.Text {
	hasYetToGetIt := func(source string) bool { return c.skill.Link(source).Base.IsZero() }
	if holders := slices.DeleteFunc(c.otherSources(), hasYetToGetIt); len(holders) > 0 {
		return words.Of("team.skill-from", listed(holders))
	}
	return words.Of("team.skill-yours")
}

// sides words what each choice does in a clash of names.
func (c *comparison) sides() words.Text {
	if c.link.State == store.Shared {
		return words.Of("team.sides-are-shared", c.link.Source)
	}
	return words.Of("team.sides-are", c.link.Source)
}

// dropsOf names the files that go when one of two different skills is kept whole, which their joint diff cannot show.
func dropsOf(choice string, kept, other skill.Folder) words.Text {
	dropped := slices.DeleteFunc(slices.Sorted(maps.Keys(other)), func(file string) bool {
		_, stays := kept[file]
		return stays
	})
	if len(dropped) == 0 {
		return words.Text{}
	}
	return words.Of("team.leaves-out", choice, listed(dropped))
}

// withoutBlocked drops what a person has rejected, and the pushes that build on a change which waits.
func withoutBlocked(moves []*Move, declined map[string]bool) (kept []*Move) {
	waiting, rejected := map[string]*Move{}, map[string]bool{}
	for _, m := range moves {
		asProposal := store.Proposal{Name: m.Name, Origin: store.Team, Theirs: m.theirs}
		switch {
		case m.Direction == Hold && declined[asProposal.Key()]:
			rejected[m.Name] = true
		case m.Direction == Hold:
			waiting[m.Name], kept = m, append(kept, m)
		case rejected[m.Name]:
			m.over, kept = m.theirs, append(kept, m)
		case waiting[m.Name] != nil:
			waiting[m.Name].Reason = waiting[m.Name].Reason.Then(words.Of("team.own-change-waits"))
		default:
			kept = append(kept, m)
		}
	}
	return kept
}

// withoutOverlaps holds back a push that writes a file which an earlier one writes too, as two skills that link to it may.
func withoutOverlaps(moves []*Move) []*Move {
	writer := map[string]string{}
	for _, m := range moves {
		files := slices.Sorted(maps.Keys(m.edits))
		if at := slices.IndexFunc(files, func(file string) bool { return writer[file] != "" }); at >= 0 {
			*m = *refusal(m.Name, words.Of("team.changes-too-sync-again", writer[files[at]], files[at]))[0]
			continue
		}
		for _, file := range files {
			writer[file] = m.Name
		}
	}
	return moves
}
