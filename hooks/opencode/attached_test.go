package opencode

import (
	"slices"
	"testing"

	"github.com/retro/retro/hooks/host"
)

func TestAPromptCarriesWhatWasAttached(t *testing.T) {
	const note = "Note: The user selected #1 from /app/b.md"
	var got []string
	reader := Host.Sessions.Format.Reader(host.Sink{Call: func(host.Call) {}, Prompt: func(p host.Prompt) { got = slices.Concat(p.Attached.Paths, p.Attached.Texts) }})
	reader.Line(export("", message("u", "user", 110, "", said("explain"),
		`{"type":"file","filename":"a.md","source":{"type":"file","path":"docs/a.md"}}`, `{"type":"text","synthetic":true,"text":"`+note+`\nits text"}`)))
	reader.End()
	if !slices.Equal(got, []string{"docs/a.md", note}) {
		t.Errorf("got %q", got)
	}
}
