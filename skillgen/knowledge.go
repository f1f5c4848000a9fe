package skillgen

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/retro/retro/skillgen/classify"
)

// Knowledge is everything that has been learned. Times are Unix milliseconds.
type Knowledge struct {
	Projects map[string]*Project
	Uses     map[string]*Use // by skill name
	Calls    IDs             // every call consumed
}

// Project is what is known about one project.
type Project struct {
	ID       string         `json:"project"`
	Dir      string         `json:"dir,omitempty"` // its latest checkout
	Sessions int            `json:"sessions"`
	Calls    int            `json:"calls"`
	Failures int            `json:"failures"`
	Days     map[string]int `json:"failuresByDay,omitempty"`
	Starts   Times          `json:"sessionStarts"`

	Pitfalls map[string]*Pitfall `json:"-"` // by signature
	Flows    map[string]*Flow    `json:"-"` // by key

	watched map[string][]*Pitfall // by program; nil when it must be rebuilt
	mined   *mining
}

// Pitfall is a signature within a project.
type Pitfall struct {
	Signature string `json:"signature"`
	Project   string `json:"project"`
	Problem   string `json:"problem"`
	Subject   string `json:"subject,omitempty"`
	Head      string `json:"head,omitempty"`
	Command   string `json:"command,omitempty"` // a sample
	OS        string `json:"os,omitempty"`      // set when the lesson is about this machine

	Count    int   `json:"turns"`
	Sessions int   `json:"sessions"`
	Used     int   `json:"fixUsed,omitempty"` // turns that used the fix
	Last     int64 `json:"lastFailure"`
	LastHit  int64 `json:"lastHit"` // the latest failure or use of the fix
	Hits     Times `json:"sessionStarts,omitempty"`

	Trigger Trigger `json:"trigger,omitzero"`
	Worked  Times   `json:"workedWithoutFix,omitempty"`
	Fixes   []Fix   `json:"fixes,omitempty"`

	// Samples holds only the samples that are not stored yet, except when read from a file.
	Samples []Sample `json:"samples,omitempty"`
}

// Sample is one failure kept as evidence.
type Sample struct {
	Time    int64    `json:"time"`
	Host    string   `json:"host"`
	Command string   `json:"command,omitempty"`
	Error   []string `json:"error,omitempty"` // by line, for readable diffs
	First   string   `json:"ranFirst,omitempty"`
	Then    string   `json:"thenWorked,omitempty"`
}

// MaxSamples is how many samples a pitfall keeps.
const MaxSamples = 3

// Use counts the turns in which an agent loaded a skill.
type Use struct {
	Skill string `json:"skill"`
	Count int    `json:"turns"`
	Last  int64  `json:"last"`
}

// Session records what one session has contributed, so that replaying it changes nothing.
type Session struct {
	Start int64 `json:"start"`
	Calls IDs   `json:"calls"`
	Marks IDs   `json:"counted"`
	// Flows maps a call of each closed turn to that turn's flow.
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

// Fix returns the fix with the most evidence, or nil if there is none or they tie.
func (p *Pitfall) Fix() *Fix {
	var best *Fix
	most := 0
	for i := range p.Fixes {
		if f := &p.Fixes[i]; f.Count > most {
			best, most = f, f.Count
		} else if f.Count == most {
			best = nil
		}
	}
	return best
}

// Held reports whether the pitfall's fix waits for review, which keeps the whole pitfall from models.
func (p *Pitfall) Held() bool {
	if f := p.Fix(); f != nil {
		return f.Hold != ""
	}
	return len(p.Fixes) > 0 && !slices.ContainsFunc(p.Fixes, func(f Fix) bool { return f.Hold == "" })
}

// Healed reports whether the failing command now works by itself.
func (p *Pitfall) Healed() bool {
	f := p.Fix()
	return len(p.Worked) >= 2 && (f == nil || !f.SetUp)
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

// recentSessions is how many sessions a lesson stays relevant without a hit.
const recentSessions = 50

// Stale reports whether something last met at that time has been absent from the recent sessions.
func (p *Project) Stale(last int64) bool {
	return len(p.Starts) >= recentSessions && last < p.Starts[len(p.Starts)-recentSessions]
}

// Times is a sorted list of the latest moments.
type Times []int64

const maxTimes = 500

func (t Times) with(moments ...int64) Times {
	for _, moment := range moments {
		t = slices.Insert(t, t.before(moment), moment)
	}
	return t[max(len(t)-maxTimes, 0):]
}

// before counts the moments earlier than limit.
func (t Times) before(limit int64) int {
	n, _ := slices.BinarySearch(t, limit)
	return n
}

// ID is a compact hash of a call's id or of something counted once.
type ID uint64

func idOf(parts ...string) ID {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return ID(binary.BigEndian.Uint64(sum[:]))
}

// IDs is a sorted set.
type IDs []ID

func (s IDs) has(id ID) bool {
	_, found := slices.BinarySearch(s, id)
	return found
}

// add reports whether id was new.
func (s *IDs) add(id ID) bool {
	at, found := slices.BinarySearch(*s, id)
	if !found {
		*s = slices.Insert(*s, at, id)
	}
	return !found
}

// Union returns s with more, which need not be sorted.
func (s IDs) Union(more []ID) IDs {
	slices.Sort(more)
	merged := make(IDs, 0, len(s)+len(more))
	for _, id := range more {
		at, _ := slices.BinarySearch(s, id)
		merged, s = append(append(merged, s[:at]...), id), s[at:]
	}
	return slices.Compact(append(merged, s...))
}

// MarshalBinary packs the set, eight bytes for each id.
func (s IDs) MarshalBinary() ([]byte, error) {
	packed := make([]byte, 0, 8*len(s))
	for _, id := range s {
		packed = binary.BigEndian.AppendUint64(packed, uint64(id))
	}
	return packed, nil
}

// UnmarshalBinary is the reverse of MarshalBinary.
func (s *IDs) UnmarshalBinary(packed []byte) error {
	*s = make(IDs, len(packed)/8)
	for i := range *s {
		(*s)[i] = ID(binary.BigEndian.Uint64(packed[8*i:]))
	}
	return nil
}

// MarshalText writes the packed set in base64.
func (s IDs) MarshalText() ([]byte, error) {
	packed, err := s.MarshalBinary()
	return base64.StdEncoding.AppendEncode(nil, packed), err
}

// UnmarshalText is the reverse of MarshalText.
func (s *IDs) UnmarshalText(encoded []byte) error {
	packed, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return err
	}
	return s.UnmarshalBinary(packed)
}
