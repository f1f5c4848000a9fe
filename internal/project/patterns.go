package project

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
)

// separators are what people put between the items of a list, on any keyboard.
const separators = ",;，、；､﹐﹑﹔،؛\n"

// InASCII writes the characters that give a pattern its shape as they were meant, whichever form an input method gave them.
func InASCII(typed string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '～', '〜', '∼', '˜':
			return '~'
		case '／', '∕':
			return '/'
		case '＼':
			return '\\'
		case '＊', '﹡', '∗':
			return '*'
		case '？':
			return '?'
		case '．', '。':
			return '.'
		case '：':
			return ':'
		case '＄', '￥':
			return '$'
		}
		return r
	}, typed)
}

// SplitList cuts each text into the items that it lists. The result is never nil.
func SplitList(texts ...string) []string {
	items := []string{}
	for _, rest := range texts {
		for rest != "" {
			var item string
			item, rest = cutItem(rest)
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

// cutItem cuts at the first separator that is not in a class such as [a,b].
func cutItem(list string) (item, rest string) {
	classEnd := 0
	for at, r := range list {
		switch {
		case at < classEnd:
		case r == '[':
			if length := strings.IndexAny(list[at+1:], "[]/\n"); length >= 0 && list[at+1+length] == ']' {
				classEnd = at + 1 + length
			}
		case strings.ContainsRune(separators, r):
			return list[:at], list[at+len(string(r)):]
		}
	}
	return list, ""
}

// Matches reports whether one of the patterns covers p. A pattern names an
// origin, a folder or a folder's base name, and covers everything below it.
func (p Project) Matches(patterns []string) bool {
	if len(patterns) == 0 {
		return false
	}
	names := p.names()
	return slices.ContainsFunc(patterns, func(typed string) bool {
		// The names are rewritten too, since one pattern may hold such a character both by a slip and because the folder does.
		meant := InASCII(typed)
		return p.isCovered(typed, names) || meant != typed && p.isCovered(meant, allInASCII(names))
	})
}

func allInASCII(texts []string) (rewritten []string) {
	for _, text := range texts {
		rewritten = append(rewritten, InASCII(text))
	}
	return rewritten
}

func (p Project) isCovered(glob string, names []string) bool {
	switch {
	case IsPath(glob):
		glob = slashed(glob)
	case strings.Contains(glob, ":"):
		glob = hostAndPath(glob)
	}
	tilde := pattern.Lower(redact.Home(glob))
	glob = pattern.Lower(strings.TrimPrefix(strings.TrimRight(glob, "/"), "**/"))
	coversName := func(name string) bool { return covers(glob, name) || covers(tilde, name) }
	return slices.ContainsFunc(names, coversName) || coversRespelled(glob, p.ID)
}

// coversRespelled matches a pattern that is written in another of the forge's spellings. It may stop short of the repository.
func coversRespelled(glob, id string) bool {
	if IsPath(glob) || IsPath(id) {
		return false
	}
	for _, longer := range []string{glob, strings.TrimSuffix(glob, "/**") + "/*"} {
		if canonical := Canonical(longer); canonical != longer && covers(canonical, id) {
			return true
		}
	}
	return false
}

// names lists, in lower case, everything that a pattern may call p. SplitList cuts
// the pattern "~/Acme, Inc" in two, so that folder also answers to "~/Acme".
func (p Project) names() (names []string) {
	for _, name := range []string{p.ID, cmp.Or(p.Spelled, p.ID), p.Dir, redact.Home(p.Dir), cmp.Or(p.main, p.ID)} {
		name = pattern.Lower(name)
		names = append(names, name)
		for at, r := range name {
			if strings.ContainsRune(separators, r) {
				names = append(names, strings.TrimSpace(name[:at]))
			}
		}
	}
	return names
}

// covers matches glob against every run of name's parts; an anchored glob can match only from the start.
func covers(glob, name string) bool {
	glob = strings.TrimSuffix(glob, "/**")
	parts, width := strings.Split(name, "/"), strings.Count(glob, "/")+1
	for i := 0; i+width <= len(parts); i++ {
		run := strings.Join(parts[i:i+width], "/")
		if ok, _ := path.Match(glob, run); ok || run == glob {
			return true
		}
	}
	return false
}

// Spellings returns the patterns with whatever else they can mean: in ASCII, as a shell would have
// read them, and with the links in them followed, since hosts report real folders.
func Spellings(patterns []string) []string {
	all := slices.Clone(patterns)
	for _, typed := range patterns {
		for _, form := range slices.Compact([]string{typed, InASCII(typed)}) {
			for _, glob := range asAShellReads(form) {
				all = append(append(all, glob), linkTargets(glob)...)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func asAShellReads(typed string) (globs []string) {
	candidates := []string{typed}
	words := strings.Fields(typed)
	if !slices.ContainsFunc(words, func(word string) bool { return !strings.ContainsAny(word[:1], "/~$") }) {
		candidates = append(candidates, words...)
	}
	for _, glob := range candidates {
		glob = strings.NewReplacer("${HOME}", "~", "$HOME", "~").Replace(strings.Trim(glob, `"'`))
		if strings.HasPrefix(glob, "~/") || filepath.IsAbs(glob) {
			glob = home.Expand(glob)
		}
		if glob != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}

// linkTargets returns glob with each of its leading parts that exist put as the place where they lead.
func linkTargets(glob string) (targets []string) {
	if !filepath.IsAbs(glob) {
		return nil
	}
	for lead := glob; lead != filepath.Dir(lead); lead = filepath.Dir(lead) {
		found, _ := filepath.Glob(lead)
		for _, dir := range found {
			if target, err := filepath.EvalSymlinks(dir); err == nil && target != dir {
				targets = append(targets, target+glob[len(lead):])
			}
		}
		if isLiteral := len(found) == 1 && found[0] == lead; isLiteral {
			break
		}
	}
	return targets
}
