package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// readEchoed finds the secrets of the commands that a text quotes, as an error does of a child process.
// They are judged as if the agent had typed them.
func (s *Secrets) readEchoed(text string) {
	const (
		item     = `\\?(?:'[^'\n]*'|"[^"\n]*")`
		list     = item + `(?:(?:,\s*| )` + item + `)+`
		announce = `(?i:\b(?:command|cmd|argv|args|running|executing|exec)(?: failed| line| was)?(?: with exit code \d+)?)`
		echoed   = `(?:` + announce + `[:= ]+[\[("'` + "`" + `]?|^\++ |^\$ |^> )(\w[^\n]* -[^\n]*)`
	)
	if pattern.ContainsAny(text, `',|",|' '|" "`) {
		for _, at := range pattern.Get(list).FindAllStringIndex(text, maxSecrets) {
			args := pattern.Get(item).FindAllString(text[at[0]:at[1]], -1)
			for i, arg := range args {
				args[i] = strings.Trim(arg, `\'"`)
			}
			if slices.ContainsFunc(args, isFlag) || pattern.Get(announce+`\W*$`).MatchString(leadUpTo(text, at[0])) {
				s.readArgs(args)
			}
		}
	}
	commands := 0
	for line := range strings.Lines(text) { // the expression is slow, and most lines lack a flag or its words
		if commands == maxSecrets || !strings.Contains(line, " -") {
			continue
		}
		if m := pattern.Get(echoed).FindStringSubmatch(line); m != nil {
			commands++
			command := pattern.Get(`[\])'"`+"`"+`](?: (?:returned|failed|exited|timed|died)\b.*|[:.,].*)?$`).ReplaceAllString(strings.ReplaceAll(m[1], Mark, shell.Gap), "")
			s.readArgs(strings.Fields(command))
		}
	}
}

func (s *Secrets) readArgs(args []string) {
	if len(args) > 0 && isFlag(args[0]) { // some runtimes list the arguments apart from the program
		args = append([]string{"program"}, args...)
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = shell.Quote(strings.Trim(arg, `'"`))
	}
	command := strings.Join(words, " ")
	s.readLine(shell.Parse(command), 1)
	for _, sp := range scan(pattern.NewText(command), likely, anyLine) {
		s.add(command[sp.start:sp.end])
	}
}
