package export

import (
	"cmp"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/watch"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// acceptedDangers caches what a hook needs of the version that a hand edit is compared with.
type acceptedDangers struct {
	Tree repo.Hash
	Keys []string
}

// noteAccepted inspects each accepted version once.
func (c *Copies) noteAccepted(v *store.View) {
	const batch = 256 // bounds the memory
	var outdated []*store.Skill
	for name, w := range c.Folders {
		if sk := v.Skill(name); w.Accepted.Tree != sk.Accepted() {
			outdated, c.unsaved = append(outdated, sk), true
		}
	}
	for skills := range slices.Chunk(outdated, batch) {
		versions := make([]skill.Folder, len(skills))
		for i, sk := range skills {
			versions[i] = v.FolderIfStored(sk.Accepted())
		}
		parallel.Each(len(skills), func(i int) {
			sk := skills[i]
			c.Folders[sk.Name].Accepted = acceptedDangers{sk.Accepted(), check.DangerKeys(sk.Name, versions[i])}
		})
	}
}

// Watch tells hooks what was seen of each folder. It comes after the hosts' links are
// right, since a hook takes a folder that matches its stamp to have been dealt with.
func (c *Copies) Watch(v *store.View) error {
	if !c.unwatched && files.Exists(watch.File(c.root)) {
		return nil
	}
	folders := make([]watch.Folder, 0, len(c.Folders))
	for name, w := range c.Folders {
		f := watch.Folder{Name: name, Path: store.FolderPath(name), Stamp: w.Stamp, Seen: w.Seen, Accepted: w.Accepted.Keys}
		f.IsWithheld = !v.Skill(name).Withheld().IsZero()
		for _, local := range w.Local {
			if local.Kind == skill.Private {
				f.Private = append(f.Private, local.Path)
			}
		}
		folders = append(folders, f)
	}
	// A hook may not reach the end. What a person has edited lately is the likeliest to be edited again.
	slices.SortFunc(folders, func(a, b watch.Folder) int {
		return cmp.Or(cmp.Compare(c.Folders[b.Name].LastRead, c.Folders[a.Name].LastRead), cmp.Compare(a.Name, b.Name))
	})
	c.unwatched = false
	return watch.Write(c.root, folders)
}
