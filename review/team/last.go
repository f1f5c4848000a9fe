package team

import (
	"cmp"
	"slices"
	"time"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
)

const attemptsFile = "syncs.json"

// attempt is how the last sync with a remote went. What it left waiting is the queue's to tell.
type attempt struct {
	URL     string     `json:"url"`
	Time    time.Time  `json:"time"`
	Error   storedText `json:"error,omitzero"`
	Unsent  storedText `json:"unsent,omitzero"` // why the last push failed, which no pull mends
	Changes []*Move    `json:"changes,omitempty"`
	Links   []string   `json:"links,omitempty"`
}

// storedText keeps each language of a words.Text in JSON.
type storedText words.Text

// attemptsIn returns the attempts by remote. A damaged file holds none, and the next sync replaces it.
func attemptsIn(root home.Root) map[string]attempt {
	var all map[string]attempt
	if err := files.ReadJSON(root.State(attemptsFile), &all); err != nil || all == nil {
		return map[string]attempt{}
	}
	return all
}

// recordAttempt needs the sync's turn. The outcome is nil if the sync failed before there was a plan.
func recordAttempt(root home.Root, from store.Remote, mode Mode, o *Outcome, err error) error {
	if mode.DryRun {
		return nil
	}
	all := attemptsIn(root)
	now := attempt{URL: from.URL, Time: time.Now(), Error: storedText(words.From(err))}
	if o != nil && !mode.PullOnly {
		now.Unsent = now.Error
	} else if before := all[from.Name]; before.URL == from.URL {
		now.Unsent = before.Unsent
	}
	if o != nil {
		now.Changes, now.Links = slices.DeleteFunc(slices.Clone(o.changes), (*Move).waits), o.links
	}
	all[from.Name] = now
	return files.Replace(root.State(attemptsFile), files.JSON(all))
}

// Standing is how things are with a remote, whoever synced with it last.
type Standing struct {
	Name    string     `json:"name"`
	Time    time.Time  `json:"time,omitzero"` // of the last try
	Error   words.Text `json:"error,omitzero"`
	Changes []*Move    `json:"changes"`
	Links   []string   `json:"links"`
	Waiting []*Move    `json:"waiting"` // what the queue holds from it now

	PassedOver []PassedOver `json:"passedOver,omitempty"` // what stays apart from it now
}

// Standings returns one for each remote.
func Standings(v *store.View, root home.Root) []Standing {
	standings, attempts := []Standing{}, attemptsIn(root)
	for _, from := range v.Team().Remotes {
		s := Standing{Name: from.Name, Changes: []*Move{}, Links: []string{}, Waiting: waitingFrom(v, from.Name)}
		s.PassedOver = passedOverBy(v, from.Name, nil)
		if last := attempts[from.Name]; last.URL == from.URL {
			s.Time, s.Error = last.Time, words.Text(cmp.Or(last.Error, last.Unsent))
			s.Changes, s.Links = append(s.Changes, last.Changes...), append(s.Links, last.Links...)
		}
		standings = append(standings, s)
	}
	return standings
}

func waitingFrom(v *store.View, source string) []*Move {
	moves := []*Move{}
	for _, p := range v.Queue() {
		if p.SourceName() != source {
			continue
		}
		m := &Move{Name: p.Name, Direction: Hold, Reason: p.Reason()}
		if p.Kind == store.Conflict {
			m.Direction = Clash
		}
		moves = append(moves, m)
	}
	return moves
}
