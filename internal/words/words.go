// Package words holds the text that retro generates, in one catalogue for each language and area.
//
// A key is "area.name". Its wording lies in LANG/area.json and is a format for fmt.
// Code that knows its reader uses a Speaker. Code that does not returns a Text or an Error, and the front chooses the language.
package words

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/retro/retro/internal/text"
)

const (
	english text.Lang = "en"
	chinese text.Lang = "zh"
)

//go:embed en zh
var files embed.FS

// catalogues holds the files read so far. A hook needs one or none, so each is read on first use.
var catalogues sync.Map

func catalogue(lang text.Lang, area string) map[string]string {
	path := string(lang) + "/" + area + ".json"
	if known, ok := catalogues.Load(path); ok {
		return known.(map[string]string)
	}
	var wordings map[string]string
	data, _ := files.ReadFile(path)
	_ = json.Unmarshal(data, &wordings) // built in, and tested
	catalogues.Store(path, wordings)
	return wordings
}

func wordingOf(lang text.Lang, key string) string {
	area, name, _ := strings.Cut(key, ".")
	if wording, found := catalogue(lang, area)[name]; found {
		return wording
	}
	return catalogue(english, area)[name]
}

// Say returns the key's wording, filled in with args. Those that are a Text or an error are put in the same language.
// An unknown language gets English.
func Say(lang text.Lang, key string, args ...any) string {
	return fmt.Errorf(wordingOf(lang, key), Speaker(lang).Each(args)...).Error() // only Errorf knows %w
}
