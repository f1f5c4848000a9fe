package checkout

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
)

// page is AGENTS.md or CLAUDE.md as it was read.
type page struct {
	*exported.Page
	name   string
	file   string // where it leads
	source string
	fault  error // why it must not be touched
	// getsLessons is false for a page that has them through AGENTS.md.
	getsLessons bool
	// isLedTo is true if a link or an import would break without the file.
	isLedTo bool
}

// pages returns AGENTS.md, and CLAUDE.md if that is a file of its own.
func (c *Checkout) pages() []*page {
	agents := c.readPage(exported.AgentsPage)
	agents.isLedTo = agents.file != c.abs(agents.name)
	if resolved(c.abs(exported.ClaudePage)) == resolved(c.abs(agents.name)) {
		agents.isLedTo = true
		return []*page{agents}
	}
	if !files.Exists(c.abs(exported.ClaudePage)) {
		return []*page{agents}
	}
	claude := c.readPage(exported.ClaudePage)
	if claude.isLedTo = true; exported.ImportsAgentsPage(claude.source) {
		claude.getsLessons, agents.isLedTo = false, true
	}
	return []*page{agents, claude}
}

func (c *Checkout) readPage(name string) *page {
	p := &page{Page: &exported.Page{}, name: name, getsLessons: true}
	if p.file, p.fault = c.within(name); p.fault != nil {
		return p
	}
	source, err := exported.ReadSource(p.file)
	if errors.Is(err, fs.ErrNotExist) {
		return p
	}
	var parsed *exported.Page
	if p.source = source; err == nil {
		parsed, err = exported.ParsePage(source)
	}
	if err != nil {
		p.fault = words.Error("checkout.cannot-used", name, err)
	} else {
		p.Page = parsed
	}
	return p
}

// copies returns one for each name in the block.
func (p *page) copies() (all []*found) {
	byName := map[string]*found{}
	for _, e := range p.Entries() {
		if first := byName[e.Name]; first != nil {
			first.fault = words.Error("checkout.block-two-entries-name")
			continue
		}
		byName[e.Name] = &found{Content: exported.Content{Form: exported.AsLesson, Lesson: e.Text}, name: e.Name, path: p.name, stamp: e.Stamp}
		all = append(all, byName[e.Name])
	}
	return all
}

func (r *run) exportLessons(p *page) {
	wanted := r.wantedAs(exported.AsLesson)
	if !p.getsLessons {
		clear(wanted)
	}
	if p.fault != nil {
		r.refusePage(p, wanted)
		return
	}
	places := map[string]*found{}
	for name := range wanted {
		places[name] = nil
	}
	for _, f := range p.copies() {
		places[f.name] = f
	}
	var rows []Row
	for _, name := range slices.Sorted(maps.Keys(places)) {
		row, w := Row{Name: name, Path: p.name}, wanted[name]
		switch row.Result, row.Detail = r.plan(places[name], w); row.Result {
		case Written, Updated:
			p.Put(exported.Entry{Name: name, Text: w.Lesson, Stamp: r.stampFor(w)}, words.Say(r.view.Settings.Lang(), "publish.lessons-heading"))
		case Removed:
			p.Remove(name)
		}
		rows = append(rows, row)
	}
	r.carryOut(func() error { return r.savePage(p) }, rows...)
}

// refusePage speaks only if this store has something to put on the page, or may have something to take off it.
func (r *run) refusePage(p *page, wanted map[string]*wanted) {
	for name := range wanted {
		r.add(Row{name, p.name, Refused, words.From(p.fault)})
	}
	if id := r.view.Exporter(); len(wanted) == 0 && id != "" && strings.Contains(p.source, id) {
		r.add(Row{p.name, p.name, Refused, words.From(p.fault)})
	}
}

func (r *run) savePage(p *page) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(p.file); err == nil {
		mode = info.Mode().Perm()
	}
	if now, _ := exported.ReadSource(p.file); now != p.source {
		return words.Error("checkout.changed-during-export-run", p.name)
	}
	if isSpent := p.Tidy(); isSpent && !p.isLedTo {
		return os.Remove(p.file)
	}
	return r.replaceFile(p.file, []byte(p.String()), mode)
}
