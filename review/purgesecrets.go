package review

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// PlanSecretsPurge finds, in all history, the evidence and the lessons in words that hold what is masked today, and
// the skills that were learned from that evidence and quote a masked value. Its Unmasked is 0 if there is none.
func (v *View) PlanSecretsPurge() *Purge {
	found := v.Unmasked()
	bySignature := map[string]redact.Secrets{}
	for _, versions := range found {
		for _, r := range versions {
			bySignature[r.Signature] = append(bySignature[r.Signature], r.Secrets...)
		}
	}
	p := v.newPurgePlanner()
	p.Remask, p.Unmasked = true, len(found)
	inWords := v.lessonsInWords()
	for _, name := range p.names() {
		if inWords[name] {
			p.eraseUnmaskedWords(name)
		}
		if len(found) > 0 && p.quotesSecret(name, bySignature) {
			p.erase(name)
			p.Learned++
		}
	}
	if p.Unmasked == 0 {
		return &Purge{}
	}
	return p.Purge
}

// lessonsInWords names the skills that came by "remember:" or a capture, which retro masks. What a person adds as files it does not.
func (v *View) lessonsInWords() map[string]bool {
	names, proposals := map[string]bool{}, slices.Clone(v.Queue())
	for _, sk := range v.Skills() {
		names[sk.Name] = sk.Note || sk.Origin == store.Agent
	}
	for _, d := range v.Decisions() {
		proposals = append(proposals, d.Proposal)
	}
	for _, p := range proposals {
		if p != nil && (p.Note || p.Origin == store.Agent) {
			names[p.Name] = true
		}
	}
	return names
}

// eraseUnmaskedWords erases the versions of a lesson that hold a secret. If one is in use, or gave it its name, the whole lesson goes.
func (p *purgePlanner) eraseUnmaskedWords(name string) {
	tainted := slices.DeleteFunc(slices.Clone(p.lives[name].Versions), func(version repo.Hash) bool { return !p.holdsUnacceptedSecret(name, version) })
	if len(tainted) == 0 {
		return
	}
	p.Unmasked, p.Worded = p.Unmasked+1, p.Worded+1
	mustGo := func(version repo.Hash) bool {
		return slices.Contains(p.versionsInUse(name), version) || isNamedAfterSecret(name, p.bodyOf(version))
	}
	if sk := p.Skill(name); sk.Live() && !slices.ContainsFunc(tainted, mustGo) {
		p.trim(name, func(version repo.Hash) bool { return slices.Contains(tainted, version) })
		return
	} else if sk.Live() {
		p.Masked = append(p.Masked, skill.NoteText(p.bodyOf(sk.Tree)))
	}
	p.erase(name)
	p.Purge.Versions = append(p.Purge.Versions, tainted...) // whose descriptions are in commit messages
}

func isNamedAfterSecret(name, words string) bool {
	kept := strings.Split(skill.Slug(redact.Lesson(words)), "-")
	return slices.ContainsFunc(strings.Split(skill.Slug(words), "-"), func(word string) bool {
		return !slices.Contains(kept, word) && strings.Contains(name, word)
	})
}

func (p *purgePlanner) holdsUnacceptedSecret(name string, version repo.Hash) bool {
	body := p.bodyOf(version)
	if !redact.HoldsSecret(body) {
		return false
	}
	lines := strings.Split(string(p.MainText(version)), "\n")
	for _, finding := range check.SecretsIn(p.FolderIfStored(version)) {
		if finding.File == skill.MainFile && finding.Line <= len(lines) && p.IsAccepted(name, finding) {
			body = strings.ReplaceAll(body, strings.TrimSpace(lines[finding.Line-1]), "")
		}
	}
	return redact.HoldsSecret(body)
}

// quotesSecret looks only for the secrets of a skill's own evidence: elsewhere the same word may be just a word.
func (p *purgePlanner) quotesSecret(name string, bySignature map[string]redact.Secrets) bool {
	return slices.ContainsFunc(p.lives[name].Versions, func(version repo.Hash) bool {
		lesson, content := p.doc(version).Metadata[skill.LessonKey], string(p.MainText(version))
		if lesson == "" { // a person wrote it
			return false
		} else if skillgen.IsRoutine(lesson) {
			lesson = ""
		}
		return bySignature[lesson].Mask(content) != content
	})
}

// ShownNames lists the skills that go. It is empty for a purge of secrets, where a name may be made from one.
func (p *Purge) ShownNames() []string {
	if p.Remask {
		return []string{}
	}
	return p.Names
}

// Extent says how much a purge of secrets covers, and nothing of what.
func (p *Purge) Extent() words.Text {
	var parts []words.Text
	for _, part := range []struct {
		count int
		noun  string
	}{{p.Unmasked - p.Worded, "evidence file"}, {p.Learned, "learned skill"}, {p.Worded, "remembered or captured lesson"}} {
		if part.count > 0 {
			parts = append(parts, words.Count(part.count, part.noun))
		}
	}
	return words.Join(parts, words.Of("common.and"))
}
