package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Draft returns the name of the proposal or live skill for a name, a signature or a skeleton.
// It opens a proposal if there is none, whatever the lesson's count.
func (tx *Tx) Draft(what string, where Where) (string, error) {
	switch {
	case strings.Contains(what, ">"):
		return tx.draftSkeleton(what, where)
	case IsSignature(what):
		return tx.draftSignature(what, where)
	case tx.Skill(what).Live() || tx.Waiting(what) != nil:
		return what, nil
	}
	// With autoDraft off, a lesson has a name before it has a proposal.
	lessons := tx.Knowledge().Lessons(tx.Policy())
	candidates := slices.Concat(lessons.ByProject[where.Project], lessons.Global)
	for _, project := range slices.Sorted(maps.Keys(lessons.ByProject)) {
		candidates = append(candidates, lessons.ByProject[project]...)
	}
	if at := slices.IndexFunc(candidates, func(l *skillgen.Lesson) bool { return l.Name() == what }); at >= 0 {
		return tx.draftLesson(candidates[at])
	}
	return what, nil
}

func (tx *Tx) draftSignature(signature string, where Where) (string, error) {
	t, err := tx.Find(signature, where)
	if err != nil || t.Name != "" {
		return t.Name, err
	}
	lesson := tx.Knowledge().Projects[t.Scope].LessonOf(tx.Pitfalls(signature, t.Scope)[0])
	if lesson == nil {
		return "", words.Error("review.pitfall-no-fix-make")
	}
	return tx.draftLesson(lesson)
}

func (tx *Tx) draftLesson(l *skillgen.Lesson) (string, error) {
	if tx.Policy().Refused(l.ID, l.Scope) {
		return "", words.Error("review.lesson-rejected-forgotten-retro")
	}
	for _, sk := range tx.LiveSkills() {
		if sk.Learned.Basis == l.Basis() && skillgen.SameLesson(sk.Lesson, l.ID) {
			return sk.Name, nil
		}
	}
	name := tx.freeName(l, func(string) bool { return false })
	if p := tx.Waiting(name); p == nil || p.Basis != l.Basis() {
		tree := tx.Repo().PutFolder(skill.Folder{skill.MainFile: {Data: l.Skill(name, tx.Settings.Lang())}})
		tx.store.Propose(&store.Proposal{Name: name, Kind: store.NewSkill, Origin: store.Machine, Tree: tree, Lesson: l.ID, Scope: l.Scope, Basis: l.Basis(), Asked: true})
	}
	return name, nil
}

// draftSkeleton proposes a skill of the skeleton's commonest commands if it has any, else of its tools.
func (tx *Tx) draftSkeleton(typed string, where Where) (string, error) {
	skeleton := skillgen.Skeleton(strings.Split(typed, ">"))
	if skeleton == "" {
		return "", words.Error("review.not-skeleton-names-two", typed)
	}
	best, err := tx.commonestFlow(skeleton, where)
	if err != nil {
		return "", err
	}
	if len(best.Steps) > 0 {
		routine := tx.Knowledge().Project(best.Project).WithLeadIns(skillgen.RoutineOf(best.Steps), tx.Settings.FlowThreshold)
		return tx.draftLesson(&skillgen.Lesson{ID: routine.Lesson, Scope: best.Project, Routine: &routine})
	}
	name, content := skillgen.SkeletonSkill(skeleton, best.Project, tx.Settings.Lang())
	_, err = tx.Submit(Submission{Target: Target{Name: name, Scope: best.Project}, Folder: skill.Folder{skill.MainFile: {Data: content}}})
	return name, err
}

func (v *View) commonestFlow(skeleton string, where Where) (*skillgen.Flow, error) {
	var flows []*skillgen.Flow
	var known []string
	for id, project := range v.Knowledge().Projects {
		if where.Only && id != where.Project {
			continue
		}
		for _, f := range project.FlowsOf(skillgen.Checking) {
			if known = append(known, f.Skeleton); f.Skeleton == skeleton {
				flows = append(flows, f)
			}
		}
	}
	if len(flows) == 0 {
		return nil, words.Error("review.retro-flows-lists-skeletons", notFound(words.Of("review.flow-skeleton"), skeleton, known))
	}
	rank := func(f *skillgen.Flow) int { // this project's first, and then those with commands
		if f.Project == where.Project {
			return 2 + min(len(f.Steps), 1)
		}
		return min(len(f.Steps), 1)
	}
	return slices.MaxFunc(flows, func(a, b *skillgen.Flow) int {
		return cmp.Or(rank(a)-rank(b), a.Count-b.Count, strings.Compare(b.Key, a.Key))
	}), nil
}

// LiveSkillOfFlow names the live skill that was made of a project's flow, or returns "".
func (v *View) LiveSkillOfFlow(skeleton, project string) string {
	best, err := v.commonestFlow(skeleton, Where{Project: project, Only: true})
	if err != nil {
		return ""
	}
	name, _ := skillgen.SkeletonSkill(skeleton, project, v.Settings.Lang())
	isItsSkill := func(sk *store.Skill) bool { return sk.Name == name }
	if len(best.Steps) > 0 {
		lesson := skillgen.RoutineOf(best.Steps).Lesson
		isItsSkill = func(sk *store.Skill) bool { return skillgen.SameLesson(sk.Lesson, lesson) }
	}
	for _, sk := range v.LiveSkills() {
		if isItsSkill(sk) && v.Resolve(sk.Scope) == project {
			return sk.Name
		}
	}
	return ""
}
