package skillgen

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/skillgen/safety"
)

func TestWhatAToolRefusesIsToldAsABareFact(t *testing.T) {
	for script, want := range map[string]string{
		"& Grep pattern:string -r:boolean\n! 1 InputValidationError: An unexpected parameter `-r` was provided\n": "The `Grep` tool has no parameter `-r`.",
		"& bash command:string\n! 1 invalid arguments: missing required property \"description\"\n":               "The `bash` tool requires the parameter `description`.",
		"& Search query:string\n! 1 Error: No such tool available: Search\n":                                      "No tool is called `Search` here.",
		"& read offset:string\n! 1 invalid arguments: \"offset\" must be a number, got \"ZEBRA\"\n":               "",
	} {
		w := newWorld(t).play(script, script)
		same(t, "the digest", w.digest(), want)
		if has(t, "the store", w.files(), "!ZEBRA"); w.only().Count != 2 {
			t.Errorf("%s: counted %d turns", script, w.only().Count)
		}
	}
	has(t, "another failure's episode", newWorld(t).play("& Read file_path:string\n! 1 File does not exist.\n").files(), "path-missing", "!file_path")
}

func TestAFactBlamesWhatWasTyped(t *testing.T) {
	for script, want := range map[string]string{
		"$ ng biuld\n! 1 Error: Unknown argument: biuld\n":                                               "`ng` has no subcommand `biuld` here.",
		"$ make docs\n! 2 sphinx: error: unrecognized arguments: --keep\n":                               "",
		"$ kubectl config get-contexts --minify\n! 1 error: unknown flag: --minify\n":                    "`kubectl config get-contexts` has no flag `--minify` here.",
		"$ python3 gen.py\n! 1 FileNotFoundError: [Errno 2] No such file or directory: 'data.csv'\n":     "",
		"$ glab issue view 12\n! 1 ERROR: 404 Not Found\n":                                               "",
		"$ stern web --no-follow | tail\nsh: 1: jq: not found\n":                                         "",
		"$ cat -A a\n! 1 cat: illegal option -- A\n$ rtk proxy cat -A a\n! 1 cat: illegal option -- A\n": "`cat` has no flag `-A` here.",
	} {
		same(t, script, newWorld(t).play(script, script).digest(), want)
	}
}

func TestABareFactOutlastsABusyWeek(t *testing.T) {
	const fact = "$ ops sync --all\n! 2 Error: unknown flag: --all\n"
	w := newWorld(t).play(slices.Concat(times(2, fact), times(2, wrongTarget), times(recentSessions, "$ ls\n"))...)
	has(t, "the digest", w.digest(), "has no flag `--all`", "!make")
	w.learn(session(int((factLife+time.Hour)/time.Minute), "$ ls\n"))
	same(t, "the digest, months later", w.digest(), "")
}

func TestAFixThatOnlyGotFurtherDoesNotHoldOneThatPassed(t *testing.T) {
	const gotFurther = noTarget + "$ make check\n! 2 --- FAIL: TestTotal (0.00s)\n@Edit\n"
	for _, scripts := range [][]string{{gotFurther, wrongTarget}, {wrongTarget, gotFurther}} {
		has(t, "the digest", newWorld(t).play(scripts...).digest(), "run `make check` instead")
	}
	has(t, "the digest", newWorld(t).play(gotFurther, gotFurther).digest(), "there is no task `test`", "!make check")
}

func TestWhatTheInstructionsSpeakOfIsNotToldUnasked(t *testing.T) {
	const script = "$ rg a\n! 127 bash: rg: command not found\n@Edit\n$ npm run format\n$ npm test\n"
	w, policy := newWorld(t).play(times(4, script)...), defaults
	has(t, "the digest", w.digest(), "`rg`", "npm run format")
	policy.Disowned = func(_ *Project, command string) bool { return command == "rg" }
	policy.Mentioned = func(_ *Project, command string) bool { return command == "npm run format" }
	lessons := w.Lessons(policy)
	if told := w.Advise(app, lessons, nil, policy).Digest.Entries; len(told) > 0 {
		t.Errorf("agents are told %q", told)
	}
	if !slices.ContainsFunc(lessons.ByProject[app], func(l *Lesson) bool { return l.Mentioned && l.Held() }) {
		t.Error("the routine is not proposed")
	}
}

func TestAWarningNamesNoFormatterThatWasRefused(t *testing.T) {
	const unformatted = "$ npm run lint\n! 1 Code style issues found in 2 files.\n"
	w := newWorld(t).play(slices.Concat(times(2, unformatted), times(4, "@Edit\n$ npm run format\n$ npm test\n"))...)
	has(t, "the digest", w.digest(), "The project formats with `npm run format`")
	rejected, mentioned := defaults, defaults
	rejected.Refused = func(lesson, _ string) bool { return IsRoutine(lesson) }
	mentioned.Mentioned = func(_ *Project, command string) bool { return command == "npm run format" }
	for _, policy := range []Policy{rejected, mentioned} {
		told := w.Advise(app, w.Lessons(policy), nil, policy).Digest.Entries
		has(t, "the digest", strings.Join(told, "\n"), "npm run lint", "!npm run format")
	}
}

func TestAFixThatTheInstructionsForbidWaits(t *testing.T) {
	w, policy := newWorld(t).play(wrongTarget, wrongTarget), defaults
	policy.Forbidden = func(_ *Project, line string) bool { return line == "make check" }
	lessons := w.Lessons(policy)
	if hold := lessons.ByProject[app][0].Hold(); hold != safety.Forbidden {
		t.Errorf("its hold is %q", hold)
	}
	machineWide := widened(w.Lessons(defaults).ByProject[app])
	for _, lessons := range []Lessons{lessons, {Global: []*Lesson{machineWide}}} {
		advice := w.Advise(app, lessons, nil, policy)
		has(t, "what agents are told", strings.Join(advice.Digest.Entries, "\n")+string(advice.HintLines()), "!make check")
	}
}

func TestWhatOneSessionMetMayBeItsOwnTrouble(t *testing.T) {
	for script, fact := range map[string]string{
		"$ hf download acme/model\n! 1 Command timed out after 2m 0s\n":                             "longer timeout",
		"& bash command:string\n! 1 invalid arguments: missing required property \"description\"\n": "requires the parameter",
	} {
		w, again := newWorld(t), session(0, script)
		again.Events[0].Turn, again.Events[0].ID = "2", "again"
		if w.learn(session(0, script), again); w.only().Count != 2 {
			t.Fatalf("counted %d turns", w.only().Count)
		}
		same(t, "the digest after one session", w.digest(), "")
		has(t, "the digest after two", w.play(script).digest(), fact)
	}
}

func TestOneFailureIsGroupedUnderWhatIsAtFault(t *testing.T) {
	const noFlag, untidy = "! 2 error: unexpected argument '-C' found\n", "! 1 go: updates to go.mod needed; to update it:\n$ go mod tidy\n"
	w := newWorld(t).play("$ git -C web status\n"+noFlag, "$ git -C web add a.go\n"+noFlag)
	same(t, "the digest", w.digest(), "`git` has no flag `-C` here.")
	same(t, "once the flag has worked", w.play("$ git -C web log\n").digest(), "")
	w = newWorld(t).play("$ go test ./...\n"+untidy+"$ go test ./...\n", "$ make test\n"+untidy+"$ make test\n")
	has(t, "the digest", w.digest(), "run `go mod tidy` first")
}

func TestAMissingWrapperIsItsOwnFailure(t *testing.T) {
	for wrapper, line := range map[string]string{"timeout": "npm ci && timeout 120 npm test", "nohup": "nohup make serve", "nice": "env A=1 nice go vet"} {
		w := newWorld(t).play(times(2, "$ "+line+"\n! 127 (eval):1: command not found: "+wrapper)...)
		want := "`" + wrapper + "` is not available here."
		same(t, line, w.digest(), want)
		same(t, "after the command worked without it", w.play(times(2, "$ npm test\n$ make serve\n$ A=1 go vet")...).digest(), want)
		has(t, "after the wrapper worked", w.play("$ "+wrapper+" 5 ls").digest(), "!"+wrapper)
	}
}

func TestAMissingTaskNeedOnlyStart(t *testing.T) {
	const missing = "$ npm run lint 2>&1 | tail\nnpm error Missing script: \"lint\"\n"
	for later, want := range map[string]string{
		"$ npm run lint 2>&1 | tail\n":                                          "!there is no task",
		"$ npm run lint\n! 1 a.js\n  1:7  error  x is unused  no-unused-vars\n": "!there is no task",
		"$ npm run lint 2>/dev/null | tail\n":                                   "there is no task",
		"$ npm run lint 2>&1 | grep warning\n":                                  "there is no task",
	} {
		has(t, later, newWorld(t).play(missing, missing, later).digest(), want)
	}
}

func TestACommandThatOutranItsLimitIsATimeout(t *testing.T) {
	w := newWorld(t)
	for n := range 3 {
		hung := calls("$ npm test\n$ npm test -- --watchAll=false\n")
		hung[0].Outcome, hung[0].Overdue = event.Unfinished, true
		w.learn(observed(app, n, hung))
	}
	if f := w.only().Fix(); f == nil || !strings.Contains(f.Right, "--watchAll=false") {
		t.Errorf("the fix is %+v", f)
	}
}

func TestOneFeaturesTestsAreNoLiveRoutine(t *testing.T) {
	for check, want := range map[string]string{
		"pytest tests/test_login.py": "!pytest", "go test ./billing/...": "!go test", "pytest tests/unit": "pytest", "go test ./...": "go test",
	} {
		has(t, check, newWorld(t).play(times(4, "@Edit\n$ "+check+"\n")...).digest(), want)
	}
}

func TestAFixThatRestsOnTheCheckoutStaysInItsProject(t *testing.T) {
	for cure, isWide := range map[string]bool{"python3 -m pytest": true, "uv run python -m pytest": false, ".venv/bin/python -m pytest": false} {
		w := newWorld(t)
		for n, dir := range []string{app, app, app + "-two", app + "-two"} {
			w.learn(observed(dir, n, calls("$ python -m pytest\n! 127 bash: python: command not found\n$ "+cure+"\n")))
		}
		if lessons := w.Lessons(defaults); len(lessons.ByProject[app]) == 0 || len(lessons.Global) > 0 != isWide {
			t.Errorf("%s gives %+v", cure, lessons)
		}
	}
}
