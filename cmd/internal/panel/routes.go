package panel

import (
	"cmp"
	"encoding/json"
	"net/url"
	"time"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/team"
)

func queries() map[string]func(app.App, url.Values) (any, error) {
	return map[string]func(app.App, url.Values) (any, error){
		"snapshot":     func(a app.App, q url.Values) (any, error) { return a.Snapshot(q.Get("project"), q.Get("lang")) },
		"review":       func(a app.App, q url.Values) (any, error) { return rendered(a.Review(q.Get("name"))) },
		"history":      func(a app.App, q url.Values) (any, error) { return a.History(q.Get("name")) },
		"distill-plan": func(a app.App, q url.Values) (any, error) { return planDistill(a, q.Get("project"), q.Get("with")) },
		// The sidebar asks often, so the badge reads only the snapshot.
		"badge": func(a app.App, _ url.Values) (any, error) {
			overview, err := snapshot.ReadOverview(a.Root)
			set, setErr := settings.Load(a.Root)
			return map[string]any{"waiting": overview.Waiting, "language": set.Language}, cmp.Or(err, setErr)
		},
	}
}

// request is the body of any change.
type request struct {
	Name, Skeleton, Token, Project, Reason, Side, To, Lang, Then, With string
	Share, Team                                                        bool
	Files                                                              map[string]string
	Keys, When                                                         []string

	raw json.RawMessage
}

func changes() map[string]func(app.App, request) (any, error) {
	return map[string]func(app.App, request) (any, error){
		"promote": func(a app.App, r request) (any, error) {
			if side := repo.Side(r.Side); side != repo.Markers && side != repo.Ours && side != repo.Theirs {
				return nil, &refusal{400, `side must be "ours" or "theirs"`}
			}
			return a.Promote(cmp.Or(r.Name, r.Skeleton), app.Approval{Project: r.Project, Token: r.Token, Side: repo.Side(r.Side), Share: r.Share, ShareTo: r.To})
		},
		"draft": func(a app.App, r request) (any, error) {
			name, err := a.Draft(cmp.Or(r.Name, r.Skeleton), r.Project)
			return app.Outcome{Name: name, Result: app.Proposed}, err
		},
		"reject":   func(a app.App, r request) (any, error) { return nil, a.Reject(r.Name, r.Token, r.Reason) },
		"edit":     func(a app.App, r request) (any, error) { return rendered(a.Rewrite(r.Name, r.Token, r.Files)) },
		"triggers": func(a app.App, r request) (any, error) { return rendered(a.Retrigger(r.Name, r.Token, r.When, r.Then)) },
		"forget": func(a app.App, r request) (any, error) {
			if r.Name == "" {
				return nil, &refusal{400, "name is missing"}
			}
			return a.Forget(app.Forgetting{What: r.Name, Project: r.Project, Reason: r.Reason, ForTeam: r.Team})
		},
		"restore": func(a app.App, r request) (any, error) {
			_, err := a.Restore([]string{r.Name}, r.Project)
			return nil, err
		},
		"share":   func(a app.App, r request) (any, error) { return a.Share([]string{r.Name}, r.To) },
		"unshare": func(a app.App, r request) (any, error) { return a.Unshare([]string{r.Name}, "") },
		"sync":    func(a app.App, _ request) (any, error) { return a.Sync(team.Mode{}) },
		"distill": distill,
		"summary": func(a app.App, r request) (any, error) { return a.Summary(r.Project) },
		"settings": func(a app.App, r request) (any, error) {
			var layer settings.Layer
			if err := json.Unmarshal(r.raw, &layer); err != nil {
				return nil, err
			}
			return nil, a.Set(layer)
		},
		"reset":       func(a app.App, r request) (any, error) { return nil, a.Reset(r.Keys) },
		"conventions": func(a app.App, r request) (any, error) { return a.InitConventions("", r.Lang) },
		"audit": func(a app.App, _ request) (any, error) {
			rows, _, err := a.Audit(time.Time{})
			return rows, err
		},
	}
}
