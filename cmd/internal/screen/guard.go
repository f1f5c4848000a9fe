package screen

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// burstGap is less than lies between two keys that are each meant. Text pasted without brackets has none.
	burstGap = 50 * time.Millisecond
	// wordGap is the longest that lies between two letters of a word.
	wordGap = 400 * time.Millisecond
	// repeatGap is the longest that systems wait before a held key repeats, and that a typist does between words.
	repeatGap = time.Second
	// glance is how long a proposal must have been on screen before a key can decide it.
	glance = 500 * time.Millisecond
)

// guard tells a key that is meant from one that is held, doubled, typed ahead, pasted or part of a text.
type guard struct {
	count int // of keys so far
	last  tea.KeyPressMsg
	at    time.Time
	// isInText is set from a key that did nothing until the next pause.
	isInText bool
	// wasRefused is set if the last key came too fast.
	wasRefused bool
}

// press notes a key, and reports whether it follows too closely on the one before.
func (g *guard) press(key tea.KeyPressMsg, now time.Time) (isHasty bool) {
	gap := now.Sub(g.at)
	isSame := key.String() == g.last.String()
	isSecondTry := isSame && g.wasRefused && gap >= glance
	isAfresh := gap >= repeatGap || isSecondTry
	isDoubled := isSame && !isAfresh
	g.isInText = g.isInText && !isAfresh
	isHasty = key.IsRepeat || gap < burstGap || isDoubled || g.isInText
	g.count, g.last, g.at, g.wasRefused = g.count+1, key, now, false
	return isHasty
}

// endsWord reports whether a key at that moment would closely follow a letter.
func (g *guard) endsWord(now time.Time) bool {
	return g.last.Text != "" && g.last.Text != " " && now.Sub(g.at) < wordGap
}

// stoodAlone is sent a moment after a deciding key, which counts only if no other has followed it.
type stoodAlone struct {
	count int
	act   func() tea.Cmd
}

// deliberately runs act unless the key that asks for it is hasty, or turns out to begin a word.
func (m *model) deliberately(isHasty bool, act func() tea.Cmd) tea.Cmd {
	if isHasty {
		m.refuseKey()
		return nil
	}
	msg := stoodAlone{m.guard.count, act}
	return tea.Tick(m.aloneFor, func(time.Time) tea.Msg { return msg })
}

func (m *model) actOn(msg stoodAlone) tea.Cmd {
	if msg.count != m.guard.count {
		m.refuseKey()
		return nil
	}
	return msg.act()
}

// refuseKey also disarms what follows, which may be meant for the field that the key did not open.
func (m *model) refuseKey() {
	m.guard.isInText, m.guard.wasRefused = true, true
	m.warn(m.words.Say("screen.hasty"))
}
