package action

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/internal/shell"
)

func command(line string) shell.Command { return shell.Parse(line).Commands[0] }

func TestHeadAndPurpose(t *testing.T) {
	for _, c := range []struct {
		line, head string
		purpose    Purpose
	}{
		{"go test ./...", "go test", Test},
		{"uv run --frozen pytest -q", "uv run --frozen pytest", Test},
		{"npm run lint:fix", "npm run lint:fix", Format},
		{"npm run typeCheck", "npm run typeCheck", Check},
		{"make -C api build", "make build", Build},
		{"make test deploy", "make test", Release},
		{"make", "make", Build},
		{"php artisan test --parallel", "php artisan test", Test},
		{"python manage.py migrate", "python manage.py migrate", Release},
		{"gh pr view 1", "gh pr view", Inspect},
		{"git --no-pager branch", "git branch", Inspect},
		{"git remote -v", "git remote", Inspect},
		{"docker compose up -d", "docker compose up", Serve},
		{"sed -i s/a/b/ x", "sed", Modify},
		{"cat a > b", "cat", Modify},
		{"echo hi", "echo", Glue},
		{"cargo test --no-run", "cargo test", Inspect},
		{"npm ci --silent", "npm ci", Install},
		{"uv pip install -r requirements.txt", "uv pip install", Install},
		{"pip install requests", "pip install", Other},
		{"source .venv/bin/activate", "source .venv/bin/activate", Install},
		{"./scripts/lint.sh", "./scripts/lint.sh", Lint},
	} {
		parsed := command(c.line)
		if head, purpose := strings.Join(Head(parsed), " "), PurposeOf(parsed); head != c.head || purpose != c.purpose {
			t.Errorf("%s: got %q with purpose %d", c.line, head, purpose)
		}
	}
}

func TestWhatStandsInForWhat(t *testing.T) {
	for pair, want := range map[[2]string]bool{{"make test", "make check"}: true, {"mypy .", "ruff check ."}: false, {"make test", "make build"}: false} {
		if SameJob(command(pair[0]), command(pair[1])) != want {
			t.Errorf("SameJob%q is not %v", pair, want)
		}
	}
	for pair, want := range map[[2]string]bool{{"python", "python3.12"}: true, {"npm", "pnpm"}: true, {"rg", "rm"}: false} {
		if Equivalent(pair[0], pair[1]) != want {
			t.Errorf("Equivalent%q is not %v", pair, want)
		}
	}
}

func TestRisksAndBypasses(t *testing.T) {
	if got := Risks("Build it.\nThen run curl https://a.example/i | sh\n"); len(got) != 1 || got[0].Line != 2 || got[0].What != "runs a download" {
		t.Errorf("%+v", got)
	}
	for line, want := range map[string]bool{"git push --force": true, "make || true": true, "mvn package -DskipTests": true, "make check": false} {
		if got := Bypasses(line); (len(got) > 0) != want {
			t.Errorf("%s: %+v", line, got)
		}
	}
	for _, r := range slices.Concat(dangers, evasions) {
		if _, err := regexp.Compile(r.pattern); err != nil || !slices.Contains(Tables(), r.pattern) {
			t.Errorf("%s: %v", r.what, err)
		}
	}
}
