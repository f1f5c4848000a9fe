package trigger

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// This file says which files a command shows or writes. Codex has no other way to read one.

const (
	printers  = "cat bat batcat head tail less more nl tac od xxd strings diff"
	searchers = "grep egrep fgrep rg ag sed awk gawk jq yq" // their first operand is a pattern or a script
	discards  = "/dev/null $null nul"
	anyFile   = "_" // stands for the files in a folder that is searched
)

// filesRead returns the files that a run prints.
func filesRead(r shell.Run) []string {
	var named []string
	switch program, cmdlet := r.Program(), r.Cmdlet(); {
	case pattern.OneOf(cmdlet, "get-content select-string"):
		named = r.Parameters()["path"]
	case pattern.OneOf(program, printers):
		named = operands(r, "")
	case pattern.OneOf(program, searchers) && !editsInPlace(r):
		named = afterScript(r)
		for _, name := range named {
			if mayBeFolder := path.Ext(name) == "" && pattern.OneOf(program, "grep egrep rg ag"); mayBeFolder {
				named = append(named, name+"/"+anyFile)
			}
		}
	}
	return r.InEachRound(slices.Concat(r.Inputs, named))
}

// filesWritten returns the files to which a run gives new content.
func filesWritten(r shell.Run) []string {
	var named []string
	switch program, cmdlet := r.Program(), r.Cmdlet(); {
	case pattern.OneOf(cmdlet, "set-content add-content out-file tee-object"):
		named = r.Parameters()["path"]
	case cmdlet == "new-item":
		named = newFiles(r.Parameters())
	case program == "tee":
		named = operands(r, "")
	case editsInPlace(r):
		named = afterScript(r)
	case pattern.OneOf(cmdlet, "copy-item move-item"):
		named = itemDestinations(r.Parameters())
	case pattern.OneOf(program, "cp mv"):
		named = destinations(r, operands(r, "-t --target-directory"))
	case program == "git" && len(r.Args) > 1 && r.Args[1] == "mv":
		named = destinations(r, operands(r, "")[1:])
	}
	return slices.DeleteFunc(r.InEachRound(slices.Concat(r.Outputs, named)), func(name string) bool { return pattern.OneOf(pattern.Lower(name), discards) })
}

// newFiles returns the paths that a New-Item is given, unless they are to be folders or links.
func newFiles(given map[string][]string) (files []string) {
	if kind := pattern.Lower(strings.Join(given["itemtype"], "")); kind != "" && !pattern.OneOf(kind, "f file") {
		return nil
	}
	for _, folder := range valuesOr(given["path"], "") {
		files = append(files, path.Join(folder, strings.Join(given["name"], "")))
	}
	return files
}

// itemDestinations returns where a Copy-Item or a Move-Item may put its files, which a pipe may name.
func itemDestinations(given map[string][]string) []string {
	return placedIn(valuesOr(given["destination"], ".")[0], valuesOr(given["path"], "$_"))
}

func valuesOr(values []string, fallback string) []string {
	if len(values) == 0 {
		return []string{fallback}
	}
	return values
}

// gitPatchers apply a patch. A stash is one, and a check that passed without it did not see it.
var gitPatchers = [][]string{{"apply"}, {"am"}, {"stash", "pop"}, {"stash", "apply"}, {"stash", "branch"}}

// patchedFiles returns the files that the command's patch names, if the line holds that.
func (c *command) patchedFiles() (files []string, applies bool) {
	isGits := c.program == "git" && slices.ContainsFunc(gitPatchers, c.leadsWith)
	if !isGits && c.program != "patch" {
		return nil, false
	}
	if c.hasOneOf("--help --version --dry-run --check --stat --numstat --summary --cached --show-current-patch") && !c.hasOneOf("--apply") {
		return nil, false
	}
	for _, header := range pattern.Get(`(?m)^--- (?:a/)?([^\t\n]+).*\n\+\+\+ (?:b/)?([^\t\n]+)`).FindAllStringSubmatch(c.Heredoc(), -1) {
		files = append(files, header[1:]...)
	}
	return slices.DeleteFunc(slices.Compact(files), func(name string) bool { return name == "/dev/null" }), true
}

// destinations returns where a copy or a move may put its files.
func destinations(r shell.Run, words []string) []string {
	if at := slices.IndexFunc(r.Args, func(arg string) bool { return pattern.OneOf(arg, "-t --target-directory") }); at >= 0 && at+1 < len(r.Args) {
		words = append(words, r.Args[at+1])
	}
	if len(words) < 2 {
		return nil
	}
	return placedIn(words[len(words)-1], words[:len(words)-1])
}

// placedIn returns what the sources may be called at their target. The line does not show whether that is a folder.
func placedIn(target string, sources []string) (files []string) {
	slashed := func(name string) string { return strings.ReplaceAll(name, `\`, "/") }
	target = slashed(target)
	if mayBeFolder := len(sources) > 1 || path.Ext(strings.TrimLeft(path.Base(target), ".")) == "" || strings.HasSuffix(target, "/"); mayBeFolder {
		for _, source := range sources {
			files = append(files, target+"/"+path.Base(slashed(source)))
		}
	}
	return append(files, target)
}

func editsInPlace(r shell.Run) bool {
	return pattern.OneOf(r.Program(), "sed gsed perl yq") && slices.ContainsFunc(r.Args[1:], func(arg string) bool {
		return pattern.Get(`^-[Enprsz0]*i|^--in-?place`).MatchString(arg)
	})
}

// editsUnnamed reports whether a run edits files in place that it is handed, as by xargs, find or a variable.
func editsUnnamed(r shell.Run) bool {
	if !editsInPlace(r) {
		return false
	}
	named := r.InEachRound(afterScript(r))
	return len(named) == 0 || slices.ContainsFunc(named, func(name string) bool { return name == "{}" || strings.ContainsAny(name, "$`") })
}

// filesListedBefore returns patterns for what the search that feeds the next command may list. earlier are the line's commands so far.
func filesListedBefore(earlier []*command) (listed []string) {
	at := len(earlier) - 1
	if at < 0 || !earlier[at].Wraps {
		return nil
	} else if earlier[at].program == "xargs" && earlier[at].Piped && at > 0 {
		at--
	}
	var folders []string
	search, name := earlier[at], "*"
	switch {
	case search.program == "find":
		for _, arg := range search.Args[1:] {
			if isFlag(arg) || pattern.OneOf(arg, `( \( !`) {
				break
			}
			folders = append(folders, arg)
		}
		if flag := slices.Index(search.Args, "-name"); flag == len(folders)+1 && flag+1 < len(search.Args) { // a later one may be negated
			name = search.Args[flag+1]
		}
	case pattern.OneOf(search.program, "grep egrep rg ag"):
		folders = afterScript(search.Run)
	}
	for _, folder := range folders {
		listed = append(listed, folder, path.Join(folder, name))
	}
	return listed
}

// operands returns a run's arguments, without its flags and the values of valueFlags.
func operands(r shell.Run, valueFlags string) (words []string) {
	for i := 1; i < len(r.Args); i++ {
		if arg := r.Args[i]; pattern.OneOf(arg, valueFlags) {
			i++
		} else if arg != "" && !isFlag(arg) {
			words = append(words, arg)
		}
	}
	return words
}

// afterScript returns the operands that follow a pattern or a script.
func afterScript(r shell.Run) []string {
	words := operands(r, "-e --regexp --expression -A -B -C -m -g --glob -t --type --include --exclude")
	scriptHasFlag := slices.ContainsFunc(r.Args, func(arg string) bool { return pattern.OneOf(arg, "-e --regexp --expression") })
	if scriptHasFlag || len(words) == 0 {
		return words
	}
	return words[1:]
}
