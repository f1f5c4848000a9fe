package host

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/trigger"
)

// Projects finds the projects in which a session's calls act. It remembers, so it serves one event or transcript.
type Projects struct {
	Own project.Project // where the session began
	// ScopesOf returns what rules call a project, its id first.
	ScopesOf func(project.Project) []string

	holders map[string][]trigger.Project // by folder
	ignored map[[2]string]bool           // by checkout and file
}

// at returns the projects that hold a folder, which need not exist, innermost first. made are checkouts that need not exist either.
func (p *Projects) at(dir string, made ...trigger.NewCheckout) []trigger.Project {
	if holders, known := p.holders[dir]; known && len(made) == 0 {
		return holders
	}
	holders := p.find(dir, made)
	for i, holder := range holders {
		if !holder.IsGuess {
			holders[i].RealTop = files.Real(holder.Top)
		}
	}
	if p.holders == nil {
		p.holders = map[string][]trigger.Project{}
	}
	if len(made) == 0 {
		p.holders[dir] = holders
	}
	return holders
}

func (p *Projects) find(dir string, made []trigger.NewCheckout) (holders []trigger.Project) {
	homeDir := filepath.ToSlash(home.Expand("~"))
	var plain []string // the folders on the way up, while no checkout was met
	isInCheckout := false
	for at, below := dir, ""; at != below; at, below = path.Dir(at), at {
		isOwn := at == p.Own.Dir || shell.HasDrive(at) && strings.EqualFold(at, p.Own.Dir)
		isTooWide := strings.HasPrefix(homeDir+"/", at+"/") || at == path.Dir(at)
		isCheckout := files.Exists(at+"/.git") && (isOwn || at != homeDir || at == dir) // a home folder kept in git swallows nothing
		madeAt := slices.IndexFunc(made, func(c trigger.NewCheckout) bool { return c.Top == at })
		switch {
		case isOwn:
			isCheckout = isCheckout || !project.IsPath(p.Own.ID) // it may be gone
			holders = append(holders, trigger.Project{Scopes: p.ScopesOf(p.Own), Top: at, OnlyEncloses: isInCheckout && isCheckout})
		case isCheckout:
			holders = append(holders, trigger.Project{Scopes: p.scopesAt(at), Top: at, OnlyEncloses: isInCheckout})
		case madeAt >= 0:
			holders, isCheckout = append(holders, trigger.Project{Scopes: p.scopesOfNew(made[madeAt]), Top: at, OnlyEncloses: isInCheckout}), true
		case !isTooWide:
			plain = append(plain, at)
		}
		isInCheckout = isInCheckout || isCheckout
	}
	if isInCheckout { // a worktree inside its main checkout has a top of its own
		return slices.CompactFunc(holders, func(a, b trigger.Project) bool { return a.Scopes[0] == b.Scopes[0] })
	}
	for _, at := range plain {
		holders = append(holders, trigger.Project{Scopes: p.scopesAt(at), Top: at, IsGuess: true})
	}
	return holders
}

func (p *Projects) isIgnored(top, file string) bool {
	key := [2]string{top, file}
	if _, known := p.ignored[key]; !known {
		if p.ignored == nil {
			p.ignored = map[[2]string]bool{}
		}
		p.ignored[key] = skill.IsIgnoredIn(top, file)
	}
	return p.ignored[key]
}

func (p *Projects) scopesAt(dir string) []string {
	return p.ScopesOf(project.Of(filepath.FromSlash(dir), ""))
}

func (p *Projects) scopesOfNew(c trigger.NewCheckout) []string {
	if c.Scopes != nil {
		return c.Scopes
	}
	made := project.At(cmp.Or(c.Origin, c.Top)) // with no origin, its path names it
	made.Dir = c.Top
	return p.ScopesOf(made)
}

// ForTriggers returns the call as triggers see it.
func (c Call) ForTriggers(in *Projects) *trigger.Call {
	top := in.Own.Dir
	seen := &trigger.Call{Command: c.Command, Top: top, ProjectsAt: in.at, IsIgnored: in.isIgnored, Cwd: c.Cwd, CwdIsAfter: c.CwdTime == AfterCommand}
	switch event.Neutral(c.Tool) {
	case event.Read:
		seen.Reads = c.Paths
	case event.Edit, event.Write:
		seen.Edits = c.Paths
	case event.Shell:
		tool := pattern.Lower(c.Tool)
		if isWindowsDefault := !pattern.OneOf(tool, "bash monitor") && shell.HasDrive(top); isWindowsDefault || pattern.OneOf(tool, "pwsh powershell") {
			seen.Dialect = shell.PowerShell
		}
		if strings.HasPrefix(c.Command, "apply_patch") {
			seen.Edits = PatchedFiles(c.Command)
		}
	}
	return seen
}

// DeniedByRetro reports whether the call's result is retro's own denial, which says nothing about the project.
func (c Call) DeniedByRetro() bool {
	const mark, longestPreface = "[retro] ", 100
	if c.Outcome == event.Succeeded {
		return false
	}
	preface, _, found := strings.Cut(c.Output[:min(len(c.Output), longestPreface+len(mark))], mark)
	preface = strings.TrimSpace(preface)
	return found && (preface == "" || preface == "Error:" || strings.HasSuffix(preface, " hook error:") || strings.HasSuffix(preface, " PreToolUse hook:"))
}

// SendBackMark opens the message that sends an agent back, so that it is known in a transcript whatever its wording.
const SendBackMark = "[retro] [finish] "

// IsSendBack reports whether retro sent the agent back with that message.
func IsSendBack(message string) bool {
	return strings.HasPrefix(message, SendBackMark)
}
