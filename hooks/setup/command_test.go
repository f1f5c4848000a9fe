package setup

import "testing"

func TestEveryCommandThatRetroWritesIsKnownAsItsOwn(t *testing.T) {
	for _, folder := range []string{"plain", "Ann Lee", "O'Neil", "it’s", "a$b`c", "R&D (x);", "张三", "ANN~1", "'"} {
		for launcher, top := range map[Launcher]string{POSIX: "/", GitBash: `C:\`, PowerShell: `C:\`, NoShell: `\\server\`} {
			command := launcher.Command([]string{top + folder + "/renamed", "hook", "codex", "--root", top + folder})
			if command.authorship("codex") != writtenByUs || command.authorship("claude") != unrelated {
				t.Errorf("not known: %v", command)
			}
		}
	}
}

func TestACommandThatAUserWroteIsTheirs(t *testing.T) {
	withRetroOnPath(t)
	for line, want := range map[string]authorship{
		`"C:/Users/Ann Lee/retro.exe" hook claude --root "C:/Users/Ann Lee/r"`: writtenByUs,
		`retro hook claude`:                             onlyRunsUs,
		`"$TOOLS/retro" hook claude --root ~/r`:         onlyRunsUs,
		`./backup.sh; retro hook claude`:                mentionsUs,
		`/backup.sh;/bin/retro hook claude --root /r`:   mentionsUs,
		`/bin/retro hook claude --root /r && ./notify`:  mentionsUs,
		`/bin/retro hook claude --root /r>/tmp/log`:     mentionsUs,
		`/bin/nice /bin/retro hook claude --root /r`:    mentionsUs,
		`DEBUG=1 /bin/retro hook claude --root /r`:      mentionsUs,
		"/bin/retro hook claude --root /r\n/bin/notify": mentionsUs,
		`other hook claude`:                             unrelated,
	} {
		if got := (Command{Line: line}).authorship("claude"); got != want {
			t.Errorf("%s: want %d; got %d", line, want, got)
		}
	}
}
