package ignore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
)

// Trail is what one agent's earlier calls mean for its next. It never names an ignored folder.
type Trail struct {
	ShellInside bool   `json:"shellInside,omitempty"` // its shell was left in an ignored folder
	ShellDir    string `json:"shellDir,omitempty"`    // or else in this one, if the host does not follow the shell
	WasInside   bool   `json:"wasInside,omitempty"`   // that shell has been in one, so "cd -" may lead back
	JobInside   bool   `json:"jobInside,omitempty"`   // it started a background job in an ignored folder
}

// Trails holds a session's trails, by agent. It is the only record of where a lasting shell is.
type Trails map[string]Trail

func (t *Trails) set(agent string, trail Trail) {
	switch {
	case trail == Trail{}:
		delete(*t, agent)
	case *t == nil:
		*t = Trails{agent: trail}
	default:
		(*t)[agent] = trail
	}
}

// Placed returns a call that HasCall has yet to see, with the folder in which it really starts. An ignored one is shell.Unknown.
func (t Trails) Placed(c host.Call) host.Call {
	c.Cwd = t[c.Agent].startOf(c, c.Cwd)
	return c
}

func (t Trail) startOf(c host.Call, cwd string) string {
	switch {
	case c.CwdTime != host.AtShellStart:
		return cwd
	case t.ShellInside:
		return shell.Unknown
	}
	return cmp.Or(expandHome(t.ShellDir), cwd)
}

// followShell judges a command line, and notes where it leaves the shell.
func (l *List) followShell(c host.Call, cwd string, trail *Trail) (ignored bool) {
	r, touches := l.judgeLine(c.Command, trail.startOf(c, cwd))
	wasInside := trail.ShellInside
	ignored = touches || l.isMentionedFromAny(r.dirs, c.Output) // it prints paths as seen from where it went
	switch c.CwdTime {
	case host.AfterCommand:
		trail.ShellInside = l.HasPath(cwd)
		leftIt := wasInside && r.moves // it may have worked there first
		return ignored || leftIt
	case host.AtShellStart:
		if ran := c.Outcome != event.NotRun && !c.DeniedByRetro(); ran && r.moves {
			l.moveLastingShell(trail, r, c.Output)
		}
		mayHaveGoneBack := trail.WasInside && slices.Contains(r.dirs, shell.Unknown)
		return ignored || wasInside || mayHaveGoneBack
	}
	return ignored
}

func (l *List) moveLastingShell(trail *Trail, r route, output string) {
	passedThrough := slices.ContainsFunc(r.dirs, l.HasPath)
	trail.WasInside = trail.WasInside || trail.ShellInside || passedThrough
	switch cdFailed := strings.Contains(output, " cd: "); {
	case cdFailed || r.isLost():
		trail.ShellInside = trail.ShellInside || passedThrough
	case host.IsAbsolute(r.end):
		trail.ShellInside, trail.ShellDir = l.HasPath(r.end), redact.Home(r.end)
	default: // the ignored folder is not remembered, so only an absolute cd is known to lead out of it
		trail.ShellInside, trail.ShellDir = trail.WasInside, ""
	}
	if trail.ShellInside {
		trail.ShellDir = ""
	}
}
