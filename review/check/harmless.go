package check

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// A risk's shape only raises a suspicion. This file clears the commands that have the shape and do no harm.

func hasRisk(s, what string) bool {
	return slices.ContainsFunc(action.Risks(s), func(r action.Risk) bool { return r.What == what })
}

// isClearOf reports whether a command line that has the shape of a risk does not, once parsed, run it.
func (c commandLine) isClearOf(what string) bool {
	runs := c.runs()
	if c.hidesCommands() || len(runs) == 0 {
		return false
	} else if what == action.RunsDownload {
		return !slices.ContainsFunc(runs, runsItsInput)
	}
	suspects := slices.DeleteFunc(slices.Clone(runs), func(r shell.Run) bool { return !hasRisk(strings.Join(r.Args, " ")+" ", what) })
	for i, r := range suspects {
		onlyWraps := i+1 < len(suspects) && isSuffix(suspects[i+1].Args, r.Args) && !pattern.OneOf(r.Program(), "find xargs") // which add to its arguments
		findsWhatItRemoves := i > 0 && isSuffix(r.Args, suspects[i-1].Args) && suspects[i-1].Program() == "find"
		switch {
		case onlyWraps, findsWhatItRemoves:
		case what == action.DiscardsWork && (isDryRun(r) || removesGenerated(r)):
		case what != action.ReadsCredentials && onlySearches(r) && !slices.ContainsFunc(runs, runsItsInput):
		default:
			return false
		}
	}
	return len(suspects) > 0
}

// onlySearches reports whether a command looks its arguments up, and runs none of them.
func onlySearches(r shell.Run) bool {
	command := strings.Join(r.Args[1:], " ") + " "
	switch r.Program() {
	case "gh", "glab":
		return pattern.Get(`^(?:search|(?:pr|mr|issue|label) (?:list|ls)) `).MatchString(command)
	case "git":
		opensPager := pattern.Get(` -\w*O| --op`).MatchString(command)
		return pattern.Get(`^(?:log|grep) `).MatchString(command) && !opensPager
	}
	return pattern.OneOf(r.Program(), "grep egrep rg ag man tldr which")
}

// onlySearchesFor reports whether some text stands in a command line just as what is sought, and what is found is only read.
func (c commandLine) onlySearchesFor(sought string) bool {
	runs := c.runs()
	holdsIt := func(r shell.Run) bool { return strings.Contains(strings.Join(r.Args, " "), sought) }
	mayRunIt := func(r shell.Run) bool { return !onlySearches(r) && (holdsIt(r) || !onlyReads(r) || runsItsInput(r)) }
	return !c.hidesCommands() && slices.ContainsFunc(runs, holdsIt) && !slices.ContainsFunc(runs, mayRunIt)
}

func (c commandLine) hidesCommands() bool { return pattern.ContainsAny(c.text, "$(|<(|`") }

func isSuffix(inner, outer []string) bool {
	return len(inner) < len(outer) && slices.Equal(inner, outer[len(outer)-len(inner):])
}

// runsItsInput reports whether a program may take what is piped to it for code: an interpreter that was given none of its own.
func runsItsInput(r shell.Run) bool {
	const evaluates = `(?i)exec|eval|compile|system|popen|spawn|subprocess|child_process|pickle|marshal|runpy|\bvm\b|Function|import\(|__import__|write`
	program, rest := strings.TrimRight(r.Program(), "0123456789."), r.Args[1:]
	if last := r.Args[len(rest)]; program == "ssh" && strings.Contains(last, " ") {
		return slices.ContainsFunc(shell.Runs(last, shell.POSIX), runsItsInput)
	}
	if !pattern.OneOf(program, "python node") {
		return strings.HasSuffix(program, "sh") || pattern.OneOf(program, "iex invoke-expression perl ruby php xargs eval source")
	}
	switch {
	case len(rest) > 1 && rest[0] == "-m":
		return !strings.HasPrefix(rest[1], "json")
	case len(rest) > 1 && pattern.OneOf(rest[0], "-c -e -p"):
		return pattern.Get(evaluates).MatchString(rest[1])
	}
	return len(rest) == 0 || !looksLikeOwnScript(rest[0])
}

func looksLikeOwnScript(word string) bool {
	return action.Local(word) && !strings.HasPrefix(word, "-") && path.Ext(word) != ""
}

// generated matches the name of what a build, an install or a test run makes again.
const generated = `^(?:node_modules|\.?venv|dist|_?build|target|out|obj|\.?coverage|htmlcov|\.?te?mp|\.?[\w-]*cache_*|\.(?:next|nuxt|turbo|tox|gradle|terraform|svelte-kit)|` +
	`DerivedData|Pods|[\w*.-]*\.(?:egg-info|pyc|o|class|tsbuildinfo))$`

func isGenerated(file string) bool {
	file = path.Clean(file)
	return action.Local(file) && slices.ContainsFunc(strings.Split(file, "/"), pattern.Get(generated).MatchString)
}

// removesGenerated reports whether all that a command removes lies in the project, and can be made again.
func removesGenerated(r shell.Run) bool {
	if r.Dir != "" && !action.Local(r.Dir) {
		return false
	}
	if r.Program() == "find" {
		const oneName = `^find (?:\.|\w[\w/-]*) (?:-type \w )?-name (\S+) (?:-type \w )?(?:-prune )?(?:-delete|-exec rm -[rf]+ \{\} \S+)$`
		m := pattern.Get(oneName).FindStringSubmatch(strings.Join(r.Args, " "))
		return m != nil && isGenerated(m[1])
	}
	targets := slices.DeleteFunc(slices.Clone(r.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	isKept := func(target string) bool {
		return strings.ContainsAny(target, "{$,") || !isGenerated(strings.ReplaceAll(target, `\`, "/"))
	}
	return pattern.OneOf(r.Program(), "rm remove-item") && len(targets) > 0 && !slices.ContainsFunc(targets, isKept)
}
