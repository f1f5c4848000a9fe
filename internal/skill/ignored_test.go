package skill

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFilesAreIgnoredAsGitIgnoresThem(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	top := t.TempDir()
	git := func(input string, args ...string) []string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin, cmd.Env = top, strings.NewReader(input), []string{"HOME=" + top, "GIT_CONFIG_NOSYSTEM=1"}
		out, _ := cmd.Output() // check-ignore exits 1 when it ignores nothing
		return strings.Split(string(out), "\n")
	}
	git("", "init", "-q")
	var files []string
	for _, dir := range []string{"", "a/", "a/a/", "a/data/", "data/", "data/b/a/"} {
		for _, name := range []string{"x.csv", "n.md", "c.prod.json", "c.example.json", "v1", "v-"} {
			files = append(files, dir+name)
		}
		if err := os.MkdirAll(filepath.Join(top, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	lines := strings.Fields(`* */ *.csv *.md a a/ /a a/* a/** **/a a/**/n.md **/a/x.csv data/ data/**.csv data/**/a c.[!e]*.json c.[^e]*.json v[[:digit:]] v[0-9-] v? /x.csv a/data`)
	random, ignoredAny := rand.New(rand.NewPCG(1, 2)), false
	for range 150 {
		var written []string
		for _, dir := range []string{".", "a"} {
			patterns := ""
			for range random.IntN(5) {
				patterns += []string{"", "", "!"}[random.IntN(3)] + lines[random.IntN(len(lines))] + "\n"
			}
			if written = append(written, patterns); os.WriteFile(filepath.Join(top, dir, ".gitignore"), []byte(patterns), 0o600) != nil {
				t.Fatal("cannot write the patterns")
			}
		}
		ignored := git(strings.Join(files, "\n"), "check-ignore", "--stdin")
		for _, file := range files {
			want := slices.Contains(ignored, file)
			if ignoredAny = ignoredAny || want; IsIgnoredIn(top, file) != want {
				t.Fatalf("with %q, git says %t of %s", written, want, file)
			}
		}
	}
	if !ignoredAny {
		t.Error("git ignored nothing")
	}
}
