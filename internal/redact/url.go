package redact

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// isURL reports whether a word has a scheme, or starts with what can only be a server.
func isURL(word string) bool {
	host, _, _ := strings.Cut(word, "/")
	if host == "localhost" || strings.Contains(word, "://") {
		return true
	}
	return hasDigit(host) && pattern.Get(`:\d{2,5}$|^\d+(?:\.\d+){3}$`).MatchString(host)
}

// mayBeURL adds the words that start with a domain or a variable, as the paths of modules and files also do.
func mayBeURL(word string) bool {
	host, _, _ := strings.Cut(word, "/")
	return isURL(word) || strings.HasPrefix(host, "$") || strings.IndexByte(host, '.') > 0
}

// appendTokensInURL finds the segments that no person chose, in the word that begins at start and ends s.
func appendTokensInURL(spans []span, s string, start int) []span {
	followsID := false
	for start < len(s) {
		end := start
		for end < len(s) && isWordByte(s[end]) {
			end++
		}
		segment := s[start:end]
		isSegment := len(segment) >= minOpaque && start > 0 && s[start-1] == '/'
		if isSegment && (isToken(segment) || followsID && hasBothCases(segment[1:])) {
			spans = append(spans, span{start: start, end: end})
		}
		followsID, start = isSegment && isOpaque(segment), end+1
	}
	return spans
}

func isToken(segment string) bool {
	const hexOrUUID = `(?i)[0-9a-f]{20}|[0-9a-f]{8}(?:-[0-9a-f]{4}){4}`
	isLongRun := len(segment) >= minKeyLength && consistsOf(segment, digit|lowerCase|upperCase) && isOpaque(segment)
	return isLongRun || pattern.Get(hexOrUUID).MatchString(segment) || isScrambled(segment) || isRandom(segment)
}
