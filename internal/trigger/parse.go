package trigger

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// The keys under a skill's "metadata".
const (
	WhenKey = "retro-when"
	ThenKey = "retro-then"
)

// The limits on a skill's triggers.
const (
	MaxTriggers = 20
	MaxLength   = 200 // characters in one
)

// SyntaxError is a fault in the value of one of the keys.
type SyntaxError struct {
	Key     string
	Line    int    // within the value, from 1
	Text    string // that line
	Reason  error
	Example string
}

func (e *SyntaxError) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *SyntaxError) Wording() words.Text {
	noun := words.Of("syntax.trigger")
	if e.Key == ThenKey {
		noun = words.Of("syntax.action")
	}
	return words.Of("syntax.example", noun, text.Cut(e.Text, 60), e.Reason, e.Example)
}

// grammar is how one kind of trigger is written.
type grammar struct {
	kind    Kind
	example string
	check   func(Trigger) error
}

var grammars = []grammar{
	{Start, "start", checkStart},
	{Prompt, "prompt release, deploy", checkPrompt},
	{Run, "run git push --force*", func(t Trigger) error { return checkCommand(t.Command()) }},
	{Read, "read .env*", func(t Trigger) error { return checkGlob(t.Text) }},
	{Edit, "edit db/migrations/**", func(t Trigger) error { return checkGlob(t.Text) }},
	{Error, "error database is locked", checkError},
	{Finish, "finish make lint if *.go", checkFinish},
}

// Parse reads the values of the two keys. when holds a trigger on each line. An error is a *SyntaxError.
func Parse(when, then string) (Spec, error) {
	var spec Spec
	for i, line := range strings.Split(strings.TrimPrefix(when, "\ufeff"), "\n") {
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		t, example, err := parseLine(line)
		if err == nil && len(spec.When) == MaxTriggers {
			err = words.Error("syntax.past-limit-one-skill", MaxTriggers)
		}
		if err != nil {
			return Spec{}, &SyntaxError{WhenKey, i + 1, line, err, example}
		}
		if !slices.Contains(spec.When, t) {
			spec.When = append(spec.When, t)
		}
	}
	action := cmp.Or(Action(strings.TrimSpace(then)), Tell)
	switch {
	case action != Tell && !action.Denies():
		return Spec{}, &SyntaxError{ThenKey, 1, then, words.Error("syntax.not-tell-pause-block"), string(Block)}
	case action.Denies() && !spec.Has(Run) && !spec.Has(Edit):
		return Spec{}, &SyntaxError{ThenKey, 1, then, words.Error("syntax.needs-run-edit-trigger"), "run npm install"}
	case len(spec.When) > 0:
		spec.Then = action
	}
	return spec, nil
}

func parseLine(line string) (t Trigger, example string, err error) {
	word, rest, _ := strings.Cut(line, " ")
	t = Trigger{Kind(word), rest}
	at := slices.IndexFunc(grammars, func(g grammar) bool { return g.kind == t.Kind })
	if at < 0 {
		return t, "run npm install", words.Error("syntax.does-not-begin-start")
	}
	switch g := grammars[at]; {
	case utf8.RuneCountInString(line) > MaxLength:
		return t, g.example, words.Error("syntax.longer-limit-characters", MaxLength)
	case text.Printable(line) != line || !utf8.ValidString(line):
		return t, g.example, words.Error("syntax.holds-character-cannot-shown")
	default:
		return t, g.example, g.check(t)
	}
}

func checkStart(t Trigger) error {
	if t.Text != "" {
		return words.Error("syntax.takes-no-words-after")
	}
	return nil
}

func checkPrompt(t Trigger) error {
	switch listed := promptWords(t.Text); {
	case len(listed) == 0:
		return words.Error("syntax.names-no-word")
	case strings.Contains(t.Text, "|"):
		return words.Error("syntax.between-words-where-takes")
	case slices.ContainsFunc(listed, misplacesStar):
		return words.Error("syntax.star-inside-word")
	}
	return nil
}

// misplacesStar finds a * that stands alone, within a word, or as in a regular expression.
func misplacesStar(word string) bool {
	return strings.Contains(word, "*") && pattern.Get(`^\*$|\.\*|\*\*|\S\*\S`).MatchString(word)
}

func checkError(t Trigger) error {
	if strings.TrimSpace(unquoted(t.Text)) == "" {
		return words.Error("syntax.names-no-text-look")
	}
	return nil
}

func checkFinish(t Trigger) error {
	command, glob := t.Check()
	switch {
	case strings.HasPrefix(t.Text+" ", "if "):
		return words.Error("syntax.names-no-command")
	case strings.HasSuffix(t.Text, " if"):
		return words.Error("syntax.names-no-files-after")
	case glob != "":
		return cmp.Or(checkCommand(command), checkGlob(glob))
	}
	return checkCommand(command)
}

func checkCommand(command string) error {
	args := patternWords(command)
	outsideQuotes := command
	if strings.ContainsAny(command, `"'`) {
		outsideQuotes = pattern.Get(`"[^"]*"|'[^']*'`).ReplaceAllString(command, "")
	}
	switch {
	case command == "":
		return words.Error("syntax.names-no-command")
	case len(args) == 0:
		return words.Error("syntax.not-one-plain-command")
	case strings.ContainsAny(outsideQuotes, "|&;<>()") || listsChoices(outsideQuotes):
		return words.Error("syntax.not-one-plain-command-give")
	case slices.ContainsFunc(args, func(word string) bool { return strings.HasSuffix(word, ",") }):
		return words.Error("syntax.holds-several-commands-give")
	case strings.HasPrefix(strings.TrimPrefix(command, "/"), "^"):
		return words.Error("syntax.regular-expression-where-only")
	case strings.HasSuffix(command, ":*") && isCommandWithoutTasks(args):
		return words.Error("syntax.permission-rule")
	case strings.HasPrefix(command, "`"):
		return words.Error("syntax.backticks-around-command")
	case slices.Contains(strings.Fields(command), "#"):
		return words.Error("syntax.holds-comment")
	case holdsCondition(strings.Fields(outsideQuotes)):
		return words.Error("syntax.holds-condition")
	case args[0] == "" || isFlag(args[0]) || strings.Contains(args[0], "="):
		return words.Error("syntax.does-not-start-program")
	case strings.Contains(args[0], " ") && !shell.IsRooted(args[0]):
		return words.Error("syntax.quotes-around-command")
	}
	return nil
}

// isCommandWithoutTasks tells Claude Code's "npm install:*" from "npm run test:*", where the colon is part of a name.
func isCommandWithoutTasks(args []string) bool {
	isSubcommand := len(args) == 2 && pattern.OneOf(args[0], "git gh npm pip cargo go docker kubectl terraform uv")
	return len(args) == 1 || isSubcommand
}

// holdsCondition reports whether a command goes on as a sentence does. Those words would be taken for its arguments.
func holdsCondition(args []string) bool {
	for i := 1; i < len(args)-1; i++ {
		word, isValue := pattern.Lower(args[i]), isFlag(args[i-1])
		beforeFiles := strings.Contains(args[i+1], "*.") || strings.Contains(args[i+1], "**")
		isConjunction := pattern.OneOf(word, "if when whenever unless")
		if isConjunction && !isValue || beforeFiles && (isConjunction || pattern.OneOf(word, "for on in after")) {
			return true
		}
	}
	return false
}

// listsChoices reports whether s tries to say "or" as a regular expression or a shell does.
func listsChoices(s string) bool {
	return strings.Contains(s, "|") || strings.Contains(s, "{") && pattern.Get(`\{.*,.*\}`).MatchString(s)
}

func checkGlob(glob string) error {
	hasBareSpace := glob == unquoted(glob) && strings.Contains(strings.ReplaceAll(glob, `\ `, ""), " ")
	glob = unquoted(glob)
	_, err := path.Match(glob, "")
	switch {
	case strings.Trim(glob, "./ ") == "":
		return words.Error("syntax.names-no-files")
	case err != nil:
		return words.Error("syntax.not-valid-pattern")
	case strings.HasPrefix(glob, "!"):
		return words.Error("syntax.starts-leaves-nothing-out")
	case strings.Contains(glob, ", ") || strings.Contains(glob, " *") || listsChoices(glob):
		return words.Error("syntax.holds-several-patterns-give")
	case hasBareSpace:
		return words.Error("syntax.holds-several-patterns-give-each")
	case pattern.Get(`\\[\pL\d]`).MatchString(glob):
		return words.Error("syntax.between-folders-where-every")
	case shell.HasDrive(glob) || strings.HasPrefix(glob, "~/") || strings.HasPrefix(glob, "../") || startsAtVariable(glob):
		return words.Error("syntax.no-path-inside-project")
	}
	return nil
}

// startsAtVariable tells $HOME/x from a route such as $id/page.tsx.
func startsAtVariable(glob string) bool {
	return strings.IndexAny(glob, "$%") == 0 && pattern.Get(`^(?:\$[A-Z_]+|\$\{\w+\}|\$env:\w+|%\w+%)/`).MatchString(glob)
}

// unquoted drops a pair of quotes around the whole of s.
func unquoted(s string) string {
	for _, quote := range []string{`"`, "'", "`"} {
		if strings.HasPrefix(s, quote) && strings.HasSuffix(s, quote) && strings.Count(s, quote) == 2 {
			return s[1 : len(s)-1]
		}
	}
	return s
}
