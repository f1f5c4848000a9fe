// Package redact removes secrets and personal details from text before it is stored.
package redact

import (
	"os"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// Mark stands where something was removed.
const Mark = "[redacted]"

type span struct {
	start, end int
	name       string
	trust      trust
}

// Text returns s without secrets, e-mail addresses and home folders.
func Text(s string) string {
	spans := append(scan(s, personal), randomWords(s)...)
	if len(spans) == 0 {
		return Home(s)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, sp := range spans {
		if sp.start >= done {
			out.WriteString(s[done:sp.start])
			out.WriteString(Mark)
		}
		done = max(done, sp.end)
	}
	return Home(out.String() + s[done:])
}

// Home writes anyone's home folder as "~".
func Home(s string) string {
	if dir, err := os.UserHomeDir(); err == nil && len(dir) > 1 {
		s = replaceFolder(s, strings.TrimRight(dir, `/\`))
	}
	if pattern.ContainsAny(s, `/home/|sers/|sers\`) {
		s = pattern.Get(anyonesHome).ReplaceAllString(s, "$1~")
	}
	return s
}

func replaceFolder(s, dir string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(s, dir)
		if !found {
			if out.Len() == 0 {
				return s
			}
			return out.String() + s
		}
		out.WriteString(before)
		if after != "" && isWordByte(after[0]) || before != "" && isWordByte(before[len(before)-1]) {
			out.WriteString(dir)
		} else {
			out.WriteString("~")
		}
		s = after
	}
}

// Finding is a secret in text that a person wrote.
type Finding struct {
	Line int
	Kind string
}

// Find lists the secrets in s. Unlike Text it lets placeholders and examples
// pass, because a finding blocks an approval.
func Find(s string) []Finding {
	spans := scan(s, likely)
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	var found []Finding
	line, counted := 1, 0
	for _, sp := range spans {
		line, counted = line+strings.Count(s[counted:sp.start], "\n"), sp.start
		if looksReal(s[sp.start:sp.end], sp.trust) && (found == nil || found[len(found)-1].Line != line) {
			found = append(found, Finding{line, sp.name})
		}
	}
	return found
}

func looksReal(value string, t trust) bool {
	if t == certain {
		return !pattern.ContainsAny(pattern.Lower(value), "xxxxxx|your|...") && strings.ContainsAny(value, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	}
	value = strings.TrimRight(value, "`.")
	return len(value) >= 7 && strings.ContainsAny(value, "0123456789") && !strings.Contains(value, " ") &&
		strings.Trim(value, "0123456789._-") != "" && !pattern.Get(placeholder).MatchString(value)
}

func scan(s string, upTo trust) []span {
	var spans []span
	lower := pattern.Lower(s)
	if strings.Contains(s, "PRIVATE KEY") {
		for _, m := range pattern.Get(privateKey).FindAllStringIndex(s, -1) {
			spans = append(spans, span{m[0], m[1], "private key", certain})
		}
	}
	for _, r := range rules {
		if r.trust > upTo {
			continue
		}
		for start, end := range pattern.Lines(lower, r.needles) {
			for _, m := range pattern.Get(r.pattern).FindAllStringSubmatchIndex(s[start:end], -1) {
				for g := 2; g < len(m); g += 2 {
					if m[g] < 0 {
						continue
					}
					from := start + m[g]
					if secret := strings.TrimSpace(s[from : start+m[g+1]]); !isReference(secret) && !isTestVerdict(s[start:from]) {
						spans = append(spans, span{from, from + len(secret), r.name, r.trust})
					}
					break
				}
			}
		}
	}
	return spans
}

// isReference reports whether a value only says where the secret is kept.
func isReference(value string) bool {
	name := strings.Trim(value, "${}")
	return value == Mark || value == "…" || strings.HasPrefix(value, "$") && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

func isTestVerdict(before string) bool { return strings.HasSuffix(before, "--- PASS: ") }

// randomWords finds long runs that switch between digits and both letter
// cases as often as a generated key does and a name or a hex id does not.
func randomWords(s string) []span {
	var spans []span
	for start := 0; start < len(s); start++ {
		end, switches, seen, last := start, 0, 0, 0
		for ; end < len(s) && (isWordByte(s[end]) || s[end] == '+' || s[end] == '/'); end++ {
			class := classOf(s[end])
			if class != 0 && last != 0 && class != last && (last != upperCase || class != lowerCase) {
				switches++
			}
			seen, last = seen|class, class
		}
		if n := end - start; n >= 24 && seen == digit|lowerCase|upperCase && switches*4 >= n {
			spans = append(spans, span{start: start, end: end})
		}
		start = end
	}
	return spans
}

const (
	digit = 1 << iota
	lowerCase
	upperCase
)

func classOf(c byte) int {
	switch {
	case '0' <= c && c <= '9':
		return digit
	case 'a' <= c && c <= 'z':
		return lowerCase
	case 'A' <= c && c <= 'Z':
		return upperCase
	}
	return 0
}

func isWordByte(c byte) bool { return classOf(c) != 0 || c == '_' || c == '-' }
