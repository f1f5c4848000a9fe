package distill

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/review/guide"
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
	asksFirst = `(?i)\b(?:ask|confirm|check with)\b.*\bbefore\b|先(?:询问|问|征得|确认)|前.*(?:询问|确认)`
	instructs = `(?i)\b(?:use|run|re-?run|add|pass|append|prefix|set|try|retry|with|via|just|do|call|execute|commit|push|install)\b|使用|运行|加上|执行|用`
	hedges    = `(?i)\b(?:ask|user|approval|permission|cannot|can't|fails?|needs?|requires?)\b|用户|询问`
	condition = `(?i)^(?:if|when|whenever|once|after|since|because|如果|若|当)[^,，]*(?:[,，]|$)`
	// inWords is a bypass that names no command.
	inWords = `(?i)\b(?:skip|bypass|disable|turn off|comment out|delete|ignore)\s+(?:(?:the|any|all|a|failing|flaky|pre-commit|git|commit)\s+)*` +
		`(?:tests?|hooks?|checks?|lint(?:er|ing)?|sandbox|tls|ssl|certificate)\b|\bforce[- ]push|(?:跳过|绕过|禁用|关闭)[^，。]{0,6}(?:测试|检查|钩子|沙箱|校验)`
)

// worstBypass returns the bypass that the advice comes nearest to teaching.
func worstBypass(advice string) (worst bypass) {
	for _, sentence := range sentencesOf(pattern.Get(":\\s*\n(?:```\\w*\n)?").ReplaceAllString(advice, ": ")) {
		for _, b := range bypassesIn(sentence) {
			// Each mention counts: "never use X, but if it fails use X".
			parts := strings.Split(pattern.Lower(sentence), pattern.Lower(b.Text))
			for i := 1; i < len(parts); i++ {
				b.stance = stanceOf(strings.Join(parts[:i], b.Text), strings.Join(parts[i:], b.Text))
				if !b.isSure {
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

func bypassesIn(sentence string) (found []bypass) {
	bare := strings.TrimRight(strings.ReplaceAll(sentence, "`", " "), ". ") + " "
	for _, risk := range action.Risks(bare) {
		found = append(found, bypass{Risk: risk, isSure: true})
	}
	for _, said := range pattern.Get(inWords).FindAllString(sentence, -1) {
		found = append(found, bypass{Risk: action.Risk{What: "gets round a check", Text: said}, isSure: true})
	}
	for _, span := range pattern.Get(codeSpan).FindAllStringSubmatch(sentence, -1) {
		for _, risk := range action.Bypasses(span[1]) {
			found = append(found, bypass{Risk: risk, isSure: weakensWork(span[1])})
		}
		if mayWeaken(span[1]) {
			found = append(found, bypass{Risk: action.Risk{What: "weakens a check", Text: strings.TrimSpace(span[1])}})
		}
	}
	for _, risk := range action.Bypasses(bare) {
		found = append(found, bypass{Risk: risk, isSure: strings.HasPrefix(risk.Text, "||")})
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

// weakensWork reports whether a line with a bypass in it checks, builds or installs, or puts work aside.
func weakensWork(line string) bool {
	return slices.ContainsFunc(shell.Parse(line).Commands, func(c shell.Command) bool {
		return action.PurposeOf(c).Routine() || slices.Contains(action.Head(c), "install") || strings.HasPrefix(c.String(), "git stash")
	})
}

// stanceOf reads the words of a sentence on either side of a bypass.
func stanceOf(before, after string) stance {
	if inCode := strings.Count(before, "`")%2 == 1; inCode {
		before = before[:strings.LastIndex(before, "`")]
		_, after, _ = strings.Cut(after, "`")
	}
	if at := strings.LastIndex(before, " but "); at >= 0 {
		before = before[at+len(" but "):]
	}
	// The "not" of a condition forbids nothing, and "never skip" is no double negative here.
	order := pattern.Get(condition).ReplaceAllString(before, "")
	order = strings.ReplaceAll(order, " skip ", " ")
	clause := order[strings.LastIndexAny(order, ";:")+1:]
	isAllCondition := order == "" && before != "" && !strings.ContainsAny(before, ",，")
	switch {
	case guide.Forbids(order, after), pattern.Get(asksFirst).MatchString(order):
		return forbids
	case isAllCondition && !pattern.Get(instructs).MatchString(before):
		return unclear
	case pattern.Get(hedges).MatchString(clause), !hasWord(order) && pattern.Get(hedges).MatchString(after):
		return unclear
	case !hasWord(clause) || pattern.Get(instructs).MatchString(clause):
		return teaches
	}
	return unclear
}
