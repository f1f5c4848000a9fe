package store

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/evidence"
)

// The folders on drafts that hold evidence.
const (
	projectsDir = "projects"
	failuresDir = "failures"
	flowsDir    = "flows"
	usesDir     = "uses"
	sessionsDir = "sessions"
)

// rulesFile names the rules by which the evidence was last filed.
const rulesFile = "RULES"

// projectFolder is readable and still unique.
func projectFolder(id string) string {
	base := strings.Trim(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(id[strings.LastIndex(id, "/")+1:])), "-")
	return strings.TrimPrefix(base[:min(len(base), 30)]+"-"+text.Hash(8, id), "-")
}

func projectPath(id string) string { return projectsDir + "/" + projectFolder(id) + ".json" }

func failuresFolder(project string) string { return failuresDir + "/" + projectFolder(project) }

func flowsFolder(project string) string { return flowsDir + "/" + projectFolder(project) }

func pitfallPath(project, signature string) string {
	hash := signature[strings.LastIndex(signature, "|")+1:]
	return failuresFolder(project) + "/" + hash[:min(len(hash), 1)] + "/" + strings.ReplaceAll(signature, "|", ".") + ".json"
}

func flowPath(project, key string) string {
	return flowsFolder(project) + "/" + key[:1] + "/" + key + ".json"
}

// ProjectPaths lists where drafts keeps a project's evidence.
func ProjectPaths(id string) []string {
	return []string{projectPath(id), failuresFolder(id), flowsFolder(id)}
}

// EvidencePaths lists where drafts keeps, or once kept, the evidence for a lesson within a scope.
func (v *View) EvidencePaths(lesson, scope string) (paths []string) {
	for _, project := range v.Knowledge().Within(v.Resolve(scope)) {
		if project.Pitfalls[lesson] != nil {
			for _, id := range v.Knowledge().IDsOf(project.ID) {
				paths = append(paths, pitfallPath(id, lesson))
			}
		}
		for _, f := range flowsOf(project, lesson) {
			for _, id := range v.Knowledge().IDsOf(project.ID) {
				paths = append(paths, flowPath(id, f.Key))
			}
		}
	}
	return paths
}

func flowsOf(project *skillgen.Project, lesson string) (flows []*skillgen.Flow) {
	for _, f := range project.Flows {
		if len(f.Steps) > 0 && skillgen.SameLesson(skillgen.RoutineOf(f.Steps).Lesson, lesson) {
			flows = append(flows, f)
		}
	}
	return flows
}

// Knowledge returns what has been learned.
func (v *View) Knowledge() *skillgen.Knowledge { return &v.index.Knowledge }

// Pitfalls returns a signature's pitfalls within a scope, most frequent first.
func (v *View) Pitfalls(signature, scope string) (found []*skillgen.Pitfall) {
	for _, project := range v.Knowledge().Within(v.Resolve(scope)) {
		if p := project.Pitfalls[signature]; p != nil {
			found = append(found, p)
		}
	}
	slices.SortFunc(found, func(a, b *skillgen.Pitfall) int {
		return cmp.Or(b.Count-a.Count, strings.Compare(a.Project, b.Project))
	})
	return found
}

// Samples returns the evidence for a pitfall.
func (v *View) Samples(p *skillgen.Pitfall) []skillgen.Sample {
	if r := stored[evidence.Record](v, pitfallPath(p.Project, p.Signature)); r != nil {
		return skillgen.SamplesOf(r)
	}
	return nil
}

// evidenceDecoder brings the index level with the evidence files that changed.
type evidenceDecoder struct {
	tx    *Tx
	calls []skillgen.ID
}

func (tx *Tx) evidenceDecoder() *evidenceDecoder { return &evidenceDecoder{tx: tx} }

func (d *evidenceDecoder) decode(file string, old, now repo.Entry) {
	tx, k := d.tx, d.tx.Knowledge()
	switch top, _, _ := strings.Cut(file, "/"); top {
	case rulesFile:
		tx.index.FiledUnder = ""
		if now.IsFile() {
			tx.index.FiledUnder = strings.TrimSpace(string(tx.repo.Blob(now.Hash)))
		}
	case usesDir:
		name := strings.TrimSuffix(path.Base(file), ".json")
		if k.Uses == nil {
			k.Uses = map[string]*skillgen.Use{}
		}
		if k.Uses[name] = decoded[skillgen.Use](tx.View, file, now); k.Uses[name] == nil {
			delete(k.Uses, name)
		}
		tx.touch()
	case sessionsDir:
		if session := decoded[skillgen.Session](tx.View, file, now); session != nil {
			d.calls = append(d.calls, session.Calls...)
		}
	case projectsDir:
		if p := decoded[skillgen.Project](tx.View, file, now); p != nil {
			p.Pitfalls, p.Flows = k.Project(p.ID).Pitfalls, k.Project(p.ID).Flows
			k.Projects[p.ID] = p
			tx.touch(p.ID)
		} else if p := decoded[skillgen.Project](tx.View, file, old); p != nil {
			delete(k.Projects, p.ID)
			tx.Changed.TouchEverywhere()
		}
	case failuresDir:
		if r := decoded[evidence.Record](tx.View, file, now); r != nil {
			k.Project(r.Project).Pitfalls[r.Signature] = skillgen.PitfallOf(r)
			tx.touch(r.Project)
		} else if r := decoded[evidence.Record](tx.View, file, old); r != nil && k.Projects[r.Project] != nil {
			delete(k.Projects[r.Project].Pitfalls, r.Signature)
			tx.touch(r.Project)
		}
	case flowsDir:
		if f := decoded[skillgen.Flow](tx.View, file, now); f != nil {
			k.Project(f.Project).Flows[f.Key] = f
			tx.touch(f.Project)
		} else if f := decoded[skillgen.Flow](tx.View, file, old); f != nil && k.Projects[f.Project] != nil {
			delete(k.Projects[f.Project].Flows, f.Key)
			tx.touch(f.Project)
		}
	}
}

func (d *evidenceDecoder) finish() {
	if k := d.tx.Knowledge(); d.calls != nil {
		k.Calls = k.Calls.Union(d.calls)
	}
}

// stageEvidence writes knowledge that is already in the index to drafts.
func (tx *Tx) stageEvidence(changed skillgen.Changes) {
	tx.refresh()
	tx.touch()
	var batch jsonBatch
	for key, session := range changed.Sessions {
		tx.stageSession(&batch, key, *session)
	}
	for p := range changed.Projects {
		batch.add(projectPath(p.ID), p)
		tx.touch(p.ID)
	}
	for _, p := range changed.Gone {
		tx.drafts.edits.Remove(pitfallPath(p.Project, p.Signature))
		tx.touch(p.Project)
	}
	for _, r := range changed.Records {
		batch.add(pitfallPath(r.Project, r.Signature), r)
		tx.touch(r.Project)
	}
	for use := range changed.Uses {
		batch.add(fanned(usesDir, use.Skill), use)
	}
	for f := range changed.Flows {
		tx.touch(f.Project)
		flows := tx.Knowledge().Project(f.Project).Flows
		if f = flows[f.Key]; f != nil && f.Count > 0 {
			batch.add(flowPath(f.Project, f.Key), f)
		} else if f != nil {
			tx.drafts.edits.Remove(flowPath(f.Project, f.Key))
			delete(flows, f.Key)
		}
	}
	batch.stage(tx)
	tx.apply(&tx.drafts)
	tx.index.Drafts.Tree, tx.unsaved = tx.drafts.tree, true
	for _, p := range changed.Buried {
		tx.Decide(&Decision{Purged: Tombstone(p.Signature, p.Project)})
	}
}

// jsonBatch is files for drafts. An import writes thousands, so they are encoded side by side.
type jsonBatch struct {
	paths  []string
	values []any
}

func (b *jsonBatch) add(path string, value any) {
	b.paths, b.values = append(b.paths, path), append(b.values, value)
}

func (b *jsonBatch) stage(tx *Tx) {
	encoded := make([][]byte, len(b.values))
	parallel.Each(len(encoded), func(i int) { encoded[i] = files.JSON(b.values[i]) })
	for i, path := range b.paths {
		tx.repo.PutFile(tx.drafts.edits, path, encoded[i])
	}
}

// moveEvidence makes what was learned in one project count for another.
func (tx *Tx) moveEvidence(from, to string) {
	old := tx.Knowledge().Projects[from]
	if old == nil {
		return
	}
	tx.stageEvidence(tx.Knowledge().Join(old, to, tx.archive()))
	for _, path := range ProjectPaths(from) {
		tx.drafts.edits.Remove(path)
	}
	tx.refresh()
}

// migrateEvidence stages format 1's pitfalls and flows in the current format. They count as stored now.
func (tx *Tx) migrateEvidence() {
	now := tx.Now.UnixMilli()
	var lastPurge int64
	tx.repo.Diff(repo.Hash{}, tx.drafts.tree, func(file string, _, e repo.Entry) bool {
		top, _, _ := strings.Cut(file, "/")
		switch {
		case e.IsDir():
			return top == failuresDir || top == flowsDir || top == decisionsDir
		case top == failuresDir:
			if old := decoded[evidence.Format1](tx.View, file, e); old != nil {
				tx.putJSON(&tx.drafts, file, old.Record(now))
			}
		case top == flowsDir:
			if f := decoded[skillgen.Flow](tx.View, file, e); f != nil {
				f.Stored = now
				tx.putJSON(&tx.drafts, file, f)
			}
		case top == decisionsDir:
			if d := decoded[Decision](tx.View, file, e); d != nil && d.Purged != "" {
				lastPurge = max(lastPurge, d.Time)
			}
		}
		return false
	})
	if lastPurge > 0 { // its tombstones do not say where they apply
		tx.putDecision(Decision{Time: lastPurge, By: machine.Name, Purged: Tombstone(skillgen.AnyEvidence, skillgen.Global)})
	}
	tx.repo.PutFile(tx.drafts.edits, rulesFile, []byte(skillgen.Format1Rules+"\n"))
}
