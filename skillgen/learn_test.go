package skillgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
)

func TestOneHeldVariantHoldsTheFixWhereverItComes(t *testing.T) {
	for _, at := range []int{0, 1, 3, 39} {
		scripts := slices.Repeat([]string{wrongTarget}, 40)
		scripts[at] = withSecret
		w := newWorld(t).play(scripts...)
		if f := w.only().Fix(); f.Hold != safety.UnknownVariable || f.Count != 39 || strings.Contains(w.digest(), "make check") {
			t.Errorf("held variant in session %d: %+v", at, f)
		}
	}
	if f := newWorld(t).play(wrongTarget, withSecret, withSecret, withSecret).only().Fix(); !f.Held() {
		t.Errorf("%+v", f)
	}
}

func TestAFixsIdentityIncludesItsValues(t *testing.T) {
	to := func(env string) string {
		return "$ ./ops reindex\n! 2 ops: error: the following arguments are required: --env\n$ ./ops reindex --env " + env
	}
	if f := newWorld(t).play(to("prod"), to("dev"), to("dev"), to("dev"), to("dev")).only().Fix(); f.Right != "./ops reindex --env <value>" || f.Values != "dev, prod" || f.Count != 5 || !f.Held() {
		t.Errorf("%+v", f)
	}
	within := func(dir string) string {
		return "$ make test\n! 2 make: *** No rule to make target 'test'.  Stop.\n$ cd " + dir + " && make test"
	}
	if f := newWorld(t).play(within("api"), within("web"), within("api")).only().Fix(); f.Right != "api" || f.Hold != safety.Varies {
		t.Errorf("%+v", f)
	}
}

func TestTheFixOfMostTurnsWinsPastTheBound(t *testing.T) {
	other := noTarget + "$ make unit\n"
	w := newWorld(t).play(slices.Repeat([]string{other}, 20)...).play(slices.Repeat([]string{wrongTarget}, 20)...)
	if f := w.only().Fix(); f != nil {
		t.Errorf("a tie gave %+v", f)
	}
	if f := w.play(wrongTarget).only().Fix(); f.Right != "make check" || f.Count != 21 {
		t.Errorf("got %+v", f)
	}
	if kept := len(w.Record(app, w.only().Signature).Episodes); kept > 5 {
		t.Errorf("%d episodes for two cures", kept)
	}
}

func TestADroppedCureHoldsEveryFix(t *testing.T) {
	w := newWorld(t).play(slices.Repeat([]string{wrongTarget}, 5)...)
	for i := range 3 * evidence.MaxEndings {
		w.play(fmt.Sprintf("%s$ make unit-%c%c\n", noTarget, 'a'+i%26, 'a'+i/26))
	}
	p := w.only()
	if len(p.Fixes) != evidence.MaxEndings || slices.ContainsFunc(p.Fixes, func(f Fix) bool { return !f.Held() }) {
		t.Errorf("%+v", p.Fixes)
	}
}

// history makes up sessions that meet a few pitfalls, and cure them in many ways or not at all.
func history(random *rand.Rand) (turns []Turn) {
	pieces := []string{
		wrongTarget, withSecret, noTarget, noTarget + noTarget + "$ ls\n$ make unit\n", noTarget + "$ make help\n$ cd api && make test\n",
		"$ python a.py\n! 127 bash: python: command not found\n$ python3 a.py\n", "$ python b.py\n! 127 zsh: command not found: python\n$ uv run python b.py\n",
		"$ npx eslint .\n! 1   3:1  error  No console  no-console\n  4:1  error  Use const  prefer-const\n",
		"@Edit\n$ go vet ./...\n", "@Read\n@Edit\n$ go test ./a/b\n", "$ cat gone\n! 1 cat: gone: No such file or directory\n", "$ grep x y\n! 1 \n",
	}
	for n := range 80 {
		script := ""
		for range 1 + random.IntN(3) {
			script += pieces[random.IntN(len(pieces))]
		}
		if random.IntN(2) == 0 { // enough cures to pass the bound
			script += fmt.Sprintf("$ just ci\n! 1 error: Justfile does not contain recipe `ci`.\n$ just test-%c%c\n", 'a'+n%26, 'a'+n/26)
		}
		turns = append(turns, observed([]string{app, app, app, "/work/other"}[n%4], n, calls(script)))
	}
	return turns
}

// views returns what the learner may be given of a turn before the whole of it: growing starts, perhaps with a call missing.
func views(random *rand.Rand, whole Turn) (partial []Turn) {
	events := slices.Clone(whole.Events)
	if late := 1 + random.IntN(len(events)); late < len(events) && events[late].Failure == nil && events[late].Command == "" {
		events = slices.Delete(events, late, late+1)
	}
	for n := 1; n <= len(events); n++ {
		if random.IntN(2) == 0 {
			partial = append(partial, Turn{Events: events[:n]})
		}
	}
	return partial
}

func TestNothingDependsOnOrderOrBatches(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		turns, inOrder, shuffled := history(random), newWorld(t), newWorld(t)
		inOrder.learn(turns...)
		random.Shuffle(len(turns), func(i, j int) { turns[i], turns[j] = turns[j], turns[i] })
		var queue []Turn
		for i, turn := range turns {
			queue = append(append(queue, views(random, turn)...), turn, turns[random.IntN(i+1)])
		}
		for batch := range slices.Chunk(queue, 1+random.IntN(9)) {
			shuffled.learn(batch...)
		}
		same(t, fmt.Sprint("the files, seed ", seed), shuffled.files(), inOrder.files())
		same(t, fmt.Sprint("the advice, seed ", seed), string(encode(shuffled.advice())), string(encode(inOrder.advice())))
		has(t, "the history", inOrder.files(), `"curesDropped": true`, `"alike"`, `"retry": true`)
	}
}

func TestAnOpenTurnsEpisodeGrows(t *testing.T) {
	w, whole := newWorld(t), session(0, noTarget+"@Read\n$ grep : Makefile\n$ make check\n$ git status\n")
	for n, want := range []int{0, 0, 1, 2, 2} {
		w.learn(Turn{Events: whole.Events[:n+1]})
		episodes := w.Record(app, w.only().Signature).Episodes
		if len(episodes) != 1 || len(episodes[0].Then) != want || (w.only().Fix() != nil) != (n >= 3) || episodes[0].Stored != epoch.UnixMilli() {
			t.Fatalf("after %d calls: %s", n+1, w.files())
		}
		w.now = w.now.Add(time.Minute)
	}
	w.again = true
	if w.learn(Turn{Events: whole.Events[:1]}); w.only().Fix() == nil || w.only().Count != 1 {
		t.Errorf("a shorter view took something back: %s", w.files())
	}
}

func TestACallThatArrivesLateTakesACureBack(t *testing.T) {
	whole := session(0, "$ npm test\n! 1 Error: Cannot find module 'vite'\n@Edit\n$ npm ci\n$ npm test\n")
	w := newWorld(t)
	if w.learn(Turn{Events: slices.Delete(slices.Clone(whole.Events), 1, 2)}); w.only().Fix() == nil {
		t.Fatal("want a fix while the edit is unknown")
	}
	if w.learn(whole); len(w.only().Fixes) > 0 {
		t.Errorf("got %+v", w.only().Fixes)
	}
}

func TestRereadingChangesNothing(t *testing.T) {
	w, turns := newWorld(t), history(rand.New(rand.NewPCG(1, 2)))
	w.learn(turns...)
	before := w.files()
	w.again, w.now = true, w.now.Add(time.Hour)
	if tally := w.learn(turns...); tally.Calls+tally.Failures+tally.Sessions != 0 || tally.Known == 0 {
		t.Errorf("%+v", tally)
	}
	same(t, "the files", w.files(), before)
}

func TestEffectCountsTheSessionsThatRanTheCommandOrItsFix(t *testing.T) {
	const fixFails = "$ make check\n! 2 FAIL: TestSum\n"
	w := newWorld(t).play(wrongTarget, "$ ls", wrongTarget, "$ make check", "$ make docs", "@Edit", "$ make check\n$ make check", fixFails, noTarget)
	for signature, p := range w.Projects[app].Pitfalls {
		if p.Fix() == nil {
			continue
		}
		effect, _ := w.Effect(signature, app, epoch.Add(210*time.Second).UnixMilli())
		if want := (Effect{Before: Share{2, 3}, After: Share{1, 3}, Enough: true}); effect == nil || *effect != want {
			t.Errorf("want %+v; got %+v", want, effect)
		}
		return
	}
	t.Error("no fix was found")
}

func TestUseAndHealing(t *testing.T) {
	w := newWorld(t).play(wrongTarget, wrongTarget, "$ make check\n$ make check", "$ make test")
	if p := w.only(); p.Used != 1 || p.Healed() {
		t.Errorf("%+v", p)
	}
	has(t, "the digest", w.digest(), "run `make check` instead")
	if effect, used := w.Effect(w.only().Signature, app, epoch.Add(90*time.Second).UnixMilli()); used != 1 || *effect != (Effect{Before: Share{2, 2}, After: Share{0, 2}}) {
		t.Errorf("%+v, used %d", effect, used)
	}
	if !w.play("$ make test").only().Healed() || strings.Contains(w.digest(), "make check") {
		t.Errorf("want it healed: %s", w.digest())
	}
	if w.play(noTarget).only().Healed() {
		t.Error("it failed again")
	}
}

func TestRereadingCountsSuccessesThatArrivedBeforeTheirPitfall(t *testing.T) {
	w, later := newWorld(t), []Turn{session(5, "$ make test"), session(6, "$ make test")}
	w.learn(later...)
	w.now = w.now.Add(time.Hour)
	w.learn(session(0, wrongTarget), session(1, wrongTarget))
	w.again = true
	if w.learn(later...); !w.only().Healed() {
		t.Errorf("%+v", w.only())
	}
}

func TestAnImportAfterLiveCaptureCountsAsIfItCameFirst(t *testing.T) {
	all := []Turn{session(0, wrongTarget), session(1, wrongTarget), session(2, "$ make check"), session(3, "$ make test"), session(4, "$ make test")}
	inOrder, liveFirst := newWorld(t), newWorld(t)
	inOrder.learn(all...)
	liveFirst.learn(all[2:]...)
	liveFirst.learn(all...)
	same(t, "the files", liveFirst.files(), inOrder.files())
	has(t, "the files", inOrder.files(), `"fixUsed": 1`, "workedWithoutFix")
}

func TestOnlyTheSameFixWidens(t *testing.T) {
	const python = "$ python a.py\n! 127 bash: python: command not found\n$ %s python3 a.py\n"
	for prefix, want := range map[string]int{"": 1, "TOKEN_FILE=x": 0} {
		w := newWorld(t).play(fmt.Sprintf(python, ""))
		w.learn(observed("/work/zoo", 1, calls(fmt.Sprintf(python, prefix))))
		if wide := w.Lessons(defaults).Global; len(wide) != want {
			t.Errorf("%q: %s", prefix, encode(wide))
		}
	}
}

func TestAHeldOrRefusedCommandStaysOutOfRoutines(t *testing.T) {
	const checking = "@Edit\n$ make lint\n$ make check\n"
	w := newWorld(t).play(checking, checking, checking, wrongTarget, wrongTarget)
	has(t, "the digest", w.digest(), "run `make lint`, then `make check`")

	refusing := defaults
	refusing.Refused = func(lesson, _ string) bool { return lesson == w.only().Signature }
	has(t, "once refused", w.Advise(app, w.Lessons(refusing), nil, refusing).Digest.Text(1000), "run `make lint`.", "!make check")

	w.learn(session(5, withSecret))
	has(t, "once held", w.digest(), "run `make lint`.", "there is no task `test`", "!make check")
}

func TestOnlyACauseOrARemedyIsTold(t *testing.T) {
	const vague, cured = "$ ./render\n! 3 glyph table exhausted\n", "$ ./print\n! 3 out of ink\n$ ./print --draft\n"
	w := newWorld(t).play(vague, vague, cured, cured)
	if digest := w.digest(); digest != "" || len(w.advice().Warns(1000)) > 0 {
		t.Errorf("the digest is %q", digest)
	}
	has(t, "the proposal", w.Lessons(defaults).ByProject[app][0].Description("en"), "`./print` fails here: run `./print --draft` instead.")
}

func TestEvidenceSeenOnceExpiresByWhenItWasStored(t *testing.T) {
	const once, spared = "$ jq .\n! 127 bash: jq: command not found\n@Edit\n$ go vet\n", "$ yq .\n! 127 bash: yq: command not found\n"
	w := newWorld(t)
	w.now = epoch.AddDate(1, 0, 0) // an old history, imported today
	w.play(wrongTarget, wrongTarget, once, spared)
	inUse := func(lesson string) bool { return lesson == session(0, spared).Events[0].Failure.Signature }
	if _, dropped := w.Expire(w.now.Add(evidence.Life), inUse); dropped != 0 {
		t.Fatalf("%d went early", dropped)
	}
	changed, _ := w.Expire(w.now.Add(evidence.Life+time.Hour), inUse)
	w.store(changed)
	has(t, "the files", w.files(), "make test", "make check", "yq .", "!jq .", "!go vet")
	w.again = true
	w.learn(session(2, once))
	has(t, "after rereading", w.files(), "!jq .", "!go vet")
}

func TestAnEpisodeKeepsTheCauseAndLittleElse(t *testing.T) {
	noise := strings.Repeat("compiling a module of no interest\n", 40)
	w := newWorld(t).play("$ make all\n! 2 " + noise + "bash: protoc: command not found\n" + noise +
		"$ cat notes.txt\nprivate notes\n@Edit\n! 1 String to replace not found: private source\n$ ./job\n! 1 private log line\njob: error 7\n")
	for _, p := range w.Projects[app].Pitfalls {
		if p.Subject == "protoc" {
			has(t, "the episode", string(w.records[[2]string{app, p.Signature}]), "protoc: command not found", "cat notes.txt", "job: error 7", "!private")
			return
		}
	}
	t.Fatal("the failure was not captured")
}

func TestSamplesShowTheFix(t *testing.T) {
	w := newWorld(t).play(noTarget, noTarget, noTarget, noTarget, wrongTarget, wrongTarget)
	samples := SamplesOf(w.Record(app, w.only().Signature))
	if len(samples) != 3 || samples[0].Then != "make check" || samples[1].Then+samples[2].Then != "" || !strings.Contains(samples[2].Error[0], "No rule") {
		t.Errorf("%+v", samples)
	}
}

func TestJoiningProjectsIsLikeLearningInOne(t *testing.T) {
	w := newWorld(t).play(wrongTarget, wrongTarget)
	w.learn(observed("/work/clone", 2, calls(withSecret)))
	w.store(w.Join(w.Projects["/work/clone"], app, w))
	if p := w.only(); len(w.Projects) != 1 || p.Count != 3 || p.Sessions != 3 || p.Fix().Count != 2 || !p.Held() {
		t.Errorf("%s", encode(p))
	}
}

func TestTurnsCloseAtAnEndOrWithAge(t *testing.T) {
	var turns Turns
	events := session(0, wrongTarget).Events
	if closed := slices.Concat(turns.Add(events[1]), turns.Add(events[0])); len(closed) != 0 {
		t.Fatal(closed)
	}
	closed := turns.Add(event.Event{Place: events[0].Place, End: true})
	if len(closed) != 1 || closed[0].Events[0].ID != events[0].ID {
		t.Errorf("want one turn in time order: %+v", closed)
	}
	for wait, want := range map[time.Duration]bool{time.Minute: false, 2 * time.Hour: true} {
		if turns.Add(events[0]); turns.Rest(epoch.Add(wait))[0].Closed != want {
			t.Errorf("after %s", wait)
		}
	}
}

func TestRereadingCountsSuccessesFromAProjectThatWasJoined(t *testing.T) {
	w := newWorld(t).play(wrongTarget, wrongTarget)
	for n := 2; n < 4; n++ {
		w.learn(observed("/work/clone", n, calls("$ make test\n")))
	}
	w.store(w.Join(w.Projects["/work/clone"], app, w))
	w.again = true
	for n := 2; n < 4; n++ {
		w.learn(session(n, "$ make test\n"))
	}
	if p := w.only(); !p.Healed() {
		t.Errorf("%s", encode(p))
	}
}
