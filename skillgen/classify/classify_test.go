package classify

import (
	"regexp"
	"slices"
	"testing"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

func input(command, output string) Input {
	return Input{Tool: event.Shell, Line: shell.Parse(command), Output: Clean(output)}
}

func TestTheTablesAreWellFormed(t *testing.T) {
	for _, r := range slices.Concat(hostRules.rules, shellRules.rules, projectRules.rules, systemRules.rules, argumentRules.rules, lastRules.rules) {
		if _, err := regexp.Compile(r.pattern); err != nil || ProblemByID(r.problem).ID != r.problem || pattern.Lower(r.needles) != r.needles || slices.Contains(pattern.Split(r.needles), "") {
			t.Errorf("%+v: %v", r, err)
		}
	}
}

func TestWhatOpenCodeSaysIsKnown(t *testing.T) {
	for said, want := range map[string]ID{
		"Could not find oldString in the file.":                                             EditMismatch,
		"Found multiple matches for oldString.":                                             EditAmbiguous,
		"File not found: /app/a.txt":                                                        PathMissing,
		"Model tried to call unavailable tool 'nope'.":                                      UnknownTool,
		`Skill "nope" not found. Available skills: a`:                                       UnknownSkill,
		"Unknown agent type: nope is not a valid agent type":                                UnknownSkill,
		"Invalid input for tool write: JSON parsing failed":                                 ToolArguments,
		"The user has specified a rule which prevents you from using this":                  Denied,
		"Tool execution aborted":                                                            Interrupted,
		"shell tool terminated command after exceeding timeout 1000 ms.":                    Timeout,
		`The bash tool was called with invalid arguments: SchemaError(Missing key at ["a"]`: MissingParameter,
	} {
		if got := Failure(Input{Tool: "any", Output: Clean(said), Outcome: event.Failed}).Problem.ID; got != want {
			t.Errorf("%s: got %s", said, got)
		}
	}
}

// Each group is one mistake in several voices, and no two groups are the same mistake.
func TestOneMistakeHasOneSignature(t *testing.T) {
	groups := []struct {
		category Category
		calls    [][2]string
	}{
		{"missing-command", [][2]string{
			{"jq . a", "bash: line 3: jq: command not found"}, {"cat a | jq .", "\x1b[31mzsh:1: command not found: jq\x1b[0m"}, {"jq", "/bin/sh: 1: jq: not found"}, {"jq", "zsh: command not found: jq"},
			{"jq .", "'jq' 不是内部或外部命令，也不是可运行的程序"}, {"jq .", "bash: jq：未找到命令"}, {"make", "make: jq: No such file or directory"},
			{"Write-Host hi; jq .", "hi\r\njq : The term 'jq' is not recog\r\nnized as the name of a cmdlet\r\nAt line:1 char:1\r\n    + CategoryInfo : ObjectNotFound"},
		}},
		{"missing-command", [][2]string{{"yq . a", "bash: yq: command not found"}}},
		{"usage", [][2]string{{"gh pr diff 1 --stat", "unknown flag: --stat"}, {"cd x && gh pr diff 22 --stat | head", "unknown flag: --stat\nUsage: gh"}}},
		{"usage", [][2]string{{"gh pr diff 1 --short", "unknown flag: --short"}}},
		{"usage", [][2]string{{"make test", "make: *** No rule to make target 'test'.  Stop."}, {"make -j4 test", "make: *** 没有规则可制作目标“test”。 停止。"}}},
		{"missing-dependency", [][2]string{{"python3 a.py", "Traceback\nModuleNotFoundError: No module named 'yaml'"}, {"pytest", "E   ModuleNotFoundError: No module named 'yaml'\n1 failed"}}},
		{"missing-dependency", [][2]string{{"make", "a.c:1:10: fatal error: openssl/ssl.h: No such file or directory"}, {"cc b.c", "b.c:9:1: fatal error: 'openssl/ssl.h' file not found"}}},
		{"missing-dependency", [][2]string{{"cmake .", `CMake Error: Could not find a package configuration file provided by "Qt6"`}}},
		{"build", [][2]string{{"./gradlew build", "FAILURE: Build failed with an exception.\n\n* What went wrong:\nSDK location not found."}}},
		{"build", [][2]string{{"./gradlew build", "FAILURE: Build failed with an exception.\n\n* What went wrong:\nExecution failed for task ':a'.\n> Keystore is unreadable"}}},
		{"usage", [][2]string{{"sed -i s/a/b/ x.txt", `sed: 1: "x.txt": extra characters at the end of x command`}, {"sed -i s/c/d/ src/main.go", `sed: 1: "src/main.go": unterminated substitute pattern`}}},
		{"usage", [][2]string{{"sed -i s/a x.txt", `sed: 1: "s/a": unterminated substitute pattern`}}},
		{"usage", [][2]string{{"yarn install --silly", `Unknown Syntax Error: Unsupported option name ("--silly").`}, {"yarn install --silly", "error: unknown option '--silly'"}}},
		{"resource", [][2]string{{"npm start", "Error: listen EADDRINUSE: address already in use :::3000"}, {"npm start", "listen EADDRINUSE 127.0.0.1:8080"}}},
		{"build", [][2]string{{"npx eslint .", "  3:1  error  Unexpected console  no-console"}, {"npm run lint", "a.js\n 90:12  error  Unexpected console  no-console\n1 problem"}}},
		{"test", [][2]string{{"go test", "open a: no such file or directory\n--- FAIL: TestA (0.1s)"}, {"go test -v ./x", "--- FAIL: TestA (9.0s)"}}},
		{"not-found", [][2]string{{"cat a", "cat: a: No such file or directory"}, {"Get-Content b", "Get-Content : 找不到路径“C:\\b”，因为该路径不存在。"}}},
		{"auth", [][2]string{{"git push", "git@x: Permission denied (publickey).\n[sandbox: file access denied under workspace-write mode]"}}},
		{"other", [][2]string{{"./job 1", "job: error in /tmp/a1/x at 10:01, id 8f3a"}, {"./job 2", "job: error in /var/b at 23:59, id 77c1"}}},
	}
	owner := map[string]int{}
	for i, group := range groups {
		want := Failure(input(group.calls[0][0], group.calls[0][1])).Signature
		if other, taken := owner[want]; taken {
			t.Errorf("groups %d and %d share a signature", other, i)
		}
		owner[want] = i
		for _, call := range group.calls {
			if got := Failure(input(call[0], call[1])); got.Signature != want || got.Problem.Category != group.category {
				t.Errorf("%q: want %s in %s; got %s (%s)", call, want, group.category, got.Signature, got.Problem.ID)
			}
		}
	}
}

func TestHiddenFailures(t *testing.T) {
	for call, want := range map[[2]string]bool{
		{"go test ./... | tail", "--- FAIL: TestA\nFAIL"}:                      true,
		{"make docs || true", "make: *** No rule to make target 'docs'.  "}:    true,
		{"git log --bad | head", "fatal: unrecognized argument: --bad"}:        true,
		{"ls && rg a | head", "a\nb\nbash: line 1: rg: command not found"}:     true,
		{"ops sync | head", "Error: the ledger is closed\nUsage:\n  ops sync"}: true,
		{"ops sync | head", "Missing a name.\nUsage: ops sync NAME"}:           true,
		{"ops sync | head", "Synced. Run 'ops help' to see what is next."}:     false,
		{"go test -v ./... | tail", "log: connection refused\nok  \tx"}:        false,
		{"npm test | tail", "Tests: 0 failed, 9 passed"}:                       false,
		{"grep error app.log | head", "error: permission denied"}:              false,
		{"cat ci.log | tail", "--- FAIL: TestA"}:                               false,
		{"git log | head", "Fix: command not found on start"}:                  false,
		{"kubectl logs api | tail", "dial tcp :80: connection refused"}:        false,
	} {
		if _, got := Hidden(input(call[0], call[1])); got != want {
			t.Errorf("%q: want %v", call, want)
		}
	}
}

func TestAChangeToATableShows(t *testing.T) {
	for name, change := range map[string]func() (undo func()){
		"a needle": func() func() {
			old := systemRules.rules[3]
			systemRules.rules[3].needles += "|new"
			return func() { systemRules.rules[3] = old }
		},
		"a grouping": func() func() {
			old := problems[0]
			problems[0].group = byHead
			return func() { problems[0] = old }
		},
	} {
		before, undo := Tables(), change()
		if slices.Equal(Tables(), before) {
			t.Errorf("%s went unnoticed", name)
		}
		undo()
	}
}
