package export

import (
	"cmp"
	"maps"
	"runtime"
	"slices"

	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/merge"
	"github.com/retro/retro/review/store"
)

// survey compares one folder with main three ways, file by file. A file is a
// hand edit only if it matches neither main nor the version that it stems from.
type survey struct {
	tx    *store.Tx
	skill *store.Skill
	copy  *workingCopy

	guessing bool // nothing is known of the folder, so it is taken to stem from main

	onMain repo.Versions
	base   repo.Versions // what each file on disk stems from; kept up to date
	edited repo.Versions // main with the hand edits
	merged repo.Versions // the edits of files that main has changed too, joined with those changes
}

func newSurvey(tx *store.Tx, sk *store.Skill, known *workingCopy) *survey {
	r := tx.Repo()
	s := &survey{tx: tx, skill: sk, copy: &workingCopy{}, onMain: r.Versions(sk.Tree), merged: repo.Versions{}}
	s.base, s.edited = maps.Clone(s.onMain), maps.Clone(s.onMain)
	if s.guessing = known == nil || !r.Has(known.Tree); !s.guessing {
		s.base = known.base(r)
	}
	return s
}

func (s *survey) mainFile() string { return check.MainFile(s.skill.Name) }

// tracks reports whether the file on disk stems from main. One that merely has a name that main has since taken does not.
func (s *survey) tracks(path string) bool { return !s.base[path].IsZero() }

func (s *survey) compare(onDisk skill.Folder, intent Intent) {
	for _, path := range slices.Sorted(maps.Keys(onDisk)) {
		s.comparePresent(path, onDisk[path], intent)
	}
	for _, path := range pathsIn(s.base) {
		if _, present := onDisk[path]; !present {
			s.compareAbsent(path, onDisk)
		}
	}
}

func (s *survey) comparePresent(path string, file skill.File, intent Intent) {
	base, onMain := s.base[path], s.onMain[path]
	if runtime.GOOS == "windows" { // which keeps no executable bit
		file.Executable = base.Executable
	}
	version := repo.VersionOf(file)
	if version == base || version == onMain {
		s.base[path] = version
		return
	}
	// A power cut can leave it empty, and so can a shell that is about to fill it.
	if path == s.mainFile() && len(file.Data) == 0 {
		if intent == Restore {
			delete(s.base, path)
		} else {
			s.keepLocal(path, words.Of("export.empty-main-keeps-last", path))
		}
		return
	}
	if held := s.tx.CheckSecrets(s.skill.Name, skill.Folder{path: file}, s.skill.Tree); held != nil {
		s.keepLocal(path, words.From(held))
		if s.copy.Danger.IsZero() {
			s.copy.Danger = s.tx.DangerIn(s.skill, skill.Folder{path: file})
		}
		return
	}
	s.tx.Repo().PutVersion(file)
	s.base[path], s.edited[path] = version, version
	if mainChangedItToo := onMain != base && !onMain.IsZero(); mainChangedItToo {
		s.merge(path, base, file)
	}
}

func (s *survey) keepLocal(path string, why words.Text) {
	s.copy.Local = append(s.copy.Local, skill.Local{Path: path, Kind: skill.Unfit, Why: why})
}

// merge joins an edit with what reached main while the file could not be written.
// If that fails the edit stands alone, and main's version is in the history.
func (s *survey) merge(path string, base repo.Version, edit skill.File) {
	r := s.tx.Repo()
	sides := merge.Sides{Base: skill.Folder{path: r.File(base)}, Ours: skill.Folder{path: edit}, Theirs: skill.Folder{path: r.File(s.onMain[path])}}
	if merged, _, err := merge.Folders(s.tx.Git(), sides, repo.Markers); err == nil {
		s.merged[path] = r.PutVersion(merged[path])
	}
}

// compareAbsent looks at a file that the folder had, and that is now gone or stays local.
func (s *survey) compareAbsent(path string, onDisk skill.Folder) {
	local, isLocal := s.copy.localAt(path)
	switch {
	case !isLocal:
		wasThere := !s.guessing && s.base[path] == s.onMain[path]
		if wasThere && len(onDisk) > 0 { // to empty a folder is no edit
			delete(s.edited, path)
		}
		delete(s.base, path)
	case local.Kind != skill.Unfit && !s.sourceHas(path):
		// It was committed before it came to be ignored.
		delete(s.edited, path)
		delete(s.base, path)
	}
}

// sourceHas reports whether the file is one that a source tracks, so that it is not this machine's to drop.
func (s *survey) sourceHas(path string) bool {
	r := s.tx.Repo()
	return slices.ContainsFunc(s.skill.Links, func(link store.Link) bool {
		hasBase := !link.Base.IsZero() && r.Has(link.Base)
		return link.Joined() && hasBase && r.Lookup(link.Base, path).IsFile()
	})
}

// commit puts the edits on main just as they were made, and then the merges.
func (s *survey) commit(foldersID string) {
	r, name, wasWithheld := s.tx.Repo(), s.skill.Name, !s.skill.Withheld().IsZero()
	if !maps.Equal(s.edited, s.onMain) {
		commitEdit(s.tx, name, r.PutVersions(s.edited), store.Message{Subject: "Keep a hand edit of " + name, FoundIn: foldersID})
	}
	if len(s.merged) > 0 {
		maps.Copy(s.edited, s.merged)
		commitEdit(s.tx, name, r.PutVersions(s.edited), store.Message{Subject: "Merge a hand edit of " + name + " with what came meanwhile"})
	}
	now := s.tx.Skill(name)
	s.copy.setBase(r, now.Tree, s.base)
	if danger := cmp.Or(now.Danger, s.copy.Danger); !danger.IsZero() && !wasWithheld {
		s.tx.Notify("export.until-edit-reviewed", adopted.WhoGoesWithout(s.tx.Root, name, name), danger)
	}
}
