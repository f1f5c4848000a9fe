package step

import (
	"fmt"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
)

func TestSplitFollowsFoldersAndProof(t *testing.T) {
	for _, c := range []struct {
		line  string
		proof event.Proof
		want  string
	}{
		{"cd web && X=1 npm test", event.ExitCode, "[web: X=1 npm test true]"},
		{"(cd web && npm test) && make", event.ExitCode, "[web: npm test true][: make true]"},
		{"make | tail", event.ExitCode, "[: make false][: tail true]"},
		{"make | tail", event.Shown, "[: make true][: tail true]"},
		{"make || just", event.Shown, "[: make false][: just false]"},
		{"cd /app/a && ls && cd .. && ls && cd /tmp && ls", event.NoProof, "[a: ls false][: ls false][/tmp: ls false]"},
	} {
		got := ""
		for _, s := range Split(shell.Parse(c.line), "/app", "", c.proof) {
			got += fmt.Sprintf("[%s %v]", s.Identity(), s.Worked)
		}
		if got != c.want {
			t.Errorf("%s: got %s", c.line, got)
		}
	}
}

func TestGeneralHidesWhatVaries(t *testing.T) {
	for line, want := range map[string]string{
		"go test -v ./...":             "go test ./...",
		"go test ./a/b":                "go test <path>",
		"pytest a.py b.py --maxfail=1": "pytest <file> --maxfail=1",
		"eslint /tmp/x":                "eslint <path>",
	} {
		if got := Split(shell.Parse(line), "", "", event.NoProof)[0].General(); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestWords(t *testing.T) {
	if !Resembles("--one-line", []string{"-p", "--oneline"}) || !Similar("repo", "repos") || Similar("--env", "--context") {
		t.Error("Similar")
	}
	if !Plain("make", "check") || Plain("curl", "[redacted]") || Plain("a`b") {
		t.Error("Plain")
	}
	if !InProject("crates/core") || InProject("../x") || InProject("a;b") {
		t.Error("InProject")
	}
}
