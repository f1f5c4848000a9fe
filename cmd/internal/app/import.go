package app

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/hooks/dsh"
	"github.com/retro/retro/hooks/ignore"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// Import says what to read.
type Import struct {
	Paths    []string
	Since    time.Time
	Project  string
	DryRun   bool
	Again    bool // reread what was read before, to fill in episodes
	Progress func(doneBytes, totalBytes int64)
}

// Imported counts what was new.
type Imported struct {
	skillgen.Tally
	Skipped int `json:"skipped"`
	history.Report
	Unchanged int       `json:"unchangedFiles"`
	Proposed  []Added   `json:"proposed,omitempty"` // from dsh-retro
	Settings  []string  `json:"settings,omitempty"` // taken over from dsh-retro
	Top       []Pitfall `json:"topPitfalls"`
	Next      Step      `json:"next"`
	Distill   Step      `json:"distill,omitempty"` // set if there is enough to gain
}

const (
	// checkpointCalls bounds what an import holds in memory before it commits.
	checkpointCalls = 50000
	importMemory    = 150 << 20
)

var errDryRun = errors.New("dry run")

func errNoTranscript(paths []string, problems []words.Text) error {
	nothing := words.Of("app.found-no-transcript", history.HostTitles(), strings.Join(paths, ", "))
	return words.Join(append([]words.Text{nothing}, first(problems, 3)...), words.Plain("\n")).Err()
}

// Import learns from past transcripts.
func (a App) Import(im Import) (result Imported, err error) {
	o, err := a.options()
	if err != nil {
		return result, err
	} else if !o.Settings.Enabled {
		return result, errDisabled
	}
	found, err := a.find(im.Paths)
	if err != nil {
		return result, err
	}
	if im.DryRun && !files.Exists(a.Root.Repo()) {
		scratch, err := os.MkdirTemp("", "retro-dry-run-")
		if err != nil {
			return result, err
		}
		defer os.RemoveAll(scratch)
		o.Root = home.Root(scratch)
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(importMemory))
	err = review.Update(o, func(tx *review.Tx) error {
		result = Imported{}
		tx.Doing("importing transcripts")
		return a.importInto(tx, im, found, &result)
	})
	if errors.Is(err, errDryRun) {
		err = nil
	}
	return result, err
}

func (a App) importInto(tx *review.Tx, im Import, found *history.Found, result *Imported) (err error) {
	v := tx.View
	// dsh-retro's settings, flows and skills belong to no project or date.
	legacy := found.Legacy
	if im.Project != "" || !im.Since.IsZero() {
		legacy = nil
	}
	var legacyProblems []words.Text
	if !a.isAgent() {
		legacyProblems = im.takeLegacySettings(v, legacy, result)
	}
	fresh := slices.DeleteFunc(slices.Clone(found.Files), func(f *history.File) bool { return !im.Again && v.Imported(f.Key, f.Stamp) })
	aliases := maps.Clone(v.Team().Aliases) // the readers run beside the learner
	options := history.Options{Settings: v.Settings, Aliases: aliases, Since: im.Since, Progress: im.Progress}
	if im.Project != "" {
		wanted := a.project(v, im.Project)
		options.Wants = func(id string) bool { return id == wanted }
	}
	in := tx.Intake()
	in.Again = im.Again
	result.Report, err = history.Read(fresh, options, func(turn skillgen.Turn) error {
		if err := in.Learn(turn); err != nil || im.DryRun || in.Unflushed() < checkpointCalls {
			return err
		}
		return in.Checkpoint()
	})
	if err != nil {
		return err
	}
	for _, problem := range slices.Concat(found.Unreadable, legacyProblems) {
		result.Problem("common.whole", problem)
	}
	for _, dir := range legacy {
		if err := importLegacy(tx, in, dir, result); err != nil {
			return err
		}
	}
	result.UnknownFiles += len(found.Unreadable)
	result.Tally, result.Skipped, result.Unchanged = in.Tally, result.Report.Skipped(), len(found.Files)-len(fresh)
	if len(im.Paths) > 0 && result.Transcripts+result.Unchanged+len(found.Legacy) == 0 {
		return errNoTranscript(im.Paths, result.Problems)
	}
	in.Save()
	tx.JoinProjects()
	result.Top = rows(v, ranked(v, a.filter(v, im.Project), teaching(v), v.Settings.SummaryTopN))
	if im.DryRun {
		result.Next = nextImport
		return errDryRun
	}
	if err := tx.Settle(); err != nil {
		return err
	}
	tx.MarkImported(result.Whole)
	if readAny := result.Calls+result.Known+result.Unchanged > 0; readAny { // or the path may be an ignored project's
		if err := a.rememberImported(im.Paths); err != nil {
			return err
		}
	}
	result.Next, result.Distill = statusOf(v, "").Next, distillSuggestion(v, a.filter(v, im.Project))
	if result.Next == nextImport { // there was nothing to read
		result.Next = nextInstall
	}
	pack(tx)
	return nil
}

// takeLegacySettings takes over dsh-retro's settings once, where the person has not set the key here.
func (im Import) takeLegacySettings(v *review.View, dirs []string, result *Imported) (problems []words.Text) {
	done := v.Root.Path("took-dsh-retro-settings")
	for _, dir := range dirs {
		var layer settings.Layer
		err := files.ReadJSON(filepath.Join(dir, "settings.json"), &layer)
		if hasNone := layer == nil && err == nil; hasNone || files.Exists(done) {
			continue
		}
		// That the old plugin was switched off says nothing about retro.
		maps.DeleteFunc(layer, func(key string, _ settings.Value) bool { return key == "enabled" || v.Settings.Written(key) })
		usable, refused := settings.Usable(layer, settings.Personal)
		if result.Settings = slices.Sorted(maps.Keys(usable)); err == nil && !im.DryRun {
			if err = errors.Join(settings.Set(v.Root, usable), files.Save(done, nil)); err == nil {
				v.Settings, err = settings.Load(v.Root)
			}
		}
		if err = errors.Join(err, refused); err != nil {
			problems = append(problems, words.Of("app.settings-left-out", dir, inOneLine(err)))
		}
	}
	return problems
}

// importLegacy takes over dsh-retro's flows, and proposes its skills.
func importLegacy(tx *review.Tx, in *store.Intake, dir string, result *Imported) error {
	v := tx.View
	if f, err := os.Open(filepath.Join(dir, "flows.jsonl")); err == nil {
		defer f.Close()
		plain, done, err := jsonl.Open(f)
		if err != nil {
			return err
		}
		defer done()
		bad, err := jsonl.Scan(plain, func(line string) bool {
			flow := dsh.ReadLegacyFlow(line)
			if p := project.Of(flow.Cwd, ""); !ignore.NewList(v.Settings.IgnoreProjects).HasSession(p, flow.Cwd) {
				in.AddSkeleton(flow.Key+flow.Cwd, v.Resolve(p.ID), skillgen.Skeleton(flow.Tools), flow.Count, flow.Last)
			}
			return true
		})
		if result.BadLines += bad; err != nil {
			return err
		}
	}
	for _, sub := range []string{"skills", "drafts"} {
		sources, _ := findSkills(filepath.Join(dir, sub)) // it may have none
		taken := func(src source) bool {
			f, err := src.read()
			return err == nil && v.Known(f.Name)
		}
		for _, added := range submit(tx, slices.DeleteFunc(sources, taken), "", nil) {
			if !added.Error.IsZero() {
				result.Problem("common.labelled", added.Path, added.Error)
			} else if added.Result != Unchanged {
				result.Proposed = append(result.Proposed, added)
			}
		}
	}
	return nil
}
