package distill

import (
	"cmp"
	"slices"
)

// item is one piece of a request, which goes in whole or not at all.
type item struct {
	time   int64
	worth  float64
	lines  []string
	topics []topic // of an item of evidence
}

func (it *item) size() int {
	const id, indent = len("[e999] "), len("  \n")
	bytes := id
	for _, line := range it.lines {
		bytes += len(line) + indent
	}
	return bytes
}

func sizeOf(items []*item) (bytes int) {
	for _, it := range items {
		bytes += it.size()
	}
	return bytes
}

// ranked puts the worthiest first, and of equals the latest.
func ranked(items []*item) []*item {
	return slices.SortedStableFunc(slices.Values(items), func(a, b *item) int { return cmp.Or(cmp.Compare(b.worth, a.worth), cmp.Compare(b.time, a.time)) })
}

// choose returns the worthiest items that fit.
func choose(items []*item, room int) (chosen []*item) {
	for _, it := range ranked(items) {
		if size := it.size(); size <= room {
			chosen, room = append(chosen, it), room-size
		}
	}
	return chosen
}

func inTimeOrder(items []*item) []*item {
	slices.SortStableFunc(items, func(a, b *item) int { return cmp.Compare(a.time, b.time) })
	return items
}

// section is one kind of item, with its claim on the budget.
type section struct {
	name    string // as the template knows it
	share   int
	citable bool
	items   []*item
}

// fit cuts each section to its share of the room. What one does not need goes to the others.
func fit(sections []*section, room int) (leftOut []*item) {
	byNeed, shares := slices.Clone(sections), 0
	slices.SortStableFunc(byNeed, func(a, b *section) int { return cmp.Compare(sizeOf(a.items)*b.share, sizeOf(b.items)*a.share) })
	for _, s := range sections {
		shares += s.share
	}
	for _, s := range byNeed {
		chosen := inTimeOrder(choose(s.items, room*s.share/shares))
		if s.citable {
			leftOut = append(leftOut, slices.DeleteFunc(s.items, func(it *item) bool { return slices.Contains(chosen, it) })...)
		}
		s.items, room, shares = chosen, room-sizeOf(chosen), shares-s.share
	}
	return leftOut
}
