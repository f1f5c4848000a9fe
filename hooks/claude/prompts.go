package claude

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// refusal opens the result of a call that the user refused.
const refusal = "The user doesn't want to"

// reasonIn returns the reason that the user gave with a refusal, from the call's result.
func reasonIn(result string) (reason string, found bool) {
	if !strings.HasPrefix(result, refusal) {
		return "", false
	}
	_, reason, found = strings.Cut(result, "the user said:\n")
	return reason, found
}

func reasonsIn(batch []gjson.Result) (reasons []string) {
	for _, call := range batch {
		if reason, found := reasonIn(call.Get("tool_response").Str); found {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// listen reads the talk in a line, once its calls have been dealt with. A subagent's has no person in it.
func (r *reader) listen(row *row, line string) {
	switch {
	case row.sidechain || row.agent != "" || row.injected:
	case row.kind == `"assistant"` && row.said != "":
		r.talk.AgentSaid(row.said.Value())
	case row.kind == `"attachment"` && strings.Contains(line, `"queued_command"`):
		queued := gjson.Get(line, "attachment")
		if isPersons(queued) && cmp.Or(queued.Get("commandMode").Str, "prompt") == "prompt" {
			r.talk.UserSaid(r.prompt(line, host.MidTurn), queued.Get("prompt"))
		}
	case row.kind == `"attachment"`: // a mention, a selection, an open or a changed file, or an editor's diagnostics
		for _, path := range gjson.Get(line, "attachment.[filename,path,files.#.uri,files.#.path].@flatten").Array() {
			r.talk.Attach(strings.TrimPrefix(path.Str, "file://"))
		}
	case row.kind != `"user"`:
	case len(row.blocks) > 0:
		r.listenToRefusals(row, line)
	case row.hasContent:
		whole := gjson.Parse(line)
		if isAgentsPlan := whole.Get("planContent").Exists(); isPersons(whole) && !isAgentsPlan {
			r.talk.UserSaid(r.prompt(line, host.OpensTurn), withCommandAsTyped(whole.Get("message.content")))
		}
	}
}

func (r *reader) listenToRefusals(row *row, line string) {
	for _, b := range row.blocks {
		if !b.failed || !strings.Contains(string(b.content), refusal) {
			continue
		}
		if reason, found := reasonIn(b.content.Text()); found {
			r.talk.UserSaid(r.prompt(line, host.WithRefusal), asContent(reason))
		}
	}
}

// withCommandAsTyped gives back "/fix the bug" for the elements that stand for it, if the command is a prompt and has words after it.
// One that Claude Code runs itself, such as /model, opens with its name instead.
func withCommandAsTyped(content gjson.Result) gjson.Result {
	const command = `(?s)^<command-message>[^<]*</command-message>\s*<command-name>/?([^<]*)</command-name>.*?<command-args>\s*(\S.*)</command-args>`
	for _, block := range content.Array() {
		said := cmp.Or(block.Str, block.Get("text").Str)
		if m := pattern.Get(command).FindStringSubmatch(said); m != nil {
			return asContent("/" + m[1] + " " + m[2])
		}
	}
	return content
}

func asContent(said string) gjson.Result {
	return gjson.Result{Type: gjson.String, Str: said, Raw: strconv.Quote(said)}
}

// isPersons believes a line with no origin, as older versions wrote all of them.
func isPersons(message gjson.Result) bool {
	return cmp.Or(message.Get("origin.kind").Str, "human") == "human"
}

func (r *reader) prompt(line string, kind host.PromptKind) host.Prompt {
	whole := gjson.Parse(line)
	place := event.Place{Host: name, Session: jsonl.String(whole, "sessionId"), Turn: r.turns[""], Time: jsonl.Millis(whole.Get("timestamp"))}
	id := cmp.Or(jsonl.String(whole, "uuid"), place.Session+"/"+strconv.FormatInt(place.Time, 10))
	isHeadless := whole.Get("entrypoint").Str == "sdk-cli"
	return host.Prompt{Place: place, ID: id, Start: cmp.Or(r.start, jsonl.String(whole, "cwd")), Cwd: jsonl.String(whole, "cwd"), Kind: kind, Headless: isHeadless}
}
