package store

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// Options says which store to open, and how.
type Options struct {
	Root     home.Root
	Settings settings.Settings
	// Lock is nil for a transaction that stays in memory, which is how a reader gets past a writer.
	Lock *Lock
	// Rebuild ignores the cache and decodes both branches again.
	Rebuild bool
}

// Open returns the store as its refs stand, in the current format. Call Close when done.
func Open(o Options) (*Tx, error) {
	exists := files.Exists(o.Root.Repo())
	if !exists && o.Lock != nil {
		if err := repo.Create(o.Root.Repo(), found); err != nil {
			return nil, err
		}
		exists = true
	}
	view := &View{Root: o.Root, Settings: o.Settings, Now: time.Now(), repo: repo.Open(o.Root.Repo()), index: newIndex()}
	view.main, view.drafts = newBranch(mainRef), newBranch(draftsRef)
	tx := &Tx{View: view, lock: o.Lock, by: Person, user: sync.OnceValue(repo.UserName)}
	if !exists { // another process is creating it
		return tx, nil
	}
	if !o.Rebuild {
		view.index = loadIndex(o.Root)
	}
	if err := tx.catchUp(); err != nil {
		tx.Close()
		if cacheMayNameWhatWasPruned := !o.Rebuild && tx.repo.Err() != nil; cacheMayNameWhatWasPruned {
			o.Rebuild = true
			return Open(o)
		}
		return nil, err
	}
	return tx, nil
}

// Close releases the repository's files. The lock stays with its holder.
func (tx *Tx) Close() { tx.repo.Close() }

// found gives a new store two branches with no commit in common.
func found(r *repo.Repo) error {
	for _, b := range []struct {
		ref, message string
		files        map[string]string
	}{
		{mainRef, "Start the skill repository", map[string]string{"README.md": "# Skills\n\nThe live skills of a retro store. `retro log` tells how each one got here.\n"}},
		{draftsRef, "Start the drafts", map[string]string{formatFile: strconv.Itoa(FormatVersion) + "\n", rulesFile: skillgen.Rules() + "\n"}},
	} {
		edits := repo.Edits{}
		for file, content := range b.files {
			r.PutFile(edits, file, []byte(content))
		}
		tip := r.PutCommit(repo.Commit{Tree: r.Apply(repo.Hash{}, edits), Author: machine, Time: time.Now(), Message: b.message})
		if err := r.SetRef(b.ref, repo.Hash{}, tip); err != nil {
			return err
		}
	}
	return nil
}

// catchUp reads the refs, in the reverse of the order in which they are written, and decodes what the cache lacks.
func (tx *Tx) catchUp() error {
	if err := tx.read(&tx.main, tx.index.Main); err != nil {
		return err
	}
	if err := tx.read(&tx.drafts, tx.index.Drafts); err != nil {
		return err
	}
	if tx.index.Drafts.Tree != tx.drafts.tree {
		version, err := tx.format()
		if err != nil {
			return err
		}
		tx.migrate(version)
	}
	tx.adoptRemovals(tx.refresh())
	return tx.repo.Err()
}

func (tx *Tx) read(b *branch, cached position) error {
	tip, err := tx.repo.Ref(b.ref)
	if err != nil {
		return err
	} else if tip.IsZero() {
		return words.Error("store.no-branch-restore-folder", tx.Root.Repo(), strings.TrimPrefix(b.ref, "refs/heads/"))
	}
	tree := cached.Tree
	if tip != cached.Commit {
		if ofAnotherHistory := !tree.IsZero() && !tx.repo.Has(tree); ofAnotherHistory {
			tx.index = newIndex()
		}
		tree = tx.repo.Commit(tip).Tree
	}
	b.stored = tip
	b.moveTo(tip, tree)
	return nil
}

func (tx *Tx) format() (int, error) {
	found := strings.TrimSpace(string(tx.repo.Blob(tx.repo.Lookup(tx.drafts.tree, formatFile).Hash)))
	version, err := strconv.Atoi(found)
	switch {
	case tx.repo.Err() != nil:
		return 0, tx.repo.Err()
	case err != nil || version < 1:
		return 0, words.Error("store.not-retro-store-drafts", tx.Root.Repo(), formatFile)
	case version > FormatVersion:
		return 0, words.Error("store.store-format-version-retro", version, FormatVersion)
	}
	return version, nil
}

// adoptRemovals makes a person's own "git revert" or "git rm" stick like a forget.
func (tx *Tx) adoptRemovals(vanished []Skill) {
	slices.SortFunc(vanished, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	var names []string
	for _, sk := range vanished {
		// An undone approval leaves no record either, and a cache may be from before it.
		if last := tx.LogOf(sk.Name, 1); len(last) > 0 && last[0].Action == ActionUndo {
			continue
		}
		tx.StageRemoval(&sk, Forgotten, sk.Record)
		names = append(names, sk.Name)
	}
	if names != nil {
		tx.Commit(Message{Action: ActionForget, Subject: "Record a removal made with git", Skills: names})
	}
}
