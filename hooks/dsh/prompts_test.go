package dsh

import (
	"slices"
	"testing"

	"github.com/retro/retro/hooks/host/hosttest"
)

func TestOnlyWhatAPersonTypedIsAPrompt(t *testing.T) {
	got := hosttest.Prompts(Host.Sessions.Format, `
{"type":"session","id":"s","createdAt":1,"cwd":"/app","isSeeded":true}
{"type":"user/message","seq":1,"data":{"content":[{"type":"text","text":"the parent's"}],"source":{"kind":"user"}}}
{"type":"session/end-seed","seq":2,"data":{"inherited":true}}
{"type":"user/message","seq":3,"data":{"content":[{"type":"text","text":"Current runtime context."}],"source":{"kind":"plugin"}}}
{"type":"assistant/message","seq":4,"data":{"message":{"content":[{"type":"reasoning","text":"hm"},{"type":"text","text":"Added with npm."}]}}}
{"type":"user/message","seq":5,"data":{"content":[{"type":"text","text":"use pnpm"}],"source":{"kind":"user"}}}`)
	if want := []string{"opens use pnpm < Added with npm."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
