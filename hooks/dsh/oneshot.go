package dsh

import (
	"context"
	"encoding/json"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/templates"
)

var oneShot = host.OneShot{Adds: "nothing", Prepare: prepareOneShot}

// prepareOneShot puts a plugin that calls the model directly in the place of the headless agent, which has tools and keeps a log.
func prepareOneShot(_ context.Context, w host.Workspace) (host.Invocation, error) {
	source, _ := templates.Files.ReadFile("distill/dsh-one-shot.js") // built in
	module, err := w.Write("one-shot.mjs", source)
	if err != nil {
		return host.Invocation{}, err
	}
	type entry = map[string]any
	yaml, _ := json.Marshal([]entry{ // JSON is YAML too
		{"id": "headless-runner", "disabled": true},
		{"id": pluginName, "disabled": true},
		{"insert": []entry{{"id": "retro-one-shot", "name": module, "config": entry{"system": w.System}}}},
	})
	patch, err := w.Write("one-shot.yml", yaml)
	return host.Invocation{Args: []string{"--profile", "headless", "--patch", patch, "unused"}}, err
}
