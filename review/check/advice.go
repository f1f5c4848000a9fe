package check

import (
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// From the Agent Skills specification.
const (
	maxCompatibility = 500 // characters
	advisedLines     = 500
)

// claudeCommands are built into Claude Code, where a skill is typed as /NAME too. Codex types one as $NAME.
const claudeCommands = "add-dir agents clear compact config context cost diff doctor exit export fast help hooks ide init login logout mcp memory model " +
	"permissions plan plugin rename resume review rewind security-review skills status statusline terminal-setup theme usage"

// Advice lists what works in retro, and may not in a host or another tool. None of it holds a skill back.
func Advice(folder skill.Folder) (findings []Finding) {
	content := text.Decode(folder[skill.MainFile].Data)
	doc, err := skill.Parse(content)
	if err != nil {
		return nil
	}
	// A count changes with every edit, so the subject alone identifies the finding.
	add := func(line int, subject, key string, args ...any) {
		findings = append(findings, Finding{Check: Portability, File: skill.MainFile, Line: line, Detail: words.Of(key, args...), evidence: subject})
	}
	if pattern.OneOf(doc.Name, claudeCommands) {
		add(doc.Line("name"), "name", "check.name-takes-place-claude", doc.Name)
	}
	if lost := doc.LostToComment("description"); lost != "" {
		add(doc.Line("description"), "comment", "check.description-ends-hosts-lose", text.Cut(lost, 40))
	}
	for _, limit := range []struct {
		key  string
		most int
	}{{"description", skill.MaxDescription}, {"compatibility", maxCompatibility}} {
		if length := utf8.RuneCountInString(strings.TrimSpace(doc.Value(limit.key))); length > limit.most {
			add(doc.Line(limit.key), limit.key, "check.characters-specification-allows", limit.key, length, limit.most)
		}
	}
	if lines := strings.Count(strings.TrimSuffix(string(content), "\n"), "\n") + 1; lines > advisedLines {
		add(advisedLines+1, "lines", "check.lines-specification-advises-most", lines, advisedLines)
	}
	return findings
}
