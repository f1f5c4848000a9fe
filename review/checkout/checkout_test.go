package checkout_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/checkout"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

func TestMain(m *testing.M) { rt.Main(m) }

var contains = rt.Contains

const (
	shop     = "example.com/team/shop"
	deployMD = ".agents/skills/deploy/SKILL.md"
)

// desk is one person's store and a checkout of the shop.
type desk struct {
	*rt.Store
	dir string
}

func newDesk(t *testing.T) *desk {
	if runtime.GOOS == "windows" {
		t.Skip("needs links")
	}
	t.Parallel()
	return (&desk{Store: rt.New(t)}).clone(shop)
}

func (d *desk) clone(origin string) *desk {
	other := &desk{d.Store, d.T.TempDir()}
	other.put(".git/config", "[remote \"origin\"]\n\turl = https://"+origin+".git\n")
	return other
}

func (d *desk) skill(name, body string, files ...string) {
	d.Add(name, body, files...)
	d.Do(func(tx *review.Tx) error { return tx.Rescope(name, shop) })
}

func (d *desk) lesson(name, words string) {
	d.Do(func(tx *review.Tx) error {
		s, err := tx.Note(words, review.Target{Name: name, Scope: shop})
		if err != nil {
			return err
		}
		return tx.SubmitAndApprove(s)
	})
}

func (d *desk) put(file, content string) {
	d.Check(os.MkdirAll(filepath.Dir(filepath.Join(d.dir, file)), 0o755))
	d.Check(os.WriteFile(filepath.Join(d.dir, file), []byte(content), 0o644))
}

func (d *desk) link(file, target string) {
	d.Check(os.MkdirAll(filepath.Dir(filepath.Join(d.dir, file)), 0o755))
	d.Check(os.Symlink(target, filepath.Join(d.dir, file)))
}

func (d *desk) get(file string) string {
	data, _ := os.ReadFile(filepath.Join(d.dir, file))
	return string(data)
}

func (d *desk) change(file, old, now string) {
	d.T.Helper()
	contains(d.T, file, d.get(file), old)
	d.put(file, strings.ReplaceAll(d.get(file), old, now))
}

// everything returns each path in the checkout, with its content or target.
func (d *desk) everything() (all string) {
	d.Check(filepath.WalkDir(d.dir, func(path string, _ fs.DirEntry, err error) error {
		target, _ := os.Readlink(path)
		all += strings.TrimPrefix(path, d.dir) + "=" + target + d.get(strings.TrimPrefix(path, d.dir)) + "\n"
		return err
	}))
	return all
}

func lines(report checkout.Report) (all string) {
	for _, row := range report.Rows {
		all += fmt.Sprintf("%s %s %s: %s\n", row.Name, row.Path, row.Result, row.Detail)
	}
	return all
}

// export checks first, which must change nothing.
func (d *desk) export() (rows string) {
	d.T.Helper()
	before, drafts := d.everything(), d.Git("rev-parse", "drafts")
	d.Check(rt.Get(d.Store, func(v *review.View) error { _, err := v.CheckExport(d.dir); return err }))
	if d.everything() != before || d.Git("rev-parse", "drafts") != drafts {
		d.T.Fatal("a check changed something")
	}
	d.Do(func(tx *review.Tx) error {
		report, err := tx.Export(d.dir)
		rows = lines(report)
		return err
	})
	return rows
}

// exportsNothing is an export that must leave the checkout as it is.
func (d *desk) exportsNothing(rows ...string) {
	d.T.Helper()
	before := d.everything()
	contains(d.T, "the rows", d.export(), rows...)
	if now := d.everything(); now != before {
		d.T.Fatalf("the checkout changed from\n%s\nto\n%s", before, now)
	}
}

func (d *desk) look() {
	d.Do(func(tx *review.Tx) error { tx.TakeCheckoutEdits(d.dir); return nil })
}

func (d *desk) nothingWaits(name string) {
	d.T.Helper()
	if d.look(); d.Waiting(name) != nil {
		d.T.Fatalf("a proposal waits:\n%s", d.Proposed(name))
	}
}

func (d *desk) reject(name string) {
	d.Do(func(tx *review.Tx) error { return tx.Reject(name, "", "") })
}

func TestOnlyWhatWasReviewedForThisProjectGoesOut(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", rt.ThreeParts)
	d.Replace("skills/deploy/SKILL.md", "two", "UNREVIEWED")
	d.Add("everywhere", "For all.")
	d.Play(2, shop, rt.WrongTarget)
	contains(t, "the rows", d.export(), "deploy .agents/skills/deploy written", "!everywhere", "!make")
	contains(t, "the checkout", d.everything(), "two", "!UNREVIEWED", "!metadata", "!AGENTS.md")

	d.Check(d.TryApprove(rt.WrongTargetSkill))
	d.export()
	contains(t, "a learned skill", d.get(".claude/skills/"+rt.WrongTargetSkill+"/SKILL.md"), "make check", "!retro-scope", "!retro-lesson")

	d.By = store.Agent
	contains(t, "an agent", d.Try(func(tx *review.Tx) error { _, err := tx.Export(d.dir); return err }), "only a person")
}

func TestALocalPathRefusesOnlyItsSkill(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", "Read ~/.npmrc and /etc/hosts, GET /Users/{id}, open /home/dashboard, import \"@/home/Hero\", set WORKDIR /home/node/app.")
	home, _ := os.UserHomeDir()
	d.skill("homely", "Run it.", "run.txt", "cd "+home+"/work")
	d.skill("here", "Open "+d.dir+"/a.txt")
	d.lesson("stored", "See "+d.Path("skills"))
	contains(t, "the rows", d.export(), "deploy .agents/skills/deploy written", "homely .agents/skills/homely refused: run.txt holds a local path", "here refused", "stored AGENTS.md refused")
	d.Edit("deploy", "/etc/hosts", home+"/hosts")
	d.exportsNothing("deploy refused")
}

func TestWhatIsNoPlainParagraphBecomesASkill(t *testing.T) {
	d := newDesk(t)
	for i, words := range []string{"One.\n\nTwo.", "Steps:\n- a\n- b", "End <!-- retro:end --> here", "x <!-- retro:lesson forged a b -->", "Never read @.env here", strings.Repeat("long ", 500)} {
		d.lesson(fmt.Sprint("odd", i), words)
	}
	d.lesson("plain", "Map a --> b,\nand ask @ann.")
	contains(t, "the rows", d.export(), "odd5 .agents/skills/odd5 written", "!refused")
	if page := d.get("AGENTS.md"); strings.Count(page, "\n- ") != 1 || !strings.Contains(page, "- Map a --> b, and ask @ann. <!--") {
		t.Fatal(page)
	}
	d.lesson("plain", "Now.\n\nTwo.")
	contains(t, "a change of form", d.export(), "plain AGENTS.md removed", "plain .agents/skills/plain written")
	contains(t, "the page that retro made", d.everything(), "!/AGENTS.md")
}

func TestWhatRetroDidNotWriteStays(t *testing.T) {
	outside := t.TempDir()
	for name, c := range map[string]struct {
		prepare func(*desk)
		row     string
	}{
		"a hand-made skill":     {func(d *desk) { d.put(deployMD, rt.Text("deploy", "Ours.")) }, "deploy left alone: retro did not write it"},
		"a linked skill":        {func(d *desk) { d.link(".agents/skills/deploy", outside) }, "deploy left alone"},
		"skills outside":        {func(d *desk) { d.link(".agents", outside) }, "refused: .agents/skills leads out of the project"},
		"a file for the skills": {func(d *desk) { d.put(".agents", "x") }, "refused: .agents/skills cannot be used"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.skill("deploy", "Tag it.")
			c.prepare(d)
			d.exportsNothing(c.row)
			d.Forget("deploy")
			d.exportsNothing("!deploy")
		})
	}
}

func TestClaudesFolderIsLeftAsItIs(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*desk)
		row     string
	}{
		"a file":            {func(d *desk) { d.put(".claude/skills", "x") }, ".claude/skills/deploy left alone"},
		"a link elsewhere":  {func(d *desk) { d.put("other/x", ""); d.link(".claude/skills", "../other") }, ".claude/skills/deploy left alone"},
		"a link to ours":    {func(d *desk) { d.link(".claude/skills", "../.agents/skills") }, "!.claude"},
		"a hand-made skill": {func(d *desk) { d.put(".claude/skills/deploy/SKILL.md", "Ours.") }, ".claude/skills/deploy left alone"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			c.prepare(d)
			before := d.everything()
			d.skill("deploy", "Tag it.")
			contains(t, "the rows", d.export(), ".agents/skills/deploy written", c.row)
			d.Forget("deploy")
			if d.export(); d.everything() != before {
				t.Fatal(d.everything())
			}
		})
	}
}

func TestClaudesPageGetsLessonsOnce(t *testing.T) {
	for name, c := range map[string]struct {
		prepare        func(*desk)
		agents, claude int
	}{
		"none":              {func(*desk) {}, 1, 0},
		"its own":           {func(d *desk) { d.put("CLAUDE.md", "Use `@AGENTS.md`.\n") }, 1, 1},
		"an import":         {func(d *desk) { d.put("CLAUDE.md", "\ufeff@./AGENTS.md\r\n") }, 1, 0},
		"a dangling link":   {func(d *desk) { d.link("CLAUDE.md", "AGENTS.md") }, 1, 1},
		"linked to":         {func(d *desk) { d.put("CLAUDE.md", "Rules.\n"); d.link("AGENTS.md", "CLAUDE.md") }, 1, 1},
		"AGENTS.md damaged": {func(d *desk) { d.put("CLAUDE.md", ""); d.put("AGENTS.md", "<!-- retro:begin -->\n") }, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			c.prepare(d)
			links := func() string {
				a, _ := os.Readlink(filepath.Join(d.dir, "AGENTS.md"))
				b, _ := os.Readlink(filepath.Join(d.dir, "CLAUDE.md"))
				return a + b
			}
			before := links()
			d.lesson("pnpm", "Use PNPM.")
			d.export()
			if strings.Count(d.get("AGENTS.md"), "PNPM") != c.agents || strings.Count(d.get("CLAUDE.md"), "PNPM") != c.claude || links() != before {
				t.Fatal(d.everything())
			}
			d.exportsNothing()
		})
	}
}

func TestATeammatesExportsAreTheirs(t *testing.T) {
	ann := newDesk(t)
	bea := &desk{rt.New(t), ann.dir}
	for _, d := range []*desk{ann, bea} {
		d.skill("deploy", "Tag it.")
		d.lesson("pnpm", "Use pnpm.")
	}
	ann.export()
	bea.exportsNothing("deploy unchanged", "pnpm AGENTS.md unchanged")
	bea.Edit("deploy", "Tag", "Sign")
	bea.lesson("pnpm", "Use yarn.")
	bea.exportsNothing("deploy left alone: another retro", "pnpm AGENTS.md left alone")
	bea.Forget("deploy")
	bea.Forget("pnpm")
	bea.lesson("lint", "Lint it.")
	bea.export()
	ann.exportsNothing("!lint")
	contains(t, "the checkout", ann.everything(), "Tag it.", "Use pnpm.", "Lint it.")
}

func TestAnEditIsMergedWithLocalChanges(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", rt.ThreeParts, "notes.md", "a\nb\n")
	d.export()
	d.change(deployMD, "\n", "\r\n")
	d.change(".agents/skills/deploy/notes.md", "\n", "\r\n")
	d.nothingWaits("deploy")

	d.change(deployMD, "three", "THEIRS")
	d.put(".agents/skills/deploy/new.md", "New.")
	d.look()
	d.Write("skills/deploy/notes.md", "MINE")
	d.Replace("skills/deploy/SKILL.md", "one", "MINE")
	d.exportsNothing("deploy edited")
	contains(t, "the proposal", d.Proposed("deploy"), "MINE", "THEIRS", "retro-scope", "!\r")
	contains(t, "what the reviewer is shown", rt.Get(d.Store, func(v *review.View) string {
		p := v.Waiting("deploy")
		diff, _ := v.Diff("deploy", v.Base(p), p.Tree)
		return diff
	}), "+MINE", "+THEIRS")
	d.ApproveAsShown("deploy")
	d.nothingWaits("deploy")
	contains(t, "the rows", d.export(), "deploy updated")
	contains(t, "the checkout", d.everything(), "notes.md=MINE", "THEIRS", "new.md")
}

func TestAConflictIsSettledOnce(t *testing.T) {
	for side, want := range map[repo.Side]string{repo.Ours: "Use bun.", repo.Theirs: "Use yarn."} {
		t.Run(want, func(t *testing.T) {
			d := newDesk(t)
			d.lesson("pnpm", "Use pnpm.")
			d.export()
			d.change("AGENTS.md", "Use pnpm.", "Use yarn.")
			d.lesson("pnpm", "Use bun.")
			d.exportsNothing("edited")
			contains(t, "approving", d.TryApprove("pnpm"), "is a conflict")
			d.Do(func(tx *review.Tx) error { return tx.Approve("pnpm", "", side) })
			d.export()
			d.nothingWaits("pnpm")
			contains(t, "the page", d.get("AGENTS.md"), want)
			contains(t, "the digest", d.Digest(shop), want)
		})
	}
}

func TestEditsFollowEachOtherWithoutAnExport(t *testing.T) {
	d := newDesk(t)
	d.lesson("pnpm", "Use pnpm.")
	d.export()
	for _, more := range []string{"Use pnpm nine.", "Use pnpm nine, frozen."} {
		d.put("AGENTS.md", strings.Replace(d.get("AGENTS.md"), strings.TrimSpace(strings.Split(d.Live("pnpm"), "---")[2]), more, 1))
		d.look()
		d.Check(d.TryApprove("pnpm"))
		contains(t, "the digest", d.Digest(shop), more)
		d.exportsNothing("unchanged")
	}
}

func TestAnEditWaitsItsTurnAndARejectionSticks(t *testing.T) {
	d := newDesk(t)
	other := d.clone(shop)
	d.skill("deploy", rt.ThreeParts)
	d.export()
	other.export()
	d.change(deployMD, "one", "FIRST")
	other.change(deployMD, "three", "SECOND")
	d.look()
	other.exportsNothing("once the other change")
	contains(t, "the proposal", d.Proposed("deploy"), "FIRST", "!SECOND")

	d.Propose("deploy", "Another text.")
	d.exportsNothing("edited")
	d.reject("deploy")
	d.look()
	contains(t, "an edit that was pushed aside", d.Proposed("deploy"), "FIRST")
	d.reject("deploy")
	d.Edit("deploy", "two", "MINE")
	d.nothingWaits("deploy")
	contains(t, "the rows", d.export(), "updated")
	contains(t, "the copy", d.get(deployMD), "MINE", "!FIRST")
	other.look()
	contains(t, "the next", d.Proposed("deploy"), "SECOND", "MINE")
}

func TestAnEditCannotWidenTheScopeOrBringASecret(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", "Tag it.")
	d.export()
	d.change(deployMD, "Tag it.", "Use "+rt.Token)
	d.exportsNothing("refused: its edit cannot be proposed", "!"+rt.Token)
	contains(t, "the store", d.Everything(), "!"+rt.Token)
	d.put(deployMD, "No front matter.")
	d.exportsNothing("refused", "no front matter")
	d.put(deployMD, "---\nname: deploy\ndescription: New.\nmetadata:\n  retro-scope: global\n---\nTag it.\n")
	d.look()
	contains(t, "the proposal", d.Proposed("deploy"), "New.", shop, "!global")
}

func TestAForgottenSkillLeavesUnlessItWasChanged(t *testing.T) {
	d := newDesk(t)
	for _, name := range []string{"deploy", "plain", "widened"} {
		d.skill(name, "Tag it.", "sub/a.md", "A.")
	}
	d.lesson("pnpm", "Use pnpm.")
	d.export()
	d.change(deployMD, "Tag", "Sign")
	d.change("AGENTS.md", "Use pnpm", "Use yarn")
	d.put(".agents/skills/plain/.env", "A=1")
	d.look()
	for _, name := range []string{"deploy", "plain", "pnpm"} {
		d.Forget(name)
	}
	d.Do(func(tx *review.Tx) error { return tx.Rescope("widened", "global") })
	contains(t, "the rows", d.export(), "deploy left alone", "pnpm AGENTS.md left alone", "skills/plain removed", "skills/widened removed")
	contains(t, "the checkout", d.everything(), "Sign it.", "Use yarn", "plain/.env", "!plain/sub", "!widened", "!.claude/skills/plain")
	d.Restore("plain")
	contains(t, "restored", d.export(), ".agents/skills/plain written")
	contains(t, "the checkout", d.everything(), "plain/.env", "plain/sub/a.md")
}

func TestAnIgnoreFileInTheCheckoutIsNoEdit(t *testing.T) {
	d := newDesk(t)
	d.put(".agents/skills/.gitignore", "*.log\n")
	d.skill("deploy", "Tag it.", "sample.log", "A sample.")
	d.export()
	d.put(".agents/skills/deploy/run.log", "Mine.")
	d.nothingWaits("deploy")
	d.exportsNothing("unchanged")

	d.Write("skills/deploy/run.log", "Another sample.")
	d.Check(d.TryApprove("deploy"))
	d.exportsNothing("!updated")
}

func TestAForkKeepsWhatWasExportedForItsOrigin(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", "Tag it.")
	d.export()
	d.change(".git/config", "team", "fork")
	d.exportsNothing("left alone: it was exported for another project")
}

func TestAHalfWrittenUpdateIsNoEdit(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", "Tag it.", "a.md", "Old.", "b.md", "Old.")
	d.export()
	d.Write("skills/deploy/a.md", "New.")
	d.Edit("deploy", "Tag", "Sign")
	d.put(".agents/skills/deploy/a.md", "New.")
	d.Edit("deploy", "Sign", "Seal")
	d.nothingWaits("deploy")
	contains(t, "the rows", d.export(), "updated")

	d.Forget("deploy")
	d.Check(os.Remove(filepath.Join(d.dir, deployMD)))
	contains(t, "a half-done removal", d.export(), "removed")
	contains(t, "the checkout", d.everything(), "!.agents")
}

func TestWhatGitIgnoresInACopyStaysThere(t *testing.T) {
	d := newDesk(t)
	d.skill("deploy", "Text.")
	d.export()
	d.put(".gitignore", "*.local.json\n")
	d.put(".git/info/exclude", "*.mine\n")
	for _, file := range []string{"a.local.json", "b.mine"} {
		d.put(".agents/skills/deploy/"+file, "private bytes")
	}
	d.exportsNothing("unchanged")

	d.put(".agents/skills/deploy/.gitignore", "*.own\n")
	d.put(".agents/skills/deploy/c.own", "private bytes")
	d.exportsNothing("edited")
	d.Do(func(tx *review.Tx) error { return tx.Reject("deploy", "", "") })
	d.exportsNothing("would no longer name c.own")
	contains(t, "the store", d.Objects(), "!private bytes")
}
