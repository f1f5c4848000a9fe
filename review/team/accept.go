package team

import (
	"cmp"

	"github.com/retro/retro/review/store"
)

// Accept returns a skill's record for when a person approves content from a source.
//
// A skill that takes another's name does not take its place on other remotes: that would send it there unasked.
func Accept(tx *store.Tx, sk *store.Skill, record store.Record, p *store.Proposal) store.Record {
	was := standing{skill: sk, link: sk.Link(p.SourceName())}
	link := record.Link(p.SourceName())
	link.Base, link.Path = p.Theirs, cmp.Or(p.Path, link.Path)
	isSameSkill := was.link.Joined() && (sk.Live() || !was.link.Base.IsZero())
	switch others := was.otherSources(); {
	case p.Tree == sk.Tree: // to keep one's own skill in a clash of names does not share it
	case isSameSkill:
		link.State = store.Shared
	case sk.Live() && len(others) > 0 && p.Edited:
		record.Links = sk.LinksApart()
		tx.Notify("%s may now hold text from both %s and %s, so it is shared with neither; \"retro share %[1]s --to REMOTE\" sends it", sk.Name, listed(others), link.Source)
	default:
		record.Links, link.State = sk.LinksApart(), store.Shared
	}
	record.SetLink(link)
	return record
}

// AcceptRemoval is Accept for a proposal that holds nothing.
func AcceptRemoval(record store.Record, p *store.Proposal) store.Record {
	record.SetLink(store.Link{Source: p.SourceName(), State: store.Withdrawn, Base: p.Theirs, Path: p.Path})
	return record
}
