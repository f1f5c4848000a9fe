// Package edits keeps a risky hand edit from agents in the time before the store has looked at it.
//
// A host may read a skill before any hook runs, so this both hides a skill and refuses its use. It judges
// as the store does, and the store has the last word. The work for one event is bounded, whatever the store's size.
package edits

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/watch"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/check"
)

// The bounds on one event.
const (
	maxStamped = 1500                  // files and folders whose times are compared
	maxJudged  = 32                    // changed skills that are read
	maxBytes   = 128 << 10             // of each of those
	maxJudging = 50 * time.Millisecond // after which no further one is begun
)

// Held is a skill that agents should not get.
type Held struct {
	Name string
	// NewDanger is what an edit has added that the store has yet to see. It is empty if the store withholds the skill already.
	NewDanger words.Text
	// IsAdopted is true if its host had it before retro did. It stays in use, and is only flagged.
	IsAdopted bool
}

// Sweep looks at as many skills as the bounds allow, and takes the held ones out of the hosts' folders.
func Sweep(root home.Root) []Held { return hold(root, watch.All(root)) }

// Among is Sweep for the skills of those names, which it reaches in a store of any size.
func Among(root home.Root, names ...string) []Held {
	if len(names) == 0 {
		return nil
	}
	return hold(root, watch.Find(root, names...))
}

// Refusal says why a skill must not be used, or is empty if it may be. An agent may read it, so it does not quote the edit.
func Refusal(held []Held, name string) words.Text {
	if !slices.ContainsFunc(held, func(h Held) bool { return h.Name == name && !h.IsAdopted }) {
		return words.Text{}
	}
	return words.Of("hooks.skill-withheld", name)
}

func hold(root home.Root, folders iter.Seq[watch.Folder]) (held []Held) {
	top, err := os.Open(string(root))
	if err != nil {
		return nil
	}
	defer top.Close()
	stamped, j := 0, judge{root: root}
	for f := range folders {
		h := Held{Name: f.Name}
		if !f.IsWithheld && f.MayHaveChanged(top) {
			h.NewDanger = j.dangerIn(f)
		}
		if isNew := !h.NewDanger.IsZero(); isNew || f.IsWithheld {
			if h.IsAdopted = len(adopted.LinksTo(root, f.Name)) > 0; isNew && !h.IsAdopted {
				unlink(root, f.Name)
			}
			held = append(held, h)
		}
		if stamped += 1 + len(f.Seen); stamped >= maxStamped || j.judged >= maxJudged || j.spent >= maxJudging {
			break
		}
	}
	return held
}

type judge struct {
	root      home.Root
	judged    int
	spent     time.Duration
	bytesLeft int64
}

// dangerIn reads the main file first, and then each other that fits.
func (j *judge) dangerIn(f watch.Folder) words.Text {
	j.judged, j.bytesLeft = j.judged+1, maxBytes
	defer func(began time.Time) { j.spent += time.Since(began) }(time.Now())
	dir := j.root.Path(filepath.FromSlash(f.Path))
	liesElsewhere := files.Real(dir) != filepath.Join(files.Real(string(j.root)), f.Path)
	wasSeen := func(path string) bool { return slices.Contains(f.Seen, path) }
	listing, err := skill.List(dir, skill.ListOptions{InCheckout: liesElsewhere, IsPublished: wasSeen})
	if err != nil {
		return words.Text{}
	}
	folder := skill.Folder{}
	for _, path := range slices.Concat([]string{check.MainFile(f.Name)}, listing.Paths()) {
		isPrivate := slices.ContainsFunc(f.Private, func(private string) bool { return skill.Local{Path: private}.Covers(path) })
		if _, isRead := folder[path]; isRead || isPrivate {
			continue
		}
		if data, fits := j.read(filepath.Join(dir, path)); fits {
			folder[path] = skill.File{Data: data}
		}
	}
	if danger := check.FirstDangerBeyond(f.Name, folder, f.Accepted); danger != nil {
		return danger.Wording()
	}
	return words.Text{}
}

func (j *judge) read(path string) (data []byte, fits bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > j.bytesLeft {
		return nil, false
	}
	data, err := files.ReadLimited(path, skill.MaxFileBytes)
	j.bytesLeft -= int64(len(data))
	return data, err == nil
}

// unlink removes retro's links to a skill from the folders of every host, since hosts read each other's.
func unlink(root home.Root, name string) {
	connections, _ := setup.ReadConnections(root) // doctor tells of faults
	for _, connection := range connections {
		for _, dir := range connection.SkillsDirs() {
			link := filepath.Join(dir, name)
			if target, _ := os.Readlink(link); target != filepath.Join(root.Skills(), name) {
				continue
			}
			// A strange file in the snapshot makes the store publish and link anew, even if the edit is gone by then.
			err := files.Replace(filepath.Join(snapshot.Dir(root), "unlinked"), nil)
			if err == nil {
				err = os.Remove(link)
			}
			if err != nil && !os.IsNotExist(err) {
				root.Log(home.Fault, "cannot withhold %s: %v", name, err)
			}
		}
	}
}
