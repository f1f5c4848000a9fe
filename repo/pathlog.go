package repo

import (
	"errors"
	"strings"
	"time"

	"github.com/retro/retro/internal/words"
)

// WorkTree is the top of a person's own checkout. Only their git reads it, whatever its format.
type WorkTree string

// ErrShallow means that the history which was asked for was not cloned.
var ErrShallow = words.Error("repo.clone-shallow-run-git")

func (w WorkTree) git(verb string, args ...string) (string, error) {
	out, _, err := Git{Dir: string(w)}.run(briefly, append([]string{"--git-dir=.git", "--literal-pathspecs", verb}, args...)...)
	if failed := (*GitError)(nil); errors.As(err, &failed) {
		failed.Verb = verb
	}
	return out, err
}

// Changes lists the commits of the current branch that changed a path since some time, newest first.
// If they reach the cut of a shallow clone, they come with ErrShallow.
func (w WorkTree) Changes(path string, since time.Time) (commits []string, err error) {
	out, err := w.git("rev-list", "--ignore-missing", "--topo-order", "--parents", "--since="+since.Format(time.RFC3339), "HEAD", "--", path)
	for line := range strings.Lines(out) {
		commits = append(commits, strings.Fields(line)[0])
	}
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	if shallow, _ := w.git("rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		if parents, _ := w.git("rev-parse", commits[len(commits)-1]+"^@"); parents == "" {
			return commits, ErrShallow
		}
	}
	return commits, nil
}

// FilesAt returns the files that a commit has at or below a path, by their paths from the top.
func (w WorkTree) FilesAt(commit, path string) (map[string][]byte, error) {
	out, err := w.git("ls-tree", "-r", "-z", commit, "--", path)
	files := map[string][]byte{}
	for entry := range strings.SplitSeq(out, "\x00") {
		about, file, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && strings.HasPrefix(fields[0], "100") {
			data, err := w.git("cat-file", "blob", fields[2])
			if err != nil {
				return nil, err
			}
			files[file] = []byte(data)
		}
	}
	return files, err
}

// Ignored lists the files at or below the paths that are not tracked, and that "git add" passes over.
func (w WorkTree) Ignored(paths ...string) ([]string, error) {
	out, err := w.git("ls-files", append([]string{"-z", "--others", "--ignored", "--exclude-standard", "--"}, paths...)...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}
