package app

import (
	"github.com/retro/retro/cmd/internal/hostskills"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/review"
)

// projectScoping keeps a skill from a project's own skills folder to that project.
type projectScoping struct {
	view        *review.View
	userFolders hostskills.Folders
	unscoped    map[string]review.Submission // by From
}

func newProjectScoping(v *review.View) projectScoping {
	m, _ := hostskills.Look(v.Root)
	return projectScoping{v, m.Folders, map[string]review.Submission{}}
}

// apply comes before the naming, which compares a skill with the proposals that wait, scope and all.
func (p projectScoping) apply(s *review.Submission, path string) error {
	checkout := p.userFolders.CheckoutOf(path)
	if checkout == "" {
		return nil
	}
	p.unscoped[s.From] = *s
	return s.ScopeTo(p.view.Resolve(project.Of(checkout, "").ID))
}

// settle takes the scope back from an edit, since a live skill has its own. It returns the scope that stands.
func (p projectScoping) settle(s *review.Submission, name string) string {
	if unscoped, wasScoped := p.unscoped[s.From]; wasScoped && p.view.Skill(name).Live() {
		s.Folder, s.Scope = unscoped.Folder, unscoped.Scope
	}
	return s.Scope
}
