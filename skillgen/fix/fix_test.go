package fix

import (
	"strings"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
)

// call reads "edit", a command that worked, or "command ! error".
func call(line string) Call {
	if line == "edit" {
		return Parse(evidence.Call{Tool: event.Edit}, nil, "/app")
	}
	command, output, failed := strings.Cut(line, " ! ")
	c := evidence.Call{Tool: event.Shell, Command: command, Outcome: evidence.ExitedZero}
	if failed {
		c.Outcome = evidence.Failed
		c.Filed = classify.Failure(classify.Input{Tool: c.Tool, Line: shell.Parse(command), Output: classify.Clean(output)}).Label()
	}
	return Parse(c, nil, "/app")
}

func find(lines ...string) Result {
	var later []Call
	for _, line := range lines[1:] {
		later = append(later, call(line))
	}
	return Find(call(lines[0]), later, "/app")
}

const (
	noTarget = "make test ! make: *** No rule to make target 'test'.  Stop."
	noModule = "pytest ! ModuleNotFoundError: No module named 'a'"
)

func TestTheSmallestDifferenceIsFound(t *testing.T) {
	for _, c := range []struct {
		want string
		turn []string
	}{
		{"make check", []string{noTarget, "ls", "make check"}},
		{"cd api && make test", []string{noTarget, "cd api", "make test"}},
		{"first: uv sync", []string{noModule, "uv sync", "pytest"}},
		{"first: (cd lib && make gen)", []string{noModule, "cd lib && make gen", "pytest"}},
		{"PYTHONPATH=src pytest", []string{noModule, "PYTHONPATH=src pytest"}},
		{"uv run pytest", []string{noModule, "uv run pytest"}},
		{"python3 …", []string{"python a.py ! bash: python: command not found", "python3 a.py"}},
		{"./check.sh", []string{"check.sh ! bash: check.sh: command not found", "./check.sh"}},
		{"grep -rn a src", []string{"rg -n a src ! bash: rg: command not found", "grep -rn a src"}},
		{"make lint", []string{"eslint . ! bash: eslint: command not found", "make lint"}},
		{"COMMAND", []string{"timeout 5 make ! zsh: command not found: timeout", "make"}},
		{"kubectl get pods --output …", []string{"kubectl get pods --format json ! error: unknown flag: --format", "kubectl get pods --output json"}},
		{"cargo test -- --nocapture", []string{"cargo test --nocapture ! error: unexpected argument '--nocapture' found", "cargo test -- --nocapture"}},
		{"pip install -e '.[dev]'", []string{"pip install -e .[dev] ! zsh: no matches found: .[dev]", "pip install -e '.[dev]'"}},
		{"first: chmod +x gradlew", []string{"./gradlew test ! bash: ./gradlew: Permission denied", "chmod +x gradlew", "./gradlew test"}},
		{"first: chmod +x bin/check.sh", []string{"./bin/check.sh ! bash: ./bin/check.sh: Permission denied", "chmod +x bin/check.sh", "./bin/check.sh"}},
		{"", []string{"rm -f build/*.log ! zsh: no matches found: build/*.log", "rm -f 'build/*.log'"}},
		{"", []string{noTarget, "make help"}},
		{"", []string{noTarget, noTarget, "make check"}},
		{"", []string{noTarget, "make test || true", "make check"}},
		{"", []string{noModule, "edit", "uv sync", "pytest"}},
		{"", []string{noModule, "a", "b", "c", "d", "uv run pytest"}},
		{"", []string{"go test ! --- FAIL: TestA", "CGO_ENABLED=0 go test"}},
	} {
		if got := find(c.turn...).Fix.String(); got != c.want {
			t.Errorf("%q: got %q, want %q", c.turn, got, c.want)
		}
	}
}

func TestASearchSaysHowItEnded(t *testing.T) {
	if got := find(noTarget, "ls"); got != (Result{Read: 1, Open: true}) {
		t.Errorf("the calls ran out: %+v", got)
	}
	if got := find(noTarget, "make test", "ls"); got != (Result{Read: 1}) {
		t.Errorf("it worked by itself: %+v", got)
	}
	if got := find(noTarget, "ls", "X=1 make check", "ls"); got.Read != 2 || got.Open || !got.Fix.Held() {
		t.Errorf("it was cured: %+v", got)
	}
}
