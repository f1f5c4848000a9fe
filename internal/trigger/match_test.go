package trigger

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
)

const top = "/work/shop"

// moment is one event, and whether a trigger fires on it.
type moment struct {
	When, Command, Shell, Edit, Read, Prompt, Output string
	Exit                                             int
	Fires                                            bool
}

func rulesOf(t testing.TB, name, when, then string) []Rule {
	t.Helper()
	spec, err := Parse(when, then)
	if err != nil {
		t.Fatal(err)
	}
	return spec.Rules(name)
}

func (m moment) play(rules []Rule) bool {
	call := &Call{Command: m.Command, Reads: []string{m.Read}, Edits: []string{m.Edit}, Top: top}
	if m.Shell == "pwsh" {
		call.Dialect = shell.PowerShell
	}
	result := Result{Output: m.Output}
	if m.Exit != 0 {
		result.Outcome = event.Failed
	}
	var s State
	return len(s.Prompt(rules, m.Prompt))+len(s.BeforeCall(rules, call))+len(s.AfterCall(rules, call, result)) > 0
}

func (m moment) check(t *testing.T) {
	t.Helper()
	if fired := m.play(rulesOf(t, "lesson", m.When, "")); fired != m.Fires {
		t.Errorf("fired = %v for %+v", fired, m)
	}
}

func TestMatching(t *testing.T) {
	data, err := os.ReadFile("testdata/match.cases")
	if err != nil {
		t.Fatal(err)
	}
	var when string
	for line := range strings.SplitSeq(string(data), "\n") {
		if line == "" || line[0] == '#' {
			continue
		} else if line[0] != '+' && line[0] != '-' {
			when = line
			continue
		}
		m := moment{When: when, Fires: line[0] == '+'}
		switch kind, rest, _ := strings.Cut(strings.ReplaceAll(line[2:], "⏎", "\n"), " "); kind {
		case "sh", "pwsh":
			m.Command, m.Shell = rest, kind
		case "edit":
			m.Edit = rest
		case "read":
			m.Read = rest
		case "prompt":
			m.Prompt = rest
		case "fails":
			m.Output, m.Exit = rest, 1
		case "prints":
			m.Output = rest
		default:
			t.Fatalf("unknown case %q", line)
		}
		m.check(t)
	}
}

func TestEvaluationCases(t *testing.T) {
	if os.Getenv("RETRO_DATA") == "" {
		t.Skip("RETRO_DATA is not set")
	}
	data, err := os.ReadFile(filepath.Join(os.Getenv("RETRO_DATA"), "cases", "triggers.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var m moment
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			t.Fatal(err)
		}
		m.check(t)
	}
}

func TestPathsAreSeenFromTheTop(t *testing.T) {
	for _, c := range []struct {
		call  Call
		fires bool
	}{
		{Call{Top: top, Cwd: top + "/db", Edits: []string{"migrations/1.sql"}}, true},
		{Call{Top: top, Cwd: top + "/docs", Edits: []string{"db/migrations/1.sql"}}, false},
		{Call{Top: top, Edits: []string{top + "-old/db/migrations/1.sql"}}, false},
		{Call{Top: top, Cwd: top + "/db", CwdIsAfter: true, Command: "cd db && echo > migrations/1.sql"}, true},
		{Call{Top: "C:/Shop", Edits: []string{`c:\shop\DB\migrations\1.sql`}}, true},
		{Call{Top: "C:/Shop", Command: "echo > /c/Shop/db/migrations/1.sql"}, true},
		{Call{Edits: []string{"/db/migrations/1.sql"}}, false},
	} {
		if fired := c.call.Matches(Rule{Trigger: Trigger{Edit, "db/migrations/**"}}); fired != c.fires {
			t.Errorf("fired = %v for %+v", fired, c.call)
		}
	}
}

func TestACommandAfterALongHeredoc(t *testing.T) {
	heredoc := "cat >a.js <<'EOF'\n" + strings.Repeat("git push // it's f(x)\n", 10000) + "EOF\n"
	moment{When: "run npm install", Command: heredoc + "npm install", Fires: true}.check(t)
	moment{When: "run git push", Command: heredoc}.check(t)
}

func TestAHugeLineIsBounded(t *testing.T) {
	for _, part := range []string{"a|", "A=1;$A;", "cd a;", "export A=1;b;", "# a\n", "("} {
		for _, dialect := range []shell.Dialect{shell.POSIX, shell.PowerShell} {
			call := Call{Command: "git push;" + strings.Repeat(part, 30000) + "a", Dialect: dialect, Top: top}
			if !call.Matches(Rule{Trigger: Trigger{Run, "git push"}}) || len(call.commands) > 1000 {
				t.Errorf("%q gave %d commands", part, len(call.commands))
			}
		}
	}
}

// FuzzTriggers holds that what parses reads back the same, and that no line upsets the matcher.
func FuzzTriggers(f *testing.F) {
	f.Add("run git push --force*\nedit db/**", "block", `cd a && sudo bash -c "git push -f" | tee x`)
	f.Add("finish make lint if *.go\nprompt a, 发布", "", "$x = & 'a b' @'\n'@ 2>&1 > y; if ($?) { \"$(z)\" }")
	f.Fuzz(func(t *testing.T, when, then, line string) {
		spec, err := Parse(when, then)
		if err != nil {
			return
		}
		again, err := Parse(strings.Join(spec.Lines(), "\r\n"), string(spec.Then))
		if err != nil || strings.Join(again.Lines(), "\n") != strings.Join(spec.Lines(), "\n") || again.Then != spec.Then {
			t.Fatalf("%+v reads back as %+v, %v", spec, again, err)
		}
		for _, dialect := range []string{"sh", "pwsh"} {
			moment{Command: line, Shell: dialect, Edit: line, Read: line, Prompt: line, Output: line, Exit: 1}.play(spec.Rules("lesson"))
		}
	})
}
