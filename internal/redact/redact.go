// Package redact removes secrets and personal details from text before it is stored.
package redact

import (
	"os"
	"path/filepath"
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
	t := pattern.NewText(s)
	return Home(masked(s, slices.Concat(scan(t, personal, anyLine), randomWords(s), behindMarkup(t))))
}

func masked(s string, spans []span) string {
	if len(spans) == 0 {
		return s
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
	return out.String() + s[done:]
}

// Home writes anyone's home folder as "~".
func Home(s string) string {
	if dir, err := os.UserHomeDir(); err == nil && len(dir) > 1 {
		dir = strings.TrimRight(dir, `/\`)
		if s = replaceFolder(s, dir); filepath.ToSlash(dir) != dir { // Windows takes either separator
			s = replaceFolder(s, filepath.ToSlash(dir))
		}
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
	if folder == len("users") {
		before = withoutDrive(before)
	}
	if length == 0 || endsInsidePath(before) {
		return 0, 0
	}
	return len(before), len(s) - len(name) + length
}

// withoutDrive removes a closing "C:", "/c" or "/mnt/c".
func withoutDrive(s string) string {
	drive, hasColon := strings.CutSuffix(strings.TrimRight(s, `\`), ":")
	endsInLetter := drive != "" && classOf(drive[len(drive)-1]) > digit
	switch {
	case hasColon && endsInLetter:
		return strings.TrimSuffix(drive[:len(drive)-1], "/")
	case len(s) > 1 && s[len(s)-2] == '/':
		return strings.TrimSuffix(s[:len(s)-2], "/mnt")
	}
	return s
}

// endsInsidePath reports whether a separator after s would continue a path, and not begin one.
func endsInsidePath(s string) bool {
	for _, opener := range []string{"file://", `\n`, " -I"} {
		if strings.HasSuffix(s, opener) {
			return false
		}
	}
	return endsInWord(s) || strings.ContainsAny(s[max(len(s)-1, 0):], `.~/\}`)
}

func endsInWord(s string) bool   { return s != "" && isWordByte(s[len(s)-1]) }
func startsInWord(s string) bool { return s != "" && isWordByte(s[0]) }

// NamesFolder reports whether s holds the folder's path, and not just a part of a longer one.
func NamesFolder(s, dir string) bool { return len(dir) > 1 && replaceFolder(s, dir) != s }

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
		if endsInWord(before) || startsInWord(after) {
			out.WriteString(dir)
		} else {
			out.WriteString("~")
		}
		s = after
	}
}

// assignmentsOverLines are the shapes that a rule cannot match, since it sees one line.
var assignmentsOverLines = []struct{ needle, pattern string }{{" value:", namedValue}, {`variable "`, variableDefault}}

func anyLine(string) bool { return true }

// scan runs the rules. Those that go by a value's place read only the lines that are worth it.
func scan(t *pattern.Text, upTo trust, isWorthReading func(line string) bool) (spans []span) {
	s := t.Raw
	if strings.Contains(s, "PRIVATE KEY") {
		for _, m := range pattern.Get(privateKey).FindAllStringIndex(s, -1) {
			spans = append(spans, span{m[0], m[1], privateKeyKind, certain})
		}
	}
	for _, shape := range assignmentsOverLines {
		if upTo < likely || !strings.Contains(s, shape.needle) {
			continue
		}
		for _, m := range pattern.Get(shape.pattern).FindAllStringSubmatchIndex(s, -1) {
			spans = append(spans, span{m[2], m[3], "secret in an assignment", likely})
		}
	}
	lines := make([]span, 0, 32) // on the stack
	searchedFor := ""
	for i, needles := range ruleNeedles() {
		r := &rules[i]
		if r.trust > upTo {
			continue
		}
		if r.needles != searchedFor { // neighbours with the same needles share one search
			lines, searchedFor = appendLines(lines[:0], t, needles), r.needles
		}
		for _, at := range lines {
			line := t.Lower[at.start:at.end]
			suitsRule := r.worth == nil || r.worth(line)
			if suitsRule && (r.trust == certain || isWorthReading(line)) {
				spans = r.find(spans, s[:at.end], at.start)
			}
		}
	}
	return spans
}

func appendLines(lines []span, t *pattern.Text, needles pattern.Needles) []span {
	t.Lines(needles, func(start, end int) bool {
		lines = append(lines, span{start: start, end: end})
		return true
	})
	return lines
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
			secret, before := strings.TrimSpace(s[from:start+m[g+1]]), s[start:from]
			if !isReference(secret) && !isSwitch(secret) && !isTestVerdict(before) && !opensClause(before, secret, s[from+len(secret):]) {
				spans = append(spans, span{from, from + len(secret), r.name, r.trust})
			}
			break
		}
	}
	return spans
}

var nameNeedles = strings.Replace(secretNeedles, "=", "", 1)

// assigns and hasFlag spare the two slowest patterns the many lines that only mention a key or a test that passes.
func assigns(line string) bool {
	if !strings.Contains(line, ":") && !strings.Contains(line, "=") && !strings.Contains(line, "：") {
		return false
	}
	for i := range len(line) {
		if line[i] == ':' || line[i] == '=' || strings.HasPrefix(line[i:], "：") {
			name := strings.TrimRight(line[:i], ` "'\]`+"\t")
			if pattern.ContainsAny(name[max(len(name)-32, 0):], nameNeedles) {
				return true
			}
		}
	}
	return false
}

// namesDomain spares the pattern for addresses the many packages with a scope or a version.
func namesDomain(line string) bool {
	for _, after := range strings.Split(line, "@")[1:] {
		for i := 0; i+1 < len(after) && (isWordByte(after[i]) || after[i] == '.'); i++ {
			if after[i] == '.' && classOf(after[i+1]) == lowerCase {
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
	for at := strings.IndexByte(line, '-'); at >= 0; at = nextDash(line, at) {
		if startsWord := at == 0 || line[at-1] <= ' '; !startsWord {
			continue
		}
		if flag, _, _ := strings.Cut(line[at:], " "); pattern.ContainsAny(flag, secretNeedles) {
			return true
		}
	}
	return strings.Contains(line, "set") && pattern.Get(`setx?\s`).MatchString(line)
}

func nextDash(line string, after int) int {
	if at := strings.IndexByte(line[after+1:], '-'); at >= 0 {
		return after + 1 + at
	}
	return -1
}

// isReference reports whether a value only says where the secret is kept.
func isReference(value string) bool {
	name := strings.Trim(value, "${}")
	isVariable := strings.HasPrefix(value, "$") && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	startsCommand := strings.HasPrefix(value, "$(") && !strings.Contains(value, " ")
	return isVariable || startsCommand || value == Mark || value == "…"
}

func isSwitch(value string) bool { return pattern.OneOf(pattern.Lower(value), "true false on off") }

func isTestVerdict(before string) bool { return strings.HasSuffix(before, "--- PASS: ") }

// randomWords finds long runs that switch between digits and both letter
// cases as often as a generated key does and a name or a hex id does not.
func randomWords(s string) []span {
	var spans []span
	for start := 0; start < len(s); start++ {
		end, switches, seen, last := start, 0, 0, 0
		for ; end < len(s) && (isWordByte(s[end]) || s[end] == '+' || s[end] == '/'); end++ {
			class := classOf(s[end])
			changesClass := class != 0 && last != 0 && class != last
			isCapitalised := last == upperCase && class == lowerCase
			if changesClass && !isCapitalised {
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
