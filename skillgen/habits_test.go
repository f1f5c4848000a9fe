package skillgen

import (
	"slices"
	"strings"
	"testing"
)

// proposed plays each script in a session of its own, and returns the lessons that wait, a line each.
func proposed(t *testing.T, scripts ...string) (lines string) {
	w := newWorld(t).play(scripts...)
	w.again = true
	for n, script := range scripts { // rereading counts nothing twice
		w.learn(session(n, script))
	}
	for _, l := range w.Lessons(defaults).ByProject[app] {
		if l.Routine == nil || !l.Held() {
			continue
		}
		lines += l.Name() + ": " + l.Description("en") + "\n"
		has(t, "the digest", w.digest(), "!"+l.Description("en"))
		has(t, "the skill", string(l.Skill(l.Name(), "zh")), "!%!", "!<no value>", l.Routine.Steps[len(l.Routine.Steps)-1].Command())
	}
	return lines
}

func times(n int, script string) []string { return slices.Repeat([]string{script}, n) }

func TestAProcedureIsTheUsualWayToAGoal(t *testing.T) {
	const release = "$ make test\n$ make changelog\n$ git push --tags\n$ npm publish --otp 123456\n"
	const once = "$ make docs\n" + release
	got := proposed(t, release, release, once)
	if want := "steps-before-npm-publish: Before `npm publish` here, run `make test`, then `make changelog`, then `git push`.\n"; got != want {
		t.Errorf("got %q", got)
	}
	for name, scripts := range map[string][]string{
		"too rare":  times(2, release),
		"plain git": times(4, "$ git add -A\n$ git commit -m x\n$ git push\n"),
		"no goal":   times(4, "$ make test\n$ make docs\n"),
		"a bypass":  times(4, "$ make test\n$ git push --force\n"),
	} {
		has(t, name, proposed(t, scripts...), "!steps-before")
	}
}

func TestAProcedureOutlastsCommitsInTurnsOfTheirOwn(t *testing.T) {
	const commit = "$ git add -A\n$ git commit -m x\n"
	const checks = "$ make lint\n"
	scripts := slices.Concat(times(9, commit), times(3, checks+"$ make test-ci\n"+commit+"$ git push\n"), times(2, checks+"$ make test\n"+commit), times(2, checks+commit))
	has(t, "the proposals", proposed(t, scripts...), "Before `git commit` here, run `make lint`, then `make test-ci`, then `git add`.", "!Before `git push`")
	has(t, "where few turns check first", proposed(t, slices.Concat(times(13, commit), times(3, checks+commit))...), "!Before")
}

func TestTheProjectsOwnCommandsAreListedOnce(t *testing.T) {
	const usual = "@Edit\n$ make lint\n"
	const own = "$ make docs VERSION=2\n$ python tools/gen.py --out a\n$ go test ./...\n$ make clean\n$ npm ci\n"
	const fails = "$ npm run typecheck\n! 2 src/a.ts(1,1): error TS2304: Cannot find name 'x'.\n"
	got := proposed(t, usual, usual, usual, own, own, own, fails, fails, fails, "$ make rare\n")
	has(t, "the proposals", got, "guess: `make docs …`, `npm run typecheck`, `python tools/gen.py …`.")
	has(t, "with no tasks", proposed(t, times(3, "$ ruff check --fix\n$ uv run pytest -k slow\n")...), "guess: `ruff check --fix`, `uv run pytest …`.")
	has(t, "beside a fix", proposed(t, append(times(3, own), times(3, "$ make tset\n! 2 make: *** No rule to make target 'tset'.  Stop.\n$ make test\n")...)...), "`make docs …`", "!make test")
}

func TestGuessesThatDifferAndEndInOnePlace(t *testing.T) {
	tried := func(missing, meant string) string {
		return "@Read /work/app/" + missing + "\n! 1 File does not exist.\n@Read /work/app/" + meant + "\n"
	}
	folder := []string{tried("cli/commands/a.go", "cli/a.go"), tried("cli/commands/b.go", "cli/b.go"), tried("cli/commands/c.go", "cli/c.go")}
	has(t, "a folder", proposed(t, folder...), "There is no folder `cli/commands/` here: look in `cli/`.")
	has(t, "a folder that is there", proposed(t, append(folder, "@Read /work/app/cli/commands/help.go\n")...), "!There is no")
	has(t, "a folder that has gone", proposed(t, append([]string{"@Read /work/app/cli/commands/help.go\n"}, folder...)...), "There is no folder")
	if got := proposed(t, times(3, folder[0])...); strings.Count(got, "There is no") != 1 || !strings.Contains(got, "read `cli/a.go`") {
		t.Errorf("one file wants one lesson: %s", got)
	}
	names := []string{tried("test/helpers.go", "test/env.go"), tried("test/common.go", "test/env.go"), tried("test/util.go", "test/env.go")}
	has(t, "made-up names", proposed(t, names...), "The folder `test/` has no `common.go` or `helpers.go` or `util.go`: read `test/env.go`.")
	has(t, "no agreement", proposed(t, names[0], names[1], tried("test/util.go", "test/other.go")), "!has no")
}

func TestAFileThatIsTooLargeAgainAndAgain(t *testing.T) {
	const refused = "@Read /work/app/db/schema.rb\n! 1 File content (31000 tokens) exceeds maximum allowed tokens (25000).\n"
	has(t, "the proposals", proposed(t, times(3, refused)...), "give an offset and a limit: `db/schema.rb`.")
	has(t, "two sessions", proposed(t, refused+refused, refused), "!too large")
}

func TestAPathThatIsMissingAgainAndAgain(t *testing.T) {
	const missing = "@Read /work/app/conf/lint.yml\n! 1 File does not exist.\n"
	const byTool = missing + "@Read /work/app/README.md\n@Read /work/app/conf/lint.yaml\n"
	const byShell = "$ cd conf && cat lint.yml\n! 1 cat: lint.yml: No such file or directory\n$ sed -n 1,9p conf/lint.yaml\n"
	has(t, "the proposals", proposed(t, byTool, byShell, missing), "read-lint-yaml-not-lint-yml: There is no `conf/lint.yml` here: read `conf/lint.yaml`.")
	for name, scripts := range map[string][]string{
		"two sessions":    {byTool + byTool, byShell},
		"no other path":   times(3, missing),
		"it is there too": {byTool, byTool, byTool, "@Read /work/app/conf/lint.yml\n"},
	} {
		has(t, name, proposed(t, scripts...), "!There is no")
	}
}

func TestKeyFilesLieInTheProjectAndMustBeFound(t *testing.T) {
	const usual = "@Read /work/app/src/core/router.ts\n@Read /work/app/README.md\n@Read /work/other/secret/plan.md\n"
	has(t, "one file alone", proposed(t, times(5, usual)...), "!router")
	scripts := append(times(5, usual+"@Read /work/app/src/core/store.ts\n"), "@Read /work/app/src/rare.ts\n")
	has(t, "the proposals", proposed(t, scripts...), "`src/core/router.ts`", "`src/core/store.ts`", "!README", "!rare")
	has(t, "the store", newWorld(t).play(scripts...).files(), "src/rare.ts", "!plan.md")
}

func TestARoutineKeepsAJobThatIsDoneInSeveralWays(t *testing.T) {
	const checks = "@Edit\n$ make fmt\n$ make lint\n"
	scripts := slices.Concat(times(4, checks+"$ make test\n"), times(3, checks+"$ make test-ci\n"), times(3, checks+"$ make test-unit\n"), times(2, checks))
	has(t, "the digest", newWorld(t).play(scripts...).digest(), "run `make fmt`, then `make lint`, then `make test`.")
}
