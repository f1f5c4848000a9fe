package review

import (
	"cmp"
	"maps"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// Version names the files that a reviewer reads, and that an edit starts from. A removal has none of its own.
func (v *View) Version(p *store.Proposal) repo.Hash {
	return cmp.Or(p.Tree, p.Theirs, v.Skill(p.Name).Tree)
}

// CarryOver applies files that were typed over one version to a later one. Lines that both changed are left between
// markers, and conflicts names those files. A file that the later version lacks comes back as it was typed.
func (v *View) CarryOver(typed map[string]string, from, to repo.Hash) (carried map[string]string, conflicts []string, err error) {
	later, err := v.Folder(to)
	if err != nil {
		return nil, nil, err
	}
	sides := merge.Sides{Base: v.FolderIfStored(from), Ours: skill.Folder{}, Theirs: maps.Clone(later)}
	maps.DeleteFunc(sides.Theirs, func(file string, _ skill.File) bool { _, isTyped := typed[file]; return !isTyped })
	for file, content := range typed {
		sides.Ours[file] = skill.File{Data: []byte(content)}
	}
	merged, conflicts, err := merge.Folders(v.Git(), sides, repo.Markers)
	carried = map[string]string{}
	for file, content := range merged {
		carried[file] = string(content.Data)
	}
	return carried, conflicts, err
}
