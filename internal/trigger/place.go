package trigger

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// This file says in which projects a call acts.

// Project is a project that holds a folder.
type Project struct {
	Scopes []string // what rules call it
	Top    string
	// RealTop is Top without links, if that is known.
	RealTop string
	// OnlyEncloses is true if the folder lies in another repository inside it. Its files are the project's, and what runs there is not.
	OnlyEncloses bool
	// IsGuess is true for a plain folder in which the session did not begin. It is a project only to the rules that name it.
	IsGuess bool
}

func (p Project) isUnder(rule Rule) bool { return rule.HoldsIn(p) && (rule.Scope != "" || !p.IsGuess) }

// checkout tells the project's folder from its other clones and worktrees.
func (p Project) checkout() string {
	top := shell.Resolve("", cmp.Or(p.RealTop, p.Top))
	if shell.HasDrive(top) {
		return strings.ToLower(top)
	}
	return top
}

// projectsAt returns the projects that hold a folder. One that the line does not show is taken to be where the call starts.
func (c *Call) projectsAt(dir string) []Project {
	if c.ProjectsAt == nil {
		return []Project{{Top: c.Top}}
	}
	for _, known := range []string{dir, c.start} {
		if shell.IsRooted(known) && !strings.ContainsAny(known, "$`") {
			return c.ProjectsAt(c.absolute(known), c.made...)
		}
	}
	return c.ProjectsAt(c.Top)
}

// absolute spells a rooted path as the system does.
func (c *Call) absolute(name string) string {
	if shell.HasDrive(c.Top) {
		return withDrive(name)
	}
	return name
}

// resolve returns the path that a word names in dir.
func resolve(dir, word string) string {
	full := shell.Resolve(dir, strings.TrimPrefix(word, "$PWD/"))
	if first, rest, _ := strings.Cut(full, "/"); pattern.OneOf(first, "~ $HOME ${HOME}") {
		return shell.Resolve("", home.Expand("~/"+rest))
	}
	return full
}

// holdsAt reports whether a rule holds for what runs in a folder.
func (c *Call) holdsAt(rule Rule, dir string) bool {
	if rule.Scope == "" && rule.Except == "" {
		return true
	}
	projects := c.projectsAt(dir)
	if rule.Scope == "" {
		return len(projects) == 0 || rule.HoldsIn(projects[0])
	}
	return slices.ContainsFunc(projects, func(p Project) bool { return !p.OnlyEncloses && rule.HoldsIn(p) })
}

// projectFor returns the project in which a command counts for a rule.
func (c *Call) projectFor(rule Rule, cmd *command) (_ Project, found bool) {
	projects := c.projectsAt(cmd.worksIn)
	at := slices.IndexFunc(projects, func(p Project) bool { return !p.OnlyEncloses && p.isUnder(rule) })
	if at < 0 {
		return Project{}, false
	}
	return projects[at], true
}

// ActsWhere reports whether the call runs a command, or touches a file, where the rule holds.
func (c *Call) ActsWhere(rule Rule) bool {
	c.prepare()
	var dirs []string
	touched := slices.Concat(c.reads, c.edits)
	for _, name := range slices.Concat(c.Reads, c.Edits) {
		dirs = append(dirs, path.Dir(resolve(c.start, name)))
	}
	for _, cmd := range c.commands {
		if !cmd.Moves {
			dirs, touched = append(dirs, cmd.worksIn), append(append(touched, cmd.reads...), cmd.edits...)
		}
	}
	if len(dirs) == 0 {
		dirs = []string{c.start}
	}
	return slices.ContainsFunc(dirs, func(dir string) bool { return c.holdsAt(rule, dir) }) ||
		slices.ContainsFunc(touched, func(f projectFile) bool { return f.isUnder(rule) })
}

// startOf returns where a line began, given the folder in which its host saw the shell afterwards.
func (c *Call) startOf(end string) string {
	route, climbs := shell.EndsIn(c.Command, c.Dialect), 0
	for strings.HasPrefix(route+"/", "../") {
		route, climbs = strings.TrimPrefix(route[len(".."):], "/"), climbs+1
	}
	base, endsSo := strings.CutSuffix(end+"/", strings.TrimSuffix("/"+route, "/")+"/")
	// A line that only climbs fits any end. It may also not have run, so it counts as run only if it would otherwise leave the checkout.
	staysInside := slices.ContainsFunc(c.projectsAt(end), func(p Project) bool {
		return strings.HasPrefix(shell.Resolve(end, strings.Repeat("../", climbs))+"/", p.Top+"/")
	})
	if !endsSo || route == "" && staysInside {
		return end
	}
	return base + strings.Repeat("/_", climbs) // the names that it climbed out of are lost
}
