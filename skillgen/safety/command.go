package safety

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

// command is a step as the table reads it.
type command struct {
	job    job
	tool   string   // the program that does the job; "" for a task of the project
	parts  []string // the words of a task's name that choose among its tests
	dir    string
	flags  []flag
	values []string
	// unlisted holds the arguments that the table cannot vouch for.
	unlisted []string
}

type flag struct {
	name, value string
	leeway      leeway
}

// read looks a step up in the table.
func read(s step.Step) command {
	if s.Writes || s.Dynamic {
		return command{}
	}
	c := lookUp(withoutRunners(s.Args))
	if c.dir = path.Join(s.Dir, c.dir); c.dir == "." {
		c.dir = ""
	}
	return c
}

// spelling is how the table writes a program.
func spelling(word string) string {
	word = strings.TrimPrefix(strings.ReplaceAll(pattern.Lower(word), `\`, "/"), "./")
	if ext := path.Ext(word); pattern.OneOf(ext, ".exe .cmd .bat") {
		word = strings.TrimSuffix(word, ext)
	}
	if minor, isPython := strings.CutPrefix(word, "python3."); isPython && strings.Trim(minor, "0123456789") == "" {
		return "python3"
	}
	return word
}

// cutPhrase returns what follows the longest of the phrases that words start with.
func cutPhrase(words []string, phrases string) (rest []string, found bool) {
	longest := -1
	for phrase := range strings.SplitSeq(phrases, "|") {
		if n, starts := startsWith(words, phrase); starts {
			longest = max(longest, n)
		}
	}
	return words[max(longest, 0):], longest >= 0
}

func startsWith(words []string, phrase string) (length int, starts bool) {
	for wanted := range strings.FieldsSeq(phrase) {
		if length == len(words) || spelling(words[length]) != wanted {
			return 0, false
		}
		length++
	}
	return length, true
}

func withoutRunners(args []string) []string {
	rest, found := cutPhrase(args, runners)
	for found && len(rest) > 0 && pattern.OneOf(rest[0], runnerFlags) {
		rest = rest[1:]
	}
	if found && len(rest) > 0 {
		return withoutRunners(rest)
	}
	if len(args) > 1 && pattern.OneOf(spelling(args[0]), interpreters) && isScript(args[1]) {
		return args[1:]
	}
	return args
}

// environmentOf names what chooses a command's packages: its runner or its program's folder. "" is the machine's own.
func environmentOf(s step.Step) string {
	if _, found := cutPhrase(s.Args, pythonRunners); found {
		return spelling(s.Args[0])
	}
	folder, _ := path.Split(spelling(s.Args[0]))
	return strings.TrimSuffix(strings.TrimSuffix(folder, "bin/"), "scripts/")
}

// usesProjectsPackages reports whether a command is started by one of the project's runners, or from one of its folders.
func usesProjectsPackages(s step.Step) bool {
	_, byRunner := cutPhrase(s.Args, lockedRunners+"|"+packageTools)
	return byRunner || environmentOf(s) != ""
}

// dialect returns the flags that choose how grep reads its pattern.
func (c command) dialect() (letters string) {
	for _, f := range c.flags {
		if !strings.HasPrefix(f.name, "--") {
			letters += pattern.Get(`[^PEF]`).ReplaceAllString(f.name, "")
		} else if pattern.OneOf(f.name, "--perl-regexp --extended-regexp --fixed-strings") {
			letters += strings.ToUpper(f.name[2:3])
		}
	}
	return letters
}

func isScript(word string) bool {
	return action.Local(word) && strings.ContainsAny(word, `./\`) && !step.IsFlag(word)
}

// programIn returns the name by which the table knows the program at a path, or "".
func programIn(word string) string {
	if word == "." {
		return word
	}
	if word = spelling(word); pattern.OneOf(path.Dir(word), toolFolders) {
		return path.Base(word)
	}
	return ""
}

func lookUp(args []string) command {
	program := programIn(args[0])
	for _, row := range commands {
		if !pattern.OneOf(program, row.programs) {
			continue
		}
		c := split(args[1:], row.job)
		if rest, found := cutPhrase(c.values, row.subcommands); found {
			c.job, c.tool, c.values = row.job, program, rest
			return c.vouched()
		}
	}
	c := split(args[1:], 0)
	if pattern.OneOf(program, taskRunners) {
		return c.runningTasks(len(c.values))
	}
	if rest, found := cutPhrase(append([]string{program}, c.values...), packageTools); found && len(rest) > 0 {
		c.values = rest
		if task := c.runningTasks(1); task.job != 0 || program == "npm" {
			return task
		}
		return lookUp(args[slices.Index(args, rest[0]):])
	}
	if isScript(args[0]) && PlainFolder(path.Dir(spelling(args[0]))) {
		name := path.Base(strings.ReplaceAll(args[0], `\`, "/"))
		c.values = append([]string{strings.TrimSuffix(name, path.Ext(name))}, c.values...)
		return c.runningTasks(1)
	}
	return command{}
}

// split sorts arguments into flags and values. A program that reads may have any flag but a few.
func split(args []string, does job) (c command) {
	for i := 0; i < len(args); i++ {
		name, value, attached := strings.Cut(args[i], "=")
		if !step.IsFlag(name) {
			c.values = append(c.values, args[i])
			continue
		}
		if does == reads {
			c.addReadersFlag(name, value)
			continue
		}
		f, takesValue := listedFlag(name)
		if takesValue && !attached && i+1 < len(args) {
			i, value = i+1, args[i+1]
		}
		if attached && !takesValue && f.leeway != free { // as in --check=false
			f.leeway = unlisted
		}
		if f.value = value; f.leeway == folder {
			c.dir = value
		} else {
			c.flags = append(c.flags, f)
		}
	}
	return c
}

func (c *command) addReadersFlag(name, value string) {
	f := flag{name: name, leeway: free}
	if pattern.OneOf(name, notJustReading) || strings.HasPrefix(name, "-O") {
		f.leeway = unlisted
	}
	if c.flags = append(c.flags, f); value != "" {
		c.values = append(c.values, value)
	}
}

func listedFlag(name string) (f flag, takesValue bool) {
	if jobs, found := strings.CutPrefix(name, "-j"); found && jobs != "" && strings.Trim(jobs, "0123456789") == "" {
		return flag{name: name, leeway: free}, false
	}
	for _, row := range flags {
		if takesValue = pattern.OneOf(name, row.withValue); takesValue || pattern.OneOf(name, row.alone) {
			return flag{name: name, leeway: row.leeway}, takesValue
		}
	}
	return flag{name: name}, false
}

// runningTasks reads the first n values as the names of the project's tasks.
func (c command) runningTasks(n int) command {
	var words []string
	for _, name := range c.values[:n] {
		words = append(words, action.WordsIn(name)...)
	}
	for _, word := range words {
		does, isListed := jobOf(word)
		if !isListed {
			return command{}
		}
		if c.job |= does; pattern.OneOf(word, testParts+" all") {
			c.parts = append(c.parts, word)
		}
	}
	if c.job&(lints|checksTypes|tests) != 0 { // as in "type-check"
		c.job &^= checks
	}
	if c.job != 0 && slices.Contains(words, "fix") {
		c.job |= formats
	}
	c.values = c.values[n:]
	return c.vouched()
}

func jobOf(word string) (does job, isListed bool) {
	for _, row := range taskWords {
		if pattern.OneOf(word, row.words) {
			return row.job, true
		}
	}
	return 0, false
}

// vouched notes the arguments that the table does not cover. With one of those, a reader or an install is unknown.
func (c command) vouched() command {
	for _, f := range c.flags {
		if f.leeway == unlisted || !c.mayHave(f) {
			c.unlisted = append(c.unlisted, f.name)
		}
	}
	c.unlisted = append(c.unlisted, slices.DeleteFunc(slices.Clone(c.values), c.mayName)...)
	if changesItsJob := c.job == reads || c.job == installs; changesItsJob && len(c.unlisted) > 0 {
		return command{}
	}
	return c
}

func (c command) mayHave(f flag) bool {
	switch {
	case f.value == "":
		return true
	case c.job == installs: // "-D NAME" adds a package
		return false
	}
	return !namesPlace(f.value) && (f.leeway == narrows || action.Local(f.value))
}

func (c command) mayName(value string) bool {
	switch c.job {
	case reads:
		return true
	case installs:
		return pattern.Get(declared).MatchString(value) && action.Local(value)
	}
	file, _, _ := strings.Cut(strings.TrimSuffix(value, "..."), "::")
	isPath := strings.ContainsAny(file, `./\`)
	mayBeAWord := c.tool != "" // what a task makes of a word, only the project knows
	return action.Local(file) && (isPath || mayBeAWord) && !strings.ContainsAny(file, "= ") && !namesPlace(file)
}

func namesPlace(s string) bool {
	return slices.ContainsFunc(action.WordsIn(s), func(word string) bool { return pattern.OneOf(word, places) })
}

// PlainFolder reports whether dir lies inside the project, and has a name too short to hold a sentence.
func PlainFolder(dir string) bool {
	return PlainName(dir) && step.InProject(dir) && !strings.Contains(dir, " ")
}

// PlainName reports whether a word is too short to hold a sentence.
func PlainName(path string) bool { return isShortName(path) && !classify.MayBeSentence(path) }

func isShortName(path string) bool {
	const maxWords, maxLength = 5, 48
	return len(action.WordsIn(path)) <= maxWords && len(path) <= maxLength
}

// PlainPaths reports whether each path that a step is given is too short to hold a sentence. A repository chooses their names.
func PlainPaths(s step.Step) bool {
	return all(s.Args[len(s.Head):], func(arg string) bool {
		return step.IsFlag(arg) || PlainName(strings.TrimSuffix(arg, "/..."))
	})
}

// meant reads a failed command whose subcommand does not exist: as a slip for the one that worked, or by its words.
func meant(failed, worked step.Step) command {
	if c := read(failed); c.job != 0 || failed.Args[0] != worked.Args[0] || len(failed.Args) < 2 {
		return c
	}
	corrected := failed
	corrected.Args = slices.Clone(failed.Args)
	for i, word := range failed.Args[:min(len(failed.Args), len(worked.Args))] {
		if !step.IsFlag(word) && i < len(worked.Head) && isTypo(word, worked.Args[i]) {
			corrected.Args[i] = worked.Args[i]
		}
	}
	if c := read(corrected); c.job != 0 {
		return c
	}
	c := split(failed.Args[1:], 0)
	c = c.runningTasks(min(len(c.values), 1))
	c.dir = cmp.Or(c.dir, failed.Dir)
	return c
}

// isTypo allows one slip in a name of four letters, and two in a longer one. To swap letters is one slip.
func isTypo(wrong, right string) bool {
	return len(wrong) >= 4 && (step.SwapsLetters(wrong, right) || text.Distance(wrong, right) <= min(1+len(wrong)/5, 2))
}
