package team

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// Wish is what a person asks to follow.
type Wish struct {
	Address
	Ref      string   // "" keeps the one that is followed
	Skills   []string // none is all
	Attended bool
}

// Offer is what became of one skill that was wished for.
type Offer struct {
	Name, Path     string
	Taken          string // its own name, if that is another skill's
	Mends, LeftOut []words.Text
	// Move is nil if there is nothing new to propose. Its Change is Add unless the skill is live.
	Move *Move
}

// Follow proposes a repository's skills, and remembers it so that a sync proposes their changes.
func Follow(s Store, wish Wish) (from store.Remote, offers []Offer, err error) {
	if err := checkURL(wish.URL); err != nil {
		return from, nil, err
	}
	if err := s.Update(func(*store.Tx) error { return nil }); err != nil { // there may be no store yet
		return from, nil, err
	}
	turn, err := s.takeTurn()
	if err != nil {
		return from, nil, err
	}
	defer turn.Close()
	var bases map[string]repo.Hash
	if err := s.Update(func(tx *store.Tx) (err error) {
		from, err = remoteToFollow(tx.Team(), wish.URL)
		bases = basesOf(tx.View, from.Name)
		return err
	}); err != nil {
		return from, nil, err
	}
	defer func() {
		if err != nil { // nothing may be left of a repository that is not followed
			_ = os.RemoveAll(excerptDir(s.Root, from.Name))
		}
	}()
	remote, err := repo.Git{Dir: s.Root.Repo(), Attended: wish.Attended}.ListWithTags(from.URL)
	if err != nil {
		return from, nil, cannotFollow(from.URL, err)
	}
	picks, err := wish.addTo(&from, remote)
	if err != nil {
		return from, nil, err
	}
	u, err := s.fetchUpstream(wish.Attended, from, remote, bases)
	if err != nil {
		return from, nil, err
	}
	if err := u.hasAll(picks); err != nil {
		return from, nil, cannotFollow(from.URL, err)
	}
	if rev, _ := remote.Revision(from.Ref); rev.Commit.IsZero() { // the start of a hash is looked up once
		from.Ref, u.from.Ref = u.tip.String(), u.tip.String()
	}
	err = s.Update(func(tx *store.Tx) (err error) {
		offers, err = u.start(tx, picks)
		return err
	})
	return from, offers, err
}

// remoteToFollow returns the remote that has the URL, or a new one.
func remoteToFollow(config store.TeamConfig, url string) (store.Remote, error) {
	at := slices.IndexFunc(config.Remotes, func(r store.Remote) bool { return sameRepository(r.URL, url) })
	switch {
	case at < 0:
		return store.Remote{Name: freeName(config, url), URL: url, Followed: true}, nil
	case !config.Remotes[at].Followed:
		return store.Remote{}, words.Error("team.team-remote-retro-sync", url, config.Remotes[at].Name)
	}
	return config.Remotes[at], nil
}

// addTo widens what is followed of a repository by the wish, and returns the wish's own picks.
func (w Wish) addTo(from *store.Remote, remote *repo.Remote) (picks []store.Pick, err error) {
	linkedRef, folder := w.split(remote)
	w.Ref = cmp.Or(w.Ref, w.ref)
	if linkedRef != "" && linkedRef == remote.Default { // a link says that by the way, and so lifts no pin
		if w.Ref == "" && from.Ref != "" && from.Ref != linkedRef {
			return nil, words.Error("team.link-but-every-skill", linkedRef, from.Name, from.Ref)
		}
		linkedRef = ""
	}
	if from.Ref = cmp.Or(w.Ref, linkedRef, from.Ref); from.Ref == "HEAD" {
		from.Ref = ""
	}
	for _, name := range w.Skills {
		picks = append(picks, store.Pick{Folder: folder, Skill: cmp.Or(skill.Slug(name), "-")})
	}
	if len(picks) == 0 {
		picks = []store.Pick{{Folder: folder}}
	}
	for _, pick := range picks {
		if !slices.Contains(from.Picks, pick) {
			from.Picks = append(slices.Clone(from.Picks), pick)
		}
	}
	return picks, nil
}

func (u *upstream) hasAll(picks []store.Pick) error {
	for _, pick := range picks {
		if slices.ContainsFunc(u.places, func(p *place) bool { return slices.Contains(u.picks[p], pick) }) {
			continue
		}
		missing := words.Of("team.no", skill.MainFile)
		if pick.Skill != "" {
			missing = words.Of("team.no-skill", pick.Skill)
		}
		if pick.Folder != repo.Top {
			missing = missing.Then(words.Of("team.in", text.Printable(pick.Folder)))
		}
		return missing.Err()
	}
	return nil
}

// start remembers the repository, proposes what is new in it, and reports on the skills that the picks chose.
func (u *upstream) start(tx *store.Tx, picks []store.Pick) (offers []Offer, err error) {
	if err := u.remember(tx); err != nil {
		return nil, err
	}
	l, moves, err := u.plan(tx.View)
	if err != nil {
		return nil, err
	}
	byName := map[string]*Move{}
	for _, m := range moves {
		byName[m.Name] = m
	}
	for _, name := range slices.Sorted(maps.Keys(l.skills)) {
		if p := l.skills[name]; slices.ContainsFunc(u.picks[p], func(pick store.Pick) bool { return slices.Contains(picks, pick) }) {
			offers = append(offers, u.offerOf(tx.View, name, p, byName[name]))
		}
	}
	return offers, land(tx, u.from, moves, u.tip)
}

func (u *upstream) remember(tx *store.Tx) error {
	config := tx.Team()
	config.Remotes = slices.Clone(config.Remotes)
	switch at := slices.IndexFunc(config.Remotes, func(r store.Remote) bool { return r.Name == u.from.Name }); {
	case at < 0:
		config.Remotes = append(config.Remotes, u.from)
	case config.Remotes[at].URL != u.from.URL:
		return stillThere(tx.View, u.from)
	default:
		if config.Remotes[at].Ref != u.from.Ref {
			tx.Notify("team.every-skill-from-now", u.from.Name, cmp.Or(words.Plain(u.from.Ref), words.Of("team.default-branch")))
		}
		config.Remotes[at] = u.from
	}
	tx.SetTeam(config, "Follow "+u.from.Name)
	return nil
}

// offerOf must be asked before the move lands. m is nil if the plan has none for the skill.
func (u *upstream) offerOf(v *store.View, name string, p *place, m *Move) Offer {
	offer := Offer{Name: name, Path: p.path}
	if p.ownName != name {
		offer.Taken = p.ownName
	}
	switch waiting := v.Waiting(name); {
	case m == nil && v.Purged(name) && !v.Skill(name).Live():
		offer.Move = &Move{Direction: Skip, Reason: words.Of("team.skill-name-purged")}
	case m == nil && !v.Skill(name).Live() && waiting == nil:
		offer.Move = &Move{Direction: Skip, Reason: words.Of("team.rejected-forgot-retro-restore", name)}
	case m == nil || m.Direction == agree:
	case !m.waits() || waiting == nil || waiting.Automatic():
		offer.Move, offer.Mends, offer.LeftOut = m, m.mends, m.LeftOut
	case waiting.SourceName() != u.from.Name:
		offer.Move = refusal(name, words.Of("team.another-change-waiting-review"))[0]
	case waiting.Theirs != m.theirs:
		offer.Move, offer.Mends, offer.LeftOut = m, m.mends, m.LeftOut
	}
	return offer
}

// follow is a sync with a followed repository.
func (x *exchange) follow() error {
	var bases map[string]repo.Hash
	if err := x.Update(func(tx *store.Tx) error {
		bases = basesOf(tx.View, x.from.Name)
		return nil
	}); err != nil {
		return err
	}
	remote, err := x.git.ListWithTags(x.from.URL)
	if err != nil {
		return cannotFollow(x.from.URL, err)
	}
	u, err := x.fetchUpstream(x.Attended, x.from, remote, bases)
	if err != nil {
		return err
	}
	report := &Outcome{}
	err = x.Update(func(tx *store.Tx) error {
		if err := stillThere(tx.View, x.from); err != nil {
			return err
		}
		_, moves, err := u.plan(tx.View)
		report.changes = slices.DeleteFunc(slices.Clone(moves), func(m *Move) bool { return m.Direction == agree })
		if err != nil {
			return err
		} else if x.DryRun {
			return errDryRun
		}
		return land(tx, x.from, moves, u.tip)
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return err
	}
	x.report = report
	return nil
}

func (s Store) fetchUpstream(attended bool, from store.Remote, remote *repo.Remote, bases map[string]repo.Hash) (u *upstream, err error) {
	rev, err := remote.Revision(from.Ref)
	if err == nil {
		u, err = readUpstream(s, attended, from, rev, bases)
	}
	if err != nil {
		return nil, cannotFollow(from.URL, err)
	}
	return u, nil
}

func cannotFollow(url string, err error) error {
	if tooLarge := (*repo.TooLarge)(nil); errors.As(err, &tooLarge) {
		return tooMuch(words.Error("team.cannot-follow", url, err))
	}
	return words.Error("team.cannot-follow", url, err)
}
