package screen

import (
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"github.com/retro/retro/review/store"
)

// question waits for a line of text or, with no input, for a "y".
type question struct {
	prompt string
	input  *input
	then   func(answer string) tea.Cmd
}

func (m *model) askForReason(p *page) {
	prompt := m.words.Say("screen.reason")
	if p.Kind == store.Unreviewed {
		prompt = m.words.Say("screen.reason.live")
	}
	typed := &input{opened: m.now()}
	typed.insert(m.reasons[p.Name])
	m.question = &question{prompt: prompt, input: typed, then: func(reason string) tea.Cmd {
		if !typed.ranOn || reason == "" {
			return m.reject(p, reason)
		}
		m.reasons[p.Name] = reason // "react" and Enter are the same keys as r and a quick reason
		m.question = &question{prompt: m.words.Say("screen.confirm.reject", p.Name), then: func(string) tea.Cmd { return m.reject(p, reason) }}
		return nil
	}}
}

func (m *model) answer(key tea.KeyPressMsg, isHasty bool) tea.Cmd {
	q := m.question
	switch {
	case q.input == nil:
		if m.question = nil; strings.EqualFold(key.String(), "y") {
			return m.deliberately(isHasty, func() tea.Cmd { return q.then("") })
		} else if key.String() == "r" {
			m.beginRejection(isHasty)
		} else if m.page != nil {
			m.page.scroll(key.String())
		}
	case key.String() == "enter":
		m.question = nil
		return q.then(strings.TrimSpace(string(q.input.text)))
	case key.String() == "esc":
		m.question, m.reasons[m.queue.selected().Name] = nil, string(q.input.text)
	default:
		q.input.ranOn = q.input.ranOn || m.now().Sub(q.input.opened) < wordGap
		q.input.press(key)
	}
	return nil
}

// input is a line being typed. Bubble Tea's own looks for a clipboard program in every process that links it, hooks too.
type input struct {
	text []rune
	at   int

	opened time.Time
	ranOn  bool // from the key that opened it, as in one word
}

// longestInput keeps a reason within what the store records of one, in any script.
const longestInput = 300

func (in *input) insert(typed string) {
	var added []rune
	for _, r := range typed {
		if unicode.IsSpace(r) {
			r = ' '
		}
		if unicode.IsPrint(r) && len(in.text)+len(added) < longestInput {
			added = append(added, r)
		}
	}
	in.text, in.at = slices.Insert(in.text, in.at, added...), in.at+len(added)
}

func (in *input) press(key tea.KeyPressMsg) {
	cutBackTo := func(at int) { in.text, in.at = slices.Delete(in.text, at, in.at), at }
	switch key.String() {
	case "left":
		in.at = max(in.at-1, 0)
	case "right":
		in.at = min(in.at+1, len(in.text))
	case "home", "ctrl+a":
		in.at = 0
	case "end", "ctrl+e":
		in.at = len(in.text)
	case "backspace", "ctrl+h":
		cutBackTo(max(in.at-1, 0))
	case "delete":
		in.text = slices.Delete(in.text, in.at, min(in.at+1, len(in.text)))
	case "ctrl+u":
		cutBackTo(0)
	case "ctrl+w":
		words := strings.TrimRight(string(in.text[:in.at]), " ")
		cutBackTo(len([]rune(words[:strings.LastIndex(words, " ")+1])))
	default:
		in.insert(key.Text)
	}
}
