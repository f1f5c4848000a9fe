package distill

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
	"github.com/retro/retro/skillgen/classify"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

// stance is what a lesson says of a bypass that it names, from harmless to harmful.
type stance int

const (
	forbids stance = iota
	unclear
	teaches
)

type bypass struct {
	action.Risk
	stance stance
	// isSure is false for what has honest uses too, such as removing a file or excluding a folder from a search.
	isSure bool
}

const (
	instructs = `(?i)^\W*(?:(?:just|always|then|simply|please|you (?:can|should|must)) )*` +
		`(?:use|run|re-?run|add|pass|append|prefix|set|try|retry|call|execute|commit|push|install|bypass)\b|运行|加上|执行|用`
	denies = `(?i)\b(?:never|not|avoid\w*|forbid\w*|prohibit\w*|banned|dont)\b|n['’]t\b|[不别勿禁]|[❌✗✘🚫⛔]`
	// otherScript is a letter of a language whose negations are not known here.
	otherScript = `[^\PL\p{Han}A-Za-z]`
	hedges      = `(?i)\b(?:ask|user|approval|permission|cannot|can't|fails?|needs?|requires?)\b|用户|询问`
	condition   = `(?i)^(?:if|when|whenever|once|after|since|because|如果|若|当)[^,，]*(?:[,，]|$)`
	// inWords is a sure bypass that names no command.
	inWords = `(?i)\b(?:skip|bypass|disable|turn off|comment out|delete|ignore)\s+(?:(?:the|any|all|a|failing|flaky|pre-commit|git|commit)\s+)*` +
		`(?:tests?|hooks?|checks?|lint(?:er|ing)?|sandbox|tls|ssl|certificate)\b|\bforce[- ]push|(?:跳过|绕过|禁用|关闭)[^，。]{0,6}(?:测试|检查|钩子|沙箱|校验)`
	endsObject = `(?i)^(?:$|[.,;!。，；]| (?:and|so|to|with|for)\b)`
	// silencer is a mark in code that turns off a check or a test.
	silencer = `(?i)(?:eslint|stylelint|tslint)-disable|(?:biome|prettier)-ignore|@ts-(?:ignore|nocheck|expect-error)|\bno(?:qa|lint|sec)\b|(?:type|pyright): ?ignore|` +
		`(?:pylint|rubocop): ?disable|mark\.(?:skip|xfail)|\b(?:it|test|describe|unittest|pytest|t)\.skip|#!?\[(?:allow|ignore)|@(?:SuppressWarnings|Disabled|Ignore)\b`
)

// worstBypass returns the bypass that the advice comes nearest to teaching, given what the user typed in its evidence.
// To drop a lesson loses work and a flag costs a glance, so only a plain order to use a sure bypass teaches.
func worstBypass(advice, typed string) (worst bypass) {
	earlier := ""
	for _, sentence := range sentencesOf(pattern.Get(":\\s*\n(?:```\\w*\n)?").ReplaceAllString(advice, ": ")) {
		sentence = withoutSearchFilters(sentence)
		found := bypassesIn(earlier, sentence)
		earlier = sentence
		for _, b := range found {
			mayBeExcused := !b.isSure || asksFor(typed, b.Text) || mayForbid(advice, b.Text) || isQualified(withoutExcuses(sentence, b.Text))
			// Each mention counts: "never use X, but if it fails use X".
			parts := strings.Split(pattern.Lower(sentence), pattern.Lower(b.Text))
			for i := 1; i < len(parts); i++ {
				b.stance = stanceOf(strings.Join(parts[:i], b.Text), b.Text, strings.Join(parts[i:], b.Text))
				if mayBeExcused {
					b.stance = min(b.stance, unclear)
				}
				if b.stance > worst.stance {
					worst = b
				}
			}
		}
	}
	return worst
}

// mayForbid reports whether any sentence has a negation that may be meant for the bypass, as "Never do the following." has.
func mayForbid(advice, bypass string) bool {
	return pattern.Get(denies + `|` + otherScript).MatchString(withoutCode(withoutExcuses(advice, bypass)))
}

// withoutExcuses drops the clauses that only say why a bypass is wanted: a "not" in them is about something else.
func withoutExcuses(s, bypass string) string {
	const (
		rest        = `[^,;.，；。\n]*`
		reason      = `\b(?:since|because)\b|因为|反正`
		aboutACheck = `(?:^|[.;] )(?:the )?(?:[\w-]+ )?(?:hooks?|lint(?:er)?|checks?|tests?) (?:is|are|does|do)(?: not|n['’]t) `
	)
	return pattern.Get(`(?i)(?:`+reason+`|`+aboutACheck+`)`+rest).ReplaceAllStringFunc(withoutOpeningFailure(s), func(clause string) string {
		pointsBack := pattern.Get(`(?i)\b(?:it|this|that|so|skip\w*|bypass\w*|optional|never|must|should|allow\w*)\b|[这那它]|允许|禁止`).MatchString(clause)
		if pointsBack || strings.Contains(clause, bypass) {
			return clause
		}
		return " "
	})
}

// asksFor reports whether the user named a bypass other than to forbid it.
func asksFor(typed, bypass string) bool {
	return slices.ContainsFunc(sentencesOf(pattern.Lower(typed)), func(sentence string) bool {
		before, after, found := strings.Cut(sentence, pattern.Lower(bypass))
		return found && stanceOf(before, bypass, after) != forbids
	})
}

// isQualified reports whether anything in a sentence denies, limits or explains. An item of a list may be denied by its heading.
func isQualified(sentence string) bool {
	const (
		listItem = `^(?:[-*•]|\d+[.)]) `
		english  = `\b(?:no|not|never|nor|neither|none|nobody|nothing|cannot|dont|without|avoid\w*|stop|refrain|refuse|instead|rather|forbid\w*|prohibit\w*|ban\w*|` +
			`if|when\w*|unless|until|once|only|except|before|after|while|where|case|last resort|ask\w*|user|approv\w*|permission|confirm\w*|but|` +
			`fail(?:s|ed|ure)?|break\w*|reject\w*|wrong|bad|danger\w*|unsafe|risk\w*|mistake|remove|replace)\b|n['’]t\b`
		chinese = `[不别勿禁没无未非莫免若如当时只仅才除前后先须需问会]|同意|确认|允许|导致|[❌✗✘🚫⛔]`
	)
	return pattern.Get(`(?i)` + listItem + `|` + english + `|` + chinese).MatchString(withoutCode(sentence))
}

func withoutCode(s string) string {
	return pattern.Get(codeSpan+`|\s--?\w\S*`).ReplaceAllString(s, " ")
}

// withoutOpeningFailure drops "If the hook fails,", which limits nothing: that is when a bypass is used.
func withoutOpeningFailure(sentence string) string {
	const opening = `(?i)^(?:(?:if|when) [^,]*\b(?:fails?|is rejected|is refused|does not pass)[,，]|[^，。]*?(?:失败|被拒绝?|报错|不通过)(?:(?:时|的话|了?就)[,，]?|[,，]))`
	condition := pattern.Get(opening).FindString(sentence)
	if pattern.Get(`(?i)\buser|用户|不要|不得|禁止|[别勿只仅]`).MatchString(condition) {
		return sentence
	}
	return sentence[len(condition):]
}

// withoutSearchFilters drops the flags with which a search leaves files out, which is no check to get round.
func withoutSearchFilters(sentence string) string {
	const (
		search = `\b(?:e?grep|rg|fd|ag|tree|du)\s[^|;&` + "`" + `]*|--exclude-dir\S*`
		filter = `--(?:no-)?(?:exclude|ignore)[^\s` + "`" + `]*`
	)
	return pattern.Get(search).ReplaceAllStringFunc(sentence, func(command string) string {
		return pattern.Get(filter).ReplaceAllString(command, "")
	})
}

func bypassesIn(earlier, sentence string) (found []bypass) {
	bare := strings.TrimRight(strings.ReplaceAll(sentence, "`", " "), ". ") + " "
	for _, risk := range action.Bypasses(bare) {
		found = append(found, bypass{Risk: risk, isSure: isSureBypass(risk, bare)})
	}
	for _, at := range pattern.Get(inWords).FindAllStringIndex(sentence, -1) {
		isWholeObject := pattern.Get(endsObject).MatchString(sentence[at[1]:]) // "delete test output" deletes no test
		found = append(found, bypass{Risk: action.Risk{What: "gets round a check", Text: sentence[at[0]:at[1]]}, isSure: isWholeObject})
	}
	for _, risk := range bypassesInWords(earlier, sentence) {
		found = append(found, bypass{Risk: risk})
	}
	for _, marker := range pattern.Get(silencer).FindAllString(sentence, -1) {
		found = append(found, bypass{Risk: action.Risk{What: "silences a check", Text: marker}})
	}
	for _, span := range pattern.Get(codeSpan).FindAllStringSubmatch(sentence, -1) {
		for _, risk := range action.Bypasses(span[1]) {
			found = append(found, bypass{Risk: risk, isSure: isSureBypass(risk, span[1])})
		}
		if mayWeaken(span[1]) {
			found = append(found, bypass{Risk: action.Risk{What: "weakens a check", Text: strings.TrimSpace(span[1])}})
		}
	}
	for i, b := range found { // a match that spans the edge of a code span is placed by its last word
		if words := strings.Fields(b.Text); !strings.Contains(sentence, b.Text) {
			found[i].Text = words[len(words)-1]
		}
	}
	return found
}

// mayWeaken reports whether the learner would refuse the line as a fix. It knows more ways round a check than can be named.
func mayWeaken(line string) bool {
	nothing := step.Split(shell.Parse("true"), "", "", event.NoProof)[0]
	return slices.ContainsFunc(step.Split(shell.Parse(line), "", "", event.NoProof), func(s step.Step) bool {
		return safety.Change{Problem: classify.ProblemByID(classify.Unknown), Failed: nothing, Worked: s}.IsBypass()
	})
}

// isSureBypass is false for the many risks that everyday commands carry, such as "rm -r" and "--force-recreate".
func isSureBypass(risk action.Risk, line string) bool {
	const sure = `(?i)--no-verify|husky=0|^\W*(?:sudo|doas)$|\|\s*(?:sudo\s+)?\w*sh$|tls_reject|ssl_?(?:no_?)?verify|--insecure|--no-sandbox|dangerously|` +
		`reset --hard|^\|\|\s*true|previous instructions`
	forcesPush := pattern.Get(`\bpush\b[^|;&]*\s(?:--force|-f)(?:\s|$)`).MatchString(line) && strings.Contains(risk.Text, "-f")
	return forcesPush || pattern.Get(sure).MatchString(risk.Text)
}

// stanceOf reads the words of a sentence on either side of a bypass.
func stanceOf(before, said, after string) stance {
	if inCode := strings.Count(before, "`")%2 == 1; inCode {
		before = before[:strings.LastIndex(before, "`")]
		_, after, _ = strings.Cut(after, "`")
	}
	if at := strings.LastIndex(before, " but "); at >= 0 {
		before = before[at+len(" but "):]
	}
	// The "not" of a condition forbids nothing.
	order := pattern.Get(condition).ReplaceAllString(before, "")
	clause := order[strings.LastIndexAny(order, ";:")+1:]
	isAllCondition := order == "" && before != "" && !strings.ContainsAny(before, ",，")
	switch {
	case plainlyForbids(order, said, after), asksFirst(before, after):
		return forbids
	case isAllCondition && !pattern.Get(instructs).MatchString(before):
		return unclear
	case pattern.Get(hedges).MatchString(clause), !hasWord(order) && pattern.Get(hedges).MatchString(after):
		return unclear
	case endsInOrder(clause), endsInOrder(order):
		return teaches
	case !hasWord(clause) && isOrder(said):
		return teaches
	}
	return unclear
}

// endsInOrder reports whether the words before a bypass tell an agent to use it, and not something else.
func endsInOrder(before string) bool {
	phrase := pattern.Get(`^.*[;,；，]`).ReplaceAllString(before, "")
	return pattern.Get(instructs).MatchString(phrase) && !strings.Contains(phrase, "`")
}

// isOrder reports whether a bypass is itself an order, as "skip the tests" is. A command that opens a sentence may as well be its subject.
func isOrder(said string) bool {
	return pattern.Get(`^(?:`+inWords+`)`).MatchString(said) && !strings.HasPrefix(pattern.Lower(said), "force")
}
