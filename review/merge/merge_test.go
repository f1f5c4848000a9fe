package merge

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
)

func TestFolders(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	const absent = "-"
	folder := func(content string) skill.Folder {
		if content == absent {
			return skill.Folder{}
		}
		return skill.Folder{"f": {Data: []byte(strings.ReplaceAll(strings.TrimSuffix(content, "*"), " ", "\n") + "\n"), Executable: strings.HasSuffix(content, "*")}}
	}
	for _, c := range []struct {
		base, ours, theirs string
		winner             repo.Side
		want               string
		clean              bool
	}{
		{"a", "a", "b", repo.Markers, "b", true},
		{"a", "b", "a*", repo.Markers, "b*", true},
		{"a", absent, "a", repo.Markers, absent, true},
		{absent, absent, "a", repo.Markers, "a", true},
		{"a . . b", "A . . b", "a . . B", repo.Markers, "A . . B", true},
		{"a . . b", "1 . . b", "2 . . B", repo.Ours, "1 . . B", true},
		{"a", absent, "b", repo.Markers, "b", false},
		{"a", absent, "b", repo.Ours, absent, false},
		{"\x00", "\x001", "\x002", repo.Markers, "\x001", false},
		{"\x00", "\x001", "\x002", repo.Theirs, "\x002", false},
	} {
		got, conflicts, err := Folders(repo.Git{Dir: t.TempDir()}, Sides{folder(c.base), folder(c.ours), folder(c.theirs)}, c.winner)
		want, clean := folder(c.want), len(conflicts) == 0
		if err != nil || clean != c.clean || len(got) != len(want) || repo.VersionOf(got["f"]) != repo.VersionOf(want["f"]) {
			t.Errorf("%+v: got %+v, clean %v, %v", c, got, clean, err)
		}
	}
}

func TestFilesThatCannotLieTogetherConflict(t *testing.T) {
	folder := func(paths string) skill.Folder {
		f := skill.Folder{}
		for path := range strings.FieldsSeq(paths) {
			f[path] = skill.File{Data: []byte(path)}
		}
		return f
	}
	for _, c := range []struct {
		ours, theirs string
		winner       repo.Side
		want         string
	}{
		{"refs", "refs/a refs/b/c", repo.Markers, "refs.ours refs/a refs/b/c"},
		{"refs", "refs/a refs/b/c", repo.Ours, "refs"},
		{"refs", "refs/a refs/b/c", repo.Theirs, "refs/a refs/b/c"},
		{"x/refs/a", "x/Refs x/Refs.theirs", repo.Markers, "x/Refs.theirs x/Refs.theirs.theirs x/refs/a"},
		{"Notes", "notes", repo.Markers, "Notes notes.theirs"},
		{"Notes", "notes", repo.Ours, "Notes"},
		{"Notes", "notes", repo.Theirs, "notes"},
	} {
		merged, conflicts, err := Folders(nil, Sides{Ours: folder(c.ours), Theirs: folder(c.theirs)}, c.winner)
		if got := strings.Join(slices.Sorted(maps.Keys(merged)), " "); err != nil || got != c.want || len(conflicts) != 1 {
			t.Errorf("%+v: got %q, conflicts %q, %v", c, got, conflicts, err)
		}
	}
}

func TestAScopeOutlivesANewDescription(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", "")
	const scope = "metadata:\n  retro-scope: \"example.com/a/b\"\n"
	folder := func(description, more string) skill.Folder {
		return skill.Folder{skill.MainFile: {Data: []byte("---\nname: x\ndescription: " + description + "\n" + more + "---\nText.\n")}}
	}
	for _, c := range []struct {
		ours, theirs skill.Folder
		winner       repo.Side
	}{
		{folder("old", scope), folder("new", ""), repo.Markers},
		{folder("new", ""), folder("old", scope), repo.Markers},
		{folder("mine", scope), folder("new", ""), repo.Theirs},
	} {
		got, conflicts, err := Folders(repo.Git{Dir: t.TempDir()}, Sides{folder("old", ""), c.ours, c.theirs}, c.winner)
		if merged := string(got[skill.MainFile].Data); merged != string(folder("new", scope)[skill.MainFile].Data) || conflicts != nil || err != nil {
			t.Errorf("got %s with %v, %v", merged, conflicts, err)
		}
	}
}
