package panel

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

func queries() map[string]func(app.App, url.Values) (any, error) {
	return map[string]func(app.App, url.Values) (any, error){
		"snapshot": func(a app.App, q url.Values) (any, error) { return a.Snapshot(q.Get("project"), q.Get("lang")) },
		"review":   func(a app.App, q url.Values) (any, error) { return listed(a.Read(q.Get("name"))) },
		"skill":    func(a app.App, q url.Values) (any, error) { return listed(a.ReadLive(q.Get("name"))) },
		"file":     readFile,
		"compare":  compare,
		"search":   func(a app.App, q url.Values) (any, error) { return a.Search(q.Get("words")) },
		"backtest": func(a app.App, q url.Values) (any, error) {
			return a.TryTriggers(q.Get("name"), strings.Split(q.Get("when"), "\n"), q.Get("then"))
		},
		"history":      func(a app.App, q url.Values) (any, error) { return a.History(q.Get("name"), q.Get("lang")) },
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
	Scope, Commit, URL, Ref, Handle                                    string
	Share, Team, Propose                                               bool
	From, Version                                                      repo.Hash
	Selection                                                          []app.Shown
	Files                                                              map[string]string
	Keys, When, Skills, IDs                                            []string

	raw json.RawMessage
}

// draft answers with what the store then holds.
func draft(a app.App, r request) (any, error) {
	name, err := a.Draft(cmp.Or(r.Name, r.Skeleton), r.Project)
	if err != nil {
		return nil, err
	}
	drafted, err := a.Review(name)
	if drafted.Kind == store.Reviewed || drafted.Kind == store.Unreviewed {
		return app.Outcome{Name: name, Result: app.Unchanged}, err
	}
	return app.Outcome{Name: name, Result: app.Proposed}, err
}

func changes() map[string]func(app.App, request) (any, error) {
	return map[string]func(app.App, request) (any, error){
		"promote": func(a app.App, r request) (any, error) {
			if side := repo.Side(r.Side); side != repo.Markers && side != repo.Ours && side != repo.Theirs {
				return nil, &refusal{400, words.Of("panel.side-must-ours-theirs")}
			}
			return a.Promote(cmp.Or(r.Name, r.Skeleton), app.Approval{Project: r.Project, Token: r.Token, Side: repo.Side(r.Side), Share: r.Share, ShareTo: r.To})
		},
		"draft":    draft,
		"undo":     func(a app.App, r request) (any, error) { return a.Undo(app.UndoHandle(r.Handle)) },
		"reject":   func(a app.App, r request) (any, error) { return nil, a.Reject(r.Name, r.Token, r.Reason) },
		"edit":     func(a app.App, r request) (any, error) { return a.Rewrite(r.Name, r.Token, r.Files) },
		"triggers": func(a app.App, r request) (any, error) { return a.Retrigger(r.Name, r.Token, r.When, r.Then) },
		"merge":    func(a app.App, r request) (any, error) { return a.CarryOver(r.Files, r.From, r.Version) },
		"approve":  func(a app.App, r request) (any, error) { return a.ApproveSelection(r.Selection) },
		"accept":   func(a app.App, r request) (any, error) { return nil, a.Accept(r.Name, r.IDs...) },
		"rollback": func(a app.App, r request) (any, error) { return a.Rollback(r.Name, r.Commit) },
		"scope": func(a app.App, r request) (any, error) {
			if r.Scope == "" { // which would mean the folder that the panel was started in
				return nil, &refusal{400, words.Of("panel.scope-missing")}
			}
			scope, err := a.Scope(r.Name, r.Scope)
			return map[string]string{"scope": scope}, err
		},
		"forget": func(a app.App, r request) (any, error) {
			if r.Name == "" {
				return nil, &refusal{400, words.Of("panel.name-missing")}
			}
			return a.Forget(app.Forgetting{What: r.Name, Project: r.Project, Reason: r.Reason, ForTeam: r.Team})
		},
		"restore": func(a app.App, r request) (any, error) {
			_, err := a.Restore([]string{r.Name}, r.Project)
			return nil, err
		},
		"share":   func(a app.App, r request) (any, error) { return a.Share([]string{r.Name}, r.To) },
		"unshare": func(a app.App, r request) (any, error) { return a.Unshare([]string{r.Name}, "") },
		"sync":    syncSources,
		"add":     addSkills,
		"join":    func(a app.App, r request) (any, error) { return a.AddRemote(r.Name, r.URL) },
		"leave":   func(a app.App, r request) (any, error) { return a.RemoveRemote(r.Name) },
		"distill": distill,
		"decline": decline,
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
