package screen

import (
	"errors"
	"io"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/sheet"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
)

// seen is the version of a proposal that was last on screen.
type seen struct {
	token   string
	version repo.Hash
}

// loaded is the queue as it stands, and one of its proposals if that still waits.
type loaded struct {
	name    string
	queue   []app.Proposal
	reading *app.Reading
	since   []review.FileChange
	notices string
	err     error
}

func (m *model) load() tea.Cmd {
	if m.loading { // show asks again if the selection has moved
		return nil
	}
	m.loading = true
	a, notices := m.App.Collecting()
	name, project := m.queue.selected().Name, m.Project
	before, wasShown := m.lastShown[name]
	return func() tea.Msg {
		l := loaded{name: name}
		l.queue, l.err = a.Pending(project)
		if l.err == nil && slices.ContainsFunc(l.queue, func(p app.Proposal) bool { return p.Name == name }) {
			r, err := a.Read(name)
			if err == nil && wasShown && before.token != r.Token {
				l.since, err = a.ChangesBetween(before.version, r.Version)
			}
			l.reading, l.err = &r, err
		}
		l.notices = m.words.Tell(notices())
		return l
	}
}

func (m *model) show(l loaded) tea.Cmd {
	m.loading = false
	if m.tellAlso(l.notices); l.err == nil {
		m.queue.update(l.queue)
	}
	switch next := m.afterLoad; {
	case next != nil:
		m.afterLoad = nil
		return next
	case l.name != m.queue.selected().Name:
		return m.load()
	case l.err != nil:
		m.page = nil
		m.fail(l.err)
	case l.reading == nil:
		m.page, m.question = nil, nil
	case m.page == nil || m.page.Token != l.reading.Token: // else it stays where it was scrolled to
		m.page, m.question, m.whole = &page{Reading: *l.reading}, nil, false
		if len(l.since) > 0 {
			m.page.since = []sheet.Section{sheet.Layout{Words: m.words}.Since(l.since)}
		}
		m.queue.selected().Checks, m.lastShown[l.name] = l.reading.Checks, seen{l.reading.Token, l.reading.Version}
		m.layOut()
		m.arrange()
		m.page.appeared = m.now()
	}
	return nil
}

func (m *model) layOut() {
	sections := sheet.Layout{Words: m.words, Whole: m.whole}.Of(m.page.Reading)
	m.page.fill(slices.Insert(sections, 1, m.page.since...))
}

func (p *page) isBlocked() bool {
	return slices.ContainsFunc(p.Checks, func(c check.Result) bool { return c.Blocking && !c.Passed })
}

// decision is something that a key did to a proposal.
type decision struct {
	name   string
	handle app.UndoHandle
}

// decided is how that went.
type decided struct {
	decision
	becomes state
	story   string // "" if there is none to tell
	undoes  app.UndoHandle
	notices string
	err     error
}

// attempt returns a function that makes a change through the core, and reports on it.
func (m *model) attempt(d decided, change func(app.App, *decided) error) func() tea.Msg {
	a, notices := m.App.Collecting()
	a, handle := a.Undoable()
	return func() tea.Msg {
		d.err = change(a, &d)
		d.handle, d.notices = handle(), m.words.Tell(notices())
		return d
	}
}

// start runs a decision once the core is free.
func (m *model) start(cmd tea.Cmd) tea.Cmd {
	if m.deciding = true; m.loading {
		m.afterLoad = cmd
		return nil
	}
	return cmd
}

func (m *model) approve(p *page, side repo.Side) tea.Cmd {
	approval := app.Approval{Names: []string{p.Name}, Token: p.Token, Side: side}
	return m.start(m.attempt(decided{decision: decision{name: p.Name}, becomes: approved}, func(a app.App, d *decided) error {
		outcomes, err := a.Approve(approval)
		switch {
		case err != nil:
		case outcomes[0].Result == app.Removed:
			d.story = m.words.Say("screen.did.remove", d.name)
		case outcomes[0].Result == app.Joined:
			d.story = m.words.Say("screen.did.join")
		case side == repo.Ours:
			d.story = m.words.Say("screen.did.ours", d.name)
		case side == repo.Theirs:
			d.story = m.words.Say("screen.did.theirs", d.name)
		default:
			d.story = m.words.Say("screen.did.approve", d.name)
		}
		return err
	}))
}

func (m *model) reject(p *page, reason string) tea.Cmd {
	m.reasons[p.Name] = reason
	d, token := decided{decision: decision{name: p.Name}, becomes: rejected, story: m.words.Say("screen.did.reject", p.Name)}, p.Token
	return m.start(m.attempt(d, func(a app.App, d *decided) error { return a.Reject(d.name, token, reason) }))
}

// edit opens the file that is at the top of the screen, or else those that need a hand.
func (m *model) edit(p *page) tea.Cmd {
	reading, files := p.Reading, p.Files
	if name := p.current().File; name != "" && !p.isBlocked() {
		if file, exists := p.Folder[name]; exists && skill.IsText(file.Data) {
			files = map[string]string{name: string(file.Data)}
		}
	}
	run := m.attempt(decided{decision: decision{name: p.Name}, becomes: waiting}, func(a app.App, _ *decided) error { return m.Edit(a, reading, files) })
	e := &editor{run: run}
	return m.start(tea.Exec(e, func(err error) tea.Msg {
		if e.result.err = errors.Join(e.result.err, err); e.result.handle == "" {
			e.result.story = m.words.Say("screen.did.nothing")
		} else {
			e.result.story = m.words.Say("screen.did.edit")
		}
		return e.result
	}))
}

// editor runs while the view has let go of the terminal.
type editor struct {
	run    func() tea.Msg
	result decided
}

func (e *editor) Run() error {
	e.result = e.run().(decided)
	return nil
}

func (*editor) SetStdin(io.Reader)  {}
func (*editor) SetStdout(io.Writer) {}
func (*editor) SetStderr(io.Writer) {}

// undo takes back what was decided on the selected item, if that is decided, or else the latest decision.
func (m *model) undo() tea.Cmd {
	selected := m.queue.selected()
	for _, last := range slices.Backward(m.history) {
		if selected.state != waiting && last.name != selected.Name {
			continue
		}
		d := decided{decision: decision{name: last.name}, becomes: waiting, undoes: last.handle, story: m.words.Say("screen.did.undo", last.name)}
		return m.start(m.attempt(d, func(a app.App, _ *decided) error {
			_, err := a.Undo(last.handle)
			return err
		}))
	}
	m.warn(m.words.Say("screen.nothing-to-undo"))
	return nil
}

func (m *model) record(d decided) tea.Cmd {
	m.deciding = false
	var refusal *review.CannotUndo
	if isForGood := d.err == nil || errors.As(d.err, &refusal) && refusal.Why != review.UndoSyncing; isForGood {
		m.history = slices.DeleteFunc(m.history, func(old decision) bool { return old.handle == d.undoes })
	}
	if d.handle != "" {
		m.history = append(m.history, d.decision)
	}
	if d.err != nil {
		m.fail(d.err)
	} else {
		m.settle(d)
	}
	if m.tellAlso(d.notices); m.leaving {
		return tea.Quit
	}
	return m.load()
}

func (m *model) settle(d decided) {
	if m.message = (message{text: d.story, style: sheet.Green}); d.handle != "" {
		m.message.text = m.words.Say("screen.undoable", d.story)
	}
	delete(m.lastShown, d.name) // a person's own change is no news to them
	m.queue.at, m.page = m.queue.find(d.name), nil
	if m.queue.selected().state = d.becomes; d.becomes != waiting {
		m.queue.advance()
	}
}

func (m *model) fail(err error) {
	m.message = message{text: m.words.Tell(words.From(err)), style: sheet.Red}
	var refusal *review.CannotUndo
	if errors.As(err, &refusal) {
		m.message.text = m.words.Say("screen.cannot-undo", m.words.Name("screen.obstacle", string(refusal.Why)))
	} else if errors.Is(err, review.ErrChanged) {
		m.message.text = m.words.Say("screen.changed")
	}
}
