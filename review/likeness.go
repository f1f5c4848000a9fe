package review

import (
	"maps"
	"strings"
	"unicode"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// docOf reads a SKILL.md as it was saved. One that is spoilt is all body.
func docOf(saved []byte) *skill.Doc {
	content := text.Decode(saved)
	doc, err := skill.Parse(content)
	if err != nil {
		return &skill.Doc{Body: string(content)}
	}
	return doc
}

// likeSameSkill is how alike two texts must be to count as versions of one skill.
const likeSameSkill = 0.5

// likeness is the share of two skills' wording that both have.
func likeness(a, b *skill.Doc) float64 {
	const telling = 16 // a shorter body says nothing by itself
	whole := sharedPhrases(a.Description+"\n"+a.Body, b.Description+"\n"+b.Body)
	if len(strings.TrimSpace(a.Body)) < telling {
		return whole
	}
	return max(whole, sharedPhrases(a.Body, b.Body))
}

// sharedPhrases compares pairs of words, so that it outlasts a reworded line or a rewrapped paragraph.
func sharedPhrases(a, b string) float64 {
	inA, inB, shared := phrasesIn(a), phrasesIn(b), 0
	for phrase := range inA {
		if inB[phrase] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(inA)+len(inB), 1))
}

// phrasesIn takes each Chinese character as a word, and leaves out markup, which all skills share.
func phrasesIn(s string) map[[2]string]bool {
	phrases, last := map[[2]string]bool{}, ""
	add := func(word string) {
		if word != "" {
			phrases[[2]string{last, word}], last = true, word
		}
	}
	for run := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		start := 0
		for at, r := range run {
			if unicode.Is(unicode.Han, r) {
				add(run[start:at])
				start = at
			}
		}
		add(run[start:])
	}
	return phrases
}

// revises reports whether p still says most of what a waiting proposal adds to the live skill. If not, it may be another session's.
func (v *View) revises(p, old *store.Proposal) bool {
	if p.From != "" && p.From == old.From {
		return true
	}
	live := v.phrasesOf(v.Skill(p.Name).Tree)
	added, now, kept := v.phrasesOf(old.Tree), v.phrasesOf(p.Tree), 0
	maps.DeleteFunc(added, func(phrase [2]string, _ bool) bool { return live[phrase] })
	for phrase := range added {
		if now[phrase] {
			kept++
		}
	}
	return float64(kept) >= likeSameSkill*float64(len(added))
}

// phrasesOf reads what a version's text files say, front matter apart.
func (v *View) phrasesOf(version repo.Hash) map[[2]string]bool {
	phrases := map[[2]string]bool{}
	for path, file := range v.FolderIfStored(version) {
		if path == skill.MainFile {
			doc := docOf(file.Data)
			maps.Copy(phrases, phrasesIn(doc.Description))
			maps.Copy(phrases, phrasesIn(doc.Body))
		} else if skill.IsText(file.Data) {
			maps.Copy(phrases, phrasesIn(string(file.Data)))
		}
	}
	return phrases
}
