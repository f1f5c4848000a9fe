package store

import (
	"bytes"
	"encoding/gob"

	"golang.org/x/sync/errgroup"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// index is both branches decoded. It is cached in the state folder and kept
// current by reading only what changed, so no command decodes the whole store.
type index struct {
	Knowledge skillgen.Knowledge
	Skills    map[string]*Skill
	ledger
}

// ledger is the part of the index that stays small.
type ledger struct {
	Main, Drafts position

	Proposals map[string]*Proposal
	Decisions map[string]*Decision // by path
	Team      TeamConfig
	Imported  map[string]string // transcript to the stamp that it had when read whole
	Derived   Derived

	JudgedBy   string // the rules that derived the pitfalls here from their episodes
	FiledUnder string // the rules that gave the stored evidence its signatures
}

// position is how far the index has followed a branch.
type position struct{ Commit, Tree repo.Hash }

// indexFile changes its name when the shape of the index changes.
const indexFile = "index.10"

func newIndex() *index {
	return &index{
		Skills: map[string]*Skill{},
		ledger: ledger{Proposals: map[string]*Proposal{}, Decisions: map[string]*Decision{}, Imported: map[string]string{}, JudgedBy: skillgen.Rules()},
	}
}

// sections are encoded and decoded side by side.
func (x *index) sections() []any { return []any{&x.Skills, &x.Knowledge, &x.ledger} }

func loadIndex(root home.Root) *index {
	x, encoded := newIndex(), readSections(root.State(indexFile))
	if len(encoded) != len(x.sections()) {
		return x
	}
	var group errgroup.Group
	for i, part := range x.sections() {
		group.Go(func() error { return gob.NewDecoder(bytes.NewReader(encoded[i])).Decode(part) })
	}
	if group.Wait() != nil || x.JudgedBy != skillgen.Rules() {
		return newIndex()
	}
	return x
}

// SaveIndex replaces the cache. It comes last: until then, the next command finds the same changes again.
func (tx *Tx) SaveIndex() error {
	if !tx.unsaved {
		return nil
	}
	var group errgroup.Group
	parts := tx.index.sections()
	encoded := make([][]byte, len(parts))
	for i, part := range parts {
		group.Go(func() error {
			var out bytes.Buffer
			err := gob.NewEncoder(&out).Encode(part)
			encoded[i] = out.Bytes()
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	tx.unsaved = false
	return writeSections(tx.Root.State(indexFile), encoded...)
}
