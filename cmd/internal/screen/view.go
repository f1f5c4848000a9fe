package screen

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

const (
	leastWidth, leastHeight = 40, 12
	// From wideWidth on the queue stands beside the proposal, and not above it.
	wideWidth      = 110
	widestQueue    = 56
	dividerWidth   = 3
	pageHeadHeight = 2 // the name, and the rule under it
)

// message is what the last key came to.
type message struct {
	text    string
	style   sheet.Style
	notices string
}

func (m *model) warn(text string) { m.message = message{text: text, style: sheet.Yellow} }

func (m *model) tellAlso(notices string) {
	m.message.notices = strings.TrimSpace(m.message.notices + "\n" + notices)
}

func (m *model) isTooSmall() bool { return m.width < leastWidth || m.height < leastHeight }

// frame is how the screen is shared out between the title bar and the footer.
type frame struct {
	queueWidth, queueHeight int
	pageWidth, pageHeight   int
	footer                  []sheet.Line
	cursor                  *tea.Cursor
}

func (m *model) frame() (f frame) {
	f.footer, f.cursor = m.footer()
	height := m.height - 1 - len(f.footer)
	f.pageWidth, f.pageHeight = m.width, height-pageHeadHeight
	switch {
	case m.help != nil:
	case m.width >= wideWidth:
		f.queueWidth, f.queueHeight = min(m.width/3, widestQueue), height
		f.pageWidth -= f.queueWidth + dividerWidth
	default:
		f.queueWidth, f.queueHeight = m.width, min(m.height/8, len(m.queue.items))
		f.pageHeight -= f.queueHeight + 1
	}
	return f
}

func (m *model) front() *page {
	if m.help != nil {
		return m.help
	}
	return m.page
}

// arrange fits the page to the screen, and notes what that shows.
func (m *model) arrange() {
	if p := m.front(); p != nil && !m.isTooSmall() {
		f := m.frame()
		p.resize(f.pageWidth, f.pageHeight)
		p.markSeen()
	}
}

func (m *model) View() tea.View {
	var lines []sheet.Line
	view := tea.View{AltScreen: true}
	if m.isTooSmall() {
		lines = sheet.Text(sheet.Yellow, m.words.Say("screen.too-small", leastWidth, leastHeight)).Wrap(m.width)
	} else {
		f := m.frame()
		lines, view.Cursor = slices.Concat([]sheet.Line{m.titleBar()}, m.body(f), f.footer), f.cursor
	}
	rendered := make([]string, len(lines))
	for i, line := range lines {
		rendered[i] = line.Styled()
	}
	view.Content = strings.Join(rendered, "\n")
	return view
}

// spread puts one line at the left of a width and one at the right.
func spread(left, right sheet.Line, width int, padding sheet.Style) sheet.Line {
	return left.Fit(width-right.Width(), padding).Then(right)
}

func (m *model) titleBar() sheet.Line {
	title := " retro review  " + m.words.Say("screen.progress", m.queue.at+1, len(m.queue.items), m.queue.count(waiting))
	return spread(sheet.Text(sheet.Inverse, title), sheet.Text(sheet.Inverse, m.words.Say("screen.key.help")+" "), m.width, sheet.Inverse)
}

func (m *model) body(f frame) []sheet.Line {
	queue, page := m.queueLines(f.queueWidth, f.queueHeight), m.pageLines(f.pageWidth, f.pageHeight)
	switch {
	case m.help != nil:
		return page
	case f.pageWidth == m.width:
		return slices.Concat(queue, []sheet.Line{rule(m.width)}, page)
	}
	for i := range queue {
		queue[i] = queue[i].Fit(f.queueWidth, sheet.Plain).Then(sheet.Text(sheet.Dim, " │ ")).Then(page[i])
	}
	return queue
}

func rule(width int) sheet.Line { return sheet.Text(sheet.Dim, strings.Repeat("─", max(width, 0))) }

func (m *model) queueLines(width, height int) []sheet.Line {
	lines, items := make([]sheet.Line, height), m.queue.items
	first := max(min(m.queue.at-height/2, len(items)-height), 0)
	for i, it := range items[first:min(first+height, len(items))] {
		pointer, nameStyle, sign := "  ", sheet.Plain, it.sign()
		label := m.words.Name("sheet.kind", string(it.Kind))
		if it.state != waiting {
			nameStyle, label = sheet.Dim, m.words.Name("screen.state", string(it.state))
		}
		if first+i == m.queue.at {
			pointer, nameStyle = "> ", sheet.Bold
		}
		name := sheet.Text(sheet.Cyan, pointer).Then(sign).Then(sheet.Text(nameStyle, " "+it.Name))
		lines[i] = spread(name, sheet.Text(sheet.Dim, " "+label), width, sheet.Plain)
	}
	return lines
}

func (it *item) sign() sheet.Line {
	switch {
	case it.state == approved:
		return sheet.Text(sheet.Green, "✓")
	case it.state == rejected:
		return sheet.Text(sheet.Red, "✗")
	case it.state == waiting && slices.ContainsFunc(it.Checks, func(c check.Result) bool { return !c.Passed }):
		return sheet.Text(sheet.Yellow, "!")
	}
	return sheet.Text(sheet.Plain, " ")
}

// pageLines keeps the name, and the file that is being read, in sight above whatever scrolls.
func (m *model) pageLines(width, height int) []sheet.Line {
	lines, name, p := make([]sheet.Line, pageHeadHeight+max(height, 0)), m.queue.selected().Name, m.front()
	if m.help != nil {
		name = m.words.Say("screen.help.title")
	}
	lines[0], lines[1] = sheet.Text(sheet.Bold, name).Fit(width, sheet.Plain), rule(width)
	if p == nil {
		copy(lines[pageHeadHeight:], sheet.Text(sheet.Dim, m.inPlaceOfPage()).Wrap(width))
		return lines
	}
	var title, position sheet.Line
	if len(p.rows) > p.height {
		position = sheet.Text(sheet.Cyan, fmt.Sprintf(" %d-%d/%d", p.top+1, p.top+len(p.visible()), len(p.rows)))
	}
	if top := p.rows[p.top]; top.section > 0 && top.line >= 0 {
		title = p.current().Title.Then(sheet.Text(sheet.Plain, " "))
	}
	lines[1] = spread(title.Then(rule(width-title.Width()-position.Width())), position, width, sheet.Plain)
	for i, row := range p.visible()[:min(len(p.visible()), len(lines)-pageHeadHeight)] {
		lines[pageHeadHeight+i] = row.Line
	}
	return lines
}

func (m *model) inPlaceOfPage() string {
	switch state := m.queue.selected().state; {
	case state == waiting && m.loading:
		return m.words.Say("screen.loading")
	case state == waiting:
		return m.words.Say("screen.not-loaded")
	case m.queue.count(waiting) == 0:
		return m.words.Say("screen.cleared")
	default:
		return m.words.Name("screen.is", string(state))
	}
}

// footer is at least a row for the message and one for the keys, so that a short message moves nothing.
func (m *model) footer() (lines []sheet.Line, cursor *tea.Cursor) {
	add := func(style sheet.Style, text string) {
		for line := range strings.Lines(text) {
			lines = append(lines, sheet.Text(style, strings.TrimSuffix(line, "\n")).Wrap(m.width)...)
		}
	}
	switch {
	case m.question != nil:
		add(sheet.Yellow, m.question.prompt)
	case m.deciding:
		add(sheet.Dim, m.words.Say("screen.working"))
	default:
		add(m.message.style, m.message.text)
		add(sheet.Plain, m.message.notices)
	}
	if lines = lines[:min(len(lines), m.height/3)]; len(lines) == 0 {
		lines = append(lines, sheet.Line{})
	}
	if m.question == nil || m.question.input == nil {
		return append(lines, m.keyHints()), nil
	}
	typed, column := m.question.input.view(m.width)
	return append(lines, typed), tea.NewCursor(column, m.height-1)
}

// view returns as much as fits around the cursor, and the cursor's column.
func (in *input) view(width int) (line sheet.Line, column int) {
	from := max(in.at-width, 0)
	upTo := func(end int) sheet.Line { return sheet.Text(sheet.Plain, "> "+string(in.text[from:end])) }
	for upTo(in.at).Width() >= width-1 {
		from++
	}
	return upTo(len(in.text)).Fit(width, sheet.Plain), upTo(in.at).Width()
}

// keyHints lists the keys that apply now, the most needed first, as far as they fit.
func (m *model) keyHints() (line sheet.Line) {
	var hints []string
	switch it := m.queue.selected(); {
	case m.question != nil:
		hints = []string{"yes", "no"}
	case m.help != nil:
		hints = []string{"back"}
	case it.state != waiting:
		hints = []string{"undo", "move", "quit"}
	case it.Kind == store.Conflict:
		hints = []string{"ours", "theirs", "edit", "approve", "move", "scroll", "quit", "undo", "section", "whole"}
	case it.Kind == store.Alias:
		hints = []string{"approve", "reject", "move", "quit", "undo"}
	default:
		hints = []string{"approve", "reject", "edit", "move", "scroll", "whole", "quit", "undo", "section"}
	}
	for _, hint := range hints {
		key, does, _ := strings.Cut(m.words.Name("screen.key", hint), " ")
		if longer := line.Then(sheet.Text(sheet.Cyan, key)).Then(sheet.Text(sheet.Dim, " "+does+"  ")); longer.Width() <= m.width+2 {
			line = longer
		}
	}
	return line.Wrap(m.width)[0]
}
