package repo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/internal/files"
)

func list(t *testing.T, git Git, url string) *Remote {
	t.Helper()
	remote, err := git.List(FirstRemote, url)
	must(t, err)
	return remote
}

func TestTwoStoresMeetThroughARemote(t *testing.T) {
	ann, annGit := create(t)
	bea, beaGit := create(t)
	_, team := create(t)
	mustRun(t, team, "symbolic-ref", "HEAD", "refs/heads/trunk")
	remote := list(t, annGit, team.Dir)
	if tip, err := annGit.Fetch(remote, remote.Default); remote.Default != "trunk" || !tip.IsZero() || err != nil {
		t.Fatalf("an empty remote gave %s at %s: %v", remote.Default, tip, err)
	}

	first := commitRevision(t, ann, 0)
	second := commitRevision(t, ann, 1)
	_, err := annGit.Push(remote, second, "trunk")
	must(t, err)
	if _, err := beaGit.Push(remote, commitFiles(t, bea, "other", "1"), "trunk"); !errors.Is(err, ErrRaced) {
		t.Errorf("want ErrRaced; got %v", err)
	}
	tip, err := beaGit.Fetch(list(t, beaGit, team.Dir), "trunk")
	if err != nil || tip != second || fileAt(bea, tip, "dir/large") != revision(1) {
		t.Fatalf("fetched %s: %v, %v", tip, err, bea.Err())
	}
	if !beaGit.Contains(second, first) || beaGit.Contains(first, second) {
		t.Error("the ancestry is wrong")
	}

	must(t, os.MkdirAll(filepath.Join(team.Dir, "hooks"), 0o700))
	must(t, os.WriteFile(filepath.Join(team.Dir, "hooks", "pre-receive"), []byte("#!/bin/sh\nexit 1\n"), 0o700))
	if _, err := annGit.Push(remote, commitRevision(t, ann, 2), "trunk"); !errors.Is(err, ErrRefused) {
		t.Errorf("want ErrRefused; got %v", err)
	}
	var failed *GitError
	if _, err := annGit.List(FirstRemote, filepath.Join(team.Dir, "nowhere")); !errors.As(err, &failed) || !strings.HasPrefix(err.Error(), "git ls-remote failed") {
		t.Errorf("a missing remote gave %v", err)
	}
}

func TestMergeText(t *testing.T) {
	_, git := create(t)
	const base = "a\nb\nc\nd\ne\n"
	ours := strings.Replace(base, "a", "our", 1)
	for _, c := range []struct {
		theirs, want string
		winner       Side
		clean        bool
	}{
		{theirs: "a\nb\nc\nd\ntheir\n", want: "our\nb\nc\nd\ntheir\n", clean: true},
		{theirs: "their\nb\nc\nd\ne\n", want: "<<<<<<< ours\nour\n=======\ntheir\n>>>>>>> theirs\nb\nc\nd\ne\n"},
		{theirs: "their\nb\nc\nd\ne\n", winner: Ours, want: ours, clean: true},
		{theirs: "their\nb\nc\nd\ne\n", winner: Theirs, want: "their\nb\nc\nd\ne\n", clean: true},
	} {
		if got, clean, err := git.MergeText([]byte(base), []byte(ours), []byte(c.theirs), c.winner); string(got) != c.want || clean != c.clean || err != nil {
			t.Errorf("%+v: got %q, clean %v: %v", c, got, clean, err)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if _, _, err := git.MergeText(nil, nil, nil, Markers); !errors.Is(err, ErrNoGit) {
		t.Errorf("want ErrNoGit; got %v", err)
	}
}

func TestRewriteAndExpungeLeaveNoTrace(t *testing.T) {
	r, git := create(t)
	before := commitFiles(t, r, "kept", "1")
	leak := commitFiles(t, r, "secret", "hunter2")
	tip := commitFiles(t, r, "kept", "2")
	mustRun(t, git, "update-ref", tracking("company")+"main", leak.String())
	must(t, git.Pack())
	// What a writer leaves that is killed at each of its steps.
	packs, _ := filepath.Glob(filepath.Join(r.packs.dir, "*.pack"))
	unfinished := []string{
		filepath.Join(r.packs.dir, files.TempPrefix+"1"), filepath.Join(r.packs.dir, "pack-"+leak.String()+".pack"), strings.TrimSuffix(packs[0], "pack") + "keep",
	}
	for _, path := range unfinished {
		earlier := time.Now().Add(-time.Minute)
		must(t, errors.Join(os.WriteFile(path, []byte(keepMark), 0o600), os.Chtimes(path, earlier, earlier)))
	}

	clean := r.Rewrite(tip, func(c *Commit) {
		edits := Edits{}
		edits.Remove("secret")
		c.Tree = r.Apply(c.Tree, edits)
	})
	if r.Commit(clean).Parent() != before || fileAt(r, clean, "kept") != "2" {
		t.Fatalf("the history became %+v", r.Commit(clean))
	}
	must(t, r.SetRef(main, tip, clean))
	r.Close()
	must(t, errors.Join(git.Expunge(""), git.Check()))
	r.Reopen()
	if all := mustRun(t, git, "cat-file", "--batch-all-objects", "--batch"); strings.Contains(all, "hunter2") || !strings.Contains(all, "Change kept") || r.Has(leak) {
		t.Errorf("the store holds %q", all)
	}
	if slices.ContainsFunc(unfinished, files.Exists) {
		t.Error("an unfinished pack was left")
	}
}

func TestOtherRefsAreThoseAPersonAdded(t *testing.T) {
	r, git := create(t)
	tip := commitFiles(t, r, "a", "1").String()
	mustRun(t, git, "update-ref", tracking("company")+"main", tip)
	mustRun(t, git, "tag", "backup", tip)
	if refs, err := git.OtherRefs(main); err != nil || !slices.Equal(refs, []string{"refs/tags/backup"}) {
		t.Errorf("got %q: %v", refs, err)
	}
}
