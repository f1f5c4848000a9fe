package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
)

// route is where a command line goes.
type route struct {
	dirs         []string // the folders that its commands run in
	paths        []string // the files and folders that their arguments name
	repositories []string // those that they name by owner
	end          string   // where it leaves the shell, which may be shell.Unknown
	moves        bool     // it has a cd
}

// maxDirs bounds the work on one line, whose every word is looked for in every folder.
const maxDirs = 50

func (r *route) isLost() bool { return len(r.dirs) > maxDirs }

func routeOf(line, start string) route {
	start = slashed(start)
	r := route{dirs: []string{start}}
	walk := shell.NewWalk(start, func(dir, target string) string {
		r.visit(resolve(dir, target)) // even if no command runs there
		return resolve(dir, target)
	})
	for _, c := range shell.Parse(line).Commands {
		if r.isLost() {
			break
		}
		dir, moves := walk.Step(c.Args, c.Nesting)
		if r.visit(dir); dir == shell.Unknown {
			dir = start
		}
		if r.moves = r.moves || moves; !moves {
			r.addArguments(dir, c.Args[1:])
		}
		if pattern.OneOf(c.Program(), forgeClients) {
			r.repositories = append(r.repositories, repositoriesIn(c.Args[1:])...)
		}
	}
	r.end = walk.Dir()
	r.visit(r.end)
	return r
}

func (r *route) visit(dir string) {
	if !slices.Contains(r.dirs, dir) {
		r.dirs = append(r.dirs, dir)
	}
}

func (r *route) addArguments(dir string, args []string) {
	for i, arg := range args {
		if i > 0 && args[i-1] == "-C" && mayBeFile(dir, arg) { // git, make, go and tar all move there
			dir = resolve(dir, arg)
			r.visit(dir)
			continue
		}
		arg = arg[strings.IndexByte(arg, '=')+1:]
		if mayBeFile(dir, arg) {
			r.paths = append(r.paths, resolve(dir, arg))
		}
	}
}

// mayBeFile keeps a plain word, such as a task's name, from counting as a file where the disk shows that there is none.
func mayBeFile(dir, word string) bool {
	switch {
	case word == "" || word[0] == '-' || strings.Contains(word, "\n"):
		return false
	case strings.ContainsAny(word, `/\`):
		return true
	}
	return files.Exists(resolve(dir, word)) || !files.Exists(dir)
}

// pathWords returns the words of a text that hold a separator.
func pathWords(text string) (words []string) {
	isBreak := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`=,;|&<>()[]", r) }
	for word := range strings.FieldsFuncSeq(jsonl.Ends(text), isBreak) {
		if !strings.ContainsAny(word, `/\`) {
			continue
		}
		if isJoinedToFlag := word[0] == '-' && len(word) > 2; isJoinedToFlag { // -I../include
			word = word[2:]
		}
		words = append(words, strings.TrimRight(strings.TrimPrefix(word, "file://"), ":"))
	}
	return words
}

// foldersAmong returns the patterns that are paths, as spellsOutAny compares them.
func foldersAmong(patterns []string) (folders []string) {
	for _, glob := range patterns {
		if folder := strings.TrimSuffix(slashed(expandHome(glob)), "/**"); host.IsAbsolute(folder) {
			folders = append(folders, pattern.Lower(folder), pattern.Lower(redact.Home(folder)))
		}
	}
	return slices.Compact(folders)
}

// spellsOutAny finds a folder where pathWords cannot: with a space in its name, against punctuation or Chinese, or deep in a long text.
func spellsOutAny(text string, folders []string) bool {
	if len(folders) == 0 {
		return false
	}
	text = strings.ReplaceAll(pattern.Lower(text), `\`, "/")
	for _, folder := range folders {
		for before, after, found := strings.Cut(text, folder); found; before, after, found = strings.Cut(after, folder) {
			beganEarlier := pattern.Get(`[\w.~-]$`).MatchString(before[max(len(before)-1, 0):])
			if goesOn := pattern.Get(`^\.?[\w-]`).MatchString(after); !beganEarlier && !goesOn {
				return true
			}
		}
	}
	return false
}

func isURL(word string) bool { return strings.Contains(word, "://") || strings.HasPrefix(word, "git@") }

// resolve returns the path that a word names in dir, with "/" between names whatever system it came from.
func resolve(dir, word string) string {
	if word = expandHome(strings.ReplaceAll(word, `\ `, " ")); host.IsAbsolute(word) {
		return slashed(word)
	}
	return path.Join(slashed(dir), slashed(word))
}

var homeSpellings = []string{"~", "$home", "${home}", "$env:userprofile", "%userprofile%"}

func expandHome(word string) string {
	first, rest, _ := strings.Cut(strings.ReplaceAll(word, `\`, "/"), "/")
	if slices.Contains(homeSpellings, pattern.Lower(first)) {
		return home.Expand("~/" + rest)
	}
	return word
}

func slashed(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}
