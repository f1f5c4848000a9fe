package skillgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/evidence"
	"github.com/retro/retro/skillgen/fix"
)

// The types of the subpackages that callers meet.
type (
	// Fix is the smallest difference after which a failed command worked.
	Fix = fix.Fix
	// Sample is one failure as a person is shown it.
	Sample = evidence.Sample
	// ID is a compact hash of a call's id or of something counted once.
	ID = evidence.ID
)

// Knowledge is everything that has been learned. Times are Unix milliseconds.
type Knowledge struct {
	Projects map[string]*Project
	Uses     map[string]*Use // by skill name
	Calls    evidence.IDs    // every call consumed
}

// Project is what is known about one project.
type Project struct {
	ID       string         `json:"project"`
	Dir      string         `json:"dir,omitempty"`     // its latest checkout
	DirSeen  int64          `json:"dirSeen,omitempty"` // the start of the latest session there
	Sessions int            `json:"sessions"`
	Calls    int            `json:"calls"`
	Failures int            `json:"failures"`
	Days     map[string]int `json:"failuresByDay,omitempty"`
	Starts   evidence.Times `json:"sessionStarts"`

	Formerly  []string     `json:"formerly,omitempty"` // the projects that were joined into it
	Folders   evidence.IDs `json:"folders,omitempty"`  // hashes of the checkouts in which its origin was known
	Landmarks Landmarks    `json:"landmarks,omitzero"`
	// Flags holds a hash of each command's name with each flag that it has accepted.
	Flags evidence.IDs `json:"flagsThatWorked,omitempty"`

	Pitfalls map[string]*Pitfall `json:"-"` // by signature
	Flows    map[string]*Flow    `json:"-"` // by key

	watched map[string][]*Pitfall // by program; nil when it must be rebuilt
	former  map[string][]*Pitfall // by former signature; likewise
	mined   *mining
}

// Pitfall is a signature within a project: its counts, and what the rules make of its episodes.
// It is derived from an evidence.Record, and stored only in caches.
type Pitfall struct {
	Signature, Project string
	// These describe its first failure.
	Problem                classify.ID
	Subject, Head, Command string
	Complaint              string // words by which to know its error; set only if it has a fix
	// Failing is what a bare fact may be told of.
	Failing Failing
	// OnlyInSubfolders is set for a relative path that may well be there from the project's top.
	OnlyInSubfolders bool
	// Misblamed is set if an error shows that it came from something other than the command.
	Misblamed bool
	// Progressed is set for a command that was seen at work when its time ran out.
	Progressed bool

	evidence.Counts
	Fixes []Fix // oldest first
}

// Use counts the turns in which an agent loaded a skill.
type Use struct {
	Skill string `json:"skill"`
	Count int    `json:"turns"`
	Last  int64  `json:"last"`
}

// Session records what one session has contributed, so that replaying it changes nothing.
type Session struct {
	Start  int64        `json:"start"`
	Stored int64        `json:"stored,omitempty"` // when retro first stored it; format 1 did not say
	Calls  evidence.IDs `json:"calls"`
	Marks  evidence.IDs `json:"counted"`
	// Flows maps a call of each closed turn to the key of that turn's flow, if it had one.
	Flows map[ID]string `json:"flows,omitempty"`
	// Turns is set only for a count taken over from another tool.
	Turns int `json:"turns,omitempty"`
}

// Kind returns the pitfall's problem.
func (p *Pitfall) Kind() *classify.Problem { return classify.ProblemByID(p.Problem) }

// Category is the first part of the signature.
func (p *Pitfall) Category() string {
	category, _, _ := strings.Cut(p.Signature, "|")
	return category
}

// Tool is the second part of the signature.
func (p *Pitfall) Tool() string {
	_, rest, _ := strings.Cut(p.Signature, "|")
	tool, _, _ := strings.Cut(rest, "|")
	return tool
}

// Fix returns the fix with the most evidence, or nil if there is none or two unrelated ones tie.
func (p *Pitfall) Fix() *Fix {
	var best *Fix
	for i := range p.Fixes {
		if f := &p.Fixes[i]; best == nil || cmp.Or(f.Count-best.Count, strings.Compare(best.Key, f.Key)) > 0 {
			best = f
		}
	}
	if best == nil || slices.ContainsFunc(p.Fixes, func(f Fix) bool { return f.Count == best.Count && f.Kin != best.Kin }) {
		return nil
	}
	return best
}

// Held reports whether the pitfall's fix waits for review, which keeps the whole pitfall from models.
func (p *Pitfall) Held() bool {
	if f := p.Fix(); f != nil {
		return f.Held()
	}
	return len(p.Fixes) > 0 && !slices.ContainsFunc(p.Fixes, func(f Fix) bool { return !f.Held() })
}

// healingTurns is how many turns must run the failing command with no trouble.
const healingTurns = 2

// Healed reports whether the failing command now works by itself.
func (p *Pitfall) Healed() bool {
	f := p.Fix()
	comesBack := f != nil && (f.SetUp || f.Kind == fix.Again) // in each new checkout, or at random
	return len(p.Worked) >= healingTurns && !comesBack
}

// Project returns the named project, adding it if it is new.
func (k *Knowledge) Project(id string) *Project {
	if k.Projects == nil {
		k.Projects = map[string]*Project{}
	}
	p := k.Projects[id]
	if p == nil {
		p = &Project{ID: id}
		k.Projects[id] = p
	}
	if p.Pitfalls == nil {
		p.Pitfalls = map[string]*Pitfall{}
	}
	if p.Flows == nil {
		p.Flows = map[string]*Flow{}
	}
	return p
}

// seenIn notes a checkout. The latest session's stays, in whatever order sessions arrive.
func (p *Project) seenIn(dir string, start int64) {
	winsTie := start == p.DirSeen && dir > p.Dir
	isLater := start > p.DirSeen || winsTie
	if dir != "" && isLater {
		p.Dir, p.DirSeen = dir, start
	}
}

// recentSessions is how many sessions a lesson stays relevant without a hit.
const recentSessions = 50

// Stale reports whether something last met at that time has been absent from the recent sessions.
func (p *Project) Stale(last int64) bool {
	return len(p.Starts) >= recentSessions && last < p.Starts[len(p.Starts)-recentSessions]
}
