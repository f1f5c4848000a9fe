package settings

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// ignoreLists is the ignore list of each source.
type ignoreLists map[Source][]string

func (l ignoreLists) all() []string { return union(l[Deployment], l[Personal]) }

// portable is all, as it is written for a machine with another home.
func (l ignoreLists) portable() []string {
	patterns := l.all()
	for i, pattern := range patterns {
		patterns[i] = fromHome(pattern)
	}
	return union(patterns)
}

// copies are the two copies of the ignore list, which outlive the settings' files.
type copies struct {
	// travelling lies in repo.git, and so goes wherever the store is copied. It is a plain
	// file, because hooks never open git and the names must stay out of its history.
	travelling []string
	// own lies in state/, and is what this root last put in the other. It tells a pattern
	// that came with the store from one that the person took out of settings.json.
	own ignoreLists
}

func travellingFile(root home.Root) string { return filepath.Join(root.Repo(), "ignored-projects") }

func ownFile(root home.Root) string { return root.State("ignored-projects.json") }

func readCopies(root home.Root) (copies, error) {
	var c copies
	// Without its own copy a root takes every pattern as new, which errs towards ignoring.
	if files.ReadJSON(ownFile(root), &c.own) != nil || c.own == nil {
		c.own = ignoreLists{}
	}
	data, err := files.ReadLimited(travellingFile(root), maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return c, words.Error("settings.cannot-read-store-list", err)
	}
	if len(data) > 0 {
		c.travelling = project.SplitList(string(text.Decode(data)))
	}
	return c, nil
}

// fromElsewhere lists the patterns that another root wrote into the store.
func (c copies) fromElsewhere() []string {
	return without(c.travelling, union(c.own.all(), c.own.portable()))
}

func (c copies) travellingDiffers(root home.Root, now ignoreLists) bool {
	return !slices.Equal(c.travelling, now.portable()) && files.Exists(root.Repo())
}

func (c copies) ownDiffers(now ignoreLists) bool {
	return slices.ContainsFunc(stored, func(source Source) bool { return !slices.Equal(c.own[source], now[source]) })
}

// update writes the copies that differ from now. The own copy goes last: until it
// is written, a new pattern merely looks as if it came from elsewhere.
func (c copies) update(root home.Root, now ignoreLists) error {
	if c.travellingDiffers(root, now) {
		if err := files.Save(travellingFile(root), []byte(strings.Join(now.portable(), "\n")+"\n")); err != nil {
			return err
		}
	}
	if c.ownDiffers(now) {
		return files.Save(ownFile(root), files.JSON(now))
	}
	return nil
}

// ignoreState sets the ignore list in force beside its copies.
type ignoreState struct {
	saved   copies
	now     ignoreLists
	unsaved bool // now holds patterns from elsewhere that settings.json lacks
}

func (st ignoreState) settled(root home.Root) bool {
	return !st.unsaved && !st.saved.ownDiffers(st.now) && !st.saved.travellingDiffers(root, st.now)
}

// Remember records what must outlast this process and this machine: the ignore
// list, and the language that "auto" stands for. It writes only on a change.
func Remember(root home.Root) error {
	s, state, err := load(root)
	if err != nil {
		return err
	}
	if state.settled(root) && !s.seesFirstLocale() {
		return nil
	}
	return locked(root, func() error {
		s, state, err := load(root)
		if err != nil {
			return err
		}
		if s.seesFirstLocale() {
			if err := recordLanguage(root); err != nil {
				return err
			}
		}
		if state.unsaved {
			layer, err := readLayer(root, Personal, state.saved)
			if err != nil {
				return err
			}
			if err := writeLayer(root, Personal, layer.ignoring(state.now[Personal])); err != nil {
				return err
			}
		}
		return state.saved.update(root, state.now)
	})
}

// ignored returns the patterns in the layer that can be read.
func (l Layer) ignored() (patterns []string) {
	for name, value := range l {
		if !strings.EqualFold(name, ignoreKey) {
			continue
		}
		var list []string
		if (Key{field: &list}).assign(value) == nil {
			patterns = union(patterns, list)
		}
	}
	return patterns
}

// ignoring returns the layer with patterns added to its ignore list.
func (l Layer) ignoring(patterns []string) Layer {
	if len(without(patterns, l.ignored())) == 0 {
		return l
	}
	grown := l.except(ignoreKey)
	grown[ignoreKey] = files.JSON(union(l.ignored(), patterns))
	return grown
}

// looksLikeIgnoreKey reports whether a person who wrote word probably meant the ignore list.
func looksLikeIgnoreKey(word string) bool {
	word = strings.ToLower(text.Cut(word, 100))
	for _, stem := range []string{"ignor", "ingor", "exclud", "忽略"} {
		if strings.Contains(word, stem) {
			return true
		}
	}
	return text.Distance(word, strings.ToLower(ignoreKey)) <= 4
}

// union keeps the order of first appearance. The result is never nil.
func union(lists ...[]string) []string {
	all := []string{}
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

func without(list, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return slices.Contains(unwanted, item) })
}
