package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/skillgen/action"
)

// guarded reports whether the guard may deny a call in this turn.
func (s *session) guarded() bool {
	return s.settings.Guard && s.owesRead() && !s.StoodDown && s.checklists() != nil
}

func isFileWriter(neutralTool string) bool {
	return neutralTool == event.Edit || neutralTool == event.Write
}

func (s *session) blocks(tool string) bool {
	neutral := event.Neutral(tool)
	if len(s.settings.BlockedTools) == 0 {
		return isFileWriter(neutral)
	}
	return slices.ContainsFunc(s.settings.BlockedTools, func(name string) bool {
		return strings.EqualFold(name, tool) || strings.EqualFold(name, neutral)
	})
}

const maxDenialsInARow = 3

// gate returns why a call is denied, or "" to let it pass.
func (s *session) gate(c event.Call) (denial string) {
	if !s.blocks(c.Tool) || !s.guarded() {
		return ""
	}
	folder := s.checklists()
	switch {
	case readsIndex(c, folder):
		return ""
	case s.place.Agent != "": // it never heard the bell
		s.root.Log("pass", "a subagent's %s, session=%s", event.Neutral(c.Tool), s.ID)
		return ""
	case s.DenialsInARow >= maxDenialsInARow:
		s.StoodDown = true
		s.root.Log("stand-down", "after %d denials, session=%s", s.DenialsInARow, s.ID)
		return ""
	}
	s.Denials, s.DenialsInARow = s.Denials+1, s.DenialsInARow+1
	s.root.Log("deny", "tool=%s session=%s", event.Neutral(c.Tool), s.ID)
	return words.Say(s.settings.Lang(), "hooks.read-index-first", folder.Index())
}

// audit notes a successful call that reads the index, or that works without it.
func (s *session) audit(c event.Call, observed event.Event) {
	folder := s.checklists()
	switch {
	case folder == nil:
	case c.Outcome != event.Unfinished && readsIndex(c, folder):
		s.Reads, s.DenialsInARow = s.Reads+1, 0
	case s.owesRead():
		s.WorkedUnread = true
		s.WroteUnread = s.WroteUnread || changesFiles(observed)
	}
}

func changesFiles(e event.Event) bool {
	if e.Line == nil {
		return isFileWriter(e.Tool)
	}
	return slices.ContainsFunc(e.Line.Commands, func(c shell.Command) bool { return action.PurposeOf(c) == action.Modify })
}

func readsIndex(c event.Call, folder *checklist.Folder) bool {
	if strings.HasSuffix(event.Neutral(c.Tool), "retro_skills") {
		return c.Target == "checklists" || c.Target == "checklists/"+checklist.IndexFile
	}
	mayNameIt := c.Command == "" || strings.Contains(c.Command, checklist.IndexFile)
	return mayNameIt && slices.ContainsFunc(filesShownBy(c), folder.IsIndex)
}

// printers are the programs that show a file's content.
const printers = "cat bat head tail sed less more nl awk grep rg type get-content gc"

// filesShownBy lists the files whose content a call may show. Any argument of a printer counts as one.
func filesShownBy(c event.Call) (paths []string) {
	if tool := event.Neutral(c.Tool); strings.Contains(tool, "read") {
		return []string{resolve(c.Cwd, c.Target)}
	} else if tool != event.Shell {
		return nil
	}
	walk := shell.NewWalk(c.Cwd, resolve)
	for _, command := range shell.Parse(c.Command).Commands {
		dir, _ := walk.Step(command.Args, command.Nesting)
		if prints := pattern.OneOf(pattern.Lower(command.Program()), printers) && !command.Writes; !prints {
			continue
		}
		for _, arg := range command.Args[1:] {
			paths = append(paths, resolve(dir, arg), resolve(dir, strings.ReplaceAll(arg, `\ `, " ")))
		}
	}
	return slices.Compact(paths)
}

// resolve returns the file of this machine that a shell in dir would open.
func resolve(dir, path string) string {
	if path = os.ExpandEnv(path); strings.HasPrefix(path, "~") || filepath.IsAbs(path) {
		return home.Expand(path)
	}
	return filepath.Join(dir, path)
}
