package panel

import (
	"context"
	"net/http"
	"slices"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
)

type distillPlan struct {
	*app.DistillPlan
	Choices []string `json:"choices"`
	Agreed  bool     `json:"agreed"`
}

// planDistill takes no command of the caller's own, since a request to the panel must never run one.
func planDistill(a app.App, project, with string) (distillPlan, error) {
	choices := a.DistillPrograms()
	if with != "" && !slices.Contains(choices, with) {
		return distillPlan{}, &refusal{http.StatusBadRequest, words.Of("panel.panel-sends-only-host")}
	}
	plan, err := a.PlanDistill(app.Distilling{Project: project, All: project == "", With: with})
	return distillPlan{plan, choices, err == nil && a.IsAgreed(plan)}, err
}

func decline(a app.App, r request) (any, error) {
	plan, err := planDistill(a, r.Project, r.With)
	if err != nil {
		return nil, err
	}
	return nil, a.DeclineDistill(plan.DistillPlan)
}

// distill sends the plan that was shown, and no other.
func distill(a app.App, r request) (any, error) {
	plan, err := planDistill(a, r.Project, r.With)
	if err != nil {
		return nil, err
	} else if plan.Token != r.Token {
		return nil, &refusal{http.StatusConflict, words.Of("panel.request-changed-since-shown")}
	}
	results, err := a.Distill(context.Background(), plan.DistillPlan, app.Sending{})
	if err != nil && len(results) > 0 {
		a.Notify(words.From(err))
		return results, nil
	}
	return results, err
}
