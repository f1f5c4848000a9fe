package redact

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

const (
	minKeyLength = 24
	minHexLength = 32

	// How far from a key its name may stand.
	reachBefore = 100
	reachAfter  = 60

	nameOfSecret = `(?i)` + secretName + `\b|\bkey\b|密码|密钥|令牌`
	notSecret    = "public|sha1|sha256|sha512|hash|commit|fingerprint|checksum|idempoten"
)

// namedKeys finds generated keys that stand near a secret's name, whatever syntax or prose lies between.
func namedKeys(s string) (spans []span) {
	// Every word of a key's length lies on one of these offsets.
	for at := minKeyLength - 1; at < len(s); at += minKeyLength {
		start, end := at, at
		for start > 0 && classOf(s[start-1]) != 0 {
			start--
		}
		for end < len(s) && classOf(s[end]) != 0 {
			end++
		}
		if before := s[max(start-reachBefore, 0):start]; isGenerated(s[start:end], before) && isNamed(before, s[end:min(end+reachAfter, len(s))]) {
			spans = append(spans, span{start, end, "key beside a secret's name", likely})
		}
		at = end
	}
	return spans
}

// isNamed judges a word by the text before it and the rest of its line.
func isNamed(before, after string) bool {
	after, _, _ = strings.Cut(after, "\n")
	// Inside a path, an id or encoded data it is no value of its own.
	if strings.ContainsAny(before[max(len(before)-1, 0):], "/+_.") || strings.ContainsAny(after[:min(len(after), 1)], "/+") {
		return false
	}
	ownLine := before[strings.LastIndex(before, "\n")+1:] + after
	return !pattern.ContainsAny(pattern.Lower(ownLine), notSecret) && pattern.Get(nameOfSecret).MatchString(before+" "+after)
}

// isGenerated takes hex for a key only as a value. In prose it is a commit or a page.
func isGenerated(word, before string) bool {
	if len(word) < minKeyLength {
		return false
	}
	isHex := len(word) >= minHexLength && strings.Trim(word, "0123456789abcdef") == ""
	if isHex {
		return pattern.Get(`(?:["'=]|:-|[:=] )$`).MatchString(before)
	}
	return len(randomWords(word)) > 0
}
