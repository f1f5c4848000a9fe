package distill

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
)

const codeSpan = "`+([^`]+)`+"

// ungrounded lists the commands, flags and paths of a lesson that the request never quoted.
func (r *Request) ungrounded(v Verdict) (missing []string) {
	var claims []string
	advice := v.advice()
	for _, span := range pattern.Get(codeSpan).FindAllStringSubmatch(advice, -1) {
		claims = append(claims, claimsIn(span[1])...)
	}
	for word := range strings.FieldsSeq(pattern.Get(codeSpan).ReplaceAllString(advice, " ")) {
		if word = strings.TrimRight(strings.Trim(word, `"'(),;:`), ".!?"); isFlagOrPath(word) {
			claims = append(claims, word)
		}
	}
	for _, t := range v.Triggers.When {
		if t.Kind == trigger.Run {
			claims = append(claims, claimsIn(t.Text)...)
		}
	}
	for _, claim := range claims {
		if shown := text.Code(claim); !r.quotes(claim) && !slices.Contains(missing, shown) {
			missing = append(missing, shown)
		}
	}
	return missing
}

// claimsIn picks from code each command's program with its subcommand, and the flags and paths.
func claimsIn(code string) (claims []string) {
	code = pattern.Get(`\S*<[^<>]*>\S*|\S*(?:[*…{]|\.\.\.)\S*`).ReplaceAllString(code, " ? ") // placeholders and patterns
	for _, command := range strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune("|&;\n", r) }) {
		if name := pattern.Get(`^\s*([A-Za-z][\w-]*(?: (?:run )?[a-z][\w:-]*)?)(?:\s|$)`).FindStringSubmatch(command); name != nil && !isKeyword(name[1]) {
			claims = append(claims, name[1])
		}
		for word := range strings.FieldsSeq(command) {
			if word, _, _ = strings.Cut(strings.Trim(word, `"'(),`), "="); isFlagOrPath(word) {
				claims = append(claims, word)
			}
		}
	}
	return claims
}

// isKeyword reports whether code opens with a word of a programming language, and so names no program.
func isKeyword(code string) bool {
	const keywords = "if else elif for while do switch case match select default return break continue try catch except finally raise throw defer with async await yield " +
		"let const var fn func function def class struct enum interface type impl trait pub mut use import from new as in is not any unknown nil null None true false unsafe"
	first, _, _ := strings.Cut(code, " ")
	return pattern.OneOf(first, keywords)
}

// isFlagOrPath passes over the likes of "and/or" and "e.g.".
func isFlagOrPath(word string) bool {
	return pattern.Get(`^(?:--?[A-Za-z][\w-]*|[.~]?/[\w./-]+|[\w.-]+/[\w.-]*/[\w./-]*|[\w.-]+/|[\w./-]+\w\.[a-z]{2,5})$`).MatchString(word)
}

func (r *Request) quotes(claim string) bool {
	claim = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(claim), "./"), "/")
	continuesWord := func(b byte) bool { return b == '-' || b == '_' || 'a' <= b && b <= 'z' }
	for from := 0; claim != ""; {
		at := strings.Index(r.quoted[from:], claim)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(claim)
		startsWord := start == 0 || claim[0] == '/' || !continuesWord(r.quoted[start-1])
		if startsWord && (end == len(r.quoted) || !continuesWord(r.quoted[end])) {
			return true
		}
		from = start + 1
	}
	return true
}
