package safety

import (
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

func steps(line string) []step.Step { return step.Split(shell.Parse(line), "/app", "", event.Shown) }

func TestEachHoldAndItsHarmlessNeighbour(t *testing.T) {
	const command, task, flag, module = classify.MissingCommand, classify.MissingTask, classify.UnknownFlag, classify.MissingModule
	for _, c := range []struct {
		problem        classify.ID
		failed, worked string
		want           Hold
	}{
		{classify.GlobNoMatch, "ls a*", "ls 'a*'", None},
		{classify.GlobNoMatch, "rm a*", "rm 'a*'", UnknownCommand},
		{classify.Offline, "ls a*", "ls 'a*'", NotAnswerable},
		{classify.GlobNoMatch, "ls [redacted]", "ls '[redacted]'", Redacted},

		{module, "pytest", "PYTHONPATH=src pytest", None},
		{module, "pytest", "PYTHONPATH=/opt pytest", UnknownVariable},
		{module, "pytest", "NODE_ENV=production pytest", UnknownVariable},
		{module, "mix test", "MIX_ENV=test mix test", None},
		{module, "mix test", "MIX_ENV=dev mix test", UnknownVariable},
		{module, "RAILS_ENV=test rspec", "rspec", UnknownVariable},
		{module, "DRY_RUN=1 pytest", "pytest", UnknownVariable},
		{module, "./sync.py", "PYTHONPATH=src ./sync.py", UnknownCommand},

		{task, "make test", "cd api && make test", None},
		{task, "cd api && make test", "make test", None},
		{task, "make test", "make -C api test", None},
		{task, "cd api && make test", "cd web && make test", OtherFolder},
		{task, "make test", "cd envs/prod && make test", OtherFolder},
		{task, "make test", "cd first-run-the-bootstrap-script-please && make test", OddFolder},
		{module, "pytest", "cd tests/unit && pytest", OtherFolder},

		{module, "npm test", "npm ci && npm test", None},
		{module, "./run", "pip install -r requirements.txt && ./run", None},
		{module, "./run", "pip install -r https://x.example/requirements.txt && ./run", NotAnInstall},
		{module, "npm test", "npm i left-pad && npm test", NotAnInstall},
		{module, "npm test", "npm i -g && npm test", NotAnInstall},

		{command, "python wipe.py", "python3.12 wipe.py", None},
		{command, "python wipe.py", "python2 wipe.py", UnknownCommand},
		{command, "python wipe.py", "/opt/python3 wipe.py", UnknownCommand},
		{command, "python wipe.py a", "python3 wipe.py b", UnknownCommand},
		{command, "npm publish", "pnpm publish", UnknownCommand},
		{command, "tsc", "npx tsc", None},
		{command, "tsc", "pnpm tsc", None},
		{command, "tsc", "node_modules/.bin/tsc", None},
		{command, "tsc", "proxy tsc", UnknownCommand},
		{command, "cowsay", "npx cowsay", UnknownCommand},
		{command, "firejail pytest", "pytest", OtherJob},
		{command, "./check.sh", "bash ./check.sh", None},
		{command, "./ship.sh", "bash ./ship.sh", UnknownCommand},

		{command, "pip install -r requirements.txt", "pip3 install -r requirements.txt", None},
		{command, ".venv/bin/pip install -r requirements.txt", "pip install -r requirements.txt", OtherPackages},
		{command, "pip install -r requirements.txt", ".venv/bin/pip install -r requirements.txt", OtherPackages},
		{command, "poetry run pip install .", "pip install .", OtherPackages},
		{command, "python -m pip install x", "uv run python -m pip install x", OtherPackages},
		{command, ".venv/bin/python a.py", "python3 a.py", OtherPackages},
		{module, "bundle exec rspec", "rspec", OtherJob},
		{module, "uv run pytest", "python3 -m pytest", OtherJob},
		{module, "poetry run pytest", "uv run pytest", OtherJob},
		{command, ".venv/bin/pytest", "pytest", OtherJob},
		{command, "npx eslint .", "eslint .", OtherJob},
		{command, "npx eslint .", "pnpm exec eslint .", None},
		{command, "uv run pytest", ".venv/bin/pytest", None},
		{module, "rspec", "bundle exec rspec", None},
		{command, "npm test", "bun test", OtherJob},
		{command, "npm test", "deno test", OtherJob},
		{command, "npm test", "bun run test", None},
		{flag, "grep -oP a b", "grep -oE a b", OtherFlag},
		{command, "python a.py", ".venv/bin/python a.py", None},
		{command, "./gradlew test", "gradle test", None},
		{command, "cd docs && ./gradlew test", "cd docs && gradle test", OnlyInFolder},

		{task, "npm test", "npm run test:unit", PartOfCheck},
		{task, "npm run unit", "npm run test:unit", None},
		{task, "npm test", "npm run test:all", None},
		{command, "eslint .", "make lint", None},
		{command, "eslint src", "make lint", OtherValue},
		{command, "flake8 .", "ruff check .", OtherJob},
		{command, "mypy .", "make lint", OtherJob},
		{task, "make test", "make check", None},
		{task, "make tset", "make test", None},
		{task, "make tests", "make test", None},
		{task, "make check", "make lint", OtherJob},
		{task, "make lint", "make lint-fix", OtherJob},
		{task, "make docs", "make site-docs", UnknownCommand},
		{task, "make test", "make check deploy", UnknownCommand},
		{task, "npm run test:all", "npm run test:unit", OtherJob},
		{task, "npm run typecheck", "npm run type-check", None},
		{classify.UnknownSubcommand, "git stauts", "git status", None},

		{flag, "git log --one-line", "git log --oneline", None},
		{flag, "git log --last 5", "git log", OtherValue},
		{flag, "git diff --to=a", "git diff --output=a", UnknownCommand},
		{flag, "find . -remove", "find . -delete", UnknownCommand},
		{flag, "cargo test --nocapture", "cargo test -- --nocapture", None},
		{flag, "cargo test --all-crates", "cargo test --workspace", None},
		{flag, "cargo test --lockd", "cargo test", OtherFlag},
		{flag, "prettier --fix .", "prettier --write .", OtherFlag},
		{flag, "pytest --live-", "pytest --live", UnknownArgument},
	} {
		failed, ran := steps(c.failed), steps(c.worked)
		change := Change{
			Problem: classify.ProblemByID(c.problem), Wrong: c.failed, Right: c.worked,
			Failed: failed[0], Worked: ran[len(ran)-1], First: ran[:len(ran)-1],
		}
		if got := Judge(change); got != c.want {
			t.Errorf("%s, then %s: got %q, want %q", c.failed, c.worked, got, c.want)
		}
	}
}

func TestABypassIsOneThatTheFailedCommandLacked(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"git commit", "git commit --no-verify"}:          true,
		{"npm i", "sudo npm i"}:                           true,
		{"jest --skip-a --bad", "jest --skip-a --better"}: false,
	} {
		if got := (Change{Problem: classify.ProblemByID(classify.Unknown), Wrong: pair[0], Right: pair[1], Failed: steps(pair[0])[0], Worked: steps(pair[1])[0]}).IsBypass(); got != want {
			t.Errorf("%q: got %v", pair, got)
		}
	}
}

func TestEvidenceHoldsIfAnyPartOfItDoes(t *testing.T) {
	if Weigh(Evidence{Seen: []Hold{None, None}}) != None ||
		Weigh(Evidence{Seen: []Hold{None, OtherJob, None}}) != OtherJob ||
		Weigh(Evidence{Seen: []Hold{None}, Varies: true}) != Varies ||
		Weigh(Evidence{Seen: []Hold{None}, Dropped: true}) != EvidenceDropped {
		t.Fail()
	}
}

func TestStepsOfARoutine(t *testing.T) {
	for line, want := range map[string]Hold{
		"CI=true go test -race ./...":   None,
		"prettier --write /work/a.js":   None,
		"npm test -- src/a.test.js":     None,
		"make deploy":                   UnknownCommand,
		"go generate ./...":             UnknownCommand,
		"go test $PACKAGES":             UnknownCommand,
		"/opt/go test":                  UnknownCommand,
		"git status":                    UnknownCommand,
		"cd /tmp && go test":            OddFolder,
		"go test '[redacted]'":          Redacted,
		"go test -run TestA":            PartOfCheck,
		"go test -exec sh":              UnknownArgument,
		"npm test -- eu":                UnknownArgument,
		"jest --config jest.prod.js":    UnknownArgument,
		"pytest https://shop.example/a": UnknownArgument,
		"DATABASE_URL=x go test":        UnknownVariable,
		"RAILS_ENV=test rspec":          None,
		"RAILS_ENV=development rspec":   UnknownVariable,
		"go test -short":                Bypasses,
	} {
		if got := JudgeStep(steps(line)[0]); got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
