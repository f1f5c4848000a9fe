// Package ignore decides what the setting ignoreProjects keeps out, for live capture and import alike.
//
// It errs on the side of leaving a call out: that costs a little evidence, and the other mistake stores private work.
package ignore

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
)

// List is the ignored projects. It remembers its verdicts, so it serves one goroutine for one event or transcript.
type List struct {
	patterns []string
	folders  []string        // the patterns that are paths, as a text may spell them
	verdicts map[string]bool // by path
}

// NewList returns the list for the setting's patterns. An empty one answers at once.
func NewList(patterns []string) *List {
	patterns = project.Spellings(patterns)
	return &List{patterns: patterns, folders: foldersAmong(patterns)}
}

// HasSession reports whether a whole session is ignored, given its project and, if that is known, its first folder.
func (l *List) HasSession(p project.Project, start string) bool {
	return l.hasProject(p) || l.HasPath(start) || l.mayHaveBeenWorktree(p)
}

func (l *List) hasProject(p project.Project) bool { return p.Matches(l.patterns) }

const (
	maxVerdicts  = 10000 // bounds the memory of a very long transcript
	maxPathBytes = 4096  // a longer word is data that happens to hold slashes
)

// HasPath reports whether a file or folder, which need not exist, lies in an ignored folder or checkout.
func (l *List) HasPath(path string) bool {
	if len(l.patterns) == 0 || path == "" {
		return false
	}
	if verdict, known := l.verdicts[path]; known {
		return verdict
	}
	path = strings.Clone(path) // it may be part of a line that is about to be overwritten
	verdict := l.hasName(path) || l.hasOnDisk(filepath.FromSlash(path))
	if l.verdicts == nil || len(l.verdicts) >= maxVerdicts {
		l.verdicts = map[string]bool{}
	}
	l.verdicts[path] = verdict
	return verdict
}

func (l *List) hasName(path string) bool { return l.hasProject(project.Project{Dir: slashed(path)}) }

// hasOnDisk finds what a name does not show: where a link leads, and the origin of a checkout.
func (l *List) hasOnDisk(path string) bool {
	if !filepath.IsAbs(path) || len(path) > maxPathBytes {
		return false
	}
	parent := filepath.Dir(path)
	switch info, err := os.Lstat(path); {
	case err != nil:
		isGoneWorktree := strings.Contains(path, "worktrees") && l.hasProject(project.Of(path, ""))
		if isGoneWorktree {
			return true
		}
		return parent != path && l.HasPath(parent)
	case info.Mode().IsRegular():
		return l.HasPath(parent)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	p := project.Of(path, "")
	counterpart := p.InMainCheckout(path)
	return l.hasName(path) || l.hasProject(p) || counterpart != "" && l.hasName(counterpart)
}

// HasCall reports whether a call touches an ignored project. It must see each call of a session, in order.
func (l *List) HasCall(c host.Call, trails *Trails) bool {
	mayMoveLastingShell := c.CwdTime == host.AtShellStart && pattern.ContainsAny(c.Command, "cd|pushd|popd")
	if len(l.patterns) == 0 && !mayMoveLastingShell {
		return false
	}
	trail := (*trails)[c.Agent]
	ignored := l.follow(c, &trail)
	trails.set(c.Agent, trail)
	return ignored && len(l.patterns) > 0
}

// HasAttachment reports whether any of what was attached in a folder comes from an ignored project.
func (l *List) HasAttachment(dir string, a host.Attachments) bool {
	isMentioned := func(text string) bool { return l.isMentioned(dir, text) }
	return len(l.patterns) > 0 && (l.hasAny(dir, a.Paths) || slices.ContainsFunc(a.Texts, isMentioned))
}

// HasRecord reports whether anything in a record of a log names an ignored project.
// It knows no kinds of record, so that a new tool or a new host version opens no gap.
func (l *List) HasRecord(r host.Record) bool {
	if len(l.patterns) == 0 {
		return false
	}
	dirs := []string{r.Cwd}
	if r.Command != "" {
		route, touches := l.judgeLine(r.Command, r.Cwd)
		if dirs = route.dirs; touches {
			return true
		}
	}
	return l.isInJSON(dirs, r.JSON)
}

func (l *List) isInJSON(dirs []string, json string) bool {
	for text := range jsonl.Strings(json) {
		if !strings.ContainsAny(text, `/\`) {
			continue
		}
		isWrappedJSON := (text[0] == '{' || text[0] == '[') && gjson.Valid(text) // whose escapes would run into its paths
		if isWrappedJSON && l.isInJSON(dirs, text) || l.isMentionedFromAny(dirs, text) {
			return true
		}
	}
	return false
}

func (l *List) follow(c host.Call, trail *Trail) (ignored bool) {
	cwd, tool := cmp.Or(c.Cwd, c.Start), event.Neutral(c.Tool)
	switch {
	case tool == event.Shell && l.followShell(c, cwd, trail):
		trail.JobInside = trail.JobInside || c.Outcome == event.Unfinished
		return true
	case tool == "job" && trail.JobInside: // it shows the output of a job, and does not say where that runs
		return true
	case l.HasPath(cwd):
		return true
	case l.hasAny(cwd, c.Paths):
		return true
	}
	return l.isMentioned(cwd, c.Output)
}

// judgeLine says where a command line goes, and whether that touches an ignored project.
func (l *List) judgeLine(command, start string) (_ route, touches bool) {
	line := workingDirSpellings.Replace(command)
	r := routeOf(line, start)
	return r, r.isLost() || l.isOnRoute(r, line)
}

func (l *List) isOnRoute(r route, line string) bool {
	if len(l.patterns) == 0 {
		return false
	}
	var x expander
	for _, dir := range r.dirs {
		if l.HasPath(dir) || l.isMentioned(dir, line) || slices.ContainsFunc(x.paths(dir, jsonl.Ends(line)), l.HasPath) {
			return true
		}
	}
	return x.isLost() || slices.ContainsFunc(r.paths, l.HasPath) || slices.ContainsFunc(r.repositories, l.hasRepository)
}

func (l *List) hasAny(dir string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return l.HasPath(resolve(dir, path)) })
}

func (l *List) isMentionedFromAny(dirs []string, text string) bool {
	return len(l.patterns) > 0 && slices.ContainsFunc(dirs, func(dir string) bool { return l.isMentioned(dir, text) })
}

// isMentioned searches free text: a script in quotes, a redirection, an error that quotes a file.
func (l *List) isMentioned(dir, text string) bool {
	return spellsOutAny(text, l.folders) || slices.ContainsFunc(pathWords(text), func(word string) bool {
		if isURL(word) {
			return l.hasProject(project.At(word))
		}
		return l.HasPath(resolve(dir, word))
	})
}
