package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/ignore"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/text"
)

// State is what retro remembers of a live session.
type State struct {
	Host     string          `json:"host"`
	ID       string          `json:"session"`
	Project  project.Project `json:"project"` // empty if it is ignored
	Last     int64           `json:"last"`
	Turns    int             `json:"turns,omitempty"`
	Turn     string          `json:"turn,omitempty"`     // for hosts that give turns no id
	HostTurn string          `json:"hostTurn,omitempty"` // the host's id for the turn of the latest prompt
	Hinted   []string        `json:"hinted,omitempty"`
	ToldNews bool            `json:"told,omitempty"`
	// MissedStart is true until its start is heard of, if another event came first.
	MissedStart bool `json:"missedStart,omitempty"`
	// SkillsWithheld is true if a call in this turn could load a skill that agents must not get.
	SkillsWithheld bool `json:"skillsWithheld,omitempty"`

	AskedForCause bool     `json:"askedForCause,omitempty"`
	Scheduled     []string `json:"scheduled,omitempty"` // hashes of the lessons in prompts that the agent scheduled

	Bookmarks host.Bookmarks `json:"swept,omitempty"`
	Trails    ignore.Trails  `json:"trails,omitempty"`

	Agents  map[string]*Agent `json:"agents,omitempty"`  // by id
	Tallies map[string]Tally  `json:"tallies,omitempty"` // by snapshot.RuleName
	Obeyed  []string          `json:"obeyed,omitempty"`  // the finish rules whose check had passed when a turn ended

	// Exported is what the host has loaded from the checkout, by snapshot.RuleName.
	Exported map[string]exported.Presence `json:"exported,omitempty"`

	Conventions
}

func stateName(hostName, sessionID string) string { return hostName + "-" + text.Hash(16, sessionID) }

const maxStateBytes = 1 << 20

// stateFile is a session's state, held while parallel hooks wait.
type stateFile struct {
	state *State
	isNew bool

	file   *os.File
	size   int
	unlock func()
}

func openState(root home.Root, place event.Place) (*stateFile, error) {
	name := stateName(place.Host, place.Session)
	file, err := os.OpenFile(root.State("sessions", name), os.O_RDWR|os.O_CREATE, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(root.State("sessions"), 0o700); err == nil {
			file, err = os.OpenFile(root.State("sessions", name), os.O_RDWR|os.O_CREATE, 0o600)
		}
	}
	if err != nil {
		return nil, err
	}
	// Windows locks keep even their holder's other handles out, so the lock is a file of its own.
	unlock, err := files.LockBriefly(root.State("sessions", "."+name[len(name)-1:]+".lock"), files.Exclusive)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	f := &stateFile{state: &State{}, file: file, unlock: unlock}
	stored, err := io.ReadAll(io.LimitReader(file, maxStateBytes))
	if err != nil {
		f.close()
		return nil, err
	}
	if f.size = len(stored); json.Unmarshal(stored, f.state) != nil {
		f.state, f.isNew = &State{}, true
	}
	f.state.Host, f.state.ID, f.state.Last = place.Host, text.Cut(place.Session, 100), place.Time
	return f, nil
}

// save pads instead of truncating, which makes the update one small write.
func (f *stateFile) save() error {
	data, _ := json.Marshal(f.state) // plain data
	padding := bytes.Repeat([]byte{' '}, max(f.size-len(data), 0))
	_, err := f.file.WriteAt(append(data, padding...), 0)
	return err
}

func (f *stateFile) close() {
	f.unlock()
	_ = f.file.Close()
}

func readState(root home.Root, name string) (state *State, known bool) {
	data, _ := os.ReadFile(root.State("sessions", name))
	state = &State{}
	return state, json.Unmarshal(data, state) == nil
}

// States returns every remembered session, latest first.
func States(root home.Root) []*State {
	var states []*State
	for _, f := range statesByAge(root) {
		if state, ok := readState(root, f.Name()); ok {
			states = append(states, state)
		}
	}
	slices.SortStableFunc(states, func(a, b *State) int { return cmp.Compare(b.Last, a.Last) })
	return states
}

// CheckoutsSince lists the checkouts of the sessions that have sent an event since then.
func CheckoutsSince(root home.Root, since time.Time) (dirs []string) {
	for _, f := range statesByAge(root) {
		if f.ModTime().Before(since) {
			break
		}
		if state, ok := readState(root, f.Name()); ok && state.Project.Dir != "" {
			dirs = append(dirs, home.Expand(state.Project.Dir))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// statesByAge lists the state files, latest first.
func statesByAge(root home.Root) (infos []fs.FileInfo) {
	entries, _ := os.ReadDir(root.State("sessions"))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name()[0] != '.' {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return infos
}

// LastEvents returns when each host last sent an event.
func LastEvents(root home.Root) map[string]time.Time {
	last := map[string]time.Time{}
	for _, f := range slices.Backward(statesByAge(root)) {
		hostName, _, _ := strings.Cut(f.Name(), "-")
		last[hostName] = f.ModTime()
	}
	return last
}

// HeardStartOf reports whether a recent session sent its first event. Later ones may come by another way, such as a plugin.
func HeardStartOf(root home.Root, session event.Place) bool {
	state, known := readState(root, stateName(session.Host, session.Session))
	return known && !state.MissedStart
}

const (
	maxStates   = 1000
	maxStateAge = 60 * 24 * time.Hour
)

// Prune forgets the state of old sessions.
func Prune(root home.Root) {
	for i, f := range statesByAge(root) {
		expired := i > 0 && time.Since(f.ModTime()) > maxStateAge // the latest stays, to date the last event
		if expired || i >= maxStates {
			_ = os.Remove(root.State("sessions", f.Name()))
			_ = os.Remove(root.State("digests", f.Name()))
		}
	}
	exported.PruneCache(root)
}

// ForgetProject removes the state of a project's sessions.
func ForgetProject(root home.Root, id string) {
	for _, f := range statesByAge(root) {
		if state, ok := readState(root, f.Name()); ok && state.Project.ID == id {
			_ = os.Remove(root.State("sessions", f.Name()))
		}
	}
}
