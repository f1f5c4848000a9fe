package skill

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Mended is a SKILL.md made valid, with a note for each thing that changed.
type Mended struct {
	*Doc
	Data  []byte
	Notes []words.Text

	writtenName string
}

// OwnName is the name as it was written if that is in another script, since different ones may be spelt alike in ASCII.
func (m *Mended) OwnName() string {
	if isASCII := len(m.writtenName) == utf8.RuneCountInString(m.writtenName); isASCII {
		return m.Name
	}
	return m.writtenName
}

// Mend reads a SKILL.md as people really save it. The folder's name stands in for a missing one.
func Mend(saved []byte, folder string) (*Mended, error) {
	return mend(saved, func(written string) string {
		return cmp.Or(Slug(written), Slug(folder), WithSuffix("skill", written, folder))
	})
}

// MendAs is Mend for a skill that must have the given name.
func MendAs(saved []byte, name string) (*Mended, error) {
	return mend(saved, func(string) string { return name })
}

func mend(saved []byte, nameFor func(written string) string) (*Mended, error) {
	m := &Mended{Data: text.Decode(saved)}
	if !utf8.Valid(m.Data) || bytes.IndexByte(m.Data, 0) >= 0 {
		return nil, &Error{1, words.Error("skill.not-utf-8-text")}
	}
	m.Data = withLineFeeds(m.Data)
	if !bytes.Equal(m.Data, saved) {
		m.note("skill.saved-plain-utf-8")
	}
	if plain := withPlainSpacesInHeader(m.Data); !bytes.Equal(plain, m.Data) {
		m.Data = plain
		m.note("skill.replaced-no-break-spaces")
	}
	if trimmed := bytes.TrimLeft(m.Data, " \t\n"); len(trimmed) != len(m.Data) {
		m.Data = trimmed
		m.note("skill.removed-blank-space-top")
	}
	if err := m.parse(); err != nil {
		return nil, err
	}
	before := len(m.Notes)
	for i := 0; i < len(m.header.Content); i += 2 {
		key := m.header.Content[i]
		if lower := strings.ToLower(key.Value); pattern.OneOf(lower, "name description") && child(m.header, lower) == nil {
			m.note("skill.wrote-key-lower-case", key.Value)
			key.Value = lower
			m.Name, m.Description = m.Value("name"), strings.TrimSpace(m.Value("description"))
		}
	}
	name := nameFor(m.Name)
	m.writtenName = m.Name
	if name != m.Name {
		m.note("skill.named", name)
		m.SetName(name)
	}
	if summary := firstSentence(m.Body); m.Description == "" && summary != "" {
		m.SetDescription(summary)
		m.note("skill.took-description-from-text")
	}
	if len(m.Notes) > before {
		m.Data = m.Bytes()
	}
	return m, m.Validate(name)
}

// withLineFeeds mends a file whose lines end in CR. Where the first line ends otherwise, a CR is content.
func withLineFeeds(data []byte) []byte {
	if end := bytes.IndexAny(data, "\r\n"); end < 0 || data[end] != '\r' {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

const noBreakSpaces = "\u00a0\u2007\u202f"

// withPlainSpacesInHeader mends the no-break spaces that come with text copied from a page, where YAML
// needs a space: around the fences, in an indent, and after a key or a dash. Those in prose are meant.
func withPlainSpacesInHeader(data []byte) []byte {
	const (
		blank  = `[ \t` + noBreakSpaces + `]`
		header = `^(?:` + blank + `|\n)*---` + blank + `*\n(?s:.*?)\n---` + blank + `*(?:\n|$)`
		syntax = `(?m)^` + blank + `*(?:-` + blank + `+)?(?:[\w-]+` + blank + `*:` + blank + `*)?|` + blank + `+$`
	)
	hasOne := func(space rune) bool { return bytes.ContainsRune(data, space) }
	if !strings.ContainsFunc(noBreakSpaces, hasOne) {
		return data
	}
	front := pattern.Get(header).Find(data)
	plain := pattern.Get(syntax).ReplaceAllFunc(front, func(part []byte) []byte {
		return pattern.Get(`[`+noBreakSpaces+`]`).ReplaceAll(part, []byte(" "))
	})
	return append(plain, data[len(front):]...)
}

func (m *Mended) note(key string, args ...any) {
	m.Notes = append(m.Notes, words.Of(key, args...))
}

func (m *Mended) parse() (err error) {
	if m.Doc, err = Parse(m.Data); err == nil {
		return nil
	}
	if errors.Is(err, errNoHeader) && !bytes.HasPrefix(m.Data, []byte("---")) {
		m.Data = append([]byte("---\n---\n\n"), m.Data...)
		m.note("skill.added-front-matter")
	} else {
		m.Data = quoteValues(m.Data)
		m.note("skill.quoted-value-not-valid")
	}
	var again error
	if m.Doc, again = Parse(m.Data); again != nil {
		return err
	}
	return nil
}

// quoteValues quotes each top-level value that YAML cannot read as it stands,
// such as "description: Use when: x".
func quoteValues(data []byte) []byte {
	lines := strings.SplitAfter(string(data), "\n")
	entry := pattern.Get(`^([\w-]+):[ \t]+([^|>\s].*)`)
	for i := 1; i < min(len(lines), 500) && strings.TrimSpace(lines[i]) != "---"; i++ {
		m := entry.FindStringSubmatch(lines[i])
		if m == nil {
			continue
		}
		end := i + 1
		for end < len(lines) && strings.HasPrefix(lines[end], " ") && strings.TrimSpace(lines[end]) != "---" {
			end++
		}
		whole := strings.Join(lines[i:end], "")
		if len(whole) > maxHeader {
			break
		}
		if _, err := parseHeader([]byte(whole)); err != nil && !strings.HasPrefix(m[2], "[[") && !strings.HasPrefix(m[2], "{") {
			clear(lines[i:end])
			lines[i] = m[1] + ": " + strconv.Quote(text.OneLine(whole[len(m[1])+1:])) + "\n"
		}
	}
	return []byte(strings.Join(lines, ""))
}

func firstSentence(body string) string {
	heading := ""
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "#"):
			heading = cmp.Or(heading, strings.TrimLeft(line, "# "))
		case strings.HasPrefix(line, "```"):
			return heading
		case line != "":
			return line
		}
	}
	return heading
}
