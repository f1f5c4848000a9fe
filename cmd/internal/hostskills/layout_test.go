package hostskills

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// program is how an agent was seen to behave. It is kept apart from what the hosts declare, so that a gap there shows.
type program struct {
	title, host, folder           string
	alsoReads                     []string
	deep, listsOnce, offersManual bool
}

var programs = []program{
	{title: "DeepSeek Harness", host: "dsh", folder: ".dsh", alsoReads: []string{".agents"}, listsOnce: true},
	{title: "Claude Code", host: "claude", folder: ".claude"},
	{title: "Codex", host: "codex", folder: ".codex", alsoReads: []string{".agents"}, deep: true, offersManual: true},
	{title: "OpenCode", host: "opencode", folder: ".config/opencode", alsoReads: []string{".claude", ".agents"}, deep: true, listsOnce: true, offersManual: true},
	{title: "Gemini CLI", host: "agents", folder: ".gemini", alsoReads: []string{".agents"}, offersManual: true},
	{title: "Qwen Code", host: "agents", folder: ".qwen", alsoReads: []string{".agents"}, offersManual: true},
}

var storeSkills = []Skill{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "manual", Manual: true}}

type randomMachine struct {
	*testing.T
	*rand.Rand
	dir         string
	root        home.Root
	present     []program
	connections setup.Connections
	story       []string
}

func (m *randomMachine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *randomMachine) skillsIn(folder string) string { return filepath.Join(m.dir, folder, "skills") }

func (m *randomMachine) writeSkill(dir, name string) {
	m.must(os.MkdirAll(dir, 0o755))
	m.must(os.WriteFile(filepath.Join(dir, "SKILL.md"), []byte("---\nname: "+name+"\ndescription: d\n---\nText.\n"), 0o644))
}

func newRandomMachine(t *testing.T, seed uint64) *randomMachine {
	_, dir := inHome(t, "")
	t.Setenv("PATH", "")
	m := &randomMachine{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), dir: dir, root: home.Root(filepath.Join(dir, "store"))}
	for _, sk := range storeSkills {
		m.writeSkill(filepath.Join(m.root.Skills(), sk.Name), sk.Name)
	}
	folders := []string{".agents"}
	for _, p := range programs {
		if m.IntN(3) > 0 {
			m.present, folders = append(m.present, p), append(folders, p.folder)
		}
	}
	m.Shuffle(len(folders), func(i, j int) { folders[i], folders[j] = folders[j], folders[i] })
	for i, folder := range folders {
		m.must(os.MkdirAll(filepath.Join(dir, folder), 0o755))
		if i > 0 && m.IntN(4) == 0 {
			target := folders[m.IntN(i)]
			m.must(os.Symlink(m.skillsIn(target), m.skillsIn(folder)))
			m.story = append(m.story, folder+" -> "+target)
			continue
		}
		m.must(os.Mkdir(m.skillsIn(folder), 0o755))
		if m.story = append(m.story, folder); m.IntN(2) == 0 {
			name := storeSkills[m.IntN(len(storeSkills))].Name
			path := []string{name, "group/" + name, "renamed"}[m.IntN(3)]
			m.writeSkill(filepath.Join(m.skillsIn(folder), path), name)
			m.story = append(m.story, "with "+name+" at "+path)
		}
	}
	return m
}

// reconnect connects some of the programs and no others. It returns the folders that were connected before.
func (m *randomMachine) reconnect() (left []string) {
	for _, c := range m.connections {
		left = append(left, c.SkillsDirs()...)
	}
	m.connections = setup.Connections{}
	for _, p := range m.present {
		if m.IntN(3) == 0 {
			continue
		}
		m.story = append(m.story, "+"+p.host)
		m.connections[p.host] = &setup.Connection{Homes: []setup.Home{{Dir: filepath.Join(m.dir, p.folder), Unlinked: p.listsOnce}}}
		if p.host == "agents" {
			m.connections[p.host] = &setup.Connection{SkillsDir: m.skillsIn(".agents")}
		}
	}
	m.must(m.connections.Save(m.root))
	return left
}

// listed reads from the disk what a program finds under a name: the store's skill, and the person's own.
func (m *randomMachine) listed(p program, name string) (stores, own []string) {
	var dirs []string
	for _, folder := range append([]string{p.folder}, p.alsoReads...) {
		dirs = with(dirs, files.Real(m.skillsIn(folder)))
	}
	for _, dir := range dirs {
		mains, _ := filepath.Glob(filepath.Join(dir, "*", "SKILL.md"))
		if nested, _ := filepath.Glob(filepath.Join(dir, "*", "*", "SKILL.md")); p.deep {
			mains = append(mains, nested...)
		}
		for _, main := range mains {
			if path := filepath.Dir(main); headerOf(main).Name == name && files.IsLink(path) {
				stores = append(stores, path)
			} else if headerOf(main).Name == name {
				own = append(own, path)
			}
		}
	}
	return stores, own
}

func (m *randomMachine) offersManual(p program) bool {
	return p.offersManual && (p.host != "opencode" || m.connections[p.host] == nil)
}

// isTrue tries the link that was left out, and reports whether the harm that was named follows.
func (m *randomMachine) isTrue(o Omission, p program, sk Skill) bool {
	link := filepath.Join(files.Real(m.connections[p.host].SkillsDirs()[0]), sk.Name)
	if _, own := m.listed(p, sk.Name); o.Obstacle == NameTaken {
		return slices.Contains(own, o.Cause) || o.Cause == link && files.IsThere(link)
	}
	at := slices.IndexFunc(m.present, func(other program) bool { return other.title == o.Cause })
	if at < 0 {
		return false
	}
	m.must(os.Symlink(filepath.Join(m.root.Skills(), sk.Name), link))
	defer os.Remove(link)
	stores, own := m.listed(m.present[at], sk.Name)
	if o.Obstacle == WouldOffer {
		return sk.Manual && m.offersManual(m.present[at]) && slices.Contains(stores, link)
	}
	return o.Obstacle == WouldDouble && slices.Contains(stores, link) && len(stores)+len(own) > 1
}

func (m *randomMachine) check(omitted []Omission) {
	for _, p := range m.present {
		for _, sk := range storeSkills {
			fail := func(what string) { m.Errorf("%s, %s: %s\n%q\n%v", p.title, sk.Name, what, m.story, omitted) }
			stores, own := m.listed(p, sk.Name)
			if len(stores) > 0 && len(stores)+len(own) > 1 && !p.listsOnce {
				fail("listed twice")
			}
			if len(stores) > 0 && sk.Manual && m.offersManual(p) {
				fail("offered to the model")
			}
			at := slices.IndexFunc(omitted, func(o Omission) bool { return o.Agent == p.title && o.Skill == sk.Name })
			if goesWithout := len(m.connections[p.host].SkillsDirs()) > 0 && len(stores) == 0; goesWithout != (at >= 0) {
				fail(fmt.Sprint("left out is ", goesWithout, ", and the report differs"))
			} else if goesWithout && !m.isTrue(omitted[at], p, sk) {
				fail("left out for no true reason")
			}
		}
	}
}

func TestOnAnyMachineLinksHarmNoAgentAndWhatIsLeftOutIsReported(t *testing.T) {
	for seed := range uint64(120) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newRandomMachine(t, seed)
			for range 3 {
				left := m.reconnect()
				machine, err := Look(m.root)
				m.must(err)
				var omitted []Omission
				for _, linked := range machine.Link(storeSkills, left...) {
					m.must(linked.Err)
					omitted = append(omitted, linked.Omitted...)
				}
				m.check(omitted)
				for f, again := range machine.Link(storeSkills) {
					if len(again.Missing)+len(again.Stale)+len(again.Foreign) > 0 {
						t.Errorf("%s is not settled: %+v\n%q", f.Path, again.Links, m.story)
					}
				}
				m.story = append(m.story, "then")
			}
		})
	}
}
