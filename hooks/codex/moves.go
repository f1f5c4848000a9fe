package codex

import (
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/pattern"
)

// withDecisionsMoved returns config.toml with each hook's state at the place that the plan gives that hook.
// Codex keeps trust by place, so it would silently skip a hook of the user's that moves up when one of retro's goes.
func withDecisionsMoved(p *setup.Plan, content string) string {
	for _, key := range slices.Backward(stateKeys(content)) {
		parts := pattern.Get(`(?s)^(.+)(:[a-z_]+:\d+:\d+)$`).FindStringSubmatch(key.name)
		if parts == nil {
			continue
		}
		file, place := parts[1], parts[2]
		if to, isMoved := movesIn(p.ChangeTo(file))[place]; isMoved {
			content = content[:key.start] + setup.Inline(file+to) + content[key.end:]
		}
	}
	return content
}

// movesIn maps old places to new ones. A state that is in the way takes a place that was left, so none is made or lost.
func movesIn(change *setup.FileEdit) map[string]string {
	if change == nil {
		return nil
	}
	before, after := setup.UsersHooks(change.Before, name), setup.UsersHooks(change.After, name)
	moves, origins := map[string]string{}, map[string]string{}
	for i := range min(len(before), len(after)) {
		if from, to := placeOf(before[i]), placeOf(after[i]); from != to {
			moves[from], origins[to] = to, from
		}
	}
	for _, taken := range slices.Collect(maps.Values(moves)) {
		if moves[taken] != "" {
			continue
		}
		left := taken
		for origins[left] != "" {
			left = origins[left]
		}
		moves[taken] = left
	}
	return moves
}

// stateKeys finds the keys of the table hooks.state, be they in a header, dotted or inline.
func stateKeys(content string) (keys []span) {
	var visit func(node *unstable.Node, path []string) []string
	visit = func(node *unstable.Node, path []string) []string {
		for parts := node.Key(); parts.Next(); {
			part := parts.Node()
			if slices.Equal(path, []string{"hooks", "state"}) {
				keys = append(keys, spanOf(string(part.Data), part))
			}
			path = append(slices.Clip(path), string(part.Data))
		}
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for members := node.Value().Children(); members.Next(); {
				visit(members.Node(), path)
			}
		}
		return path
	}
	var parser unstable.Parser
	var header []string
	for parser.Reset([]byte(content)); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, header)
		} else {
			header = visit(node, nil)
		}
	}
	return keys
}
