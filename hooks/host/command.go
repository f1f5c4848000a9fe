package host

import (
	"strings"

	"github.com/retro/retro/internal/event"
)

// This file holds the protocol of command hooks that Claude Code began and Codex follows.
// They differ in how they report finished calls, which each adds itself.

// HookName returns the host's own name for the event.
func (m Message) HookName() string { return m["hook_event_name"].Str }

// DecodeHook translates what the hosts with command hooks have in common.
func DecodeHook(m Message, tools *Tools) Event {
	cwd := m["cwd"].Str
	e := Event{Place: event.Place{Session: m["session_id"].Str, Agent: m["agent_id"].Str}, Start: cwd, Cwd: cwd}
	switch m.HookName() {
	case "SessionStart":
		switch m["source"].Str {
		case "resume":
			e.Kind = SessionResumed
		case "fork":
			e.Kind, e.Fork = SessionResumed, &Fork{}
		case "compact":
			e.Kind = ContextRebuilt
		default:
			e.Kind = SessionStarted
		}
	case "SubagentStart":
		e.Kind = SubagentStarted
	case "UserPromptSubmit":
		e.Kind, e.Prompt = Prompted, withoutEditorContext(m["prompt"].Str)
		e.Messages = []string{e.Prompt}
	case "UserPromptExpansion":
		e.Kind, e.Skill = SkillInvoked, m["command_name"].Str
	case "PreToolUse":
		e.Kind, e.Starting = CallStarting, tools.Call(m["tool_name"].Str, m["tool_input"], cwd)
		e.Arguments = m["tool_input"].Raw
	case "PostToolUse", "PostToolUseFailure", "PostToolBatch":
		e.Kind = CallsFinished
	case "Stop", "SubagentStop":
		e.Kind = TurnEnding
		if wasSentBack := m["stop_hook_active"].Bool(); wasSentBack {
			e.Kind = TurnEnded
		}
	case "StopFailure", "Interrupt", "SessionEnd":
		e.Kind = TurnEnded
	}
	return e
}

type hookAnswer struct {
	Specific *hookOutput `json:"hookSpecificOutput,omitempty"`
	News     string      `json:"systemMessage,omitempty"`
	Decision string      `json:"decision,omitempty"`
	Reason   string      `json:"reason,omitempty"`
}

type hookOutput struct {
	Context  string `json:"additionalContext,omitempty"`
	HookName string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Reload   bool   `json:"reloadSkills,omitempty"`
}

// EncodeHook returns what a command hook prints.
func EncodeHook(m Message, r Reply) any {
	r.ListSkillsAgain = false
	return EncodeReloadingHook(m, r)
}

// EncodeReloadingHook is EncodeHook for a host that can be asked to list its skills again.
func EncodeReloadingHook(m Message, r Reply) any {
	output := hookOutput{HookName: m.HookName(), Context: fitted(r), Reload: r.ListSkillsAgain}
	if r.Denial != "" {
		output.Decision, output.Reason = "deny", r.Denial
	}
	switch {
	case r.Denial != "" && strings.HasPrefix(m.HookName(), "UserPrompt"): // what is blocked is the prompt, and the user sees why
		return hookAnswer{Decision: "block", Reason: r.Denial}
	case r.SendBack != "": // what is blocked is the stop
		return hookAnswer{Decision: "block", Reason: r.SendBack}
	case output.Context != "" || output.Decision != "" || output.Reload:
		return hookAnswer{Specific: &output, News: r.News}
	case r.News != "":
		return hookAnswer{News: r.News}
	}
	return nil
}

// MaxContext is what both hosts pass on whole, counted in bytes as Codex does.
const MaxContext = 10000

// fitted joins what is meant for the model. What is too long loses lines from the end of its first part, which is the digest.
func fitted(r Reply) string {
	parts := append([]string{r.Digest}, r.Context...)
	for len(parts) > 0 {
		if parts[0] == "" {
			parts = parts[1:]
		} else if joined := strings.Join(parts, "\n\n"); len(joined) <= MaxContext {
			return joined
		} else {
			parts[0] = parts[0][:max(strings.LastIndexByte(parts[0], '\n'), 0)]
		}
	}
	return ""
}
