package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// loop is a "for" over words that the line shows.
type loop struct {
	variable string
	items    []string
}

const maxLoopItems = 100

// loopOf returns nil for any other command.
func (l *Line) loopOf(cmd syntax.Command) *loop {
	clause, isFor := cmd.(*syntax.ForClause)
	if !isFor || !l.inFull {
		return nil
	}
	words, overWords := clause.Loop.(*syntax.WordIter)
	if !overWords {
		return nil
	}
	found := &loop{variable: words.Name.Value}
	for _, item := range words.Items[:min(len(words.Items), maxLoopItems)] {
		found.items = append(found.items, l.unquoted(item.Parts, &Command{}))
	}
	return found
}

// InEachRound returns what the words come to in the rounds of the loop that the run is in, if it is in one.
func (r Run) InEachRound(words []string) (all []string) {
	if r.loop == nil {
		return words
	}
	for _, word := range words {
		if !strings.Contains(word, "$") {
			all = append(all, word)
			continue
		}
		for _, item := range r.loop.items {
			all = append(all, variables{r.loop.variable: item}.fill(word))
		}
	}
	return all
}
