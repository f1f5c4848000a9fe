package screen

import (
	"slices"

	"github.com/retro/retro/cmd/internal/app"
)

// state is what has become of an item. It is also the key of its wording.
type state string

const (
	waiting  state = "waiting"
	approved state = "approved"
	rejected state = "rejected"
	settled  state = "settled" // somewhere else, or by another decision
)

type item struct {
	app.Proposal
	state state
}

// queue keeps every item in its place, decided or not, so that nothing moves under the selection.
type queue struct {
	items []*item
	at    int
}

func (q *queue) selected() *item { return q.items[q.at] }

func (q *queue) find(name string) int {
	return slices.IndexFunc(q.items, func(it *item) bool { return it.Name == name })
}

// update takes in what waits now. New arrivals go to the end.
func (q *queue) update(now []app.Proposal) {
	known := map[string]*item{}
	for _, it := range q.items {
		if known[it.Name] = it; it.state == waiting {
			it.state = settled
		}
	}
	for _, p := range now {
		it := known[p.Name]
		if it == nil {
			it = &item{}
			q.items = append(q.items, it)
		} else if it.Token == p.Token {
			p.Checks = it.Checks
		}
		*it = item{p, waiting}
	}
}

// advance selects the next item that waits, going round, and stays if there is none.
func (q *queue) advance() {
	for step := range q.items {
		if at := (q.at + 1 + step) % len(q.items); q.items[at].state == waiting {
			q.at = at
			return
		}
	}
}

func (q *queue) count(s state) (n int) {
	for _, it := range q.items {
		if it.state == s {
			n++
		}
	}
	return n
}
