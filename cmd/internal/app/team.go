package app

import (
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// Remotes lists the remotes, in the order in which they were added.
func (a App) Remotes() ([]store.Remote, error) {
	return read(a, func(v *review.View) ([]store.Remote, error) { return v.Team().Remotes, nil })
}

// AddRemote joins a team. name may be empty.
func (a App) AddRemote(name, url string) (store.Remote, error) {
	url, err := a.remoteAddress(url)
	if err != nil {
		return store.Remote{}, err
	}
	return write(a, func(tx *review.Tx) (store.Remote, error) { return tx.Join(name, url) })
}

// SetRemoteURL gives a remote, or with "" the only one, another address.
func (a App) SetRemoteURL(name, url string) (store.Remote, error) {
	url, err := a.remoteAddress(url)
	if err != nil {
		return store.Remote{}, err
	}
	return write(a, func(tx *review.Tx) (store.Remote, error) { return tx.SetURL(name, url) })
}

// remoteAddress makes a path whole, since sync may run anywhere.
func (a App) remoteAddress(url string) (string, error) {
	if isLocalPath(url) {
		if url = a.path(url); !files.Exists(url) {
			return "", words.Error("app.does-not-exist-create", url)
		}
	}
	return url, nil
}

func isLocalPath(url string) bool {
	return url != "" && url[0] != '-' && (project.IsPath(url) || !strings.Contains(url, ":"))
}

// RemoveRemote drops a remote by name or URL, or with "" the only one.
func (a App) RemoveRemote(which string) (store.Remote, error) {
	return write(a, func(tx *review.Tx) (store.Remote, error) {
		if byPath, found := tx.Team().Remote(a.path(which)); found && !skill.ValidName(which) && isLocalPath(which) {
			return tx.Leave(byPath.Name)
		}
		return tx.Leave(which)
	})
}

// Share marks skills for the next sync with a remote, all of them or none. With only one remote, to may be "".
func (a App) Share(names []string, to string) ([]Outcome, error) {
	return write(a, func(tx *review.Tx) ([]Outcome, error) { return allAre(Shared, names), tx.Share(names, to) })
}

// Unshare stops syncing skills with a remote, or with "" any.
func (a App) Unshare(names []string, from string) ([]Outcome, error) {
	return write(a, func(tx *review.Tx) ([]Outcome, error) { return allAre(Unshared, names), tx.Unshare(names, from) })
}

func allAre(result Result, names []string) (outcomes []Outcome) {
	for _, name := range names {
		outcomes = append(outcomes, Outcome{Name: name, Result: result})
	}
	return outcomes
}

var errSharedOnlyByName = words.Error("app.came-from-another-source")

// ShareAll shares each live skill that can be shared, and reports the rest. One that has or had a source goes only by name.
func (a App) ShareAll(to string) ([]Outcome, error) {
	return write(a, func(tx *review.Tx) ([]Outcome, error) {
		remote, err := team.Destination(tx.View.View, to)
		if err != nil {
			return nil, err
		}
		var chosen []string
		left, isFromSource := []Outcome{}, tx.FromSources()
		for _, name := range tx.Names() {
			sk := tx.Skill(name)
			if !sk.Live() || sk.Link(remote).Joined() {
				continue
			}
			if isFromSource(sk) {
				left = append(left, Outcome{name, NotShared, words.From(errSharedOnlyByName)})
			} else if why := team.CanShare(tx.View.View, sk, remote); why != nil {
				left = append(left, Outcome{name, NotShared, words.Format("%s\n%s", why.Reason, why.Hint).Map(strings.TrimSpace)})
			} else {
				chosen = append(chosen, name)
			}
		}
		return append(left, allAre(Shared, chosen)...), tx.Share(chosen, to)
	})
}

// Sync exchanges skills with the team.
func (a App) Sync(mode team.Mode) (*team.Report, error) {
	o, err := a.options()
	if err != nil {
		return nil, err
	} else if !o.Settings.Enabled {
		return nil, errDisabled
	}
	mode.Attended = a.Attended
	return review.Sync(o, mode)
}

func firstURL(remotes []store.Remote) string {
	if len(remotes) == 0 {
		return ""
	}
	return remotes[0].URL
}

// RemotesText lists the remotes in one line.
func (st Status) RemotesText() string {
	if len(st.Remotes) < 2 {
		return st.Remote
	}
	var named []string
	for _, r := range st.Remotes {
		named = append(named, r.Name+" ("+r.URL+")")
	}
	return strings.Join(named, ", ")
}
