package skillgen

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/text"
)

// A detour's first step says what was missing, in one of three ways, since agents seldom guess the very same path:
// a file, a folder ("src/commands/") whose files lie elsewhere, or any made-up name in a folder ("tests/*.go").

func isFolder(missing string) bool { return strings.HasSuffix(missing, "/") }

func isAnyName(missing string) bool { return strings.Contains(missing, "*") }

func folderOf(file string) string { return path.Dir(file) + "/" }

func anyNameLike(file string) string { return path.Join(path.Dir(file), "*"+path.Ext(file)) }

// fileSearch is a file that was not found, and those that were read next.
type fileSearch struct {
	missing string
	at      int64
	then    []string
}

// maxDetour is how many files may be read between a missing path and the one that was meant.
const maxDetour = 6

func (s *fileSearch) wentOnTo(files []string) {
	s.then = append(s.then, files[:min(len(files), maxDetour-len(s.then))]...)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// meant returns the file that may have been wanted: one of that name, else the first of its type in the same folder,
// else the very next one in or below that folder. It takes sessions that agree to make a lesson of it.
func (s fileSearch) meant() string {
	growsFromName := func(file string) bool { // as build.gradle.kts and parser/mod.rs do
		return strings.HasPrefix(file, s.missing+".") || path.Dir(file) == strings.TrimSuffix(s.missing, path.Ext(s.missing))
	}
	isNearby := func(file string) bool {
		return folderOf(file) == folderOf(s.missing) || strings.HasPrefix(file, folderOf(s.missing))
	}
	for _, fits := range []func(string) bool{
		func(file string) bool { return stem(file) == stem(s.missing) },
		growsFromName,
		func(file string) bool { return anyNameLike(file) == anyNameLike(s.missing) },
		func(file string) bool { return file == s.then[0] && isNearby(file) },
	} {
		if at := slices.IndexFunc(s.then, fits); at >= 0 {
			return s.then[at]
		}
	}
	return ""
}

func (t *turn) detour(s fileSearch) {
	if wasCreated := slices.Contains(s.then, s.missing); wasCreated {
		return
	}
	meant := s.meant()
	t.countDetour(s.at, s.missing, meant)
	switch {
	case meant == "":
	case folderOf(meant) != folderOf(s.missing) && stem(meant) == stem(s.missing):
		t.countDetour(s.at, folderOf(s.missing), folderOf(meant))
	case folderOf(meant) == folderOf(s.missing):
		t.countDetour(s.at, anyNameLike(s.missing), meant)
	}
}

func (t *turn) countDetour(at int64, missing, meant string) {
	if !t.once(markFlow, string(Detour), missing, "in any way") {
		return
	}
	steps := []Step{{General: missing, Job: text.Hash(6, string(Detour), missing)}}
	if meant != "" {
		steps = append(steps, Step{General: meant, Job: steps[0].Job})
	}
	t.oncePerSession(Detour, at, steps...)
}

const maxDetours = 10

// detours returns what was missing in several sessions, each with what most of those went on to.
func (p *Project) detours() (found []Routine) {
	byMissing := map[string][]*Flow{}
	for _, f := range p.FlowsOf(Detour) {
		byMissing[f.Steps[0].General] = append(byMissing[f.Steps[0].General], f)
	}
	for _, missing := range slices.Sorted(maps.Keys(byMissing)) {
		r, agreed := usualDetour(byMissing[missing])
		if !agreed || r.Count < habitSessions || p.isThere(missing, r.Count, r.Last) {
			continue
		}
		if isAnyName(missing) {
			guesses := p.guessesAt(r.Steps[1], byMissing)
			if isOneName := len(guesses) < 2 || byMissing[missing][0].Count < habitSessions; isOneName {
				continue
			}
			r.Steps = slices.Concat(guesses, r.Steps[1:])
		}
		found = append(found, r)
	}
	all := slices.Clone(found)
	found = slices.DeleteFunc(found, func(r Routine) bool { return saysLessThanOneOf(r, all) })
	slices.SortStableFunc(found, func(a, b Routine) int { return b.Count - a.Count })
	return found[:min(len(found), maxDetours)]
}

// usualDetour joins the flows of one missing path, the commonest first. Most of the sessions that went on must agree.
func usualDetour(flows []*Flow) (r Routine, agreed bool) {
	r = Routine{Kind: Detour, Lesson: routinePrefix + flows[0].Steps[0].Job}
	meant, wentOn := 0, 0
	for _, f := range flows {
		if r.Count, r.Last = r.Count+f.Count, max(r.Last, f.Last); len(f.Steps) == 1 {
			continue
		}
		if wentOn += f.Count; r.Steps == nil {
			r.Steps, meant = f.Steps, f.Count
		}
	}
	return r, meant > 1 && 2*meant > wentOn
}

// isThere reports whether a file or folder that was missed exists after all: it was read since the last miss, or in as many sessions.
func (p *Project) isThere(missing string, misses int, lastMiss int64) bool {
	for _, f := range p.Flows {
		if f.Kind != Opening || f.Count < misses && f.Last < lastMiss {
			continue
		}
		file := f.Steps[0].General
		if isBelow := isFolder(missing) && (missing == "./" || strings.HasPrefix(file, missing)); isBelow || file == missing {
			return true
		}
	}
	return false
}

const maxGuesses = 4

// guessesAt returns the names that were tried for a file in its folder, each too rare for a lesson of its own.
func (p *Project) guessesAt(meant Step, byMissing map[string][]*Flow) (guesses []Step) {
	ledThere := func(f *Flow) bool { return len(f.Steps) > 1 && f.Steps[1].same(meant) && f.Count < habitSessions }
	for _, missing := range slices.Sorted(maps.Keys(byMissing)) {
		isNameThere := !isAnyName(missing) && anyNameLike(missing) == anyNameLike(meant.General)
		if isNameThere && len(guesses) < maxGuesses && slices.ContainsFunc(byMissing[missing], ledThere) {
			if tried := byMissing[missing][0]; !p.isThere(missing, tried.Count, tried.Last) {
				guesses = append(guesses, tried.Steps[0])
			}
		}
	}
	return guesses
}

// saysLessThanOneOf keeps one lesson for a missing folder: the file's if no other was looked for there, else the folder's.
func saysLessThanOneOf(r Routine, all []Routine) bool {
	missing := r.Steps[0].General
	return slices.ContainsFunc(all, func(other Routine) bool {
		otherMissing := other.Steps[0].General
		if isFolder(missing) {
			return !isFolder(otherMissing) && folderOf(otherMissing) == missing && other.Count >= r.Count
		}
		return otherMissing == folderOf(missing) && other.Count > r.Count
	})
}
