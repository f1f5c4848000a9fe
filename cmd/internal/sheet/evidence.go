package sheet

import (
	"cmp"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/backtest"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/skillgen/classify"
)

func (s sheet) backtest() Section {
	section := titled(s.words.Say("sheet.backtest"))
	for _, result := range s.Checks {
		if result.Passed && result.Name == check.Backtest {
			section.Lines = append(section.Lines, s.check(result, "  "))
		}
	}
	if s.Backtest != nil {
		section.Lines = append(section.Lines, Layout{Words: s.words}.Samples(s.Backtest)...)
	}
	return section
}

// Samples lists moments at which triggers would have fired.
func (l Layout) Samples(r *backtest.Result) []Line {
	var section Section
	for _, s := range r.Samples {
		when := "  " + day(s.Time) + ", " + s.Host + ", " + l.Words.Name("sheet.outcome", string(s.Outcome)) + ": "
		section.Lines = append(section.Lines, Text(Dim, when).Then(Text(Plain, text.OneLine(cmp.Or(s.Text, s.Trigger)))))
		if s.Error != "" {
			section.add(Red, "    %s", s.Error)
		}
	}
	return section.Lines
}

func (s sheet) grounds() (section Section) {
	if s.Grounds == nil {
		return section
	}
	section = titled(s.words.Say("sheet.grounds", s.Grounds.Program))
	for _, quote := range s.Grounds.Cited {
		section.add(Plain, "  %s", quote)
	}
	return section
}

func (s sheet) evidence() Section {
	section := titled(s.words.Say("sheet.evidence"))
	if s.Turns > 0 {
		section.add(Plain, "  %s", s.words.Say("sheet.routine", s.Turns))
	}
	for _, p := range s.Evidence {
		section.Lines = append(section.Lines, Layout{Words: s.words}.Pitfall(p)...)
	}
	return section
}

const (
	errorLines  = 6
	longestLine = 200
)

// Pitfall shows a pitfall with its samples.
func (l Layout) Pitfall(p app.PitfallDetail) []Line {
	var section Section
	section.add(Plain, "  %s", l.Words.Say("sheet.met", l.Words.Count("sheet.turns", p.Count), l.Words.Count("sheet.sessions", p.Sessions), p.Project, PitfallText(p.Pitfall)))
	section.add(Dim, "  %s", p.Signature)
	for _, s := range p.Samples {
		section.add(Dim, "  %s, %s", day(time.UnixMilli(s.Time)), s.Host)
		section.add(Red, "    $ %s", text.Cut(text.OneLine(s.Command), longestLine))
		for _, line := range s.Error[:min(len(s.Error), errorLines)] {
			section.add(Plain, "      %s", text.Cut(line, longestLine))
		}
		if more := len(s.Error) - errorLines; more > 0 {
			section.add(Dim, "      %s", l.Words.Count("sheet.more", more))
		}
		for _, worked := range []string{s.First, s.Then} {
			if worked != "" {
				section.add(Green, "    $ %s", text.Cut(text.OneLine(worked), longestLine))
			}
		}
	}
	return section.Lines
}

// PitfallText is a pitfall in one line.
func PitfallText(p app.Pitfall) words.Text {
	what := p.What
	if p.Class != classify.Slip && p.Class != classify.Noise {
		what = p.Head + ": " + what
	}
	if p.Fix != "" {
		what = p.Head + " → " + p.Fix
	}
	plain := words.Plain(strings.ReplaceAll(what, "`", ""))
	if p.State != "" {
		return words.Of("common.aside", plain, words.Term("term.state", p.State))
	}
	return plain
}
