package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// hookState is what the user decided about one hook.
type hookState struct {
	TrustedHash string `toml:"trusted_hash"`
	Enabled     *bool
}

func readConfig(h setup.Home, into any) {
	data, _ := files.ReadLimited(configFile(h), 16<<20)
	_ = toml.Unmarshal(text.Decode(data), into) // planning its change tells of faults
}

// awaitedTrust says what the user must do before Codex runs all of the entries, if anything. retro must never do it for them.
func awaitedTrust(h setup.Home, entries []setup.Entry) words.Text {
	var config struct {
		Hooks struct{ State map[string]hookState }
	}
	readConfig(h, &config)
	var where words.Text
	if h.Named {
		where = words.Of("codex.with", dirVariable, h.Dir)
	}
	for _, e := range entries {
		switch state := stateOf(config.Hooks.State, trustedAs(h), e); {
		case state.TrustedHash != trustHash(e):
			return words.Of("codex.codex-runs-no-hook", where)
		case state.Enabled != nil && !*state.Enabled:
			return words.Of("codex.retro-hook-switched-off", e.Event, where)
		}
	}
	return words.Text{}
}

func snakeCase(event string) string {
	return strings.ToLower(pattern.Get(`\B[A-Z]`).ReplaceAllString(event, "_$0"))
}

// placeOf is what follows the file's name in the key of a hook's state.
func placeOf(e setup.Entry) string {
	return fmt.Sprintf(":%s:%d:%d", snakeCase(e.Event), e.Group, e.Index)
}

// trustedAs is the hooks' file as Codex names it. It follows the links in its variable, and not those in its usual folder.
func trustedAs(h setup.Home) string {
	if h.Named {
		h.Dir = files.Real(h.Dir)
	}
	return hooksFile(h)
}

// stateOf looks an entry up by its place. On Windows, Codex may spell the file otherwise.
func stateOf(states map[string]hookState, file string, e setup.Entry) hookState {
	place := placeOf(e)
	if state, found := states[file+place]; found || runtime.GOOS != "windows" {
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
