package e2e

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// fate is what add or sync says of one skill.
type fate struct{ Name, Path, Result, Direction, Error, Reason string }

// Each archive is a published repository of skills. None holds a secret.
func TestPublishedRepositoriesWorkAsTheyAre(t *testing.T) {
	posixOnly(t)
	archives, _ := filepath.Glob(filepath.Join(harness.Data(t, "data", "skills"), "*.tar.gz"))
	if len(archives) == 0 {
		t.Fatal("RETRO_DATA has no archives of skills")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			author := harness.NewHome(t, "author")
			remote, checkout := bareRemote(author), filepath.Join(author.Dir, "checkout")
			author.Run("sh", "-c", `mkdir "$2" && cd "$2" && tar xzf "$1" && git init -q && git add -Af && git commit -qm All && git push -q "$3" HEAD:trunk`, "sh", archive, checkout, remote)
			skills := skillFoldersIn(checkout)
			t.Run("added", func(t *testing.T) {
				accountFor(t, skills, fatesOf[[]fate](harness.NewHome(t, "ann"), "add", checkout), checkout+"/")
			})
			t.Run("followed", func(t *testing.T) {
				h := harness.NewHome(t, "ann")
				accountFor(t, skills, fatesOf[[]fate](h, "add", remote), "")
				approveAllAndRest(h)
			})
			t.Run("joined", func(t *testing.T) {
				h := harness.NewHome(t, "ann")
				join(remote, h)
				fates := fatesOf[struct{ Changes []fate }](h, "sync").Changes
				accountFor(t, skills, fates, "")
				approveAllAndRest(h)
				for _, f := range fates {
					if f.Direction == "pull" && skills[f.Path] {
						h.Write(skillFile(h, f.Name), h.Live(f.Name)+"\nOne more line.\n")
						h.Retro("review", "approve", f.Name)
						h.Retro("sync")
						if changed := h.Run("git", "--git-dir", remote, "diff", "--name-only", "trunk~", "trunk"); changed != f.Path+"/SKILL.md\n" {
							t.Errorf("an edit of %s changed %s", f.Path, changed)
						}
						return
					}
				}
				t.Error("no skill went live")
			})
		})
	}
}

func skillFoldersIn(checkout string) map[string]bool {
	folders := map[string]bool{}
	_ = filepath.WalkDir(checkout, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "SKILL.md" && entry.Type().IsRegular() {
			folders[strings.TrimPrefix(filepath.Dir(path), checkout+"/")] = true
		}
		return err
	})
	return folders
}

// fatesOf ignores the exit code, which any refusal sets.
func fatesOf[T any](h *harness.Home, args ...string) (answer T) {
	stdout, stderr, _ := h.Try("", "retro", append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &answer); err != nil {
		h.T.Fatal(err, stderr)
	}
	return answer
}

// accountFor checks that every skill is named, under a name of its own, and is neither refused nor taken to hold a secret.
func accountFor(t *testing.T, skills map[string]bool, fates []fate, prefix string) {
	seen, names, counts := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, f := range fates {
		if prefix != "" {
			real, _ := filepath.EvalSymlinks(filepath.Dir(f.Path))
			f.Path = strings.TrimPrefix(real, prefix)
		}
		what, why := f.Result+f.Direction, f.Error+f.Reason
		switch {
		case what == "refused" || strings.Contains(why, "looks like a secret") || what == "left out" && skills[f.Path]:
			t.Errorf("%s %s: %s", what, f.Path, why)
		case names[f.Name] && what != "left out":
			t.Errorf("two skills are called %s", f.Name)
		}
		seen[f.Path], names[f.Name] = true, true
		counts[what]++
	}
	for folder := range skills {
		if !seen[folder] {
			t.Errorf("%s is not mentioned", folder)
		}
	}
	t.Logf("%d skills: %v", len(skills), counts)
}

func approveAllAndRest(h *harness.Home) {
	waiting := map[string]bool{}
	for _, f := range fatesOf[[]struct{ Name, Result, Detail string }](h, "review", "approve", "--all") {
		if waiting[f.Name] = f.Result != "approved"; waiting[f.Name] {
			h.T.Errorf("%s: %s", f.Name, f.Detail)
		}
	}
	for _, f := range fatesOf[struct{ Changes []fate }](h, "sync").Changes {
		if f.Direction != "left out" && !waiting[f.Name] {
			h.T.Errorf("at rest, a sync says %+v", f)
		}
	}
}
