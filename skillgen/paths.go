package skillgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

// projectFile names a path from the project's top, or returns "" if it lies outside or is not fit to be stored.
func projectFile(top, dir, target string) string {
	const maxPath = 120
	file := step.ChangeDir(dir, target, top)
	isPlain := len(file) <= maxPath && step.InProject(file) && !strings.Contains(file, " ")
	if file == "" || !isPlain || redact.Text(file) != file {
		return ""
	}
	return file
}

// namedFiles returns the project's files that a call read, or tried to.
func (c call) namedFiles() []string {
	named := []string{c.event.File}
	for _, s := range c.Steps {
		if !action.ReadsFiles(s.Command) {
			continue
		}
		for _, arg := range s.Args[1:] {
			if isFile := pattern.Get(`^[\w./~-]+\.[A-Za-z]\w{0,7}$`).MatchString(arg); isFile && !step.IsFlag(arg) {
				named = append(named, projectFile(c.event.ProjectDir, s.Dir, arg))
			}
		}
	}
	return slices.DeleteFunc(named, func(file string) bool { return file == "" })
}

// One lesson lists all the key files, and one all the large ones, so each kind has one job.
const (
	keyFilesJob   = "files"
	largeFilesJob = "large"
)

// paths counts the files that the turn read, those that were too large to read, and those that it looked for in vain.
func (t *turn) paths() {
	var searches []fileSearch
	for _, c := range t.calls {
		switch files, at := c.namedFiles(), c.event.Time; {
		case !c.Failed():
			for _, file := range files {
				t.oncePerSession(Opening, at, Step{General: file, Job: keyFilesJob})
			}
			for i := range searches {
				searches[i].wentOnTo(files)
			}
		case len(files) != 1: // the error may be about any of them
		case c.Filed.Problem == classify.PathMissing:
			searches = append(searches, fileSearch{missing: files[0], at: at})
		case c.Filed.Problem == classify.TooLarge:
			t.oncePerSession(Oversize, at, Step{General: files[0], Job: largeFilesJob})
		}
	}
	for _, s := range searches {
		t.detour(s)
	}
}

const maxListedFiles = 8

// isKeyFile reports whether that many sessions are a good part of the project's: a third, or in a longer history an eighth.
func (p *Project) isKeyFile(sessions int) bool {
	const manySessions = 5
	inShortHistory := sessions >= habitSessions && 3*sessions >= p.Sessions
	inLongHistory := sessions >= manySessions && 8*sessions >= p.Sessions
	return inShortHistory || inLongHistory
}

// keyFiles lists the files that sessions have to find again and again.
func (p *Project) keyFiles() []Routine {
	lists := listOf(p.FlowsOf(Opening), maxListedFiles, func(f *Flow) bool {
		mustBeFound := strings.Contains(f.Steps[0].General, "/")
		return p.isKeyFile(f.Count) && mustBeFound && !p.Stale(f.Last)
	})
	return slices.DeleteFunc(lists, func(r Routine) bool { return len(r.Steps) == 1 }) // one file is no map of a project
}

// largeFiles lists the files that the host refuses to read whole.
func (p *Project) largeFiles() []Routine {
	return listOf(p.FlowsOf(Oversize), maxListedFiles, func(f *Flow) bool { return f.Count >= habitSessions })
}

// listOf returns at most one routine, which lists the first flows that belong in it. Each has one step, and all share a job.
func listOf(flows []*Flow, limit int, belongs func(*Flow) bool) []Routine {
	var r Routine
	for _, f := range flows {
		if len(r.Steps) < limit && belongs(f) {
			r.Kind, r.Lesson = f.Kind, routinePrefix+f.Steps[0].Job
			r.Steps, r.Count, r.Last = append(r.Steps, f.Steps[0]), max(r.Count, f.Count), max(r.Last, f.Last)
		}
	}
	if len(r.Steps) == 0 {
		return nil
	}
	slices.SortFunc(r.Steps, func(a, b Step) int { return cmp.Compare(a.key(), b.key()) }) // so that a change of rank is no news
	return []Routine{r}
}
