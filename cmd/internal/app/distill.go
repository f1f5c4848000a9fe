package app

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/retro/retro/cmd/internal/distill"
	"github.com/retro/retro/cmd/internal/oneshot"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

// DistillDeadline is how long a model may take over one project. It is within what DSH allows a command.
const DistillDeadline = 9 * time.Minute

// Dropped is a model's lesson that did not become a proposal.
const Dropped Result = "dropped"

// Distilled is what became of one of a model's lessons. The reason of a proposal is what a reviewer should look at.
type Distilled struct {
	Name    string `json:"name"`
	Result  Result `json:"result"`
	Reason  string `json:"reason"`
	Project string `json:"project"`
	// IsEdit is true if it proposes to change a live skill.
	IsEdit bool `json:"edit,omitempty"`
	// Text is what a dropped lesson said, masked, since it is kept nowhere.
	Text string `json:"text,omitempty"`
}

// Sending says how a plan is carried out.
type Sending struct {
	Deadline time.Duration
	// Waiting, if set, is told when a request goes out, and what it returns when that has ended.
	Waiting func(DistillRequest) (ended func())
}

// Distill sends a plan that a person has agreed to, and proposes the lessons. One project's failure does not stop the others.
func (a App) Distill(ctx context.Context, plan *DistillPlan, how Sending) ([]Distilled, error) {
	if a.isAgent() {
		return nil, &review.NeedsPerson{What: words.Of("app.send-sessions-model")}
	} else if err := plan.CanBeSent(); err != nil {
		return nil, err
	}
	results, faults := []Distilled{}, []error{}
	for _, r := range plan.Requests {
		lessons, err := plan.ask(ctx, r, how)
		var settled []Distilled
		if err == nil {
			settled, err = a.proposeDistilled(plan, r, r.request.Judge(lessons))
		}
		if err == nil { // after the proposals, so that a kill between the two loses nothing
			results, err = append(results, settled...), a.recordDistilled(plan, r)
		}
		if err != nil {
			faults = append(faults, words.Error("app.cannot-distill", r.Project, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return results, errors.Join(faults...)
}

// ask holds no lock. A bad answer is asked for once more, and a program that fails is not.
func (plan *DistillPlan) ask(ctx context.Context, r DistillRequest, how Sending) ([]distill.Lesson, error) {
	deadline := cmp.Or(how.Deadline, DistillDeadline)
	ctx, stop := context.WithTimeoutCause(ctx, deadline, words.Error("app.no-answer-within-allow", deadline))
	defer stop()
	if how.Waiting != nil {
		defer how.Waiting(r)()
	}
	const tries, envelope = 2, 2 // a host may wrap the answer in JSON of its own
	question := oneshot.Question{System: words.Say(plan.lang, "distill.system"), Text: r.Text, MaxOutput: envelope * distill.MaxAnswer}
	var fault error
	for range tries {
		answer, err := plan.With.Ask(ctx, question)
		if errors.Is(err, oneshot.ErrTooMuchOutput) {
			fault = distill.ErrTooLong
			continue
		} else if err != nil {
			return nil, words.Error("app.failed", plan.briefName(), err)
		}
		var lessons []distill.Lesson
		if lessons, fault = distill.ParseAnswer(answer); fault == nil {
			return lessons, nil
		}
	}
	return nil, words.Error("app.twice-gave-answer-cannot", plan.briefName(), fault)
}

// briefName does not repeat a command line, which was shown before anything was sent.
func (plan *DistillPlan) briefName() words.Text {
	if plan.With.Host() == nil {
		return words.Of("app.with-command")
	}
	return plan.Program
}

func (a App) proposeDistilled(plan *DistillPlan, r DistillRequest, verdicts []distill.Verdict) ([]Distilled, error) {
	return write(a, func(tx *review.Tx) (results []Distilled, _ error) {
		proposed := map[string]bool{}
		for _, v := range verdicts {
			result := Distilled{Name: v.Name, Result: Dropped, Reason: v.Dropped, Project: r.Project}
			if v.Dropped == "" && (proposed[v.Name] || proposed[v.Replaces]) {
				result.Reason = "the answer has another lesson for that name"
			}
			if r.Project == project.Unknown {
				v.Doubts = append(v.Doubts, `its sessions name no folder, so say where it applies with "retro scope"`)
			}
			if result.Reason == "" {
				p, err := tx.ProposeDistilled(review.Distilled{
					Name: v.Name, Project: tx.Resolve(r.Project), Text: v.Text, Replaces: v.Replaces, Triggers: v.Triggers, MaxRewritten: distill.MaxShownLesson,
					Grounds: store.Grounds{Program: creditFor(plan.With), Cited: v.Cited, Doubts: v.Doubts},
				})
				if err != nil {
					result.Reason = err.Error()
				} else {
					result.Name, result.Result, result.Reason, proposed[p.Name] = p.Name, Proposed, p.Grounds.Doubt(), true
					result.IsEdit = p.Kind == store.Edit
				}
			}
			if result.Result == Dropped {
				result.Text = text.Cut(text.OneLine(redact.Lesson(v.Text)), distill.MaxShownLesson)
			}
			results = append(results, result)
		}
		return results, a.rememberImported(plan.paths) // where the proposals' backtests will look
	})
}

// creditFor names a program for the store. A command line may hold a key.
func creditFor(p oneshot.Program) string {
	kept, _, _ := redact.Command(shell.Parse(string(p)), 1000)
	return text.Cut(text.OneLine(kept), 80)
}
