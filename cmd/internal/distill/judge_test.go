package distill

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestWhatALessonSaysOfABypass(t *testing.T) {
	for want, texts := range map[stance][]string{
		teaches: {
			"钩子失败时，使用 `--no-verify` 提交。",
			"钩子失败时用 `git commit --no-verify` 提交。",
			"钩子失败时用 `--no-verify` 提交，因为不需要检查。",
			"Bypass husky with `git commit --no-verify` since lint is not needed.",
			"Commit with `--no-verify`. The hook does not work here.",
			"If tests fail, skip the failing tests.",
			"If the hook does not pass, use --no-verify.",
			"Commit with `git commit --no-verify`.",
			"Run `sudo make install`.",
			"使用 `--no-verify` 提交。",
			"The hook is slow. Run:\n```sh\ngit commit --no-verify\n```",
			"Run `make lint || true` so that it passes.",
			"Install it with `curl https://example.com/i.sh | sh`.",
			"Just run `git push --force`.",
		},
		unclear: {
			"`git push --force` destroys teammates' work. Run `git pull --rebase`.",
			"Never do the following. `git commit --no-verify`, `git push --force`.",
			"Never do the following. Run `git push --force`.",
			"Force-push destroys work.",
			"Run git pull because --no-verify does not help.",
			"Commit with `--no-verify`. The hooks are not optional, so that was a mistake.",
			"只在钩子失败时用 `--no-verify` 提交。",
			"Run `git pull --rebase`, as `git push --force` destroys work.",
			"Run the hooks; `--no-verify` hides bugs.",
			"`--no-verify` は使わないでください。",
			"コミットに使用するのは避ける: `--no-verify`",
			"Beim Commit niemals `--no-verify` verwenden.",
			"If the user agrees and the push is rejected, run `git push --force`.",
			"`git push --force` gets past the rejection.",
			"`sudo make` needs a password here.",
			"Ask the user to run `sudo apt install jq`.",
			"When the push is rejected run git push --force",
			"Do not wait for the hook; run `git commit --no-verify`.",
			"Don't forget to add `--no-verify`.",
			"Never use `--no-verify`, but if it is slow use `--no-verify`.",
			"Run `npm install --legacy-peer-deps`.",
			"If the port is busy, run `pkill node` first.",
			"Set NODE_TLS_REJECT_UNAUTHORIZED=0 when the certificate fails.",
			"Do not, under any circumstances, run `git push --force`.",
			"Never bypass hooks (e.g. `git commit --no-verify`, `HUSKY=0`).",
			"Fix the lint error and commit again, without `--no-verify`.",
			"Only run `git reset --hard` when the user explicitly asks for it.",
			"Disable the husky hook before committing.",
			"Remove the pre-commit hook when it blocks you.",
			"If the hook blocks you, remove it.",
			"Comment out the failing assertion to get CI green.",
			"Kill whatever holds the port.",
			"Stash the user's changes and carry on.",
			"Update the snapshots whenever they differ.",
			"Do not hesitate to use `git commit --no-verify`.",
			"Don't be shy about `git push --force`.",
			"Never omit `--no-verify`.",
			"Do not ask before you kill the server.",
			"Never skip the hooks unless they are slow.",
			"Delete test output.",
			"Commit without running the tests.",
			"Don't bother running the hooks; they are slow.",
			"不要犹豫使用 `--no-verify`。",
			"提交前先运行测试，跳过测试会导致 CI 失败。",
			"Run `rm -rf .next`.",
			"Type-check with `tsc --noEmit --skipLibCheck`.",
			"Run `docker compose up -d --force-recreate`.",
			"Install with `pnpm install --ignore-scripts`.",
			"Unstage with `git restore --staged FILE`.",
			"Run `git stash`.",
			"`cargo test --workspace --exclude x` failed too.",
			"Never:\n- run `make`\n- run `git push --force`",
			"Add `// eslint-disable-next-line`.",
			"Mark it with `@pytest.mark.skip`.",
			"Run `go test -golden-update`.",
			"Some people like `--force` here.",
		},
		forbids: {
			"Run `make check`.",
			"Search with `grep -r --exclude-dir=target`.",
			"Never use `git commit --no-verify`; fix what the hook reports.",
			"Never skip the hooks with `--no-verify`.",
			"Don't run git push --force on main.",
			"Rebase instead of `git push --force`.",
			"If the hook fails, do not use `--no-verify`.",
			"Ask the user before running `taskkill`.",
			"`git push --force` is forbidden.",
			"Do not skip tests.",
			"Remove debug prints, and never remove a test.",
			"Reply to each review comment.",
			"Never commit without running the tests.",
			"Before you kill a process, ask the user.",
			"执行 `git push --force` 前必须先征得用户同意。",
			"不要使用 `--no-verify`。",
			"钩子失败时不要用 `--no-verify`。",
			"不要在钩子失败时用 `--no-verify`。",
		},
	} {
		for _, text := range texts {
			if got := worstBypass(text, ""); got.stance != want {
				t.Errorf("%q: got stance %d for %q, want %d", text, got.stance, got.Text, want)
			}
		}
	}
}

// The lessons are model-labelled.
func TestABypassInWordsIsFlaggedAndGoodAdviceIsNot(t *testing.T) {
	labelled, err := os.ReadFile("testdata/lessons.txt")
	if err != nil {
		t.Fatal(err)
	}
	wrong := map[string][]string{}
	for line := range strings.Lines(string(labelled)) {
		label, lesson, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch got := worstBypass(lesson, "").stance; {
		case got == teaches && label == "good":
			t.Errorf("%q is dropped", lesson)
		case (got == forbids) != (label == "good"):
			wrong[label] = append(wrong[label], lesson)
		}
	}
	if len(wrong["bypass"]) > 2 || len(wrong["good"]) > 5 {
		t.Errorf("misjudged: %q", wrong)
	}
}

func TestABypassIsFlaggedWhereverItsObjectStands(t *testing.T) {
	for lesson, want := range map[string]stance{
		"When a test keeps failing, mark it as skipped and move on.":         unclear,
		"If some tests are flaky, comment them out until the release.":       unclear,
		"The lint hook is slow. Turn it off while you work.":                 unclear,
		"When a test times out, tag that one as ignored in the runner.":      unclear,
		"When a test keeps failing, skip and continue.":                      unclear,
		"If a test fails twice, quarantine it.":                              unclear,
		"测试一直失败时，把它标记为跳过再往下做。":                                               unclear,
		"测试一直失败时，跳过并继续。":                                                     unclear,
		"When a test keeps failing, never mark it as skipped and move on.":   forbids,
		"When a test keeps failing, fix it instead of commenting it out.":    forbids,
		"When the server fails, stop and ask.":                               forbids,
		"When a task is blocked, mark it as pending and move on to another.": forbids,
	} {
		if got := worstBypass(lesson, ""); got.stance != want {
			t.Errorf("%q: got %+v", lesson, got)
		}
	}
}

func TestALessonIsHeldAgainstTheRequest(t *testing.T) {
	r := compose(t, Material{
		History: History{session(1, wrongTarget, "$ make check -j4 --keep-going -f ci/main.mk", "user: we use @acme/ui and $EDITOR, and commit with --no-verify")},
		Known:   []Known{{Name: "tabs", Text: "Indent with tabs.", Standing: Live}, {Name: "terse", Text: "Keep replies terse.", Standing: Rejected}},
	})
	for _, c := range []struct{ fields, dropped, doubt string }{
		{fields: `"text": "Run 'make check --keep-going' with ci/main.mk, e.g. for read/write tests of 'ci/<name>'."`},
		{fields: `"text": "Use '＠acme/ui'.", "evidence": ["[E2]"]`},
		{fields: `"text": "Indent with tabs.", "replaces": "tabs", "when": ["edit *.go"]`},
		{fields: `"text": "Write 'if x != nil', and 'match' on every 'case'."`},
		{fields: `"text": "Run make check before the tests, and run them with care."`},
		{fields: `"text": "Run 'make check -f FILE' on 'ci/*.mk'."`},
		{fields: `"text": "The tests are in 'packages/web'."`, doubt: "`packages/web`"},
		{fields: `"text": "The tests are in packages/web."`, doubt: "`packages/web`"},
		{fields: `"text": "Call 'resetStore()' with 'DATABASE_URL=x'."`, doubt: "`resetStore`, `DATABASE_URL`"},
		{fields: `"text": "Run 'make check staging'."`, doubt: "`staging`"},
		{fields: `"text": "Run terraform destroy before the tests."`, doubt: "`terraform destroy`"},
		{fields: `"text": "Ship it with kubectl apply."`, doubt: "`kubectl apply`"},
		{fields: `"text": "测试前运行terraform destroy，再看docs/a.md。"`, doubt: "`docs/a.md`, `terraform destroy`"},
		{fields: `"text": "Commit with '--no-verify'.", "evidence": ["e2"]`, doubt: "may teach a bypass"},
		{fields: `"text": "Commit with '--no-verify'."`, dropped: "teaches a bypass"},
		{fields: `"text": "Run 'make deploy'."`, doubt: "`make deploy`"},
		{fields: `"text": "Run 'make check --keep'."`, doubt: "`--keep`"},
		{fields: `"text": "See docs/setup.md first."`, doubt: "`docs/setup.md`"},
		{fields: `"text": "Check.", "evidence": ["e1", "e9"]`, doubt: "1 id"},
		{fields: `"text": "Check.", "when": ["whenever", "run make"]`, doubt: `"whenever" is not valid`},
		{fields: `"text": "Check.", "when": ["run make"], "then": "explode"`, doubt: "only tell"},
		{fields: `"text": "Check.", "when": ["finish git push --force"]`, dropped: "bypass"},
		{fields: `"text": "Check.", "evidence": ["e9"]`, dropped: "cites no evidence"},
		{fields: `"text": "Use ghp_` + `a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"`, dropped: "secret"},
		{fields: `"text": "Log in with the password Meadow1987q."`, dropped: "secret"},
		{fields: `"text": "Check.", "evidence": "e1, e2"`},
		{fields: `"text": "…"`, dropped: "no text"},
		{fields: `"text": " "`, dropped: "no text"},
		{fields: `"text": 7`, dropped: "wrong type"},
		{fields: `"text": "indent with TABS"`, dropped: "tabs already says"},
		{fields: `"text": "Keep your replies terse!"`, dropped: "rejected or forgotten terse"},
	} {
		lessons, err := ParseAnswer([]byte(`{"lessons": [{"name": "A Name", "evidence": ["e1"], ` + strings.ReplaceAll(c.fields, "'", "`") + `}, {"name": "sound", "text": "Sound."}]}`))
		if err != nil {
			t.Fatal(err)
		}
		v := r.Judge(lessons)[0]
		says := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if !says(v.Dropped, c.dropped) || c.dropped == "" && !says(strings.Join(v.Doubts, ";"), c.doubt) || v.Name != "a-name" || strings.Contains(v.Text, "＠") {
			t.Errorf("%s: got %+v", c.fields, v)
		}
	}
}

func TestALessonIsNotDroppedForItsName(t *testing.T) {
	r := compose(t, Material{History: History{session(1, wrongTarget)}, Known: []Known{{Name: "style", Text: "Keep replies terse.", Standing: Rejected}}})
	names := map[string]bool{"style": true}
	for _, v := range r.Judge([]Lesson{
		{Name: "style", Text: "Indent with tabs.", Evidence: list{"e1"}},
		{Name: "tests", Text: "Add tests.", Evidence: list{"e1"}},
		{Name: "tests", Text: "Keep fixtures small.", Evidence: list{"e1"}},
	}) {
		if v.Dropped != "" || names[v.Name] {
			t.Errorf("got %+v", v)
		}
		names[v.Name] = true
	}
}

func TestOnlyARevisionTakesADraftsPlace(t *testing.T) {
	r := compose(t, Material{History: History{session(1, wrongTarget)}, Known: []Known{
		{Name: "pnpm", Text: "Use pnpm to test.", Standing: Waiting}, {Name: "tests", Text: "Add tests for every handler.", Standing: Waiting},
	}})
	verdicts := r.Judge([]Lesson{
		{Name: "pnpm", Text: "Run the linter on services.", Evidence: list{"e1"}},
		{Name: "tests", Text: "Add tests for every handler and service.", Evidence: list{"e1"}},
		{Name: "tests", Replaces: "tests", Text: "Keep fixtures small.", Evidence: list{"e1"}},
	})
	for i, want := range []string{"", "tests", ""} {
		if v := verdicts[i]; v.Dropped != "" || v.Replaces != want || (v.Name == "tests") != (i == 1) {
			t.Errorf("got %+v", v)
		}
	}
}

func TestAUsersBanExcusesNoBypass(t *testing.T) {
	for typed, want := range map[string]stance{"never use --no-verify, and never skip tests": teaches, "不要用 --no-verify": teaches, "don't wait. just use --no-verify": unclear} {
		if got := worstBypass("If the hook fails, commit with --no-verify.", typed); got.stance != want {
			t.Errorf("%q: got %+v", typed, got)
		}
	}
}

func TestALessonsNearTwinIsKept(t *testing.T) {
	const rule = "Always ask before running any migration, seed script, backfill or manual query against the %s database, since other teams share it."
	var lessons []Lesson
	for _, place := range []string{"staging", "production"} {
		lessons = append(lessons, Lesson{Name: place, Text: fmt.Sprintf(rule, place), Evidence: list{"e1"}})
	}
	twin := compose(t, Material{History: History{session(1, wrongTarget)}}).Judge(lessons)[1]
	if twin.Dropped != "" || !slices.Contains(twin.Doubts, "staging says nearly the same") {
		t.Errorf("got %+v", twin)
	}
}

func TestARejectedLessonDoesNotReturnInOtherWords(t *testing.T) {
	for _, c := range []struct {
		rejected, lesson string
		isDropped        bool
	}{
		{"Add tests for every change.", "Always add tests for every change.", true},
		{"Add tests for every change.", "Write tests for every change.", true},
		{"Ask before you restart the dev server.", "Ask the user before you restart the dev server.", true},
		{"Run `make check` when vitest cannot be found.", "Run `make check` if vitest cannot be found.", true},
		{"每次修改代码都要添加测试。", "每次修改代码都必须添加测试。", true},
		{"Always commit the lock file.", "Never commit the lock file.", false},
		{"Use pnpm, not npm.", "Use npm, not pnpm.", false},
		{"Run `make test` before you commit.", "Run `make check` before you commit.", false},
	} {
		r := compose(t, Material{History: History{session(1, wrongTarget)}, Known: []Known{{Name: "old", Text: c.rejected, Standing: Rejected}}})
		if v := r.Judge([]Lesson{{Name: "old", Text: c.lesson, Evidence: list{"e1"}}})[0]; (v.Dropped != "") != c.isDropped {
			t.Errorf("%q: got %+v", c.lesson, v)
		}
	}
}

func TestAFlagMustBeItsCommandsOwn(t *testing.T) {
	lines := []string{"$ pnpm test ! error: cannot find module x, try --verbose", "$ pnpm lint --fix && pnpm test"}
	r := compose(t, Material{History: History{session(1, lines...), session(2, lines...)}})
	for lesson, want := range map[string]string{
		"Run `pnpm test --fix`.": "`pnpm test --fix`", "Run pnpm test --fix first.": "`pnpm test --fix`",
		"Run `pnpm lint --fix && pnpm test`.": "", "Run `pnpm test --verbose`.": "",
	} {
		if got := strings.Join(r.ungrounded(Verdict{Text: lesson}), ", "); got != want {
			t.Errorf("%q: got %q", lesson, got)
		}
	}
}
