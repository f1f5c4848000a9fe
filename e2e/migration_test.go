package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// changed names the first place where now lacks something that before has. Objects may gain fields.
func changed(before, now any) string {
	switch was := before.(type) {
	case map[string]any:
		is, _ := now.(map[string]any)
		for key := range was {
			// A time is printed in the local zone, and these others are facts of the machine.
			if slices.Contains(strings.Fields("root dir version lastSync lapsed meaning opened promoted last time"), key) {
				continue
			}
			if key == "effect" { // that release counted every session, whatever it ran
				continue
			}
			if where := changed(was[key], is[key]); where != "" {
				return "." + key + where
			}
		}
		return ""
	case []any:
		is, _ := now.([]any)
		for i := 0; i < len(was) && len(is) == len(was); i++ {
			if where := changed(was[i], is[i]); where != "" {
				return fmt.Sprintf("[%d]%s", i, where)
			}
		}
		if len(is) == len(was) {
			return ""
		}
	}
	if reflect.DeepEqual(before, now) {
		return ""
	}
	return fmt.Sprintf(": was %v, and is %v", before, now)
}

func TestAStoreOfFormat1AnswersAsItDidThroughKills(t *testing.T) {
	posixOnly(t)
	t.Parallel()
	archive, _ := filepath.Abs("../review/testdata/format1.tar.gz")
	random := rand.New(rand.NewPCG(8, 9))
	reworded := strings.NewReplacer("the service is not running", "it cannot connect to a service; check first that the service is running")
	for round := range 6 {
		h := harness.NewHome(t, "ann")
		h.Run("tar", "-xzf", archive, "--no-same-owner")
		h.Root = filepath.Join(h.Project, "root")
		h.Env = append(h.Env, "RETRO_HOME="+h.Root)
		for limit := 4 * time.Millisecond; round > 0 && killWithin(h, random, limit, "learn"); {
			limit += limit / 8
		}
		for _, command := range []string{"show", "skills", "pitfalls", "flows", "log", "restore", "config", "project", "review list --unreviewed", "remote list", "digest --project /srv/shop", "diff"} {
			args := strings.Fields(command)
			var before any
			if err := json.Unmarshal([]byte(reworded.Replace(h.Read("printed/"+args[0]+".json"))), &before); err != nil {
				t.Fatal(err)
			}
			now := harness.JSON[any](h, args...)
			if command == "config" { // which may gain settings
				now = slices.DeleteFunc(now.([]any), func(entry any) bool {
					return !strings.Contains(h.Read("printed/config.json"), fmt.Sprintf("%q", entry.(map[string]any)["key"]))
				})
			}
			if command == "show" { // which may gain hosts, after those that it had
				shown, had := now.(map[string]any), before.(map[string]any)["hosts"].([]any)
				shown["hosts"] = shown["hosts"].([]any)[:len(had)]
			}
			if command == "log" { // which has gained the rejections
				now = slices.DeleteFunc(now.([]any), func(event any) bool { return event.(map[string]any)["branch"] == "drafts" })
			}
			if where := changed(before, now); where != "" {
				t.Fatalf("round %d: retro %s%s\n%s", round, command, where, h.Retro("show"))
			}
		}
		if again := harness.JSON[counts](h, "import", "logs"); again.Calls != 0 {
			t.Errorf("%d calls were counted again", again.Calls)
		}
		if skills := h.Retro("skills"); strings.Contains(skills, "before") {
			t.Errorf("an effect from hits alone:\n%s", skills)
		}
		h.Retro("import", "--again", "logs")
		if skills := h.Retro("skills"); !strings.Contains(skills, "4/4 hit before") {
			t.Errorf("reading the sessions again gave no effect:\n%s", skills)
		}
		h.Fsck()
	}
}

func TestAStoreKeepsAProjectWhoseSpellingChanges(t *testing.T) {
	posixOnly(t)
	t.Parallel()
	archive, _ := filepath.Abs("../review/testdata/spellings.tar.gz")
	h := harness.NewHome(t, "ann")
	h.Run("tar", "-xzf", archive, "--no-same-owner")
	h.Root = filepath.Join(h.Project, "root")
	h.Env = append(h.Env, "RETRO_HOME="+h.Root)
	h.Run("git", "config", "--global", "url."+filepath.Join(h.Project, "team.git")+".insteadOf", "https://git.example.com/team/skills.git")
	checkout := func(url string) {
		h.Project = filepath.Join(h.Dir, harness.NewID())
		h.Write(filepath.Join(h.Project, ".git", "config"), "[remote \"origin\"]\n\turl = "+url+"\n")
	}
	sessionsOf := func(id string) int {
		type row struct {
			Project  string
			Sessions int
		}
		rows := harness.JSON[[]row](h, "project")
		return rows[slices.IndexFunc(rows, func(r row) bool { return r.Project == id })].Sessions
	}
	const shop = "dev.azure.com/org/shop/_git/shop"
	logs := filepath.Join(h.Project, "logs")

	h.Retro("sync")
	for _, url := range []string{"git@ssh.dev.azure.com:v3/org/shop/shop", "https://org@dev.azure.com/org/shop/_git/shop", "https://github.com/ann/fork"} {
		checkout(url)
		contains(t, url, h.Retro("digest"), "make check", "make db-up", "Ask before deploying", "!python", "!cat -")
		contains(t, url, h.Retro("skills", "--project", "."), "run-make-check-not-make-test", "team-rule")
	}
	contains(t, "the queue", h.Retro("review", "list", "--json"), "!name")
	if got := sessionsOf(shop); got != 5 {
		t.Errorf("want the sessions of both spellings; got %d", got)
	}
	h.Retro("import", "--again", logs)
	if got := sessionsOf(shop); got != 5 {
		t.Errorf("reading them again made %d sessions", got)
	}

	// What was forgotten or purged stays away, also when it is met under the other spelling.
	checkout("https://dev.azure.com/org/_git/shop")
	h.Play(2, harness.ParseTurn("$ python a.py\n! 127 bash: python: command not found\n$ python3 a.py\n$ cat -A f\n! 1 cat: illegal option -- A\n$ cat -vet f"))
	contains(t, "the skills", h.Retro("skills"), "!python", "!cat-vet")

	for _, url := range []string{"https://git.example.com/scm/secret/app.git", "ssh://git@git.example.com:7999/secret/app.git"} {
		checkout(url)
		h.Play(1, harness.ParseTurn(harness.WrongTarget))
	}
	contains(t, "the projects", h.Retro("project"), "!secret")

	h.Retro("forget", "--project", shop, "--purge", "--yes")
	contains(t, "the history", h.Git("log", "--all", "-p", "--", "projects", "failures", "flows", "decisions", "team.json"), "!org/shop")
	h.Fsck()
}
