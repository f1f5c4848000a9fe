package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
)

// TendEvidence brings the evidence level with today's rules and today's date.
func (tx *Tx) TendEvidence() {
	if tx.refresh(); tx.drafts.tree.IsZero() { // another process is still creating the store
		return
	}
	if tx.index.FiledUnder != skillgen.Rules() {
		tx.regroup()
	}
	tx.releaseFolders()
	tx.JoinProjects()
	tx.FollowLessons()
	tx.expire()
}

// regroup files all evidence again. The decisions move in the same commit.
func (tx *Tx) regroup() {
	tx.note("Regroup the evidence by the rules %s", skillgen.Rules())
	tx.repo.PutFile(tx.drafts.edits, rulesFile, []byte(skillgen.Rules()+"\n"))
	projects := tx.Knowledge().Projects
	for _, id := range slices.Sorted(maps.Keys(projects)) {
		changed, heirs := projects[id].Regroup(tx.archive())
		tx.stageEvidence(changed)
		for _, old := range slices.Sorted(maps.Keys(heirs)) {
			tx.note("%s is now %s", old, strings.Join(heirs[old], " and "))
		}
		tx.handDownDecisions(id, heirs)
	}
	tx.refresh()
	tx.Changed.TouchEverywhere()
}

// handDownDecisions makes what was refused or purged in a project stay so under each new signature.
func (tx *Tx) handDownDecisions(project string, heirs skillgen.Heirs) {
	if len(heirs) == 0 {
		return
	}
	archive := tx.archive()
	for old, signatures := range heirs {
		if at, purged := archive.PurgedAt(project, old); purged {
			for _, signature := range signatures {
				tx.putDecision(Decision{Time: at, By: machine.Name, Purged: Tombstone(signature, project)})
			}
		}
	}
	for _, sk := range tx.index.Skills {
		reaches := tx.Covers(sk.LastScope, project) || tx.Covers(sk.Learned.Scope, project)
		if signatures := heirs[sk.Learned.Lesson]; sk.Forgotten() && reaches && len(signatures) > 1 {
			tx.refuseBesides(tx.heirOf(sk.Learned.Lesson, sk.Learned.Basis, project), signatures, Decision{Time: tx.Now.UnixMilli(), By: machine.Name, Scope: project})
		}
	}
	for path, d := range tx.index.Decisions {
		if heirs[d.Lesson] == nil || !tx.Covers(d.Scope, project) {
			continue
		}
		moved := *d
		if len(tx.Pitfalls(d.Lesson, d.Scope)) == 0 {
			moved.Lesson = heirs[d.Lesson][0]
			tx.drafts.edits.Remove(path)
			tx.putDecision(moved)
		}
		tx.refuseBesides(moved.Lesson, heirs[d.Lesson], Decision{Time: d.Time, By: d.By, Reason: d.Reason, Scope: project})
	}
}

// refuseBesides records a decision like d for each of the signatures but one, which has its own.
func (tx *Tx) refuseBesides(covered string, signatures []string, d Decision) {
	for _, signature := range signatures {
		if d.Lesson = signature; signature != covered {
			tx.putDecision(d)
		}
	}
}

func (tx *Tx) putDecision(d Decision) { tx.putJSON(&tx.drafts, d.path(), d) }

// heirOf returns the signature that a lesson has today within a scope.
// basis tells which fix the lesson taught, for a pitfall that has split.
func (v *View) heirOf(lesson, basis, scope string) string {
	if lesson == "" || skillgen.IsRoutine(lesson) {
		return lesson
	}
	var best *skillgen.Pitfall
	rank := func(p *skillgen.Pitfall) int {
		hasFix := slices.ContainsFunc(p.Fixes, func(f skillgen.Fix) bool { return skillgen.RestsOn(basis, &f) })
		switch {
		case hasFix && p.Signature == lesson:
			return 3
		case hasFix:
			return 2
		case p.Signature == lesson:
			return 1
		}
		return 0
	}
	for _, project := range v.Knowledge().Within(v.Resolve(scope)) {
		for _, p := range project.Successors(lesson) {
			if best == nil || cmp.Or(rank(p)-rank(best), p.Count-best.Count, strings.Compare(best.Signature, p.Signature)) > 0 {
				best = p
			}
		}
	}
	if best == nil {
		return lesson
	}
	return best.Signature
}

// FollowLessons gives skills and proposals the signature that their lesson has today.
// It reads only the evidence, so it also finishes a regrouping that was killed between the two branches.
func (tx *Tx) FollowLessons() {
	if tx.refresh(); !tx.Changed.Any || !tx.Knowledge().EverRegrouped() {
		return
	}
	var names []string
	for name, sk := range tx.index.Skills {
		scope := cmp.Or(sk.Learned.Scope, sk.LastScope, sk.Scope)
		if heir := tx.heirOf(sk.Teaches(), sk.Learned.Basis, scope); heir != sk.Teaches() {
			tx.stageRefiled(sk, heir)
			names = append(names, name)
		}
	}
	for _, p := range tx.Queue() {
		if heir := tx.heirOf(p.Lesson, p.Basis, p.Scope); heir != p.Lesson && p.Origin != Team {
			tx.refileProposal(*p, heir)
		}
	}
	if names != nil {
		defer tx.ActAs(tx.by)
		tx.ActAs(Machine)
		slices.Sort(names)
		tx.Commit(Message{Action: ActionRegroup, Subject: "Follow " + text.Count(len(names), "lesson") + " to a new signature", Skills: names})
	}
	tx.refresh()
}

// stageRefiled changes nothing that an agent is told, so a review of the skill still stands.
// A shared skill keeps its text, since the others may have other rules.
func (tx *Tx) stageRefiled(sk *Skill, heir string) {
	record, tree := sk.Record, sk.Tree
	record.Refiled = Refiled{From: append(slices.Clone(sk.Refiled.From), sk.Teaches()), To: heir}
	if record.Learned.Lesson != "" {
		record.Learned.Lesson = heir
	}
	if sk.Live() && !sk.Shared() {
		tree = tx.withLesson(sk.Tree, heir)
		for _, version := range []*repo.Hash{&record.Approved, &record.Learned.Written} {
			if *version == sk.Tree {
				*version = tree
			}
		}
	}
	tx.Stage(sk.Name, tree, record)
}

func (tx *Tx) refileProposal(p Proposal, heir string) {
	if sk := tx.Skill(p.Name); sk.Live() && !sk.Shared() && p.Ours == sk.Tree {
		p.Ours = tx.withLesson(sk.Tree, heir)
	}
	p.Lesson, p.Tree = heir, tx.withLesson(p.Tree, heir)
	tx.drafts.edits.PutTree(FolderPath(p.Name), p.Tree)
	tx.putJSON(&tx.drafts, proposalPath(p.Name), p)
}

// withLesson returns a version of a skill that names another lesson. One that names none stays as it is.
func (tx *Tx) withLesson(version repo.Hash, lesson string) repo.Hash {
	doc, err := skill.Parse(text.Decode(tx.MainText(version)))
	if err != nil || doc.Metadata[skill.LessonKey] == "" || doc.SetMetadata(skill.LessonKey, lesson) != nil {
		return version
	}
	edits := repo.Edits{}
	tx.repo.PutFile(edits, skill.MainFile, doc.Bytes())
	return tx.repo.Apply(version, edits)
}

// expire spares what a skill, a proposal or a decision rests on, since that must be able to follow its lesson.
func (tx *Tx) expire() {
	var referred map[string][]string // by LessonKey
	inUse := func(lesson string) bool {
		if referred == nil {
			referred = tx.referredLessons()
		}
		return slices.ContainsFunc(referred[LessonKey(lesson)], func(other string) bool { return skillgen.SameLesson(other, lesson) })
	}
	if changed, dropped := tx.Knowledge().Expire(tx.Now, inUse); dropped > 0 {
		tx.note("Drop %s seen only once", text.Count(dropped, "record"))
		tx.stageEvidence(changed)
	}
}

func (v *View) referredLessons() map[string][]string {
	referred := map[string][]string{}
	add := func(lesson string) { referred[LessonKey(lesson)] = append(referred[LessonKey(lesson)], lesson) }
	for _, sk := range v.index.Skills {
		if sk.Live() || sk.Forgotten() {
			add(sk.Teaches())
		}
	}
	for _, p := range v.Queue() {
		add(p.Lesson)
	}
	for _, d := range v.index.Decisions {
		add(d.Lesson)
	}
	return referred
}
