package trigger

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// projectFile is a path inside a project, as its names from the top.
type projectFile struct {
	in        Project
	full      string
	names     []string
	foldsCase bool // as Windows does
	isGlob    bool // the shell expands it
}

func (f projectFile) isUnder(rule Rule) bool { return f.in.isUnder(rule) }

// projectFiles returns each of the paths as each project that holds it sees it. Relative ones start at dir.
func (c *Call) projectFiles(dir string, paths []string) (files []projectFile) {
	for _, name := range paths {
		full := resolve(dir, name)
		for _, p := range c.projectsAt(path.Dir(full)) {
			if file, isInside := fileUnder(p, full); isInside && p.Top != "" && name != "" {
				files = append(files, file)
			}
		}
	}
	return files
}

// filesOf is projectFiles for the paths that a run reads or writes.
func (c *Call) filesOf(r shell.Run, paths []string) (files []projectFile) {
	for _, name := range paths {
		isGlob := strings.ContainsAny(name, "*?") && slices.Contains(r.Words, name) // typed so, with no quotes
		for _, file := range c.projectFiles(r.Dir, []string{name}) {
			file.isGlob = isGlob
			files = append(files, file)
		}
	}
	return files
}

func fileUnder(p Project, full string) (file projectFile, isInside bool) {
	top := shell.Resolve("", p.Top)
	prefix, foldsCase := strings.TrimSuffix(top, "/")+"/", shell.HasDrive(top)
	if foldsCase {
		full, prefix = strings.ToLower(withDrive(full)), strings.ToLower(prefix)
	}
	inside, isInside := strings.CutPrefix(full, prefix)
	return projectFile{in: p, full: full, names: strings.Split(inside, "/"), foldsCase: foldsCase}, isInside
}

// withDrive respells Git Bash's /c/work as c:/work.
func withDrive(name string) string {
	if len(name) > 2 && name[0] == '/' && name[2] == '/' {
		return path.Join(name[1:2]+":", name[2:])
	}
	return name
}

// matchesFile reports whether a .gitignore pattern covers one of the files, where the rule holds.
func matchesFile(rule Rule, glob string, files []projectFile) bool {
	if !slices.ContainsFunc(files, func(f projectFile) bool { return f.isUnder(rule) }) {
		return false
	}
	if glob = unquoted(glob); strings.HasPrefix(glob, "./") {
		glob = glob[1:]
	}
	if files[0].foldsCase {
		glob = strings.ToLower(glob)
	}
	return slices.ContainsFunc(files, func(f projectFile) bool {
		return f.isUnder(rule) && f.isCoveredBy(glob)
	})
}

func (f projectFile) isCoveredBy(glob string) bool {
	if f.in.isSpelledOutIn(glob) && covers(glob, strings.Split(f.full, "/")[1:]) {
		return true
	}
	return covers(glob, f.names) || f.isGlob && f.mayExpandTo(glob)
}

// mayExpandTo reports whether a shell's glob fits the file that a pattern with no wildcard names.
func (f projectFile) mayExpandTo(file string) bool {
	if strings.ContainsAny(file, "*?") || strings.HasSuffix(file, "/") {
		return false
	}
	given := f.names
	// A bare name holds in every folder, but "src/*.json" is no sign that src has a package-lock.json.
	if last := given[len(given)-1]; !strings.Contains(file, "/") && !strings.HasPrefix(last, "*") {
		given = []string{last}
	}
	return slices.EqualFunc(given, strings.Split(strings.TrimPrefix(file, "/"), "/"), func(glob, name string) bool {
		fits, _ := path.Match(glob, name)
		isHidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(glob, ".")
		return fits && !isHidden
	})
}

// isSpelledOutIn reports whether a glob starts with the checkout's whole path. One name, as in /app/**, is a folder inside it.
func (p Project) isSpelledOutIn(glob string) bool {
	return strings.Count(p.Top, "/") > 1 && strings.HasPrefix(glob, p.Top+"/")
}

// covers also reads brackets as themselves, as in the route app/[id]/page.tsx.
func covers(glob string, file []string) bool {
	if pattern.ParseGlob(glob).Covers(file) {
		return true
	}
	return strings.Contains(glob, "[") && pattern.ParseGlob(strings.NewReplacer("[", `\[`, "]", `\]`).Replace(glob)).Covers(file)
}
