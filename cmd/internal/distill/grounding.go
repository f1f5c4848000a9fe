package distill

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
)

const (
	codeSpan = "`+([^`]+)`+"
	// commandName is a program with its subcommand.
	commandName = `^\s*([A-Za-z][\w-]*(?: (?:run )?[a-z][\w:-]*)?)(?:\s|$)`
)

// ungrounded lists the code, commands, flags and paths of a lesson that the request never quoted.
func (r *Request) ungrounded(v Verdict) (missing []string) {
	var claims []string
	advice := v.advice()
	for _, code := range codeIn(advice) {
		claims = append(claims, claimsIn(code)...)
	}
	claims = append(claims, claimsInProse(pattern.Get(codeSpan).ReplaceAllString(advice, " ? "))...)
	for _, t := range v.Triggers.When {
		if t.Kind == trigger.Run {
			claims = append(claims, claimsIn(t.Command())...)
		}
	}
	for _, claim := range claims {
		if shown := text.Code(claim); !quotes(r.quoted, claim) && !slices.Contains(missing, shown) {
			missing = append(missing, shown)
		}
	}
	return append(missing, r.borrowedFlags(advice)...)
}

func codeIn(lesson string) (code []string) {
	for _, span := range pattern.Get(codeSpan).FindAllStringSubmatch(pattern.Get("(?m)^```\\w+$").ReplaceAllString(lesson, "```"), -1) {
		code = append(code, span[1])
	}
	return code
}

// borrowedFlags lists each command that a lesson gives a flag which the request shows only on other commands.
func (r *Request) borrowedFlags(advice string) (borrowed []string) {
	const (
		flag    = ` (--?[A-Za-z][\w-]*)`
		inProse = `(?:(?i:\b(?:run|use|with)) |运行 ?|执行 ?|用 ?)([a-z][\w-]*(?: [a-z][\w:-]*){0,2}(?:` + flag + `)+)`
	)
	code := codeIn(advice)
	for _, m := range pattern.Get(inProse).FindAllStringSubmatch(pattern.Get(codeSpan).ReplaceAllString(advice, " ? "), -1) {
		code = append(code, m[1])
	}
	for _, line := range commandsIn(strings.Join(code, "\n")) {
		name := pattern.Get(commandName).FindStringSubmatch(line)
		if name == nil || !quotes(r.quoted, name[1]) {
			continue
		}
		for _, m := range pattern.Get(flag).FindAllStringSubmatch(line, -1) {
			if shown := text.Code(name[1] + m[0]); quotes(r.quoted, m[1]) && !r.allowsFlag(name[1], m[1]) && !slices.Contains(borrowed, shown) {
				borrowed = append(borrowed, shown)
			}
		}
	}
	return borrowed
}

// allowsFlag reports whether the request has the flag on that command, or in words: an error or a prompt need not say whose it is.
func (r *Request) allowsFlag(name, flag string) bool {
	hasBoth := func(command string) bool {
		return !slices.ContainsFunc(append(strings.Fields(name), flag), func(word string) bool { return !quotes(command, word) })
	}
	for line := range strings.Lines(r.quoted) {
		before, call, _ := strings.Cut(line, " $ ")
		call, ending, _ := strings.Cut(call, " => ")
		if quotes(before, flag) || quotes(ending, flag) || slices.ContainsFunc(commandsIn(call), hasBoth) {
			return true
		}
	}
	return false
}

func commandsIn(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune("|&;\n", r) })
}

// claimsIn lists all that code names: each command's program with its subcommand, and every other word but a placeholder.
func claimsIn(code string) (claims []string) {
	const (
		placeholder = `[\w.-]*(?:<[^<>]*>|\{[^{}]*\}|[*…]|\.\.\.)[\w-]*`
		word        = `[\pL\pN_./@~-]+(?::[\pL_][\w:-]*)?`
	)
	code = pattern.Get(placeholder).ReplaceAllString(code, "?")
	for _, line := range commandsIn(code) {
		if name := pattern.Get(commandName).FindStringSubmatch(line); name != nil && !isKeyword(name[1]) {
			claims, line = append(claims, name[1]), line[len(name[0]):]
		}
		for _, w := range pattern.Get(word).FindAllString(withoutCapitalPlaceholders(line), -1) {
			if w = strings.TrimRight(w, "."); pattern.Get(`\pL.*\pL|^-+\pL`).MatchString(w) && !isKeyword(w) {
				claims = append(claims, w)
			}
		}
	}
	return claims
}

// withoutCapitalPlaceholders takes out the likes of FILE in "cat FILE" and N in "pulls/N/files".
func withoutCapitalPlaceholders(line string) string {
	const usual = `\b(?:[A-Z]|ID|PR|URL|SHA|REF|PID|NAME|PATH|FILES?|DIR|OWNER|REPO|BRANCH|PATTERN|COMMAND|ARGS)([/\s]|$)`
	return pattern.Get(usual).ReplaceAllString(line, "?$1")
}

// claimsInProse lists the flags, paths and commands that stand outside backticks.
func claimsInProse(prose string) (claims []string) {
	const (
		folder = `(?i)\b(?:in|into|under|inside) ([\w.-]+/[\w-]+)`
		// What follows "run" is a command unless it is plain English. What follows "with" is one if it has a subcommand.
		ran   = `(?:(?i:(?:^|[.,;:!]\s+|\b(?:and|then|always|first|must|should|to|by|please|just|never|not) )(?:(?:re-?)?run(?:ning)?|execute|invoke)) |(?:运行|执行|跑) ?)`
		used  = `(?:(?i:\b(?:use|using|with|via|try|call)) |用 ?)`
		named = `([a-z][\w-]*)(?: ((?:run )?[a-z][\w:-]*))?`
	)
	for _, word := range strings.FieldsFunc(prose, func(r rune) bool { return r <= ' ' || r > '~' }) {
		if word = strings.TrimRight(strings.Trim(word, `"'(),;:`), ".!?"); isFlagOrPath(word) {
			claims = append(claims, word)
		}
	}
	for _, match := range pattern.Get(folder).FindAllStringSubmatch(prose, -1) {
		claims = append(claims, match[1])
	}
	for _, match := range pattern.Get(`(?m)(?:(`+ran+`)|`+used+`)`+named).FindAllStringSubmatch(prose, -1) {
		isRun, program, next := match[1] != "", match[2], match[3]
		switch {
		case isPlainEnglish(program), !isRun && !isUsualSubcommand(next):
		case next == "" || isPlainEnglish(next):
			claims = append(claims, program)
		default:
			claims = append(claims, program+" "+next)
		}
	}
	return claims
}

func isUsualSubcommand(word string) bool {
	first, _, _ := strings.Cut(word, " ")
	return pattern.OneOf(first, "run exec install uninstall add build test deploy apply destroy delete rm prune reset clean push publish migrate restart compose")
}

// isPlainEnglish reports whether a word is one that follows "run", or a command, in an ordinary sentence.
func isPlainEnglish(word string) bool {
	const words = "all any each every both one no some only them those their its everything anything what whatever again first once twice more " +
		"before after when whenever if until from as by into inside outside under through against without instead rather not there here " +
		"tests checks commands scripts builds migrations unit integration long slow"
	return pattern.OneOf(word, fillers) || pattern.OneOf(word, words) || strings.HasSuffix(word, "ly") && word != "apply"
}

// isKeyword reports whether code opens with a word of a programming language, and so names no program.
func isKeyword(code string) bool {
	const keywords = "if else elif for while do switch case match select default return break continue try catch except finally raise throw defer with async await yield " +
		"let const var fn func function def class struct enum interface type impl trait pub mut use import from new as in is not any unknown nil null None true false unsafe"
	first, _, _ := strings.Cut(code, " ")
	return pattern.OneOf(first, keywords)
}

// isFlagOrPath passes over the likes of "and/or" and "e.g.".
func isFlagOrPath(word string) bool {
	return pattern.Get(`^(?:--?[A-Za-z][\w-]*|[.~]?/[\w./-]+|[\w.-]+/[\w.-]*/[\w./-]*|[\w.-]+/|[\w./-]+\w\.[a-z]{2,5})$`).MatchString(word)
}

// quotes reports whether a text in lower case holds the claim as whole words.
func quotes(quoted, claim string) bool {
	claim = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(claim), "./"), "/")
	continuesWord := func(b byte) bool { return b == '-' || b == '_' || 'a' <= b && b <= 'z' }
	for from := 0; claim != ""; {
		at := strings.Index(quoted[from:], claim)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(claim)
		startsWord := start == 0 || claim[0] == '/' || claim[0] == '.' || !continuesWord(quoted[start-1])
		if startsWord && (end == len(quoted) || !continuesWord(quoted[end])) {
			return true
		}
		from = start + 1
	}
	return true
}
