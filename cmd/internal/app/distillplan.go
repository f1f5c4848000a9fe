package app

import (
	"cmp"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/retro/retro/cmd/internal/distill"
	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/cmd/internal/oneshot"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/guide"
)

// Distilling says which sessions to distill, and with what.
type Distilling struct {
	Paths   []string
	Project string
	All     bool
	Again   bool   // also what was distilled before
	With    string // a host's name or a command; by default the host used most
	// Hosts, if set, are the only ones whose sessions are read.
	Hosts    []string
	Progress func(doneBytes, totalBytes int64)
}

// DistillPlan is exactly what would be sent, and where.
type DistillPlan struct {
	With oneshot.Program `json:"with"`
	// Program names it for a person.
	Program words.Text `json:"program"`
	// Adds is what a host sends beside each request. It is not known of a command.
	Adds     string           `json:"adds,omitempty"`
	Requests []DistillRequest `json:"requests"`
	// Withheld counts the prompts that are kept back, also in projects that have nothing else to send.
	Withheld int `json:"withheld"`
	// Token changes when anything above does.
	Token string `json:"token"`

	lang  text.Lang
	paths []string
	// automatic is true if nobody was asked, so that sending it agrees to nothing.
	automatic bool
}

// DistillRequest is the request for one project.
type DistillRequest struct {
	Project    string  `json:"project"`
	Sessions   []Count `json:"sessions"` // by host
	Characters int     `json:"characters"`
	Items      int     `json:"items"`
	LeftOut    int     `json:"leftOut"`
	Withheld   int     `json:"withheld"`
	Text       string  `json:"request"`

	request  *distill.Request
	progress distillProgress // once it has been answered
}

// CanBeSent says why the plan's program cannot run, if that is known beforehand.
func (plan *DistillPlan) CanBeSent() error {
	if len(plan.Requests) > 0 && !plan.With.Installed() {
		return words.Error("app.cannot-find-program-name", plan.With)
	}
	return nil
}

// PlanDistill reads the transcripts and writes the requests. It sends nothing, and stores nothing.
func (a App) PlanDistill(d Distilling) (*DistillPlan, error) {
	options, err := read(a, func(v *review.View) (history.Options, error) {
		o := optionsToRead(v)
		o.Progress, o.Outgoing = d.Progress, true
		if isOneProject := d.Project != "" || !d.All && len(d.Paths) == 0; isOneProject {
			d.Project = a.project(v, d.Project)
			o.Wants = func(id string) bool { return id == d.Project }
		}
		return o, nil
	})
	if err != nil {
		return nil, err
	} else if !options.Settings.Enabled {
		return nil, errDisabled
	}
	histories, err := a.gather(d, options)
	if err != nil {
		return nil, err
	}
	plan := &DistillPlan{lang: options.Settings.Lang(), paths: d.Paths}
	plan.Requests, err = read(a, func(v *review.View) (requests []DistillRequest, _ error) {
		requests = []DistillRequest{}
		for _, id := range slices.Sorted(maps.Keys(histories)) {
			r, err := requestFor(v, id, histories[id], d.Again)
			if err != nil {
				return nil, err
			}
			if plan.Withheld += r.Withheld; r.Items > 0 {
				requests = append(requests, r)
			}
		}
		return requests, nil
	})
	plan.address(cmp.Or(oneshot.From(a.Dir, d.With), hostUsedMost(histories)))
	return plan, err
}

func (a App) gather(d Distilling, options history.Options) (map[string]distill.History, error) {
	found, err := a.findPast(d.Paths)
	if err != nil {
		return nil, err
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(importMemory))
	var archive distill.Archive
	report := history.Visit(found.Files, options, nil, func(*history.File) history.Visitor {
		var reader *distill.Reader
		return history.Visitor{
			Begin: func(s history.Session) bool {
				reader = distill.NewReader(s.Project, s.Observer, s.InSubagent)
				return true
			},
			Call:     func(c host.Call) { reader.Call(c) },
			Prompt:   func(p host.Prompt) { reader.Prompt(p) },
			Withheld: func(p host.Prompt) { reader.Withhold(p) },
			End: func() {
				if reader == nil {
					return
				}
				if t := reader.Transcript(); d.Hosts == nil || slices.Contains(d.Hosts, t.Host) {
					archive.Add(t)
				}
			},
		}
	})
	problems := slices.Concat(found.Unreadable, slices.SortedFunc(slices.Values(report.Problems), func(a, b words.Text) int { return strings.Compare(a.En, b.En) }))
	if len(d.Paths) > 0 && report.Transcripts == 0 {
		return nil, errNoTranscript(d.Paths, problems)
	}
	for _, problem := range first(problems, 3) {
		a.notify("common.whole", problem)
	}
	if archive.LeftOut > 0 {
		a.notify("app.history-large-oldest-left", words.Count(archive.LeftOut, "transcript"))
	}
	histories := archive.ByProject()
	if d.Project != "" && len(histories) == 0 {
		return nil, words.Error("app.ignored-use-project-all", errNoSessions, d.Project)
	}
	return histories, nil
}

var errNoSessions = words.Error("app.found-no-session-line")

func requestFor(v *review.View, id string, h distill.History, again bool) (DistillRequest, error) {
	progress := loadProgress(v.Root, id)
	material := distill.Material{Lang: v.Settings.Lang(), History: h, Covered: progress.Covered, Unsent: progress.Unsent, Known: knownLessons(v, id)}
	if again {
		material.Covered = nil
	}
	if dir := h.Checkout(); dir != "" {
		dir = guide.Checkout(dir)
		material.Rules = guide.Read(dir).PagesWithin(dir)
	}
	request, err := distill.Compose(material)
	if err != nil {
		return DistillRequest{}, err
	}
	progress.Covered, progress.Unsent, progress.Learned = progress.Covered.With(h), request.Unsent, learnedSessions(v, id)
	return DistillRequest{
		Project: id, Sessions: sortedCounts(request.Sessions), Text: request.Text, Characters: len([]rune(request.Text)),
		Items: request.Items(), LeftOut: request.LeftOut, Withheld: request.Withheld, request: request, progress: progress,
	}, nil
}

// hostUsedMost prefers one that is installed.
func hostUsedMost(histories map[string]distill.History) oneshot.Program {
	sessions := map[string]int{}
	for _, h := range histories {
		for name, n := range h.Sessions() {
			sessions[name] += n
		}
	}
	var used []oneshot.Program
	for _, count := range sortedCounts(sessions) {
		if p := oneshot.Program(count.Name); p.Host() != nil {
			used = append(used, p)
		}
	}
	if at := slices.IndexFunc(used, oneshot.Program.Installed); at >= 0 {
		return used[at]
	}
	return append(used, oneshot.Program(hooks.Hosts[0].Name))[0]
}

func (plan *DistillPlan) address(to oneshot.Program) {
	plan.With, plan.Program = to, words.Of("app.command", text.Code(redact.Text(string(to))))
	if h := to.Host(); h != nil {
		plan.Program, plan.Adds = words.Plain(h.ShortTitle), h.OneShot.Adds
	}
	sent := []string{string(to)}
	for _, r := range plan.Requests {
		sent = append(sent, r.Project, r.Text)
	}
	plan.Token = text.Hash(16, sent...)
}

// Whose says how many sessions of each host the request draws on.
func (r DistillRequest) Whose() words.Text {
	var parts []words.Text
	for _, count := range r.Sessions {
		title := count.Name
		if h := oneshot.Program(count.Name).Host(); h != nil {
			title = h.ShortTitle
		}
		parts = append(parts, words.Count(count.Count, "host session", title))
	}
	return words.Join(parts, words.Of("common.and"))
}
