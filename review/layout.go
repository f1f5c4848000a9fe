package review

import (
	"strings"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
)

// FormatVersion is the store format that this program reads and writes.
const FormatVersion = 1

// Checklists is the name under which the checklists are reviewed and shared, like one more skill.
const Checklists = "checklists"

const (
	mainRef    = "refs/heads/main"
	draftsRef  = "refs/heads/drafts"
	formatFile = "FORMAT"
	teamFile   = "team.json"
)

// folderPath is where a skill lies on main, on drafts, on the remote and under the root.
func folderPath(name string) string {
	if name == Checklists {
		return name
	}
	return "skills/" + name
}

// fanned spreads what grows without bound over 256 folders, to keep each commit small.
func fanned(dir, name string) string { return dir + "/" + text.Hash(2, name) + "/" + name + ".json" }

func recordPath(name string) string   { return fanned("records", name) }
func proposalPath(name string) string { return fanned("proposals", name) }

// projectFolder is readable and still unique.
func projectFolder(id string) string {
	base := strings.Trim(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(id[strings.LastIndex(id, "/")+1:])), "-")
	return strings.TrimPrefix(base[:min(len(base), 30)]+"-"+text.Hash(8, id), "-")
}

func projectPath(id string) string { return "projects/" + projectFolder(id) + ".json" }

func pitfallPath(project, signature string) string {
	hash := signature[strings.LastIndex(signature, "|")+1:]
	return "failures/" + projectFolder(project) + "/" + hash[:min(len(hash), 1)] + "/" + strings.ReplaceAll(signature, "|", ".") + ".json"
}

func flowPath(project, key string) string {
	return "flows/" + projectFolder(project) + "/" + key[:1] + "/" + key + ".json"
}

// Origin says who wrote a skill or proposal.
type Origin string

// The origins.
const (
	Machine Origin = "machine"
	Person  Origin = "person"
	Agent   Origin = "agent" // a model, through a tool; a person once approved
	Team    Origin = "team"
)

// Record is what main knows about a skill, outside its folder. It names
// content and never commits, so that a purge can rewrite history.
type Record struct {
	Origin   Origin    `json:"origin"`
	Approved repo.Hash `json:"approved,omitzero"`
	Promoted int64     `json:"promoted,omitempty"` // when it went live
	Proposal string    `json:"proposal,omitempty"` // the last one settled
	Note     bool      `json:"note,omitempty"`     // a lesson in a person's words, told in the digest

	// What the machine wrote, and from which lesson.
	Written     repo.Hash `json:"written,omitzero"`
	Learned     string    `json:"lesson,omitempty"`
	LearnedIn   string    `json:"learnedIn,omitempty"`
	Basis       string    `json:"basis,omitempty"`
	Pinned      bool      `json:"pinned,omitempty"` // a person chose its scope
	Kept        bool      `json:"kept,omitempty"`   // a person restored it
	CappedAfter int64     `json:"cappedAfter,omitempty"`

	Shared    bool      `json:"shared,omitempty"`
	Synced    repo.Hash `json:"synced,omitzero"` // the merge base
	Withdrawn bool      `json:"withdrawn,omitempty"`

	// What is left of a skill that is not live.
	Hidden    bool      `json:"hidden,omitempty"` // forgotten here
	Last      repo.Hash `json:"last,omitzero"`
	LastScope string    `json:"lastScope,omitempty"`
}

// Skill is a name on main: a live folder, a record, or both.
type Skill struct {
	Record
	Name                           string
	Tree                           repo.Hash // zero unless it is live
	Description, Scope, Lesson, OS string
	Manual                         bool
	Fault                          string // why hosts cannot use it
}

// Live reports whether main holds the skill's folder.
func (s *Skill) Live() bool { return s != nil && !s.Tree.IsZero() }

// Reviewed reports whether a person approved exactly this content.
func (s *Skill) Reviewed() bool { return s.Live() && s.Tree == s.Approved }

// Untouched reports whether the skill is live, unreviewed and just as the machine wrote it.
func (s *Skill) Untouched() bool {
	return s.Live() && s.Origin == Machine && s.Tree == s.Written && !s.Reviewed()
}

// Automatic reports whether the machine may replace or retire the skill.
func (s *Skill) Automatic() bool { return s.Untouched() && !s.Pinned && !s.Kept }

// Kind is what a proposal asks for.
type Kind string

// The kinds of proposal.
const (
	NewSkill   Kind = "skill"
	Edit       Kind = "edit"
	Retirement Kind = "retirement"
	Incoming   Kind = "incoming"
	Conflict   Kind = "conflict"
	// These two are never stored: they present a live skill as if it were a proposal.
	Unreviewed Kind = "unreviewed"
	Approved   Kind = "reviewed"
)

// Proposal is a change waiting on drafts. It stays there once merged, as a pull request's branch would.
type Proposal struct {
	ID      string    `json:"id"`
	Name    string    `json:"name"`
	Kind    Kind      `json:"kind"`
	Origin  Origin    `json:"origin"`
	Opened  int64     `json:"opened"`
	Tree    repo.Hash `json:"tree,omitzero"`
	Why     string    `json:"why,omitempty"` // why it waits
	Lesson  string    `json:"lesson,omitempty"`
	Scope   string    `json:"scope,omitempty"`
	Basis   string    `json:"basis,omitempty"`
	Note    bool      `json:"note,omitempty"`
	Edited  bool      `json:"edited,omitempty"`  // by a person, so the machine leaves it alone
	Blocked bool      `json:"blocked,omitempty"` // it failed a check
	Ours    repo.Hash `json:"ours,omitzero"`     // what was live when it was made
	Theirs  repo.Hash `json:"theirs,omitzero"`
}

// key is equal for two proposals that ask for the same thing.
func (p *Proposal) key() string {
	switch p.Origin {
	case Team:
		return p.Name + "@" + p.Theirs.String()
	case Machine:
		return p.Name + "@" + string(p.Kind) + p.Basis
	}
	return p.Name + "@" + p.Tree.String()
}

// Decision is a rejection, or a pitfall forgotten before it had a skill.
type Decision struct {
	Time   int64  `json:"time"`
	By     string `json:"by"`
	Reason string `json:"reason,omitempty"`
	// Lesson and Scope are set when the whole lesson is refused, and not just one change.
	Lesson   string    `json:"lesson,omitempty"`
	Scope    string    `json:"scope,omitempty"`
	Proposal *Proposal `json:"proposal,omitempty"`
	// Purged is all that a purge leaves: a hash of what it removed.
	Purged string `json:"purged,omitempty"`
}

func (d *Decision) path() string {
	id := []string{d.Lesson, d.Scope, d.Purged}
	if d.Proposal != nil {
		id = append(id, d.Proposal.key())
	}
	return fanned("decisions", text.Hash(16, id...))
}

func tombstone(parts ...string) string { return text.Hash(32, parts...) }

// TeamConfig is how this store is joined to a team.
type TeamConfig struct {
	Remote  string            `json:"remote,omitempty"`
	Branch  string            `json:"proposalBranch,omitempty"`
	Aliases map[string]string `json:"aliases,omitempty"`
}
