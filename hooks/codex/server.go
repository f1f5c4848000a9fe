package codex

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/words"
)

const marker = `# Added by "retro install"; "retro uninstall" removes it.`

var serverKey = []string{"mcp_servers", "retro"}

type config struct {
	Servers map[string]struct {
		Command, URL string
		Args         []string
	} `toml:"mcp_servers"`
}

// withServer returns config.toml with retro's MCP server, or without it.
func withServer(p *setup.Plan, path, content string) (string, error) {
	var parsed config
	if err := toml.Unmarshal([]byte(content), &parsed); err != nil {
		return "", words.Error("codex.not-valid-toml", err)
	}
	server, tables := parsed.Servers["retro"], serverTables(content)
	present := server.Command != "" || server.URL != "" // its sub-tables alone do not count
	own := slices.IndexFunc(tables, func(t table) bool { return !t.isSubTable })
	inline := inlineServers(content)
	settings := inline.settings
	if own >= 0 {
		settings = tables[own].settings
	}
	switch {
	case !present && p.Remove:
		return content, nil
	case !present && inline.opening > 0:
		return checked(inline.addTo(content, serverSettings(p)))
	case !present:
		return checked(withTable(p, content))
	case settings == nil || !setup.IsOurServer(server.Args):
		p.LeaveForeignServer(path)
		return content, nil
	case p.Remove && own < 0:
		return inline.cutFrom(content), nil
	case p.Remove: // its sub-tables too, since Codex refuses to start with a server that has settings and no command
		for _, t := range slices.Backward(tables) {
			content = t.cutFrom(content)
		}
		return content, nil
	}
	for _, s := range slices.Backward(settings) { // whatever else the user has set stays
		if s.name == "command" && server.Command != p.Program {
			content = content[:s.start] + setting(s.name, p.Program) + content[s.end:]
		} else if s.name == "args" && !slices.Equal(server.Args, p.Args("mcp")) {
			content = content[:s.start] + setting(s.name, p.Args("mcp")) + content[s.end:]
		}
	}
	return content, nil
}

// setting relies on JSON strings and lists being valid TOML.
func setting(name string, value any) string { return name + " = " + setup.Inline(value) }

func serverSettings(p *setup.Plan) []string {
	return []string{setting("command", p.Program), setting("args", p.Args("mcp")), setting("default_tools_approval_mode", "approve")}
}

// withTable appends the server's table. It has no end marker, because Codex puts its own tables in front of a trailing comment.
func withTable(p *setup.Plan, content string) string {
	newline := "\n"
	if strings.Contains(content, "\r\n") {
		newline = "\r\n"
	}
	return content + strings.Join(append([]string{"", marker, "[mcp_servers.retro]"}, serverSettings(p)...), newline) + newline
}

func checked(content string) (string, error) {
	if err := toml.Unmarshal([]byte(content), &config{}); err != nil {
		return "", words.Error("codex.mcp-servers-retro-table", err)
	}
	return content, nil
}

// span is a named part of a file.
type span struct {
	name       string
	start, end int
}

func spanOf(name string, node *unstable.Node) span {
	return span{name, int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

// table runs from the start of its header's line to the end of its last setting's.
type table struct {
	start, end int
	isSubTable bool
	settings   []span
}

// serverTables finds the tables of the server "retro" in valid TOML. Only a parser can tell them from the lines of a string.
func serverTables(content string) (tables []table) {
	var parser unstable.Parser
	isInside := false
	for parser.Reset([]byte(content)); parser.NextExpression(); {
		node := parser.Expression()
		var key []string
		keyAt := 0
		for parts := node.Key(); parts.Next(); {
			key, keyAt = append(key, string(parts.Node().Data)), int(parts.Node().Raw.Offset)
		}
		if node.Kind != unstable.KeyValue {
			if isInside = len(key) >= len(serverKey) && slices.Equal(key[:len(serverKey)], serverKey); isInside {
				lineStart := strings.LastIndexByte(content[:keyAt], '\n') + 1
				tables = append(tables, table{start: lineStart, end: lineEnd(content, keyAt), isSubTable: len(key) > len(serverKey)})
			}
		} else if isInside {
			t, s := &tables[len(tables)-1], spanOf(strings.Join(key, "."), node)
			t.settings, t.end = append(t.settings, s), lineEnd(content, s.end)
		}
	}
	return tables
}

func lineEnd(content string, offset int) int {
	if at := strings.IndexByte(content[offset:], '\n'); at >= 0 {
		return offset + at + 1
	}
	return len(content)
}

// cutFrom takes the table out, with retro's marker and the line break that came with it.
func (t table) cutFrom(content string) string {
	withoutBreak := func(s string) string { return strings.TrimSuffix(strings.TrimSuffix(s, "\n"), "\r") }
	before, after := content[:t.start], content[t.end:]
	unmarked, isMarked := strings.CutSuffix(withoutBreak(before), marker)
	if isMarked {
		before = unmarked
	}
	shorter := withoutBreak(before)
	followsBlankLine := shorter == "" || strings.HasSuffix(shorter, "\n")
	if followsBlankLine || isMarked && after == "" {
		before = shorter
	}
	return before + after
}
