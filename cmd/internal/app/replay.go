package app

import (
	"cmp"
	"encoding/json"
	"runtime"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/guide"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
)

// Replayed is what retro would have warned of. It counts failed calls.
type Replayed struct {
	Sessions int `json:"sessions"`
	Failures int `json:"failures"`
	// Repeats carry a lesson, and had happened in an earlier session of the project.
	Repeats int `json:"repeats"`
	Warned  int `json:"warned"`  // the repeats that were in their session's digest
	WithFix int `json:"withFix"` // the repeats that had a hint ready
}

// Replay walks a history in time order, learning only from earlier sessions. It stores nothing.
func (a App) Replay(paths []string, progress func(done, total int64)) (Replayed, error) {
	set, err := settings.Load(a.Root)
	if err != nil {
		return Replayed{}, err
	}
	found, err := a.find(paths)
	if err != nil {
		return Replayed{}, err
	}
	policy := skillgen.Policy{
		RepeatThreshold: set.RepeatThreshold, FlowThreshold: set.FlowThreshold, Lang: set.Lang(), OS: runtime.GOOS,
		Refused: func(string, string) bool { return false }, Approved: func(string, string) bool { return false }, Pinned: func(string) bool { return false },
		Documented: func(*skillgen.Project, []string) bool { return false },
		Mentioned:  func(*skillgen.Project, string) bool { return false },
		Forbidden:  func(*skillgen.Project, string) bool { return false },
		Checkout:   func(*skillgen.Project) safety.Checkout { return guide.Files{} },
		Disowned:   func(*skillgen.Project, string) bool { return false },
	}
	type told struct {
		order  int
		warned map[string]bool
		hints  map[string]string
	}
	var result Replayed
	var knowledge skillgen.Knowledge
	learner := skillgen.NewLearner(&knowledge, skillgen.NoArchive{}, time.Now())
	sessions, firstMet := map[string]told{}, map[[2]string]int{}
	learner.OnFailure = func(e *event.Event) {
		session, key := sessions[skillgen.SessionKey(e.Place)], [2]string{e.Project, e.Failure.Signature}
		for _, f := range append([]*event.Failure{e.Failure}, e.Failure.Also...) {
			met := [2]string{e.Project, f.Signature}
			firstMet[met] = min(cmp.Or(firstMet[met], session.order), session.order)
		}
		if firstMet[key] == session.order || classify.ProblemByID(e.Failure.Problem).Class != classify.Lesson || e.Project == project.Unknown {
			return
		}
		if result.Repeats++; session.warned[e.Failure.Signature] {
			result.Warned++
		}
		if session.hints[e.Failure.Signature] != "" {
			result.WithFix++
		}
	}
	report, err := history.Read(found.Files, history.Options{Settings: set, Progress: progress}, func(turn skillgen.Turn) error {
		if key := skillgen.SessionKey(turn.Events[0].Place); sessions[key].order == 0 {
			advice := knowledge.Advise(turn.Events[0].Project, knowledge.Lessons(policy), nil, policy)
			sessions[key] = told{len(sessions) + 1, advice.Warns(set.PromptBudget), advice.Hints}
		}
		learner.Learn(turn)
		return nil
	})
	if err == nil && report.Transcripts == 0 {
		err = words.Error("app.found-no-transcript-replay", history.HostTitles())
	}
	result.Sessions, result.Failures = learner.Sessions, learner.Failures
	return result, err
}

// Explained is how retro would file one failure.
type Explained struct {
	Category  string         `json:"category"`
	Signature string         `json:"signature"`
	Class     classify.Class `json:"class"`
	Problem   string         `json:"problem"`
	Subject   string         `json:"subject,omitempty"`
}

// Explain judges one JSON line of {tool, command, error}. It stores nothing.
func Explain(line []byte) (Explained, error) {
	var row struct{ Tool, Command, Error string }
	if err := json.Unmarshal(line, &row); err != nil || !strings.HasPrefix(string(line), "{") {
		return Explained{}, words.Error("app.not-json-object-strings")
	}
	c := event.Call{Tool: cmp.Or(row.Tool, event.Shell), Command: row.Command, Target: row.Command, Output: row.Error, Outcome: event.Failed}
	observer := skillgen.Observer{MaxErrorChars: settings.Defaults().MaxErrorChars}
	f := observer.Observe(c).Failure
	return Explained{f.Category(), f.Signature, classify.ProblemByID(f.Problem).Class, string(f.Problem), f.Subject}, nil
}
