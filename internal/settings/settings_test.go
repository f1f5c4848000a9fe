package settings

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/text"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRoot returns a root with a store, in a process with no locale.
func newRoot(t *testing.T) home.Root {
	for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		t.Setenv(name, "")
	}
	root := home.Root(t.TempDir())
	must(t, os.Mkdir(root.Repo(), 0o700))
	return root
}

func set(t *testing.T, root home.Root, assignments ...string) {
	t.Helper()
	layer, err := Parse(assignments)
	must(t, errors.Join(err, Set(root, layer)))
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func loaded(t *testing.T, root home.Root) Settings {
	t.Helper()
	s, err := Load(root)
	must(t, err)
	return s
}

func wantIgnored(t *testing.T, root home.Root, want ...string) {
	t.Helper()
	if got := loaded(t, root).IgnoreProjects; !slices.Equal(got, want) {
		t.Fatalf("want %q ignored; got %q", want, got)
	}
}

func TestSetsAtOnceLoseNoKey(t *testing.T) {
	assignments := []string{"guard=true", "autoSync=true", "promptBudget=7", "summaryTopN=3", "ignoreProjects=a", "language=zh", "flowThreshold=9"}
	for range 5 {
		root := newRoot(t)
		var writers sync.WaitGroup
		for _, assignment := range assignments {
			writers.Go(func() {
				layer, err := Parse([]string{assignment})
				if err = errors.Join(err, Set(root, layer), Remember(root)); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		for _, assignment := range assignments {
			if name, _, _ := strings.Cut(assignment, "="); !loaded(t, root).Written(name) {
				t.Fatalf("%s was lost", name)
			}
		}
	}
}

func TestOneBadValueRefusesTheWholeChange(t *testing.T) {
	root := newRoot(t)
	for assignment, want := range map[string]string{
		"promptBudget=9000": "from 0 to 8000", "guard=maybe": "true or false", "language=fr": "one of auto, en, zh",
		"ignoreProjects=[1]": "a list of names", "rootDir=/x": "only in the config", "gaurd=true": `did you mean "guard"`, "guard": "KEY=VALUE",
	} {
		layer, err := Parse([]string{"autoSync=true", assignment})
		if err == nil {
			err = Set(root, layer)
		}
		var invalid *Invalid
		if !errors.As(err, &invalid) || !strings.Contains(err.Error(), want) || loaded(t, root).AutoSync {
			t.Errorf("%s: want a refusal with %q; got %v", assignment, want, err)
		}
	}
}

func TestAnyCommaSeparatesPatterns(t *testing.T) {
	for _, comma := range []string{",", ", ", "，", "、", "；", ";"} {
		root, list := newRoot(t), "/work/a"+comma+"/work/b"+comma+"/work/Acme"+comma+"Inc"
		for _, how := range []func(){
			func() { set(t, root, "ignoreProjects="+list) },
			func() { write(t, Personal.file(root), `{"ignoreProjects": ["`+list+`"]}`) },
		} {
			how()
			for dir, want := range map[string]bool{"/work/a": true, "/work/b/app": true, "/work/Acme" + comma + "Inc/app": true, "/work/c": false} {
				if (project.Project{Dir: dir}).Matches(loaded(t, root).IgnoreProjects) != want {
					t.Errorf("%q against %q: want %v", dir, list, want)
				}
			}
		}
	}
}

func TestTheListTravelsWithTheStore(t *testing.T) {
	old := newRoot(t)
	must(t, Deploy(old, Layer{ignoreKey: Value(`["deployed"]`)}))
	write(t, Personal.file(old), `{"ignoreProjects": ["by-hand"]}`)
	must(t, Remember(old))

	fresh := home.Root(t.TempDir())
	set(t, fresh, "guard=true", "ignoreProjects=local")
	must(t, os.CopyFS(fresh.Repo(), os.DirFS(old.Repo())))
	wantIgnored(t, fresh, "local", "deployed", "by-hand")
	must(t, Remember(fresh))
	wantIgnored(t, fresh, "local", "deployed", "by-hand")
	if file := read(t, Personal.file(fresh)); !strings.Contains(file, "by-hand") || !strings.Contains(file, "guard") {
		t.Errorf("settings.json is %s", file)
	}

	write(t, Personal.file(fresh), `{"ignoreProjects": ["deployed"]}`)
	wantIgnored(t, fresh, "deployed")
	must(t, Remember(fresh))
	if got := read(t, travellingFile(fresh)); got != "deployed\n" {
		t.Errorf("the store's copy is %q", got)
	}
}

func TestTheListTravelsToAnotherHome(t *testing.T) {
	oldHome, old := t.TempDir(), newRoot(t)
	moveHome := func(dir string) { t.Setenv("HOME", dir); t.Setenv("USERPROFILE", dir) }
	moveHome(oldHome)
	inHome, beside := filepath.Join(oldHome, "clients"), filepath.Join(oldHome+"-other", "x")
	set(t, old, "ignoreProjects="+inHome+","+beside)
	must(t, Remember(old))
	wantIgnored(t, old, inHome, beside)
	copied := home.Root(t.TempDir())
	must(t, os.CopyFS(copied.Repo(), os.DirFS(old.Repo())))

	write(t, Personal.file(old), `{"ignoreProjects": []}`)
	wantIgnored(t, old)
	moveHome(t.TempDir())
	wantIgnored(t, copied, "~/clients", beside)
}

func TestAPersonCanClearWhatCameWithTheStore(t *testing.T) {
	root := newRoot(t)
	write(t, travellingFile(root), "secret\n")
	set(t, root, "guard=true")
	must(t, Reset(root, nil))
	wantIgnored(t, root, "secret")
	must(t, Reset(root, []string{"IgnoreProjects"}))
	wantIgnored(t, root)
	must(t, Remember(root))
	wantIgnored(t, root)
}

func TestTheListOutlivesItsFile(t *testing.T) {
	for name, lose := range map[string]func(home.Root) error{
		"deleted": func(root home.Root) error { return os.Remove(Personal.file(root)) },
		"emptied": func(root home.Root) error { return os.Truncate(Personal.file(root), 0) },
		"deleted with state/": func(root home.Root) error {
			return errors.Join(os.Remove(Personal.file(root)), os.RemoveAll(root.State()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := newRoot(t)
			set(t, root, "ignoreProjects=secret")
			must(t, lose(root))
			wantIgnored(t, root, "secret")
			must(t, Remember(root))
			set(t, root, "guard=true")
			wantIgnored(t, root, "secret")
		})
	}
}

func TestRememberWritesOnlyOnAChange(t *testing.T) {
	root := newRoot(t)
	must(t, Remember(root))
	if written, _ := filepath.Glob(root.Path("*", "*")); len(written) > 0 {
		t.Fatalf("with nothing to remember it wrote %q", written)
	}
	t.Setenv("LANG", "en_GB.UTF-8")
	write(t, Personal.file(root), `{"ignoreProjects": ["a，b"]}`)
	must(t, Remember(root))
	for _, path := range []string{Personal.file(root), travellingFile(root), ownFile(root), languageFile(root)} {
		before, err := os.Stat(path)
		must(t, errors.Join(err, Remember(root)))
		if after, _ := os.Stat(path); !os.SameFile(before, after) {
			t.Errorf("%s was written again", path)
		}
	}
}

func TestBareResetKeepsTheList(t *testing.T) {
	for _, file := range []string{`{"guard": true, "ignoreProjects": ["secret"]}`, `{"guard": true, "ignoreProjects": ["secret",],}`, "garbage"} {
		root := newRoot(t)
		set(t, root, "ignoreProjects=secret")
		write(t, Personal.file(root), file)
		must(t, Reset(root, nil))
		if wantIgnored(t, root, "secret"); loaded(t, root).Guard {
			t.Errorf("%s: guard was not reset", file)
		}
	}
	root := newRoot(t)
	write(t, Personal.file(root), `{"ignoreProjects": "secret"}`)
	if err := Reset(root, nil); err == nil || !strings.Contains(read(t, Personal.file(root)), "secret") {
		t.Errorf("a list that cannot be read was reset: %v", err)
	}
}

func TestLayersOverrideButIgnoreListsAddUp(t *testing.T) {
	root := newRoot(t)
	must(t, Deploy(root, Layer{ignoreKey: Value(`["a"]`), "promptBudget": Value("5"), "skillRank": Value("1"), "guard": Value(`"bad"`)}))
	set(t, root, "ignoreProjects=b", "promptBudget=6")
	wantIgnored(t, root, "a", "b")
	want := map[string]Source{"promptBudget": Personal, "skillRank": Deployment, "guard": Default}
	for _, entry := range loaded(t, root).Entries() {
		if source, checked := want[entry.Name]; checked && entry.Layer != source {
			t.Errorf("%s comes from %s", entry.Name, entry.Layer)
		}
	}
	must(t, errors.Join(Remember(root), Deploy(root, nil)))
	wantIgnored(t, root, "b")
}

func TestABadListInThePluginsConfigStopsCapture(t *testing.T) {
	for _, config := range []Layer{{ignoreKey: Value(`"secret"`)}, {"ignoredProjects": Value(`["secret"]`)}} {
		root := newRoot(t)
		must(t, Deploy(root, config))
		_, repairErr := Repair(root)
		if _, err := Load(root); err == nil || repairErr == nil || !strings.Contains(repairErr.Error(), "DSH plugin's config") {
			t.Errorf("%s: Load: %v; Repair: %v", config, err, repairErr)
		}
		must(t, Deploy(root, Layer{ignoreKey: Value(`["secret"]`)}))
		wantIgnored(t, root, "secret")
	}
}

func TestTheFirstExplicitLocaleHolds(t *testing.T) {
	root := newRoot(t)
	runIn := func(locale string, want text.Lang) {
		t.Helper()
		t.Setenv("LANG", locale)
		must(t, Remember(root))
		if got := loaded(t, root).Lang(); got != want {
			t.Fatalf("in %q: want %s; got %s", locale, want, got)
		}
	}
	for _, locale := range []string{"", "C", "C.UTF-8", "POSIX"} {
		runIn(locale, "en")
	}
	runIn("zh_CN.UTF-8", "zh")
	runIn("", "zh")
	runIn("en_US.UTF-8", "zh")
	must(t, Reset(root, []string{"language"}))
	runIn("en_US.UTF-8", "en")
	runIn("zh_CN.UTF-8", "en")
	set(t, root, "language=zh")
	runIn("en_US.UTF-8", "zh")
	set(t, root, "language=auto")
	runIn("zh_TW", "zh")
	must(t, Reset(root, nil))
	runIn("de_DE", "en")
}
