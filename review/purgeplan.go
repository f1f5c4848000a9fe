package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
	"github.com/retro/retro/skillgen"
)

// purgePlanner looks through all history, since a name or a version may be gone from both tips.
type purgePlanner struct {
	*View
	*Purge
	lives map[string]*store.Life
}

func (v *View) newPurgePlanner() *purgePlanner {
	p := &purgePlanner{View: v, Purge: &Purge{Erasure: store.Erasure{Names: []string{}}, Signatures: []string{}}, lives: v.Lives()}
	for name := range v.Skills() {
		p.lives[name] = cmp.Or(p.lives[name], &store.Life{})
	}
	return p
}

func (p *purgePlanner) names() []string { return slices.Sorted(maps.Keys(p.lives)) }

func (p *purgePlanner) doc(version repo.Hash) *skill.Doc { return docOf(p.MainText(version)) }

// latest returns the lesson and scope that a name has, or last had.
func (p *purgePlanner) latest(name string) Target {
	sk, versions := p.Skill(name), p.lives[name].Versions
	switch {
	case sk.Live():
		return Target{name, sk.Teaches(), p.Resolve(sk.Scope)}
	case sk.Restorable():
		return Target{name, sk.Learned.Lesson, p.Resolve(sk.LastScope)}
	case len(versions) == 0:
		return Target{Name: name}
	}
	doc := p.doc(versions[len(versions)-1])
	return Target{name, doc.Metadata[skill.LessonKey], p.Resolve(store.ScopeIn(doc))}
}

func (p *purgePlanner) erase(name string) {
	if !slices.Contains(p.Purge.Names, name) {
		p.Purge.Names, p.Tombstones = append(p.Purge.Names, name), append(p.Tombstones, store.Tombstone(name))
		p.Shared, p.Exported = p.Shared || p.everShared(name), p.Exported || p.EverExported(name)
	}
}

func (v *View) everShared(name string) bool {
	sk := v.Skill(name)
	travelled := func(e store.LogEntry) bool { return e.Action == store.ActionShare || e.Action == store.ActionSync }
	isFollowed := slices.ContainsFunc(sk.Links, func(l store.Link) bool { return l.State == store.Followed })
	return sk.Shared() || sk.Origin == store.Team && !isFollowed || slices.ContainsFunc(v.LogOf(name, store.Unlimited), travelled)
}

// PlanPurge finds everything that holds a skill or a pitfall: its earlier names, its lesson's other skills, and its evidence.
func (v *View) PlanPurge(t Target) (*Purge, error) {
	p := v.newPurgePlanner()
	if t.Lesson == "" && p.lives[t.Name] == nil {
		return nil, notFound(words.Of("review.skill"), t.Name, v.Names())
	} else if t.Lesson == "" {
		t = p.latest(t.Name)
	}
	if t.Name != "" {
		p.erase(t.Name)
	}
	p.eraseLesson(t)
	for i := 0; i < len(p.Purge.Names); i++ {
		name := p.Purge.Names[i]
		for _, relative := range p.relativesOf(name) {
			if p.wasRenamed(relative, name) {
				p.erase(relative)
			} else {
				p.trimCopies(relative, name)
				p.Alike = append(p.Alike, relative)
			}
		}
	}
	slices.Sort(p.Purge.Names)
	slices.Sort(p.Alike)
	p.Alike = slices.DeleteFunc(slices.Compact(p.Alike), func(name string) bool { return slices.Contains(p.Purge.Names, name) })
	return p.Purge, nil
}

func (p *purgePlanner) eraseLesson(t Target) {
	if t.Lesson == "" {
		return
	}
	// A skill that was rescoped has its evidence, and its earlier names, where it was learned.
	scopes := slices.Compact([]string{p.Resolve(t.Scope), p.Resolve(cmp.Or(p.Skill(t.Name).Learned.Scope, t.Scope))})
	for _, waiting := range p.Queue() { // clones share one skill while their alias waits
		if clones := p.Members(waiting); waiting.Kind == store.Alias && slices.Contains(clones, scopes[0]) {
			scopes = append(scopes, clones...)
		}
	}
	scopes = slices.Compact(slices.Sorted(slices.Values(scopes)))
	for _, name := range p.names() {
		other := p.latest(name)
		overlaps := func(scope string) bool { return scope == skillgen.Global || p.Covers(other.Scope, scope) }
		if skillgen.SameLesson(other.Lesson, t.Lesson) && slices.ContainsFunc(scopes, overlaps) {
			p.erase(name)
		}
	}
	for _, scope := range scopes {
		p.Tombstones = append(p.Tombstones, store.Tombstone(t.Lesson, scope))
		p.Tombstones = append(p.Tombstones, p.EvidenceTombstones(t.Lesson, scope)...)
		for _, id := range p.Knowledge().IDsOf(scope) {
			p.Lessons = append(p.Lessons, store.Scoped{Lesson: t.Lesson, Scope: id})
		}
		if p.Paths = append(p.Paths, p.EvidencePaths(t.Lesson, scope)...); len(p.Pitfalls(t.Lesson, scope)) > 0 {
			p.Signatures = []string{t.Lesson}
		}
	}
}

// relativesOf lists the other names that have held much the same text. The machine's
// skills all share their wording, so those count only if their lesson is the same.
func (p *purgePlanner) relativesOf(name string) (relatives []string) {
	versions := p.lives[name].Versions
	if len(versions) == 0 {
		return nil
	}
	first, last := p.doc(versions[0]), p.lastDoc(name)
	isAlike := func(version repo.Hash) bool {
		theirs := p.doc(version)
		sameLesson := theirs.Metadata[skill.LessonKey] == first.Metadata[skill.LessonKey]
		return sameLesson && max(likeness(theirs, first), likeness(theirs, last)) >= likeSameSkill
	}
	for _, other := range p.names() {
		if other == name {
			continue
		}
		if slices.ContainsFunc(p.lives[other].Versions, isAlike) {
			relatives = append(relatives, other)
		}
	}
	return relatives
}

func (p *purgePlanner) lastDoc(name string) *skill.Doc {
	versions := p.lives[name].Versions
	return p.doc(versions[len(versions)-1])
}

// wasRenamed reports whether a relative is surely the same skill under an earlier name.
// A purge cannot be undone, so likeness alone is never enough.
func (p *purgePlanner) wasRenamed(earlier, name string) bool {
	old, life := p.Skill(earlier), p.lives[name]
	isGone := !old.Live() && p.Waiting(earlier) == nil
	if !isGone || p.lives[earlier].Came.After(life.Came) {
		return false
	}
	folderWasMoved := old.FoundDeleted != 0 && old.FoundDeleted == p.Skill(name).Promoted
	sameText := strings.TrimSpace(p.lastDoc(earlier).Body) == strings.TrimSpace(p.doc(life.Versions[0]).Body)
	return folderWasMoved || sameText
}

// trimCopies erases the past versions under another name that hold the very text of a purged skill,
// as when it was renamed and its old name was then used again.
func (p *purgePlanner) trimCopies(other, name string) {
	var texts []string
	for _, version := range p.lives[name].Versions {
		texts = append(texts, p.bodyOf(version))
	}
	inUse := p.versionsInUse(other)
	p.trim(other, func(version repo.Hash) bool {
		return !slices.Contains(inUse, version) && slices.Contains(texts, p.bodyOf(version))
	})
}

// PlanProjectPurge finds a project's evidence and skills, and its part in the past of skills that now apply elsewhere.
func (v *View) PlanProjectPurge(project string) (*Purge, error) {
	p := v.newPurgePlanner()
	p.Project = v.Resolve(project)
	p.Tombstones = []string{store.Tombstone(p.Project)}
	for from, to := range v.Team().Aliases {
		if to == p.Project {
			p.Aliases = append(p.Aliases, from)
		}
	}
	for _, id := range append([]string{p.Project}, p.Aliases...) {
		p.Paths = append(p.Paths, store.ProjectPaths(id)...)
	}
	texts := p.projectsTexts()
	for _, name := range p.names() {
		if p.latest(name).Scope == p.Project {
			p.erase(name)
		} else {
			p.trimProject(name, texts)
		}
	}
	if v.Knowledge().Projects[p.Project] == nil && len(p.Purge.Names)+len(p.Trimmed) == 0 {
		unknown := notFound(words.Of("review.project"), p.Project, slices.Collect(maps.Keys(v.Knowledge().Projects)))
		return nil, words.Error("review.retro-project-lists-them", unknown)
	}
	return p.Purge, nil
}

// projectsTexts returns the body of every version that was the project's, under any name.
func (p *purgePlanner) projectsTexts() map[string]bool {
	texts := map[string]bool{}
	for _, life := range p.lives {
		for _, version := range life.Versions {
			doc := p.doc(version)
			isMachinesWording := doc.Metadata[skill.LessonKey] != "" // which other projects share
			if p.IsProject(store.ScopeIn(doc)) && !isMachinesWording && p.bodyOf(version) != "" {
				texts[p.bodyOf(version)] = true
			}
		}
	}
	return texts
}

// trimProject erases the past of a skill that ever held the project's text, and any other version that names it.
// A scope is only a label: the text outlives a change of it, through any number of edits. What is in use now stays.
func (p *purgePlanner) trimProject(name string, texts map[string]bool) {
	sk, inUse := p.Skill(name), p.versionsInUse(name)
	wasProjects := func(version repo.Hash) bool { return p.IsProject(store.ScopeIn(p.doc(version))) }
	heldItsText := slices.ContainsFunc(p.lives[name].Versions, func(version repo.Hash) bool {
		return wasProjects(version) || texts[p.bodyOf(version)]
	})
	isRenamedTo := func(other string) bool {
		return other != name && len(p.lives[other].Versions) > 0 && p.wasRenamed(name, other)
	}
	if heldItsText && !sk.Live() && slices.ContainsFunc(p.names(), isRenamedTo) { // its last version is the past of that one
		p.erase(name)
		return
	}
	p.trim(name, func(version repo.Hash) bool {
		isEditedOver := version == sk.Approved && sk.Live() && !sk.Reviewed()
		isPast := !slices.Contains(inUse, version) || isEditedOver
		return wasProjects(version) || isPast && (heldItsText || p.namesProject(version))
	})
	if heldItsText && !slices.Contains(p.Trimmed, name) {
		p.Alike = append(p.Alike, name)
	}
}

func (p *purgePlanner) versionsInUse(name string) []repo.Hash {
	sk := p.Skill(name)
	inUse := []repo.Hash{sk.Tree, sk.Approved, sk.Last}
	if waiting := p.Waiting(name); waiting != nil {
		inUse = append(inUse, waiting.Tree)
	}
	return inUse
}

func (p *purgePlanner) trim(name string, goes func(version repo.Hash) bool) {
	before := len(p.Purge.Versions)
	for _, version := range p.lives[name].Versions {
		if goes(version) {
			p.Purge.Versions = append(p.Purge.Versions, version)
		}
	}
	if len(p.Purge.Versions) > before && !slices.Contains(p.Trimmed, name) {
		p.Trimmed, p.Shared = append(p.Trimmed, name), p.Shared || p.everShared(name)
		p.Exported = p.Exported || p.EverExported(name)
	}
}

func (p *purgePlanner) namesProject(version repo.Hash) bool {
	for _, file := range p.FolderIfStored(version) {
		if p.NamesProject(string(file.Data)) {
			return true
		}
	}
	return false
}
