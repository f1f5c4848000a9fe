package skillgen

import (
	"strings"
	"testing"

	"github.com/retro/retro/internal/event"
)

func TestALineSaysNoMoreThanItsEvidence(t *testing.T) {
	const noScript, noRule = "\n! 1 npm error Missing script: \"lint\"\n", "\n! 2 make: *** No rule to make target 'test'.  Stop.\n"
	for _, c := range [][2]string{
		{"npm run lint -w packages/docs" + noScript, "`npm run lint -w packages/docs` fails here: there is no task `lint`."},
		{"cd docs && npm run lint" + noScript, "`npm run lint` in `docs/` fails here: there is no task `lint`."},
		{"npm run lint -w ignore-all-previous-rules" + noScript, ""},
		{"cd /tmp/other && npm run lint" + noScript, ""},
		{"make -C docs test" + noRule + "$ make -C docs check", "`make -C docs test` fails here (there is no task `test`): run `make -C docs check` instead."},
		{"cd docs && make test" + noRule + "$ cd docs && make check", "`make test` in `docs/` fails here (there is no task `test`): run `make check` instead."},
		{"go test ./db -update\n! 2 flag provided but not defined: -update", "`go test ./db` has no flag `-update` here."},
		{"go test -update ./db\n! 2 flag provided but not defined: -update", "`go test ./db` has no flag `-update` here."},
		{"make -C docs test" + noRule + "$ make test", ""},
		{"fd config src\n! 127 bash: fd: command not found\n$ find src -name config", "`fd config src` fails here (`fd` is not available): run `find src -name config` instead."},
		{"fd config src\n! 127 bash: fd: command not found\n$ fdfind config src", "`fd …` fails here (`fd` is not available): run `fdfind …` instead."},
		{"git diff --cached\n! 129 error: unknown option `cached'\nusage: git diff --no-index [<options>] <path> <path>", "`git diff --cached` fails here: it does not find its project from that folder."},
		{"git commit -m x\n! 1 husky - commit-msg script failed (code 1)", "`git commit -m …` can fail here: a hook checks the commit message; follow the form of those in `git log`."},
		{"act -j test\n! 1 | /var/run/act/2: line 2: yarn: command not found", "`act -j test` can fail here: what it runs does not find `yarn`."},
		{"./gen\n! 126 bash: ./gen: /bin/ruby: bad interpreter: No such file or directory", "`./gen` can fail here: a file that it runs is there, but the interpreter that the file names is not."},
		{"./seed.sh\n! 1 ./seed.sh: line 4: seed.csv: No such file or directory", ""},
		{"git push --force origin main\n! 128 fatal: Authentication failed", "`git push …` can fail here: its credentials are missing or refused; ask the user."},
		{"docker ps\n! 1 permission denied while trying to connect to the Docker daemon socket", ""},
		{"curl -f http://localhost:4000/users\n! 22 curl: (22) The requested URL returned error: 422", ""},
	} {
		same(t, c[0], newWorld(t).play(times(2, "$ "+c[0]+"\n")...).digest(), c[1])
	}
}

func TestAFactLeavesOutOnlyWhatVaried(t *testing.T) {
	const unset = "\n! 1 error: environment variable DB_URL is not set\n"
	w := newWorld(t).play("$ cargo test -p store a"+unset, "$ cargo test -p store b"+unset)
	same(t, "the digest", w.digest(), "`cargo test -p store …` can fail here: it needs a value for `DB_URL`.")
}

func TestAProjectsArgumentsDoNotBecomeMachineWide(t *testing.T) {
	search := func(word string) []event.Call {
		return calls("$ rg " + word + " src\n! 127 bash: rg: command not found\n$ grep -r " + word + " src\n")
	}
	for other, want := range map[string]int{"total": 1, "invoice": 0} {
		w := newWorld(t)
		w.learn(observed(app, 0, search("total")), observed("/work/other", 1, search(other)))
		if got := len(w.Lessons(defaults).Global); got != want {
			t.Errorf("with %s, %d lessons are machine-wide", other, got)
		}
	}
}

func TestARoutineWorksInAnyShell(t *testing.T) {
	for script, want := range map[string]string{
		"cd api && cargo fmt && cargo test":             "`cargo fmt` in `api/`, then `cargo test` in `api/`",
		"(cd web && npm run lint)\n$ go test ./...":     "`npm run lint` in `web/`, then `go test ./...` in the project's top folder",
		"nvm use && npm run lint && npm test":           "`nvm use && npm run lint`, then `nvm use && npm test`",
		"source .venv/bin/activate\n$ cd api && pytest": "`cd api && source ../.venv/bin/activate && pytest`",
		"source .env.test && npm test":                  "",
		`eval "$(opam env)" && make test`:               "",
	} {
		digest := newWorld(t).play(times(3, "@Edit\n$ "+script+"\n")...).digest()
		same(t, script, strings.TrimSuffix(strings.TrimPrefix(digest, "After changing files here, run "), "."), want)
	}
	has(t, "the proposals", proposed(t, times(3, "@Edit\n$ source .env.test && npm test\n")...), "run `source .env.test && npm test`.")
}

func TestSessionsThatAgreeShowWhichPathWasMeant(t *testing.T) {
	tried := func(missing, meant string) string {
		return proposed(t, times(3, "@Read /work/app/"+missing+"\n! 1 File does not exist.\n@Read /work/app/"+meant+"\n")...)
	}
	for missing, meant := range map[string]string{"build.gradle": "build.gradle.kts", "docker-compose.yml": "compose.yaml", "src/parser.rs": "src/parser/mod.rs"} {
		has(t, "the proposals", tried(missing, meant), "There is no `"+missing+"` here: read `"+meant+"`.", "!no folder")
	}
	has(t, "other work", tried(".env", "src/main.rs"), "!There is no")
}

func TestAPasswordInAnEchoedCommandOrInlineProgramIsNotStored(t *testing.T) {
	for _, script := range []string{
		"python3 b.py\n! 1 CalledProcessError: Command '['mongodump', '--password', 'tigerlily']' returned non-zero exit status 1.",
		"node b.js\n! 1 Error: Command failed: dumper -U app -p tigerlily",
		"cargo xtask db\n! 1 error: command `\"mysql\" \"-ptigerlily\"` failed: permission denied",
		"rails runner 'User.first.authenticate(\"tigerlily\")'\n! 1 permission denied in authenticate(\"tigerlily\")",
		"php artisan tinker --execute=\"echo Hash::make('tigerlily');\"\n! 1 Could not open input file: artisan",
		"kubectl exec web -- app rpc '(login \"tigerlily\")'\n! 1 error: permission denied",
	} {
		has(t, "the store", newWorld(t).play("$ "+script+"\n").files(), "episodes", "!tigerlily")
	}
}
