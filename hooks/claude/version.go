package claude

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/pattern"
)

// version is a release of Claude Code. The zero version is an unknown one.
type version [3]int

func parseVersion(s string) (v version) {
	if parts := pattern.Get(`(?m)^(\d+)\.(\d+)\.(\d+)`).FindStringSubmatch(s); parts != nil {
		for i := range v {
			v[i], _ = strconv.Atoi(parts[i+1])
		}
	}
	return v
}

func (v version) isKnown() bool              { return v != version{} }
func (v version) atLeast(other version) bool { return slices.Compare(v[:], other[:]) >= 0 }
func (v version) String() string             { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// events are those that retro listens to, each with the first release that was seen to know it.
var events = []struct {
	name  string
	since version
}{
	{"SessionStart", version{1, 0, 62}},
	{"UserPromptSubmit", version{1, 0, 53}},
	{"UserPromptExpansion", version{2, 1, 116}},
	{"PreToolUse", firstWithHooks},
	{"PostToolUse", firstWithHooks},
	{"PostToolUseFailure", firstWithFailures},
	{"PostToolBatch", version{2, 1, 118}},
	{"Stop", firstWithHooks},
	{"StopFailure", version{2, 1, 78}},
	{"Interrupt", version{2, 1, 335}},
	{"SubagentStart", version{2, 0, 44}},
	{"SubagentStop", version{1, 0, 41}},
	{"SessionEnd", version{1, 0, 85}},
}

var (
	firstWithHooks    = version{1, 0, 38}
	firstWithFailures = version{2, 0, 56}
	// firstTolerant skips an event that it does not know. Earlier ones then ignore the whole file, deny rules and all.
	firstTolerant = version{2, 1, 101}
	firstWithArgs = version{2, 1, 139}
)

// events divides retro's events by whether the release knows them.
func (v version) events() (known, unknown []string) {
	for _, e := range events {
		if v.atLeast(e.since) {
			known = append(known, e.name)
		} else {
			unknown = append(unknown, e.name)
		}
	}
	return known, unknown
}

// programDirs are where Claude Code's installers and editors' extensions put it.
var programDirs = []string{".local/bin", ".claude/local", ".*/extensions/anthropic.claude-code-*/resources/native-binary"}

// versionOfProgram asks the program on PATH, or else where its own installers put it.
func versionOfProgram() version {
	for _, program := range []string{name, home.Expand("~/.local/bin/claude"), filepath.Join(dir(), "local", "claude")} {
		if path, err := exec.LookPath(program); err == nil {
			return askVersion(path)
		}
	}
	return version{}
}

func askVersion(program string) version {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.WaitDelay = time.Second
	said, _ := cmd.Output() // the transcripts may tell
	return parseVersion(string(said))
}

// versionOfTranscripts returns the release that last wrote to one of a home's sessions.
func versionOfTranscripts(h setup.Home) version {
	projects := os.DirFS(h.Path("projects"))
	sessions, _ := fs.Glob(projects, "*/*.jsonl")
	changed := map[string]time.Time{}
	for _, session := range sessions {
		if info, err := fs.Stat(projects, session); err == nil {
			changed[session] = info.ModTime()
		}
	}
	slices.SortFunc(sessions, func(a, b string) int { return changed[b].Compare(changed[a]) })
	for _, session := range sessions {
		lines, _ := jsonl.Tail(filepath.Join(h.Path("projects"), session), 0, jsonl.MaxSweep)
		for _, line := range slices.Backward(strings.Split(lines, "\n")) {
			if v := parseVersion(gjson.Get(line, "version").Str); v.isKnown() && gjson.Valid(line) {
				return v
			}
		}
	}
	return version{}
}
