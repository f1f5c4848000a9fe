package team_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	rt "github.com/retro/retro/review/reviewtest"
)

// multiply commits n copies of a folder into another. Git stores them once, so they cost nothing to fetch.
func multiply(t *testing.T, gitDir, folder, into string, n int) {
	stream := "commit refs/heads/main\ncommitter bea <bea@example.com> 1700000000 +0000\ndata 4\nCopy\nfrom refs/heads/main^0\n"
	for i := range n {
		stream += fmt.Sprintf("C %s %s/copy%d\n", folder, into, i)
	}
	cmd := exec.Command("git", "fast-import", "--quiet")
	cmd.Dir, cmd.Stdin = gitDir, strings.NewReader(stream)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestASmallRepositoryThatUnpacksPastTheLimitIsRefused(t *testing.T) {
	upstream, ann := public(t, "large/SKILL.md", rt.Text("large", "Text."), "large/data.txt", strings.Repeat("x", 1<<20))
	multiply(t, upstream, "large", "more", 260)
	_, err := tryFollow(ann, upstream, "")
	contains(t, "the refusal", fmt.Sprint(err)+ann.Objects(), "more than the limit of 256 MB", "--skill", "!Release.")
	contains(t, "one of its skills", follow(ann, upstream, "", "release"), "review release")
}

func TestARepositoryWithTooManyFoldersIsRefused(t *testing.T) {
	upstream, ann := public(t, "leaf/notes.txt", "Text.")
	multiply(t, upstream, "leaf", "branch", 250)
	multiply(t, upstream, "branch", "tree", 250)
	_, err := tryFollow(ann, upstream, "")
	contains(t, "the refusal", fmt.Sprint(err)+ann.Objects(), "more than the limit of 50000 folders", "!Release.")
}
