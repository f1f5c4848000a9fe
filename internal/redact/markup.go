package redact

import (
	"bytes"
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

// behindMarkup finds the secrets that Markdown or HTML parts from their names. The rules
// read the text again with the markup blanked around each name, so none needs to know any.
func behindMarkup(t *pattern.Text) (spans []span) {
	s := t.Raw
	var blanked []byte // only the lines that change, each at its offset
	t.Lines(labelNeedles()[0], func(start, end int) bool {
		line := s[start:end]
		holdsValue := mayHoldValue(line)
		if !holdsValue && !mayLabelValueBelow(s[end:]) {
			return true
		}
		plain := withoutMarkup(line)
		if holdsValue && plain != line {
			if blanked == nil {
				blanked = bytes.Repeat([]byte("\n"), len(s))
			}
			copy(blanked[start:], plain)
		}
		spans = append(spans, inTable(s, start, plain)...)
		spans = append(spans, belowLabel(s, end, plain)...)
		return true
	})
	if blanked != nil {
		plain := pattern.NewText(string(blanked))
		spans = slices.Concat(spans, scan(plain, likely, mayHoldValue), namedKeys(plain.Raw))
	}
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

// withoutMarkup keeps every offset.
func withoutMarkup(line string) string {
	plain := []byte(line)
	mayHoldMore := false // than emphasis
	for from := 0; from < len(line); from++ {
		kind := markupBytes[line[from]]
		if kind != emphasis {
			mayHoldMore = mayHoldMore || kind == otherMarkup
			continue
		}
		to := from
		for to < len(line) && markupBytes[line[to]] == emphasis {
			to++
		}
		isInsideWord := endsInWord(line[:from]) && startsInWord(line[to:])
		if startsHomePath := line[to-1] == '~' && strings.HasPrefix(line[to:], "/"); !isInsideWord && !startsHomePath {
			blank(plain[from:to])
		}
		from = to - 1
	}
	if mayHoldMore || bytes.Contains(plain, []byte("-  ")) {
		blankAroundLabels(plain, line)
	}
	return string(plain)
}

func blank(s []byte) {
	for i := range s {
		s[i] = ' '
	}
}

// blankAroundLabels blanks tags and asides in plain, and turns what parts a label from its value into "|" or ":".
func blankAroundLabels(plain []byte, line string) {
	for _, m := range matchesIf(line, "<|&nbsp;|\xc2|\xe2\x80|\xe3\x80", formatting) {
		if blank(plain[m[0]:m[1]]); pattern.Get(endOfCell).MatchString(line[m[0]:m[1]]) {
			plain[m[0]] = '|'
		}
	}
	for _, m := range matchesIf(string(plain), "):|) |）", aside) {
		blank(plain[m[2]:m[3]])
	}
	for _, m := range matchesIf(string(plain), "-  |–  |—  |>  |→  ", dashAfter) {
		if valueIsCode := strings.HasPrefix(line[m[1]:], "`"); valueIsCode {
			blank(plain[m[2]:m[3]])
			plain[m[2]] = ':'
		}
	}
}

const (
	emphasis    = iota + 1
	otherMarkup // part of a tag, an entity, an aside, an arrow or wide punctuation
)

var markupBytes = [256]byte{
	'*': emphasis, '_': emphasis, '~': emphasis, '`': emphasis,
	'<': otherMarkup, '>': otherMarkup, '&': otherMarkup, ')': otherMarkup, 0xc2: otherMarkup, 0xe2: otherMarkup, 0xe3: otherMarkup, 0xef: otherMarkup,
}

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
