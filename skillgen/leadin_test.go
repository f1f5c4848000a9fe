package skillgen

import (
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/skillgen/safety"
)

// lessonLines gives each of the project's lessons on a line that starts with "live: " or "waits: ".
func (w *world) lessonLines() (lines string) {
	for _, l := range w.Lessons(defaults).ByProject[app] {
		state := "live: "
		if l.Held() {
			state = "waits: "
		}
		lines += state + l.Description("en") + "\n"
	}
	return lines
}

func TestARoutineKeepsWhatLedInToIt(t *testing.T) {
	const waits, live = "waits: After changing files here, run ", "live: After changing files here, run `make test`."
	after := func(lead string) string { return "@Edit\n$ " + lead + "\n$ make test" }
	const bare, dev = "@Edit\n$ make test", "kubectl config use-context dev"
	for name, c := range map[string]struct {
		turns []string
		want  string
	}{
		"on its line":        {times(3, "@Edit\n$ "+dev+" && make test"), waits + "`" + dev + "`, then `make test`."},
		"with no proof":      {times(3, "@Edit\n$ "+dev+"; make test"), waits + "`" + dev + "`, then `make test`."},
		"before the edits":   {times(3, "$ ln -sf .env.test .env\n"+bare), waits + "`ln -sf .env.test .env`, then `make test`."},
		"between two steps":  {times(3, "@Edit\n$ make lint\n$ cp .env.test .env\n$ make test"), waits + "`make lint`, then `cp .env.test .env`, then `make test`."},
		"named like a test":  {times(3, after("npm run env:test")), waits + "`npm run env:test`, then `make test`."},
		"before a failure":   {times(3, "$ "+dev+" && make test\n! 1 --- FAIL: TestA\n"+bare), waits + "`" + dev + "`, then `make test`."},
		"with other values":  {[]string{after(dev), after(dev + "2"), after(dev + "3")}, waits + "`kubectl config …`, then `make test`."},
		"with a secret":      {times(3, after("PW=meadow vault login 'open sesame'")), waits + "`PW=<value> vault login …`, then `make test`."},
		"seldom left out":    {append(times(4, after(dev)), bare, bare), waits + "`" + dev + "`, then `make test`."},
		"often left out":     {append(times(4, after(dev)), times(3, bare)...), live},
		"each turn's own":    {[]string{after("cp a b"), after("cp c d"), after(dev)}, live},
		"only afterwards":    {times(3, bare+"\n$ "+dev+"\n$ make test"), live},
		"known to be no aim": {times(3, after("git add -A && npm ci && go test -run TestA")), live},
		"an edit":            {times(3, after("python3 - <<EOF⏎print(1)⏎EOF\n$ sed -i 's/a/b/' a.go")), live},
	} {
		t.Run(name, func(t *testing.T) { has(t, "the lessons", newWorld(t).play(c.turns...).lessonLines(), c.want) })
	}
}

func TestARoutineIsNotTaughtWhileItsLeadInWaitsAsAFix(t *testing.T) {
	w := newWorld(t).play(times(3, "@Edit\n$ make test\n! 2 Error: no settings\n$ cp .env.test .env\n$ make test")...)
	has(t, "the lessons", w.lessonLines(), "waits: When `make test` fails, run `cp .env.test .env` first", "!After changing")
}

func TestAPurgeReachesLeadIns(t *testing.T) {
	w := newWorld(t).play(leak, "@Edit\n$ vault open hunter\n$ make test", "@Edit\n$ make test")
	var erasure Erasure
	erasure.AddRecord(w.Record(app, signatureOf(leak)))
	for _, f := range w.Projects[app].FlowsOf(Checking) {
		if namesIt := strings.Contains(string(encode(f)), "hunter"); erasure.Covers(f) != namesIt {
			t.Errorf("want covered to be %v: %s", namesIt, encode(f))
		}
	}
}

func TestAStepThatTheRulesNoLongerPassBecomesALeadIn(t *testing.T) {
	w := newWorld(t)
	p := w.Project(app)
	p.AddFlow(&Flow{Count: 3, Checks: true, Steps: []Step{{General: "make build-sandbox", Job: "a"}, {General: "make test", Head: "make test", Job: "b"}}})
	p.Regroup(w)
	has(t, "the lessons", w.lessonLines(), "waits: After changing files here, run `make build-sandbox`, then `make test`.")
}

func TestAFixKeepsWhatLedInToIt(t *testing.T) {
	const led = noTarget + "$ kubectl config use-context dev\n$ make check"
	const noJest = "$ npm test\n! 127 sh: 1: jest: not found\n"
	for name, c := range map[string]struct {
		turns []string
		right string
		hold  safety.Hold
	}{
		"always":           {times(2, led), "kubectl config use-context dev && make check", safety.AfterLeadIn},
		"mostly":           {append(times(2, led), wrongTarget), "kubectl config use-context dev && make check", safety.AfterLeadIn},
		"as often without": {[]string{led, wrongTarget}, "make check", safety.None},
		"in a failed call": {times(2, noJest+"$ cp .env.test .env && npm cii\n! 1 Unknown command: \"cii\"\n$ npm ci\n$ npm test"), "npm ci", safety.AfterLeadIn},
		"behind a pipe":    {times(2, noJest+"$ cat dev.json | ops use dev\n$ npm ci\n$ npm test"), "npm ci", safety.AfterLeadIn},
		"another launcher": {times(2, "$ python a.py\n! 127 sh: 1: python: not found\n$ cp a b\n$ python3 a.py"), "python3 …", safety.None},
	} {
		lessons := newWorld(t).play(c.turns...).Lessons(defaults).ByProject[app]
		if !slices.ContainsFunc(lessons, func(l *Lesson) bool { return l.Fix != nil && l.Fix.Right == c.right && l.Hold() == c.hold }) {
			t.Errorf("%s: want %q held as %q, got %s", name, c.right, c.hold, encode(lessons))
		}
	}
}
