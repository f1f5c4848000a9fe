package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

const maxFileSize = 16 << 20

// readLayer reads a source's file without judging its keys. Only a person's word
// clears the ignore list, so a file that is gone or blank keeps the one that it had.
func readLayer(root home.Root, source Source, saved copies) (Layer, error) {
	path := source.file(root)
	data, err := files.ReadLimited(path, maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var layer Layer
	if data = bytes.TrimSpace(text.Decode(data)); len(data) > 0 {
		if err := json.Unmarshal(data, &layer); err != nil {
			return nil, words.Error("settings.not-valid-json", path, err)
		}
	}
	if layer == nil {
		return Layer{}.ignoring(saved.own[source]), nil
	}
	if bytes.Count(data, []byte(`"`+ignoreKey+`":`)) > 1 { // decoding keeps only the last
		return nil, words.Error("settings.sets-twice", path, ignoreKey)
	}
	return layer, nil
}

func writeLayer(root home.Root, source Source, layer Layer) error {
	return files.Save(source.file(root), files.JSON(layer))
}

// locked keeps other writers out from a change's first read to its last write.
func locked(root home.Root, change func() error) error {
	if err := root.Create(); err != nil {
		return err
	}
	unlock, err := files.LockBriefly(root.State("settings.lock"), files.Exclusive)
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// except returns a copy of the layer without some keys, in whatever case they are written.
func (l Layer) except(names ...string) Layer {
	rest := Layer{}
	for name, value := range l {
		if !among(names, name) {
			rest[name] = value
		}
	}
	return rest
}

// Set writes all of changes to settings.json, or none if one is refused.
func Set(root home.Root, changes Layer) error {
	if err := Personal.refusal(changes); err != nil {
		return err
	}
	return replaceKeys(root, slices.Collect(maps.Keys(changes)), changes)
}

// Reset removes keys from settings.json. With no keys it removes all but the ignore list.
func Reset(root home.Root, names []string) error {
	if len(names) == 0 {
		return locked(root, func() error { return resetAll(root) })
	}
	for _, name := range names {
		if _, err := new(Settings).key(name); err != nil {
			return err
		}
	}
	return replaceKeys(root, names, nil)
}

// replaceKeys takes the named keys out of settings.json, and puts values in.
func replaceKeys(root home.Root, names []string, values Layer) error {
	return locked(root, func() error {
		saved, err := readCopies(root)
		if err != nil {
			return err
		}
		layer, err := readLayer(root, Personal, saved)
		if err != nil {
			return fmt.Errorf("%w\n%s", err, Personal.howToMend())
		}
		layer = layer.except(names...)
		maps.Copy(layer, values)
		if err := writeLayer(root, Personal, layer); err != nil {
			return err
		}
		if among(names, languageKey) {
			err = removeIfThere(languageFile(root))
		}
		if among(names, ignoreKey) { // the person's word also replaces what came with the store
			err = errors.Join(err, saved.update(root, ignoreLists{Deployment: saved.own[Deployment], Personal: layer.ignored()}))
		}
		return err
	})
}

func resetAll(root home.Root) error {
	saved, err := readCopies(root)
	if err != nil {
		return err
	}
	layer, _, err := mended(root, Personal, saved)
	if err != nil {
		return err
	}
	if err := writeLayer(root, Personal, Layer{}.ignoring(layer.ignored())); err != nil {
		return err
	}
	return removeIfThere(languageFile(root))
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Usable splits a foreign layer into the keys that source may set and the reasons why it may not set the others.
func Usable(layer Layer, source Source) (Layer, error) {
	usable, refused := Layer{}, []error(nil)
	for _, name := range slices.Sorted(maps.Keys(layer)) {
		if err := source.refusal(Layer{name: layer[name]}); err != nil {
			refused = append(refused, err)
		} else {
			usable[name] = layer[name]
		}
	}
	return usable, errors.Join(refused...)
}

// Deploy records the DSH plugin's config, so that every other front agrees with it.
// A bad key is left out, unless it is meant as the ignore list: that one is recorded
// as it is, so that Load fails and nothing is captured until it is mended.
func Deploy(root home.Root, config Layer) error {
	layer, _ := Usable(config, Deployment)
	for name, value := range config {
		if looksLikeIgnoreKey(name) {
			layer[name] = value
		}
	}
	return locked(root, func() error {
		saved, _ := readCopies(root) // only the own copy matters here
		if old, err := readLayer(root, Deployment, saved); err == nil && bytes.Equal(files.JSON(old), files.JSON(layer)) {
			return nil
		}
		return writeLayer(root, Deployment, layer)
	})
}
