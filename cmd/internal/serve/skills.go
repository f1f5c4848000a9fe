package serve

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/hooks/edits"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
)

// catalogVersion changes whenever the list of skills may have.
func catalogVersion(root home.Root) string {
	return stampOf(filepath.Join(snapshot.Dir(root), snapshot.CatalogFile), root.Path("settings.json"))
}

func stampOf(paths ...string) string {
	version := "v"
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			version += fmt.Sprint(info.ModTime().UnixNano(), info.Size())
		}
	}
	return version
}

type listing struct {
	Dir    string           `json:"dir"`
	Rank   int              `json:"rank"`
	Skills []snapshot.Skill `json:"skills"`
}

// catalog lists the skills that apply in the caller's project, but for those that the host finds there by itself.
// One invalid name would fail DSH's turn.
func catalog(a app.App, loader exported.Loader) (listing, error) {
	set, err := settings.Load(a.Root)
	list := listing{Dir: a.Root.Skills(), Rank: set.SkillRank, Skills: []snapshot.Skill{}}
	if err != nil || !set.Enabled {
		return list, err
	}
	overview, err := snapshot.ReadOverview(a.Root)
	if err != nil {
		return list, err
	}
	held := edits.Sweep(a.Root)
	all, err := snapshot.ReadCatalog(a.Root)
	here := project.Of(a.Dir, "")
	id, loaded := overview.Resolve(here.ID), loader.Loaded(a.Root, exported.Place{Top: here.Dir, Start: a.Dir})
	for _, sk := range all {
		isWellFormed := skill.ValidName(sk.Name) && sk.Description != ""
		if sk.Serves(id) && isWellFormed && loaded[sk.Name] == exported.Absent && edits.Refusal(held, sk.Name).IsZero() {
			list.Skills = append(list.Skills, snapshot.Skill{Name: sk.Name, Description: sk.Description, Manual: sk.Manual})
		}
	}
	return list, err
}

func skillText(a app.App, name string) (string, error) {
	// A session keeps the list that it started with, and the skill may have been withheld since.
	offered, err := snapshot.ReadCatalog(a.Root)
	if err != nil {
		return "", err
	} else if !slices.ContainsFunc(offered, func(sk snapshot.Skill) bool { return sk.Name == name }) {
		return "", fmt.Errorf("there is no skill %q", name)
	} else if why := edits.Refusal(edits.Among(a.Root, name), name); !why.IsZero() {
		return "", why.Err()
	}
	data, err := files.ReadLimited(filepath.Join(a.Root.Skills(), name, skill.MainFile), skill.MaxFileBytes)
	if err != nil {
		return "", err
	}
	doc, err := skill.Parse(text.Decode(data))
	if err != nil {
		return "", err
	}
	return doc.Body, nil
}
