package hooks

import (
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/snapshot"
)

// What a host loads from the checkout by itself, retro does not tell again.

// noteExported looks at the checkout as a context begins. A host may keep what it read at the session's
// start for later contexts, so those can count only on what was there both then and now.
func (s *session) noteExported() {
	if !s.isFirstContext && len(s.Exported) == 0 {
		return
	}
	now := map[string]exported.Presence{}
	for name, presence := range s.host.Loader.Loaded(s.root, exported.Place{Top: home.Expand(s.Project.Dir), Start: s.start}) {
		if !s.isFirstContext {
			presence = min(presence, s.presenceOf(name))
		}
		now[snapshot.RuleName(name)] = presence
	}
	s.Exported = now
}

func (s *session) presenceOf(name string) exported.Presence {
	if len(s.Exported) == 0 { // as in most projects, which need not pay for a hash
		return exported.Absent
	}
	return s.Exported[snapshot.RuleName(name)]
}

// hasWhole reports whether a lesson's very text is in the context already.
func (s *session) hasWhole(ruleName string) bool { return s.Exported[ruleName] == exported.Whole }

// LoadedByEveryHost returns the least that any host gets of each skill from the checkout at top.
func LoadedByEveryHost(root home.Root, top string) map[string]exported.Presence {
	at := exported.Place{Top: top, Start: top}
	least := Hosts[0].Loader.Loaded(root, at)
	for _, h := range Hosts[1:] {
		loaded := h.Loader.Loaded(root, at)
		for name := range least {
			least[name] = min(least[name], loaded[name])
		}
	}
	return least
}
