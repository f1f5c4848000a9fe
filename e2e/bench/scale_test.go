package bench

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
	"github.com/retro/retro/internal/text"
)

// storeOf builds a packed store with n skills, n pitfalls in one project (a tenth with a fix) and 5n commits.
func storeOf(b *testing.B, n int) *harness.Home {
	h := harness.NewHome(b, "ann")
	for session := range n / 20 {
		var turns [][]harness.Call
		for i := 20 * session; i < 20*session+20; i++ {
			turn := fmt.Sprintf("$ tool%d run\n! 127 bash: tool%[1]d: command not found", i)
			if i%10 == 0 {
				turn += fmt.Sprintf("\n$ uv run tool%d run", i)
			}
			turns = append(turns, harness.ParseTurn(turn))
		}
		h.Write(fmt.Sprint("logs/", session), harness.Transcript(harness.NewID(), h.Project, time.Now().Add(time.Duration(session-n)*time.Minute), turns...))
	}
	h.Retro("import", "logs")

	var stream strings.Builder
	commit := func(branch string, first bool, message string, files ...string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter retro <retro@localhost> 1700000000 +0000\ndata %d\n%s\n", branch, len(message), message)
		if first {
			fmt.Fprintf(&stream, "from refs/heads/%s^0\n", branch)
		}
		for i := 0; i < len(files); i += 2 {
			fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", files[i], len(files[i+1]), files[i+1])
		}
	}
	for i := range n {
		name := fmt.Sprint("skill-", i)
		commit("main", i == 0, "Merge skill "+name+"\n\nRetro-Action: promote\nRetro-Skill: "+name+"\n",
			"skills/"+name+"/SKILL.md", skillText(i), "records/"+text.Hash(2, name)+"/"+name+".json", `{"origin": "person"}`)
	}
	for i := range 4 * n {
		name := fmt.Sprint("skill-", i%n)
		commit("drafts", i == 0, "Learn\n", "uses/"+text.Hash(2, name)+"/"+name+".json", fmt.Sprintf(`{"skill": %q, "turns": %d}`, name, i))
	}
	if _, stderr, err := h.Try(stream.String(), "git", "--git-dir", filepath.Join(h.Root, "repo.git"), "fast-import", "--quiet"); err != nil {
		b.Fatal(err, stderr)
	}
	h.Git("gc", "-q")
	h.Retro("log", "skill-0")
	return h
}

// BenchmarkScale compares a store of 10,000 skills with one a hundredth that size.
func BenchmarkScale(b *testing.B) {
	large, small := storeOf(b, 10000), storeOf(b, 100)
	for _, work := range []struct {
		name string
		run  func(h *harness.Home, round int) []string
	}{
		{"learn", func(h *harness.Home, round int) []string {
			for _, payload := range harness.Payloads("live", h.Project, round, harness.ParseTurn("@Read\n@Edit\n"+harness.WrongTarget)) {
				_, _, _ = h.Try(payload, "retro", "hook", "claude") // it always exits 0
			}
			return []string{"learn"}
		}},
		{"approve", func(h *harness.Home, round int) []string {
			name := fmt.Sprint("added-", round)
			h.Write(name+".md", harness.Skill(name, "Text."))
			h.Retro("add", name+".md")
			return []string{"review", "approve", name}
		}},
		{"forget", func(_ *harness.Home, round int) []string { return []string{"forget", fmt.Sprint("skill-", 50+round)} }},
		{"log-name", func(_ *harness.Home, round int) []string { return []string{"log", fmt.Sprint("skill-", round)} }},
		{"show", func(*harness.Home, int) []string { return []string{"show"} }},
	} {
		on := func(h *harness.Home) timed {
			return func(round int) time.Duration { return retro(h, work.run(h, round)...)(round) }
		}
		compare(b, work.name, 11, on(large), on(small))
	}
	benchmarkHooks(b, large, "hook")
}
