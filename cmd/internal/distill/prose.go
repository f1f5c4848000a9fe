package distill

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
)

// A cue is a turn of phrase with which people state what lasts. Its phrases are whole words, or any run of Chinese.
type cue struct {
	worth   float64 // the logarithm of how much likelier it makes a rule
	phrases string
}

var (
	ruleCue = cue{1.5, "always|never|from now on|in future|in the future|going forward|next time|remember|every time|each time|whenever|" +
		"i told you|i said|you keep|as a rule|by default|convention|claude md|agents md|总是|永远|每次|以后|今后|记住|一律|务必|禁止|说过|规范"}
	correctionCue = cue{0.4, "don't|dont|do not|stop|no|nope|instead|rather|wrong|shouldn't|should not|not|avoid|why did you|why are you|you forgot|" +
		"you didn't|you did not|revert|undo|wait|不要|别|不对|不是|不用|不能|错了|而是|改用|为什么"}
	cues = []cue{
		ruleCue, correctionCue,
		{0.3, "we use|we have|we don't|we do not|we want|we prefer|i prefer|i want|i like|i don't|i use|i'm on|i am on|our|this repo|this project|this machine|我们|这个项目|我喜欢|我用"},
		{0.4, "make sure|ensure|must|should|need to|have to|only|keep|prefer|必须|应该|确保|只|保持"},
		{0.5, "before|after|first|when you|ask|之前|之后|先"},
		{0.4, "use|using|run|用|运行"},
		{0.3, "test|tests|lint|commit|commits|branch|pr|push|changelog|docs|comment|comments|测试|提交|分支|文档|注释"},
	}
)

// spaced returns the words of s in lower case, with one space around each.
func spaced(s string) string {
	s = strings.ReplaceAll(strings.ToLower(s), "’", "'")
	return " " + strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !isInWord(r) && r != '\'' }), " ") + " "
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(s string) bool { return strings.ContainsFunc(s, isInWord) }

func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

func (c cue) isIn(spacedWords string) bool {
	for phrase := range strings.SplitSeq(c.phrases, "|") {
		if phrase[0] <= unicode.MaxASCII {
			phrase = " " + phrase + " "
		}
		if strings.Contains(spacedWords, phrase) {
			return true
		}
	}
	return false
}

func cueWorth(s string) (worth float64) {
	words := spaced(s)
	for _, c := range cues {
		if c.isIn(words) {
			worth += c.worth
		}
	}
	return worth
}

const fillers = "a an the and or but so to of in on at for with it it's its this that these is are be was i we you me my our your can could would will " +
	"please pls let let's lets now then also just do did ok okay yes yeah yep y sure go ahead continue proceed thanks thank great good cool nice 好 好的 继续 是 是的 可以 谢谢"

// termsOf lists, in order, the words that carry meaning. Of Chinese and Japanese it takes each pair of characters.
func termsOf(s string) (terms []string) {
	for word := range strings.FieldsSeq(spaced(s)) {
		switch runes := []rune(word); {
		case pattern.OneOf(word, fillers):
		case len(runes) > 2 && slices.ContainsFunc(runes, isUnspaced):
			for i := range len(runes) - 1 {
				terms = append(terms, string(runes[i:i+2]))
			}
		default:
			terms = append(terms, cmp.Or(strings.TrimSuffix(word, "s"), word))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// wordingOf is the same for two texts only if nothing but manners tells them apart. A flag keeps its case.
func wordingOf(s string) string {
	var words []string
	for word := range strings.FieldsSeq(strings.TrimRight(s, " .!?。！？")) {
		if word = strings.Trim(word, ",，`"); !strings.HasPrefix(word, "-") {
			word = strings.ToLower(word)
		}
		if !pattern.OneOf(word, "please pls the") {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// overlap is the share of all their terms that two sorted lists have in common.
func overlap(a, b []string) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		order := strings.Compare(a[i], b[j])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			i++
		}
		if order >= 0 {
			j++
		}
	}
	return float64(shared) / float64(max(1, len(a)+len(b)-shared))
}

// termsSetAgainst lists the terms that a text rules out or puts second, as "npm" in "use pnpm, not npm".
func termsSetAgainst(s string) []string {
	const contrast = `(?i)(?:\b(?:not|never|no|dont|avoid|stop|instead of|rather than|over|before)\b|n['’]t\b|不要|不用|不能|不是|禁止|别)([^,;，；。]*?)(?:[,;，；。]|\.\s|$)`
	var against []string
	for _, m := range pattern.Get(contrast).FindAllStringSubmatch(text.OneLine(s), -1) {
		against = append(against, m[1])
	}
	return termsOf(strings.Join(against, " "))
}

// A gist is what two texts are compared by, if their wording may differ.
type gist struct{ terms, against []string }

func gistOf(s string) gist { return gist{termsOf(s), termsSetAgainst(s)} }

// resembles reports whether two texts have that share of their terms in common, and neither asks for what the other rules out.
func (g gist) resembles(other gist, share float64) bool {
	return overlap(g.terms, other.terms) >= share && !g.rulesOutPartOf(other) && !other.rulesOutPartOf(g)
}

func (g gist) rulesOutPartOf(other gist) bool {
	return slices.ContainsFunc(g.against, func(term string) bool {
		return slices.Contains(other.terms, term) && !slices.Contains(other.against, term)
	})
}

func sentencesOf(s string) (sentences []string) {
	ended := pattern.Get(`\b(?:e\.g|i\.e)\. +|[^.][.!?] +|[。！？]`).ReplaceAllStringFunc(s, func(end string) string {
		if isAbbreviation := strings.Count(end, ".") > 1; isAbbreviation {
			return end
		}
		return end + "\n"
	})
	for line := range strings.Lines(ended) {
		if line = text.OneLine(line); line != "" {
			sentences = append(sentences, line)
		}
	}
	return sentences
}

// excerpt folds s into one line. If that is too long, it keeps the sentences that open it and those that most sound like rules.
func excerpt(s string, limit int) string {
	if line := text.OneLine(s); len(line) <= limit {
		return line
	}
	const openingSentences = 2
	var parts []*item
	sentences := sentencesOf(s)
	for i, sentence := range sentences {
		sentence = text.Cut(sentence, limit*2/3)
		part := &item{time: int64(i), worth: cueWorth(sentence), lines: []string{sentence}}
		if i < openingSentences {
			part.worth += correctionCue.worth / float64(i+1)
		}
		if part.worth > 0 {
			parts = append(parts, part)
		}
	}
	var out strings.Builder
	next := int64(0)
	for _, part := range inTimeOrder(choose(parts, limit)) {
		if part.time != next {
			out.WriteString("… ")
		}
		out.WriteString(part.lines[0] + " ")
		next = part.time + 1
	}
	if next < int64(len(sentences)) {
		out.WriteString("…")
	}
	return strings.TrimSpace(out.String())
}

// tail shortens s to its last n bytes, from the start of a word if there is one near.
func tail(s string, n int) string {
	if len(s) <= n {
		return s
	}
	s = strings.ToValidUTF8(s[len(s)-n:], "")
	if at := strings.IndexByte(s, ' '); at >= 0 && at < n/4 {
		s = s[at:]
	}
	return "…" + s
}

func looksLikeFile(word string) bool {
	return pattern.Get(`^[\w.][\w./-]*\w\.[A-Za-z]\w{0,7}$`).MatchString(word)
}
