package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

func (m *model) press(msg tea.KeyPressMsg) tea.Cmd {
	endsWord := m.guard.endsWord(m.now())
	key, isHasty := msg.String(), m.guard.press(msg, m.now())
	switch {
	case key == "ctrl+c":
		return m.quit()
	case key == "ctrl+z":
		return tea.Suspend
	case m.question != nil:
		return m.answer(msg, isHasty)
	case m.help != nil:
		if !m.help.scroll(key) {
			m.help = nil
		}
		return nil
	case key == "q" && !m.guard.isInText, key == "ctrl+d":
		return m.quit()
	case m.deciding:
		m.guard.isInText = true
		return nil
	}
	m.message = message{}
	switch key {
	case "j", "n", "s", "right":
		return m.move(1)
	case "k", "p", "left":
		return m.move(-1)
	case "?", "h":
		m.help = m.helpPage()
	case "w":
		if m.whole = !m.whole; m.page != nil {
			m.layOut()
		}
	case "ctrl+l":
		return tea.Batch(tea.ClearScreen, m.load())
	case "u":
		return m.deliberately(isHasty || endsWord, m.undo)
	case "r":
		m.beginRejection(isHasty)
	case "a", "o", "t", "e":
		return m.decideBy(key, isHasty || endsWord)
	default:
		if scrolls := m.page != nil && m.page.scroll(key); !scrolls && msg.Text != "" {
			m.guard.isInText = true
		}
	}
	return nil
}

// scroll reports whether the key is one that scrolls.
func (p *page) scroll(key string) bool {
	screenful := max(p.height-1, 1)
	switch key {
	case "down", "enter":
		p.scrollTo(p.top + 1)
	case "up":
		p.scrollTo(p.top - 1)
	case "space", "pgdown", "ctrl+f":
		p.scrollTo(p.top + screenful)
	case "b", "pgup", "ctrl+b":
		p.scrollTo(p.top - screenful)
	case "g", "home":
		p.scrollTo(0)
	case "G", "end":
		p.scrollTo(len(p.rows))
	case "tab", "]":
		p.jump(1)
	case "shift+tab", "[":
		p.jump(-1)
	default:
		return false
	}
	return true
}

func (m *model) move(by int) tea.Cmd {
	to := m.queue.at + by
	if to < 0 || to >= len(m.queue.items) {
		return nil
	}
	m.queue.at, m.page = to, nil
	return m.load()
}

// stillWaits says so if the selected item does not.
func (m *model) stillWaits() bool {
	selected := m.queue.selected()
	if selected.state != waiting {
		m.guard.isInText = true
		m.warn(m.words.Say("screen.no-longer-waits", selected.Name))
	}
	return selected.state == waiting
}

// beginRejection opens its field at once, so that the reason lands there. Only Enter decides.
func (m *model) beginRejection(isHasty bool) {
	switch p := m.page; {
	case !m.stillWaits():
	case isHasty || p == nil || m.isTooSmall():
		m.refuseKey()
	case p.Kind == store.Conflict && p.Origin == store.Team:
		m.guard.isInText = true
		m.warn(m.words.Say("screen.choose-side"))
	default:
		m.askForReason(p)
	}
}

// decideBy acts on the page that is on screen now, whose token binds the decision.
func (m *model) decideBy(key string, isHasty bool) tea.Cmd {
	p := m.page
	if !m.stillWaits() {
		return nil
	}
	isFresh := p == nil || m.now().Sub(p.appeared) < glance || m.isTooSmall()
	return m.deliberately(isHasty || isFresh, func() tea.Cmd {
		switch side := map[string]repo.Side{"o": repo.Ours, "t": repo.Theirs}[key]; {
		case key == "a" && p.Kind == store.Conflict && p.isBlocked():
			m.warn(m.words.Say("screen.choose-side"))
		case key == "e":
			return m.edit(p)
		case key != "a" && p.Kind != store.Conflict:
			m.warn(m.words.Say("screen.no-sides"))
		default:
			return m.approveOnceRead(p, side)
		}
		return nil
	})
}

func (m *model) approveOnceRead(p *page, side repo.Side) tea.Cmd {
	approve := func(string) tea.Cmd { return m.approve(p, side) }
	switch unseen := p.unseen(); {
	case p.Kind == store.Alias:
		m.question = &question{prompt: m.words.Say("screen.confirm.alias"), then: approve}
	case unseen > 0:
		m.question = &question{prompt: m.words.Count("screen.confirm.unseen", unseen), then: approve}
	default:
		return approve("")
	}
	return nil
}

func (m *model) paste(content string) {
	if m.question != nil && m.question.input != nil {
		m.question.input.insert(content)
	} else {
		m.warn(m.words.Say("screen.pasted"))
	}
}

// helpRows pairs keys with the name of their wording. A row without keys is a heading.
var helpRows = [][2]string{
	{"", "decide"}, {"a", "approve"}, {"r", "reject"}, {"e", "edit"}, {"o  t", "sides"}, {"u", "undo"},
	{"", "read"}, {"j  k", "move"}, {"↓  ↑", "line"}, {"space  b", "screen"}, {"tab  shift+tab", "section"}, {"g  G", "ends"}, {"w", "whole"},
	{"ctrl+l", "reload"}, {"q", "quit"},
}

func (m *model) helpPage() *page {
	const keysWidth = 18
	sections := []sheet.Section{{Lines: []sheet.Line{sheet.Text(sheet.Plain, m.words.Say("screen.help.about"))}}}
	for _, row := range helpRows {
		keys, does := row[0], m.words.Name("screen.help", row[1])
		if keys == "" {
			sections = append(sections, sheet.Section{Title: sheet.Text(sheet.Bold, does)})
			continue
		}
		last := &sections[len(sections)-1]
		last.Lines = append(last.Lines, sheet.Text(sheet.Plain, does).Hanging(sheet.Text(sheet.Cyan, "  "+keys).Fit(keysWidth, sheet.Plain)))
	}
	help := &page{}
	help.fill(sections)
	return help
}
