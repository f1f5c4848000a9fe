package app

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// IsRepository reports whether what was given to add names a repository to follow, and not files to copy.
// A checkout is files, unless a ref or skills are asked for.
func (a App) IsRepository(given string, choosing bool) bool {
	path := a.path(given)
	if files.Exists(path) {
		isBare := files.Exists(filepath.Join(path, "HEAD")) && files.Exists(filepath.Join(path, "objects"))
		return isBare || choosing && files.Exists(filepath.Join(path, ".git"))
	}
	// A slip in a path must not go to a server.
	first, _, _ := strings.Cut(given, "/")
	start, err := os.Stat(a.path(first))
	startsAtFolder := err == nil && start.IsDir()
	return !isLocalPath(given) || team.IsShorthand(given) && !startsAtFolder
}

// Follow proposes a repository's skills, or those named, and has each sync propose their changes.
func (a App) Follow(given, ref string, skills []string) (store.Remote, []Added, error) {
	o, err := a.options()
	if err != nil {
		return store.Remote{}, nil, err
	}
	address := team.ParseAddress(given)
	if files.Exists(a.path(given)) {
		address = team.Address{URL: a.path(given)}
	}
	from, offers, err := review.Follow(o, team.Wish{Address: address, Ref: ref, Skills: skills, Attended: a.Attended})
	if failed := (*repo.GitError)(nil); errors.As(err, &failed) && team.IsShorthand(given) && address.URL != a.path(given) {
		err = words.Error("app.no-path-here-taken", err, given)
	}
	added := make([]Added, len(offers))
	for i, offer := range offers {
		added[i] = Added{Path: offer.Path, Name: offer.Name, Taken: offer.Taken, Mended: append([]words.Text{}, offer.Mends...)}
		for _, file := range offer.LeftOut {
			added[i].Notes = append(added[i].Notes, words.Of("team.comes-without", file))
		}
		added[i].Result, added[i].Error = resultOf(offer.Move)
	}
	return from, added, err
}

func resultOf(m *team.Move) (result Result, why words.Text) {
	switch {
	case m == nil:
		return Unchanged, words.Text{}
	case m.Direction == team.Refuse:
		return Refused, m.Reason
	case m.Direction == team.Skip:
		return LeftOut, m.Reason
	case m.Direction == team.Clash:
		return InConflict, words.Text{}
	case m.Change == team.Add:
		return Proposed, words.Text{}
	}
	return EditProposed, words.Text{}
}

// sourceOf names a skill's team remotes, and gives the URL of a repository that it follows.
func sourceOf(v *review.View, sk *store.Skill) string {
	sources := sk.JoinedTo()
	for i, name := range sources {
		if r, _ := v.Team().Remote(name); r.Followed {
			sources[i] = r.URL
		}
	}
	return strings.Join(sources, ", ")
}
