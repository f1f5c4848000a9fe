package review

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// Direction is what a sync does with one skill.
type Direction string

// What a sync can do with a skill.
const (
	Pull     Direction = "pull"
	Push     Direction = "push"
	Hold     Direction = "review"
	Clash    Direction = "conflict"
	Refuse   Direction = "refused"
	onlyBase Direction = "" // both sides agree, and only the merge base moves
)

// Move is one line of a sync's plan.
type Move struct {
	Name      string    `json:"name"`
	Direction Direction `json:"direction"`
	Change    string    `json:"change,omitempty"` // add, update, merge or remove
	Reason    string    `json:"reason,omitempty"`

	tree     repo.Hash // what goes live, is proposed, or is pushed
	theirs   repo.Hash
	approved repo.Hash // what counts as reviewed after a pull
	folder   skill.Folder
}

// plan compares each skill with the remote's tree. pushed gives, for the
// skills that this sync has just sent, the local content that went into them.
func (s *Store) plan(remote repo.Hash, pushed map[string]repo.Hash) ([]*Move, error) {
	var moves []*Move
	theirs := map[string]repo.Entry{}
	if skills := s.git.Lookup(remote, "skills"); skills.IsDir() {
		for _, e := range s.git.Entries(skills.Hash) {
			if e.Name == Checklists {
				moves = append(moves, &Move{Name: e.Name, Direction: Refuse, Reason: "that name is kept for the checklists"})
			} else if !e.IsFile() {
				theirs[e.Name] = e
			}
		}
	} else if !skills.Hash.IsZero() {
		return nil, errors.New(`"skills" on the remote is not a folder`)
	}
	if e := s.git.Lookup(remote, Checklists); !e.Hash.IsZero() {
		theirs[Checklists] = e
	}
	names := slices.Collect(maps.Keys(theirs))
	for name, sk := range s.Skills {
		if _, listed := theirs[name]; !listed && (sk.Shared || !sk.Synced.IsZero()) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		sk := *s.skillNamed(name)
		if sent, ok := pushed[name]; ok {
			sk.Synced = sent
		}
		planned, err := s.planSkill(&sk, theirs[name])
		if err != nil {
			return nil, err
		}
		if planned == nil && sk.Synced != s.skillNamed(name).Synced {
			planned = []*Move{{Name: name, theirs: theirs[name].Hash}}
		}
		moves = append(moves, planned...)
	}
	return s.screen(moves), s.git.Err()
}

func changeOf(from, to repo.Hash) string {
	switch {
	case from.IsZero():
		return "add"
	case to.IsZero():
		return "remove"
	}
	return "update"
}

func (s *Store) planSkill(sk *Skill, remote repo.Entry) ([]*Move, error) {
	theirs := remote.Hash
	move := func(d Direction, change string, tree repo.Hash) *Move {
		return &Move{Name: sk.Name, Direction: d, Change: change, tree: tree, theirs: theirs, approved: tree}
	}
	refuse := func(reason string) ([]*Move, error) {
		return []*Move{{Name: sk.Name, Direction: Refuse, Reason: reason}}, nil
	}
	if sk.Hidden && !sk.Withdrawn { // forgotten here, which never travels
		return nil, nil
	}
	if theirs == sk.Synced {
		return s.planPush(sk, theirs), nil
	}
	switch {
	case !theirs.IsZero() && !remote.IsDir():
		return refuse("it is a link or a submodule")
	case !skill.ValidName(sk.Name):
		return refuse("its name is not lower-case words joined by hyphens")
	case sk.Synced == anyVersion && theirs.IsZero():
		return []*Move{move(onlyBase, "", sk.Tree)}, nil
	case sk.Synced == anyVersion:
		return []*Move{s.push(sk.Name, repo.Hash{}, theirs)}, nil
	case s.isPurged(sk.Name) && !sk.Live():
		return nil, nil
	}
	folder, incoming, err := s.mended(sk.Name, theirs)
	if err != nil {
		return refuse(err.Error())
	}
	if incoming != theirs && sk.Name != Checklists && !bytes.Contains(bytes.ToLower(text.Decode(s.git.Blob(s.git.Lookup(theirs, skill.MainFile).Hash))), []byte("description")) {
		return refuse("its SKILL.md has no description")
	}
	base, baseTree := s.baseOf(sk.Name, sk.Synced)
	unchangedHere := sk.Shared && (sk.Approved == baseTree || sk.Approved == sk.Synced)
	pull := move(Pull, changeOf(sk.Tree, incoming), incoming)
	pull.folder = folder
	switch {
	case incoming == sk.Tree && (sk.Reviewed() && sk.Shared || !sk.Live()), theirs.IsZero() && !sk.Shared, sk.Shared && sk.Live() && incoming == sk.Approved:
		return []*Move{move(onlyBase, "", sk.Tree)}, nil
	case !sk.Live() && (!sk.Withdrawn || sk.Synced.IsZero()), incoming == sk.Tree, unchangedHere && sk.Reviewed():
		return []*Move{pull}, nil
	case sk.Untouched():
		return []*Move{pull}, nil
	case !sk.Live() || theirs.IsZero():
		conflict := move(Clash, "", cmp.Or(sk.Tree, incoming))
		if conflict.Reason = "you removed it and the team changed it"; sk.Live() {
			conflict.Reason = "the team removed it and you changed it"
		}
		return []*Move{conflict}, nil
	case !sk.Shared:
		base = nil
	}
	return s.planMerge(sk, base, folder, pull)
}

// planPush sends what changed here, when nothing changed there.
func (s *Store) planPush(sk *Skill, theirs repo.Hash) []*Move {
	ours := sk.Approved
	if sk.Withdrawn {
		ours = repo.Hash{}
	} else if !sk.Shared || !sk.Live() {
		return nil
	}
	if ours == theirs {
		return nil
	}
	if _, base := s.baseOf(sk.Name, theirs); ours == base {
		return nil
	}
	return []*Move{s.push(sk.Name, ours, theirs)}
}

func (s *Store) push(name string, ours, theirs repo.Hash) *Move {
	if err := s.shareable(name, ours); err != nil {
		return &Move{Name: name, Direction: Refuse, Reason: err.Error()}
	}
	return &Move{Name: name, Direction: Push, Change: changeOf(theirs, ours), tree: ours, theirs: theirs}
}

// planMerge handles a skill that changed on both sides. The reviewed content
// and any unreviewed edit on top of it are merged apart, so that the edit never travels.
func (s *Store) planMerge(sk *Skill, base, theirs skill.Folder, pull *Move) ([]*Move, error) {
	versions := []repo.Hash{sk.Tree}
	if sk.Shared && !sk.Reviewed() {
		versions = append(versions, sk.Approved)
	}
	incoming := pull.tree
	for i, version := range versions {
		ours, _, err := s.mended(sk.Name, version)
		if err != nil {
			if ours, err = s.git.Folder(version); err != nil {
				return nil, err
			}
		}
		merged, clean, err := s.mergeFolders(base, ours, theirs, repo.Markers)
		if err != nil {
			return nil, err
		}
		pull.approved = s.git.PutFolder(merged)
		if i == 0 {
			pull.Change, pull.tree, pull.folder = "merge", pull.approved, merged
		}
		if !clean || !sk.Shared || !inspectValid(sk.Name, merged) {
			pull.Direction, pull.Change, pull.Reason = Clash, "", "both sides changed it"
			if !sk.Shared {
				pull.Reason = "a skill of yours has the same name"
			}
			return []*Move{pull}, nil
		}
	}
	if pull.approved == incoming {
		return []*Move{pull}, nil
	}
	return []*Move{pull, s.push(sk.Name, pull.approved, pull.theirs)}, nil
}

// screen holds back the pulls that bring something new for a person to see, and the pushes that depend on them.
func (s *Store) screen(moves []*Move) []*Move {
	live := make([]skill.Folder, len(moves))
	for i, m := range moves {
		if m.Direction == Pull && !m.tree.IsZero() {
			live[i], _ = s.git.Folder(s.skillNamed(m.Name).Tree)
		}
	}
	_ = inParallel(len(moves), func(i int) error {
		if m := moves[i]; live[i] != nil {
			if f := firstNew(Inspect(m.Name, m.folder), m.Name, live[i]); f != nil {
				m.Direction, m.Reason = Hold, f.String()
			}
		}
		return nil
	})
	declined := s.declined()
	rejected := map[string]bool{} // for each held name
	var kept []*Move
	for _, m := range moves {
		wasRejected, held := rejected[m.Name]
		switch {
		case m.Direction == Hold:
			if rejected[m.Name] = declined[(&Proposal{Name: m.Name, Origin: Team, Theirs: m.theirs}).key()]; !rejected[m.Name] {
				kept = append(kept, m)
			}
		case wasRejected:
			kept = append(kept, &Move{Name: m.Name, Direction: Refuse, Reason: fmt.Sprintf(
				"your edit cannot go out over the team's change that you rejected; reopen that with \"retro restore %s\", then edit or approve it", m.Name)})
		case !held:
			kept = append(kept, m)
		}
	}
	return kept
}

// firstNew returns a finding that the live version does not have.
func firstNew(findings []Finding, name string, live skill.Folder) *Finding {
	var accepted []Finding
	if len(findings) > 0 && len(live) > 0 {
		accepted = Inspect(name, live)
	}
	for _, f := range findings {
		if f.evidence == "" || !slices.ContainsFunc(accepted, func(old Finding) bool { return old.File == f.File && old.evidence == f.evidence }) {
			return &f
		}
	}
	return nil
}

// land applies a plan's local side as one commit.
func (s *Store) land(moves []*Move) {
	var names []string
	unsettled := map[string]bool{}
	for _, m := range moves {
		sk := s.skillNamed(m.Name)
		record := sk.Record
		switch m.Direction {
		case Push:
		case Refuse:
			unsettled[m.Name] = true
		case Hold, Clash:
			unsettled[m.Name] = true
			s.holdForReview(m, sk)
		case onlyBase:
			record.Synced = m.theirs
			s.put(m.Name, sk.Tree, record)
		case Pull:
			if names = append(names, m.Name); m.tree.IsZero() {
				record.Synced, record.Withdrawn = m.theirs, true
				s.stageRemoval(sk, forgetting, record)
				continue
			}
			if record = s.revived(sk); !sk.Live() || sk.Untouched() {
				record = Record{Origin: Team, Promoted: s.now.UnixMilli(), Proposal: sk.Proposal}
			}
			record.Shared, record.Synced, record.Approved = true, m.theirs, m.approved
			if m.approved != m.tree { // no folder holds it, and git must keep it
				s.drafts.edits.PutTree("reviewed/"+m.Name, m.approved)
			}
			s.put(m.Name, m.tree, record)
		}
	}
	for _, p := range s.Waiting() {
		if p.Origin == Team && !unsettled[p.Name] {
			s.withdraw(p, "Withdraw")
		}
	}
	s.refresh()
	names = append(names, s.displace(names)...)
	s.commitMain(change{action: "sync", subject: "Sync with the team", names: names})
}

func (s *Store) holdForReview(m *Move, sk *Skill) {
	p := &Proposal{Name: m.Name, Kind: Incoming, Origin: Team, Tree: m.tree, Why: m.Reason, Ours: sk.Tree, Theirs: m.theirs}
	if m.Direction == Clash {
		p.Kind = Conflict
	}
	old := s.waiting(m.Name)
	// A person's own waiting edit keeps its place; the team's change is offered again by the next sync.
	if old == nil || old.Origin == Machine && !old.Edited || old.Origin == Team && (old.Theirs != p.Theirs || old.Ours != p.Ours) {
		s.propose(p)
	}
}

// displace retires the unreviewed skills whose lessons have just come from the team.
func (s *Store) displace(arrived []string) (names []string) {
	for _, sk := range s.Live() {
		if sk.Untouched() && slices.ContainsFunc(arrived, func(name string) bool {
			team := s.Skills[name]
			return team.Live() && skillgen.SameLesson(team.Lesson, sk.Lesson) && (team.Scope == skillgen.Global || s.Resolve(team.Scope) == s.Resolve(sk.Scope))
		}) {
			s.stageRemoval(sk, retiring, sk.Record)
			names = append(names, sk.Name)
		}
	}
	return names
}
