package review

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
)

// SyncMode says how much a sync does.
type SyncMode struct {
	DryRun   bool
	PullOnly bool
	Propose  bool // push to a branch of one's own, for a pull request
	Attended bool
}

// SyncReport is what a sync did, or would do.
type SyncReport struct {
	Remote  string   `json:"remote"`
	Branch  string   `json:"branch"` // that the pushes go to
	DryRun  bool     `json:"dryRun"`
	Changes []*Move  `json:"changes"`
	Links   []string `json:"links"`
}

const (
	syncedFile = "synced"
	maxRaces   = 10
)

// LastSync returns when the team's skills were last pulled; zero if never.
func LastSync(root home.Root) time.Time {
	if info, err := os.Stat(root.State(syncedFile)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Sync exchanges skills with the team. The store is never locked while the network is in use.
// If only the push fails, the report is returned with the error and the pulls have landed.
func Sync(o Options, mode SyncMode) (*SyncReport, error) {
	var team TeamConfig
	if err := Update(o, func(s *Store) error { team = s.Team; return nil }); err != nil {
		return nil, err
	} else if team.Remote == "" {
		return nil, ErrNoRemote
	}
	turn := flock.New(o.Root.Path("sync.lock"))
	if err := turn.Lock(); err != nil {
		return nil, err
	}
	defer turn.Close()
	for race := 1; ; race++ {
		x := exchange{Options: o, SyncMode: mode, git: repo.Git{Dir: o.Root.Repo(), Attended: mode.Attended}, team: team}
		err := x.run()
		if !errors.Is(err, repo.ErrRaced) || race == maxRaces {
			return x.report, err
		}
		time.Sleep(rand.N(time.Duration(race) * 50 * time.Millisecond))
	}
}

// exchange is one attempt at a sync.
type exchange struct {
	Options
	SyncMode
	git    repo.Git
	team   TeamConfig
	report *SyncReport

	tip, proposed repo.Hash // of the default branch, and of one's own
	outgoing      repo.Hash
	sent          map[string]repo.Hash
}

func (x *exchange) run() error {
	remote, err := x.git.List(x.team.Remote)
	if err == nil {
		x.tip, err = x.git.Fetch(remote, remote.Default)
	}
	if err == nil && x.Propose {
		x.proposed, err = x.git.Fetch(remote, x.team.Branch)
	}
	if err != nil {
		return fmt.Errorf("cannot reach the team remote %s: %w", x.team.Remote, err)
	}
	if x.Propose && x.tip.IsZero() {
		return errors.New("the remote is empty, so there is no branch to propose changes to\nrun \"retro sync\" to start it")
	}
	report := &SyncReport{Remote: x.team.Remote, Branch: remote.Default, DryRun: x.DryRun, Links: []string{}}
	if x.Propose {
		report.Branch = x.team.Branch
	}
	if err := Update(x.Options, func(s *Store) error { return x.prepare(s, report) }); err != nil {
		return err
	}
	if x.report = report; x.DryRun {
		return nil
	}
	var pushErr error
	if !x.outgoing.IsZero() {
		var links []string
		if links, pushErr = x.git.Push(remote, x.outgoing, report.Branch); errors.Is(pushErr, repo.ErrRaced) {
			return pushErr
		}
		report.Links = append(report.Links, links...)
		if pushErr != nil {
			report.Changes = slices.DeleteFunc(report.Changes, func(m *Move) bool { return m.Direction == Push })
		}
		if pushErr != nil || x.Propose {
			x.sent = nil
		} else {
			x.tip = x.outgoing
		}
		if err := Update(x.Options, x.land); err != nil {
			return err
		}
	}
	if errors.Is(pushErr, repo.ErrRefused) && !x.Propose {
		pushErr = fmt.Errorf("%w\nif %s is protected, send your changes for review with \"retro sync --propose\"", pushErr, report.Branch)
	}
	return errors.Join(pushErr, files.Replace(x.Root.State(syncedFile), nil))
}

func (x *exchange) land(s *Store) error {
	moves, err := s.plan(s.git.Commit(x.tip).Tree, x.sent)
	if err == nil {
		s.land(moves)
	}
	return err
}

// prepare plans the sync and builds the commits to push. With nothing to push it lands at once.
func (x *exchange) prepare(s *Store, report *SyncReport) error {
	if s.Team.Remote != x.team.Remote {
		return errors.New("the team remote was changed during the sync")
	}
	moves, err := s.plan(s.git.Commit(x.tip).Tree, nil)
	if err != nil {
		return err
	}
	var pushes []*Move
	report.Changes, x.sent = []*Move{}, map[string]repo.Hash{}
	for _, m := range moves {
		if m.Direction == Push && !x.PullOnly {
			pushes, x.sent[m.Name] = append(pushes, m), s.Skills[m.Name].Approved
			if m.tree.IsZero() {
				x.sent[m.Name] = repo.Hash{}
			}
		} else if m.Direction == Push || m.Direction == onlyBase {
			continue
		}
		report.Changes = append(report.Changes, m)
	}
	if x.DryRun {
		return nil
	}
	if x.outgoing = x.build(s, pushes); x.outgoing.IsZero() {
		s.land(moves)
	}
	return s.git.Store(x.outgoing)
}

// build returns the commit to push, or zero if the remote has it all. Its only
// ancestors are the remote's own commits, so no local history can travel.
func (x *exchange) build(s *Store, pushes []*Move) repo.Hash {
	open := !x.proposed.IsZero() && !x.git.Contains(x.tip, x.proposed)
	if len(pushes) == 0 && (!open || !x.git.Contains(x.proposed, x.tip)) {
		return repo.Hash{}
	}
	author, head, tree := x.git.Identity(), x.tip, s.git.Commit(x.tip).Tree
	commit := func(message string, parents ...repo.Hash) {
		parents = slices.DeleteFunc(parents, repo.Hash.IsZero)
		head = s.git.PutCommit(repo.Commit{Tree: tree, Parents: parents, Author: author, Time: s.now, Message: message})
	}
	if open {
		// The branch is updated and never forced: first it comes level with the default
		// branch, keeping of its own changes only those that are still pending.
		kept, theirs := repo.Edits{}, s.git.Commit(x.proposed).Tree
		for _, m := range pushes {
			kept.PutTree(folderPath(m.Name), s.git.Lookup(theirs, folderPath(m.Name)).Hash)
		}
		switch head, tree = x.proposed, s.git.Apply(tree, kept); {
		case !x.git.Contains(x.proposed, x.tip):
			commit("Merge the default branch", x.proposed, x.tip)
		case tree != theirs:
			commit("Drop changes that are no longer proposed", x.proposed)
		}
	}
	for _, m := range pushes {
		edits := repo.Edits{}
		edits.PutTree(folderPath(m.Name), m.tree)
		if changed := s.git.Apply(tree, edits); changed != tree {
			tree = changed
			commit(text.Capital(m.Change)+" "+m.Name+"\n\n"+s.descriptionIn(m.tree), head)
		}
	}
	if head == x.proposed {
		return repo.Hash{}
	}
	return head
}

// descriptionIn reads from the content that travels, not from an unreviewed edit on top of it.
func (s *Store) descriptionIn(tree repo.Hash) string {
	doc, err := skill.Parse(s.git.Blob(s.git.Lookup(tree, skill.MainFile).Hash))
	if err != nil {
		return ""
	}
	return text.Cut(text.OneLine(doc.Description), 500)
}
