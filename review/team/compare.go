package team

import (
	"errors"
	"maps"
	"slices"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// comparison is one skill beside the remote's, with all that a plan needs to know about it already read.
type comparison struct {
	standing
	refused  error        // why the remote's version cannot be stored here
	arriving skill.Folder // the remote's version, as it would be stored here
	live     skill.Folder
	// The remote's version merged with the live content, and with the reviewed content.
	// They differ while an edit waits, which so never travels.
	merged, mergedReviewed merger
	mustStay               *NotShareable // why what would be sent may not leave
}

// merger is the result of a merge.
type merger struct {
	version
	conflicts []string // the files in which the sides disagree
}

// planAgainst plans a sync with the remote's commit. It moves no branch and writes no file of the store.
func planAgainst(v *store.View, from store.Remote, tip repo.Hash) ([]*Move, error) {
	theirs, refused, err := skillsIn(v.Repo(), v.Repo().Commit(tip).Tree)
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(theirs))
	for name, sk := range v.Skills() {
		if _, listed := theirs[name]; !listed && sk.Link(from.Name).State != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	skills := make([]comparison, len(names))
	for i, name := range names {
		if skills[i], err = compare(v, from, v.Skill(name), theirs[name]); err != nil {
			return nil, err
		}
	}
	return append(refused, plan(skills, v.Declined())...), v.Repo().Err()
}

// skillsIn returns what a remote's tree has under each name, and refuses the one name that is taken.
func skillsIn(r *repo.Repo, tree repo.Hash) (skills map[string]repo.Entry, refused []*Move, err error) {
	skills = map[string]repo.Entry{}
	dir := r.Lookup(tree, "skills")
	if !dir.IsDir() && !dir.Hash.IsZero() {
		return nil, nil, errors.New(`"skills" on the remote is not a folder`)
	}
	for _, e := range r.Entries(dir.Hash) {
		if e.Name == checklist.Name {
			refused = refusal(e.Name, "that name is kept for the checklists")
		} else if !e.IsFile() {
			skills[e.Name] = e
		}
	}
	if e := r.Lookup(tree, checklist.Name); !e.Hash.IsZero() {
		skills[checklist.Name] = e
	}
	return skills, refused, nil
}

// compare reads no more than the skill's standing calls for, so a skill that has not changed costs nothing.
func compare(v *store.View, from store.Remote, sk *store.Skill, remote repo.Entry) (c comparison, err error) {
	link := sk.Link(from.Name)
	c.standing = standing{skill: sk, link: link, purged: v.Purged(sk.Name), theirs: remote.Hash, incoming: remote.Hash, base: link.Base}
	if c.changedThere() && !c.passedOver() {
		var admitted version
		if admitted, c.refused = admit(v, sk.Name, remote); c.refused != nil {
			return c, nil
		}
		c.incoming, c.arriving = admitted.tree, admitted.folder
	}
	var base version
	if c.changedThere() || !c.unchangedHere() {
		base = baseOf(v, sk.Name, link)
		c.base = base.tree
	}
	switch c.decide() {
	case pull:
		c.live = v.FolderIfStored(sk.Tree)
	case push:
		c.mustStay = mayLeave(v, sk.Name, sk.Approved, c.theirs)
	case nameClash:
		c.live = v.FolderIfStored(sk.Tree)
		c.merged, err = c.mergeWith(v, sk.Tree, nil)
	case mergeBoth:
		err = c.mergeBothSides(v, base.folder)
	}
	return c, err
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
	c.live, c.mustStay = v.FolderIfStored(sk.Tree), mayLeave(v, sk.Name, c.mergedReviewed.tree, c.theirs)
	return nil
}

// mergeWith merges the remote's version with one from here. The result stays in memory until a move uses it.
func (c *comparison) mergeWith(v *store.View, ours repo.Hash, base skill.Folder) (merger, error) {
	folder, err := mendedIfPossible(v, c.skill.Name, ours)
	if err != nil {
		return merger{}, err
	}
	merged, conflicts, err := check.Merge(v.Git(), c.skill.Name, merge.Sides{Base: base, Ours: folder, Theirs: c.arriving}, repo.Markers)
	return merger{version{v.Repo().PutFolder(merged), merged}, conflicts}, err
}
