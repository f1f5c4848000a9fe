package hostskills

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// dotfiles asks a person's repositories what they track, once for each folder of skills.
type dotfiles struct {
	answers map[string][]answer
}

type answer struct {
	repository string
	tracked    []string
	err        error
}

func (d *dotfiles) claim(dir string) words.Text {
	parent := filepath.Dir(dir)
	if d.answers == nil {
		d.answers = map[string][]answer{}
	}
	if _, asked := d.answers[parent]; !asked {
		d.answers[parent] = askRepositories(parent)
	}
	for _, a := range d.answers[parent] {
		if a.err != nil {
			return words.Of("hostskills.repository-may-track-cannot", a.repository, a.err)
		} else if slices.ContainsFunc(a.tracked, func(path string) bool { return files.Within(dir, path) }) {
			return words.Of("hostskills.repository-tracks", a.repository)
		}
	}
	if source := chezmoiSource(dir); source != "" {
		return words.Of("hostskills.chezmoi-manages-from", source)
	}
	return words.Text{}
}

func askRepositories(dir string) (answers []answer) {
	ask := func(repository, gitDir, workTree string) {
		tracked, err := repo.Git{Dir: gitDir}.TrackedBelow(workTree, dir)
		answers = append(answers, answer{repository, tracked, err})
	}
	if top := files.CheckoutAround(dir); top != "" {
		ask(top, filepath.Join(top, ".git"), top)
	}
	if userHome := files.Real(home.Expand("~")); files.Within(userHome, dir) {
		for _, gitDir := range repositoriesOfHome(userHome) {
			ask(gitDir, gitDir, userHome)
		}
	}
	return answers
}

// repositoriesOfHome finds those that lie apart and have the home folder as their work tree: yadm's, vcsh's, or one such as ~/.dotfiles.
func repositoriesOfHome(userHome string) (gitDirs []string) {
	config := xdg("XDG_CONFIG_HOME", ".config")
	for _, dir := range []string{userHome, config, filepath.Join(xdg("XDG_DATA_HOME", ".local/share"), "yadm"), filepath.Join(config, "vcsh", "repo.d")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			gitDir := filepath.Join(dir, entry.Name())
			// Only a repository that has a work tree has an index.
			if entry.Name() != ".git" && files.Exists(filepath.Join(gitDir, "index")) && files.Exists(filepath.Join(gitDir, "HEAD")) {
				gitDirs = append(gitDirs, gitDir)
			}
		}
	}
	return gitDirs
}

// chezmoiSource returns the folder from which chezmoi writes dir, or "". Its names carry attributes, as in private_dot_claude.
func chezmoiSource(dir string) string {
	source := filepath.Join(xdg("XDG_DATA_HOME", ".local/share"), "chezmoi")
	subfolder, _ := os.ReadFile(filepath.Join(source, ".chezmoiroot"))
	source = filepath.Join(source, strings.TrimSpace(string(subfolder)))
	relative, _ := filepath.Rel(files.Real(home.Expand("~")), dir)
	for name := range strings.SplitSeq(relative, string(filepath.Separator)) {
		entries, _ := os.ReadDir(source)
		at := slices.IndexFunc(entries, func(entry os.DirEntry) bool {
			bare := pattern.Get(`^(external_)?(exact_)?(private_)?(readonly_)?`).ReplaceAllString(entry.Name(), "")
			return bare == name || name != "" && name[0] == '.' && bare == "dot_"+name[1:]
		})
		if at < 0 {
			return ""
		}
		source = filepath.Join(source, entries[at].Name())
	}
	return source
}
