// Package app is the one core behind every front: the CLI, /retro, the model tools and the panel.
package app

import (
	"errors"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// App is retro as seen from one folder. It holds nothing open, so it can be copied and shared.
type App struct {
	Root home.Root
	Dir  string // the caller's current folder
	// Attended is true when a person at a terminal can answer git's prompts.
	Attended bool
	// IsDemo keeps backtests away from this machine's own transcripts.
	IsDemo bool
	// By is who asks: an agent, or else a person.
	By store.Origin
	// Notify, if set, is told what the caller must know beside the answer.
	Notify func(notice words.Text)

	journal *journal // set by Undoable
}

var errDisabled = words.Error("app.retro-off-turn-on")

func (a App) isAgent() bool { return a.By == store.Agent }

// Collecting returns an App for one request, and a function that gives that request's notices, a line each.
func (a App) Collecting() (collecting App, notices func() words.Text) {
	var told []words.Text
	a.Notify = func(notice words.Text) { told = append(told, notice) }
	return a, func() words.Text { return words.Join(told, words.Plain("\n")) }
}

func (a App) notify(key string, args ...any) {
	if a.Notify != nil {
		a.Notify(words.Of(key, args...))
	}
}

func (a App) options() (review.Options, error) {
	set, err := settings.Load(a.Root)
	return review.Options{Root: a.Root, Settings: set, By: a.By, Notify: a.Notify, Published: published, Dir: a.Dir}, err
}

func (a App) update(change func(*review.Tx) error) error {
	o, err := a.options()
	if err != nil {
		return err
	} else if a.journal != nil {
		return a.journal.update(o, change)
	}
	return review.Update(o, change)
}

// write runs a change to the store and returns its result.
func write[T any](a App, change func(*review.Tx) (T, error)) (result T, err error) {
	err = a.update(func(tx *review.Tx) (err error) {
		result, err = change(tx)
		return err
	})
	return result, err
}

// read returns what query makes of the store. It never waits for a writer.
func read[T any](a App, query func(*review.View) (T, error)) (result T, err error) {
	o, err := a.options()
	if err != nil {
		return result, err
	}
	err = review.Read(o, func(v *review.View) (err error) {
		result, err = query(v)
		return err
	})
	return result, err
}

// Refresh brings everything derived up to date, unless another process is doing so.
func (a App) Refresh() error {
	_, err := read(a, func(*review.View) (struct{}, error) { return struct{}{}, nil })
	return err
}

// published rewrites what lies outside the snapshot: the hosts' links, the summary and the suggestion to distill.
func published(v *review.View) error {
	linkSkills(v)
	return errors.Join(saveSummary(v.Root, summarise(v, "")), markDistillDue(v))
}

// machineWide lists the skills that belong in the hosts' user-level folders.
func machineWide(v *review.View) (names []string) {
	for _, sk := range v.LiveSkills() {
		forThisSystem := skill.HoldsOn(sk.OS, runtime.GOOS)
		appliesEverywhereHere := sk.Scope == skillgen.Global && forThisSystem
		if v.Settings.Enabled && sk.Usable() && appliesEverywhereHere {
			names = append(names, sk.Name)
		}
	}
	return names
}

// project resolves a folder or origin that a person named; "" is the current folder.
func (a App) project(v *review.View, name string) string {
	if v.Knowledge().Projects[name] != nil {
		return name
	}
	return v.Resolve(project.Named(name, a.Dir).ID)
}

// filter is like project, but "" stays "", for all projects.
func (a App) filter(v *review.View, name string) string {
	if name == "" {
		return ""
	}
	return a.project(v, name)
}

// where is the named project alone, or with "" the current one first.
func (a App) where(v *review.View, name string) review.Where {
	return review.Where{Project: a.project(v, name), Only: name != ""}
}

func (a App) path(name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "~") {
		return home.Expand(name)
	}
	return filepath.Join(a.Dir, name)
}

// Config lists every setting with its layer.
func (a App) Config() ([]settings.Entry, error) {
	set, err := settings.Load(a.Root)
	return set.Entries(), err
}

// Set changes settings, which apply at once.
func (a App) Set(changes settings.Layer) error {
	if err := settings.Set(a.Root, changes.From(a.Dir)); err != nil {
		return err
	}
	return a.update(func(*review.Tx) error { return nil })
}

// Reset returns keys, or all of them, to the layer below.
func (a App) Reset(keys []string) error {
	if err := settings.Reset(a.Root, keys); err != nil {
		return err
	}
	return a.update(func(*review.Tx) error { return nil })
}

// Git returns the user's git, aimed at the store.
func (a App) Git() repo.Git { return repo.Git{Dir: a.Root.Repo(), Attended: a.Attended} }
