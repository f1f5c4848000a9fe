package fix

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestACommandIsToldAsTheStartOfOneThatRan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	some := func() (words []string) {
		for range random.IntN(4) {
			words = append(words, pick("--", "-v", "-x", "--color=auto", "--tag='a+b'", "src", "lib/a.js", "-p core", "'a*'"))
		}
		return words
	}
	found := 0
	for range 3000 {
		name := pick("npm test", "npm run lint", "cargo test", "go test", "git log", "make check", "kubectl get", "uv run pytest", "grep", "find")
		change := [][3]string{
			{"--old", "--new", "error: unknown flag: --old"},
			{"--old", "", "error: unknown flag: --old"},
			{"--old", "-- --old", "error: unexpected argument '--old' found"},
			{"", "--env dev", "error: it went wrong"},
			{"*.go", "'*.go'", "zsh: no matches found: *.go"},
			{"", "", "ModuleNotFoundError: No module named 'a'"},
		}[random.IntN(6)]
		before, after, runner := some(), some(), ""
		if change[0] == change[1] {
			runner = "poetry run "
		}
		line := func(middle string) string {
			return spaced(strings.Fields(spaced(slices.Concat([]string{name}, before, []string{middle}, after))))
		}
		failed, worked := line(change[0]), runner+line(change[1])
		f := find(failed+" ! "+change[2], worked).Fix
		if f == nil {
			continue
		}
		found++
		for told, ran := range map[string]string{f.Wrong: failed, f.Right: worked} {
			start, isCut := strings.CutSuffix(told, "…")
			if told != ran && (!isCut || !strings.HasPrefix(ran, start)) {
				t.Fatalf("%q, then %q: told as %q", failed, worked, told)
			}
		}
	}
	if found < 1500 {
		t.Errorf("only %d fixes were found", found)
	}
}
