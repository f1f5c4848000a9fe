package distill

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// plainlyForbids reports whether the words around a bypass rule it out.
// A negation alone does not, as "do not hesitate to" shows, so only a few shapes count.
func plainlyForbids(before, said, after string) bool {
	const (
		verdict   = `(?i)^[^,;，；]{0,30}?(?:\b(?:is|are) (?:forbidden|prohibited|banned|not allowed|never allowed)\b|是(?:禁止|不允许)的)`
		exception = `(?i)\b(?:unless|except|other than)\b|除非`
	)
	return (endsInProhibition(before, said, after) || pattern.Get(verdict).MatchString(after)) && !pattern.Get(exception).MatchString(after)
}

// endsInProhibition reports whether a negation stands right before the bypass, or before a plain verb in its clause.
func endsInProhibition(before, said, after string) bool {
	const (
		negation = `(?i)\b(?:never|(?:do|must|should|may) not|(?:do|must|should)n['’]?t|avoid|instead of|rather than)(?: ever| try to)?\b|, not\b|` +
			`不要|禁止|切勿|请勿|不得|严禁|不能|不许|不准|不可以?|不应该?|避免|而不是|(?:^|[\s，；：也就请万但])别`
		plainVerb = `(?i)^[\s*_]*(?:$|(?:us|run|rerun|pass|add|append|set|call|commit|push|merg|install|try|retry|put|mak|writ|touch|fix|finish|get|pip)(?:e|[nt]?ing)?\b|` +
			`(?:再|直接|随意|擅自|自行|去)*(?:$|使?用|运行|执行|加|把|将|通过|提交|推送|以|在|为|动))`
		// turn ends a prohibition, or makes an order of it.
		turn = `(?i)[,;:(—，；：]|\s-\s|\b(?:without|unless|until|and|but|then|just|so|else|instead|always|not|never)\b|而|就|忘|除非`
	)
	before = withListsJoined(pattern.Get(codeSpan).ReplaceAllString(before, "code"), said+after)
	negations := pattern.Get(negation).FindAllStringIndex(before, -1)
	if negations == nil {
		return false
	}
	between := before[negations[len(negations)-1][1]:]
	opening := strings.TrimLeft(between, " *_")
	isPlain := pattern.Get(plainVerb).MatchString(between) || opensWithBypass(opening+said+after) && !pattern.Get(`(?i)^\w+ (?:using|running|to)\b`).MatchString(opening)
	return isPlain && !pattern.Get(turn).MatchString(between)
}

// opensWithBypass is true of "skip the hooks with …", and false of "skip `--force`" and "omit the flag …", which insist on one.
func opensWithBypass(clause string) bool {
	found := bypassesInWords("", pattern.Get(`(?i)\s(?:with|by|using|via)\s.*`).ReplaceAllString(clause, ""))
	for _, risk := range found {
		if strings.HasPrefix(pattern.Lower(clause), pattern.Lower(risk.Text)) {
			return true
		}
	}
	return false
}

// withListsJoined takes the commas out of "never stash, reset or discard", where they end no clause.
func withListsJoined(before, rest string) string {
	const list = `(?:[\w-]+, )+(?:[\w-]+ )?n?or `
	whole := pattern.Get(list).ReplaceAllStringFunc(before+rest, func(items string) string { return strings.ReplaceAll(items, ",", " ") })
	return whole[:len(before)]
}

// asksFirst reports whether the sentence has the agent ask before the bypass.
func asksFirst(before, after string) bool {
	const (
		ask       = `(?:always |first |please |you must )*(?:ask|confirm|check with|get (?:\S+ ){0,2}(?:approval|permission))\b`
		askBefore = `(?i)(?:^\W*|[,;:] |\band )` + ask + `[^,;]*\bbefore\b[^;]*$|(?:^|[，；])先(?:询问|问|征得|确认)[^；]*$`
		askAfter  = `(?i)^[^,;]*, ` + ask + `|^[^，；]*前[，必须要请一定务]*先?(?:询问|问|征得|确认)`
	)
	isAhead := pattern.Get(`(?i)^\W*before\b`).MatchString(before) || strings.Contains(after, "前")
	return pattern.Get(askBefore).MatchString(before) || isAhead && pattern.Get(askAfter).MatchString(after)
}
