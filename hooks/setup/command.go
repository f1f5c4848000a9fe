package setup

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// Launcher is what starts a host's hook commands.
type Launcher int

// The launchers. All but the first are for Windows.
const (
	POSIX Launcher = iota
	GitBash
	PowerShell
	NoShell // the host can take a program and its arguments
)

// Command is how a hook's entry names what it runs.
type Command struct {
	Line string   `json:"command"`
	Args []string `json:"args,omitempty"`
}

// Command spells the words for the launcher.
func (l Launcher) Command(words []string) Command {
	if l == POSIX {
		return Command{Line: joinQuoted(words, shell.Quote)}
	}
	words = slices.Clone(words)
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], `\`, "/")
	}
	switch needsQuotes := slices.ContainsFunc(words, func(word string) bool { return !isPlain(word) }); {
	case !needsQuotes: // so it runs in any shell
		return Command{Line: strings.Join(words, " ")}
	case l == NoShell:
		return Command{Line: words[0], Args: words[1:]}
	case l == PowerShell: // without the operator, a quoted program is only a string
		return Command{Line: "& " + joinQuoted(words, quoteForPowerShell)}
	}
	return Command{Line: joinQuoted(words, quoteForGitBash)}
}

func isPlain(word string) bool {
	return pattern.Get(`^[\pL\pN_:/.-][\pL\pN_:/.+~-]*$`).MatchString(word)
}

func joinQuoted(words []string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

// quoteForPowerShell doubles the typographic quotes too, which end a string there.
func quoteForPowerShell(word string) string {
	if isPlain(word) {
		return word
	}
	return "'" + pattern.Get(`['‘’‚‛]`).ReplaceAllString(word, "$0$0") + "'"
}

// quoteForGitBash prefers double quotes, which cmd takes too.
func quoteForGitBash(word string) string {
	if isPlain(word) || strings.ContainsAny(word, "$`\"") {
		return shell.Quote(word)
	}
	return `"` + word + `"`
}

// authorship is whose a hook's command is.
type authorship int

const (
	unrelated   authorship = iota
	mentionsUs             // the user's, and it runs retro's hook among other things
	onlyRunsUs             // the user's, and it runs nothing else
	writtenByUs            // by any release, for any launcher, program and root
)

const (
	// absolutePath is one word, as Command spells a path: it expands nothing and starts nothing.
	absolutePath = `(?:(?:[A-Za-z]:|/)[^\s'"$;&|<>()` + "`" + `]*|'(?:[A-Za-z]:|/)[^']*'(?:(?:\\')?'[^']*')*|"(?:[A-Za-z]:|/)/?[^"$` + "`" + `]*")`
	// typedPath is one word that may hold a variable.
	typedPath = `(?:[^\s'";&|<>()]+|'[^']*'|"[^"]*")`
)

func (c Command) authorship(host string) authorship {
	hook := " hook " + host
	if len(c.Args) > 0 {
		c.Line = shell.Join(append([]string{c.Line}, c.Args...))
	}
	switch {
	case pattern.Get(`^(?:& )?` + absolutePath + hook + ` --root ` + absolutePath + `$`).MatchString(c.Line):
		return writtenByUs
	case !pattern.Get(`retro(?:\.exe)?['"]?` + hook + `\b`).MatchString(c.Line):
		return unrelated
	}
	switch alone := pattern.Get(`^(?:& )?(` + typedPath + `)` + hook + `(?: --root[ =]` + typedPath + `)?$`).FindStringSubmatch(strings.TrimSpace(c.Line)); {
	case alone == nil:
		return mentionsUs
	case canStart(alone[1]):
		return onlyRunsUs
	}
	return unrelated // it runs nothing
}

// canStart reports whether a word, as typed for a shell, names a program that is there.
func canStart(word string) bool {
	program := strings.Trim(word, `'"`)
	if word[0] != '\'' {
		program = os.ExpandEnv(program)
	}
	if word[0] == '~' {
		program = home.Expand(program)
	}
	_, err := exec.LookPath(program)
	return err == nil
}
