// Package review moves lessons between drafts and main: proposals, checks,
// promotion, rejection, forgetting, sharing and sync.
//
// Everything happens inside Update, which holds the store's lock and writes
// in an order that a kill can interrupt anywhere: objects, drafts, main, the
// spool, and last the files that can be derived again.
package review

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// Options is what a store needs from its caller.
type Options struct {
	Root     home.Root
	Settings settings.Settings
	// Published runs after the snapshot has been replaced.
	Published func(*Store) error
	// Rebuild derives everything again and brings back exported folders that are missing.
	Rebuild bool
}

// Store is the open store, valid only inside Update.
type Store struct {
	Options
	*index
	// Absorbed is what the spool held that was new.
	Absorbed skillgen.Tally
	// Strays lists the folders under the root that could not be committed, with the reason.
	Strays map[string]string

	git          *repo.Repo
	rootDir      *os.File
	main, drafts branch
	live         []*Skill // nil when main has changed since Live made it
	now          time.Time
	user         func() string
	by           Origin // who is acting, for the record
	dirty        bool   // the index differs from its file
	learned      []string
	trim         func() error
	guides       map[string]string
}

// branch is a ref with the commits and edits that have not been written yet.
type branch struct {
	ref         string
	stored, tip repo.Hash
	tree        repo.Hash // with the edits applied so far
	committed   repo.Hash // the tree of tip
	edits       repo.Edits
}

var machine = repo.Person{Name: "retro", Email: "retro@localhost"}

const maxAttempts = 20

// Update brings the store up to date, runs change, and commits and publishes the result.
// If change fails, what it did is dropped. change is run again if another program moves a branch meanwhile.
func Update(o Options, change func(*Store) error) error {
	if err := o.Root.Create(); err != nil {
		return err
	}
	lock := flock.New(o.Root.Path("store.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock the store: %w", err)
	}
	defer lock.Close()
	rootDir, err := os.Open(string(o.Root))
	if err != nil {
		return err
	}
	defer rootDir.Close()
	for attempt := 1; ; attempt++ {
		s := &Store{Options: o, rootDir: rootDir, now: time.Now(), user: sync.OnceValue(repo.UserName), by: Person, Strays: map[string]string{}}
		err := s.run(change)
		if !errors.Is(err, repo.ErrMoved) || attempt == maxAttempts {
			return err
		}
	}
}

func (s *Store) run(change func(*Store) error) error {
	if !files.Exists(s.Root.Repo()) {
		if err := repo.Create(s.Root.Repo(), s.found); err != nil {
			return err
		}
	}
	s.git = repo.Open(s.Root.Repo())
	defer func() { s.git.Close() }()
	for _, step := range []func() error{s.open, s.finishPurge, s.adoptEdits, s.absorb, s.Settle} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := errors.Join(change(s), s.git.Err()); err != nil {
		return err
	}
	return s.Settle()
}

// found gives a new store two branches with no commit in common.
func (s *Store) found(r *repo.Repo) error {
	for _, b := range []struct{ ref, file, content, message string }{
		{mainRef, "README.md", "# Skills\n\nThe live skills of a retro store. `retro log` tells how each one got here.\n", "Start the skill repository"},
		{draftsRef, formatFile, strconv.Itoa(FormatVersion) + "\n", "Start the drafts"},
	} {
		edits := repo.Edits{}
		r.PutFile(edits, b.file, []byte(b.content))
		tip := r.PutCommit(repo.Commit{Tree: r.Apply(repo.Hash{}, edits), Author: machine, Time: s.now, Message: b.message})
		if err := r.SetRef(b.ref, repo.Hash{}, tip); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) open() (err error) {
	s.index = s.loadIndex()
	for _, b := range []struct {
		*branch
		ref          string
		commit, tree repo.Hash
	}{{&s.main, mainRef, s.Main, s.MainTree}, {&s.drafts, draftsRef, s.Drafts, s.DraftsTree}} {
		tip, err := s.git.Ref(b.ref)
		if err != nil {
			return err
		} else if tip.IsZero() {
			return fmt.Errorf("%s has no branch %s\nrestore the folder from a backup, or move it away to start afresh", s.Root.Repo(), b.ref[len("refs/heads/"):])
		}
		if tip != b.commit {
			if !b.tree.IsZero() && !s.git.Has(b.tree) { // the cache is of another history
				s.index = newIndex()
			}
			b.tree = s.git.Commit(tip).Tree
		}
		*b.branch = branch{ref: b.ref, stored: tip, tip: tip, tree: b.tree, committed: b.tree, edits: repo.Edits{}}
	}
	if s.DraftsTree != s.drafts.tree {
		if err := s.checkFormat(); err != nil {
			return err
		}
	}
	s.adoptRemovals(s.refresh())
	return s.git.Err()
}

func (s *Store) checkFormat() error {
	found := strings.TrimSpace(string(s.git.Blob(s.git.Lookup(s.drafts.tree, formatFile).Hash)))
	if version, err := strconv.Atoi(found); s.git.Err() != nil {
		return s.git.Err()
	} else if err != nil {
		return fmt.Errorf("%s is not a retro store: drafts has no valid %s file", s.Root.Repo(), formatFile)
	} else if version > FormatVersion {
		return fmt.Errorf("the store has format version %d, and this retro reads only up to %d\nupgrade retro; nothing was changed", version, FormatVersion)
	}
	return nil
}

// Settle lets the machine act on what is known, then writes and publishes everything.
func (s *Store) Settle() error {
	s.refresh()
	var lessons skillgen.Lessons
	stale := s.Settled != s.state()
	if stale {
		lessons = s.Knowledge.Lessons(s.Policy())
		if s.Settings.Enabled {
			s.reconcile(lessons)
		}
	}
	if err := s.write(); err != nil {
		return err
	}
	if err := s.export(); err != nil {
		return err
	}
	if stale {
		if err := s.publish(lessons); err != nil {
			return err
		}
		s.Settled, s.dirty = s.state(), true
	}
	return s.saveIndex()
}

// write moves the refs: drafts first, because main's trailers name its drafts.
func (s *Store) write() error {
	s.refresh()
	if s.drafts.tree != s.drafts.committed {
		subject, body := "Update the drafts", s.learned
		if len(body) > 0 {
			subject, body = body[0], body[1:]
		}
		if len(body) > 50 {
			body = append(body[:50:50], fmt.Sprintf("and %d more", len(body)-50))
		}
		s.commit(&s.drafts, machine, subject+"\n\n"+strings.Join(body, "\n"))
	}
	s.learned = nil
	if err := s.git.Store(s.drafts.tip, s.main.tip); err != nil {
		return err
	}
	for _, b := range []*branch{&s.drafts, &s.main} {
		if b.tip != b.stored {
			if err := s.git.SetRef(b.ref, b.stored, b.tip); err != nil {
				return err
			}
			b.stored = b.tip
		}
	}
	s.dirty = s.dirty || s.Main != s.main.tip || s.Drafts != s.drafts.tip
	s.Main, s.Drafts = s.main.tip, s.drafts.tip
	if trim := s.trim; trim != nil {
		s.trim = nil
		return trim()
	}
	return nil
}

func (s *Store) apply(b *branch) {
	b.tree, b.edits = s.git.Apply(b.tree, b.edits), repo.Edits{}
}

func (s *Store) commit(b *branch, author repo.Person, message string, otherParents ...repo.Hash) {
	s.apply(b)
	b.tip = s.git.PutCommit(repo.Commit{Tree: b.tree, Parents: append([]repo.Hash{b.tip}, otherParents...), Author: author, Time: s.now, Message: message})
	b.committed = b.tree
}

// note adds a line to the message of the next commit on drafts.
func (s *Store) note(format string, args ...any) {
	s.learned = append(s.learned, text.OneLine(fmt.Sprintf(format, args...)))
}

func (s *Store) putJSON(b *branch, path string, v any) { s.git.PutFile(b.edits, path, files.JSON(v)) }

// ActAs records what follows as the doing of a model or of the machine, and not of a person.
func (s *Store) ActAs(by Origin) { s.by = by }

func (s *Store) author() repo.Person {
	switch s.by {
	case Machine:
		return machine
	case Agent:
		return repo.Person{Name: "an agent", Email: machine.Email}
	}
	return repo.Person{Name: text.OneLine(s.user()), Email: machine.Email}
}

// Git returns the user's git, aimed at the store.
func (s *Store) Git() repo.Git { return repo.Git{Dir: s.Root.Repo()} }

// StaleLocks lists the ref locks that a dead git left behind.
func StaleLocks(root home.Root) []string {
	lock := flock.New(root.Path("store.lock"))
	if lock.Lock() != nil {
		return nil
	}
	defer lock.Close()
	r := repo.Open(root.Repo())
	defer r.Close()
	return r.StaleLocks(mainRef, draftsRef)
}

// Pack packs the repository, which needs the git program.
func (s *Store) Pack() error {
	s.git.Close() // Windows cannot remove a pack that is open
	defer s.git.Reopen()
	return s.Git().Pack()
}
