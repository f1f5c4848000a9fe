package classify

import "testing"

func TestWhyACommandHangs(t *testing.T) {
	const limit = "\n[timed out after 60000ms]\n[killed by signal: SIGTERM]"
	checkFilings(t, []filing{
		{"cargo test", "Compiling a" + limit, Timeout, ""},
		{"npm test", "PASS\nWaiting for file changes..." + limit, NeverEnds, ""},
		{"npm run dev", limit, NeverEnds, ""},
		{"npx make-app", "Ok to proceed? (y)" + limit, AwaitsAnswer, ""},
		{"git rebase --continue", "hint: Waiting for your editor to close the file..." + limit, AwaitsAnswer, ""},
		{"npx prisma migrate dev", "? Enter a name for the new migration: ›" + limit, AwaitsAnswer, ""},
		{"npx make-app", "? Pick a framework\n> React\n  Vue" + limit, AwaitsAnswer, ""},
		{"git push", "Username for 'https://a.example':" + limit, AwaitsAnswer, ""},
		{"npm init", "package name: (app)" + limit, AwaitsAnswer, ""},
		{"./setup", "Press any key to continue" + limit, AwaitsAnswer, ""},
		{"npx jest", "Press q to quit watch mode.\nPress Enter to trigger a test run." + limit, NeverEnds, ""},
		{"npx tsc --watch", limit, NeverEnds, ""},
		{"npx ng test", "Chrome: Executed 12 of 12 SUCCESS\nTOTAL: 12 SUCCESS" + limit, NeverEnds, ""},
		{"npx ng test", "Chrome: Executed 3 of 12 SUCCESS" + limit, Timeout, ""},
		{"go test ./...", "?   \tExample.com/a\t[no test files]\nok  \tExample.com/b\t9s" + limit, Timeout, ""},
		{"grep -R x . | head", limit, SlowSearch, ""},
		{"grep x", limit, Timeout, ""},
		{"ops wait", "context deadline exceeded", GaveUp, ""},
	})
	if v := Failure(input("git add -A && git commit -m x && git push", limit)); v.Head != "git push" {
		t.Errorf("blamed %s", v.Head)
	}
}

func TestWhatTheSandboxBlocks(t *testing.T) {
	checkFilings(t, []filing{
		{"go build", "open /home/ann/.cache/go-build/a: permission denied\n[sandbox: file access denied under workspace-write mode]", SandboxPath, ".cache"},
		{"git commit", "fatal: cannot create '/srv/a/.git/x': Read-only file system", ReadOnly, ".git"},
		{"git commit", "fatal: Unable to create '/srv/a/.git/index.lock': Operation not permitted", SandboxPath, ".git"},
		{"touch /data/a", "touch: cannot touch '/data/a': Read-only file system", ReadOnly, "/data"},
		{"touch /data/a", "touch: cannot touch '/data/a': Read-only file system\n[sandbox: file access denied under workspace-write mode]", Sandbox, ""},
		{"rm a.txt", "rm: cannot remove 'a.txt': Operation not permitted", Permission, ""},
		{"ps aux | grep a", "bash: line 1: /bin/ps: Operation not permitted", SandboxProgram, "ps"},
		{"npm start", "Error: listen EPERM: operation not permitted 0.0.0.0:3000", SandboxNetwork, ""},
		{"cargo build", "Couldn't resolve host name", Offline, ""},
		{"curl https://a.example/x", "curl: (6) Could not resolve host: a.example", Unreachable, "a.example"},
		{"kill 1", "bash: kill: (1) - Operation not permitted", Permission, ""},
		{"npm ci", `npm error EPERM: operation not permitted, unlink 'C:\a\b.node'`, Permission, ""},
	})
}

func TestADisplayIsNoService(t *testing.T) {
	checkFilings(t, []filing{{"pytest", "qt.qpa.xcb: could not connect to display", Unknown, ""}})
}
