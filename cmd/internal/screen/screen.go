// Package screen is "retro review" on the whole terminal: the queue, one proposal to scroll through, and a key for each decision.
package screen

import (
	"cmp"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
)

// Options is what the view needs from the command line.
type Options struct {
	App     app.App
	Project string
	Queue   []app.Proposal
	Words   words.Speaker
	In      io.Reader
	Out     io.Writer
	// Edit has the terminal to itself while a person edits files of a proposal, and saves them through the App that it is given.
	Edit func(a app.App, r app.Reading, files map[string]string) error
}

// Run shows the queue until the person quits, and returns what became of it, in words.
func Run(o Options) (summary string, err error) {
	m := newModel(o)
	_, err = tea.NewProgram(m, tea.WithInput(o.In), tea.WithOutput(o.Out)).Run()
	return m.summary(), err
}

type model struct {
	Options
	words words.Speaker
	now   func() time.Time
	// aloneFor is how long a deciding key must stand alone.
	aloneFor time.Duration

	width, height int
	queue         queue
	page          *page           // of the selected item, once that is loaded
	help          *page           // while it is open
	lastShown     map[string]seen // by name
	whole         bool            // files are shown whole, and not as diffs

	guard    guard
	question *question
	reasons  map[string]string // typed for a rejection that did not go through
	history  []decision        // what can be undone, oldest first
	message  message

	// The core is asked one thing at a time.
	loading, deciding bool
	afterLoad         tea.Cmd
	leaving           bool
}

func newModel(o Options) *model {
	m := &model{Options: o, words: o.Words, now: time.Now, aloneFor: wordGap, width: 80, height: 24, lastShown: map[string]seen{}, reasons: map[string]string{}}
	m.queue.update(o.Queue)
	return m
}

func (m *model) Init() tea.Cmd { return m.load() }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = cmp.Or(msg.Width, m.width), cmp.Or(msg.Height, m.height)
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.PasteMsg:
		m.paste(msg.Content)
	case stoodAlone:
		cmd = m.actOn(msg)
	case loaded:
		cmd = m.show(msg)
	case decided:
		cmd = m.record(msg)
	}
	m.arrange()
	return m, cmd
}

// quit lets a decision that is being written finish first.
func (m *model) quit() tea.Cmd {
	if m.deciding && !m.leaving {
		m.leaving = true
		return nil
	}
	return tea.Quit
}

func (m *model) summary() string {
	return m.words.Say("screen.summary", m.queue.count(approved), m.queue.count(rejected), m.queue.count(waiting))
}
