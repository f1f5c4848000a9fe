package redact

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// pastGaps finds the values that line breaks and markup part from their labels.
// Each is judged as if it followed on the label's line, so no rule needs to know a layout.
func pastGaps(s string) (spans []span) {
	const (
		noun      = `(?i)` + passwordNoun + `|` + keyNoun
		labelEnd  = `(?:\bis\b|[:：=是为]|` + passwordNoun + `|` + keyNoun + `)`
		fence     = "(?:```+|~~~+)[a-z]*[ \t\r]*\n"
		gap       = `((?:` + fence + `|\n[ \t]*(?:[-+•]|\d\.) |[\s\p{Zs}:：*>` + "`" + `]|</?[a-z]{1,6}/?>)+)`
		endsAlone = "^[ \t\r*`.;?]*(?:$|\n|</)"
	)
	if !pattern.ContainsAny(pattern.Lower(s), nounHints) {
		return nil
	}
	for _, m := range pattern.Get(`(?i)`+labelEnd+gap).FindAllStringSubmatchIndex(s, -1) {
		label, between, at := leadUpTo(s, m[2]), s[m[2]:m[3]], m[3]
		label = label[strings.LastIndexByte(label, '\n')+1:]
		if !strings.ContainsAny(between, "\n:：") || !pattern.Get(noun).MatchString(label) {
			continue
		}
		if label = strings.TrimRight(label, " "); !strings.HasSuffix(pattern.Lower(label), " is") {
			label = strings.TrimRight(label, ":：=") + ":"
		}
		line, _, _ := strings.Cut(s[at:min(at+maxValueBelow, len(s))], "\n")
		line, _, _ = strings.Cut(line, "</")
		joined := label + " " + strings.TrimRight(line, "*\r ")
		for _, sp := range secretsInLines(joined) {
			opensLine := sp.start >= len(label) && strings.Trim(joined[len(label):sp.start], ` "'“`) == ""
			if !opensLine {
				continue
			}
			value := joined[sp.start:sp.end]
			sp.start, sp.end = sp.start+at-len(label)-1, sp.end+at-len(label)-1
			// Under a heading or a key, a sentence or another key is as likely as a value.
			isAlone := strings.Contains(between, "\n") && pattern.Get(endsAlone).MatchString(s[sp.end:min(sp.end+nameReach, len(s))])
			if !strings.HasSuffix(value, ":") && (isAlone || hasDigit(value) || isSplitBySymbol(value) || sp.start > at) {
				spans = append(spans, sp)
			}
		}
	}
	return spans
}

const maxValueBelow = 1000
