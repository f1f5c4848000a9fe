// Package store keeps the two branches: their format, the lock, the cache of
// what they hold, and the order in which they are written.
//
// A View reads. A Tx is a View that can change, in memory, until Write moves
// the refs. It reports what changed, so that only that is derived again.
package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/guide"
	"github.com/retro/retro/skillgen"
)

// View is the store at one moment. Nothing that it returns may be changed.
type View struct {
	Root     home.Root
	Settings settings.Settings
	Now      time.Time

	repo         *repo.Repo
	main, drafts branch
	index        *index
	live         []*Skill                // nil when main has changed since LiveSkills made it
	guides       map[string]*guide.Guide // by checkout, once read
}

// Repo gives access to objects. What is put there is stored only if a branch comes to hold it.
func (v *View) Repo() *repo.Repo { return v.repo }

// Git returns the user's git, aimed at the store.
func (v *View) Git() repo.Git { return repo.Git{Dir: v.Root.Repo()} }

// Folder reads the files of a tree.
func (v *View) Folder(tree repo.Hash) (skill.Folder, error) { return v.repo.Folder(tree) }

// VersionOf returns the tree that those files would have.
func (v *View) VersionOf(folder skill.Folder) repo.Hash { return v.repo.PutFolder(folder) }

// FolderIfStored reads a version that a purge may have erased. It returns nil if it cannot be read.
func (v *View) FolderIfStored(tree repo.Hash) skill.Folder {
	if tree.IsZero() || !v.repo.Has(tree) {
		return nil
	}
	folder, err := v.repo.Folder(tree)
	if err != nil {
		return nil
	}
	return folder
}

// MainText returns a version's SKILL.md as it was saved.
func (v *View) MainText(tree repo.Hash) []byte {
	if e := v.repo.Lookup(tree, skill.MainFile); e.IsFile() {
		return v.repo.Blob(e.Hash)
	}
	return nil
}

// Skill returns what main has under a name, which may be nothing. It never returns nil.
func (v *View) Skill(name string) *Skill {
	if sk := v.index.Skills[name]; sk != nil {
		return sk
	}
	return &Skill{Name: name}
}

// Skills returns every name on main, live or not, with the checklists.
func (v *View) Skills() map[string]*Skill { return v.index.Skills }

// LiveSkills returns the live skills in order of name, without the checklists.
func (v *View) LiveSkills() []*Skill {
	if v.live != nil {
		return v.live
	}
	v.live = make([]*Skill, 0, len(v.index.Skills))
	for _, sk := range v.index.Skills {
		if sk.Live() && sk.Name != checklist.Name {
			v.live = append(v.live, sk)
		}
	}
	slices.SortFunc(v.live, func(a, b *Skill) int { return strings.Compare(a.Name, b.Name) })
	return v.live
}

// Waiting returns the proposal that waits under a name, or nil.
func (v *View) Waiting(name string) *Proposal {
	if p := v.index.Proposals[name]; p != nil && v.Skill(name).Proposal != p.ID {
		return p
	}
	return nil
}

// Queue returns the proposals that wait, oldest first.
func (v *View) Queue() []*Proposal {
	var queue []*Proposal
	for name := range v.index.Proposals {
		if p := v.Waiting(name); p != nil {
			queue = append(queue, p)
		}
	}
	slices.SortFunc(queue, func(a, b *Proposal) int {
		return cmp.Or(cmp.Compare(a.Opened, b.Opened), strings.Compare(a.Name, b.Name))
	})
	return queue
}

// Names lists the live skills and the waiting proposals.
func (v *View) Names() []string {
	var names []string
	for name, sk := range v.index.Skills {
		if sk.Live() {
			names = append(names, name)
		}
	}
	for _, p := range v.Queue() {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Known reports whether a name is on main, or was proposed and then settled or rejected.
func (v *View) Known(name string) bool {
	rejected := func(d *Decision) bool { return d.Proposal != nil && d.Proposal.Name == name }
	return v.index.Skills[name] != nil || v.index.Proposals[name] != nil || slices.ContainsFunc(v.Decisions(), rejected)
}

// Decisions returns every decision, newest first.
func (v *View) Decisions() []*Decision {
	return slices.SortedFunc(maps.Values(v.index.Decisions), func(a, b *Decision) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), strings.Compare(a.Lesson, b.Lesson), strings.Compare(a.Scope, b.Scope))
	})
}

// Declined returns the keys of the proposals that a person has rejected.
func (v *View) Declined() map[string]bool {
	declined := map[string]bool{}
	for _, d := range v.index.Decisions {
		if d.Proposal != nil {
			declined[d.Proposal.Key()] = true
		}
	}
	return declined
}

// Purged reports whether a skill of that name was purged.
func (v *View) Purged(name string) bool {
	return len(v.index.Decisions) > 0 && v.index.Decisions[(&Decision{Purged: Tombstone(name)}).path()] != nil
}

// PurgedSince reports whether a skill of that name, or the whole project, was purged at that time or later.
func (v *View) PurgedSince(name, project string, since int64) bool {
	tombstones := v.archive().tombstones
	return max(tombstones[Tombstone(name)], tombstones[Tombstone(project)]) >= since
}

// Team returns the remotes and the project aliases.
func (v *View) Team() TeamConfig { return v.index.Team }

// Source returns what is known of a source.
func (v *View) Source(name string) (source Source) {
	v.decode(sourcePath(name), v.repo.Lookup(v.main.tree, sourcePath(name)), &source)
	return source
}

// Covers reports whether what has a scope applies in a project.
func (v *View) Covers(scope, project string) bool {
	return scope == skillgen.Global || v.Resolve(scope) == project
}
