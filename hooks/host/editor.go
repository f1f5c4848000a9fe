package host

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// withoutEditorContext returns a prompt without the open files and the selection that an editor put around it.
// The context quotes files, which may hold its closing mark, so the last mark counts.
func withoutEditorContext(prompt string) string {
	return withoutEditorElements(withoutEditorHeadings(prompt))
}

// withoutEditorHeadings knows Codex's form: sections of Markdown, of which the last is the request.
func withoutEditorHeadings(prompt string) string {
	const (
		context = `^\s*# (?:Context from my IDE setup|Files mentioned by the user):`
		wrapper = `(?s)` + context + `(?:.*\n## My request(?: for Codex)?:|.*)|^(?:.*\n)?## My request for Codex:`
	)
	if !strings.HasPrefix(strings.TrimSpace(prompt), "#") {
		return prompt
	}
	return strings.TrimSpace(prompt[len(pattern.Get(wrapper).FindString(prompt)):])
}

// withoutEditorElements knows Claude Code's form: elements before or after what was typed.
func withoutEditorElements(prompt string) string {
	const (
		opening = `(?m)^<(?:ide_\w+>|terminal name="|browser tabGroupId="|browser_instruction>)`
		closing = `(?s)^.*</(?:ide_\w+|terminal|browser|browser_instruction)>`
	)
	if !pattern.ContainsAny(prompt, "<ide_|<terminal |<browser") {
		return prompt
	}
	at := pattern.Get(opening).FindStringIndex(prompt)
	if at == nil {
		return prompt
	}
	before, rest := prompt[:at[0]], prompt[at[0]:]
	if context := pattern.Get(closing).FindString(rest); context != "" {
		return strings.TrimSpace(before + rest[len(context):])
	}
	return strings.TrimSpace(before)
}
