package hostskills

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
)

// owners finds out who, besides the person, manages a skill's folder. That tool would undo a move, or break on it.
type owners struct {
	folders  Folders
	dotfiles dotfiles
	locks    map[string]map[string]json.RawMessage // the skills in each lock file that was read
}

func newOwners(folders Folders) *owners {
	return &owners{folders: folders, locks: map[string]map[string]json.RawMessage{}}
}

// claim says why the folder must stay where it is, or "".
func (o *owners) claim(dir, main string) string {
	for _, claim := range []func(string) string{o.byHost, o.byLinkedFolder, o.byProject, o.dotfiles.claim} {
		if why := claim(dir); why != "" {
			return why
		}
	}
	if target, err := os.Readlink(main); err == nil {
		return fmt.Sprintf("its %s is a link to %s", skill.MainFile, target)
	}
	return o.byInstaller(dir, main)
}

func (o *owners) byHost(dir string) string {
	folder := o.folders.around(dir)
	if folder == nil {
		for _, h := range hooks.Hosts {
			if files.Within(files.Real(h.Dir()), dir) {
				return h.Title + " manages it"
			}
		}
		return ""
	}
	for ; dir != folder.Path; dir = filepath.Dir(dir) {
		switch {
		case files.Exists(filepath.Join(dir, ".codex-system-skills.marker")) || dir == filepath.Join(folder.Path, ".system"):
			return "it is one of Codex's own"
		case files.Exists(filepath.Join(dir, ".claude-plugin", "plugin.json")) || files.Exists(filepath.Join(dir, ".codex-plugin", "plugin.json")):
			return "it belongs to a plugin"
		case filepath.Base(dir)[0] == '.':
			return "it lies in a hidden folder, which some tool may manage"
		}
	}
	return ""
}

// byLinkedFolder is for a host's folder that really lies elsewhere, such as among dotfiles or on a drive that other machines share.
func (o *owners) byLinkedFolder(dir string) string {
	folder := o.folders.around(dir)
	if folder == nil {
		return ""
	}
	isOwnFolder := func(spelling string) bool {
		leadsIntoCheckout := files.IsLink(filepath.Dir(spelling)) && files.CheckoutAround(folder.Path) != ""
		return !files.IsLink(spelling) && !leadsIntoCheckout
	}
	if slices.ContainsFunc(folder.Spellings, isOwnFolder) {
		return ""
	}
	return fmt.Sprintf("%s is linked to %s", folder.Spellings[0], folder.Path)
}

func (o *owners) byProject(dir string) string {
	if top := o.folders.CheckoutOf(dir); top != "" {
		return fmt.Sprintf("it belongs to the project in %s; \"retro add\" takes a copy for that project", top)
	}
	return ""
}

// installerMarks are the files that skill installers leave in a folder, to update it by.
var installerMarks = []struct{ file, installer string }{
	{".openskills.json", "openskills"},
	{".clawhub/origin.json", "clawhub"},
	{".clawdhub/origin.json", "clawhub"},
}

func (o *owners) byInstaller(dir, main string) string {
	for _, mark := range installerMarks {
		if files.Exists(filepath.Join(dir, mark.file)) {
			return fmt.Sprintf("%s installed it, as its %s shows", mark.installer, mark.file)
		}
	}
	header := headerOf(main)
	if header.Metadata["github-tree-sha"] != "" {
		return `"gh skill" installed it, as its metadata shows`
	}
	for _, lock := range lockFilesFor(dir) {
		if locked := o.locked(lock); locked[filepath.Base(dir)] != nil || locked[header.Name] != nil {
			return "a skill installer manages it: " + lock + " lists it"
		}
	}
	return ""
}

// lockFilesFor lists where "npx skills" and its like record what they installed, into any host's folder.
func lockFilesFor(dir string) []string {
	above := filepath.Dir(filepath.Dir(dir))
	return []string{
		home.Expand("~/.agents/.skill-lock.json"),
		filepath.Join(xdg("XDG_STATE_HOME", ".local/state"), "skills", ".skill-lock.json"),
		filepath.Join(above, ".skill-lock.json"),
		filepath.Join(filepath.Dir(above), "skills-lock.json"),
	}
}

func xdg(variable, usual string) string { return home.Expand(cmp.Or(os.Getenv(variable), "~/"+usual)) }

func (o *owners) locked(file string) map[string]json.RawMessage {
	if _, wasRead := o.locks[file]; !wasRead {
		var lock struct{ Skills map[string]json.RawMessage }
		_ = files.ReadJSON(file, &lock) // its installer starts afresh from one that does not parse
		o.locks[file] = lock.Skills
	}
	return o.locks[file]
}
