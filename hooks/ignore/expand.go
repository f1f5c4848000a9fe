package ignore

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
)

// A command's word names what the shell, or the program, makes of it.

// maxMeanings bounds the work on one line. One that could mean more is left out.
const maxMeanings = 1000

var workingDirSpellings = strings.NewReplacer(`"$PWD"`, ".", `"${PWD}"`, ".", `"$(pwd)"`, ".", "$PWD", ".", "${PWD}", ".", "$(pwd)", ".", "`pwd`", ".", "$pwd", ".", "%CD%", ".")

// expander spells out the words of one line.
type expander struct{ meanings int }

func (x *expander) isLost() bool { return x.meanings > maxMeanings }

// paths returns what the line's words stand for in dir once braces, lists and wildcards are spelt out.
func (x *expander) paths(dir, line string) (paths []string) {
	isBreak := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`=;|&<>()", r) }
	for word := range strings.FieldsFuncSeq(line, isBreak) {
		if !strings.ContainsAny(word, "{:*?[") || isURL(word) {
			continue
		}
		for _, choice := range x.choices(word) {
			for item := range strings.SplitSeq(choice, ":") { // as in PATH, or a volume
				if strings.ContainsAny(item, "*?[") {
					paths = append(paths, x.folders(resolve(dir, item))...)
				} else if mayBeFile(dir, item) {
					paths = append(paths, resolve(dir, item))
				}
			}
		}
	}
	return paths
}

// choices expands {a,b}.
func (x *expander) choices(word string) (all []string) {
	at := pattern.Get(`\{[^{}]*,[^{}]*\}`).FindStringIndex(word)
	if at == nil {
		return []string{word}
	}
	for choice := range strings.SplitSeq(word[at[0]+1:at[1]-1], ",") {
		if x.meanings++; x.isLost() {
			break
		}
		all = append(all, x.choices(word[:at[0]]+choice+word[at[1]:])...)
	}
	return all
}

// folders expands wildcards. A file lies in the project of its folder, so files are passed over.
func (x *expander) folders(glob string) (found []string) {
	wild := strings.IndexAny(glob, "*?[")
	if wild < 0 {
		return []string{glob}
	}
	start := strings.LastIndexByte(glob[:wild], '/') + 1
	dir := glob[:start]
	name, rest, _ := strings.Cut(glob[start:], "/")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		isLiteral := !strings.ContainsAny(entry.Name(), "*?[") // or it would be expanded again
		if fits, _ := path.Match(name, entry.Name()); !fits || !isLiteral || entry.Type().IsRegular() {
			continue
		}
		if x.meanings++; x.isLost() {
			break
		}
		found = append(found, x.folders(path.Join(dir, entry.Name(), rest))...)
	}
	return append(found, dir)
}

// forgeClients take a repository as OWNER/NAME, on a host that the line does not show.
const forgeClients = "gh glab hub tea"

func repositoriesIn(args []string) (names []string) {
	for _, arg := range args {
		name := strings.TrimPrefix(strings.TrimPrefix(arg[strings.IndexByte(arg, '=')+1:], "/"), "repos/")
		if strings.Contains(name, "/") && !strings.ContainsAny(name, " \n:") {
			names = append(names, name)
		}
	}
	return names
}

// hasRepository tries a name on each host that the list names.
func (l *List) hasRepository(name string) bool {
	return slices.ContainsFunc(l.patterns, func(glob string) bool {
		forge, _, hasOwner := strings.Cut(project.At(glob).ID, "/")
		return !project.IsPath(glob) && hasOwner && strings.Contains(forge, ".") && l.hasProject(project.At(forge+"/"+name))
	})
}
