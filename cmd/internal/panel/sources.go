package panel

import (
	"net/http"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/team"
)

// addSkills proposes the skills at a path, or follows a repository.
func addSkills(a app.App, r request) (any, error) {
	switch choosing := r.Ref != "" || len(r.Skills) > 0; {
	case r.URL == "":
		return nil, &refusal{http.StatusBadRequest, words.Of("panel.url-missing")}
	case a.IsRepository(r.URL, choosing):
		_, added, err := a.Follow(r.URL, r.Ref, r.Skills)
		return added, err
	case choosing:
		return nil, &refusal{http.StatusBadRequest, words.Of("panel.ref-skills-names-go", r.URL)}
	}
	return a.Add([]string{r.URL}, "", nil)
}

// syncSources reports what was done even if a part failed, which the report then names.
func syncSources(a app.App, r request) (any, error) {
	report, err := a.Sync(team.Mode{Only: r.Name, Propose: r.Propose})
	if report == nil {
		return nil, err
	} else if err != nil {
		a.Notify(words.From(err))
	}
	return report, nil
}
