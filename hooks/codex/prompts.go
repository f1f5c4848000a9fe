package codex

import (
	"cmp"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/text"
)

// listen reads the talk in a message. Every version writes these, while its events differ.
func (r *reader) listen(message gjson.Result) {
	content := message.Get("content")
	switch message.Get("role").Str {
	case "assistant":
		r.talk.AgentSaid(content)
	case "user":
		kinds := message.Get("internal_chat_message_metadata_passthrough.content_item_kinds")
		if isHosts := kinds.IsArray() && !kinds.Get(`#(%"user.*")`).Exists(); isHosts {
			return
		}
		id := cmp.Or(jsonl.String(message, "id"), text.Hash(16, r.place.Session, r.place.Turn, fmt.Sprint(r.place.Time), content.Raw))
		r.talk.UserSaid(host.Prompt{Place: r.place, ID: id, Start: cmp.Or(r.start, r.cwd), Origin: r.origin, Cwd: r.cwd, Headless: r.headless}, content)
	}
}
