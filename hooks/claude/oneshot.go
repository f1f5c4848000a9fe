package claude

import (
	"cmp"
	"context"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
)

var oneShot = host.OneShot{
	Adds: "about 2 KB on itself and its surroundings: the date, your system and shell, and the path of an empty folder",
	Prepare: func(_ context.Context, w host.Workspace) (host.Invocation, error) {
		return host.Invocation{
			// Not --bare, which ignores a subscription's login.
			Args: []string{
				"-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
				"--system-prompt", w.System, "--output-format", "json",
			},
			Env: []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"}, // or @path uploads the file
		}, nil
	},
	Answer: resultIn,
}

func resultIn(output []byte) ([]byte, error) {
	result := gjson.ParseBytes(output)
	if result.IsArray() { // with the setting "verbose", every message is printed
		result = result.Get(`#(type=="result")`)
	}
	if result.Get("is_error").Bool() { // a failed login still has the subtype "success"
		return nil, errors.New(cmp.Or(result.Get("result").Str, result.Get("subtype").Str))
	}
	if said := result.Get("result"); said.Exists() {
		return []byte(said.Str), nil
	}
	return output, nil
}
