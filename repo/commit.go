package repo

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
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
	who := fmt.Sprintf("%s <%s> %d %s", cmp.Or(strings.TrimSpace(clean.Replace(c.Author.Name)), "retro"), clean.Replace(c.Author.Email), c.Time.Unix(), c.Time.Format("-0700"))
	header := "tree " + c.Tree.String() + "\n"
	for _, parent := range c.Parents {
		header += "parent " + parent.String() + "\n"
	}
	data := header + "author " + who + "\ncommitter " + who + "\n\n" + strings.ReplaceAll(strings.TrimSpace(c.Message), "\x00", "") + "\n"
	return r.put(plumbing.CommitObject, []byte(data), append([]Hash{c.Tree}, c.Parents...))
}

// Commit reads a commit. The zero hash gives an empty one.
func (r *Repo) Commit(h Hash) Commit {
	var c Commit
	header, message, _ := strings.Cut(string(r.Blob(h)), "\n\n")
	c.Message = message
	for line := range strings.SplitSeq(header, "\n") {
		key, value, _ := strings.Cut(line, " ")
		var id Hash
		switch key {
		case "tree":
			_ = c.Tree.UnmarshalText([]byte(value)) // checked below
		case "parent":
			if id.UnmarshalText([]byte(value)) == nil {
				c.Parents = append(c.Parents, id)
			}
		case "author":
			name, rest, _ := strings.Cut(value, " <")
			email, when, _ := strings.Cut(rest, "> ")
			seconds, zone, _ := strings.Cut(when, " ")
			unix, _ := strconv.ParseInt(seconds, 10, 64)
			offset, _ := time.Parse("-0700", zone)
			c.Author, c.Time = Person{name, email}, time.Unix(unix, 0).In(offset.Location())
		}
	}
	if c.Tree.IsZero() && !h.IsZero() {
		r.fail(h, errors.New("it is not a commit"))
	}
	return c
}

// Rewrite copies the history behind tip through change, oldest first. A commit
// that is left with nothing to do is dropped.
func (r *Repo) Rewrite(tip Hash, change func(*Commit)) Hash {
	done := map[Hash]Hash{}
	for stack := []Hash{tip}; len(stack) > 0 && r.err == nil; {
		h := stack[len(stack)-1]
		c, ready := r.Commit(h), true
		for _, parent := range c.Parents {
			if _, rewritten := done[parent]; !rewritten {
				stack, ready = append(stack, parent), false
			}
		}
		if !ready {
			continue
		}
		stack = stack[:len(stack)-1]
		tree, message, same := c.Tree, c.Message, true
		change(&c)
		for i, parent := range c.Parents {
			c.Parents[i], same = done[parent], same && done[parent] == parent
		}
		switch {
		case same && tree == c.Tree && message == c.Message:
			done[h] = h
		case len(c.Parents) > 0 && r.Commit(c.Parent()).Tree == c.Tree:
			done[h] = c.Parent()
		default:
			done[h] = r.PutCommit(c)
		}
	}
	return done[tip]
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
