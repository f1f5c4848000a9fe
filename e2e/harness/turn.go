package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// Call is one made-up tool call.
type Call struct {
	Tool    string `json:"-"` // Bash, if empty
	Command string `json:"command"`
	Exit    int    `json:"exit"`
	Output  string `json:"output"`
	Edit    string `json:"edit"`
}

// ParseTurn reads a turn written as a terminal session:
//
//	$ make test
//	! 2 make: *** No rule to make target 'test'.  Stop.
//	$ make check
//	ok
//	@Edit
func ParseTurn(script string) (calls []Call) {
	for line := range strings.Lines(script) {
		line = strings.TrimLeft(strings.TrimRight(line, "\n"), "\t")
		switch {
		case strings.HasPrefix(line, "$ "):
			calls = append(calls, Call{Command: strings.ReplaceAll(line[2:], "⏎", "\n")})
		case strings.HasPrefix(line, "@"):
			calls = append(calls, Call{Tool: line[1:]})
		case strings.HasPrefix(line, "! "):
			code, rest, _ := strings.Cut(line[2:], " ")
			calls[len(calls)-1].Exit, _ = strconv.Atoi(code)
			calls[len(calls)-1].Output += rest + "\n"
		case line != "":
			calls[len(calls)-1].Output += line + "\n"
		}
	}
	return calls
}

// WrongTarget is the commonest example: a failure and its fix.
const WrongTarget = "$ make test\n! 2 make: *** No rule to make target 'test'.  Stop.\n$ make check\nok: 3 tests passed"

type object = map[string]any

func (c Call) parts() (tool string, input object, result string) {
	if c.Exit != 0 && c.Tool == "" {
		result = fmt.Sprintf("Exit code %d\n", c.Exit)
	}
	switch {
	case c.Edit != "":
		return "Edit", object{"file_path": c.Edit}, ""
	case c.Tool != "":
		tool, target, _ := strings.Cut(c.Tool, " ")
		return tool, object{"file_path": target}, c.Output
	}
	return "Bash", object{"command": c.Command}, result + c.Output
}

func line(v any) string {
	data, _ := json.Marshal(v)
	return string(data) + "\n"
}

var serial atomic.Int64

// NewID returns an id that no other session or call has.
func NewID() string { return "id" + strconv.FormatInt(serial.Add(1), 10) }

// Transcript writes turns as one Claude Code session that starts at the given time.
func Transcript(session, dir string, start time.Time, turns ...[]Call) string {
	var out strings.Builder
	for n, calls := range turns {
		row := func(kind string, content any) {
			out.WriteString(line(object{
				"type": kind, "sessionId": session, "promptId": fmt.Sprint(session, "-", n), "uuid": NewID(), "cwd": dir,
				"timestamp": start.UTC().Format(time.RFC3339Nano), "message": object{"role": kind, "content": content},
			}))
		}
		row("user", "a private prompt")
		for i, c := range calls {
			id := fmt.Sprint(session, "-", n, "-", i)
			tool, input, result := c.parts()
			row("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
			row("user", []object{{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": c.Exit != 0}})
		}
	}
	return out.String()
}

// Payloads returns a turn as the hook events that Claude Code would send, with the ids that Transcript gives it.
func Payloads(session, dir string, turn int, calls []Call) (payloads []string) {
	for i, c := range calls {
		tool, input, result := c.parts()
		event := object{
			"hook_event_name": "PostToolUse", "session_id": session, "prompt_id": fmt.Sprint(session, "-", turn), "cwd": dir,
			"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint(session, "-", turn, "-", i), "tool_response": object{"stdout": result},
		}
		if c.Exit != 0 {
			event["hook_event_name"], event["error"] = "PostToolUseFailure", result
			delete(event, "tool_response")
		}
		payloads = append(payloads, line(event))
	}
	return payloads
}

// Play imports a turn as that many new sessions in the project.
func (h *Home) Play(sessions int, calls []Call) {
	h.T.Helper()
	dir := filepath.Join(h.Dir, "transcripts", NewID())
	for range sessions {
		id := NewID()
		time.Sleep(time.Millisecond) // sessions are ordered by their start
		h.Write(filepath.Join(dir, id+".jsonl"), Transcript(id, h.Project, time.Now(), calls))
	}
	h.Retro("import", dir)
}

// Skill returns a small valid SKILL.md.
func Skill(name, body string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: Use when the task is about %[1]s.\n---\n\n%s\n", name, body)
}

// AddSkill makes a person's skill live.
func (h *Home) AddSkill(name, body string, approveFlags ...string) {
	h.T.Helper()
	path := filepath.Join(h.Dir, "written", name, "SKILL.md")
	h.Write(path, Skill(name, body))
	h.Retro("add", filepath.Dir(path))
	_ = os.Remove(path) // or an edit from another path would be another skill
	h.Retro(append([]string{"review", "approve", name}, approveFlags...)...)
}

// Live returns a live skill's SKILL.md, or "".
func (h *Home) Live(name string) string {
	return h.Read(filepath.Join(h.Root, "skills", name, "SKILL.md"))
}
