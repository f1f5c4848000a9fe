package review

import (
	"cmp"
	"errors"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// maxWholeSkill is the longest SKILL.md from a model, in bytes.
const maxWholeSkill = 256 << 10

// NoteWouldReplace reports whether the name holds more than an earlier note that nobody has touched since.
func (v *View) NoteWouldReplace(name string) bool {
	sk := v.Skill(name)
	isUntouchedNote := sk.Note && sk.Reviewed() && !sk.Shared()
	holdsMore := sk.Live() && !isUntouchedNote
	return holdsMore || v.Waiting(name) != nil
}

// HoldsMoreThanNote reports whether a live skill was written as more than a lesson in words.
func (v *View) HoldsMoreThanNote(name string) bool {
	sk := v.Skill(name)
	return sk.Live() && !sk.Note && !sk.AsWritten() && !docOf(v.MainText(sk.Tree)).IsNote()
}

// Note turns a lesson in words into a skill. With no name in about, it is named after its first words.
func (v *View) Note(lesson string, about Target) (Submission, error) {
	if len(lesson) > skill.MaxNote {
		return Submission{}, words.Error("review.lesson-longer-limit-kb", skill.MaxNote>>10)
	}
	lesson = skill.NoteText(lesson)
	if lesson == "" {
		return Submission{}, words.Error("review.lesson-empty")
	}
	if about.Name == "" {
		about.Name = v.nameForNote(lesson, about.Scope)
	}
	if fault := skill.NameFault(about.Name); fault != nil {
		return Submission{}, words.Error("review.cannot-skill-name", about.Name, fault)
	} else if about.Name == checklist.Name {
		return Submission{}, words.Error("review.name-kept-checklists")
	}
	content := skillgen.Write(about.Name, skill.NoteLine(lesson), "\n"+lesson+"\n", about.Lesson, about.Scope, "")
	return Submission{Target: about, Note: true, Folder: skill.Folder{skill.MainFile: {Data: content}}}, nil
}

func (v *View) nameForNote(words, scope string) string {
	const fewestWords, mostWords = 3, 8
	name := skill.NoteName(words, mostWords)
	saysOther := func(tree repo.Hash) bool {
		doc := docOf(v.MainText(tree))
		return strings.TrimSpace(doc.Body) != words || v.Resolve(store.ScopeIn(doc)) != v.Resolve(cmp.Or(scope, skillgen.Global))
	}
	sk, waiting := v.Skill(name), v.Waiting(name)
	isTaken := sk.Live() && saysOther(sk.Tree) || waiting != nil && saysOther(waiting.Tree)
	if len(strings.Split(name, "-")) < fewestWords || isTaken {
		return skill.WithSuffix(name, words, scope)
	}
	return name
}

// WholeSkill reads a SKILL.md that a model wrote. A name in about overrides its own.
func (v *View) WholeSkill(content string, about Target) (Submission, error) {
	if len(content) > maxWholeSkill {
		return Submission{}, words.Error("review.skill-longer-limit-kb", maxWholeSkill>>10)
	}
	mend := skill.MendAs
	if about.Name == "" {
		mend = skill.Mend
	}
	m, err := mend([]byte(redact.Lesson(content)), about.Name)
	if err != nil {
		return Submission{}, words.Error("review.skill-not-valid", err)
	} else if m.Name == checklist.Name {
		return Submission{}, words.Error("review.name-kept-checklists")
	}
	if about.Name = m.Name; v.Skill(m.Name).Live() {
		about.Scope = v.Skill(m.Name).Scope
	}
	folder := skill.Folder{skill.MainFile: {Data: m.Data}}
	return Submission{Target: about, Folder: folder}, editMetadata(folder, func(doc *skill.Doc) error {
		return errors.Join(doc.SetMetadata(skill.ScopeKey, about.Scope), doc.SetMetadata(skill.LessonKey, about.Lesson))
	})
}

// WithTriggers returns the submission with those triggers, unless there are none.
func (s Submission) WithTriggers(spec trigger.Spec) (Submission, error) {
	return s, editMetadata(s.Folder, func(doc *skill.Doc) error { return doc.SetTriggers(spec) })
}
