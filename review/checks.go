package review

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Checks returns each check's result for a proposal.
func (v *View) Checks(p *store.Proposal) []check.Result {
	if p.Tree.IsZero() {
		return []check.Result{}
	}
	folder, err := v.Folder(p.Tree)
	if err != nil {
		return check.Results([]check.Finding{check.FindingOf(err)})
	}
	results := v.checkFolder(p, folder, nil)
	if p.Grounds != nil && !p.Edited {
		results = append(results, check.ResultOf(check.Grounded, words.Plain(p.Grounds.Doubt())))
	}
	if sk := v.Skill(p.Name); p.Tree == sk.Tree && !sk.LocalDanger.IsZero() { // hosts read the folder, and not main
		results = append(results, check.ResultOf(check.OnDisk, sk.LocalDanger))
	}
	if v.outdated(p) {
		results = append(results, check.ResultOf(check.Current, words.Of("review.live-skill-changed-after")))
	} else if carriesHandEdit(p, v.Skill(p.Name)) {
		results = append(results, check.ResultOf(check.Current, words.Of("review.builds-on-edit-live")))
	}
	return results
}

func (v *View) outdated(p *store.Proposal) bool {
	sk := v.Skill(p.Name)
	isAddedConflict := p.Kind == store.Conflict && p.Origin != store.Team
	replacesWhole := p.Kind == store.Edit || p.Kind == store.NewSkill || isAddedConflict
	holdsSomeonesWork := sk.Live() && !sk.Untouched()
	missesAChange := p.Ours != sk.Tree
	return replacesWhole && holdsSomeonesWork && missesAChange && p.Tree != sk.Tree
}

func (v *View) findings(p *store.Proposal, folder skill.Folder) []check.Finding {
	findings := slices.DeleteFunc(check.Inspect(p.Name, folder), func(f check.Finding) bool { return v.IsAccepted(p.Name, f) })
	if p.Kind == store.Conflict {
		for _, f := range check.LeftoverMarkers(folder, v.FolderIfStored(p.Ours), v.FolderIfStored(p.Theirs)) {
			if !p.Edited { // retro's own markers show the sides, and go when one is chosen
				findings = slices.DeleteFunc(findings, func(other check.Finding) bool { return other == f })
			} else if !slices.Contains(findings, f) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

const minBodyRunes = 40

// checkFolder checks a proposal's content. aboutToGoLive counts as live in the search for duplicates.
func (v *View) checkFolder(p *store.Proposal, folder skill.Folder, aboutToGoLive []*store.Skill) []check.Result {
	results := check.Results(v.findings(p, folder))
	doc, err := skill.Parse(folder[skill.MainFile].Data)
	if err != nil || p.Origin != store.Machine {
		return results
	}
	var thin, duplicate words.Text
	if p.Lesson == "" || utf8.RuneCountInString(doc.Body) < minBodyRunes {
		thin = words.Of("review.names-no-command-run")
	}
	if twin := v.twin(p, aboutToGoLive); twin != "" {
		duplicate = words.Of("review.already-says", twin)
	}
	return append(results, check.ResultOf(check.Substance, thin), check.ResultOf(check.Duplicates, duplicate))
}

// maxTwinReads bounds how many hand-written skills are read in search of a duplicate.
const maxTwinReads = 100

// twin names a live skill that already tells the same project all of the proposal's commands, or returns "".
func (v *View) twin(p *store.Proposal, aboutToGoLive []*store.Skill) string {
	if len(p.Commands) == 0 {
		return ""
	}
	namesAll := func(content string) bool {
		return !slices.ContainsFunc(p.Commands, func(command string) bool { return !strings.Contains(content, command) })
	}
	var handWritten []*store.Skill
	for _, skills := range [][]*store.Skill{v.LiveSkills(), aboutToGoLive} {
		for _, sk := range skills {
			switch {
			case sk.Name == p.Name || !v.Covers(sk.Scope, p.Scope) || skillgen.SameLesson(sk.Lesson, p.Lesson):
			case sk.Lesson == "":
				handWritten = append(handWritten, sk)
			case sk.Learned.Says == p.Says():
				return sk.Name
			}
		}
	}
	for _, sk := range handWritten {
		if namesAll(sk.Description) {
			return sk.Name
		}
		if len(handWritten) <= maxTwinReads && namesAll(string(v.MainText(sk.Tree))) {
			return sk.Name
		}
	}
	return ""
}
