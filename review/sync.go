package review

import (
	"cmp"

	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/review/team"
)

// Join adds a team's remote, and names it if name is empty.
func (tx *Tx) Join(name, url string) (store.Remote, error) {
	if err := tx.asPerson("review.add-remote"); err != nil {
		return store.Remote{}, err
	}
	return team.Join(tx.store, name, url)
}

// SetURL gives a remote, or with "" the only one, another address.
func (tx *Tx) SetURL(nameOrURL, url string) (store.Remote, error) {
	if err := tx.asPerson("review.move-remote"); err != nil {
		return store.Remote{}, err
	}
	return team.SetURL(tx.store, nameOrURL, url)
}

// Leave drops a remote, or with "" the only one.
func (tx *Tx) Leave(nameOrURL string) (store.Remote, error) {
	if err := tx.asPerson("review.remove-remote"); err != nil {
		return store.Remote{}, err
	}
	return team.Leave(tx.store, nameOrURL)
}

// Share marks live skills for the next sync with a remote, all of them or none. With only one remote, to may be "".
func (tx *Tx) Share(names []string, to string) error {
	skills, err := tx.skillsToSend(names)
	if err != nil {
		return err
	}
	return team.Share(tx.store, skills, to)
}

// Unshare stops syncing live skills with a remote, or with "" any.
func (tx *Tx) Unshare(names []string, from string) error {
	skills, err := tx.skillsToSend(names)
	if err != nil {
		return err
	}
	return team.Unshare(tx.store, skills, from)
}

func (tx *Tx) skillsToSend(names []string) (skills []*store.Skill, err error) {
	if err := tx.asPerson("review.share-skill-stop-sharing"); err != nil {
		return nil, err
	}
	skills = make([]*store.Skill, len(names))
	for i, name := range names {
		if skills[i], err = tx.LiveSkill(name); err != nil {
			return nil, err
		}
	}
	return skills, nil
}

// ForgetForTeam is Forget, and the next sync removes the skill for everyone: from one remote, or with "" from each that has it.
func (tx *Tx) ForgetForTeam(t Target, reason, from string) error {
	if err := tx.asPerson("review.remove-skill-team"); err != nil {
		return err
	}
	sk := tx.Skill(t.Name)
	record, found, err := team.Withdrawn(tx.store.View, sk, from)
	if err != nil {
		return err
	} else if !found {
		return words.Error("review.does-not-team-does", cmp.Or(words.Plain(from), words.Of("review.team")), t)
	}
	tx.store.Forget(sk, reason, record)
	return nil
}

// forSync gives the team package the store. opened is shown each transaction.
func forSync(o Options, opened func(*Tx)) team.Store {
	update := func(change func(*store.Tx) error) error {
		return Update(o, func(tx *Tx) error {
			opened(tx)
			return change(tx.store)
		})
	}
	return team.Store{Root: o.Root, Update: update, Waiting: o.waiting}
}

// Follow proposes a repository's skills, and has each sync propose their changes.
func Follow(o Options, wish team.Wish) (store.Remote, []team.Offer, error) {
	if o.By == store.Agent {
		return store.Remote{}, nil, &NeedsPerson{words.Of("review.follow-repository")}
	}
	return team.Follow(forSync(o, func(*Tx) {}), wish)
}

// Sync exchanges skills with the remotes. A pull that reached main and not its folder says so.
func Sync(o Options, mode team.Mode) (*team.Report, error) {
	var last *View
	opened := func(tx *Tx) {
		if isFirst := last == nil; isFirst && !mode.DryRun {
			tx.takeEditsEverywhere()
		}
		last = tx.View
	}
	report, err := team.Sync(forSync(o, opened), mode)
	if report == nil {
		return nil, err
	}
	for _, m := range report.Changes {
		if m.Direction == team.Pull && !mode.DryRun {
			m.Reason = cmp.Or(last.Copies.Trouble(m.Name), m.Reason)
		}
	}
	if !mode.PullOnly {
		report.Changes = append(report.Changes, last.heldBackFrom(report.Remotes)...)
	}
	return report, err
}

// heldBackFrom reports the edits of shared skills that are not committed, and so unknown to a sync's plan.
func (v *View) heldBackFrom(remotes []team.Outcome) (refused []*team.Move) {
	for _, name := range v.Names() {
		why := v.Copies.HeldBack(name)
		for _, remote := range remotes {
			if !why.IsZero() && v.Skill(name).Link(remote.Name).State == store.Shared {
				refused = append(refused, &team.Move{Name: name, Source: remote.Name, Direction: team.Refuse, Reason: words.Of("review.not-committed-not-sent", why)})
			}
		}
	}
	return refused
}
