package distill

import (
	"fmt"
	"maps"
	"slices"

	"github.com/retro/retro/internal/text"
)

// A topic is a hash of what an item is about: a kind of failure, a habit or one prompt.
type topic = string

func hashTopic(parts ...string) topic { return text.Hash(12, parts...) }

func (p *prompt) topic() topic { return hashTopic("prompt", fmt.Sprint(p.id)) }

// backlog knows what no request has carried yet: all that came after Covered, and the topics that did not fit before.
type backlog struct {
	covered Covered
	unsent  map[topic]bool
	// met holds the unsent topics that this history has, and sessions where they come from.
	met      map[topic]bool
	sessions map[string]bool
}

func newBacklog(m Material) *backlog {
	b := &backlog{covered: m.Covered, unsent: map[topic]bool{}, met: map[topic]bool{}, sessions: map[string]bool{}}
	for _, t := range m.Unsent {
		b.unsent[t] = true
	}
	return b
}

// isDue reports whether something that happened is still to be sent.
func (b *backlog) isDue(m mark, about topic) bool {
	if b.unsent[about] {
		b.met[about], b.sessions[m.session] = true, true
	}
	return b.unsent[about] || b.covered.isNew(m)
}

func (b *backlog) drawsOn(t *Transcript) bool {
	return b.sessions[t.Session] || b.covered.isNew(mark{time: t.End, session: t.Session})
}

// after returns what is unsent once a request has gone without those items. A topic of sessions that were not read this time stays.
func (b *backlog) after(leftOut []*item) []topic {
	unsent := slices.DeleteFunc(slices.Collect(maps.Keys(b.unsent)), func(t topic) bool { return b.met[t] })
	for _, it := range leftOut {
		unsent = append(unsent, it.topics...)
	}
	slices.Sort(unsent)
	return slices.Compact(unsent)
}
