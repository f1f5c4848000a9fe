package safety

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/step"
)

// Programs share few flags, but they share a vocabulary. A setting is read as what it is about, and what it does to that.

// What a setting is about. Each is a pattern for a part of its name.
const (
	guards = `verif|valid|check|ssl|tls|gpg|sign|cert|hook|husky|lint|strict|audit|error|sandbox|secur|safe|` +
		`(?:^|[^bc])lock|hash|enforc|fail|fatal|warn|analy[sz]|assert|protect|guard|polic|test|deps|trust|approv|integrity|sumdb`
	// comforts change how a program talks, or how fast it is, and never what it accepts.
	comforts = `watch|colou?r|\bansi\b|progress|pager|tty|interact|input|prompt|edit|daemon|cache|incremental|parallel|thread|worker|` +
		`telemetry|\blog|verbos|debug`
	expectations = `snap|golden|expect`
	bars         = `warning|errors|under|threshold|severity|level|tolerance|fail on|\bretr(?:y|ies)|\breruns?\b|flaky`
	rigour       = `strict|pedantic|werror|fatal|\bdeny|\blocked|frozen|immutable|verify|validate|\brequire\b`
)

// What it does to that.
const (
	negations = `(?:^| |^w)(?:no|without|never|off)(?: |$)`
	offValues = "0 false no n off none never disable disabled"
	// laxValues leave a guard on, and take away its bite.
	laxValues = "warn warning nowarn advisory ignore"
	// mildValues do so only if the setting is about a guard.
	mildValues = "prefer optional allow accept-new"
	// leniency is lax whatever it is about.
	leniency = `baseline|lenient|permissive|relax|\bloose|\blax\b|\bsoft fail|tolera|unsafe|unchecked|unverified|untrusted|unconfined|unsigned|bypass|waive|` +
		`noqa|best effort|\b(?:ours|theirs)$|\b(?:transpile|warn|report) only`
	rewrites = `update|accept|bless|regen|overwrite`
	mends    = `fix|write|correct|format|apply`
)

// setting is a flag or a variable with its value. Its name is in lower case, with spaces between the words.
type setting struct{ name, value string }

func matches(s, source string) bool { return pattern.Get(source).MatchString(s) }

func spacedWords(name string) string { return strings.Join(action.WordsIn(name), " ") }

func settingsOf(s step.Step) (settings []setting) {
	words := slices.Concat(s.Env, s.Args[1:])
	for i, word := range words {
		name, value, hasValue := strings.Cut(word, "=")
		if valueFollows := !hasValue && i+1 < len(words) && !step.IsFlag(words[i+1]); valueFollows {
			value = words[i+1]
		}
		value = strings.Trim(value, `"'`)
		isConfigured := pattern.OneOf(pattern.Lower(value), offValues) && slices.Contains(words[:i], "config")
		if hasValue || step.IsFlag(word) || isConfigured {
			settings = append(settings, setting{spacedWords(name), pattern.Lower(value)})
		}
		if hasValue {
			settings = append(settings, settingsWithin(value)...)
		}
	}
	for i, one := range settings { // ESLINT_CONFIG is no more about linting than eslint's other settings
		settings[i].name = strings.TrimPrefix(one.name, spacedWords(s.Head[shell.Runner(s.Head)])+" ")
	}
	return settings
}

// settingsWithin reads a value that holds settings of its own, as in CFLAGS=-Wno-error and --setopt=gpgcheck=0.
func settingsWithin(value string) (settings []setting) {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ' ' || r == ',' }) {
		if name, inner, assigns := strings.Cut(word, "="); assigns || step.IsFlag(word) {
			settings = append(settings, setting{spacedWords(name), pattern.Lower(inner)})
		}
	}
	return settings
}

// settingsOnlyIn returns those of one command that the other lacks.
func settingsOnlyIn(s, other step.Step) []setting {
	shared := settingsOf(other)
	return slices.DeleteFunc(settingsOf(s), func(one setting) bool { return slices.Contains(shared, one) })
}

// switchedOff returns the words for what the setting turns off, or "".
func (s setting) switchedOff() string {
	isNegated := matches(s.name, negations) || matches(s.name, `^no\w*(?:`+guards+`)|no(?:`+guards+`)`)
	isOff := pattern.OneOf(s.value, offValues)
	switch {
	case isNegated && s.value == "false":
		return ""
	case isNegated, isOff && len(s.name) > 1:
		return s.name
	case matches(s.value, `^no(?::|[-_]?(?:`+guards+`))`):
		return s.value
	}
	return ""
}

// suppliesNothing reports whether the setting only chooses how the program behaves, and gives it no file, name or address.
func (s setting) suppliesNothing() bool {
	isSwitch := pattern.OneOf(s.value, "1 true yes on "+offValues) || s.value == ""
	return isSwitch || s.switchedOff() != "" || matches(s.name, guards) && matches(s.value, `^[a-z-]+$`) && !matches(s.name, `\b(?:key|id|name|file|user)$`)
}

func (s setting) isComfort() bool { return matches(s.name+" "+s.switchedOff(), comforts) }

func (s setting) turnsOffGuard() bool {
	softens := pattern.OneOf(s.value, laxValues) || pattern.OneOf(s.value, mildValues) && matches(s.name, guards)
	return !s.isComfort() && (softens || matches(s.switchedOff(), guards))
}

func (s setting) isLenient() bool {
	isOneWord := !strings.ContainsAny(s.value, "./ ") && s.value != "baseline" // which names a profile as often
	isLax := matches(s.name, leniency) || isOneWord && matches(spacedWords(s.value), leniency)
	return isLax && s.switchedOff() == ""
}

func (s setting) rewritesExpectation(command step.Step) bool {
	return matches(s.name, rewrites) && (command.Purpose.Checks() || matches(s.name, expectations))
}

func (s setting) movesBar(command step.Step) bool {
	return command.Purpose.Checks() && matches(s.name, bars) && !s.isComfort()
}

// leavesOutTests recognises a selection by negation: "not slow", "~db", "!web", "Category!=Slow".
func (s setting) leavesOutTests(command step.Step) bool {
	return command.Purpose.Checks() && matches(s.value, `(?:^|[ (])not |^[!~][^/]|!=`)
}

// setsLimit reports whether the setting is a number that a check must reach, or keep below.
func (s setting) setsLimit(command step.Step) bool {
	return s.movesBar(command) && matches(s.name, `\b(?:max|min|under|threshold)\b`) && matches(s.value, `^\d+$`)
}
