// Package skillgen learns: it turns events into failures, pitfalls, fixes,
// flows, skill text and the digest. It does no I/O.
//
// An Observer redacts and labels each call. A Learner counts a turn's calls
// and keeps episodes of its failures (package evidence). Package fix finds
// what cured each episode, and package safety says whether that may go live.
package skillgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/step"
)

const (
	maxCommand = 1000
	maxCause   = 600
)

// Observer judges and redacts the calls of one project. Nothing that it drops is stored.
type Observer struct {
	Project       project.Project
	MaxErrorChars int
	// DropsOutput saves redacting a failure's output, for a caller that wants only the verdict.
	DropsOutput bool

	storedDir string
	files     map[[2]string]string // by folder and target, since a session reads each file many times
}

// Observe returns the event that stands for c.
func (o *Observer) Observe(c event.Call) event.Event {
	if o.storedDir == "" {
		o.storedDir = redact.Home(o.Project.Dir)
	}
	e := event.Event{Place: c.Place, ID: c.ID, Project: o.Project.ID, ProjectDir: o.storedDir, Tool: event.Neutral(c.Tool), Shape: c.Shape}
	var removed removals
	switch e.Tool {
	case event.Shell:
		removed = o.command(&e, c)
	case event.Read:
		e.File = o.file(c)
	}
	if c.Outcome == event.Unfinished {
		if !c.Overdue {
			return e
		}
		c.Outcome, c.Output = event.Failed, "Command timed out" // whatever becomes of it, the agent had to wait that long
	}
	in := classify.Input{Tool: e.Tool, Line: e.Line, Shape: c.Shape, Target: c.Target, Outcome: c.Outcome, Exit: c.Exit}
	failed := c.Outcome == event.Failed || c.Outcome == event.NotRun || c.Outcome == event.Unexplained
	masked := e.Line != nil && mayHideFailure(e.Line, c.Outcome)
	if failed || masked {
		in.Output = classify.Clean(removed.secrets.Mask(jsonl.Ends(c.Output)))
	}
	in.GitBash = failed && c.InGitBash()
	var verdict classify.Verdict
	if failed {
		verdict = classify.Failure(in)
	} else if masked {
		verdict, failed = classify.Hidden(in)
	}
	if failed {
		verdict = removed.rejudge(verdict, &in)
		e.Failure = o.failure(verdict, in, &removed)
		e.Failure.Exit, e.Failure.OS = cmp.Or(c.Exit, in.Output.ExitCode()), c.System()
		removed.maskCommand(&e)
		return e
	}
	e.Skill, e.Landmark = skillUsed(e, c), landmarkOf(c, e.Tool, o.Project.Dir)
	wasCut := len(e.Command) >= maxCommand-len(shell.Gap)
	switch {
	case e.Line == nil || c.Escalated || wasCut:
	case masked && showsItWorked(c.Command, e.Line, in.Output):
		e.Proof = event.Shown
	case c.Outcome == event.Succeeded:
		e.Proof = event.ExitCode
	}
	return e
}

func (o *Observer) file(c event.Call) string {
	key := [2]string{c.Cwd, c.Target}
	file, known := o.files[key]
	if !known {
		if o.files == nil {
			o.files = map[[2]string]string{}
		}
		file = projectFile(o.storedDir, step.ChangeDir("", redact.Home(c.Cwd), o.storedDir), redact.Home(c.Target))
		o.files[key] = file
	}
	return file
}

// mayHideFailure reports whether a command of the line could have failed with no exit code to show it.
func mayHideFailure(line *shell.Line, outcome event.Outcome) bool {
	return outcome == event.Untold || slices.ContainsFunc(line.Commands, isMasked)
}

func isMasked(c shell.Command) bool {
	return !c.Checked && !c.Rescue && action.PurposeOf(c) != action.Glue
}

func onlyLooks(line *shell.Line) bool {
	return !slices.ContainsFunc(line.Commands, func(c shell.Command) bool { return action.PurposeOf(c).Acts() })
}

// command fills in the event's command and returns what was removed from it.
func (o *Observer) command(e *event.Event, c event.Call) removals {
	line := shell.Parse(c.Command)
	if strings.Contains(c.Command, "*** Begin Patch") && !strings.Contains(c.Output, "applypatch") {
		e.Tool = event.Edit
		return removals{}
	}
	var removed removals
	if e.Command, removed = storable(line); e.Command != c.Command {
		line = shell.Parse(e.Command)
	}
	e.Line = line
	if c.Cwd != "" && c.Cwd != o.Project.Dir {
		e.Dir = step.ChangeDir("", redact.Home(c.Cwd), o.storedDir)
	}
	// Claude Code reports the folder that the line ended in.
	if len(line.Commands) > 0 {
		target, moves := shell.CdTarget(line.Commands[0].Args)
		if target = shell.Resolve("", target); moves && strings.HasSuffix("/"+e.Dir, "/"+target) {
			e.Dir = strings.TrimSuffix(strings.TrimSuffix(e.Dir, target), "/")
		}
	}
	return removed
}

// failure keeps what a reviewer or a later rule needs, and nothing that may be a prompt or a file's contents.
func (o *Observer) failure(v classify.Verdict, in classify.Input, removed *removals) *event.Failure {
	f := &event.Failure{Label: v.Label(), Rules: Rules(), Site: redact.Text(v.Site), GitBash: in.GitBash}
	f.NeverRan = slices.Contains([]classify.ID{classify.Refused, classify.Interrupted, classify.Cancelled, classify.NeedsApproval, classify.Denied}, v.Problem.ID)
	switch in.Outcome {
	case event.Succeeded:
		f.Hidden = event.ByLine
	case event.Untold:
		f.Hidden = event.ByHost
	}
	if o.DropsOutput {
		return f
	}
	causeLimit := min(o.MaxErrorChars, maxCause)
	if !mayQuoteUserOrFile(v, in) {
		f.Cause = removed.keepable(v.Cause, causeLimit)
		f.Error = f.Cause
		if outputTeaches(v, in) {
			f.Error = removed.keepable(in.Output.Raw, o.MaxErrorChars)
		}
	}
	for _, other := range v.Also {
		f.Also = append(f.Also, &event.Failure{Label: other.Label(), Cause: removed.keepable(other.Cause, causeLimit), Hidden: f.Hidden})
	}
	return f
}

func mayQuoteUserOrFile(v classify.Verdict, in classify.Input) bool {
	changesFile := in.Tool == event.Edit || in.Tool == event.Write || v.Problem.Category == classify.CategoryEdit
	return changesFile || v.Problem.Class == classify.Noise || v.Problem.Is(classify.OfParameters)
}

// outputTeaches reports whether the lines around the cause are worth keeping, and are not just data.
func outputTeaches(v classify.Verdict, in classify.Input) bool {
	showsData := in.Line != nil && slices.ContainsFunc(in.Line.Commands, action.ShowsData)
	return v.Problem.Class == classify.Lesson && in.Outcome != event.Unexplained && !showsData
}

// skillUsed names the skill that a call loaded, by a tool or by reading its file.
func skillUsed(e event.Event, c event.Call) string {
	name, where := "", c.Target+e.Command
	loads := e.Tool == event.Skill || strings.HasSuffix(e.Tool, "retro_skills")
	mayRead := e.Tool == event.Read || e.Tool == event.Shell
	if loads {
		name = c.Target
	} else if mayRead && strings.Contains(where, skill.MainFile) {
		if m := pattern.Get(`skills[/\\]([a-z0-9-]+)[/\\]SKILL\.md`).FindStringSubmatch(where); m != nil {
			name = m[1]
		}
	}
	if !skill.ValidName(name) {
		return ""
	}
	return strings.Clone(name)
}
