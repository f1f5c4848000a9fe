package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file lists what may follow a secret's label in prose and be no secret. Each form must match a whole value:
// a password may well begin with "$" or hold a bracket.

const (
	variable     = `\$[A-Z_][A-Z0-9_]*|\$\d|\$\{[\w.]+(?::?-|:?\?[^{}]*)?\}|\$env:\w+|%[A-Z_][A-Z0-9_]*%|\$(?:[a-z]+_)*(?:` + secretWords + `|pw)`
	gapToFill    = `<[A-Za-z][\w -]*>|\$?\{\{[\w .|-]+\}\}|\{[A-Za-z_.]+\}|\[[A-Za-z_ -]+\]`
	substitution = `\$\((?:[a-z][\w.-]* [^()\n]+|[a-z_-]+|< ?[\w./~-]+)\)|` + "`[a-z][a-z-]* [^`\n]+`"
	standIn      = `[{\[(]+[)\]}]*|(?i:[x*.…-]+|[\w-]{0,8}(?:xxxx+|\.\.\.|…)|change[_-]?me|placeholder|example|dummy|redacted|(?:your|example|sample|dummy)(?:[_-][a-z]+)*[_-](?:` + secretWords + `|here))`
	// fetched is a call, a lookup or a field. Other rules read its arguments.
	fetched = `\$?[A-Za-z_]+(?:\(\)|[(\[]["'][\w./-]+(?:["'][)\]]\S*)?)|[a-z_]+(?:\([a-z_.]+\)|\[[a-z_]+\])|` +
		`\$?[a-z]+(?:(?:\??\.|::|->|_)[A-Za-z_][a-z]+|[A-Z][A-Za-z]{2,})+(?:\(|\[["'])\S*|` +
		`(?:process\.env|os\.environ|env|secrets|config|settings|self|this|var|req)(?:\.[A-Za-z_]+)+!?`
	flagName = `-[a-z]|-(?:-[a-z]+)+`

	// functionWords tell of a secret, or begin a clause about it.
	functionWords = "in on at from under for to of by with via as like not never no the a an any all each every only also too very so and or but that this these those it they we you " +
		"is was are my your our their its there here what whatever where which when if do don't does use ask keep put read see run always already now still just being been " +
		"empty blank set unset kept sent shown given taken hidden written wrong correct incorrect valid invalid optional mandatory secret same different " +
		"long longer short shorter weak strong less more true false on off none null nil yes string str"
)

// isHarmless reports whether a value tells of a secret, or of where it is kept, and does not give it.
func isHarmless(value string) bool {
	const forms = `^(?:` + variable + `|` + gapToFill + `|` + substitution + `|` + standIn + `|` + fetched + `|` + flagName + `)$`
	isChinese := !strings.ContainsFunc(value, func(r rune) bool { return r <= '~' })
	if isChinese || strings.HasPrefix(value, Mark) || pattern.OneOf(pattern.Lower(value), functionWords) {
		return true
	}
	return (pattern.Get(forms).MatchString(value) || isPlainPath(value)) && !isRandom(value) || hasOrdinaryShape(value)
}

func isPlainPath(value string) bool {
	const path, dotFile = `^(?:~|\$\w+|\$\{\w+\}|[A-Za-z]:)?[\w./\\-]+$`, `^\.[a-z][a-z._-]*$`
	isOneWord := strings.Count(value, "/")+strings.Count(value, `\`) == 1 && isOpaque(value[1:]) && !strings.Contains(value, ".")
	return IsPath(value) && pattern.Get(path).MatchString(value) && !isOneWord || pattern.Get(dotFile).MatchString(value)
}

func hasOrdinaryShape(value string) bool {
	isCutOff := strings.Count(value, "{") != strings.Count(value, "}")
	return !isCutOff && slices.ContainsFunc(ordinaryValues, func(shape string) bool { return pattern.Get(shape).MatchString(value) })
}

// saysWhereOrHow is isHarmless for a word of a sentence.
func saysWhereOrHow(word string) bool { return isHarmless(word) || describes(word, "") }
