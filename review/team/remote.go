// Package team exchanges skills with git remotes.
//
// find.go and names.go say which skills a repository has, decide.go what becomes of one,
// plan.go makes moves of that without changing anything, land.go applies them here,
// writeback.go says where they go there, and exchange.go talks to the remote.
// For a followed repository, upstream.go does the reading and follow.go the rest.
package team

import (
	"cmp"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// ErrNoRemote means that no team has been joined.
var ErrNoRemote = words.Error("team.there-no-team-remote")

// Join adds a team's remote, and names it if name is empty.
func Join(tx *store.Tx, name, url string) (store.Remote, error) {
	config := tx.Team()
	if err := checkURL(url); err != nil {
		return store.Remote{}, err
	}
	if known, found := config.Remote(url); found && known.URL == url {
		if known.Followed {
			return known, words.Error("team.followed-already-share-drop", url, known.Name)
		} else if name != "" && name != known.Name {
			return known, words.Error("team.already-remote", url, known.Name)
		}
		return known, nil
	}
	added := store.Remote{Name: cmp.Or(name, freeName(config, url, store.TeamSource)), URL: url}
	if fault := skill.NameFault(added.Name); fault != nil {
		return added, words.Error("team.the-name", redact.Text(name), fault)
	} else if other, taken := config.Remote(added.Name); taken {
		return added, words.Error("team.remote-already-choose-another", other.Name, other.URL)
	}
	if len(config.Teams().Remotes) == 0 {
		redirectEarlyShares(tx, added.Name)
	}
	config.Remotes = append(slices.Clone(config.Remotes), added)
	config.Branch = cmp.Or(config.Branch, "retro/"+cmp.Or(skill.Slug(tx.ActorName()), "skills")+"-"+strings.ToLower(rand.Text()[:4]))
	tx.SetTeam(config, "Add the remote "+added.Name)
	return added, nil
}

// SetURL gives a remote another address. Its skills stay tied to it, and the next sync checks that the history continues.
func SetURL(tx *store.Tx, nameOrURL, url string) (store.Remote, error) {
	config := tx.Team()
	moved, err := Choose(config, nameOrURL, `"retro remote set-url NAME URL"`)
	if err = cmp.Or(err, checkURL(url)); err != nil || moved.URL == url {
		return moved, err
	}
	config.Remotes = slices.Clone(config.Remotes)
	for i, r := range config.Remotes {
		if r.Name == moved.Name {
			config.Remotes[i].URL = url
		} else if sameRepository(r.URL, url) {
			return moved, words.Error("team.already-remote", url, r.Name)
		}
	}
	tx.SetTeam(config, "Change the address of "+moved.Name)
	if moved.URL = url; moved.Followed {
		return moved, os.RemoveAll(excerptDir(tx.Root, moved.Name))
	}
	return moved, nil
}

// freeName returns a name that no remote has: one of those preferred, or else the end of the URL.
func freeName(config store.TeamConfig, url string, preferred ...string) string {
	parts := strings.FieldsFunc(bare(url), func(r rune) bool { return strings.ContainsRune(`/\:`, r) })
	fromURL := cmp.Or(skill.Slug(strings.Join(parts[max(len(parts)-2, 0):], " ")), "remote")
	for _, name := range append(preferred, fromURL) {
		if _, taken := config.Remote(name); !taken {
			return name
		}
	}
	return skill.WithSuffix(fromURL, url)
}

// redirectEarlyShares gives the first remote what was shared before there was one.
func redirectEarlyShares(tx *store.Tx, to string) {
	for name, sk := range tx.Skills() {
		if record := sk.Record; sk.Link(store.TeamSource).State == store.Shared {
			record.SetLink(store.Link{Source: store.TeamSource})
			record.SetLink(store.Link{Source: to, State: store.Shared})
			tx.Stage(name, sk.Tree, record)
		}
	}
	tx.Commit(store.Message{Action: store.ActionShare, Subject: "Share with " + to})
}

// Choose finds a remote by name or URL. With "" it is the only one; how says how to name one of several.
func Choose(config store.TeamConfig, nameOrURL, how string) (store.Remote, error) {
	var names []string
	for _, r := range config.Remotes {
		names = append(names, r.Name)
	}
	switch r, found := config.Remote(nameOrURL); {
	case found:
		return r, nil
	case len(names) == 0:
		return r, ErrNoRemote
	case nameOrURL != "":
		return r, words.Error("team.there-no-remote-only", redact.Text(nameOrURL), listed(names))
	case len(names) > 1:
		return r, words.Error("team.there-several-remotes-say", listed(names), how)
	}
	return config.Remotes[0], nil
}

// argumentFor is what a suggested command needs in order to mean one remote.
func argumentFor(config store.TeamConfig, r store.Remote) string {
	if len(config.Remotes) > 1 {
		return " " + r.Name
	}
	return ""
}

func checkURL(url string) error {
	switch {
	case !isGitURL(url):
		return words.Error("team.not-git-url", redact.Text(url))
	case holdsCredentials(url):
		return words.Error("team.url-holds-password-token")
	}
	return nil
}

func isGitURL(url string) bool {
	switch {
	case url == "" || url[0] == '-':
		return false
	case strings.Contains(url, "::") && !strings.Contains(url, "["): // a remote helper, which runs a program
		return false
	}
	return url == text.OneLine(url) || project.IsPath(url)
}

func holdsCredentials(url string) bool {
	return pattern.Get(`^\w+://[^/@]*:[^/@]*@|^https?://[\w-]{20,}@`).MatchString(url) || redact.Find(url) != nil
}

// Leave drops a remote. Its skills stay, and are no longer tied to it.
func Leave(tx *store.Tx, nameOrURL string) (store.Remote, error) {
	left, err := Choose(tx.Team(), nameOrURL, `"retro remote remove NAME"`)
	if err != nil {
		return left, err
	}
	for _, p := range tx.Queue() {
		if p.SourceName() == left.Name {
			release(tx, p, p.Tree)
		}
	}
	// Against another remote, the old merge bases would read as deletions.
	taken := heirs{}
	for name, sk := range tx.Skills() {
		if record := sk.Record; sk.Link(left.Name).State != "" {
			taken.note(untie(&record, store.Link{Source: left.Name}), sk)
			tx.Stage(name, sk.Tree, record)
		}
	}
	taken.tell(tx)
	tx.StageSource(left.Name, store.Source{})
	tx.Commit(store.Message{Action: store.ActionUnshare, Subject: "Leave " + left.Name})
	if err := tx.Write(); err != nil { // the bases go before the remote does
		return left, err
	}
	config := tx.Team()
	config.Remotes = slices.DeleteFunc(slices.Clone(config.Remotes), func(r store.Remote) bool { return r.Name == left.Name })
	tx.SetTeam(config, "Remove the remote "+left.Name)
	if left.Followed {
		return left, os.RemoveAll(excerptDir(tx.Root, left.Name))
	}
	if err := tx.Git().DropTracking(left.Name); !errors.Is(err, repo.ErrNoGit) {
		return left, err
	}
	return left, nil
}
