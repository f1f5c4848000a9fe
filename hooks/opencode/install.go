package opencode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
)

const plugin = host.PluginOf(name)

// loaderOpening shows that a file is retro's.
const loaderOpening = "// Added by \"retro install\"."

// loader is the one file that OpenCode finds by itself. Each of its exports must be a function.
func loader(folder string, readable []string) []byte {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(folder, host.PluginEntry)), "/")
	address := url.URL{Scheme: "file", Path: path}
	folders, _ := json.Marshal(append([]string{}, readable...)) // plain data
	return fmt.Appendf(nil, "%s\nexport const Retro = async (opencode) => (await import(%q)).start(opencode, %s);\n", loaderOpening, address.String(), folders)
}

// plan edits none of the user's files: the plugin adds the tools, skills and permissions as OpenCode starts.
func plan(p *setup.Plan) error {
	folder, path := plugin.Folder(p.Root), filepath.Join(dir(), "plugins", "retro.js")
	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	isOurs := bytes.HasPrefix(existing, []byte(loaderOpening))
	switch {
	case p.Remove:
		if p.OwnDir = folder; isOurs {
			p.Changes = append(p.Changes, setup.Change{Path: path, Before: existing, WhollyOurs: true})
			p.OwnIfEmpty = append(p.OwnIfEmpty, filepath.Dir(path))
		}
	case len(existing) > 0 && !isOurs:
		return fmt.Errorf("%s is a plugin that retro did not write\nrename it and try again; nothing was changed", path)
	default:
		plugin.Write(p)
		if p.WriteOwn(path, loader(folder, p.Readable)); len(p.Changes) > 0 {
			p.Advise("restart OpenCode if it is running")
		}
	}
	return p.AddLearnSkill(skillsDir(), nil)
}
