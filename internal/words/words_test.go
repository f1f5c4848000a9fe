package words

import (
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func areas(t *testing.T) (names []string) {
	paths, err := fs.Glob(files, "*/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatal("no catalogues", err)
	}
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".json"))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// verbs gives the verb by which a wording takes each of its values, counted from 1.
func verbs(wording string) map[int]string {
	byPlace, place := map[int]string{}, 0
	for _, m := range regexp.MustCompile(`%[-\d.]*(?:\[(\d+)\])?([a-z])`).FindAllStringSubmatch(strings.ReplaceAll(wording, "%%", ""), -1) {
		if place++; m[1] != "" {
			place, _ = strconv.Atoi(m[1])
		}
		byPlace[place] = m[2]
	}
	return byPlace
}

func TestNoTranslationIsMissing(t *testing.T) {
	for _, area := range areas(t) {
		english, chinese := catalogue("en", area), catalogue("zh", area)
		if a, b := slices.Sorted(maps.Keys(english)), slices.Sorted(maps.Keys(chinese)); len(a) == 0 || !slices.Equal(a, b) {
			t.Errorf("%s: the keys differ:\nen %q\nzh %q", area, a, b)
		}
		for name, wording := range english {
			if !maps.Equal(verbs(wording), verbs(chinese[name])) {
				t.Errorf("%s.%s: %q and %q take different values", area, name, wording, chinese[name])
			}
		}
	}
}
