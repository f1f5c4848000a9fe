package screen

import (
	"slices"
	"time"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/sheet"
)

// page is a sheet that scrolls, and knows which of its files' lines have been on screen.
type page struct {
	app.Reading
	since    []sheet.Section // what changed after it was last shown
	appeared time.Time

	sections []sheet.Section
	seen     map[place]bool

	width, height int
	rows          []row
	top           int
}

// place is a line of a section, or the title or the gap above it.
type place struct {
	section int
	part    part
	line    int // of the body
}

type part int

const (
	body part = iota
	gap
	title
)

type row struct {
	sheet.Line
	place
	isLast bool // of its line
}

func (p *page) fill(sections []sheet.Section) {
	p.sections, p.seen, p.rows, p.top, p.width = sections, map[place]bool{}, nil, 0, 0
}

// resize wraps the lines anew if need be, and keeps the top one in its place.
func (p *page) resize(width, height int) {
	if p.height = max(height, 1); width != p.width {
		var anchor place
		if p.top < len(p.rows) {
			anchor = p.rows[p.top].place
		}
		p.wrap(width)
		p.top = slices.IndexFunc(p.rows, func(r row) bool { return r.place == anchor })
	}
	p.scrollTo(p.top)
}

func (p *page) wrap(width int) {
	p.width, p.rows = width, nil
	add := func(line sheet.Line, at place) {
		rows := line.Wrap(width)
		for i, wrapped := range rows {
			p.rows = append(p.rows, row{wrapped, at, i == len(rows)-1})
		}
	}
	for s, section := range p.sections {
		if s > 0 {
			add(sheet.Line{}, place{section: s, part: gap})
			add(section.Title, place{section: s, part: title})
		}
		for l, line := range section.Lines {
			add(line, place{section: s, line: l})
		}
	}
}

// scrollTo goes no further than the last screenful, unless a jump has done so.
func (p *page) scrollTo(top int) { p.top = max(min(top, max(len(p.rows)-p.height, p.top)), 0) }

func (p *page) visible() []row { return p.rows[p.top:min(p.top+p.height, len(p.rows))] }

// jump puts the next title at the top, or with -1 the one before.
func (p *page) jump(direction int) {
	at := p.top + direction
	for at > 0 && at < len(p.rows) && p.rows[at-1].part != gap {
		at += direction
	}
	if at < len(p.rows) {
		p.top = max(at, 0)
	}
}

func (p *page) markSeen() {
	for _, r := range p.visible() {
		if r.isLast {
			p.seen[r.place] = true
		}
	}
}

// unseen counts the lines of files that have not been on screen, with their titles.
func (p *page) unseen() (n int) {
	for s, section := range p.sections {
		if section.File == "" {
			continue
		}
		if !p.seen[place{section: s, part: title}] {
			n++
		}
		for l := range section.Lines {
			if !p.seen[place{section: s, line: l}] {
				n++
			}
		}
	}
	return n
}

// current returns the section that the top row belongs to.
func (p *page) current() sheet.Section { return p.sections[p.rows[p.top].section] }
