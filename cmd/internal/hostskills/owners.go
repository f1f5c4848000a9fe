package hostskills

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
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

// claim says why the folder must stay where it is, if it must.
func (o *owners) claim(dir, main string) words.Text {
	for _, claim := range []func(string) words.Text{o.byHost, o.byLinkedFolder, o.byProject, o.dotfiles.claim} {
		if why := claim(dir); !why.IsZero() {
			return why
		}
	}
	if target, err := os.Readlink(main); err == nil {
		return words.Of("hostskills.its-is-a-link-to", skill.MainFile, target)
	}
	return o.byInstaller(dir, main)
}

func (o *owners) byHost(dir string) words.Text {
	folder := o.folders.around(dir)
	if folder == nil {
		for _, h := range hooks.Hosts {
			if files.Within(files.Real(h.Dir()), dir) {
				return words.Of("hostskills.manages", h.Title)
			}
		}
		return words.Text{}
	}
	for ; dir != folder.Path; dir = filepath.Dir(dir) {
		switch {
		case files.Exists(filepath.Join(dir, ".codex-system-skills.marker")) || dir == filepath.Join(folder.Path, ".system"):
			return words.Of("hostskills.one-codex-own")
		case files.Exists(filepath.Join(dir, ".claude-plugin", "plugin.json")) || files.Exists(filepath.Join(dir, ".codex-plugin", "plugin.json")):
			return words.Of("hostskills.belongs-plugin")
		case filepath.Base(dir)[0] == '.':
			return words.Of("hostskills.lies-hidden-folder-some")
		}
	}
	return words.Text{}
}

// byLinkedFolder is for a host's folder that really lies elsewhere, such as among dotfiles or on a drive that other machines share.
func (o *owners) byLinkedFolder(dir string) words.Text {
	folder := o.folders.around(dir)
	if folder == nil {
		return words.Text{}
	}
	isOwnFolder := func(spelling string) bool {
		leadsIntoCheckout := files.IsLink(filepath.Dir(spelling)) && files.CheckoutAround(folder.Path) != ""
		return !files.IsLink(spelling) && !leadsIntoCheckout
	}
	if slices.ContainsFunc(folder.Spellings, isOwnFolder) {
		return words.Text{}
	}
	return words.Of("hostskills.linked", folder.Spellings[0], folder.Path)
}

func (o *owners) byProject(dir string) words.Text {
	if top := o.folders.CheckoutOf(dir); top != "" {
		return words.Of("hostskills.belongs-project-retro-add", top)
	}
	return words.Text{}
}

// installerMarks are the files that skill installers leave in a folder, to update it by.
var installerMarks = []struct{ file, installer string }{
	{".openskills.json", "openskills"},
	{".clawhub/origin.json", "clawhub"},
	{".clawdhub/origin.json", "clawhub"},
}

func (o *owners) byInstaller(dir, main string) words.Text {
	for _, mark := range installerMarks {
		if files.Exists(filepath.Join(dir, mark.file)) {
			return words.Of("hostskills.installed-shows", mark.installer, mark.file)
		}
	}
	header := headerOf(main)
	if header.Metadata["github-tree-sha"] != "" {
		return words.Of("hostskills.gh-skill-installed-metadata")
	}
	for _, lock := range lockFilesFor(dir) {
		for _, name := range []string{filepath.Base(dir), header.Name} {
			if o.locked(lock)[name] != nil && !isNamesakeOfInstalled(main, name) {
				return words.Of("hostskills.skill-installer-manages-lists", lock)
			}
		}
	}
	return words.Text{}
}

// isNamesakeOfInstalled reports whether a lock file's entry stands for another skill. It gives only a name,
// but an installer that has a copy in the shared folder gives each host the same.
func isNamesakeOfInstalled(main, name string) bool {
	installed, err := files.ReadLimited(filepath.Join(host.SharedSkillsDir(), name, skill.MainFile), skill.MaxFileBytes)
	own, _ := files.ReadLimited(main, skill.MaxFileBytes)
	return err == nil && !bytes.Equal(own, installed)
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
