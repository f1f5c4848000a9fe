package app

import (
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
)

// Match is a live skill that a search found.
type Match struct {
	Name string `json:"name"`
	Line string `json:"line"` // the one with the most of the words
}

const maxMatchedLine = 120

// Search lists the live skills that hold every word, in any case, in their scope or any of their files.
func (a App) Search(query string) ([]Match, error) {
	words := strings.Fields(strings.ToLower(query))
	return read(a, func(v *review.View) ([]Match, error) {
		matches := []Match{}
		for _, sk := range v.LiveSkills() {
			if line, found := findWords(words, sk.Name+" "+v.Resolve(sk.Scope), v.FolderIfStored(sk.Tree)); found {
				matches = append(matches, Match{sk.Name, text.Cut(text.OneLine(line), maxMatchedLine)})
			}
		}
		return matches, nil
	})
}

func findWords(words []string, title string, folder skill.Folder) (bestLine string, foundAll bool) {
	found, most := map[string]bool{}, 0
	countIn := func(line string) (n int) {
		line = strings.ToLower(line)
		for _, word := range words {
			if strings.Contains(line, word) {
				found[word], n = true, n+1
			}
		}
		return n
	}
	most = countIn(title)
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		if data := folder[file].Data; skill.IsText(data) {
			for line := range strings.Lines(string(data)) {
				if n := countIn(line); n > most {
					bestLine, most = line, n
				}
			}
		}
	}
	return bestLine, !slices.ContainsFunc(words, func(word string) bool { return !found[word] })
}
