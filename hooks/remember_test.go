package hooks

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/spool"
)

func typed(prompts ...string) (messages []object) {
	for _, prompt := range prompts {
		messages = append(messages, object{"source": object{"kind": "user"}, "content": []object{{"text": prompt}}})
	}
	return messages
}

// say types a prompt, and returns what the user is shown, or with a plugin what the model is to pass on.
func (m *machine) say(hostName, prompt string) string {
	switch hostName {
	case "dsh":
		return strings.Join(m.plugin("step", object{"messages": typed(prompt)}).Context, "\n")
	case "opencode":
		return strings.Join(m.pluginOf(hostName, "prompt", object{"texts": []string{prompt}}).Context, "\n")
	}
	return gjson.Get(m.hook(hostName, "UserPromptSubmit", object{"prompt": prompt}), "systemMessage").Str
}

// takeNote empties the spool of its one note.
func (m *machine) takeNote() spool.Note {
	m.Helper()
	notes := spool.Notes(m.root)
	if err := spool.DropNotes(m.root, notes); err != nil || len(notes) != 1 {
		m.Fatalf("want one note; got %+v, %v", notes, err)
	}
	return notes[0]
}

func TestALessonsNameHoldsNothingThatMayNotBeSent(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		for _, lesson := range []string{"The password is:\n\nMeadow1987q", "use the profile Meadow1987q", "ask meadow@acme.io"} {
			m.say(hostName, "remember: "+lesson)
			m.expect(lesson, m.takeNote().Name, "!meadow")
		}
	})
}

func TestAPromptThatBeginsRememberIsSpooled(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		m.set(object{"autoCapture": false})
		for prompt, want := range map[string]string{
			"remember: use pnpm":                       "use pnpm",
			" \n REMEMBER：a: \"b\"\r\n--- c":           "a: \"b\"\n--- c",
			"记住：用 pnpm":                                "用 pnpm",
			"\u3000记住:100%s":                           "100%s",
			"remember: true is the default":            "true is the default",
			"remember:\nbuild: make\ntest: make check": "build: make\ntest: make check",
			"Remember: 🙂":                              "🙂",
		} {
			said := m.say(hostName, prompt)
			n := m.takeNote()
			m.expect(prompt, said, "remembered for this project", `"retro forget `+n.Name+`"`, "!masked")
			if n.Text != want || n.ByAgent || n.Project == "" || !skill.ValidName(n.Name) || !m.learn {
				m.Errorf("%q gave %+v; the learner was started: %v", prompt, n, m.learn)
			}
		}
	})
}

func TestNothingElseIsRemembered(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		for _, prompt := range []string{
			"remember the zebra", "please remember: zebra", "Fix it.\nremember: zebra", "remembered: zebra", "> remember: zebra", "记住 zebra", "",
			"remember::new() panics, fix zebra", "remember: true\ntimeout: 5\n\nwhy, zebra?", "remember: false # zebra", "remember:\n  zebra: 3", "remember: 30d\r\nzebra: x",
			"<task-notification>\nremember: zebra", "<system-reminder>x</system-reminder>remember: zebra", "Stop hook feedback:\nremember: zebra",
			"<ide_selection></ide_selection>\nremember: zebra</ide_selection>\nFix it",
		} {
			m.expectSilence(prompt, m.say(hostName, prompt))
		}
		m.plugin("step", object{"messages": []object{{"source": object{"kind": "plugin:other"}, "content": []object{{"text": "remember: zebra"}}}}})
		m.hook("claude", "PreToolUse", object{"tool_name": "WebFetch", "tool_input": object{"prompt": "remember: zebra"}})
		m.expect("the state", m.stored(), "!zebra")
	})
}

func TestAnEditorsContextDoesNotHideALesson(t *testing.T) {
	m := newMachine(t)
	for hostName, context := range map[string]string{
		"claude": "<ide_opened_file>The user opened a.ts</ide_opened_file>\n",
		"codex":  "# Context from my IDE setup:\n\n## Active file: a.ts\n\n## My request for Codex:\n",
	} {
		m.expect(hostName, m.say(hostName, context+"remember: use pnpm\n"), "remembered for this project")
		if n := m.takeNote(); n.Text != "use pnpm" || n.ByAgent {
			t.Errorf("%s: got %+v", hostName, n)
		}
	}
}

func TestALessonInARefusalSaysThatItIsNotStored(t *testing.T) {
	m := newMachine(t)
	refuse := func(reason string) string {
		result := "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n" + reason
		return m.hook("claude", "PostToolBatch", object{"tool_calls": []object{{"tool_name": "Bash", "tool_response": result}}})
	}
	m.expect("a lesson", gjson.Get(refuse("remember: zebra"), "systemMessage").Str, "nothing was stored", "as a prompt")
	m.expectSilence("another reason", refuse("use zebra"))
	m.expect("the state", m.stored(), "!zebra")
}

func TestQueuedMessagesAreJudgedOneByOne(t *testing.T) {
	m := newMachine(t)
	m.plugin("step", object{"messages": typed("Fix it", "remember: use pnpm", "And then this")})
	if n := m.takeNote(); n.Text != "use pnpm" {
		t.Errorf("got %q", n.Text)
	}
}

func TestALessonThatIsNotStoredSaysWhy(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		m.expect("empty", m.say(hostName, "remember:  \n"), "nothing was stored", "empty")
		m.expect("long", m.say(hostName, "remember: "+strings.Repeat("zebra ", 3000)), "nothing was stored", "16 KB")
		m.set(object{"enabled": false})
		m.expect("off", m.say(hostName, "remember: zebra"), "nothing was stored", "enabled=true")
		m.expectSilence("another prompt while off", m.say(hostName, "zebra"))
		m.set(object{"ignoreProjects": []string{m.project}, "language": "zh"})
		m.expect("ignored", m.say(hostName, "remember: zebra"), "未保存", "ignoreProjects")
		m.expect("the state", m.stored(), "!zebra")
	})
}

func TestALessonIsMaskedBeforeItIsSpooled(t *testing.T) {
	m := newMachine(t)
	const secret = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	m.expect("the answer", m.say("claude", "remember: ghp_"+secret+" is the token"), "retro forget redacted-is-the-token-", "was masked")
	m.expect("the state", strings.ToLower(m.stored()), "is the token", "!"+strings.ToLower(secret))
}

func TestAnAgentsLessonIsOnlyProposed(t *testing.T) {
	const prompt = "remember: use pnpm"
	startedWith := func(hostName, name, value string) func(*machine) string {
		return func(m *machine) string {
			m.Setenv(name, value)
			return m.say(hostName, prompt)
		}
	}
	for what, send := range map[string]func(*machine) string{
		"Claude Code in Codex": startedWith("claude", "CODEX_THREAD_ID", "1"),
		"an agent's AI_AGENT":  startedWith("claude", "AI_AGENT", "claude-code_2_agent"),
		"Codex in Claude Code": startedWith("codex", "CLAUDECODE", "1"),
		"OpenCode in OpenCode": startedWith("opencode", "RETRO_AGENT_SHELL", "1"),
		"DSH in OpenCode":      startedWith("dsh", "OPENCODE", "1"),
		"DSH in DSH":           startedWith("dsh", "DSH_SHELL", "1"),
		"a subagent's prompt": func(m *machine) string {
			return m.hook("codex", "UserPromptSubmit", object{"agent_id": "a", "prompt": prompt})
		},
		"a scheduled prompt": func(m *machine) string {
			m.hook("claude", "PreToolUse", object{"tool_name": "CronCreate", "tool_input": object{"prompt": prompt}})
			return m.say("claude", prompt)
		},
	} {
		t.Run(what, func(t *testing.T) {
			m := newMachine(t)
			m.expect("the answer", send(m), "only proposed")
			m.expectSilence("the next session", m.hook("claude", "SessionStart", object{"session_id": "next"}))
			if !m.takeNote().ByAgent {
				t.Error("it is credited to a person")
			}
		})
	}
}

func TestClaudeCodesMarksForItsHooksShowNoAgent(t *testing.T) {
	m := newMachine(t)
	t.Setenv("CLAUDECODE", "1")
	t.Setenv("CLAUDE_CODE_SESSION_ID", "s")
	t.Setenv("AI_AGENT", "claude-code_2-1-358_harness")
	m.expect("the answer", m.say("claude", "remember: use pnpm"), "remembered")
}

func TestTheNextSessionDoesNotWaitForTheLearner(t *testing.T) {
	m := newMachine(t)
	m.say("claude", "remember: use pnpm")
	m.expect("the digest", m.hook("codex", "SessionStart", object{"session_id": "next"}), "Lessons from earlier", "- use pnpm")
	m.expectSilence("another project", m.hook("codex", "SessionStart", object{"session_id": "other", "cwd": t.TempDir()}))
}

func TestALongLessonComesWithItsPathBeforeItIsLearned(t *testing.T) {
	m := newMachine(t)
	m.say("claude", "remember: "+strings.Repeat("Mind the zebra. ", 120))
	m.expect("the digest", m.hook("codex", "SessionStart", object{"session_id": "next"}), "Mind the zebra.", spool.Notes(m.root)[0].Name, skill.MainFile)
}

func TestTheConfirmationPromisesNoDigestThatHasNoRoom(t *testing.T) {
	inEveryHost(t, func(m *machine, hostName string) {
		m.set(object{"promptBudget": 0})
		m.expect("the answer", m.say(hostName, "remember: use pnpm"), "promptBudget", "retro forget", "!from the next session")
	})
}
