package team

import (
	"slices"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// standing is all that decides what a sync does with one skill.
type standing struct {
	skill  *store.Skill
	link   store.Link
	purged bool
	// followed is set if the source is a followed repository, and unwanted if a person has rejected its skill as a whole.
	followed, unwanted bool
	// isAhead is set if the two are not joined, and the remote has moved on from just what is here.
	isAhead bool
	// theirs is the remote's content. incoming is that, and base the link's base, as they would be stored here.
	theirs, incoming, base repo.Hash
}

// step is what a sync does with one skill.
type step int

const (
	leave        step = iota
	moveBase          // both sides agree
	pairUp            // the remote has the same skill as another source, and is noted as its twin
	pull              // the remote's content goes live, or the skill goes as it has there
	push              // the reviewed content is sent
	pushRemoval       // the skill is taken off the remote
	mergeBoth         // it changed on both sides
	removedHere       // and changed there
	removedThere      // and changed here
	unlink            // it was removed there, and stays for another source
	nameClash         // two skills have the name
)

// passedOver reports whether the skill was forgotten, purged or unshared here alone, which never travels.
func (s standing) passedOver() bool {
	staysPurged := s.purged && !s.skill.Live()
	staysForgotten := s.wasForgottenHere() && s.link.Joined()
	return s.unwanted || s.link.State == store.Unshared || (staysForgotten || staysPurged) && !s.link.Leaving()
}

func (s standing) wasForgottenHere() bool { return s.skill.Forgotten() && s.skill.RemovedBy == "" }

// takesForgottenName reports whether the source's skill is another than the one that was forgotten here.
func (s standing) takesForgottenName() bool { return s.wasForgottenHere() && !s.link.Joined() }

// otherSources names those besides this one that the skill is one with.
func (s standing) otherSources() []string {
	return slices.DeleteFunc(s.skill.JoinedTo(), func(source string) bool { return source == s.link.Source })
}

// isOneSkill reports whether the source's content is a version of the skill here. With no base,
// sharing alone says so only if a mistake could not carry that content on to another source.
func (s standing) isOneSkill() bool {
	return s.link.Joined() && (!s.link.Base.IsZero() || s.skill.Live() && len(s.otherSources()) == 0)
}

// changedThere reports whether the remote has content that must be read.
func (s standing) changedThere() bool {
	return (s.theirs != s.link.Base || s.link.Disputed) && s.link.State != store.Erased
}

func (s standing) hasVersionFromHere() bool {
	return s.incoming == s.skill.Tree || s.incoming == s.skill.Approved
}

// mayBeAhead reports whether the remote's history is worth searching for the version that is here.
func (s standing) mayBeAhead() bool {
	isUndecided := s.link.State == "" || s.link.State == store.Twin
	return isUndecided && s.skill.Reviewed() && !s.theirs.IsZero() && s.theirs != s.skill.Tree
}

// unchangedHere reports whether the reviewed content is still what was last merged.
func (s standing) unchangedHere() bool {
	return s.skill.Approved == s.base || s.skill.Approved == s.link.Base
}

func (s standing) decide() step {
	switch {
	case s.passedOver():
		return leave
	case s.link.State == store.Erased && s.theirs.IsZero():
		return moveBase
	case s.link.State == store.Erased:
		return pushRemoval
	case !s.changedThere():
		return s.decideOutgoing()
	case s.skill.Live():
		return s.decideLive()
	case s.purged:
		return leave
	case s.theirs.IsZero():
		return moveBase
	case s.link.Leaving() && !s.link.Base.IsZero():
		return removedHere
	case s.takesForgottenName() && !s.followed && s.incoming == s.skill.Last:
		return leave
	}
	return pull
}

// decideOutgoing is for a skill that has not changed there.
func (s standing) decideOutgoing() step {
	switch {
	case s.link.Leaving() && !s.theirs.IsZero():
		return pushRemoval
	case s.link.State != store.Shared || !s.skill.Live():
		return leave
	case s.skill.Approved.IsZero() || s.unchangedHere():
		return leave
	}
	return push
}

// decideLive is for a skill that is live here and has changed there.
func (s standing) decideLive() step {
	sk, joined, isAnothersToo := s.skill, s.link.Joined(), len(s.otherSources()) > 0
	switch {
	case joined && s.incoming == sk.Approved:
		return moveBase
	case !joined && s.theirs.IsZero():
		return moveBase
	case s.theirs.IsZero() && isAnothersToo:
		return unlink
	case !joined && isAnothersToo && (s.isAhead || s.hasVersionFromHere()): // to join them would carry each remote's edits to the other
		return pairUp
	case s.incoming == sk.Tree || s.isAhead:
		return pull
	case s.link.State == store.Twin:
		return leave
	case joined && sk.Reviewed() && s.unchangedHere():
		return pull
	case sk.Untouched(): // the team's version replaces what nobody has looked at
		return pull
	case s.theirs.IsZero():
		return removedThere
	case !s.isOneSkill():
		return nameClash
	}
	return mergeBoth
}
