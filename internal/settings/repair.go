package settings

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Repair rewrites each spoilt file with the keys that can still be read, keeps the
// old one as NAME.broken, and says what it did. It refuses a file whose ignore list
// it cannot recover, and leaves it as it is, so that hooks stay off.
func Repair(root home.Root) (notes []words.Text, err error) {
	if _, err := Load(root); err == nil {
		return nil, nil
	}
	err = locked(root, func() error {
		saved, err := readCopies(root)
		if err != nil {
			return err
		}
		var refused error
		for _, source := range stored {
			layer, said, err := mended(root, source, saved)
			if len(said) > 0 {
				err = writeLayer(root, source, layer)
			}
			if refused = errors.Join(refused, err); err == nil {
				notes = append(notes, said...)
			}
		}
		return refused
	})
	return notes, err
}

// mended returns a sound layer for the source's file. If that took mending, it
// has kept a copy of the file, and notes say what differs.
func mended(root home.Root, source Source, saved copies) (layer Layer, notes []words.Text, err error) {
	if layer, err := readLayer(root, source, saved); err == nil && source.refusal(layer) == nil {
		return layer, nil, nil
	}
	path, name := source.file(root), filepath.Base(source.file(root))
	data, err := files.ReadLimited(path, maxFileSize)
	if err != nil {
		return nil, nil, err
	}
	found := salvage(text.Decode(data), source)
	remembered := union(saved.own[source], saved.fromElsewhere())
	copyStandsIn := found.cutOff && len(remembered) > 0
	if found.unreadListLine > 0 && !copyStandsIn {
		return nil, nil, source.unreadableList(root, found.unreadListLine)
	}
	if err := keepBroken(path, data); err != nil {
		return nil, nil, err
	}

	layer = found.layer
	kept := words.Of("settings.no-key-could-read")
	if len(layer) > 0 {
		kept = words.Of("settings.kept", strings.Join(slices.Sorted(maps.Keys(layer)), ", "))
	}
	notes = []words.Text{words.Of("settings.rewrote-saved-old-one", name, name, kept)}
	for _, why := range found.dropped {
		notes = append(notes, words.Of("settings.dropped-from", name, why))
	}
	// In a file that parses, a list that is absent was taken out on purpose.
	listWasLost := !found.parses && layer[ignoreKey] == nil
	if listWasLost && len(remembered) > 0 {
		layer = layer.ignoring(union(remembered, found.cutList))
		notes = append(notes, words.Of("settings.restored-from-store-copy", ignoreKey, strings.Join(layer.ignored(), ", ")))
	}
	return layer, notes, nil
}

func (source Source) unreadableList(root home.Root, line int) error {
	where := words.Of("settings.there")
	if source == Deployment {
		where = words.Of("settings.dsh-plugin-config-start")
	}
	return words.Error("settings.line-cannot-read-list", source.file(root), line, ignoreKey, where)
}

// keepBroken saves data as NAME.broken. An earlier, different copy moves to NAME.broken.N.
func keepBroken(path string, data []byte) error {
	broken := path + ".broken"
	if earlier, err := os.ReadFile(broken); err == nil && !bytes.Equal(earlier, data) {
		n := 1
		for files.Exists(fmt.Sprint(broken, ".", n)) {
			n++
		}
		if err := files.Rename(broken, fmt.Sprint(broken, ".", n)); err != nil {
			return err
		}
	}
	return files.Save(broken, data)
}
