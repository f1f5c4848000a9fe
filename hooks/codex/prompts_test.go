package codex

import (
	"slices"
	"testing"

	"github.com/retro/retro/hooks/host/hosttest"
)

func TestOnlyWhatAPersonTypedIsAPrompt(t *testing.T) {
	got := hosttest.Prompts(Host.Sessions.Format, `
{"type":"session_meta","payload":{"id":"s","cwd":"/app"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"# AGENTS.md instructions for /app\n\nBe brief."},{"text":"<environment_context>\n</environment_context>"}]}}
{"type":"response_item","payload":{"type":"message","role":"developer","content":[{"text":"a hook's context"}]}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"Add it"}]}}
{"type":"event_msg","payload":{"type":"user_message","message":"Add it"}}
{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"text":"Added with npm."}]}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"go on"}],"internal_chat_message_metadata_passthrough":{"content_item_kinds":["hooks.prompt"]}}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"# Context from my IDE setup:\n\n## Active selection of the file:\nconst a = 1\n\n## My request for Codex:\nuse pnpm\n"}],"internal_chat_message_metadata_passthrough":{"content_item_kinds":["user.text"]}}}`)
	if want := []string{"opens Add it", "opens use pnpm < Added with npm."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
