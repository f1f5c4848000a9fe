package repo

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/retro/retro/internal/words"
)

// Person is a commit's author.
type Person struct{ Name, Email string }

// Commit is a commit whose author is also its committer.
type Commit struct {
	Tree    Hash
	Parents []Hash
	Author  Person
	Time    time.Time
	Message string
}

// Parent returns the first parent, or zero.
func (c Commit) Parent() Hash {
	if len(c.Parents) == 0 {
		return Hash{}
	}
	return c.Parents[0]
}

// PutCommit returns the hash of a new commit.
func (r *Repo) PutCommit(c Commit) Hash {
	if c.Tree.IsZero() {
		c.Tree = r.put(plumbing.TreeObject, nil, nil)
	}
	clean := strings.NewReplacer("<", "", ">", "", "\n", " ", "\x00", "")
	who := object.Signature{Name: cmp.Or(strings.TrimSpace(clean.Replace(c.Author.Name)), "retro"), Email: clean.Replace(c.Author.Email), When: c.Time}
	made := object.Commit{
		TreeHash: plumbing.Hash(c.Tree), Author: who, Committer: who,
		Message: strings.ReplaceAll(strings.TrimSpace(c.Message), "\x00", "") + "\n",
	}
	for _, parent := range c.Parents {
		made.ParentHashes = append(made.ParentHashes, plumbing.Hash(parent))
	}
	return r.putEncoded(made.Encode, append([]Hash{c.Tree}, c.Parents...))
}

// Commit reads a commit. The zero hash gives an empty one.
func (r *Repo) Commit(h Hash) Commit {
	if h.IsZero() {
		return Commit{}
	}
	var decoded object.Commit
	if err := decoded.Decode(r.read(h).encoded(h)); err != nil {
		r.fail(h, words.Error("repo.not-commit", err))
		return Commit{}
	}
	c := Commit{
		Tree: Hash(decoded.TreeHash), Message: decoded.Message,
		Author: Person{decoded.Author.Name, decoded.Author.Email}, Time: decoded.Author.When,
	}
	for _, parent := range decoded.ParentHashes {
		c.Parents = append(c.Parents, Hash(parent))
	}
	return c
}

// Rewrite copies the history behind tip through change, oldest first. A commit
// that is left with nothing to do is dropped.
func (r *Repo) Rewrite(tip Hash, change func(*Commit)) Hash {
	done := map[Hash]Hash{}
	for stack := []Hash{tip}; len(stack) > 0 && r.err == nil; {
		top := len(stack) - 1
		h, c := stack[top], r.Commit(stack[top])
		for _, parent := range c.Parents {
			if _, rewritten := done[parent]; !rewritten {
				stack = append(stack, parent)
			}
		}
		if waitsForParents := len(stack) > top+1; !waitsForParents {
			stack = stack[:top]
			done[h] = r.rewritten(h, c, change, done)
		}
	}
	return done[tip]
}

// rewritten returns what stands in for the commit h, given what stands in for its parents.
func (r *Repo) rewritten(h Hash, old Commit, change func(*Commit), done map[Hash]Hash) Hash {
	c := old
	c.Parents = slices.Clone(old.Parents)
	change(&c)
	for i, parent := range c.Parents {
		c.Parents[i] = done[parent]
	}
	if untouched := c.Tree == old.Tree && c.Message == old.Message && slices.Equal(c.Parents, old.Parents); untouched {
		return h
	}
	if doesNothing := len(c.Parents) > 0 && r.Commit(c.Parent()).Tree == c.Tree; doesNothing {
		return c.Parent()
	}
	return r.PutCommit(c)
}

// UserName is the person's name as git knows it, found without running git.
func UserName() string {
	name := os.Getenv("GIT_AUTHOR_NAME")
	if name == "" {
		if global, err := config.LoadConfig(config.GlobalScope); err == nil {
			name = global.User.Name
		}
	}
	return cmp.Or(name, os.Getenv("USER"), os.Getenv("USERNAME"), "a person")
}
