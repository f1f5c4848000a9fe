package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
)

// trustAdvice tells the user how to do what retro must never do for them.
const trustAdvice = "Codex runs no hook until you trust it: start codex and approve retro's hooks on the start screen, or with /hooks"

// hookState is what the user decided about one hook.
type hookState struct {
	TrustedHash string `toml:"trusted_hash"`
	Enabled     *bool
}

func readConfig(h setup.Home, into any) {
	data, _ := files.ReadLimited(configFile(h), 16<<20)
	_ = toml.Unmarshal(text.Decode(data), into) // planning its change tells of faults
}

// awaitedTrust says what the user must do before Codex runs all of the entries, or "".
func awaitedTrust(h setup.Home, entries []setup.Entry) string {
	var config struct {
		Hooks struct{ State map[string]hookState }
	}
	readConfig(h, &config)
	where := ""
	if h.Named {
		where = " (with " + dirVariable + "=" + h.Dir + ")"
	}
	for _, e := range entries {
		switch state := stateOf(config.Hooks.State, hooksFile(h), e); {
		case state.TrustedHash != trustHash(e):
			return trustAdvice + where
		case state.Enabled != nil && !*state.Enabled:
			return "retro's " + e.Event + " hook is switched off: start codex and switch it on with /hooks" + where
		}
	}
	return ""
}

func snakeCase(event string) string {
	return strings.ToLower(pattern.Get(`\B[A-Z]`).ReplaceAllString(event, "_$0"))
}

// placeOf is what follows the file's name in the key of a hook's state.
func placeOf(e setup.Entry) string {
	return fmt.Sprintf(":%s:%d:%d", snakeCase(e.Event), e.Group, e.Index)
}

// stateOf looks an entry up by its place. Codex may spell the file otherwise.
func stateOf(states map[string]hookState, file string, e setup.Entry) hookState {
	place := placeOf(e)
	if state, found := states[file+place]; found {
		return state
	}
	for key, state := range states {
		if spelling, isThere := strings.CutSuffix(key, place); isThere && files.Same(spelling, file) {
			return state
		}
	}
	return hookState{}
}

// trustHash is what Codex records when the user trusts a hook: a hash of it with its defaults, as JSON with sorted keys.
func trustHash(e setup.Entry) string {
	hook := map[string]any{"async": false, "timeout": 600}
	if _, isLimited := hooks.MaxTimeouts[e.Event]; isLimited {
		hook["timeout"] = 1
	}
	_ = json.Unmarshal([]byte(e.Hook), &hook) // it has been parsed
	identity := map[string]any{"event_name": snakeCase(e.Event), "hooks": []any{hook}}
	if e.Matcher != "" {
		identity["matcher"] = e.Matcher
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(setup.Inline(identity))))
}
