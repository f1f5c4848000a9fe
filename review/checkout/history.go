package checkout

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// version is one of a skill's versions, in the form of the copy that it is compared with.
type version struct {
	exported.Content
	tree repo.Hash
}

// history is what the store knows of where a copy came from.
type history struct {
	stamped version   // what was written there; its tree is zero if the store has no such version
	later   []version // what has been live since, but for an edit that is not reviewed yet
	taken   []version // the approved edits of the same export, oldest first
	// isAnotherProjects is true if what was written never applied to this project.
	isAnotherProjects bool
}

func (c *Checkout) historyOf(f *found) (h history) {
	sk := c.view.Skill(f.name)
	inForm := func(tree repo.Hash) (version, bool) {
		folder := c.view.FolderIfStored(tree)
		return version{exported.Render(folder, f.Form), tree}, folder != nil
	}
	for _, e := range c.view.LogOf(f.name, store.Unlimited) {
		_, tree := c.view.Versions(e, f.name)
		v, isStored := inForm(tree)
		if isUnreviewedEdit := tree == sk.Tree && !sk.Reviewed(); !isStored {
			continue
		} else if v.Sum() == f.stamp.Sum {
			// A change of scope does not show in an export, so an earlier version may be the one.
			if h.stamped, h.isAnotherProjects = v, !c.ownsVersion(tree); !h.isAnotherProjects {
				break
			}
		} else if !isUnreviewedEdit && h.stamped.tree.IsZero() {
			h.later = append(h.later, v)
		}
	}
	for _, edit := range sk.TakenEdits {
		if edit.Stamped != f.stamp.Sum {
			continue
		}
		if v, isStored := inForm(edit.Tree); isStored {
			h.taken = append(h.taken, v)
		}
	}
	return h
}

// explains reports whether the copy is a version of its skill, or what a killed export left on the way to one.
func (h history) explains(f *found) bool {
	if f.isAsWritten() {
		return !h.stamped.tree.IsZero()
	}
	if _, hasMain := f.Files[skill.MainFile]; f.Form == exported.AsSkill && !hasMain {
		return isBetween(f.Files, h.stamped.Files, nil)
	}
	return slices.ContainsFunc(h.later, func(v version) bool {
		return f.Lesson == v.Lesson && isBetween(f.Files, h.stamped.Files, v.Files)
	})
}

// isBetween reports whether each file is, or is absent, as in one of two versions.
func isBetween(files, from, to skill.Folder) bool {
	agrees := func(other skill.Folder, path string) bool {
		file, exists := files[path]
		theirs, existsThere := other[path]
		return exists == existsThere && exported.SameText(file.Data, theirs.Data)
	}
	for _, folder := range []skill.Folder{files, from, to} {
		for path := range folder {
			if !agrees(from, path) && !agrees(to, path) {
				return false
			}
		}
	}
	return true
}

// baseOf returns what an edit started from: the export, or an earlier edit of it whose new words it mostly keeps.
// To guess too old costs at worst a conflict.
func (h history) baseOf(f *found) repo.Hash {
	base, inCopy := h.stamped, wordsOf(f.Content)
	for _, edit := range h.taken {
		before, brought, kept := wordsOf(base.Content), 0, 0
		for word := range wordsOf(edit.Content) {
			if before[word] {
				continue
			}
			if brought++; inCopy[word] {
				kept++
			}
		}
		if 2*kept > brought {
			base = edit
		}
	}
	return base.tree
}

func wordsOf(content exported.Content) map[string]bool {
	all, words := content.Lesson, map[string]bool{}
	for _, file := range content.Files {
		if skill.IsText(file.Data) {
			all += " " + string(file.Data)
		}
	}
	for word := range strings.FieldsSeq(all) {
		words[strings.Trim(word, ".,;:")] = true
	}
	return words
}
