package host

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/templates"
)

// This file holds what the hosts with a plugin have in common. The plugins' own share is in templates/relay.

// pluginAnswer is what a plugin should do.
type pluginAnswer struct {
	Digest   string   `json:"digest,omitempty"`
	Catalog  string   `json:"catalog,omitempty"`
	Messages []string `json:"messages,omitempty"`
	Guarded  bool     `json:"guarded,omitempty"`
	Deny     string   `json:"deny,omitempty"`

	ChecksFinish bool   `json:"checksFinish,omitempty"`
	SendBack     string `json:"sendBack,omitempty"`
}

// EncodePlugin returns the answer to a plugin's request.
func EncodePlugin(_ Message, r Reply) any {
	return pluginAnswer{Digest: r.Digest, Catalog: r.Catalog, Messages: r.Context, Guarded: r.Guarded, Deny: r.Denial, ChecksFinish: r.ChecksFinish, SendBack: r.SendBack}
}

// PluginOf is the plugin of the host with that name: its folder of templates, with the relay's files beside its own.
type PluginOf string

// PluginEntry is the file that a host loads.
const PluginEntry = "index.js"

// Folder is where it is installed.
func (name PluginOf) Folder(root home.Root) string { return root.Path(string(name) + "-plugin") }

func (name PluginOf) sources() map[string][]byte {
	sources := map[string][]byte{}
	for _, dir := range []string{"relay", string(name)} {
		entries, _ := fs.ReadDir(templates.Files, dir) // built in
		for _, entry := range entries {
			sources[entry.Name()], _ = templates.Files.ReadFile(path.Join(dir, entry.Name()))
		}
	}
	return sources
}

// Write plans its files, and the one that tells it how to start retro.
func (name PluginOf) Write(p *setup.Plan) {
	sources := name.sources()
	sources["launch.json"] = files.JSON(map[string]any{"program": p.Program, "root": p.Root})
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		p.WriteOwn(filepath.Join(name.Folder(p.Root), file), sources[file])
	}
}

// Outdated reports whether the installed plugin relays events in another way than this release's.
func (name PluginOf) Outdated(root home.Root) bool {
	installed, err := os.ReadFile(filepath.Join(name.Folder(root), PluginEntry))
	if err != nil {
		return false
	}
	current, _ := templates.Files.ReadFile(path.Join(string(name), PluginEntry)) // built in
	return !bytes.Equal(installed, current)
}
