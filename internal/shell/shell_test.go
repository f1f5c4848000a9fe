package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestScrubDropsTextAndKeepsTheCommand(t *testing.T) {
	for line, want := range map[string]string{
		"go test ./... 2>&1 | tail -5":                    "go test ./... 2>&1 | tail -5",
		"cat > a <<'EOF'\nPRIVATE\nEOF\nmake":             "cat > a <<'EOF'\n…\nEOF\nmake",
		`git commit -am "PRIVATE" && git push`:            "git commit -am … && git push",
		"git commit -m \"$(cat <<'E'\nPRIVATE\nE\n)\"":    "git commit -m …",
		`gh pr create --title PRIVATE --body="PRIVATE x"`: "gh pr create --title … …",
		`sed -i 's/PRIVATE/x/' a.go`:                      "sed -i … a.go",
		`echo "PRIVATE" >> notes`:                         "echo … >> notes",
		`uv run python -c 'PRIVATE'`:                      "uv run python -c …",
		`bash -lc "git commit -m 'PRIVATE'"`:              "bash -lc …",
		`psql -d app -tAc 'PRIVATE'`:                      "psql -d app -tAc …",
		`.venv/bin/python3.12 -Ic "PRIVATE"`:              ".venv/bin/python3.12 -Ic …",
		`opencode run -m a/b "PRIVATE"`:                   "opencode run -m a/b …",
		`git commit -sam PRIVATE`:                         "git commit -sam …",
		`git commit -m"PRIVATE"`:                          "git commit …",
		`docker exec db mysql -Nse 'PRIVATE x' app`:       "docker exec db mysql -Nse … app",
		`mongosh app --eval 'PRIVATE'`:                    "mongosh app --eval …",
		`sqlite3 app.db 'PRIVATE x'`:                      "sqlite3 app.db …",
		`A=$(echo PRIVATE) make`:                          "A=… make",
		"tar -xzc dist && git log --stat main":            "tar -xzc dist && git log --stat main",
		"make # PRIVATE":                                  "make",
		"Set-Content a -Value @'\nPRIVATE\n'@ | % { ( }":  "Set-Content a -Value …",
		"python3 -m pytest -m slow":                       "python3 -m pytest -m slow",
	} {
		if got, _ := Parse(line).Scrub(); got != want {
			t.Errorf("%q: want %q; got %q", line, want, got)
		}
	}
}

func TestCheckedCommandsDecideTheExitCode(t *testing.T) {
	for line, want := range map[string]string{
		"a && b": "a b", "a; b": "b", "a | b": "b", "a || b": "", "a && b | c": "a c", "(a && b) && c": "a b c", "a &": "", "X=1 timeout 5 a": "a", "for i in 1; do a; done": "",
	} {
		var checked []string
		for _, c := range Parse(line).Commands {
			if c.Checked {
				checked = append(checked, c.Program())
			}
		}
		if got := strings.Join(checked, " "); got != want {
			t.Errorf("%q: want %q; got %q", line, want, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("A=1 b 'c' \"$d\" <<E | e || f\ng\nE\n")
	f.Fuzz(func(t *testing.T, s string) {
		line := Parse(s)
		line.Scrub()
		if slices.ContainsFunc(line.Commands, func(c Command) bool { return len(c.Args) == 0 || len(c.Args) != len(c.Words) }) {
			t.Errorf("%q gave %+v", s, line.Commands)
		}
	})
}

func TestWhatALineLeavesRunning(t *testing.T) {
	for line, want := range map[string]bool{
		"make check > log & sleep 1; cat log": true,
		"(make a & make b) | tail":            true,
		"make a & make b & wait $!":           true,
		"(make a; wait) &":                    true,
		"make a & make b & wait":              false,
		"make check 2>&1 && echo '&'":         false,
	} {
		if got := Parse(line).LeavesRunning; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
