package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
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

func totalsOf(s *review.Store, projectID string) (t Totals) {
	for _, project := range projectsOf(s, projectID) {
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
func categoriesOf(s *review.Store, projectID string) []Count {
	categories := map[string]int{}
	for _, project := range projectsOf(s, projectID) {
		for _, p := range project.Pitfalls {
			categories[p.Category()] += p.Count
		}
	}
	return sortedCounts(categories)
}

func summarise(s *review.Store, projectID string) Summary {
	n := s.Settings.SummaryTopN
	skills := best(skillsOf(s, projectID), n, func(a, b Skill) int { return cmp.Or(b.Uses-a.Uses, strings.Compare(a.Name, b.Name)) })
	sum := Summary{
		Totals: totalsOf(s, projectID), Categories: categoriesOf(s, projectID), Top: rows(s, ranked(s, projectID, teaching(s), n)),
		Routines: first(routinesOf(s, projectID), n), Skills: skills, Waiting: len(s.Waiting()),
	}
	sum.Markdown = sum.render(s.Settings.Lang(), n)
	return sum
}

func (sum Summary) render(lang text.Lang, n int) string {
	var out strings.Builder
	out.WriteString(lang.Pick("# Retrospective\n\n", "# 复盘\n\n"))
	if sum.Calls == 0 {
		out.WriteString(lang.Pick("Nothing has been captured yet. Run `retro import` or `retro install`.\n", "还没有记录。请运行 `retro import` 或 `retro install`。\n"))
	} else {
		out.WriteString(lang.Format("%d of %d calls failed. Sessions: %d. Projects: %d. Waiting for review: %d.\n", "失败 %d 次，共 %d 次调用。会话：%d。项目：%d。待审：%d。\n",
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
	section(lang.Pick("What keeps going wrong", "反复出现的问题"), len(sum.Top), func(i int) string {
		p := sum.Top[i]
		line := lang.Format("%s: %s (sessions: %d, in %s)", "%s：%s（%d 个会话，%s）", text.Code(p.Head), p.What, p.Sessions, text.Code(p.Project))
		if p.Fix != "" {
			line += lang.Format(". Fix: %s", "。修复：%s", text.Code(p.Fix))
		}
		return line
	})
	section(lang.Pick("Failures by category, in turns", "按类别统计的失败（轮）"), min(len(sum.Categories), n), func(i int) string {
		return fmt.Sprintf("%s: %d", sum.Categories[i].Name, sum.Categories[i].Count)
	})
	section(lang.Pick("Routines", "常用流程"), len(sum.Routines), func(i int) string {
		r := sum.Routines[i]
		return lang.Format("%s (%d turns, in %s)", "%s（%d 轮，%s）", text.Code(strings.Join(r.Commands, " → ")), r.Count, text.Code(r.Project))
	})
	section(lang.Pick("Skills and their effect", "技能及其效果"), len(sum.Skills), func(i int) string {
		sk := sum.Skills[i]
		return strings.TrimSuffix(lang.Format("%s: uses: %d; %s", "%s：使用 %d 次; %s", sk.Name, sk.Uses, EffectText(sk.Effect, lang)), "; ")
	})
	return out.String()
}

// EffectText puts an effect in words, and says so when there is too little to judge by.
func EffectText(e *skillgen.Effect, lang text.Lang) string {
	if e == nil {
		return ""
	}
	if !e.Enough {
		return lang.Format("too few sessions to tell (%d/%d hit before, %d/%d after)", "会话太少，尚无法判断（之前 %d/%d，之后 %d/%d）", e.Before.Hit, e.Before.Sessions, e.After.Hit, e.After.Sessions)
	}
	share := func(s skillgen.Share) string {
		return fmt.Sprintf("%d%% (%d/%d)", (200*s.Hit+s.Sessions)/(2*s.Sessions), s.Hit, s.Sessions)
	}
	return lang.Format("hit %s of sessions before, %s after", "之前 %s 的会话遇到，之后 %s", share(e.Before), share(e.After))
}

// Summary returns the retrospective of one project or of all.
func (a App) Summary(project string) (Summary, error) {
	return with(a, func(s *review.Store) (Summary, error) {
		if project == "" {
			if err := published(s); err != nil {
				return Summary{}, err
			}
		}
		return summarise(s, a.filter(s, project)), nil
	})
}
