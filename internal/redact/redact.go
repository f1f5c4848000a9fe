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
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); i++ {
		if c := s[i]; c != '/' && c != '\\' {
			continue
		}
		if start, end := homeAt(s, i); end > 0 && start >= done {
			out.WriteString(s[done:start] + "~")
			done, i = end, end-1
		}
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

// homeAt returns the extent of /home/NAME, /Users/NAME or C:\Users\NAME, given the separator before its first folder.
func homeAt(s string, at int) (start, end int) {
	const separators = `/\`
	rest := s[at+1:]
	folder := len("users")
	if strings.HasPrefix(rest, "home/") {
		folder = len("home")
	} else if len(rest) <= folder || !strings.EqualFold(rest[:folder], "users") || !strings.Contains(separators, rest[folder:folder+1]) {
		return 0, 0
	}
	name := strings.TrimLeft(rest[folder:], separators)
	length := strings.IndexAny(name, " \t\r\n/\\:\"'`,;)")
	if length < 0 {
		length = len(name)
	}
	before := s[:at]
	if drive := strings.TrimRight(before, `\`); folder == len("users") && len(drive) > 1 && drive[len(drive)-1] == ':' && classOf(drive[len(drive)-2]) > digit {
		before = strings.TrimSuffix(drive[:len(drive)-2], "/")
	} else if folder == len("users") && len(before) > 1 && before[len(before)-2] == '/' { // /c/Users and /mnt/c/Users
		before = strings.TrimSuffix(before[:len(before)-2], "/mnt")
	}
	inPath := before != "" && (isWordByte(before[len(before)-1]) || strings.ContainsAny(before[len(before)-1:], `.~/\}`)) && !strings.HasSuffix(before, "file://")
	if length == 0 || inPath && !strings.HasSuffix(before, "\\n") && !strings.HasSuffix(before, " -I") {
		return 0, 0
	}
	return len(before), len(s) - len(name) + length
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
	if strings.Contains(s, "PRIVATE KEY") {
		for _, m := range pattern.Get(privateKey).FindAllStringIndex(s, -1) {
			spans = append(spans, span{m[0], m[1], "private key", certain})
		}
	}
	if strings.Contains(s, " value:") { // the one shape that spans two lines
		for _, m := range pattern.Get(namedValue).FindAllStringSubmatchIndex(s, -1) {
			spans = append(spans, span{m[2], m[3], "secret in an assignment", likely})
		}
	}
	t := pattern.NewText(s)
	for i, needles := range ruleNeedles() {
		if r := &rules[i]; r.trust <= upTo {
			t.Lines(needles, func(start, end int) bool {
				if r.worth == nil || r.worth(t.Lower[start:end]) {
					spans = r.find(spans, s[:end], start)
				}
				return true
			})
		}
	}
	return spans
}

var ruleNeedles = pattern.Table(rules, func(r rule) string { return r.needles })

// find adds the secrets in the line of s that begins at start.
func (r *rule) find(spans []span, s string, start int) []span {
	for _, m := range pattern.Get(r.pattern).FindAllStringSubmatchIndex(s[start:], -1) {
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
	return spans
}

// assigns and hasFlag spare the two slowest patterns the many lines that only mention a key or a test that passes.
func assigns(line string) bool {
	for i := range len(line) {
		if line[i] == ':' || line[i] == '=' || strings.HasPrefix(line[i:], "：") {
			name := strings.TrimRight(line[:i], ` "'\]`+"\t")
			if pattern.ContainsAny(name[max(len(name)-32, 0):], strings.Replace(secretNeedles, "=", "", 1)) {
				return true
			}
		}
	}
	return false
}

func isMarkup(line string) bool {
	return strings.Contains(line, "</") || strings.Contains(line, "value")
}

func hasFlag(line string) bool {
	for word := range strings.FieldsSeq(line) {
		if word[0] == '-' && pattern.ContainsAny(word, secretNeedles) || strings.HasSuffix(word, "set") || strings.HasSuffix(word, "setx") {
			return true
		}
	}
	return false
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
