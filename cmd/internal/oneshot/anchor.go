package oneshot

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// From returns the program that a person named in dir. It will start elsewhere, so the files that it names are given in full.
func From(dir, named string) Program {
	if p := Program(strings.TrimSpace(named)); p.Host() != nil {
		return p
	}
	return Program(pattern.Get(`(?:"[^"]*"|'[^']*'|[^\s"'<>|;&])+`).ReplaceAllStringFunc(strings.TrimSpace(named), func(word string) string {
		path := strings.Trim(word, `"'`)
		if filepath.IsAbs(path) || !strings.ContainsAny(path, `./\`) {
			return word
		}
		path = filepath.Join(dir, path)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return word
		}
		return quote(path)
	}))
}
