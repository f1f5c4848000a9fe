package trigger

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// command is a run, ready for many patterns.
type command struct {
	shell.Run
	program, cmdlet string
	worksIn         string // Dir, or the folder that a flag gives it
	top             string // of the session's checkout
	reads, edits    []projectFile
	editsUnseen     bool     // it changes files that the line does not name
	takenAsBare     []string // the flags that take no value, if the pattern at hand is to fit
}

// patternWords splits a pattern, and returns nothing if its quotes do not close.
func patternWords(text string) []string {
	if !strings.ContainsAny(text, `"'`) {
		return strings.Fields(text)
	}
	words, _ := shell.Split(text)
	return words
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// bareMark opens a pattern that spares the command when a runner starts it, so that "uv run pytest" can be the remedy for "pytest".
const bareMark = "bare "

// Command returns a run trigger's pattern, without the word that only qualifies it.
func (t Trigger) Command() string { return strings.TrimPrefix(t.Text, bareMark) }

// matches reports whether a pattern describes the command.
func (c *command) matches(text string) bool {
	text, mustBeBare := strings.CutPrefix(text, bareMark)
	if mustBeBare && c.InRunner {
		return false
	}
	// Most patterns are about another program, and are not worth splitting.
	if first, _, _ := strings.Cut(text, " "); !strings.ContainsAny(first, `"'`) && !c.runs(first) {
		return false
	}
	words := patternWords(text)
	if len(words) == 0 || !c.runs(words[0]) {
		return false
	}
	var plain, bare []string
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case !c.isFlag(word):
			plain = append(plain, word)
		case c.namesNewBranch(slices.Index(c.Args, word)): // its value is an operand
		case i+1 < len(words) && !c.isFlag(words[i+1]) && c.givesValue(word, words[i+1]):
			i++
		case !c.hasFlag(word), i+1 < len(words) && c.givesOtherValue(word, words[i+1]):
			return false
		case i+1 < len(words) && !c.isFlag(words[i+1]):
			bare = append(bare, word)
		}
	}
	// If the word after a flag is an operand in the pattern, it is one in the command too, and cannot be passed over.
	reading := *c
	reading.takenAsBare = bare
	return reading.hasOperands(plain) && !c.onlyShowsHelp(words)
}

// givesOtherValue reports whether a flag that takes a value has one, given that it is not the word after it in a pattern.
func (c *command) givesOtherValue(flag, next string) bool {
	needsValue := c.takesValue(flag) || c.namesConnection(flag)
	return needsValue && !c.isFlag(next) && next != "*" && c.givesValue(flag, "*")
}

// onlyShowsHelp reports whether the command asks for its manual, and the pattern is not about that.
// A script need not know the flag, and a wrapper hands it on.
func (c *command) onlyShowsHelp(patternWords []string) bool {
	isScript := pattern.OneOf(path.Ext(c.Args[0]), ".sh .py .js .rb .ps1 .bat") || strings.HasPrefix(c.Args[0], "./")
	for i := 1; i < len(c.Args) && c.Args[i] != "--" && !isScript && !c.Wraps; i++ {
		flag, found := c.flagAt(i)
		isShortForm := flag == "-h" && i == len(c.Args)-1 && pattern.OneOf(c.program, shortHelpPrograms)
		if found && (c.sameFlag("--help", flag) || isShortForm) && !c.takesValue(c.Args[i-1]) {
			return !slices.Contains(patternWords, flag)
		}
	}
	return false
}

// runs reports whether a pattern's first word names the program. A word with folders must match those too.
func (c *command) runs(word string) bool {
	name := shell.ProgramName(word)
	if !wildcard(name, c.program) && name != c.cmdlet {
		return false
	}
	if !strings.ContainsAny(word, `/\`) {
		return true
	}
	wanted := resolve("", word)
	if path.Dir(wanted) == "." { // "./test" is the project's own script, and not the program on the PATH
		return strings.ContainsAny(c.Args[0], `/\`) || path.Ext(word) != "" || c.Dialect == shell.PowerShell
	}
	return inSameFolder(wanted, resolve(c.Dir, c.Args[0]))
}

// inSameFolder reports whether the folders of a pattern's path, if it has any, are the last ones of a file's.
func inSameFolder(wanted, file string) bool {
	wanted, actual := path.Dir(wanted), path.Dir(file)
	return wanted == "." || wildcard(wanted, actual) || wildcard("*/"+wanted, actual)
}

// sameOperand is same, and also takes another path to the file that a word names.
func (c *command) sameOperand(word, arg string) bool {
	return c.same(word, arg) || c.looksLikePath(word) && mayBePath(arg) && c.samePath(word, arg)
}

// looksLikePath tells a pattern's file or folder from a subcommand, a branch, an image or Go's "./...".
func (c *command) looksLikePath(word string) bool {
	extension := path.Ext(word)
	hasExtension := len(extension) > 1 && unicode.IsLetter(rune(extension[1]))
	hasFolders := strings.ContainsAny(word, `/\`) && !pattern.OneOf(c.program, slashedNamePrograms)
	return (hasExtension || hasFolders) && !strings.HasSuffix(word, "...")
}

// mayBePath rules out a URL, a scoped package and a phrase.
func mayBePath(arg string) bool {
	isPhrase := strings.ContainsAny(arg, " \t\n") && !shell.IsRooted(arg)
	return arg != "" && arg[0] != '@' && !strings.Contains(arg, "://") && !isPhrase
}

func (c *command) samePath(word, arg string) bool {
	wanted, file := resolve("", word), resolve(c.worksIn, arg)
	if !shell.IsRooted(wanted) { // "app/*" is not all of a checkout that is called app
		file = strings.TrimPrefix(file, c.top+"/")
	}
	if shell.HasDrive(c.worksIn) {
		wanted, file = strings.ToLower(wanted), strings.ToLower(file)
	}
	return wildcard(path.Base(wanted), path.Base(file)) && inSameFolder(wanted, file)
}

// isFlag also knows the /F of Windows programs.
func (c *command) isFlag(word string) bool {
	return isFlag(word) || strings.HasPrefix(word, "/") && pattern.OneOf(c.program, slashFlagPrograms)
}

// same compares a word of a pattern with an argument. No wildcard reaches into a quoted phrase.
func (c *command) same(word, arg string) bool {
	if strings.ContainsAny(arg, " \t\n") {
		return word == arg
	}
	if c.cmdlet != "" || pattern.OneOf(c.program, slashFlagPrograms) {
		word, arg = strings.ToLower(word), strings.ToLower(arg)
	}
	return wildcard(word, arg) || wildcard(asPath(word), asPath(arg))
}

// sameFlag is same for flags, which some programs take after one dash or two.
func (c *command) sameFlag(wanted, flag string) bool {
	if pattern.OneOf(c.program, eitherDashPrograms) {
		wanted, flag = strings.TrimLeft(wanted, "-"), strings.TrimLeft(flag, "-")
	}
	return c.same(wanted, flag)
}

// asPath drops what differs between spellings of one path.
func asPath(word string) string {
	if word == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(word, `\`, "/"))
}

// flagAt returns argument i if it is a flag, and not quoted text that a flag was given.
func (c *command) flagAt(i int) (flag string, found bool) {
	isQuotedValue := strings.IndexAny(c.Words[i], `"'`) == 0 && c.isFlag(c.Args[i-1])
	return c.Args[i], c.isFlag(c.Args[i]) && !isQuotedValue
}

func (c *command) hasFlag(wanted string) bool {
	if flag, value, hasValue := strings.Cut(wanted, "="); hasValue && c.givesValue(flag, value) {
		return true
	}
	letters := ""
	for i := 1; i < len(c.Args); i++ {
		flag, found := c.flagAt(i)
		if !found {
			continue
		}
		name, _, _ := strings.Cut(flag, "=")
		if c.sameFlag(wanted, flag) || c.sameFlag(wanted, name) || c.abbreviates(name, wanted) {
			return true
		}
		if isAllQuoted := strings.IndexAny(c.Words[i], `"'`) == 0; !isAllQuoted {
			letters += c.lettersOf(flag)
		}
	}
	if pattern.OneOf(c.program, "rm cp") && strings.ContainsAny(letters, "rR") { // both mean "recursive"
		letters += "rR"
	}
	return c.isCluster(wanted) && strings.Trim(wanted[1:], letters) == ""
}

// abbreviates reports whether a cmdlet takes flag for wanted, as it takes -Rec for -Recurse. A switch that is turned off is another flag.
func (c *command) abbreviates(flag, wanted string) bool {
	if c.cmdlet == "" {
		return false
	}
	flag, given, _ := strings.Cut(strings.ToLower(flag), ":")
	wanted, asked, _ := strings.Cut(strings.ToLower(wanted), ":")
	const off = "$false 0"
	return len(flag) > 1 && strings.HasPrefix(wanted, flag) && pattern.OneOf(given, off) == pattern.OneOf(asked, off)
}

// isCluster reports whether a flag is one-letter flags written together, as -rf is, with no value.
func (c *command) isCluster(flag string) bool { return isFlag(flag) && c.lettersOf(flag) == flag[1:] }

// lettersOf returns the one-letter flags in an argument, without a value that is joined to the last: "ni" for sed's -ni.bak.
func (c *command) lettersOf(flag string) string {
	if !isFlag(flag) || c.cmdlet != "" || pattern.OneOf(c.program, wordFlagPrograms) {
		return ""
	}
	const longest = len("xzvf")
	rest := strings.TrimLeft(flag[1:], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := flag[1 : len(flag)-len(rest)]
	for i := range min(len(letters), longest) {
		if c.joinsValue(letters[i : i+1]) {
			return letters[:i+1]
		}
	}
	if isWord := len(letters) > longest || len(letters) > 1 && rest != ""; isWord {
		return ""
	}
	return letters
}

// givesValue reports whether the command has "flag value" or "flag=value", or "-fvalue" where the program takes that.
func (c *command) givesValue(wanted, value string) bool {
	for i := 1; i < len(c.Args); i++ {
		flag, found := c.flagAt(i)
		name, given, isJoined := strings.Cut(flag, "=")
		switch runsOn := len(wanted) == len("-h") && len(flag) > len(wanted) && strings.HasPrefix(flag, wanted); {
		case isJoined:
		case runsOn && c.joinsValue(wanted[1:]):
			name, given = wanted, flag[len(wanted):]
		case i+1 < len(c.Args):
			given = c.Args[i+1]
		}
		if found && given != "" && c.sameFlag(wanted, name) && c.sameOperand(value, given) {
			return true
		}
	}
	return false
}

// leadsWith reports whether the command's first operands are the words. A lone * stands for one or more.
func (c *command) leadsWith(words []string) bool {
	_, leads := c.after(words)
	return leads
}

// after is leadsWith, with the index of the argument that follows the words.
func (c *command) after(words []string) (i int, leads bool) {
	// reached[n] says that the arguments so far can be read as the first n words.
	reached := make([]bool, len(words)+1)
	reached[0] = true
	for i = 1; i < len(c.Args) && !reached[len(words)]; i++ {
		role := c.roleOf(i)
		if role == noOperand {
			continue
		}
		for n, word := range slices.Backward(words) {
			staysOnStar := reached[n+1] && word == "*"
			advances := reached[n] && (word == "*" || c.sameOperand(word, c.Args[i]))
			reached[n+1] = advances || staysOnStar || reached[n+1] && role == maybeOperand
		}
		reached[0] = reached[0] && role == maybeOperand
	}
	return i, reached[len(words)]
}

// wildcard reports whether s fits a word in which * stands for any characters.
func wildcard(word, s string) bool {
	head, rest, hasStar := strings.Cut(word, "*")
	if !hasStar {
		return word == s
	}
	s, found := strings.CutPrefix(s, head)
	for found {
		var part string
		if part, rest, hasStar = strings.Cut(rest, "*"); !hasStar {
			return strings.HasSuffix(s, part)
		}
		_, s, found = strings.Cut(s, part)
	}
	return false
}
