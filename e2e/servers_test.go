package e2e

import (
	"encoding/base64"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func awaitPort(t *testing.T, port int) {
	harness.Eventually(t, "the server", func() bool {
		conn, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		return err == nil && conn.Close() == nil
	})
}

// followStory follows, from a second store, the repository that teamStory has left.
func followStory(t *testing.T, h *harness.Home, url string) {
	root := "--root=" + filepath.Join(h.Dir, "follower")
	contains(t, "following", h.Retro("add", url, root), "other: proposed")
	h.Retro("review", "approve", "other", root)
	h.Retro("restore", "other")
	syncAll(h)
	edit(h, "other", "Most", "Utmost")
	syncAll(h)
	contains(t, "an update", h.Retro("sync", root)+h.Retro("review", "show", "other", root), "review  other", "+Utmost")
}

func TestTeamOverSSH(t *testing.T) {
	harness.Tool(t)
	team, server := homes(t), harness.NewHome(t, "server")
	port, remote := server.FreePort(), bareRemote(server)
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	newKey := func(h *harness.Home) string {
		h.Run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key")
		return h.Read("key.pub")
	}
	hostKey, allowed := newKey(server), ""
	for _, h := range team {
		allowed += newKey(h)
		h.Write("known_hosts", fmt.Sprintf("[127.0.0.1]:%d %s", port, hostKey))
		h.Write("ssh_config", fmt.Sprintf("Host team\n HostName 127.0.0.1\n Port %d\n User %s\n IdentityFile %[3]s/key\n IdentitiesOnly yes\n UserKnownHostsFile %[3]s/known_hosts\n", port, me.Username, h.Project))
		// ssh finds its config through the account and not through HOME.
		h.Run("git", "config", "--global", "core.sshCommand", "ssh -F "+filepath.Join(h.Project, "ssh_config"))
	}
	server.Write("authorized_keys", allowed)
	server.Write("sshd_config", fmt.Sprintf("ListenAddress 127.0.0.1:%d\nHostKey %[2]s/key\nAuthorizedKeysFile %[2]s/authorized_keys\nStrictModes no\nPidFile none\nPermitUserRC no\nAcceptEnv GIT_PROTOCOL\n"+
		"PasswordAuthentication no\nKbdInteractiveAuthentication no\nSetEnv HOME=%[3]s\n", port, server.Project, server.Dir))
	_ = os.MkdirAll("/run/sshd", 0o755) // an sshd run by root insists on it
	server.Start(server.Command("/usr/sbin/sshd", "-D", "-f", filepath.Join(server.Project, "sshd_config")))
	awaitPort(t, port)

	join("team:"+remote, team[:]...)
	teamStory(t, team, remote)

	followStory(t, team[2], "team:"+remote)

	server.Write("authorized_keys", "")
	contains(t, "a revoked key", team[0].Fails("sync"), "Permission denied")
}

func TestTeamOnGitea(t *testing.T) {
	gitea := harness.Tool(t, "env", "bin", "gitea")
	team, server := homes(t), harness.NewHome(t, "server")
	ann, bea := team[0], team[1]
	port, config := server.FreePort(), filepath.Join(server.Project, "app.ini")
	base := fmt.Sprintf("http://127.0.0.1:%d", port)
	server.Env = append(server.Env, "GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT=true")
	server.Write(config, fmt.Sprintf(`WORK_PATH = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
`, server.Project, port, base))
	server.Run(gitea, "-c", config, "migrate")
	server.Run(gitea, "-c", config, "admin", "user", "create", "--username", "team", "--password", "made-up-pw", "--email", "team@example.com", "--must-change-password=false")
	server.Start(server.Command(gitea, "-c", config, "web"))
	awaitPort(t, port)
	api := func(path, body string) (int, string) {
		return harness.Fetch("POST", base+"/api/v1/"+path, body, "Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("team:made-up-pw")))
	}
	must := func(path, body string) {
		t.Helper()
		harness.Eventually(t, path, func() bool { status, _ := api(path, body); return status/100 == 2 })
	}
	must("user/repos", `{"name": "skills", "private": true, "auto_init": true, "readme": "Default", "default_branch": "stable"}`)

	join(base+"/team/skills.git", team[:]...)
	contains(t, "no credentials", ann.Fails("sync"), "could not read Username")
	signIn := func(h *harness.Home, password string) {
		h.Run("git", "config", "--global", "credential.helper", "!f() { echo username=team; echo password="+password+"; }; f")
	}
	signIn(ann, "wrong")
	contains(t, "bad credentials", ann.Fails("sync"), "Authentication failed")
	for _, h := range team {
		signIn(h, "made-up-pw")
	}
	remote := filepath.Join(server.Project, "data", "gitea-repositories", "team", "skills.git")
	teamStory(t, team, remote)

	followStory(t, team[2], base+"/team/skills/src/branch/stable/skills/other")

	must("repos/team/skills/branch_protections", `{"rule_name": "stable", "enable_push": false}`)
	syncAll(ann)
	ann.AddSkill("proposed", "First.", "--share")
	contains(t, "a protected branch", ann.Fails("sync"), "retro sync --propose")
	report := harness.JSON[struct {
		Branch string
		Links  []string
	}](ann, "sync", "--propose")
	contains(t, "the host's link", strings.Join(report.Links, " "), base+"/team/skills/")
	must("repos/team/skills/pulls", `{"title": "Skills", "base": "stable", "head": "`+report.Branch+`"}`)

	edit(ann, "proposed", "First", "Second")
	ann.Retro("forget", "other", "--team")
	ann.Retro("sync", "--propose")
	if syncAll(bea); bea.Live("proposed") != "" || bea.Live("other") == "" {
		t.Fatal("a proposal took effect before it was merged")
	}
	must("repos/team/skills/pulls/1/merge", `{"Do": "squash"}`)
	contains(t, "after the merge", ann.Retro("sync"), "!push", "!conflict")
	if syncAll(bea); !strings.Contains(bea.Live("proposed"), "Second") || bea.Live("other") != "" {
		t.Fatalf("the merge did not arrive:\n%s", bea.Retro("skills"))
	}

	// The squashed branch is still there, and the next proposal holds only the next change.
	ann.AddSkill("later", "Later.", "--share")
	ann.Retro("sync", "--propose")
	if diff := ann.Run("git", "--git-dir", remote, "diff", "--name-only", "stable..."+report.Branch); diff != "skills/later/SKILL.md\n" {
		t.Errorf("the next proposal changes %q", diff)
	}
	syncProtectedInPanel(team[2], "proposed", base+"/team/skills/")
}
