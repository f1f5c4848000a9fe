package codex

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/retro/retro/internal/pattern"
)

// inlineTable is "mcp_servers = {…}", to which TOML lets no header add.
type inlineTable struct {
	opening   int // just after its brace, or 0 if the file has no such table
	hasOthers bool
	server    span   // the member "retro"
	settings  []span // of that
}

func keyOf(node *unstable.Node) string {
	var key []string
	for parts := node.Key(); parts.Next(); {
		key = append(key, string(parts.Node().Data))
	}
	return strings.Join(key, ".")
}

func isInlineTable(node *unstable.Node, key string) bool {
	return keyOf(node) == key && node.Value().Kind == unstable.InlineTable
}

func inlineServers(content string) (t inlineTable) {
	var parser unstable.Parser
	for parser.Reset([]byte(content)); parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue; {
		node := parser.Expression()
		if !isInlineTable(node, serverKey[0]) {
			continue
		}
		t.opening = int(node.Value().Raw.Offset) + 1
		for servers := node.Value().Children(); servers.Next(); {
			server := servers.Node()
			if !isInlineTable(server, serverKey[1]) {
				t.hasOthers = true
				continue
			}
			t.server = spanOf(serverKey[1], server)
			for settings := server.Value().Children(); settings.Next(); {
				t.settings = append(t.settings, spanOf(keyOf(settings.Node()), settings.Node()))
			}
		}
	}
	return t
}

// addTo puts the server first, where no comment or comma can be in its way.
func (t inlineTable) addTo(content string, settings []string) string {
	member := " " + serverKey[1] + " = { " + strings.Join(settings, ", ") + " }"
	if t.hasOthers {
		member += ","
	}
	return content[:t.opening] + member + content[t.opening:]
}

// cutFrom takes the server out with one comma: its own, or else the one before it on its line.
func (t inlineTable) cutFrom(content string) string {
	before, after := strings.TrimRight(content[:t.server.start], " \t"), content[t.server.end:]
	if comma := pattern.Get(`^(?:\s|#.*\n)*,`).FindString(after); comma != "" {
		return before + comma[:len(comma)-1] + after[len(comma):]
	}
	return strings.TrimSuffix(before, ",") + after
}
