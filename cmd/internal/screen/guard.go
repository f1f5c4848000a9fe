package screen

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// burstGap is less than lies between two keys that are each meant. Text pasted without brackets has none.
	burstGap = 50 * time.Millisecond
	// repeatGap is the longest that systems wait before a held key repeats.
	repeatGap = time.Second
	// glance is how long a proposal must have been on screen before a key can decide it.
	glance = 500 * time.Millisecond
)

// guard tells a key that is meant from one that is held, doubled, typed ahead or pasted.
type guard struct {
	count int // of keys so far
	last  string
	at    time.Time
}

// press notes a key, and reports whether it follows too closely on the one before.
func (g *guard) press(key tea.KeyPressMsg, now time.Time) (isHasty bool) {
	gap := now.Sub(g.at)
	isHasty = key.IsRepeat || gap < burstGap || key.String() == g.last && gap < repeatGap
	g.count, g.last, g.at = g.count+1, key.String(), now
	return isHasty
}

// stoodAlone is sent a moment after a deciding key, which counts only if no other has followed it.
type stoodAlone struct {
	count int
	act   func() tea.Cmd
}

// deliberately runs act unless the key that asks for it is hasty, or turns out to begin a burst.
func (m *model) deliberately(isHasty bool, act func() tea.Cmd) tea.Cmd {
	if isHasty {
		m.warn(m.words.Say("screen.hasty"))
		return nil
	}
	msg := stoodAlone{m.guard.count, act}
	return tea.Tick(burstGap, func(time.Time) tea.Msg { return msg })
}

func (m *model) actOn(msg stoodAlone) tea.Cmd {
	if msg.count != m.guard.count {
		m.warn(m.words.Say("screen.hasty"))
		return nil
	}
	return msg.act()
}
