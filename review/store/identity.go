package store

import (
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/skillgen"
)

// JoinProjects makes one project of ids that are known to name one repository. That takes no decision, as a likeness does.
// Each join leaves an alias, through which the old id's skills, decisions and history are still found.
func (tx *Tx) JoinProjects() {
	if tx.refresh(); tx.Changed.Any {
		tx.joinSpellings()
		tx.joinShortNames()
		tx.joinFolders()
		tx.noteFormerIDs()
	}
}

func (v *View) projectIDs() []string { return slices.Sorted(maps.Keys(v.Knowledge().Projects)) }

// joinSpellings moves what an earlier release stored under one of a forge's other spellings.
func (tx *Tx) joinSpellings() {
	const why = "Give a project the one spelling of its origin"
	for _, id := range slices.AppendSeq(tx.projectIDs(), maps.Values(tx.Team().Aliases)) {
		canonical := project.Canonical(id)
		if canonical == id || tx.Team().Aliases[id] != "" {
			continue
		}
		if to := tx.Resolve(canonical); to != id {
			canonical = to
		}
		tx.Alias(id, canonical, why)
	}
	// A person's alias of one spelling holds for them all.
	for _, id := range slices.Sorted(maps.Keys(tx.Team().Aliases)) {
		canonical, to := project.Canonical(id), tx.Team().Aliases[id]
		if canonical != to && tx.Team().Aliases[canonical] == "" {
			tx.Alias(canonical, to, why)
		}
	}
}

// joinShortNames gives the bare name of a CodeCommit repository to the only one that has it.
func (tx *Tx) joinShortNames() {
	named := map[string][]string{}
	for _, id := range tx.projectIDs() {
		isBare := !project.IsPath(id) && !strings.Contains(id, "/")
		if dir := tx.Knowledge().Projects[id].Dir; isBare && dir != "" {
			id = project.Of(home.Expand(dir), "").ID // its checkout may name the region
		}
		if name := project.ShortName(id); name != "" && !slices.Contains(named[name], id) {
			named[name] = append(named[name], id)
		}
	}
	apart := tx.Apart()
	for _, name := range slices.Sorted(maps.Keys(named)) {
		to := tx.Resolve(named[name][0])
		isSettled := tx.Resolve(name) != name || to == name || apart(name, to)
		if len(named[name]) == 1 && !isSettled {
			tx.Alias(name, to, "Join a repository's short name to its origin")
		}
	}
}

// joinFolders gives a folder whose sessions recorded no origin the one that other sessions there did.
func (tx *Tx) joinFolders() {
	checkouts, apart := tx.Knowledge().Checkouts(), tx.Apart()
	ids := tx.projectIDs()
	for _, sk := range tx.LiveSkills() { // a folder may have a skill, and no session
		if project.IsPath(sk.Scope) && !slices.Contains(ids, sk.Scope) {
			ids = append(ids, sk.Scope)
		}
	}
	for _, id := range ids {
		if !project.IsPath(id) || tx.Resolve(id) != id {
			continue
		}
		origin := checkouts.OriginOf(id)
		if origin == "" || apart(id, origin) || tx.holdsAnother(id, origin) {
			continue
		}
		tx.Alias(id, origin, "Join a folder to the origin that it had")
		team := tx.Team()
		team.ByFolder = append(slices.Clone(team.ByFolder), folderHash(id))
		tx.putJSON(&tx.drafts, teamFile, team)
		tx.refresh()
	}
}

// holdsAnother reports whether a folder exists, and is no checkout of that origin.
func (v *View) holdsAnother(folder, origin string) bool {
	dir := home.Expand(folder)
	if !files.Exists(dir) {
		return false
	}
	now := project.Of(dir, "").ID
	return project.IsPath(now) || v.Resolve(now) != origin
}

// releaseFolders ends the join of a folder that has since been put to another use.
func (tx *Tx) releaseFolders() {
	team := tx.Team()
	for id, origin := range team.Aliases {
		if slices.Contains(team.ByFolder, folderHash(id)) && tx.holdsAnother(id, origin) {
			tx.Unalias(id)
		}
	}
}

// noteFormerIDs tells each project of its aliases, which format 1 did not. A session that was counted under one must not count again.
func (tx *Tx) noteFormerIDs() {
	changed := map[*skillgen.Project]bool{}
	for from, to := range tx.Team().Aliases {
		if p := tx.Knowledge().Projects[to]; p != nil && !slices.Contains(p.Formerly, from) {
			p.Formerly, changed[p] = slices.Sorted(slices.Values(append(p.Formerly, from))), true
		}
	}
	if len(changed) > 0 {
		tx.stageEvidence(skillgen.Changes{Projects: changed})
	}
}
