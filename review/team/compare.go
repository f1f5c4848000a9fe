package team

import (
	"maps"
	"slices"

	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// comparison is one skill beside the remote's, with all that a plan needs to know about it already read.
type comparison struct {
	standing
	place    *place
	waiting  *store.Proposal // that offers the remote's version already, so that nothing more was read
	leftOut  []words.Text    // what the remote's version comes without, and why
	mends    []words.Text
	refused  error        // why the remote's version cannot be stored here
	arriving skill.Folder // the remote's version, as it would be stored here
	live     skill.Folder
	// rolledBack is the version that a person went back from.
	rolledBack skill.Folder
	rejected   []rejection
	// The remote's version merged with the live content, and with the reviewed content.
	// They differ while an edit waits, which so never travels.
	merged, mergedReviewed merger
	mustStay               *NotShareable // why what would be sent may not leave
	delivery               delivery
}

// merger is the result of a merge.
type merger struct {
	version
	conflicts []string // the files in which the sides disagree
}

// planAgainst plans a sync with the remote's commit. It moves no branch and writes no file of the store.
func planAgainst(v *store.View, from store.Remote, tip repo.Hash) ([]*Move, error) {
	theirs, err := layoutOf(v, from, tip)
	if err != nil {
		return nil, err
	}
	return theirs.plan(v, from)
}

func (l layout) plan(v *store.View, from store.Remote) (moves []*Move, err error) {
	names := slices.Collect(maps.Keys(l.skills))
	for name, sk := range v.Skills() {
		if l.skills[name] == nil && sk.Link(from.Name).State != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	skills, rejected := make([]comparison, len(names)), map[string][]*store.Proposal{}
	for _, p := range rejectedFrom(v, from.Name) {
		rejected[p.Name] = append(rejected[p.Name], p)
	}
	for i, name := range names {
		skills[i] = l.read(v, from, v.Skill(name), rejected[name])
	}
	parallel.Each(len(skills), func(i int) {
		if c := &skills[i]; c.arriving != nil && c.refused == nil {
			c.refused = c.admit()
		}
	})
	for i := range skills {
		if err := skills[i].compare(v, l); err != nil {
			return nil, err
		}
	}
	return plan(skills, v.Declined()), v.Repo().Err()
}

// read reads no more than the skill's standing calls for, so a skill that has not changed costs nothing.
func (l layout) read(v *store.View, from store.Remote, sk *store.Skill, rejected []*store.Proposal) (c comparison) {
	link := sk.Link(from.Name)
	c.place = l.at(sk.Name)
	c.standing = standing{skill: sk, link: link, purged: v.Purged(sk.Name), theirs: c.place.tree, incoming: c.place.tree, base: link.Base}
	c.followed, c.unwanted = from.Followed, from.Followed && len(rejected) > 0 && !sk.Live()
	switch p := v.Waiting(sk.Name); {
	case !c.changedThere() || c.passedOver():
	case c.isProposedBy(p):
		c.waiting = p
	default:
		c.arriving, c.refused = readArriving(v, sk.Name, c.place)
		c.isAhead = c.mayBeAhead() && c.isContinuedIn(v.Repo(), l)
		c.rejected = readRejections(v, rejected)
	}
	return c
}

// isContinuedIn reports whether the remote's skill is a later version of the one here.
// Where two sources have the name, what came after a removal counts as another skill.
func (c *comparison) isContinuedIn(r *repo.Repo, l layout) bool {
	had, droppedSince := l.onceHad(r, c.place, c.skill.Tree)
	isAnotherSkill := droppedSince && len(c.otherSources()) > 0
	return had && !isAnotherSkill
}

// compare reads and merges what the skill's next step needs.
func (c *comparison) compare(v *store.View, l layout) (err error) {
	if c.waiting != nil || c.refused != nil {
		return nil
	}
	if wasMended := c.incoming != c.theirs; wasMended {
		c.incoming = v.Repo().PutFolder(c.arriving)
	}
	sk, link := c.skill, c.link
	var base version
	if c.changedThere() || !c.unchangedHere() {
		base = baseOf(v, sk.Name, link.Base)
		c.base = base.tree
	}
	if c.changedThere() {
		c.rolledBack = v.FolderIfStored(sk.RolledBack)
	}
	switch c.decide() {
	case pull:
		c.live = v.FolderIfStored(sk.Tree)
	case push:
		c.prepareToSend(v, l, sk.Approved)
	case pushRemoval:
		c.prepareToSend(v, l, repo.Hash{})
	case nameClash:
		c.live = v.FolderIfStored(sk.Tree)
		c.merged, err = c.mergeWith(v, sk.Tree, nil)
	case mergeBoth:
		if err = c.mergeBothSides(v, base.folder); err == nil && !c.followed && len(c.merged.conflicts)+len(c.mergedReviewed.conflicts) == 0 {
			c.prepareToSend(v, l, c.mergedReviewed.tree)
		}
	}
	return err
}

// isProposedBy reports whether a proposal, which may be nil, already offers just what the source has now.
func (c *comparison) isProposedBy(p *store.Proposal) bool {
	return p != nil && p.Kind == store.Incoming && p.SourceName() == c.link.Source && p.Theirs == c.theirs && p.Ours == c.skill.Tree
}

func (c *comparison) prepareToSend(v *store.View, l layout, content repo.Hash) {
	if c.mustStay = mayLeave(v, c.skill.Name, content, c.theirs); c.mustStay != nil {
		return
	}
	var err error
	if c.delivery, err = l.deliver(v, c.skill.Name, c.link, content); err != nil {
		c.mustStay = &NotShareable{Name: c.skill.Name, Reason: words.From(err)}
	}
}

func (c *comparison) mergeBothSides(v *store.View, base skill.Folder) (err error) {
	sk := c.skill
	if c.merged, err = c.mergeWith(v, sk.Tree, base); err != nil || len(c.merged.conflicts) > 0 {
		return err
	}
	if c.mergedReviewed = c.merged; !sk.Reviewed() {
		if c.mergedReviewed, err = c.mergeWith(v, sk.Approved, base); err != nil {
			return err
		}
	}
	c.live = v.FolderIfStored(sk.Tree)
	return nil
}

// mergeWith merges the remote's version with one from here. The result stays in memory until a move uses it.
func (c *comparison) mergeWith(v *store.View, ours repo.Hash, base skill.Folder) (merger, error) {
	folder, err := mendedIfPossible(v, c.skill.Name, ours)
	if err != nil {
		return merger{}, err
	}
	merged, conflicts, err := check.Merge(v.Git(), c.skill.Name, merge.Sides{Base: base, Ours: folder, Theirs: c.arriving}, repo.Markers)
	return merger{version{tree: v.Repo().PutFolder(merged), folder: merged}, conflicts}, err
}
