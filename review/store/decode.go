package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/parallel"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/skillgen"
)

// refresh applies the pending edits and decodes what changed. It returns the
// skills that left main without a trace, which only another program can do.
func (tx *Tx) refresh() (vanished []Skill) {
	tx.apply(&tx.main)
	tx.apply(&tx.drafts)
	x := tx.index
	if x.Main.Tree == tx.main.tree && x.Drafts.Tree == tx.drafts.tree {
		return nil
	}
	tx.refreshDrafts() // first, for the aliases
	for name, old := range tx.refreshMain() {
		sk := x.Skills[name]
		if slices.Contains(sk.Refiled.From, sk.Lesson) {
			sk.Lesson = sk.Refiled.To
		}
		sk.Danger, sk.TriggeredBeforeEdit = tx.dangerIn(sk), tx.triggeredBeforeEdit(sk)
		tx.touchSkill(&old)
		tx.touchSkill(sk)
		recordSaysWhy := sk.Restorable() || sk.Forgotten()
		if old.Live() && !sk.Live() && !recordSaysWhy {
			vanished = append(vanished, old)
		}
		if !sk.Live() && sk.State == "" {
			delete(x.Skills, name)
		}
	}
	x.Main.Tree, x.Drafts.Tree, tx.unsaved = tx.main.tree, tx.drafts.tree, true
	return vanished
}

// Refresh makes the view show everything that has been staged.
func (tx *Tx) Refresh() { tx.refresh() }

// refreshMain decodes the skills that changed, and returns them as they were.
func (tx *Tx) refreshMain() map[string]Skill {
	was := map[string]Skill{}
	changing := func(name string) *Skill {
		sk := tx.Skill(name)
		if _, seen := was[name]; !seen {
			was[name], tx.index.Skills[name], tx.live = *sk, sk, nil
		}
		return sk
	}
	mainTexts := map[*Skill][]byte{}
	tx.repo.Diff(tx.index.Main.Tree, tx.main.tree, func(file string, _, now repo.Entry) bool {
		dir, name := path.Split(file)
		switch {
		case file == FolderPath(name) && (now.IsDir() || now.Hash.IsZero()):
			sk := changing(name)
			if sk.setFolder(tx.repo.Lookup(tx.main.tree, file)); name == checklist.Name {
				sk.Triggered = tx.triggeredIn(name, sk.Tree)
			} else if sk.Live() {
				mainTexts[sk] = tx.MainText(sk.Tree)
			}
		case strings.HasPrefix(file, recordsDir+"/") && path.Ext(file) == ".json":
			sk := changing(strings.TrimSuffix(name, ".json"))
			if sk.Record = (Record{}); !tx.decode(file, now, &sk.Record) {
				sk.Record = Record{}
			}
		default:
			return dir == "" || dir == recordsDir+"/"
		}
		return false
	})
	unparsed := slices.Collect(maps.Keys(mainTexts))
	parallel.Each(len(unparsed), func(i int) { unparsed[i].describe(mainTexts[unparsed[i]]) })
	return was
}

// decode reports whether the entry is a file that holds a v. One that a person has spoilt is logged, and counts as absent.
func (v *View) decode(file string, e repo.Entry, into any) bool {
	if !e.IsFile() {
		return false
	}
	err := json.Unmarshal(v.repo.Blob(e.Hash), into)
	if err != nil && v.repo.Err() == nil {
		v.Root.Log(home.Fault, "%s in the store is spoilt, and counts as absent: %v", file, err)
	}
	return err == nil
}

// decoded returns what the entry holds, or nil.
func decoded[T any](v *View, file string, e repo.Entry) *T {
	if value := new(T); v.decode(file, e, value) {
		return value
	}
	return nil
}

// setFolder drops all that stemmed from the last one.
func (s *Skill) setFolder(folder repo.Entry) {
	*s = Skill{Record: s.Record, Name: s.Name, Scope: skillgen.Global}
	if folder.IsDir() {
		s.Tree = folder.Hash
	}
}

func (s *Skill) describe(mainText []byte) {
	doc, err := skill.Parse(text.Decode(mainText))
	if err == nil {
		s.Description, s.Scope = text.Cut(doc.Description, 4*skill.MaxDescription), ScopeIn(doc)
		s.Lesson, s.OS = doc.Metadata[skill.LessonKey], doc.Metadata[skill.OSKey]
		s.Manual = doc.IsManual()
		if triggered, _ := doc.Triggered(s.Name, skill.MainFile); triggered != nil { // Validate tells of a fault
			s.Triggered = []*skill.Triggered{triggered}
		}
		err = doc.Validate(s.Name)
	}
	if err != nil {
		s.Fault = words.From(err)
	}
}

// ScopeIn returns where a SKILL.md says that it applies.
func ScopeIn(doc *skill.Doc) string { return ScopeOf(doc.Metadata[skill.ScopeKey]) }

// ScopeOf returns the scope that the value in a front matter stands for.
func ScopeOf(written string) string {
	scope := cmp.Or(written, skillgen.Global)
	if project.IsPath(scope) {
		return scope
	}
	return project.Origin(scope)
}

// dangerIn finds what an unreviewed edit has added that must not reach an agent.
func (tx *Tx) dangerIn(sk *Skill) words.Text {
	hasUnreviewedEdit := sk.Live() && !sk.Reviewed() && !sk.AsWritten()
	if !hasUnreviewedEdit {
		return words.Text{}
	}
	return tx.DangerIn(sk, tx.FolderIfStored(sk.Tree))
}

// Accepted returns the last version that a person or the checks accepted, which an edit is compared with.
func (s *Skill) Accepted() repo.Hash { return cmp.Or(s.Approved, s.Learned.Written) }

// DangerIn compares a version of a skill with the last one that a person or the checks accepted.
func (v *View) DangerIn(sk *Skill, version skill.Folder) words.Text {
	if f := check.FirstNewDanger(sk.Name, version, v.FolderIfStored(sk.Accepted())); f != nil {
		return f.Wording()
	}
	return words.Text{}
}

// SetLocalDanger withholds a skill for what is only on disk, or with no text lets it go.
func (tx *Tx) SetLocalDanger(name string, danger words.Text) {
	if sk := tx.Skill(name); sk.Live() && sk.LocalDanger != danger {
		sk.LocalDanger = danger
		tx.touchSkill(sk)
	}
}

func (tx *Tx) refreshDrafts() {
	evidence := tx.evidenceDecoder()
	tx.repo.Diff(tx.index.Drafts.Tree, tx.drafts.tree, func(file string, old, now repo.Entry) bool {
		top, _, _ := strings.Cut(file, "/")
		if old.IsDir() || now.IsDir() {
			return top != skillsDir && top != checklist.Name && top != reviewedDir && top != copiedDir && top != acceptedDir
		}
		switch top {
		case teamFile:
			tx.index.Team = TeamConfig{}
			tx.decode(file, now, &tx.index.Team)
			tx.Changed.TouchEverywhere()
		case proposalsDir:
			tx.setProposal(strings.TrimSuffix(path.Base(file), ".json"), decoded[Proposal](tx.View, file, now))
		case decisionsDir:
			tx.setDecision(file, decoded[Decision](tx.View, file, now))
		default:
			evidence.decode(file, old, now)
		}
		return false
	})
	evidence.finish()
}

// setProposal changes the index. With nil it removes the name.
func (tx *Tx) setProposal(name string, p *Proposal) {
	tx.touchProposal(tx.index.Proposals[name])
	tx.touchProposal(p)
	if tx.index.Proposals[name] = p; p == nil {
		delete(tx.index.Proposals, name)
	}
}

func (tx *Tx) setDecision(file string, d *Decision) {
	for _, version := range []*Decision{tx.index.Decisions[file], d} {
		if version == nil {
			continue
		}
		tx.touch(version.Scope)
		if tx.touchProposal(version.Proposal); version.Purged != "" {
			tx.Changed.TouchEverywhere()
		}
	}
	if tx.index.Decisions[file] = d; d == nil {
		delete(tx.index.Decisions, file)
	}
}
