package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

// Section is a part of a sheet. The first has no title.
type Section struct {
	Title Line
	Lines []Line
	// File is set if the section shows one of the skill's files.
	File string
}

// add takes text of several lines, which keep the first one's indent.
func (s *Section) add(style Style, format string, args ...any) {
	all := fmt.Sprintf(format, args...)
	indent := format[:len(format)-len(strings.TrimLeft(format, " "))]
	for line := range strings.SplitSeq(strings.ReplaceAll(all, "\n", "\n"+indent), "\n") {
		s.Lines = append(s.Lines, Text(style, line))
	}
}

// Layout says how to lay proposals out.
type Layout struct {
	Words words.Speaker
	// Whole shows every file as agents would get it, and not what changes.
	Whole bool
}

type sheet struct {
	app.Reading
	words words.Speaker
}

// Of lays out a proposal or a live skill, but for its name.
func (l Layout) Of(r app.Reading) []Section {
	s := sheet{r, l.Words}
	if r.Kind == store.Alias {
		return []Section{s.head(nil), s.alias()}
	}
	files := s.sectionsOf(r.Changes)
	if l.Whole {
		files = s.wholeFiles()
	}
	rest := []Section{s.triggers(), s.backtest(), s.grounds(), s.evidence(), s.local(), s.checks(), s.cost()}
	return slices.Concat([]Section{s.head(files)}, files, slices.DeleteFunc(rest, func(s Section) bool { return len(s.Lines) == 0 }))
}

// head holds what a reviewer must not miss, since it is all that a small screen is sure to show.
func (s sheet) head(files []Section) (head Section) {
	facts := []string{s.words.Name("sheet.kind", string(s.Kind)), s.words.Say("sheet.from", s.origin())}
	if s.Opened.UnixMilli() > 0 {
		facts = append(facts, s.Opened.Local().Format("2006-01-02 15:04"))
	}
	if s.Scope != "" {
		facts = append(facts, s.words.Say("sheet.scope", s.Scope))
	}
	head.add(Plain, "%s", strings.Join(facts, s.words.Say("sheet.comma")))
	if !s.Why.IsZero() {
		head.add(Yellow, "%s", s.words.Say("sheet.why", s.Why.Map(text.OneLine)))
	}
	for _, result := range s.Checks {
		if !result.Passed {
			head.Lines = append(head.Lines, s.check(result, ""))
		}
	}
	marks := 0
	for _, file := range files {
		for _, line := range append(file.Lines, file.Title) {
			marks += line.marks()
		}
	}
	if marks > 0 {
		head.add(Yellow, "%s", s.words.Count("sheet.invisible", marks))
	}
	return head
}

func (s sheet) origin() string {
	if s.Source != "" && s.Source != store.TeamSource {
		return s.Source
	}
	return s.words.Name("sheet.origin", string(cmp.Or(s.Origin, store.Person)))
}

func titled(title string) Section { return Section{Title: Text(Bold, title)} }

func (s sheet) alias() Section {
	section := titled(s.words.Say("sheet.alias"))
	section.add(Plain, "%s", s.words.Say("sheet.alias.same", s.Scope))
	for _, clone := range s.Clones {
		section.add(Green, "  %s", clone)
	}
	section.add(Plain, "\n%s", s.words.Say("sheet.alias.outcome"))
	return section
}

func (s sheet) triggers() Section {
	section := titled(s.words.Say("sheet.triggers"))
	for _, line := range s.Explained(s.words) {
		section.add(Plain, "  %s", line)
	}
	for _, list := range s.Checklists {
		for _, line := range list.Explained(s.words) {
			section.add(Plain, "  %s: %s", list.File, line)
		}
	}
	for _, line := range s.UntilApproved(s.words) {
		section.add(Plain, "  %s", line)
	}
	if activity := s.Activity.Summary(); !activity.IsZero() {
		section.add(Plain, "  %s", s.words.Say("sheet.so-far", activity))
	}
	return section
}

func (s sheet) local() Section {
	section := titled(s.words.Say("sheet.local"))
	for _, local := range s.Local {
		if local.Kind == skill.Unfit {
			section.add(Plain, "  %s", local.Why)
		} else {
			section.add(Plain, "  %s: %s", local.Path, local.Why)
		}
	}
	return section
}

// checks lists those that pass. The others are in the head, and the backtest has a section of its own.
func (s sheet) checks() Section {
	section := titled(s.words.Say("sheet.checks"))
	for _, result := range s.Checks {
		if result.Passed && result.Name != check.Backtest {
			section.Lines = append(section.Lines, s.check(result, "  "))
		}
	}
	return section
}

func (s sheet) check(result check.Result, indent string) Line {
	style, verdict := Red, s.words.Say("sheet.fail")
	if result.Passed {
		style, verdict = Green, s.words.Say("sheet.pass")
	} else if result.Name == check.Backtest {
		style, verdict = Yellow, s.words.Say("sheet.warn")
	}
	what := s.words.Name("sheet.check", string(result.Name))
	if result.Name == check.Backtest && s.Backtest != nil {
		result.Detail = words.Plain(s.Backtest.Verdict(s.words))
	}
	if !result.Detail.IsZero() {
		what = s.words.Say("sheet.detail", what, result.Detail.Map(text.OneLine))
	}
	if result.Blocking && !result.Passed {
		what = s.words.Say("sheet.blocks", what)
	}
	return Text(style, what).Hanging(Text(style, indent+verdict+"  "))
}

const charactersInAToken = 4

func (s sheet) cost() Section {
	section := titled(s.words.Say("sheet.cost"))
	if s.Cost > 0 {
		section.add(Plain, "  %s", s.words.Say("sheet.cost.is", s.Cost, (s.Cost+charactersInAToken-1)/charactersInAToken))
	}
	return section
}

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }
