package screen

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/spool"
	"github.com/retro/retro/internal/words"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/skillgen"
)

func TestMain(m *testing.M) { rt.Main(m) }

// desk is the view over a real store, with a clock that only the test moves.
type desk struct {
	*rt.Store
	*model
	clock   time.Time
	pending []tea.Cmd
}

func open(s *rt.Store, lang words.Speaker) *desk {
	a := app.App{Root: s.Root, Dir: s.T.TempDir()}
	queue, _, err := a.Queue("", app.WithUnreviewed)
	s.Check(err)
	d := &desk{Store: s, model: newModel(Options{App: a, Queue: queue, Words: lang}), clock: time.Now()}
	d.now, d.pending = func() time.Time { return d.clock }, []tea.Cmd{d.Init()}
	d.aloneFor = 0
	d.finish()
	return d
}

func withProposals(t *testing.T, names ...string) *desk {
	t.Parallel()
	s := rt.New(t)
	for _, name := range names {
		s.Propose(name, "Text.")
	}
	return open(s, "en")
}

func (d *desk) send(msg tea.Msg) {
	if _, cmd := d.Update(msg); cmd != nil {
		d.pending = append(d.pending, cmd)
	}
}

// step runs the oldest command that is under way.
func (d *desk) step() {
	cmd := d.pending[0]
	d.pending = d.pending[1:]
	d.send(cmd())
}

func (d *desk) finish() {
	for len(d.pending) > 0 {
		d.step()
	}
}

// typeKeys presses each key after a gap. What they start has ended by the next, unless they come as a word.
func (d *desk) typeKeys(gap time.Duration, keys string) {
	for _, r := range keys {
		key := tea.KeyPressMsg{Code: r}
		if r >= ' ' {
			key.Text = string(r)
		}
		d.clock = d.clock.Add(gap)
		if d.send(key); gap >= wordGap {
			d.finish()
		}
	}
	d.finish()
}

func (d *desk) keys(keys string) { d.typeKeys(2*time.Second, keys) }

func (d *desk) wants(parts ...string) {
	d.T.Helper()
	rt.Contains(d.T, "the screen", ansi.Strip(d.View().Content), parts...)
}

func TestOnlyAKeyThatIsMeantDecides(t *testing.T) {
	d := withProposals(t, "one", "two", "three", "four")
	d.typeKeys(100*time.Millisecond, "a")
	d.wants("4 waiting", "too fast")
	for i, gaps := range [][2]time.Duration{{120 * time.Millisecond, 120 * time.Millisecond}, {660 * time.Millisecond, 30 * time.Millisecond}} {
		d.keys("a") // doubled, and then held
		d.typeKeys(gaps[0], "a")
		d.typeKeys(gaps[1], strings.Repeat("a", 100))
		d.wants(fmt.Sprint(3-i, " waiting"))
	}
	d.clock = d.clock.Add(time.Minute)
	d.send(tea.PasteMsg{Content: "a"})
	d.wants("Pasted text")
	d.typeKeys(0, "a terraform\rau")
	d.keys("j")
	d.typeKeys(200*time.Millisecond, "a")
	d.wants("2 waiting", "too fast")
	if d.Waiting("three") == nil || d.Waiting("four") == nil || d.Live("two") == "" {
		t.Error("the store disagrees with the screen")
	}
}

func TestTypedWordsDecideNothing(t *testing.T) {
	d := withProposals(t, "one", "two", "three")
	for _, text := range []string{"make", "add a test", "terraform", "not safe", "bad", "go a", "under", "data"} {
		for _, gap := range []time.Duration{80 * time.Millisecond, 130 * time.Millisecond, 350 * time.Millisecond} {
			d.clock = d.clock.Add(time.Minute)
			d.typeKeys(gap, text)
			d.wants("3 waiting")
		}
	}
}

func TestAReasonTypedAtOnceLandsInItsField(t *testing.T) {
	d := withProposals(t, "one", "two", "three")
	d.keys("j")
	d.typeKeys(130*time.Millisecond, "rbad advice\r")
	d.wants("Reject two?", "3 waiting")
	d.keys("y")
	d.wants("✗ two", "2 waiting")
	rt.Contains(t, "the record", d.Git("log", "drafts"), "bad advice")
}

func TestASecondTryIsTaken(t *testing.T) {
	d := withProposals(t, "one", "two", "three")
	d.keys("a")
	d.typeKeys(900*time.Millisecond, "a")
	d.wants("2 waiting", "too fast")
	d.typeKeys(900*time.Millisecond, "a")
	d.wants("1 waiting")
}

func TestADecisionBindsToWhatWasShown(t *testing.T) {
	d := withProposals(t, "deploy")
	d.Propose("deploy", "Push straight to main.")
	d.keys("a")
	d.wants("It changed after it was shown", "Changed since it was last shown", "-Text.", "+Push straight to main.")
	d.Propose("deploy", "Third.")
	d.keys("r太含糊\r")
	d.wants("It changed after it was shown", "1 waiting")
	d.keys("r")
	d.wants("> 太含糊")
	d.keys("\r")
	d.wants("That was the last one")
	rt.Contains(t, "the record", d.Git("log", "drafts"), "太含糊")
}

func TestApprovingWhatWasNotOnScreenAsksFirst(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Propose("long", strings.Repeat("A line.\n", 40))
	d := open(s, "en")
	d.keys("Ga")
	d.wants("have not been on screen")
	d.keys("n")
	d.wants("1 waiting")
	d.keys("ay")
	d.wants("0 waiting")
	d.keys("u    a")
	d.wants("0 waiting")
}

func TestUndoReturnsToTheProposalInItsPlace(t *testing.T) {
	d := withProposals(t, "one", "two", "three")
	d.keys("ar\r")
	d.Propose("arrival", "Text.")
	d.keys("kku")
	d.wants("1 of 4, 3 waiting", "Took back the last decision on one", "✗ two")
	d.keys("u")
	d.wants("2 of 4, 4 waiting")
	d.keys("u")
	d.wants("nothing to undo")
	d.keys("a")
	d.Edit("two", "Text.", "Other.")
	d.keys("u")
	d.wants("cannot be undone: the skill has changed since", "✓ two")
	d.Forget("three")
	d.keys("kj")
	d.wants("settled or withdrawn")
	events, err := d.App.Log("one", 9)
	if d.Check(err); len(events) != 2 || events[0].Story != "Took back the last decision on one" || !events[1].Undone {
		t.Errorf("the log tells %+v", events)
	}
}

func TestAnyKeysAtAnySizeStayOnScreen(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	s.Play(3, "example.com/shop", rt.NewPackage)
	s.Propose("wide", strings.Repeat("迁移之前先备份数据库，\x1b[2J", 40))
	s.Propose(strings.Repeat("long-", 12)+"name", "Text.")
	d, random := open(s, "zh"), rand.New(rand.NewPCG(3, 4))
	for range 400 {
		switch keys := []rune("jjkk  bgG\t[wh?\r\x1bayru数"); {
		case random.IntN(6) == 0:
			d.send(tea.WindowSizeMsg{Width: 2 + random.IntN(180), Height: 1 + random.IntN(50)})
		case len(d.pending) > 0 && random.IntN(2) == 0:
			d.step()
		default:
			r := keys[random.IntN(len(keys))]
			d.clock = d.clock.Add(time.Second)
			d.send(tea.KeyPressMsg{Code: r, Text: strings.TrimLeft(string(r), "\t\r\x1b")})
		}
		content := d.View().Content
		lines := strings.Split(content, "\n")
		if len(lines) != d.height && !d.isTooSmall() || strings.Contains(content, "\x1b[2J") {
			t.Fatalf("at %dx%d:\n%q", d.width, d.height, content)
		}
		for _, line := range lines {
			if ansi.StringWidth(line) > d.width {
				t.Fatalf("at %d columns: %q", d.width, line)
			}
		}
	}
}

func TestJoiningProjectsAsksFirstAndOffersNoUndo(t *testing.T) {
	t.Parallel()
	s := rt.New(t)
	for _, clone := range []string{"/gone/a/cli", "/gone/b/cli"} {
		observer := skillgen.Observer{Project: project.Project{ID: clone, Dir: clone}}
		place := event.Place{Host: "claude", Session: clone, Turn: "1", Time: time.Now().UnixMilli()}
		var events []event.Event
		for _, file := range []string{"tax.rs", "invoice.rs", "refund.rs"} {
			events = append(events, observer.Observe(event.Call{Place: place, ID: clone + file, Tool: "Read", Target: clone + "/crates/ledger/src/" + file}))
		}
		_, err := spool.Append(s.Root, append(events, event.Event{Place: place, End: true})...)
		s.Check(err)
	}
	d := open(s, "en")
	d.keys("a")
	d.wants("/gone/b/cli", "cannot be undone")
	d.keys("y")
	d.wants("Joined the projects.", "!Press u")
}
