package team

import (
	"cmp"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Accept returns a skill's record for when a person approves content from a source.
//
// A skill that takes another's name does not take its place on other remotes: that would send it there unasked.
func Accept(tx *store.Tx, sk *store.Skill, record store.Record, p *store.Proposal) store.Record {
	was := standing{skill: sk, link: sk.Link(p.SourceName())}
	link := record.Link(p.SourceName())
	link.Base, link.Path, link.Disputed = p.Theirs, cmp.Or(p.Path, link.Path), false
	joined := joinedState(tx.View, p)
	isSameSkill := was.isOneSkill()
	switch others := was.otherSources(); {
	case p.Tree == sk.Tree: // to keep one's own skill in a clash of names does not share it
	case isSameSkill:
		link.State = joined
	case sk.Live() && len(others) > 0 && p.Edited:
		record.Links, link.State = sk.LinksApart(), store.Apart
		tx.Notify("team.may-now-hold-text", sk.Name, listed(others), link.Source)
	default:
		record.Links, link.State = sk.LinksApart(), joined
	}
	if !sk.Live() && !isSameSkill {
		record.Origin, record.Note, record.From, record.Copied, record.Learned = store.Team, false, "", repo.Hash{}, store.Learned{}
	}
	record.SetLink(link)
	record.RolledBack = repo.Hash{}
	return record
}

// AcceptRemoval is Accept for a proposal that holds nothing.
func AcceptRemoval(v *store.View, record store.Record, p *store.Proposal) store.Record {
	link := store.Link{Source: p.SourceName()}
	if joinedState(v, p) == store.Shared {
		link.State, link.Base, link.Path = store.Withdrawn, p.Theirs, p.Path
	}
	record.SetLink(link)
	return record
}

func joinedState(v *store.View, p *store.Proposal) store.LinkState {
	if from, _ := v.Team().Remote(p.SourceName()); from.Followed {
		return store.Followed
	}
	return store.Shared
}
