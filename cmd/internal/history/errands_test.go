package history

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/settings"
)

// A step is one thing in a log: a "prompt", a "reply", a "search" with its output, or the person's own "shell" command.
type step struct {
	second     int64
	kind, text string
}

func (s step) stamp() string { return time.Unix(s.second, 0).UTC().Format(time.RFC3339) }

// logWriters write the log of a session in /w/app, which is a subagent's if it has a parent.
var logWriters = map[string]func(id, parent string, steps ...step) string{
	"claude": func(id, parent string, steps ...step) (log string) {
		whose := fmt.Sprintf(`"sessionId":%q`, id)
		if parent != "" {
			whose = fmt.Sprintf(`"isSidechain":true,"agentId":%q,"sessionId":"ses"`, id)
		}
		for _, s := range steps {
			log += fmt.Sprintf(`{%s,"cwd":"/w/app","timestamp":%q,`, whose, s.stamp()) + fmt.Sprintf(map[string]string{
				"prompt": `"type":"user","message":{"content":%q}}`,
				"reply":  `"type":"assistant","message":{"content":[{"type":"text","text":%q}]}}`,
				"search": `"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":%q}]}}`,
				"shell":  `"type":"user","message":{"content":"<bash-input>%s</bash-input>"}}`,
			}[s.kind], s.text) + "\n"
		}
		return log
	},
	"codex": func(id, parent string, steps ...step) string {
		log := fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"parent_thread_id":%q,"cwd":"/w/app"}}`+"\n", id, parent)
		for _, s := range steps {
			log += fmt.Sprintf(`{"timestamp":%q,"type":"response_item","payload":`, s.stamp()) + fmt.Sprintf(map[string]string{
				"prompt": `{"type":"message","role":"user","content":[{"text":%q}]}}`,
				"reply":  `{"type":"message","role":"assistant","content":[{"text":%q}]}}`,
				"search": `{"type":"function_call_output","call_id":"1","output":"{\"output\":\"found\\n%s\"}"}}`,
				"shell":  `{"type":"message","role":"user","content":[{"text":"<user_shell_command>\n<command>\n%s\n</command></user_shell_command>"}]}}`,
			}[s.kind], s.text) + "\n"
		}
		return log
	},
	"dsh": func(id, parent string, steps ...step) string {
		log := fmt.Sprintf(`{"type":"session","createdAt":1,"id":%q,"cwd":"/w/app"`, id)
		if parent != "" {
			log += fmt.Sprintf(`,"origin":"subagent","parentSession":%q`, parent)
		}
		log += "}\n"
		for _, s := range steps {
			log += fmt.Sprintf(`{"time":%d,`, s.second*1000) + fmt.Sprintf(map[string]string{
				"prompt": `"type":"user/message","data":{"source":{"kind":"user"},"content":[{"text":%q}]}}`,
				"reply":  `"type":"assistant/message","data":{"message":{"content":[{"type":"text","text":%q}]}}}`,
				"search": `"type":"tool/result","data":{"message":{"content":[{"text":%q}]}}}`,
			}[s.kind], s.text) + "\n"
		}
		return log
	},
	"opencode": func(id, parent string, steps ...step) string {
		var messages []string
		for _, s := range steps {
			message := strings.ReplaceAll(map[string]string{
				"prompt": `{"info":{"role":"user",TIME},"parts":[{"type":"text","text":%q}]}`,
				"reply":  `{"info":{"role":"assistant",TIME},"parts":[{"type":"text","text":%q}]}`,
				"search": `{"info":{"role":"assistant",TIME},"parts":[{"type":"tool","tool":"grep","state":{"status":"completed","output":%q}}]}`,
				"shell": `{"info":{"role":"user",TIME},"parts":[{"type":"text","synthetic":true,"text":"The following tool was executed by the user"}]},` +
					`{"info":{"role":"assistant",TIME},"parts":[{"type":"tool","tool":"bash","state":{"input":{"command":%q}}}]}`,
			}[s.kind], "TIME", fmt.Sprintf(`"time":{"created":%d}`, s.second*1000))
			messages = append(messages, fmt.Sprintf(message, s.text))
		}
		return fmt.Sprintf(`{"info":{"id":%q,"parentID":%q,"directory":"/w/app"},"messages":[%s]}`, id, parent, strings.Join(messages, ","))
	},
}

// around puts steps into the first turn of a session, whose prompts come every ten seconds.
func around(steps ...step) []step {
	return slices.Concat([]step{{10, "prompt", "one"}}, steps, []step{
		{19, "reply", "a"}, {20, "prompt", "two"}, {29, "reply", "b"}, {30, "prompt", "three"}, {39, "reply", "c"}, {40, "prompt", "four"},
	})
}

func TestAnyRecordOfASessionOrItsSubagentsCounts(t *testing.T) {
	const whole, withoutNext, withoutNextTwo = "|one a|two b|three c|four", "|one |three |four", "|one |four"
	found, harmless := step{12, "search", "/w/zebra/deal.md:3:price"}, step{12, "search", "/w/zebra-docs/a.md"}
	for name, write := range logWriters {
		session := write("ses", "", around()...)
		for what, c := range map[string]struct {
			logs []string
			want string
		}{
			"a search elsewhere":           {[]string{write("ses", "", around(harmless)...), write("ses1", "ses", harmless)}, whole},
			"a search":                     {[]string{write("ses", "", around(found)...)}, withoutNext},
			"the person's command":         {[]string{write("ses", "", around(step{12, "shell", "cd .. && ls zebra"})...)}, withoutNextTwo},
			"a subagent's search":          {[]string{session, write("ses1", "ses", found)}, withoutNext},
			"a subagent's task":            {[]string{session, write("ses1", "ses", step{12, "prompt", "Look in /w/zebra."})}, withoutNext},
			"a subagent in a later turn":   {[]string{session, write("ses1", "ses", harmless, step{22, "search", found.text})}, "|one a|two |four"},
			"a subagent that reports late": {[]string{session, write("ses1", "ses", found, step{25, "reply", "forty"})}, withoutNextTwo},
			"a subagent's subagent":        {[]string{session, write("ses1", "ses", harmless), write("ses2", "ses1", found)}, withoutNext},
			"another session":              {[]string{session, write("ses3", "", found)}, whole},
		} {
			if hasNoShell := name == "dsh"; hasNoShell && what == "the person's command" {
				continue
			}
			if got := strings.Join(talkIn(t, c.logs...), " "); got != c.want {
				t.Errorf("%s, %s: got %q, want %q", name, what, got, c.want)
			}
		}
	}
}

func TestAForkHasSeenWhatItInherited(t *testing.T) {
	lines := strings.SplitAfter(logWriters["dsh"]("ses", "", around(step{12, "search", "/w/zebra/deal.md"})...), "\n")
	lines[0] = strings.Replace(lines[0], "{", `{"isSeeded":true,`, 1)
	lines = slices.Insert(lines, 4, `{"type":"session/end-seed","data":{"inherited":true}}`+"\n")
	if got := talkIn(t, strings.Join(lines, "")); !slices.Equal(got, []string{"|three", "|four"}) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAnIgnoreListMakesAnArchiveGiveMore(t *testing.T) {
	for ignored, want := range map[string]string{"": "[ses ses1] false;", "/w/zebra": "[ses1] true;[ses ses1] true;"} {
		var found Found
		asked := ""
		found.addArchive(&host.Host{Sessions: host.Sessions{Archive: &host.Archive{
			List: func(context.Context) ([]host.Archived, error) {
				return []host.Archived{{ID: "ses"}, {ID: "ses1", Parent: "ses"}}, nil
			},
			Export: func(_ context.Context, ids []string, whole bool) map[string]host.Exported {
				asked += fmt.Sprint(slices.Sorted(slices.Values(ids)), " ", whole, ";")
				return map[string]host.Exported{ids[0]: {}, ids[len(ids)-1]: {}}
			},
		}}})
		o := Options{Settings: settings.Settings{IgnoreProjects: strings.Fields(ignored)}, Outgoing: true}
		if Visit(found.Files, o, nil, func(*File) Visitor { return Visitor{End: func() {}} }); asked != want {
			t.Errorf("ignoring %q: asked for %q, want %q", ignored, asked, want)
		}
	}
}
