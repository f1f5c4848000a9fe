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
	"github.com/retro/retro/internal/words"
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
	if !p.Remove {
		plugin.Write(p) // before the files that load it
	}
	err := p.EachHomeWith(setup.Home{Dir: dir(), Named: os.Getenv(configVariable) != "", Unlinked: true}, planHome)
	if p.Remove && len(p.Homes) == 0 {
		p.OwnDir = plugin.Folder(p.Root)
	} else if !p.Remove && len(p.Changes) > 0 {
		p.Advise(words.Of("opencode.restart-opencode-if-running"))
	}
	return err
}

func planHome(p *setup.Plan, h setup.Home) error {
	path := filepath.Join(h.Path("plugins"), "retro.js")
	if !p.IsFirstVisit(path) {
		return p.AddLearnSkill(h.SkillsDir())
	}
	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	isOurs := bytes.HasPrefix(existing, []byte(loaderOpening))
	switch {
	case p.Remove:
		if isOurs {
			p.Changes = append(p.Changes, setup.FileEdit{Path: path, Before: existing, WhollyOurs: true})
			p.OwnIfEmpty = append(p.OwnIfEmpty, filepath.Dir(path))
		}
	case len(existing) > 0 && !isOurs:
		return words.Error("opencode.plugin-retro-did-not", path)
	default:
		p.WriteOwn(path, loader(plugin.Folder(p.Root), p.Readable))
	}
	return p.AddLearnSkill(h.SkillsDir())
}
