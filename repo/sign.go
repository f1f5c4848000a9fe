package repo

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/words"
)

// Sign makes the stored commits that end in head again with signatures, if the user's git signs its own.
// They are the first parents back to one of from, which stay as they are.
func (g Git) Sign(head Hash, from ...Hash) (Hash, error) {
	if out, _, _ := g.run(briefly, "config", "--bool", "commit.gpgSign"); strings.TrimSpace(out) != "true" {
		return head, nil
	}
	r := Open(g.Dir)
	defer r.Close()
	var commits []Commit
	for !head.IsZero() && !slices.Contains(from, head) {
		commits = append(commits, r.Commit(head))
		head = commits[len(commits)-1].Parent()
	}
	for _, c := range slices.Backward(commits) {
		args := []string{"-c", "user.name=" + c.Author.Name, "-c", "user.email=" + c.Author.Email, "commit-tree", "-S", "-m", c.Message}
		for i, parent := range c.Parents {
			if i == 0 {
				parent = head
			}
			args = append(args, "-p", parent.String())
		}
		out, _, err := g.run(briefly, append(args, c.Tree.String())...)
		if err == nil {
			err = head.UnmarshalText([]byte(strings.TrimSpace(out)))
		}
		if err != nil {
			return Hash{}, words.Error("repo.git-signs-commits-commit", err)
		}
	}
	return head, r.Err()
}
