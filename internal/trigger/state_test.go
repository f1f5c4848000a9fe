package trigger

import (
	"slices"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
)

func TestEachActionOverASession(t *testing.T) {
	for then, want := range map[string][]Effect{
		"tell":  {Told, Silent, Told, Silent},
		"pause": {Denied, Silent, Told, Silent},
		"block": {Denied, Denied, Denied, Denied},
	} {
		rules := rulesOf(t, "pnpm", "read package.json\nrun npm\nrun npm install", then)
		var s State
		var got []Effect
		for call := range 4 {
			if call == 2 {
				s.Compact()
			}
			for _, f := range s.BeforeCall(rules, &Call{Top: top, Command: "cat package.json; npm install"}) {
				got = append(got, f.Effect)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v", then, got)
		}
	}
}

func TestALessonThatWasToldStillPauses(t *testing.T) {
	rules := rulesOf(t, "push", "prompt release\nrun git push", "pause")
	var s State
	s.Prompt(rules, "release it")
	if fired := s.BeforeCall(rules, &Call{Command: "git push"}); fired[0].Effect != Denied {
		t.Errorf("got %v", fired)
	}
}

func TestFinish(t *testing.T) {
	type step struct {
		call   Call
		result Result
	}
	edit := func(file string) step { return step{call: Call{Edits: []string{file}}} }
	run := func(line string) step { return step{call: Call{Command: line}} }
	pwsh := func(line string) step { return step{call: Call{Command: line, Dialect: shell.PowerShell}} }
	ending := func(s step, result Result) step { return step{s.call, result} }
	for name, c := range map[string]struct {
		steps    []step
		sentBack bool
	}{
		"no change":              {[]step{run("ls")}, false},
		"a change":               {[]step{edit("a.go")}, true},
		"another file":           {[]step{edit("a.md"), edit("/tmp/a.go")}, false},
		"a failed edit":          {[]step{ending(edit("a.go"), Result{Outcome: event.Failed})}, false},
		"a denied write":         {[]step{ending(run("echo > a.go"), Result{Outcome: event.NotRun})}, false},
		"checked":                {[]step{edit("a.go"), run("cd . && make -s lint 2>&1")}, false},
		"checked too early":      {[]step{edit("a.go"), run("make lint"), edit("b.go")}, true},
		"the check failed":       {[]step{edit("a.go"), ending(run("make lint"), Result{Outcome: event.Failed})}, true},
		"still running":          {[]step{edit("a.go"), ending(run("make lint"), Result{Outcome: event.Unfinished})}, true},
		"swallowed":              {[]step{edit("a.go"), run("make lint || true"), run("bash -c 'make lint' | tail")}, true},
		"shown to work":          {[]step{edit("a.go"), ending(run("make lint | tail"), Result{ShownToWork: func() bool { return true }})}, false},
		"another's success":      {[]step{edit("a.go"), ending(run("make lint; make test"), Result{ShownToWork: func() bool { return true }})}, true},
		"pipefail":               {[]step{edit("a.go"), run("set -o pipefail; make lint | tail")}, false},
		"a dry run":              {[]step{edit("a.go"), run("make -n lint"), run("make lint --help")}, true},
		"only collected":         {[]step{edit("a.go"), run("make lint --collect-only")}, true},
		"passed, then failed":    {[]step{edit("a.go"), run("make lint"), ending(run("cd . && timeout 9 make lint"), Result{Outcome: event.Failed})}, true},
		"then failed in a pipe":  {[]step{edit("a.go"), run("make lint"), ending(run("make lint | tail"), Result{HiddenFailure: true})}, true},
		"then another failed":    {[]step{edit("a.go"), run("make lint"), ending(run("make lint && git commit"), Result{Outcome: event.Failed})}, false},
		"failed with no change":  {[]step{ending(run("make lint"), Result{Outcome: event.Failed})}, false},
		"write, then check":      {[]step{run("sed -i s/a/b/ a.go && make lint")}, false},
		"check, then write":      {[]step{run("make lint && sed -i s/a/b/ a.go")}, true},
		"files from a search":    {[]step{run("git grep -l a | xargs sed -i s/a/b/")}, true},
		"files from a command":   {[]step{run(`for f in $(git ls-files); do sed -i s/a/b/ "$f"; done`)}, true},
		"a loop over others":     {[]step{run(`for f in *.md; do sed -i s/a/b/ "$f"; done`)}, false},
		"it cannot fail":         {[]step{edit("a.go"), run("make lint --exit-zero")}, true},
		"a patch file":           {[]step{run("make lint"), run("git -C . apply fix.diff")}, true},
		"patch":                  {[]step{run("patch -p1 < fix.diff")}, true},
		"a patch that is tried":  {[]step{run("git apply --check fix.diff; patch --dry-run -p1 < fix.diff")}, false},
		"a patch of other files": {[]step{run("git apply <<E\n--- a/a.md\n+++ b/a.md\nE")}, false},
		"a patch, then check":    {[]step{run("git apply fix.diff && make lint")}, false},
		"checked while stashed":  {[]step{edit("a.go"), run("git stash -u && make lint && git stash pop")}, true},
		"unstashed later":        {[]step{edit("a.go"), run("git stash"), run("make lint"), run("git stash apply -q stash@{0}")}, true},
		"unstashed, then check":  {[]step{edit("a.go"), run("git stash; git stash pop && make lint")}, false},
		"a stash is only seen":   {[]step{edit("a.go"), run("make lint"), run("git stash list; git stash show -p")}, false},
		"PowerShell":             {[]step{edit("a.go"), pwsh("cd .; make lint\n")}, false},
		"PowerShell hands on":    {[]step{edit("a.go"), pwsh("make lint; exit $LASTEXITCODE")}, false},
		"another's exit code":    {[]step{edit("a.go"), pwsh("make lint; git status; exit $LASTEXITCODE")}, true},
		"PowerShell goes on":     {[]step{edit("a.go"), pwsh("make lint; echo done")}, true},
	} {
		rules := rulesOf(t, "lint", "finish make lint if *.go", "")
		var s State
		for _, step := range c.steps {
			step.call.Top = top
			s.AfterCall(rules, &step.call, step.result)
		}
		if fired := s.BeforeFinish(rules); (len(fired) == 1) != c.sentBack {
			t.Errorf("%s: got %v", name, fired)
		}
	}
}

func TestFinishSendsBackOnceInATurn(t *testing.T) {
	rules := rulesOf(t, "lint", "finish make lint", "")
	var s State
	changeAndFinish := func() int {
		s.AfterCall(rules, &Call{Top: top, Edits: []string{"docs/a.md"}}, Result{})
		return len(s.BeforeFinish(rules))
	}
	if first, second := changeAndFinish(), changeAndFinish(); first != 1 || second != 0 {
		t.Errorf("sent back %d and then %d times", first, second)
	}
	s.BeginTurn()
	if idle, working := len(s.BeforeFinish(rules)), changeAndFinish(); idle != 0 || working != 1 {
		t.Errorf("in the next turn, sent back %d times before a change and %d after", idle, working)
	}
}

func TestAPartOfACheckDoesNotMakeUpForTheWhole(t *testing.T) {
	for _, c := range []struct {
		failed, passed string
		sentBack       bool
	}{
		{"ls", "pytest tests/test_b.py", false},
		{"pytest", "pytest -x tests/test_b.py", true},
		{"pytest .", "pytest -k login", true},
		{"pytest", "pytest -q", false},
		{"pytest tests/test_b.py", "pytest tests/test_b.py", false},
		{"pytest tests/test_b.py", "pytest", false},
	} {
		rules := rulesOf(t, "test", "finish pytest", "")
		var s State
		s.AfterCall(rules, &Call{Top: top, Command: c.failed}, Result{Outcome: event.Failed})
		s.AfterCall(rules, &Call{Top: top, Command: "echo > a.py && " + c.passed}, Result{})
		if fired := s.BeforeFinish(rules); (len(fired) == 1) != c.sentBack {
			t.Errorf("%+v: got %v", c, fired)
		}
	}
}

func TestByProductsAreNoChanges(t *testing.T) {
	for _, c := range []struct {
		when, line string
		sentBack   bool
	}{
		{"finish make lint", "make lint 2>&1 | tee out.txt", false},
		{"finish make lint", "make lint | tail; echo x | tee out.txt", true},
		{"finish make lint", "go test > test.log; echo x > .git/MSG; echo x > web/ignored", false},
		{"finish make lint if web/**", "echo x > web/ignored", false},
		{"finish make lint if web/ignored", "echo x > web/ignored", true},
	} {
		rules := rulesOf(t, "lint", c.when, "")
		var s State
		for _, line := range []string{"echo > web/a.go && make lint", c.line} {
			s.AfterCall(rules, &Call{Top: top, Command: line, IsIgnored: func(_, file string) bool { return file == "web/ignored" }}, Result{})
		}
		if fired := s.BeforeFinish(rules); (len(fired) == 1) != c.sentBack {
			t.Errorf("%+v: got %v", c, fired)
		}
	}
}

func TestOtherSpellingsOfACheck(t *testing.T) {
	for _, c := range []struct {
		check, line string
		passes      bool
	}{
		{"pnpm lint", "pnpm run lint", true},
		{"yarn run lint", "yarn lint", true},
		{"npm test", "npm run test", true},
		{"make lint test", "make test lint", true},
		{"make lint test", "make test", false},
		{"bun test", "bun run test", false},
		{"pnpm audit", "pnpm run audit", false},
	} {
		rules := rulesOf(t, "check", "finish "+c.check, "")
		var s State
		s.AfterCall(rules, &Call{Top: top, Command: "echo > a.js && " + c.line}, Result{})
		if s.Obeyed(rules[0]) != c.passes {
			t.Errorf("%+v does not hold", c)
		}
	}
}

func TestAFailureUndoesThePassOfACheckThatStartsAnotherProgram(t *testing.T) {
	for _, check := range []string{"pnpm lint", "bun run lint", "uv run pytest"} {
		for line, undone := range map[string]bool{check: true, check + " && git commit": false} {
			rules := rulesOf(t, "check", "finish "+check, "")
			var s State
			s.AfterCall(rules, &Call{Top: top, Command: "echo > a.js && " + check}, Result{})
			s.AfterCall(rules, &Call{Top: top, Command: line}, Result{Outcome: event.Failed})
			if s.Owes(rules[0]) != undone {
				t.Errorf("after %q failed, owed = %v", line, !undone)
			}
		}
	}
}
