package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

const (
	label = `(?:` + secretName + `|` + chineseNames + `)`

	formatting  = `(?i)</?(?:b|i|u|em|strong|code|kbd|tt|samp|span|p|li|dd|tr|td|th|dt|br)(?: [^<>]*)?/?>|&nbsp;|\x{a0}|\x{3000}|[“”‘’「」【】]`
	endOfCell   = `(?i)^</(?:td|th|dt)>$`
	aside       = `(?i)` + label + ` *([(（][^()（）]{1,30}[)）]) *[:：|]`
	dashAfter   = `(?i)` + label + ` +(-|–|—|->|→) `
	endsInLabel = `(?i)` + label + `[:：]?$`
	valueInCode = "^\\s*(?:```\\w*\\s+([^\\s`=]+)\\s+```|`([^\\s`=]+)`\\s*(?:\\n|$))"
)

var labelNeedles = pattern.Table([]string{secretNeedles}, func(needles string) string { return needles })

// behindMarkup finds the secrets that Markdown or HTML parts from their names. The
// rules read each line again with its markup blanked, so none needs to know any.
func behindMarkup(t *pattern.Text) (spans []span) {
	s := t.Raw
	t.Lines(labelNeedles()[0], func(start, end int) bool {
		line := s[start:end]
		holdsValue := mayHoldValue(line)
		if !holdsValue && !mayLabelValueBelow(s[end:]) {
			return true
		}
		plain := withoutMarkup(line)
		if holdsValue && plain != line {
			found := append(scan(pattern.NewText(plain), likely, anyLine), namedKeys(plain)...)
			spans = append(spans, shifted(found, start)...)
		}
		spans = append(spans, inTable(s, start, plain)...)
		spans = append(spans, belowLabel(s, end, plain)...)
		return true
	})
	return slices.DeleteFunc(spans, func(sp span) bool { return !looksReal(s[sp.start:sp.end], sp.trust) })
}

// mayLabelValueBelow reports whether the text after a line goes on with code, or with the rule under a table's header.
func mayLabelValueBelow(after string) bool {
	return startsWithCode(after) || startsWithTableRule(strings.TrimPrefix(after, "\n"))
}

// codeReach is how far below its label a value may stand.
const codeReach = 300

func startsWithCode(s string) bool {
	return strings.HasPrefix(strings.TrimSpace(s[:min(codeReach, len(s))]), "`")
}

func startsWithTableRule(s string) bool {
	rule, _, _ := strings.Cut(s, "\n")
	return strings.Trim(rule, "|-: \t\r") == "" && strings.Contains(rule, "|") && strings.Contains(rule, "-")
}

func shifted(spans []span, by int) []span {
	for i := range spans {
		spans[i].start, spans[i].end = spans[i].start+by, spans[i].end+by
	}
	return spans
}

// withoutMarkup keeps every offset.
func withoutMarkup(line string) string {
	plain := []byte(line)
	blank := func(from, to int) { copy(plain[from:to], strings.Repeat(" ", to-from)) }
	for from := 0; from < len(line); from++ {
		to := from
		for to < len(line) && isEmphasis(line[to]) {
			to++
		}
		if to == from {
			continue
		}
		isInsideWord := endsInWord(line[:from]) && startsInWord(line[to:])
		if startsHomePath := line[to-1] == '~' && strings.HasPrefix(line[to:], "/"); !isInsideWord && !startsHomePath {
			blank(from, to)
		}
		from = to
	}
	for _, m := range matchesIf(line, "<|&nbsp;|\xc2|\xe2\x80|\xe3\x80", formatting) {
		if blank(m[0], m[1]); pattern.Get(endOfCell).MatchString(line[m[0]:m[1]]) {
			plain[m[0]] = '|'
		}
	}
	for _, m := range matchesIf(string(plain), "):|) |）", aside) {
		blank(m[2], m[3])
	}
	for _, m := range matchesIf(string(plain), "-  |–  |—  |>  |→  ", dashAfter) {
		if valueIsCode := strings.HasPrefix(line[m[1]:], "`"); valueIsCode {
			blank(m[2], m[3])
			plain[m[2]] = ':'
		}
	}
	return string(plain)
}

func isEmphasis(c byte) bool { return c == '*' || c == '_' || c == '~' || c == '`' }

// matchesIf spares a pattern the lines that hold none of its needles.
func matchesIf(line, needles, source string) [][]int {
	if !pattern.ContainsAny(line, needles) {
		return nil
	}
	return pattern.Get(source).FindAllStringSubmatchIndex(line, -1)
}

// inTable finds the cells beside and below one that names a secret. plain is the row that begins at start.
func inTable(s string, start int, plain string) (spans []span) {
	isRow := strings.HasPrefix(strings.TrimSpace(plain), "|") || strings.HasSuffix(strings.TrimSpace(plain), "|")
	below := s[min(start+len(plain)+1, len(s)):]
	isHeader := startsWithTableRule(below)
	if !isRow && !isHeader {
		return nil
	}
	cells := cellsOf(plain, start)
	for column, cell := range cells {
		name := plain[cell.start-start : cell.end-start]
		if !isLabel(name) {
			continue
		}
		values := slices.Clone(cells[column+1:])
		at := len(s) - len(below)
		for row := range strings.Lines(below) {
			if !isHeader || !strings.Contains(row, "|") {
				break
			}
			if inRow := cellsOf(withoutMarkup(row), at); column < len(inRow) {
				values = append(values, inRow[column])
			}
			at += len(row)
		}
		spans = append(spans, slices.DeleteFunc(values, func(value span) bool { return !mayBeValueOf(name, s[value.start:value.end]) })...)
	}
	return spans
}

// isLabel reports whether a few words do nothing but name a secret.
func isLabel(words string) bool {
	const longest = 48
	if len(words) > longest {
		return false
	}
	return (namesSecret(words) || pattern.ContainsAny(words, chineseNames)) && pattern.Get(endsInLabel).MatchString(words)
}

// mayBeValueOf asks more of a token than of a password, since tables also list design tokens and kinds of auth.
func mayBeValueOf(name, value string) bool {
	if strings.Contains(value, "://") {
		return false
	}
	return !pattern.ContainsAny(pattern.Lower(name), "token|auth") || pattern.Get(`[A-Za-z0-9]{11}`).MatchString(value)
}

func cellsOf(row string, at int) (cells []span) {
	for cell := range strings.SplitSeq(row, "|") {
		content := strings.TrimSpace(cell)
		start := at + strings.Index(cell, content)
		cells, at = append(cells, span{start, start + len(content), "secret in a table", likely}), at+len(cell)+1
	}
	return cells
}

// belowLabel finds a value that stands alone, as code, under the line that ends at end.
func belowLabel(s string, end int, plain string) []span {
	next := s[end:min(end+codeReach, len(s))]
	if !startsWithCode(next) || !isLabel(strings.TrimSpace(plain)) {
		return nil
	}
	m := pattern.Get(valueInCode).FindStringSubmatchIndex(next)
	if m == nil {
		return nil
	}
	return []span{{end + max(m[2], m[4]), end + max(m[3], m[5]), "secret under its name", likely}}
}
