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

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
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
	{"SessionEnd", firstWithSessions},
}

var (
	firstWithHooks    = version{1, 0, 38}
	firstWithSessions = version{1, 0, 85}
	firstWithFailures = version{2, 0, 56}
	// firstTolerant skips an event that it does not know. Earlier ones then ignore the whole file, deny rules and all.
	firstTolerant = version{2, 1, 101}
	firstWithArgs = version{2, 1, 139}
	// firstWithSkillPlugins loads a plugin that lies in the folder of skills.
	firstWithSkillPlugins = version{2, 1, 157}
	// lastInSettings bounds the events in settings.json whatever is found here, because a release can be run from anywhere.
	lastInSettings = firstWithFailures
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

// releases are those in use, the oldest first.
type releases []version

// oldestSince returns the oldest that is at least first, or else first.
func (r releases) oldestSince(first version) version {
	if at := slices.IndexFunc(r, func(v version) bool { return v.atLeast(first) }); at >= 0 {
		return r[at]
	}
	return first
}

// releasesInUse asks every program that can be found, and the sessions of all the homes, which may share their files.
func releasesInUse(homes []setup.Home) (all releases) {
	for _, program := range host.FindPrograms(name, programDirs) {
		all = append(all, askVersion(program))
	}
	for _, h := range homes {
		all = append(all, versionsOfSessions(h)...)
	}
	all = slices.DeleteFunc(all, func(v version) bool { return !v.isKnown() })
	slices.SortFunc(all, func(a, b version) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(all)
}

func askVersion(program string) version {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, "--version")
	cmd.WaitDelay = time.Second
	said, _ := cmd.Output() // the transcripts may tell
	return parseVersion(string(said))
}

// recently is how long a release counts as in use after a session.
const recently = 30 * 24 * time.Hour

// versionsOfSessions returns the releases that last wrote to a home's recent sessions, or else to its newest.
func versionsOfSessions(h setup.Home) (found []version) {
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
		if len(found) > 0 && time.Since(changed[session]) > recently {
			break
		}
		if v := lastVersionIn(filepath.Join(h.Path("projects"), session)); v.isKnown() {
			found = append(found, v)
		}
	}
	return found
}

func lastVersionIn(transcript string) version {
	for _, limit := range []int64{32 << 10, jsonl.MaxSweep} { // the last lines nearly always tell
		lines, _ := jsonl.Tail(transcript, 0, limit)
		for _, line := range slices.Backward(strings.Split(lines, "\n")) {
			if v := parseVersion(gjson.Get(line, "version").Str); v.isKnown() && gjson.Valid(line) {
				return v
			}
		}
	}
	return version{}
}
