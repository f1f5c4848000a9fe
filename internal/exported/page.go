package exported

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

const (
	markerStart = "<!-- retro:"
	beginMarker = markerStart + "begin -->"
	endMarker   = markerStart + "end -->"
	entryStart  = markerStart + "lesson "
	byteOrder   = "\ufeff"
)

// Entry is one lesson in a page's block.
type Entry struct {
	Name, Text string
	Stamp      Stamp
}

// Page is a file of instructions. Every byte of it is kept, but for the entries that are put or removed.
// The zero Page is a file that does not exist.
type Page struct {
	before, after string
	begin, end    string // the markers' lines; empty if there is no block
	parts         []part // what lies between them
	exists        bool
	usesCRLF      bool
}

// part is a list item, a paragraph or a blank line. Only an entry has a name.
type part struct {
	Entry
	raw string
}

const maxPageBytes = 4 << 20

// ReadSource returns the text of a page as it was saved.
func ReadSource(path string) (string, error) {
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() { // a pipe would never end
		return "", words.Error("exported.not-file")
	}
	data, err := files.ReadLimited(path, maxPageBytes)
	return string(data), err
}

// ParsePage refuses a page in which it is not certain where the block begins and ends.
func ParsePage(source string) (*Page, error) {
	if !skill.IsText([]byte(source)) {
		return nil, words.Error("exported.not-utf-8-text")
	}
	p := &Page{before: source, exists: true, usesCRLF: 2*strings.Count(source, "\r\n") > strings.Count(source, "\n")}
	offset, number, fence := 0, 0, ""
	for line := range strings.Lines(source) {
		bare := strings.TrimSpace(strings.TrimPrefix(line, byteOrder))
		isInside := p.begin != "" && p.end == ""
		switch number++; {
		case fence != "":
			if strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		case !isInside && fenceOpenedBy(bare) != "":
			fence = fenceOpenedBy(bare)
		case bare == beginMarker && p.begin == "":
			p.begin = strings.TrimPrefix(line, byteOrder)
			p.before = source[:offset+len(line)-len(p.begin)]
		case bare == endMarker && isInside:
			p.end, p.after = line, source[offset+len(line):]
		case strings.HasPrefix(bare, markerStart) && !strings.HasPrefix(bare, entryStart):
			return nil, words.Error("exported.line-marker-retro-damaged", number)
		case isInside && strings.HasPrefix(line, "<<<<<<< "):
			return nil, words.Error("exported.line-starts-merge-conflict", number)
		case isInside:
			p.addLine(line)
		case strings.Contains(line, entryStart) && strings.HasSuffix(bare, "-->"):
			return nil, words.Error("exported.line-entry-outside-retro", number, beginMarker)
		}
		offset += len(line)
	}
	switch {
	case p.begin != "" && p.end == "":
		return nil, words.Error("exported.retro-block-lacks-marker", endMarker)
	case p.begin == "" && fence != "":
		return nil, words.Error("exported.ends-inside-code-block")
	}
	return p, p.readEntries()
}

func fenceOpenedBy(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	label := strings.TrimLeft(line, line[:1])
	if isCodeSpan := strings.Contains(label, "`"); isCodeSpan {
		return ""
	}
	return line[:len(line)-len(label)]
}

// addLine joins the lines of an item that a formatter has wrapped.
func (p *Page) addLine(line string) {
	if len(p.parts) > 0 && !isBlank(line) {
		last := &p.parts[len(p.parts)-1]
		isIndented, lacksItsMarker := line[0] == ' ' || line[0] == '\t', !strings.Contains(last.raw, entryStart)
		if hasBullet(last.raw) && (isIndented || lacksItsMarker && !hasBullet(line)) {
			last.raw += line
			return
		}
	}
	p.parts = append(p.parts, part{raw: line})
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func hasBullet(s string) bool { return len(s) > 1 && s[1] == ' ' && strings.ContainsAny(s[:1], "-*+") }

func (p *Page) readEntries() error {
	for i := range p.parts {
		item := &p.parts[i]
		head, marker, isEntry := strings.Cut(item.raw, entryStart)
		if !isEntry {
			continue
		}
		marker, tail, isClosed := strings.Cut(marker, "-->")
		name, stamp, _ := strings.Cut(marker, " ")
		if hasBullet(head) {
			head = head[2:]
		}
		item.Entry = Entry{name, text.OneLine(head + tail), ParseStamp(stamp)}
		if !isClosed || !skill.ValidName(name) || item.Stamp == (Stamp{}) || strings.Contains(tail, entryStart) {
			return words.Error("exported.marker-entry-damaged", text.Cut(item.Text, 40))
		}
	}
	return nil
}

// Entries lists the block's lessons, whoever exported them.
func (p *Page) Entries() (entries []Entry) {
	for _, item := range p.parts {
		if item.Name != "" {
			entries = append(entries, item.Entry)
		}
	}
	return entries
}

// BlockEnd is the number of bytes that must be read to have the whole block.
func (p *Page) BlockEnd() int { return len(p.String()) - len(p.after) }

func (p *Page) newline() string {
	if p.usesCRLF {
		return "\r\n"
	}
	return "\n"
}

// Put replaces the entry of that name, or adds it. A new block goes at the end of the page, under the heading.
func (p *Page) Put(e Entry, heading string) {
	item := part{e, fmt.Sprintf("- %s %s%s %s -->%s", e.Text, entryStart, e.Name, e.Stamp, p.newline())}
	if at := slices.IndexFunc(p.parts, func(old part) bool { return old.Name == e.Name }); at >= 0 {
		p.parts[at] = item
		return
	}
	if p.begin == "" {
		p.addBlock(heading)
	}
	// In order of name, two branches seldom add a line at the same place.
	at := slices.IndexFunc(p.parts, func(old part) bool { return old.Name > e.Name })
	if at < 0 {
		at = len(p.parts)
	}
	p.parts = slices.Insert(p.parts, at, item)
}

func (p *Page) addBlock(heading string) {
	eol := p.newline()
	if p.before != "" && !strings.HasSuffix(p.before, "\n") {
		p.before += eol
	}
	if p.exists {
		p.before += eol
	}
	p.begin, p.end, p.parts = beginMarker+eol, endMarker+eol, []part{{raw: "## " + heading + eol}, {raw: eol}}
}

// Remove takes out an entry.
func (p *Page) Remove(name string) {
	p.parts = slices.DeleteFunc(p.parts, func(item part) bool { return item.Name == name })
}

func (p *Page) holdsOnlyHeading() bool {
	var all strings.Builder
	for _, item := range p.parts {
		all.WriteString(item.raw)
	}
	return pattern.Get(`^\s*(## [^\n]*)?\s*$`).MatchString(all.String())
}

// Tidy drops a block that has no lesson left. It reports whether the file was made for that block, and now holds nothing.
func (p *Page) Tidy() (isSpent bool) {
	if p.begin == "" || !p.holdsOnlyHeading() {
		return false
	}
	isSpent = p.before+p.after == ""
	if eol := p.newline(); p.after == "" && strings.HasSuffix(eol+p.before, eol+eol) {
		p.before = strings.TrimSuffix(p.before, eol)
	}
	p.begin, p.end, p.parts = "", "", nil
	return isSpent
}

func (p *Page) String() string {
	var all strings.Builder
	all.WriteString(p.before + p.begin)
	for _, item := range p.parts {
		all.WriteString(item.raw)
	}
	return all.String() + p.end + p.after
}
