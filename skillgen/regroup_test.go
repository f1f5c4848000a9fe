package skillgen

import (
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/safety"
)

// pinned is the revision, and a hash of the code that it stands for.
const pinned = "12 d5e4934f3f07"

// The tables change Rules by themselves. Code cannot, so this test notices it.
func TestRevisionFollowsTheCode(t *testing.T) {
	sum := sha256.New()
	for _, pkg := range []string{"action", "classify", "fix", "safety", "step"} {
		paths, _ := filepath.Glob(pkg + "/*.go")
		for _, path := range paths {
			onlyTables := slices.Contains([]string{"ids.go", "problems.go", "rules.go"}, filepath.Base(path))
			if onlyTables || strings.HasSuffix(path, "_test.go") {
				continue
			}
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var s scanner.Scanner // it skips comments and layout
			s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
			for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
				fmt.Fprintln(sum, kind, literal)
			}
		}
	}
	if now := fmt.Sprintf("%d %.6x", revision, sum.Sum(nil)); now != pinned {
		t.Errorf("the rules' code has changed. If any signature, fix or hold can differ, raise revision in rules.go, so that stores regroup.\nThen set pinned; with this revision it is %q", now)
	}
}

// misfiled is a session as rules that knew nothing of its errors would have filed it.
func misfiled(n int, script, signature string) Turn {
	turn := session(n, script)
	for _, e := range turn.Events {
		if e.Failure != nil {
			e.Failure.Label = event.Label{Signature: signature, Problem: classify.Exception, Head: e.Failure.Head}
		}
	}
	return turn
}

func signatureOf(script string) string { return session(0, script).Events[0].Failure.Signature }

func (w *world) regroup() Heirs {
	changed, heirs := w.Projects[app].Regroup(w)
	w.store(changed)
	return heirs
}

func TestBetterRulesFindAFixInOldEpisodes(t *testing.T) {
	w := newWorld(t)
	for n := range 9 {
		w.learn(misfiled(n, wrongTarget, []string{"other|shell|1", "other|shell|2"}[n%2]))
	}
	has(t, "before", w.digest(), "!make check")
	heirs, now := w.regroup(), signatureOf(noTarget)
	if p := w.only(); p.Signature != now || p.Count != 9 || p.Sessions != 9 || heirs["other|shell|1"][0] != now || heirs["other|shell|2"][0] != now {
		t.Errorf("%v: %s", heirs, encode(p))
	}
	has(t, "after", w.digest(), "run `make check` instead")

	// A session that goes on, and a rereading, count nothing twice.
	next := session(0, noTarget)
	next.Events[0].ID, next.Events[0].Turn = "later", "2"
	w.learn(next)
	w.again = true
	for n := range 9 {
		w.learn(session(n, wrongTarget))
	}
	if p := w.only(); p.Count != 10 || p.Sessions != 9 || p.Fix().Count != 9 {
		t.Errorf("%s", encode(p))
	}
}

func TestASplitSharesOutTheCounts(t *testing.T) {
	const noJq = "$ jq .\n! 127 bash: jq: command not found\n"
	w := newWorld(t)
	for n, script := range append(slices.Repeat([]string{noTarget}, 7), noJq) {
		w.learn(misfiled(n, script, "other|shell|1"))
	}
	heirs, all := w.regroup()["other|shell|1"], w.Projects[app].Pitfalls
	if !slices.Equal(heirs, []string{signatureOf(noTarget), signatureOf(noJq)}) || len(all) != 2 || len(w.records) != 2 {
		t.Fatalf("%v: %s", heirs, w.files())
	}
	if main, minor := all[heirs[0]], all[heirs[1]]; main.Count != 7 || main.Sessions != 7 || minor.Count != 1 || minor.OS == "" || minor.Trigger.Head != "jq" {
		t.Errorf("%s", encode(all))
	}
}

func TestWhatIsKeptIsEnoughToFileItAgain(t *testing.T) {
	padding := strings.Repeat("a line that says nothing\n", 50)
	w := newWorld(t).play(
		"$ ./gradlew build\n! 1 "+padding+"FAILURE: Build failed with an exception.\n\n* What went wrong:\nSDK location not found.\n"+padding,
		"$ ruff check .\n! 1 E501 Line too long\n --> a.py:1:80\nB006 Mutable default\n --> a.py:2:1\n",
		"$ go test ./... | tail\n--- FAIL: TestA\nFAIL\n",
		"@WebFetch https://docs.example/a\n! 1 Request failed with status code 403\n",
		"@Edit\n! 1 String to replace not found\n",
	)
	before := w.files()
	if heirs := w.regroup(); len(heirs) != 0 || len(w.records) != 6 {
		t.Errorf("%d pitfalls, and these moved: %v", len(w.records), heirs)
	}
	same(t, "the files", w.files(), before)
}

func TestRegroupingDropsAStepThatMayNoLongerBeTaught(t *testing.T) {
	w := newWorld(t).play("@Edit\n$ go vet ./a/b\n")
	p := w.Projects[app]
	lax := *p.FlowsOf(Checking)[0]
	lax.Steps = append(slices.Clone(lax.Steps), Step{General: "make deploy", Head: "make deploy"})
	p.AddFlow(&lax)
	w.regroup()
	has(t, "the flows", string(encode(p.Flows)), "go vet", `"turns": 2`, "!deploy")
}

func TestASpoolLineOfOtherRulesIsFiledAgain(t *testing.T) {
	w, turn := newWorld(t), misfiled(0, wrongTarget, "other|shell|1")
	turn.Events[0].Failure.Rules = "0-earlier"
	if w.learn(turn); w.only().Signature != signatureOf(noTarget) || w.only().Fix() == nil {
		t.Errorf("%s", w.files())
	}
}

// formatOne returns a world that has counted the scripts, and keeps of them only what format 1 did.
func formatOne(t *testing.T, scripts ...string) *world {
	w := newWorld(t).play(scripts...)
	p := w.only()
	old := evidence.Format1{Label: event.Label{Signature: p.Signature, Problem: p.Problem, Subject: p.Subject, Head: p.Head}, Counts: p.Counts, Project: app, Command: p.Command}
	old.Samples = SamplesOf(w.Record(app, p.Signature))
	for _, f := range p.Fixes {
		if isKin := len(old.Fixes) > 0 && f.Kin == p.Fixes[0].Kin; isKin { // it knew only the first variant
			old.Fixes[0].Count += f.Count
			continue
		}
		old.Fixes = append(old.Fixes, evidence.InheritedFix{Kind: string(f.Kind), Wrong: f.Wrong, Right: f.Right, Count: f.Count, Key: f.Key, Use: f.Use})
	}
	r := old.Record(w.now.UnixMilli())
	w.Projects[app].Pitfalls[p.Signature] = PitfallOf(r)
	w.store(Changes{Records: []*evidence.Record{r}})
	return w
}

func TestRereadingFillsInFormatOne(t *testing.T) {
	scripts := []string{wrongTarget, withSecret, withSecret, withSecret}
	w := formatOne(t, scripts...).play(wrongTarget)
	cures := func() (n int) {
		for _, f := range w.only().Fixes {
			n += f.Count
		}
		return n
	}
	if f := w.only().Fix(); f.Held() || f.Count != 5 || len(SamplesOf(w.Record(app, w.only().Signature))) != 3 {
		t.Fatalf("%+v", f)
	}
	w.again = true
	for range 2 {
		for n, script := range scripts {
			w.learn(session(n, script))
			if p := w.only(); p.Count != 5 || cures() != 5 {
				t.Fatalf("%s", encode(p))
			}
		}
	}
	if !w.only().Held() {
		t.Error("the episodes show a held variant")
	}
}

func TestAnInheritedFixStaysLiveOnlyIfASampleStillShowsIt(t *testing.T) {
	w := formatOne(t, wrongTarget, wrongTarget)
	if w.regroup(); w.only().Held() || w.only().Fix().Count != 2 {
		t.Errorf("%s", w.files())
	}
	w = formatOne(t, noTarget+"$ cd api\n$ make test\n") // a sample lacks the cd
	if w.regroup(); w.only().Fix().Hold != safety.Unconfirmed {
		t.Errorf("%s", w.files())
	}
}

// purge does to the world what the store does.
func (w *world) purge(signature string) {
	var erasure Erasure
	r := w.Record(app, signature)
	erasure.AddRecord(r)
	w.now = w.now.Add(24 * time.Hour)
	for _, what := range append(PrintsOf(r), signature, AnyEvidence) {
		w.tombstones[what] = w.now.UnixMilli()
	}
	w.store(Changes{Gone: []*Pitfall{w.Projects[app].Pitfalls[signature]}})
	delete(w.Projects[app].Pitfalls, signature)
	for other := range w.Projects[app].Pitfalls {
		if r := w.Record(app, other); erasure.Apply(r) {
			w.store(Changes{Records: []*evidence.Record{r}})
		}
	}
}

const leak = "$ vault open hunter\n! 127 bash: vault: command not found\n"

func TestWhatWasPurgedStaysAway(t *testing.T) {
	script := noTarget + leak + "$ make check\n"
	w := newWorld(t).play(script, script)
	has(t, "the other pitfall", string(w.records[[2]string{app, signatureOf(noTarget)}]), "hunter")
	w.purge(signatureOf(leak))
	has(t, "after the purge", w.files(), "!hunter", "!vault")

	w.learn(session(5000, "$ vault list\n! 127 bash: vault: command not found\n")) // it is met again
	w.again = true
	w.learn(session(0, script), session(1, script))
	has(t, "after rereading", w.files(), "!hunter", "vault list")
	has(t, "the digest", w.digest(), "run `make check` instead")
}

func TestATombstoneFollowsItsLesson(t *testing.T) {
	w := newWorld(t)
	w.learn(misfiled(0, leak, "other|shell|1"))
	w.purge("other|shell|1")
	w.learn(session(5000, "$ cd x && vault list\n! 127 bash: vault: command not found\n"), session(5001, noTarget))
	if w.tombstones[signatureOf(leak)] == 0 || w.tombstones[signatureOf(noTarget)] != 0 {
		t.Errorf("%v", w.tombstones)
	}
}

func TestASampleThatLostItsCauseStaysPut(t *testing.T) {
	w := formatOne(t, noTarget)
	r := w.Record(app, w.only().Signature)
	r.Inherited.Samples[0].Error = []string{"make: entering a folder", "…", "warning: Permission denied"}
	w.store(Changes{Records: []*evidence.Record{r}})
	if heirs := w.regroup(); len(heirs) > 0 || w.only().Problem != classify.MissingTask {
		t.Errorf("%v: %s", heirs, w.files())
	}
}

func TestASpoolLineOfFormatOneIsLearned(t *testing.T) {
	const place = `{"host":"claude","session":"s","turn":"1","time":1700000000000,"project":"/work/app","projectDir":"/work/app","tool":"shell",`
	failed := decode[event.Event](t, []byte(place+`"id":"a","command":"make test","failure":{"signature":"usage|shell|000000000000",`+
		`"problem":"missing-task","subject":"test","head":"make test","error":"Exit code 2\nmake: *** No rule to make target 'test'.  Stop."}}`))
	worked := decode[event.Event](t, []byte(place+`"id":"b","command":"make check","proof":1}`))
	w := newWorld(t)
	w.learn(Turn{Events: []event.Event{*failed, *worked}})
	if w.regroup(); w.only().Fix().String() != "make check" || w.only().Signature != signatureOf(noTarget) {
		t.Errorf("%s", w.files())
	}
}
