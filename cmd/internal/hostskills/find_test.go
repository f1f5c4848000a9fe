package hostskills

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
)

// inHome runs a script in a scratch home, where "skill DIR [HEADER]" makes a skill.
func inHome(t *testing.T, script string) (*Machine, string) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a POSIX shell")
	}
	dir := files.Real(t.TempDir())
	for _, variable := range strings.Fields("DSH_HOME CODEX_HOME CLAUDE_CONFIG_DIR XDG_STATE_HOME XDG_DATA_HOME XDG_CONFIG_HOME") {
		t.Setenv(variable, "")
	}
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	cmd := exec.Command("sh", "-ec", `skill() { mkdir -p "$1"; printf -- "---\ndescription: d\n$2\n---\nText.\n" > "$1/SKILL.md"; }; `+script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	m, err := Look(home.Root(filepath.Join(dir, ".dsh", "retro")))
	if err != nil {
		t.Fatal(err)
	}
	return m, dir
}

func TestWhatAnotherToolManagesIsLeftAlone(t *testing.T) {
	const lock = `echo '{"version":3,"skills":{"x":{"source":"a/b"}}}' > `
	for _, c := range []struct{ name, script, path, because string }{
		{"a person's own", "skill .claude/skills/x", "", ""},
		{"its own repository", "skill .claude/skills/x; cd .claude/skills/x; git init -q; git add .", "", ""},
		{"untracked in a tracked home", "git init -q; touch .bashrc; git add .; skill .claude/skills/x", "", ""},
		{"another skill is locked", "skill .agents/skills/y; " + lock + ".agents/.skill-lock.json", "", ""},
		{"one host's folder links to another's", "skill .agents/skills/x; mkdir .claude; ln -s ../.agents/skills .claude/skills", "", ""},
		{"a host's folder on another disk", "skill disk/skills/x; ln -s disk .claude", "", ""},
		{"a link", "skill src/x; mkdir -p .claude/skills; ln -s ../../src/x .claude/skills/x", "", "is a link to"},
		{"a linked file", "skill src/x; mkdir -p .claude/skills/x; ln -s ~/src/x/SKILL.md .claude/skills/x", "", "its SKILL.md is a link"},
		{"a linked skills folder", "skill drive/x; mkdir .claude; ln -s ../drive .claude/skills", "", "is linked to"},
		{"linked into dotfiles", "skill dotfiles/claude/skills/x; git init -q dotfiles; ln -s dotfiles/claude .claude", "", "is linked to"},
		{"a tracked home", "skill .claude/skills/x; git init -q; git add .", "", "tracks it"},
		{"a tracked host", "skill .claude/skills/x; cd .claude; git init -q; git add .", "", "tracks it"},
		{"a clone of many", "skill .codex/skills/kit/x; cd .codex/skills/kit; git init -q; git add .", "", "tracks it"},
		{"a bare repository", "skill .claude/skills/x; git init -q --bare .cfg; git --git-dir=.cfg --work-tree=. add .claude", "", ".cfg tracks it"},
		{"yadm", "skill .claude/skills/x; r=.local/share/yadm/repo.git; git init -q --bare $r; git --git-dir=$r --work-tree=. add .claude", "", "repo.git tracks it"},
		{"chezmoi", "skill .claude/skills/x; skill .local/share/chezmoi/private_dot_claude/exact_skills/x", "", "chezmoi"},
		{"a lock file", "skill .agents/skills/x; " + lock + ".agents/.skill-lock.json", "", "installer"},
		{"a lock file among the state", "skill .claude/skills/y 'name: x'; mkdir -p .local/state/skills; " + lock + ".local/state/skills/.skill-lock.json", "", "installer"},
		{"openskills", "skill .claude/skills/x; touch .claude/skills/x/.openskills.json", "", "openskills"},
		{"gh", `skill .claude/skills/x 'metadata:\n  github-tree-sha: abc'`, "", "gh skill"},
		{"Codex's own", "skill .codex/skills/.system/x", "", "Codex's own"},
		{"a plugin among the skills", "skill .claude/skills/x; mkdir .claude/skills/x/.claude-plugin; touch .claude/skills/x/.claude-plugin/plugin.json", "", "plugin"},
		{"a plugin's cache", "skill .claude/plugins/cache/kit/skills/x", ".claude/plugins", "Claude Code manages it"},
		{"a flat file", "skill .dsh/x; mkdir .dsh/skills; mv .dsh/x/SKILL.md .dsh/skills/x.md", "", "single file"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, dir := inHome(t, c.script)
			var paths []string
			if c.path != "" {
				paths = []string{filepath.Join(dir, c.path)}
			}
			found, err := m.Find(paths)
			if err != nil || len(found) != 1 {
				t.Fatalf("want one skill; got %+v, %v", found, err)
			}
			if mayMove := found[0].Main != ""; mayMove != (c.because == "") || !strings.Contains(found[0].LeftBecause.En, c.because) {
				t.Errorf("want it left because %q; got %+v", c.because, found[0])
			}
		})
	}
}

func TestASkillThatAMoveWouldBreakIsTied(t *testing.T) {
	for script, want := range map[string]string{
		"ln -s SKILL.md inside; ln -s /etc absolute":            "",
		"skill ../other; echo 'See ../other/a.md.' >> SKILL.md": "",
		"ln -s ../lib lib": "a move would break",
		"mkdir ../_shared; echo 'See ../_shared.' >> SKILL.md": "refers to ../_shared",
		"echo 'gitdir: ../../x' > .git":                        "worktree",
	} {
		_, dir := inHome(t, "skill x; cd x; "+script)
		dir = filepath.Join(dir, "x")
		listing, err := skill.List(dir, skill.ListOptions{})
		if err != nil {
			t.Fatal(err)
		}
		main, _ := os.ReadFile(filepath.Join(dir, skill.MainFile))
		if got, _ := Tie(dir, listing, skill.Folder{skill.MainFile: {Data: main}}); got.IsZero() != (want == "") || !strings.Contains(got.En, want) {
			t.Errorf("%s: want %q; got %q", script, want, got)
		}
	}
}

func TestAHostGetsNoLinkToASkillThatItFindsElsewhere(t *testing.T) {
	m, dir := inHome(t, "skill .agents/skills/shared; skill .agents/skills/ops/deep; skill .claude/skills/Old_Name; skill .codex/skills/.system/x 'name: creator'")
	m.Ledger.Add(m.Ledger.NewPlace("creator", filepath.Join(dir, ".dsh/skills/creator")))
	m.Ledger.Add(m.Ledger.NewPlace("deep", filepath.Join(dir, ".agents/skills/ops/deep")))
	m.Ledger.Add(m.Ledger.NewPlace("renamed", filepath.Join(dir, ".claude/skills/Old_Name")))
	for host, want := range map[string]string{".codex": "renamed", ".claude": "shared deep creator"} {
		m.Connections[host[1:]] = &setup.Connection{SkillsDir: filepath.Join(dir, host, "skills")}
		if got := m.Lay([]Skill{{Name: "shared"}, {Name: "deep"}, {Name: "renamed"}, {Name: "creator"}}).Wanted[m.At(filepath.Join(dir, host, "skills"))]; strings.Join(got, " ") != want {
			t.Errorf("%s: want %s; got %s", host, want, got)
		}
	}
}
