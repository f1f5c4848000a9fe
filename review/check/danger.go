package check

import (
	"slices"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
)

// A danger is a finding that would lead an agent astray as soon as it loads the skill.
func dangersIn(name string, folder skill.Folder) []Finding {
	return slices.DeleteFunc(Inspect(name, folder), func(f Finding) bool { return !f.misleads })
}

// key is the same for two findings if accepting one accepts the other.
func (f Finding) key() string { return text.Hash(16, string(f.Check), f.File, f.evidence) }

func keysOf(findings []Finding) (keys []string) {
	for _, f := range findings {
		keys = append(keys, f.key())
	}
	return keys
}

// DangerKeys stands in for an accepted version where that cannot be read, as in a hook.
func DangerKeys(name string, accepted skill.Folder) []string {
	return keysOf(dangersIn(name, accepted))
}

// FirstNewDanger is FirstNew for dangers alone.
func FirstNewDanger(name string, version, accepted skill.Folder) *Finding {
	return firstNew(dangersIn(name, version), name, accepted)
}

// FirstDangerBeyond is FirstNewDanger, given the accepted version's DangerKeys.
func FirstDangerBeyond(name string, version skill.Folder, acceptedKeys []string) *Finding {
	return firstBeyond(dangersIn(name, version), acceptedKeys)
}
