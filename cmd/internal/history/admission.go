package history

import (
	"cmp"
	"slices"
	"sync"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/ignore"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/skillgen"
)

// admission chooses which of one file's calls are learned from.
type admission struct {
	Options
	projects  *sync.Map // by start folder and origin, shared by all files
	ignored   *ignore.List
	trails    ignore.Trails
	observers map[string]*skillgen.Observer // by start folder; nil for a project that is left out

	// An agent that has seen ignored work may quote it in any later reply, and the person's next words answer it.
	sawIgnored, sawIgnoredThisTurn bool

	inIgnoredRecord  bool // the record that is being read names an ignored project
	ranIgnored       bool // so did a command of the person's, which the agent sees along with their next prompt
	inLeftOutProject bool // so that nothing in it need be searched

	errands []errand        // of its subagents, until a prompt has followed their end
	awaited map[string]bool // the sessions whose errands were added
}

func newAdmission(o Options, projects *sync.Map) *admission {
	return &admission{Options: o, projects: projects, ignored: ignore.NewList(o.Settings.IgnoreProjects), observers: map[string]*skillgen.Observer{}, awaited: map[string]bool{}}
}

func (a *admission) admit(c host.Call) (observer *skillgen.Observer, admitted bool) {
	observer, known := a.observers[c.Start]
	if !known {
		p := a.projectOf(c)
		countsAs := project.Project{ID: project.Resolve(a.Aliases, p.ID)}
		// A folder that is gone no longer shows the origin by which it is ignored.
		ignored := a.ignored.HasSession(p, c.Start) || a.ignored.HasSession(countsAs, "")
		if wanted := a.Wants == nil || a.Wants(countsAs.ID); wanted && !ignored {
			observer = &skillgen.Observer{Project: p, MaxErrorChars: a.Settings.MaxErrorChars}
		}
		a.observers[c.Start] = observer
	}
	// The list must also see the calls that are too old, to know where they left the shell.
	if a.inLeftOutProject = observer == nil; a.inLeftOutProject || a.ignored.HasCall(c, &a.trails) {
		a.noteIgnored()
		return nil, false
	}
	return observer, a.Since.IsZero() || c.Time >= a.Since.UnixMilli()
}

func (a *admission) noteIgnored() { a.sawIgnored, a.sawIgnoredThisTurn = true, true }

func (a *admission) search(record host.Record) {
	if a.inIgnoredRecord = !a.inLeftOutProject && a.ignored.HasRecord(record); a.inIgnoredRecord {
		a.noteIgnored()
		a.ranIgnored = a.ranIgnored || record.InPersonsShell
	}
}

// await takes on a session's errands. A resumed session's file holds records of more than one.
func (a *admission) await(session string, all errands) {
	if !a.awaited[session] {
		a.awaited[session], a.errands = true, append(a.errands, all[session]...)
	}
}

// followsErrand reports whether a subagent was at ignored work at any time since the prompt before.
func (a *admission) followsErrand(p host.Prompt) bool {
	hasBegun := slices.ContainsFunc(a.errands, func(e errand) bool { return e.from <= p.Time })
	a.errands = slices.DeleteFunc(a.errands, func(e errand) bool { return e.until < p.Time })
	return hasBegun
}

// screening is what may be done with a prompt.
type screening int

const (
	readable screening = iota
	aboutIgnored
	mayBeSecret
)

// screen returns what may be read of a prompt that was admitted as a call would be.
func (a *admission) screen(p host.Prompt) (_ host.Prompt, verdict screening) {
	dir := cmp.Or(p.Cwd, p.Start)
	if a.followsErrand(p) || a.ignored.HasAttachment(dir, p.AttachedEarlier) {
		a.noteIgnored()
	}
	bringsIgnored := a.inIgnoredRecord || a.ranIgnored || a.ignored.HasAttachment(dir, p.Attached)
	a.ranIgnored = false
	switch {
	case bringsIgnored || a.sawIgnoredThisTurn || a.trails[p.Agent].ShellInside:
		verdict = aboutIgnored
	case a.sawIgnored && redact.MayGiveSecret(p.Reply, p.Text): // without its question, nothing would show that
		verdict, p.Text = mayBeSecret, ""
	}
	if a.sawIgnored {
		p.Reply = ""
	}
	a.sawIgnored = a.sawIgnored || bringsIgnored
	a.sawIgnoredThisTurn = bringsIgnored || a.sawIgnoredThisTurn && p.Kind != host.OpensTurn
	return p, verdict
}

func (a *admission) projectOf(c host.Call) project.Project {
	key := [2]string{c.Start, c.Origin}
	found, known := a.projects.Load(key)
	if !known {
		found, _ = a.projects.LoadOrStore(key, a.findProject(c))
	}
	return found.(project.Project)
}

func (a *admission) findProject(c host.Call) project.Project {
	p := project.Of(c.Start, c.Origin)
	if isNameless := project.IsPath(p.ID) && !files.Exists(c.Start); isNameless {
		return project.Of(c.Start, a.Checkouts.OriginOf(p.ID))
	}
	return p
}
