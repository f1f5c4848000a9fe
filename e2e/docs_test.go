package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(filepath.Join("..", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func commandsIn(readme string) (commands []string) {
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		for line := range strings.Lines(block[1]) {
			command, _, _ := strings.Cut(line, "#")
			if command = strings.TrimSpace(command); command != "" {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

func TestTheReadmesCommandsRun(t *testing.T) {
	posixOnly(t)
	commands := commandsIn(read(t, "README.md"))
	if chinese := commandsIn(read(t, "README.zh.md")); strings.Join(commands, "\n") != strings.Join(chinese, "\n") || len(commands) < 6 {
		t.Fatalf("the two READMEs must give the same commands: %q and %q", commands, chinese)
	}
	h := harness.NewHome(t, "ann")
	for _, session := range []string{"first", "second"} {
		h.Write(filepath.Join(h.Dir, ".claude", "projects", "app", session+".jsonl"), harness.Transcript(session, h.Project, time.Now(), failAndMend))
	}
	bin := filepath.Join(h.Dir, "bin")
	h.AddPath(bin)
	caches := strings.Fields(build(t, "..", nil, "go", "env", "GOCACHE", "GOMODCACHE"))
	goEnv := []string{"HOME=" + h.Dir, "DSH_HOME=" + filepath.Dir(h.Root), "RETRO_HOME=", "GOBIN=" + bin, "GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1], "GOFLAGS=-buildvcs=false"}
	for _, command := range commands {
		switch {
		case command == "go test ./...": // which is running
		case command == "retro review": // which wants a terminal
			_, said, _ := h.Try("", "sh", "-c", command)
			contains(t, command, said, "retro review list")
		case strings.Contains(command, "go "):
			build(t, "..", goEnv, "sh", "-c", command)
		default:
			h.Run("sh", "-c", command)
		}
	}
	contains(t, "the hooks", h.Read(filepath.Join(h.Dir, ".claude", "settings.json")), filepath.Join(bin, "retro")+" hook claude")
	forcePush := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "git push --force"}}`, h.Project)
	answer, _, _ := h.Try(forcePush, "retro", "hook", "claude")
	contains(t, "the first rule", answer, `"deny"`, "Rebase, then push again")
}

func TestTheReadmesLinkToTheSamePages(t *testing.T) {
	links := func(page string) []string {
		found := regexp.MustCompile(`\(docs/[^)]+\)`).FindAllString(read(t, page), -1)
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	if english, chinese := links("README.md"), links("README.zh.md"); !slices.Equal(english, chinese) || len(english) == 0 {
		t.Errorf("got %q and %q", english, chinese)
	}
}

func TestTheManualCoversTheProduct(t *testing.T) {
	h := harness.NewHome(t, "ann")
	for _, setting := range harness.JSON[[]struct{ Key string }](h, "config") {
		contains(t, "docs/settings.md", read(t, "docs/settings.md"), "`"+setting.Key+"`")
	}
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+)   +[A-Z]`).FindAllStringSubmatch(h.Retro("--help"), -1) {
		contains(t, "docs/commands.md", read(t, "docs/commands.md"), "`"+command[1])
	}
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range append(pages, "../README.md", "../README.zh.md") {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)`).FindAllStringSubmatch(read(t, strings.TrimPrefix(filepath.ToSlash(page), "../")), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
