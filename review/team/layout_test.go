package team_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/team"
)

// joined returns a store that has joined a repository with the files.
func joined(t *testing.T, files ...string) (remote string, ann *rt.Store) {
	t.Parallel()
	remote, ann = repository(t, files...), rt.New(t)
	ann.Join("", remote)
	return remote, ann
}

func atRest(t *testing.T, s *rt.Store) {
	t.Helper()
	if rest := s.Sync(); rest != "" {
		t.Errorf("one more sync does:\n%s", rest)
	}
}

func changedBy(t *testing.T, remote, since string) string {
	return strings.Join(strings.Fields(rt.Git(t, remote, "diff", "--name-status", since, "main")), " ")
}

func withdraw(s *rt.Store, name string) {
	s.T.Helper()
	s.Do(func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: name}, "", "") })
}

func TestEditsGoBackToWhereASkillLies(t *testing.T) {
	for _, main := range []string{"skills/ops/deploy/SKILL.md", "tools/deploy/SKILL.md", ".claude/skills/deploy/SKILL.md", "SKILL.md", "lib/other-name/skill.md"} {
		t.Run(main, func(t *testing.T) {
			remote, ann := joined(t, main, rt.Text("deploy", rt.ThreeParts), "README.md", "Ours.")
			contains(t, "the sync", ann.Sync(), "pull deploy add")
			atRest(t, ann)
			ann.Edit("deploy", "one", "ONE")
			rt.CommitWithGit(t, remote, "main", main, rt.Text("deploy", strings.Replace(rt.ThreeParts, "three", "THREE", 1)))
			ann.Sync()
			if changed := changedBy(t, remote, "main~"); changed != "M "+main {
				t.Errorf("the push changed %s", changed)
			}
			contains(t, "the remote", rt.Git(t, remote, "show", "main:"+main), "ONE", "THREE")
			atRest(t, ann)
			if main == "SKILL.md" {
				refusal := ann.Try(func(tx *review.Tx) error { return tx.ForgetForTeam(review.Target{Name: "deploy"}, "", "") })
				contains(t, "the whole repository", refusal, "would empty")
				return
			}
			withdraw(ann, "deploy")
			ann.Sync()
			contains(t, "withdrawn", rt.Git(t, remote, "ls-tree", "-r", "main"), "!"+main)
		})
	}
}

func TestASkillThatMovesStaysOneSkill(t *testing.T) {
	remote, ann := joined(t, deployFile, rt.Text("deploy", rt.ThreeParts))
	ann.Sync()
	rt.CommitWithGit(t, remote, "main", deployFile, "", "skills/ops/deploy/SKILL.md", rt.Text("deploy", rt.ThreeParts))
	atRest(t, ann)
	ann.Edit("deploy", "one", "ONE")
	ann.Sync()
	contains(t, "the push", changedBy(t, remote, "main~"), "M skills/ops/deploy/SKILL.md", "!A ")

	ann.Add("ops", "Named as the category is.")
	ann.Share("ops")
	contains(t, "a name that is a category", ann.Sync(), "refused ops", "something else at skills/ops")
}

func TestNamesakesAndNestedSkillsStayApart(t *testing.T) {
	remote, ann := joined(t,
		"hub/SKILL.md", rt.Text("hub", rt.ThreeParts), "hub/skills/status/SKILL.md", rt.Text("status", "HUB"),
		"lab/skills/status/SKILL.md", rt.Text("status", "LAB"), ".claude/skills/status/SKILL.md", rt.Text("status", "An old copy."),
		".codex/skills/hub", "-> ../../hub", ".gemini/skills/hub/SKILL.md", "-> ../../../hub/SKILL.md", ".old/skills/hub", "-> ../../gone")
	if changes := ann.Sync(); changes != "pull hub add\npull status add\npull status-lab add\n" {
		t.Fatal(changes)
	}
	contains(t, "the outer skill", ann.Read("skills/hub/skills/status/SKILL.md"), "!HUB")
	ann.Edit("status-lab", "LAB", "EDITED")
	ann.Sync()
	contains(t, "the remote", rt.Git(t, remote, "show", "main:lab/skills/status/SKILL.md"), "EDITED", "!name: status-lab", `!"status-lab"`)
	atRest(t, ann)

	// The base of the outer skill is no tree of the remote's, and must outlive a gc.
	ann.Git("gc", "--prune=now", "--quiet")
	rt.CommitWithGit(t, remote, "main", "hub/SKILL.md", rt.Text("hub", strings.Replace(rt.ThreeParts, "three", "THREE", 1)))
	ann.Edit("hub", "one", "ONE")
	contains(t, "a merge", ann.Sync(), "pull hub merge", "push hub")
	withdraw(ann, "hub")
	ann.Sync()
	if changed := changedBy(t, remote, "main~"); changed != "D hub/SKILL.md" {
		t.Errorf("the removal changed %s", changed)
	}
}

func TestASkillThatHoldsASampleTravelsWhole(t *testing.T) {
	_, ann, bea := sharing(t, "deploy")
	ann.Write("skills/deploy/sample/SKILL.md", rt.Text("sample", "SAMPLE"))
	ann.Check(ann.TryApprove("deploy"))
	ann.Sync()
	contains(t, "the teammate's", bea.Sync()+bea.Read("skills/deploy/sample/SKILL.md"), "SAMPLE", "!pull sample")
}

func TestLinksAreResolvedOrLeftOutByName(t *testing.T) {
	remote, ann := joined(t, deployFile, rt.Text("deploy", "Text."), "skills/release/SKILL.md", rt.Text("release", "Text."),
		"common/style.md", rt.ThreeParts, "common/refs/a.md", "A", "skills/deploy/style.md", "-> ../../common/style.md", "skills/release/style.md", "-> ../deploy/style.md",
		"skills/deploy/refs", "-> ../../common/refs/", "skills/deploy/out", "-> ../../../outside", "skills/deploy/abs", "-> /common/style.md",
		"skills/deploy/loop", "-> loop", "skills/deploy/up", "-> ..", "skills/elsewhere", "-> /nowhere")
	contains(t, "the sync", ann.Sync(), "pull deploy add abs is", "loop is", "out is", "up is", "left out elsewhere skills/elsewhere is")
	contains(t, "the files", ann.Read("skills/release/style.md")+ann.Read("skills/deploy/refs/a.md"), "three", "A")

	ann.Replace("skills/deploy/style.md", "one", "ONE")
	ann.Write("skills/deploy/refs/b.md", "B")
	ann.Replace("skills/release/style.md", "three", "THREE")
	ann.Check(ann.TryApprove("deploy"))
	ann.Check(ann.TryApprove("release"))
	contains(t, "two edits of one file", ann.Sync(), "push deploy", "refused release deploy changes common/style.md too")
	ann.Sync()
	contains(t, "the target", rt.Git(t, remote, "show", "main:common/style.md"), "ONE", "THREE")
	if changed := changedBy(t, remote, "main~2"); changed != "A common/refs/b.md M common/style.md" {
		t.Errorf("the pushes changed %s", changed)
	}

	ann.Check(os.RemoveAll(ann.Path("skills/deploy/refs")))
	ann.Check(os.Remove(ann.Path("skills/deploy/style.md")))
	ann.Check(ann.TryApprove("deploy"))
	ann.Sync()
	if changed := changedBy(t, remote, "main~"); changed != "D skills/deploy/refs D skills/deploy/style.md" {
		t.Errorf("removing links changed %s", changed)
	}
	ann.Write("skills/deploy/out", "Mine.")
	ann.Check(ann.TryApprove("deploy"))
	contains(t, "a file over a link that was left out", ann.Sync(), "refused deploy cannot share deploy: its out would replace")
}

func TestNewSkillsGoThroughALinkedSkillsFolder(t *testing.T) {
	remote, ann := joined(t, ".agents/skills/deploy/SKILL.md", rt.Text("deploy", "Text."), "skills", "-> .agents/skills")
	ann.Add("mine", "Mine.")
	ann.Share("mine")
	contains(t, "the sync", ann.Sync()+changedBy(t, remote, "main~"), "pull deploy", "A .agents/skills/mine/SKILL.md", "!D ")
	atRest(t, ann)
}

func TestAFileAndAFolderSwapPlaces(t *testing.T) {
	remote, ann := joined(t, deployFile, rt.Text("deploy", "Text."), "skills/deploy/a", "File.", "skills/deploy/b/c", "In a folder.")
	ann.Sync()
	ann.Check(os.Remove(ann.Path("skills/deploy/a")))
	ann.Check(os.RemoveAll(ann.Path("skills/deploy/b")))
	ann.Write("skills/deploy/a/c", "In a folder now.")
	ann.Write("skills/deploy/b", "A file now.")
	ann.Check(ann.TryApprove("deploy"))
	ann.Sync()
	contains(t, "the remote", rt.Git(t, remote, "show", "main:skills/deploy/a/c", "main:skills/deploy/b"), "In a folder now.", "A file now.")
	atRest(t, ann)
}

func TestAnLFSPointerIsNeverServed(t *testing.T) {
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("ab", 32) + "\nsize 12345\n"
	remote, ann := joined(t, deployFile, rt.Text("deploy", rt.ThreeParts), "skills/deploy/chart.png", pointer, "skills/whole/SKILL.md", pointer)
	contains(t, "the sync", ann.Sync(), "pull deploy add chart.png is a Git LFS pointer", "refused whole SKILL.md is a Git LFS pointer")
	contains(t, "the file", ann.Read("skills/deploy/chart.png"), "!git-lfs")
	ann.Edit("deploy", "one", "ONE")
	ann.Sync()
	contains(t, "the push", changedBy(t, remote, "main~"), "M "+deployFile, "!chart.png")
	contains(t, "the next sync", ann.Sync(), "!deploy")
}

func TestASkillThatLosesItsMainFileIsNotRemoved(t *testing.T) {
	remote, ann := joined(t, "tools/deploy/SKILL.md", rt.Text("deploy", "Text."), "tools/deploy/a.md", "A")
	ann.Sync()
	rt.CommitWithGit(t, remote, "main", "tools/deploy/SKILL.md", "")
	contains(t, "the sync", ann.Sync()+ann.Live("deploy"), "refused deploy", "missing", "Text.")
}

func TestCommitsAreSignedWhenGitSigns(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("ssh-keygen is not installed")
	}
	remote, ann := joined(t, deployFile, rt.Text("deploy", "Text."))
	key := filepath.Join(t.TempDir(), "key")
	ann.Add("one", "Text.")
	ann.Add("two", "Text.")
	ann.Share("one", "two")
	ann.Git("config", "commit.gpgSign", "true")
	ann.Git("config", "gpg.format", "ssh")
	ann.Git("config", "user.signingKey", key)
	changes, err := ann.TrySync(team.Mode{})
	contains(t, "with no key", err, "could not, so nothing was sent")
	contains(t, "the pulls", changes+objects(t, remote), "pull deploy", "!push", "!about one")

	ann.Check(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	ann.Sync()
	for _, commit := range []string{"main", "main~"} {
		contains(t, commit, rt.Git(t, remote, "cat-file", "commit", commit), "BEGIN SSH SIGNATURE", "Add ")
	}
	atRest(t, ann)
}

func TestASkillsCopiesFollowIt(t *testing.T) {
	const visible, behind = "plugins/p/skills/deploy/SKILL.md", ".claude/skills/deploy/SKILL.md"
	text := rt.Text("deploy", rt.ThreeParts)
	remote, ann := joined(t, deployFile, text, visible, text, behind, text+"Older.", "README.md", "Ours.")
	ann.Sync()
	ann.Edit("deploy", "one", "ONE")
	ann.Sync()
	contains(t, "the edit", changedBy(t, remote, "main~"), "M "+deployFile, "M "+visible, "!"+behind)
	atRest(t, ann)
	withdraw(ann, "deploy")
	ann.Sync()
	atRest(t, ann)
	contains(t, "the removal", rt.Git(t, remote, "ls-tree", "-r", "main"), "README.md", "!deploy")
}

func TestAnEditGoesOutWithoutWhatWasMendedHere(t *testing.T) {
	saved := "\ufeff" + strings.ReplaceAll("---\nname: Deploy It\ndescription: Use when: deploying\n---\n"+rt.ThreeParts+"\n", "\n", "\r\n")
	remote, ann := joined(t, deployFile, saved)
	ann.Sync()
	ann.Edit("deploy", "three", "THREE")
	ann.Sync()
	if got, want := rt.Git(t, remote, "show", "main:"+deployFile), strings.Replace(saved, "three", "THREE", 1); strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("the remote has %q, not %q", got, want)
	}
	atRest(t, ann)
}

func TestGitSettingsForOneRemoteApply(t *testing.T) {
	remote, ann := joined(t)
	ann.Write("work.gitconfig", "[user]\nname = At Work\nemail = work@example.com\n")
	ann.Git("config", "includeIf.hasconfig:remote.*.url:"+filepath.ToSlash(remote)+".path", ann.Path("work.gitconfig"))
	ann.Add("one", "Text.")
	ann.Share("one")
	ann.Sync()
	contains(t, "the author", rt.Git(t, remote, "log", "--format=%ae", "main"), "work@example.com")
}

func TestAFolderThatIsSpeltAsNoSkillMayBeGetsAName(t *testing.T) {
	const imports, exports, shouted = "skills/CSV导入/SKILL.md", "skills/CSV导出/SKILL.md", "skills/Deploy/SKILL.md"
	remote, ann := joined(t, imports, rt.Text("CSV导入", rt.ThreeParts), exports, rt.Text("CSV导出", "Out."), shouted, rt.Text("Deploy", "Loud."), deployFile, rt.Text("deploy", "Quiet."))
	contains(t, "the sync", ann.Sync()+ann.Live("deploy"), "pull csv-dao-ru", "pull csv-dao-chu", "pull deploy-", "Quiet.", "!refused")
	ann.Edit("csv-dao-ru", "three", "THREE")
	ann.Sync()
	contains(t, "the edit", rt.Git(t, remote, "show", "main:"+imports), "THREE", "name: CSV导入")
	atRest(t, ann)
}

func TestWhatTheRemoteIgnoresIsNotSent(t *testing.T) {
	remote, ann := joined(t, ".gitignore", "*.local.json\nout/\nskills/*\n", "README.md", "Ours.")
	ann.Add("one", "Text.", "c.local.json", "{}")
	ann.Add("two", "Text.", "out/customers.csv", "a,b")
	ann.Add("three", "Text.", "c.json", "{}")
	ann.Share("one", "two", "three")
	contains(t, "the sync", ann.Sync(), "refused one", "refused two", "names its out/customers.csv", "push three")
	contains(t, "the remote", rt.Git(t, remote, "ls-tree", "-r", "main"), "c.json", "!local", "!customers")
}
