package check

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// scriptInYAML keeps, each on its own line, the commands of a pipeline, a playbook or a task file.
// It goes by indentation, since an example is often a fragment or a template that no YAML parser takes.
func scriptInYAML(source string) string {
	const commandKey = `^([\s-]*)(?:[\w.]*[_.])?(?:run|scripts?|commands?|cmds?|runcmd|shell|bash|sh|args|entrypoint|inline):(?:\s+(.*))?$`
	var script []string
	keyAt, isFolded := -1, false // the column of the key whose value goes on
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, " \t\r\n")
		command := strings.TrimLeft(line, " \t")
		column := len(line) - len(command)
		isItem := strings.HasPrefix(command, "- ")
		switch m := pattern.Get(commandKey).FindStringSubmatch(line); {
		case m != nil:
			keyAt, isFolded, command = len(m[1]), strings.HasPrefix(m[2], ">"), m[2]
		case command == "":
		case keyAt < 0 || column < keyAt || column == keyAt && !isItem:
			keyAt, command = -1, ""
		case isFolded && script[len(script)-1] != "":
			script[len(script)-1] = strings.TrimSuffix(script[len(script)-1], `\`) + `\`
		default:
			command = strings.TrimPrefix(command, "- ")
		}
		if startsBlock := pattern.Get(`^[|>][+-]?$`).MatchString(command); startsBlock {
			command = ""
		} else if m := pattern.Get(`^"([^"]*)"$|^'([^']*)'$`).FindStringSubmatch(command); m != nil {
			command = m[1] + m[2]
		}
		script = append(script, command)
	}
	return strings.Join(script, "\n")
}
