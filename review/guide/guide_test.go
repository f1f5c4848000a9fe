package guide

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// checkout makes a folder of files, given as path and content. ´ stands for a backtick.
func checkout(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(files[i+1], "´", "`")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func check(t *testing.T, cases [][2]string, want bool) {
	t.Helper()
	for _, c := range cases {
		if Read(checkout(t, "AGENTS.md", c[1])).Tells(c[0]) != want {
			t.Errorf("%q in %q: want %v", c[0], c[1], want)
		}
	}
}

func TestWhatIsTold(t *testing.T) {
	check(t, [][2]string{
		{"make check", "Run ´make check´."},
		{"make check", "Tests (´make check´): fast"},
		{"make check", "- **Test:** ´make check´\r\n- Lint: ´make lint´\r\n"},
		{"make check", "- make check\n- make lint"},
		{"make check", "1. Test: make check"},
		{"make check", "Always run make check before you finish."},
		{"make check", "| Task | Command |\n|---|---|\n| Test | ´make check´ |"},
		{"make check", "´´´sh\n$ make lint && make check  # everything\n´´´"},
		{"make check", "Then:\n\n    make \\\n      check\n"},
		{"make check", "Never run ´make test´. Run ´make check´."},
		{"make check", "Don't use ´make test´, use ´make check´."},
		{"make check", "Use ´make check´ instead of ´make test´."},
		{"make check", "Never push without running ´make check´."},
		{"make check", "Don't forget ´make check´"},
		{"make check", "## Never\n- ´make test´\n## Always\n- ´make check´"},
		{"make check", "- Never run ´make test´\n- ´make check´ runs the tests"},
		{"make check", "提交前运行´make check´。"},
		{"make lint && make check", "´make check´ and ´make lint´"},
		{"go test ./...", "Run ´go test -v ./...´."},
		{"go test ./...", "Run go test ./... before pushing"},
		{"gofmt -w .", "Format with ´gofmt -w .´."},
		{"npm test", "´npm run test´"},
		{"pytest <file>", "´pytest tests/test_a.py´"},
		{"ruff check <path>", "´ruff check <dir>´"},
		{"python3 …", "Use ´python3´, not ´python´."},
		{"PYTHONPATH=. pytest …", "´PYTHONPATH=. pytest -q´"},
		{"cd web && npm test", "´cd web && npm test´"},
		{"cd web && npm test", "´´´\ncd web\nnpm test\n´´´"},
		{"cd web && npm test", "In ´web/´, run ´npm test´."},
	}, true)
}

func TestWhatIsNotTold(t *testing.T) {
	check(t, [][2]string{
		{"make check", ""},
		{"make check", "´make check-all´, ´make check docs´ or ´gmake check´"},
		{"make check", "Run make check docs"},
		{"go test", "´´´\ngo test -race ./...\n´´´"},
		{"pytest", "Run ´uv run pytest´, or uv run pytest in CI."},
		{"pytest", "´PYTHONPATH=. pytest´"},
		{"make", "Make sure, and make it fast."},
		{"make check", "´make <target>´"},
		{"python3 …", "´python3 scripts/release.py´"},
		{"make check", "Never run ´make check´."},
		{"make check", "Do **not** run ´make lint´, ´make check´ or ´make all´"},
		{"make check", "Don’t run\n´make check´ here"},
		{"make check", "Do not run make check"},
		{"make check", "Use ´make test´ instead of ´make check´."},
		{"make check", "Use ´make test´ (not ´make check´)."},
		{"make check", "´make check´ is deprecated."},
		{"make check", "- ´make check´: do not use"},
		{"make check", "Never run these:\n\n- ´make all´\n- ´make check´"},
		{"make check", "Avoid:\n´´´\nmake check\n´´´"},
		{"make check", "## Don'ts\n### Builds\n- ´make check´"},
		{"make check", "´´´\n# wrong\nmake check\n\n# right\nmake test\n´´´"},
		{"make check", "´´´\nmake check # don't\n´´´"},
		{"make check", "| Don't | Do |\n|---|---|\n| ´make check´ | ´make test´ |"},
		{"make check", "<!-- ´make check´ -->\n\n~~´make check´~~"},
		{"make check", "不要运行 ´make check´"},
		{"make lint && make check", "´make check´"},
		{"cd web && npm test", "´npm test´"},
		{"cd web && npm test", "´cd api && npm test´"},
		{"npm test", "´cd web && npm test´"},
	}, false)
}

func TestImports(t *testing.T) {
	g := Read(checkout(t,
		"CLAUDE.md", "See @docs/build.md. Not ´@docs/quoted.md´, nor @docs or @missing.md",
		"docs/build.md", "´make build´\n\n@more/test.md @../CLAUDE.md",
		"docs/more/test.md", "´make check´",
		"docs/quoted.md", "´make quoted´",
		"README.md", "´make readme´",
	))
	for command, want := range map[string]bool{"make build": true, "make check": true, "make quoted": false, "make readme": false} {
		if g.Tells(command) != want {
			t.Errorf("%s: want %v", command, want)
		}
	}
}

func TestWhatIsMentionedAndWhatIsDisowned(t *testing.T) {
	for _, c := range []struct {
		command, page     string
		mentions, disowns bool
	}{
		{"rg", "´rg´ is not available here.", true, true},
		{"rg", "There is no rg on this machine.", true, true},
		{"rg", "Don't use ´grep´; use ´rg´.", true, false},
		{"rg", "Never run ´rg -uuu´.", true, false},
		{"rg", "Do not merge.", false, false},
		{"npm run format", "Never run ´npm run format´: it rewrites vendored files.", true, true},
		{"npm run format", "Never run ´npm run format:all´.", false, false},
		{"npm test", "Run ´npm run test´ only in CI.", true, false},
	} {
		g := Read(checkout(t, "AGENTS.md", c.page))
		if g.Mentions(c.command) != c.mentions || g.Disowns(c.command) != c.disowns {
			t.Errorf("%q in %q: want %v and %v", c.command, c.page, c.mentions, c.disowns)
		}
	}
}

func TestWhatIsForbidden(t *testing.T) {
	for _, c := range []struct {
		line, page string
		want       bool
	}{
		{"npm test", "Never run ´npm test´; it hits the shared database.", true},
		{"cd web && CI=1 npm run test -- --run", "Never run ´npm test´.", true},
		{"nvm use && npm ci", "Do not use ´npm´; use pnpm.", true},
		{"npm ci", "Never use npm.", true},
		{"pnpm test", "Do not use ´npm´; use ´pnpm´.", false},
		{"npm test", "Never run ´npm test -- -u´.", false},
		{"make check", "Do not make changes in vendor.", false},
		{"npm test", "Never push without ´npm test´.", false},
	} {
		if Read(checkout(t, "AGENTS.md", c.page)).ForbidsAny(c.line) != c.want {
			t.Errorf("%q in %q: want %v", c.line, c.page, c.want)
		}
	}
}
