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
	"github.com/retro/retro/skillgen/action"
)

// Conventions is a session's part in the chain from doorbell to audit.
type Conventions struct {
	Work        bool   `json:"work,omitempty"` // this turn asks for work
	Rung        string `json:"rung,omitempty"` // the content for which the bell last rang
	Rings       int    `json:"rings,omitempty"`
	Reads       int    `json:"reads,omitempty"`
	Denials     int    `json:"denials,omitempty"`
	Streak      int    `json:"streak,omitempty"`
	StoodDown   bool   `json:"stoodDown,omitempty"`
	Compactions int    `json:"compactions,omitempty"`
	Noticed     int    `json:"noticed,omitempty"` // the compactions that have had their notice
	Worked      bool   `json:"worked,omitempty"`  // a tool ran in a work turn before any read
	Wrote       bool   `json:"wrote,omitempty"`   // and that tool changed a file
}

// Missed reports whether work was done without the index having been read.
func (c Conventions) Missed() bool { return c.Wrote || c.Worked && c.Reads == 0 }

func (s *Session) checklists() *checklist.Folder {
	folder, _ := checklist.Find(s.Root, s.Settings.ChecklistDir)
	return folder
}

// Compacted notes that the host has dropped the session's context, and the doorbell with it.
func (s *Session) Compacted() {
	s.Compactions, s.Rung = s.Compactions+1, ""
	if s.isNew { // the first sight of an old session is only a baseline
		s.Noticed = s.Compactions
	}
}

// Fork notes that the session starts with another's context. parent may be unknown.
func (s *Session) Fork(parent string) error {
	if !s.isNew {
		return nil
	}
	if old, ok := readState(s.Root, stateName(event.Place{Host: s.Place.Host, Session: parent})); ok {
		s.Rung, s.Reads = old.Rung, min(old.Reads, 1)
	} else if folder := s.checklists(); folder != nil && parent == "" {
		version, err := folder.Version(s.Root)
		s.Rung = version.Hash + version.Dir
		return err
	}
	return nil
}

// Ring returns the doorbell and the compaction notice, if either is due.
func (s *Session) Ring() (messages []string, err error) {
	folder, lang := s.checklists(), s.Settings.Lang()
	noticeDue := s.Noticed < s.Compactions
	if s.Noticed = s.Compactions; folder == nil {
		return nil, nil
	}
	version, err := folder.Version(s.Root)
	if s.Rung != version.Hash+version.Dir {
		s.Rung, s.Rings = version.Hash+version.Dir, s.Rings+1
		s.Root.Log("ring", "version=%d session=%s", version.Number, s.ID)
		bell := lang.Format("[retro] Checklists v%d. Before you do any work in this session you must read the index at %s and carry out the checklist that it names for your task. "+
			"When you finish, check your work against that checklist and say what you checked. This is required for work that changes anything; a question or a chat needs none of it.",
			"[retro] 检查清单 v%d。在本会话中动手做任何工作之前，必须先读取索引 %s ，并执行其中与当前任务对应的清单。完成后，对照该清单自查，并说明检查了哪些项。凡是会改动东西的工作都必须这样做；提问和闲聊不需要。",
			version.Number, folder.Index())
		for _, rule := range folder.Rules() {
			bell += "\n- " + rule
		}
		messages = append(messages, bell)
	}
	if noticeDue {
		messages = append(messages, lang.Format("[retro] This session has been compacted (%d so far) and early details may be lost: consider wrapping up, or suggest a fresh session.",
			"[retro] 本会话已被压缩 %d 次，早期细节可能已丢失：请考虑收尾，或建议用户开启新会话。", s.Compactions))
	}
	return messages, err
}

// Guarded reports whether the guard may deny a call in this turn.
func (s *Session) Guarded() bool {
	return s.Settings.Guard && s.Work && s.Reads == 0 && !s.StoodDown && s.checklists() != nil
}

const maxDenials = 3

func (s *Session) blocks(tool string) bool {
	neutral := event.Neutral(tool)
	if len(s.Settings.BlockedTools) == 0 {
		return neutral == event.Edit || neutral == event.Write
	}
	return slices.ContainsFunc(s.Settings.BlockedTools, func(name string) bool { return strings.EqualFold(name, tool) || strings.EqualFold(name, neutral) })
}

// Gate returns why a call is denied, or "" to let it pass.
func (s *Session) Gate(c event.Call) string {
	if !s.blocks(c.Tool) || !s.Guarded() || readsIndex(c, s.checklists()) {
		return ""
	}
	switch {
	case s.Place.Agent != "": // it never heard the bell
		s.Root.Log("pass", "a subagent's %s, session=%s", event.Neutral(c.Tool), s.ID)
		return ""
	case s.Streak >= maxDenials:
		s.StoodDown = true
		s.Root.Log("stand-down", "after %d denials, session=%s", s.Streak, s.ID)
		return ""
	}
	s.Denials, s.Streak = s.Denials+1, s.Streak+1
	s.Root.Log("deny", "tool=%s session=%s", event.Neutral(c.Tool), s.ID)
	return s.Settings.Lang().Format(`[retro] Read the checklist index first: %s (or call retro_skills with name "checklists"). Then make this call again.`,
		`[retro] 请先读取检查清单索引：%s （或调用 retro_skills，name 为 "checklists"），然后重试本次调用。`, s.checklists().Index())
}

// audit notes a successful call that reads the index, or that works without it.
func (s *Session) audit(c event.Call, e event.Event) {
	folder := s.checklists()
	switch {
	case folder == nil:
	case c.Outcome != event.Unfinished && readsIndex(c, folder):
		s.Reads, s.Streak = s.Reads+1, 0
	case s.Work && s.Reads == 0:
		s.Worked = true
		s.Wrote = s.Wrote || e.Tool == event.Edit || e.Tool == event.Write ||
			e.Line != nil && slices.ContainsFunc(e.Line.Commands, func(c shell.Command) bool { return action.PurposeOf(c) == action.Modify })
	}
}

func readsIndex(c event.Call, folder *checklist.Folder) bool {
	resolve := func(dir, path string) string {
		if path = os.ExpandEnv(path); strings.HasPrefix(path, "~") || filepath.IsAbs(path) {
			return home.Expand(path)
		}
		return filepath.Join(dir, path)
	}
	switch tool := event.Neutral(c.Tool); {
	case strings.HasSuffix(tool, "retro_skills"):
		return c.Target == "checklists" || c.Target == "checklists/"+checklist.IndexFile
	case tool != event.Shell:
		return strings.Contains(tool, "read") && folder.IsIndex(resolve(c.Cwd, c.Target))
	case !strings.Contains(c.Command, checklist.IndexFile):
		return false
	}
	dir := c.Cwd
	for _, command := range shell.Parse(c.Command).Commands {
		if command.Args[0] == "cd" && len(command.Args) > 1 {
			dir = resolve(dir, command.Args[1])
		}
		shows := pattern.OneOf(pattern.Lower(command.Program()), "cat bat head tail sed less more nl awk grep rg type get-content gc") && !command.Writes
		if shows && slices.ContainsFunc(command.Args[1:], func(arg string) bool {
			return folder.IsIndex(resolve(dir, arg)) || folder.IsIndex(resolve(dir, strings.ReplaceAll(arg, `\ `, " ")))
		}) {
			return true
		}
	}
	return false
}
