package team

import (
	"cmp"
	"maps"
	"slices"

	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// NotShareable is content that may not leave this machine.
type NotShareable struct {
	Name         string
	Reason, Hint words.Text
}

func (e *NotShareable) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *NotShareable) Wording() words.Text {
	if e.Hint.IsZero() {
		return words.Of("team.cannot-share", e.Name, e.Reason)
	}
	return words.Of("team.cannot-share-line", e.Name, e.Reason, e.Hint)
}

// CanShare says why a live skill cannot be shared with a remote, if it cannot.
func CanShare(v *store.View, sk *store.Skill, to string) *NotShareable {
	if !sk.Reviewed() {
		return &NotShareable{sk.Name, words.Of("team.nobody-reviewed-now"), words.Of("team.read-retro-review-show", sk.Name)}
	}
	return mayLeave(v, sk.Name, sk.Tree, sk.Link(to).Base)
}

// mayLeave checks content that would replace the remote's version, theirs.
func mayLeave(v *store.View, name string, ours, theirs repo.Hash) *NotShareable {
	if ours.IsZero() {
		return nil
	}
	folder, err := v.Folder(ours)
	if err != nil {
		return &NotShareable{Name: name, Reason: words.From(err)}
	}
	if doc, err := skill.Parse(folder[skill.MainFile].Data); err == nil {
		if scope := store.ScopeIn(doc); project.IsPath(scope) || scope == project.Unknown {
			return &NotShareable{name, words.Of("team.scoped-local-folder", scope), words.Of("team.rescope-retro-scope-global", name)}
		}
	}
	for _, local := range folder.LocalByName() {
		if r := v.Repo(); theirs.IsZero() || !r.Has(theirs) || r.Lookup(theirs, local.Path).Hash != r.Lookup(ours, local.Path).Hash {
			return &NotShareable{name, words.Of("team.must-stay-local-since", local.Path, local.Why), words.Of("team.approve-version-without")}
		}
	}
	if file := firstTakenBack(v, name, folder, theirs); file != "" {
		return &NotShareable{name, words.Of("team.deleted-ignored-here-after", file), words.Of("team.approve-skill-now")}
	}
	findings := check.Inspect(name, folder)
	for _, f := range findings {
		if f.Blocks() {
			return &NotShareable{Name: name, Reason: f.Wording()}
		}
	}
	if held := v.Withhold(name, findings, theirs); held != nil {
		return &NotShareable{name, held.Reason(), held.Hint()}
	}
	return nil
}

// firstTakenBack names a file that would be new on the remote, though an unreviewed edit has taken it out of the skill.
func firstTakenBack(v *store.View, name string, outgoing skill.Folder, theirs repo.Hash) string {
	r, sk := v.Repo(), v.Skill(name)
	if !sk.Live() || sk.Reviewed() {
		return ""
	}
	has := func(tree repo.Hash, file string) bool {
		return !tree.IsZero() && r.Has(tree) && r.Lookup(tree, file).IsFile()
	}
	for _, file := range slices.Sorted(maps.Keys(outgoing)) {
		if !has(sk.Tree, file) && !has(theirs, file) {
			return file
		}
	}
	return ""
}

// Destination names the remote that sharing means. What is shared before there is any goes to the first.
func Destination(v *store.View, to string) (string, error) {
	if to == "" && len(v.Team().Teams().Remotes) == 0 {
		return store.TeamSource, nil
	}
	remote, err := chooseTeam(v, to, "--to REMOTE")
	return remote.Name, err
}

func chooseTeam(v *store.View, nameOrURL, how string) (store.Remote, error) {
	if r, _ := v.Team().Remote(nameOrURL); r.Followed {
		return r, words.Error("team.followed-repository-nothing-sent", r.Name)
	}
	return Choose(v.Team().Teams(), nameOrURL, how)
}

// Share marks live skills for the next sync with a remote, all of them or none.
func Share(tx *store.Tx, skills []*store.Skill, to string) error {
	var names []string
	for _, sk := range skills {
		remote, err := Destination(tx.View, to)
		if already := sharedWith(sk, ""); to == "" && len(already) > 0 {
			remote = already[0].Source
		} else if err != nil {
			return err
		}
		if err := CanShare(tx.View, sk, remote); err != nil {
			return err
		}
		record, link := sk.Record, sk.Link(remote)
		if others := sk.JoinedTo(); !link.Joined() && len(others) > 0 {
			// With a base, whatever the remote has made of the skill since would pass for an update, and travel on unseen.
			link.Base = repo.Hash{}
			tx.Notify("common.whole", crossing(tx.View, sk.Name, others, remote).Then(words.Of("team.difference-waits", remote)))
		}
		link.State = store.Shared
		record.SetLink(link)
		tx.Stage(sk.Name, sk.Tree, record)
		names = append(names, sk.Name)
	}
	tx.Commit(store.Message{Action: store.ActionShare, Subject: "Share " + oneOrCount(names), Skills: names})
	return nil
}

// crossing says what follows from sharing a skill that other sources have too.
func crossing(v *store.View, name string, others []string, remote string) words.Text {
	isTeam := func(source string) bool { r, _ := v.Team().Remote(source); return !r.Followed }
	if slices.ContainsFunc(others, isTeam) {
		return words.Of("team.also-edits-from-there", name, listed(others), remote)
	}
	return words.Of("team.updates-approve-from-will", name, listed(others), remote)
}

// Unshare stops changes in both directions, with one remote or with "" all. Each side keeps what it has.
func Unshare(tx *store.Tx, skills []*store.Skill, from string) (err error) {
	if from != "" {
		if from, err = Destination(tx.View, from); err != nil {
			return err
		}
	}
	var names []string
	taken := heirs{}
	for _, sk := range skills {
		record, links := sk.Record, sharedWith(sk, from)
		if len(links) == 0 {
			return words.Error("team.not-shared", sk.Name, cmp.Or(words.Plain(from), words.Of("team.any-remote")))
		}
		if from == "" {
			giveUpTwins(&record)
		}
		for _, link := range links {
			link.State = store.Unshared
			taken.note(untie(&record, link), sk)
			if p := tx.Waiting(sk.Name); p != nil && p.SourceName() == link.Source {
				release(tx, p, p.Tree)
			}
		}
		tx.Stage(sk.Name, sk.Tree, record)
		names = append(names, sk.Name)
	}
	taken.tell(tx)
	tx.Commit(store.Message{Action: store.ActionUnshare, Subject: "Stop sharing " + oneOrCount(names), Skills: names})
	return nil
}

// Withdrawn returns a record with which the next sync takes a skill off one remote, or with "" off each that has it.
func Withdrawn(v *store.View, sk *store.Skill, from string) (record store.Record, found bool, err error) {
	record = sk.Record
	// A purge leaves no trace of where the skill was, and another remote may have another of that name.
	wasPurged := !sk.Live() && v.Purged(sk.Name) && len(v.Team().Teams().Remotes) > 0
	if wasPurged || from != "" {
		remote, err := chooseTeam(v, from, "--from REMOTE")
		if from = remote.Name; err != nil {
			return record, false, err
		}
	}
	if wasPurged {
		record.SetLink(store.Link{Source: from, State: store.Erased, Base: sk.Link(from).Base, Path: sk.Link(from).Path})
		return record, true, nil
	}
	for _, link := range sk.Links {
		isThere := (link.IsTeams() || link.State == store.Unshared) && !link.Base.IsZero()
		if !isThere || from != "" && from != link.Source {
			continue
		} else if link.Path == repo.Top {
			return record, false, words.Error("team.cannot-take-off-leave", sk.Name, link.Source, errIsWholeRepository)
		}
		link.State, found = store.Withdrawn, true
		record.SetLink(link)
	}
	return record, found, nil
}

// sharedWith returns the link that shares a skill with a remote, or with "" every such link.
func sharedWith(sk *store.Skill, remote string) []store.Link {
	return slices.DeleteFunc(slices.Clone(sk.Links), func(l store.Link) bool {
		return l.State != store.Shared || remote != "" && l.Source != remote
	})
}

func oneOrCount(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return text.Count(len(names), "skill")
}
