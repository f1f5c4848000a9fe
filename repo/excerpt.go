package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Revision is a commit of a remote, and how to ask for it.
type Revision struct {
	Commit Hash // zero while only the start of its hash is known
	ask    string
}

// Revision finds a tag, a branch or a commit. With "" or "HEAD" it is the default branch.
func (r *Remote) Revision(ref string) (Revision, error) {
	isDefault := ref == "" || ref == "HEAD"
	var commit Hash
	switch {
	case isDefault && r.Branches[r.Default].IsZero():
		return Revision{}, words.Error("repo.empty")
	case isDefault:
		return Revision{r.Branches[r.Default], "refs/heads/" + r.Default}, nil
	case !r.Tags[ref].IsZero():
		return Revision{r.Tags[ref], "refs/tags/" + ref}, nil
	case !r.Branches[ref].IsZero():
		return Revision{r.Branches[ref], "refs/heads/" + ref}, nil
	case commit.UnmarshalText([]byte(ref)) == nil || pattern.Get(`^[0-9a-fA-F]{7,39}$`).MatchString(ref):
		return Revision{commit, strings.ToLower(ref)}, nil
	}
	return Revision{}, words.Error("repo.no-tag-branch-commit", text.Cut(ref, 100))
}

// TooLarge means that an excerpt was given up.
type TooLarge struct{ Limit int64 }

func (e *TooLarge) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *TooLarge) Wording() words.Text {
	return words.Of("repo.fetching-takes-more-limit", e.Limit>>20)
}

// Excerpt is one commit of someone else's repository, in a folder of its own. It has no
// history and, if the server can leave them out, only the files that were asked for.
type Excerpt struct {
	Dir, URL string
	Attended bool
	MaxBytes int64

	*Repo // once it is open
	Tip   Hash
	ask   string
}

const (
	fetchedRef = "refs/retro/fetched"
	// excerptRef is written last, so an excerpt that has it is sound.
	excerptRef = "refs/retro/excerpt"
)

// Open fetches a revision's folders, unless the excerpt has them from last time.
func (e *Excerpt) Open(rev Revision) (err error) {
	if e.Repo, e.Tip, e.ask = Open(e.Dir), rev.Commit, rev.ask; rev.Commit.IsZero() {
		if err := e.completeHash(); err != nil {
			return err
		}
	}
	if held, _ := e.Ref(excerptRef); held == e.Tip && e.Has(held) {
		return nil
	}
	return e.fetchCommit("--filter=blob:none")
}

// completeHash takes the commits alone, since a server cannot be asked for the start of a hash.
func (e *Excerpt) completeHash() (err error) {
	if err = e.fetchAfresh("--filter=tree:0", "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"); err != nil {
		return err
	}
	if e.Tip, err = e.commitOf(e.ask); err != nil {
		return words.Error("repo.no-tag-branch-nor", e.ask)
	}
	e.ask = e.Tip.String()
	return nil
}

func (e *Excerpt) fetchCommit(options ...string) (err error) {
	if err = e.fetchAfresh(append(options, "--depth=1", "origin", "+"+e.ask+":"+fetchedRef)...); err != nil {
		return err
	}
	if e.Tip, err = e.commitOf(fetchedRef); err != nil {
		return err
	}
	_, _, err = e.git().run(briefly, "update-ref", excerptRef, e.Tip.String())
	return err
}

func (e *Excerpt) commitOf(name string) (commit Hash, err error) {
	out, _, err := e.git().run(briefly, "rev-parse", "--verify", name+"^{commit}")
	if err != nil {
		return commit, err
	}
	return commit, commit.UnmarshalText([]byte(strings.TrimSpace(out)))
}

// Need fetches those of the files that are not here yet.
func (e *Excerpt) Need(files []Hash) error {
	const batchSize = 700 // for the shortest command line, which is Windows'
	var missing []string
	for _, h := range files {
		if !e.Has(h) {
			missing = append(missing, h.String())
		}
	}
	slices.Sort(missing)
	for batch := range slices.Chunk(slices.Compact(missing), batchSize) {
		err := e.fetch(append([]string{"--filter=blob:none", "origin"}, batch...)...)
		if failed := (*GitError)(nil); errors.As(err, &failed) { // an old server sends no single files
			return e.fetchWhole()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (e *Excerpt) fetchWhole() error {
	wanted := e.Tip
	err := e.fetchCommit()
	if err == nil && e.Tip != wanted {
		return words.Error("repo.changed-during-fetch-try")
	}
	return err
}

func (e *Excerpt) git() Git { return Git{Dir: e.Dir} }

func (e *Excerpt) fetchAfresh(args ...string) error {
	if err := errors.Join(e.Remove(), os.MkdirAll(filepath.Dir(e.Dir), 0o700)); err != nil {
		return err
	}
	if err := Create(e.Dir, func(*Repo) error { return nil }); err != nil {
		return err
	}
	// An older git filters only where this is set.
	if _, _, err := e.git().run(briefly, "config", "extensions.partialClone", "origin"); err != nil {
		return err
	}
	return e.fetch(args...)
}

func (e *Excerpt) fetch(args ...string) error {
	defer e.Reopen()
	args = append([]string{"-c", "remote.origin.url=" + e.URL, "-c", "fetch.fsckObjects=false", "-c", "fetch.unpackLimit=1", "-c", "fetch.negotiationAlgorithm=noop",
		"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)
	// Only a git with no terminal can be stopped with all its helpers, so it gets one only if it fails without.
	git := Git{Dir: e.Dir, stopIf: e.isTooLarge}
	_, _, err := git.run(patiently, args...)
	if git.Attended = e.Attended; err != nil && e.Attended && !e.isTooLarge() {
		_, _, err = git.run(patiently, args...)
	}
	if e.isTooLarge() {
		return errors.Join(&TooLarge{e.MaxBytes}, e.Remove())
	}
	return err
}

func (e *Excerpt) isTooLarge() bool {
	var size int64
	_ = filepath.WalkDir(filepath.Join(e.Dir, "objects"), func(_ string, entry fs.DirEntry, err error) error {
		if err != nil { // git renames files as it goes
			return nil
		}
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
		return nil
	})
	return size > e.MaxBytes
}

// Remove deletes the excerpt's folder.
func (e *Excerpt) Remove() error {
	e.Reopen()
	return os.RemoveAll(e.Dir)
}

// Leaves lists the entries under the trees that keep accepts. A tree that comes again is read once.
func (r *Repo) Leaves(keep func(Entry) bool, trees ...Hash) (found []Hash) {
	seen := map[Hash]bool{}
	for trees = slices.Clone(trees); len(trees) > 0; trees = trees[1:] {
		for _, e := range r.Entries(trees[0]) {
			if e.IsDir() && !seen[e.Hash] {
				seen[e.Hash], trees = true, append(trees, e.Hash)
			} else if keep(e) {
				found = append(found, e.Hash)
			}
		}
	}
	return found
}
