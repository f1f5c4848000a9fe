package trigger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	spec, err := Parse("\ufeffstart\r\n\r\n  run  npm\tinstall \r\nrun npm install\nread .env\nfinish make lint if *.go\n", " pause\n")
	if want := []string{"start", "run npm install", "read .env", "finish make lint if *.go"}; err != nil || !slices.Equal(spec.Lines(), want) {
		t.Fatalf("got %q, %v", spec.Lines(), err)
	}
	var got []string
	for _, rule := range spec.Rules("x") {
		got = append(got, fmt.Sprint(rule.Kind, " ", rule.Then, " ", rule.Binds()))
	}
	if want := []string{"run pause true", "read tell false", "finish tell true"}; !slices.Equal(got, want) {
		t.Errorf("the rules are %q", got)
	}
}

func TestFaultsNameTheLineAndGiveAnExampleThatParses(t *testing.T) {
	var tooMany string
	for n := range MaxTriggers {
		tooMany += fmt.Sprintln("run tool", n)
	}
	for when, want := range map[string]string{
		"npm install": "does not begin with", "start now": "takes no words", "prompt ,": "names no word", "error ''": "names no text",
		"run": "names no command", "run --force": "does not start with a program", "run a && b": "its own line", "run 'a": "one plain command",
		`run "npm install"`: "has quotes", "run a\x1b[2J": "cannot be shown", "run " + strings.Repeat("é", MaxLength): "limit of 200",
		"run `yarn add`": "backticks", "run npm install:*": "permission rule", "run bare --x": "does not start with a program", "run npm ci # use pnpm": "a comment",
		"run npm install|i": "its own line", "run npm {install,i}": "its own line", "run npm (install)": "one plain command", "run ^npm": "regular expression",
		"finish make lint 2>&1": "one plain command", "edit a|b": "several patterns", "prompt ship|deploy": "takes commas",
		"edit": "names no files", "edit [a": "not a valid pattern", "edit !a": "with !", "edit *.{js,ts}": "several patterns",
		"edit a.go b.go": "several patterns", "finish make if a.go b.go": "quotes around a path",
		"read ../x": "inside the project", "edit $HOME/.zshrc": "inside the project", `edit db\migrations`: "takes /",
		"finish if *.go": "names no command", "finish make if": "no files after if", "finish make if [": "not a valid pattern",
		"finish make lint when *.go": "a condition", "finish make lint for src/**": "a condition", "finish ruff --fix IF *.py": "a condition",
		"run git push unless asked": "a condition", "prompt mig*ion": "has a *", "prompt deploy.*": "has a *", "prompt a, *": "has a *",
		tooMany + "run more": "limit of 20",
	} {
		_, err := Parse("\n"+when, "")
		var fault *SyntaxError
		if !errors.As(err, &fault) || !strings.Contains(fault.Reason.Error(), want) || fault.Line != 2+strings.Count(when, "\n") {
			t.Errorf("%q gives %#v, want %q", when, err, want)
		} else if _, err := Parse(fault.Example, ""); err != nil || !strings.Contains(fault.Error(), fault.Example) {
			t.Errorf("the example of %v: %v", fault, err)
		}
	}
	for _, c := range [][3]string{{"run x", "deny", "is not tell"}, {"read x", "block", "needs a run or edit"}, {"", "pause", "needs a run or edit"}} {
		if _, err := Parse(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q gives %v", c, err)
		}
	}
}
