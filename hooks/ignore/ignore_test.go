package ignore

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
)

var patterns = []string{"~/clients", "~/app/vault", "~/my notes", "*-private", "git.example.com/acme", `D:\secret`}

// newHome holds the project "app", an ignored folder, and a checkout with an ignored origin.
func newHome(t *testing.T) (home, app string) {
	home, _ = filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for name, content := range map[string]string{
		"app/.git/config": "", "app/vault/key": "", "app/src/main.go": "", "clients/zebra/Makefile": "", "fork/src/a.go": "",
		"fork/.git/config": "[remote \"origin\"]\nurl = https://git.example.com/acme/yak\n",
		"branch/.git":      "gitdir: ../fork/.git",
	} {
		if err := files.Replace(filepath.Join(home, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return home, filepath.Join(home, "app")
}

func run(cwd, command string) host.Call {
	return host.Call{Call: event.Call{Tool: "bash", Cwd: cwd, Command: command}}
}

func TestCommands(t *testing.T) {
	home, app := newHome(t)
	const ignored = `cd ../clients/zebra && make
cd .. && cd clients && ls
cd; ls clients
(cd "$HOME/clients" && make); make
pushd ${HOME}/clients/gone
Set-Location -Path $env:USERPROFILE\clients
git -C ../fork status
git -C .. add fork
make -C vault
ls vault
grep -r -C 3 word vault
cat HOME/clients/zebra/Makefile
cat "HOME/my notes/a.txt"
cat ~/my\ notes/a.txt
go vet ../fork/src/new/file.go
cat ../branch/a.go
cat ../fork.worktrees/gone/a.go
tool --config=../clients/zebra/a.toml
cc -I../fork/src main.c
DIR=~/clients/zebra make
make > ../clients/log.txt
bash -c 'cd ../fork && make'
python3 -c "open('HOME/clients/a').read()"
for f in ../clients/*; do wc $f; done
type D:\secret\a.txt
ls /srv/bank-private/x
cd ../cli*/zebra && make
make -C ../f?rk
PYTHONPATH=src:../clients/zebra make
docker run -v ../fork:/w image
make -f ../{x,{y,clients}}/Makefile
cd $PWD/../clients/zebra && make
make -C "$(pwd)"/../fork
gh repo clone acme/pay
gh pr list --repo=acme/pay
gh api /repos/acme/pay/issues
git clone git@git.example.com:acme/other.git`
	const kept = `make check
cd src && go test ./...
cat ../clients-of-others/a
npm run build-private
echo clients
wc src/*.go ../a*/src/{a,b}.go
PATH=src:$PWD/bin make
gh repo clone other/acme
cat acme/pay
cd .. && cd - && ls clients
git -C ../app status
curl https://example.com/acme/a`
	for commands, want := range map[string]bool{ignored: true, kept: false} {
		for command := range strings.SplitSeq(commands, "\n") {
			if !strings.Contains(command, "$HOME") {
				command = strings.ReplaceAll(command, "HOME/", filepath.ToSlash(home)+"/")
			}
			if got := NewList(patterns).HasCall(run(app, command), new(Trails)); got != want {
				t.Errorf("%s: got %v", command, got)
			}
		}
	}
}

func TestFoldersPathsAndOutput(t *testing.T) {
	home, app := newHome(t)
	failed := func(output string) host.Call {
		c := run(app, "./build.sh")
		c.Output = output
		return c
	}
	edit := func(path string) host.Call {
		return host.Call{Call: event.Call{Tool: "Edit", Start: app}, Paths: []string{"a.go", path}}
	}
	for name, c := range map[string]struct{ ignored, kept host.Call }{
		"workdir":         {run(filepath.Join(home, "fork", "src"), "make"), run(filepath.Join(app, "src"), "make")},
		"vanished folder": {run("/gone/bank-private/x", "make"), run("/gone/bank/x", "make")},
		"another system":  {run(`d:\Secret\app`, "make"), run(`D:\open`, "make")},
		"a step up there": {host.Call{Call: event.Call{Cwd: `D:\open`}, Paths: []string{`..\secret\a`}}, host.Call{Call: event.Call{Cwd: `D:\open`}, Paths: []string{`..\a`}}},
		"file":            {edit("../fork/new.go"), edit("src/new.go")},
		"quoted error":    {failed(`File "` + home + `/clients/zebra/a.py", line 3`), failed(`File "` + app + `/a.py", line 3`)},
	} {
		if l := NewList(patterns); !l.HasCall(c.ignored, new(Trails)) || l.HasCall(c.kept, new(Trails)) {
			t.Errorf("%s: misjudged", name)
		}
	}
}

func TestALinkDoesNotHideWhereItLeads(t *testing.T) {
	home, app := newHome(t)
	if err := files.Link(filepath.Join(home, "clients", "zebra"), filepath.Join(app, "shortcut")); err != nil {
		t.Skip(err)
	}
	if !NewList(patterns).HasCall(run(app, "cat shortcut/new/a.txt"), new(Trails)) {
		t.Error("the call was kept")
	}
	if start := filepath.Join(app, "shortcut"); !NewList(patterns).HasSession(project.Of(start, ""), start) {
		t.Error("a session that starts there was kept")
	}
}

type step struct {
	host.Call
	ignored bool
}

// play keeps the trails as a live session does, as JSON between the calls.
func play(t *testing.T, when host.CwdTime, steps ...step) {
	t.Helper()
	stored := []byte("{}")
	for i, s := range steps {
		var trails Trails
		if err := json.Unmarshal(stored, &trails); err != nil {
			t.Fatal(err)
		}
		s.CwdTime = when
		if got := NewList(patterns).HasCall(s.Call, &trails); got != s.ignored {
			t.Errorf("step %d, %s: got %v", i, s.Command, got)
		}
		if stored, _ = json.Marshal(trails); strings.Contains(string(stored), "clients") {
			t.Errorf("step %d: the trail names the folder: %s", i, stored)
		}
	}
}

func TestTheShellIsFollowed(t *testing.T) {
	home, app := newHome(t)
	zebra := filepath.Join(home, "clients", "zebra")
	in := func(cwd, command string) step { return step{Call: run(cwd, command), ignored: true} }
	out := func(cwd, command string) step { return step{Call: run(cwd, command)} }
	subagent := out(app, "make")
	subagent.Agent = "other"

	play(t, host.BeforeCommand, in(app, "cd ../clients && make"), out(app, "make"), out(app, "cd src && make"))
	play(t, host.AfterCommand, in(zebra, "cd ../clients/zebra"), in(zebra, "make"), in(app, "make && cd ~/app"), out(app, "cd src"))
	play(t, host.AfterCommand, in(zebra, "make"), out(app, "make")) // the host put the shell back
	play(t, host.AtShellStart,
		out(app, "cd .."), in(app, "cd clients"), in(app, "make"), subagent, in(app, "cd zebra && make"), in(app, "make"),
		in(app, "make; cd ~/app"), out(app, "make"))
}

func TestAJobStartedThereStaysOut(t *testing.T) {
	_, app := newHome(t)
	poll := host.Call{Call: event.Call{Tool: "job_output", Cwd: app, Output: "[exit code: 1]"}}
	start := run(app, "cd ../clients && make")
	start.Outcome = event.Unfinished
	play(t, host.BeforeCommand, step{Call: poll}, step{Call: start, ignored: true}, step{Call: poll, ignored: true}, step{Call: run(app, "make")})
}

func TestALineTooLongToFollowIsLeftOut(t *testing.T) {
	short, long := strings.Repeat("cd a; ", maxDirs/2), strings.Repeat("cd a; ", 5000)
	if l := NewList(patterns); l.HasCall(run("/gone", short), new(Trails)) || !l.HasCall(run("/gone", long), new(Trails)) {
		t.Error("want only the long line left out")
	}
}

func TestAnEmptyListCostsNothing(t *testing.T) {
	c, l := run("/app", "cd ../clients && make"), NewList(nil)
	var trails Trails
	ignored := false
	if n := testing.AllocsPerRun(10, func() { ignored = l.HasCall(c, &trails) || l.HasPath(c.Cwd) }); n != 0 || ignored {
		t.Errorf("%v allocations, and ignored is %v", n, ignored)
	}
}

func FuzzACallThatNamesTheFolderIsIgnored(f *testing.F) {
	f.Add("cd - ; git -C ; popd; -/ = '")
	f.Fuzz(func(t *testing.T, rest string) {
		if !NewList([]string{"/gone/clients"}).HasCall(run("/gone/app", "cat /gone/clients/a\n"+rest), new(Trails)) {
			t.Errorf("%q hid the folder", rest)
		}
	})
}

func TestAPatternMeansWhatItsAuthorMeant(t *testing.T) {
	home, app := newHome(t)
	real := filepath.Join(home, "clients", "zebra")
	for link, target := range map[string]string{"work": filepath.Dir(real), "links/one": real} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(home, link)), 0o755)
		if err := files.Link(target, filepath.Join(home, link)); err != nil {
			t.Skip(err)
		}
	}
	for _, pattern := range []string{
		"~/work/zebra", "~/work/z*", "~/work", "~/links/*", "'~/clients/zebra'", "$HOME/links/../clients", "/nowhere " + real,
	} {
		l := NewList([]string{pattern})
		if !l.HasPath(filepath.Join(real, "a.txt")) || l.HasPath(app) {
			t.Errorf("%s: misjudged", pattern)
		}
	}
	if !NewList([]string{"~/work/deleted"}).HasPath(filepath.Join(home, "clients", "deleted")) {
		t.Error("a folder that is gone was kept")
	}
}

func TestOnlyACdThatLastsLeadsOut(t *testing.T) {
	_, app := newHome(t)
	in := func(command string) step { return step{Call: run(app, command), ignored: true} }
	out := func(command string) step { return step{Call: run(app, command)} }
	failedCd := in("cd /nowhere")
	failedCd.Output = "bash: cd: /nowhere: No such file or directory"

	play(t, host.BeforeCommand, in("(cd src && make); cd vault && make"), in("(cd /tmp); ls vault"), out("(cd .. && make); ls clients"),
		in("pushd src; pushd /tmp; popd; popd; ls vault"))
	play(t, host.AtShellStart, in("cd ../clients"), in("(cd /tmp && ls)"), in("make"), failedCd, in("make"), in("cd ~/app"), out("make"),
		in("cd -"), in("make"))
	play(t, host.AtShellStart, in("(cd ../clients && make)"), out("make"))
	play(t, host.AtShellStart, out("cd src"), out("cd -"), out("make"), in("ls vault"))
}

func TestAnInputMethodsFormsMeanTheirASCIIOnes(t *testing.T) {
	home, app := newHome(t)
	for pattern, dir := range map[string]string{
		"～/clients": "clients/zebra", "〜／clients／": "clients/zebra", "~/cli＊": "clients/zebra", "＄HOME／clients": "clients/zebra",
		"git。example。com／acme／＊": "fork/src",
		// These folders really have such a character.
		"~/2023～2024": "2023～2024/x", "～/2023～2024": "2023～2024/x", "～": "clients/～/x", "～／a／b": "a／b/x", "～/客户（甲）": "客户（甲）/x",
	} {
		list := NewList([]string{pattern})
		if !list.HasPath(filepath.Join(home, dir)) {
			t.Errorf("%s does not cover %s", pattern, dir)
		}
		if isAllOfHome := pattern == "～"; list.HasPath(app) != isAllOfHome {
			t.Errorf("whether %s covers another project: want %t", pattern, isAllOfHome)
		}
	}
}

func TestRecords(t *testing.T) {
	home, app := newHome(t)
	long := strings.Repeat("filler ", 10000)
	for text, want := range map[string]bool{
		"../clients/zebra/a.md:3:price": true, "../fork/src/a.go": true, `D:\secret\a.txt`: true, `{"output": "found\n../fork/a.go"}`: true,
		"Look in ~/clients.": true, "**HOME/clients**": true, "读取HOME/clients，然后总结": true, "HOME/my notes/a.md:1:x": true, long + "HOME/clients/a " + long: true,
		"src/main.go": false, "~/clients-old/a": false, "~/clients.txt": false, "/mntHOME/clients": false, "our clients": false,
	} {
		value, _ := json.Marshal(strings.ReplaceAll(text, "HOME", filepath.ToSlash(home)))
		record := host.Record{Cwd: app, JSON: `{"type": "new", "at": [{"any": ` + string(value) + `}]}`}
		if got := NewList(patterns).HasRecord(record); got != want {
			t.Errorf("%.60q: got %v", text, got)
		}
	}
}

func TestOutputIsReadFromWhereTheCommandWent(t *testing.T) {
	_, app := newHome(t)
	for output, want := range map[string]bool{"./clients/zebra/a.md:3:price": true, "./app/a.md:3:price": false} {
		c := run(app, "cd .. && grep -rn price .")
		if c.Output = output; NewList(patterns).HasCall(c, new(Trails)) != want {
			t.Errorf("%q: want %v", output, want)
		}
	}
}

func TestAWorktreeGoesWithItsCheckout(t *testing.T) {
	home, app := newHome(t)
	for _, folder := range []string{"~/fork", filepath.Join(home, "fork"), "~/f*"} {
		list, branch, gone := NewList([]string{folder}), filepath.Join(home, "branch"), filepath.Join(home, "gone")
		if !list.HasSession(project.Of(branch, ""), branch) || !list.HasCall(run(app, "cd ../branch && make"), new(Trails)) {
			t.Errorf("%s: its worktree was kept", folder)
		}
		if !list.HasSession(project.Of(gone, "git@git.example.com:acme/yak.git"), gone) {
			t.Errorf("%s: a worktree that is gone was kept", folder)
		}
		if list.HasSession(project.Of(gone, "git@git.example.com:acme/other.git"), gone) {
			t.Errorf("%s: another repository was left out", folder)
		}
	}
}

func TestARemovedWorktreeIsKnownWithoutItsOrigin(t *testing.T) {
	home, _ := newHome(t)
	if err := files.Replace(filepath.Join(home, "fork", ".git", "worktrees", "x", "gitdir"), []byte(filepath.Join(home, "urgent", ".git")+"\n")); err != nil {
		t.Fatal(err)
	}
	for gone, want := range map[string]bool{"fork-hotfix/src": true, "trees/fork/topic": true, "urgent": true, "forklift": false, "other": false} {
		dir := filepath.Join(home, gone)
		if got := NewList([]string{"~/fork"}).HasSession(project.Of(dir, ""), dir); got != want {
			t.Errorf("%s: got %v", gone, got)
		}
	}
}

func TestAnIgnoredSubfolderIsIgnoredInAWorktree(t *testing.T) {
	home, _ := newHome(t)
	for _, dir := range []string{"src", "docs"} {
		if err := os.Mkdir(filepath.Join(home, "branch", dir), 0o700); err != nil {
			t.Fatal(err)
		}
		if got := NewList([]string{"~/fork/src"}).HasPath(filepath.Join(home, "branch", dir, "a.go")); got != (dir == "src") {
			t.Errorf("%s: got %v", dir, got)
		}
	}
}
