package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Totals counts what was captured.
type Totals struct {
	Projects int `json:"projects"`
	Sessions int `json:"sessions"`
	Calls    int `json:"calls"`
	Failures int `json:"failures"`
	Pitfalls int `json:"pitfalls"`
	WithFix  int `json:"withFix"`
}

func totalsOf(v *review.View, projectID string) (t Totals) {
	for _, project := range projectsOf(v, projectID) {
		t = Totals{t.Projects + 1, t.Sessions + project.Sessions, t.Calls + project.Calls, t.Failures + project.Failures, t.Pitfalls + len(project.Pitfalls), t.WithFix}
		for _, p := range project.Pitfalls {
			if p.Fix() != nil {
				t.WithFix++
			}
		}
	}
	return t
}

// Count is a number with its label.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

func sortedCounts(counts map[string]int) []Count {
	list := make([]Count, 0, len(counts))
	for name, n := range counts {
		list = append(list, Count{name, n})
	}
	slices.SortFunc(list, func(a, b Count) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	return list
}

// Summary is the retrospective.
type Summary struct {
	Totals
	Categories []Count   `json:"categories"` // turns with a failure
	Top        []Pitfall `json:"topPitfalls"`
	Routines   []Flow    `json:"routines"`
	Skills     []Skill   `json:"skills"`
	Waiting    int       `json:"waiting"`
	Markdown   string    `json:"markdown"`
}

// categoriesOf counts the turns with a failure, by category.
func categoriesOf(v *review.View, projectID string) []Count {
	categories := map[string]int{}
	for _, project := range projectsOf(v, projectID) {
		for _, p := range project.Pitfalls {
			categories[p.Category()] += p.Count
		}
	}
	return sortedCounts(categories)
}

func summarise(v *review.View, projectID string) Summary {
	n := v.Settings.SummaryTopN
	sum := Summary{
		Totals: totalsOf(v, projectID), Categories: categoriesOf(v, projectID), Top: rows(v, ranked(v, projectID, teaching(v), n)),
		Routines: first(routinesOf(v, projectID), n), Skills: mostUsed(v, projectID, n), Waiting: len(v.Queue()),
	}
	sum.Markdown = sum.render(v.Settings.Lang(), n)
	return sum
}

func mostUsed(v *review.View, projectID string, n int) []Skill {
	type counted struct {
		*store.Skill
		uses int
	}
	var all []counted
	for _, sk := range v.LiveSkills() {
		if appliesIn(v, sk.Scope, projectID) {
			_, uses := effectAndUses(v, sk)
			all = append(all, counted{sk, uses})
		}
	}
	skills, sessions := []Skill{}, recentSessions(v)
	for _, top := range best(all, n, func(a, b counted) int { return cmp.Or(b.uses-a.uses, strings.Compare(a.Name, b.Name)) }) {
		row := skillOf(v, top.Skill)
		row.Activity = sessions.activityOf(top.Skill)
		skills = append(skills, row)
	}
	return skills
}

func (sum Summary) render(lang text.Lang, n int) string {
	var out strings.Builder
	out.WriteString(words.Say(lang, "summary.title"))
	if sum.Calls == 0 {
		out.WriteString(words.Say(lang, "summary.empty"))
	} else {
		out.WriteString(words.Say(lang, "summary.totals",
			sum.Failures, sum.Calls, sum.Sessions, sum.Projects, sum.Waiting))
	}
	section := func(title string, rows int, row func(i int) string) {
		if rows > 0 {
			out.WriteString("\n## " + title + "\n\n")
		}
		for i := range rows {
			out.WriteString("- " + row(i) + "\n")
		}
	}
	section(words.Say(lang, "summary.pitfalls"), len(sum.Top), func(i int) string {
		p := sum.Top[i]
		line := words.Say(lang, "summary.pitfall", text.Code(p.Head), p.What, p.Sessions, text.Code(p.Project))
		if p.Fix != "" {
			line += words.Say(lang, "summary.fix", text.Code(p.Fix))
		}
		return line
	})
	section(words.Say(lang, "summary.categories"), min(len(sum.Categories), n), func(i int) string {
		return fmt.Sprintf("%s: %d", sum.Categories[i].Name, sum.Categories[i].Count)
	})
	section(words.Say(lang, "summary.routines"), len(sum.Routines), func(i int) string {
		r := sum.Routines[i]
		return words.Say(lang, "summary.routine", text.Code(strings.Join(r.Commands, " → ")), r.Count, text.Code(r.Project))
	})
	section(words.Say(lang, "summary.skills"), len(sum.Skills), func(i int) string {
		sk := sum.Skills[i]
		return strings.TrimSuffix(words.Say(lang, "summary.skill", sk.Name, sk.Uses, EffectText(sk.Effect, lang)), "; ")
	})
	return out.String()
}

// EffectText puts an effect in words, and says so when there is too little to judge by.
func EffectText(e *skillgen.Effect, lang text.Lang) string {
	if e == nil {
		return ""
	}
	if !e.Enough {
		return words.Say(lang, "summary.effect-unclear", e.Before.Hit, e.Before.Sessions, e.After.Hit, e.After.Sessions)
	}
	share := func(s skillgen.Share) string {
		return fmt.Sprintf("%d%% (%d/%d)", (200*s.Hit+s.Sessions)/(2*s.Sessions), s.Hit, s.Sessions)
	}
	return words.Say(lang, "summary.effect", share(e.Before), share(e.After))
}

// Summary returns the retrospective of one project or of all.
func (a App) Summary(project string) (Summary, error) {
	return read(a, func(v *review.View) (Summary, error) {
		summary := summarise(v, a.filter(v, project))
		if project != "" {
			return summary, nil
		}
		return summary, saveSummary(v.Root, summary)
	})
}

func saveSummary(root home.Root, summary Summary) error {
	return files.Replace(root.Path("summary.md"), []byte(summary.Markdown))
}
