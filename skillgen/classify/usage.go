package classify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
)

const (
	usageHeading = `(?i)^(?:npm error |\w+: )?(?:usage|用法|使用方法|aufruf|verwendung|utilisation|uso)(?: of \S+)? ?[:：]`
	helpPointer  = `(?i)\b(?:try|see|run|use|type)\b.{0,60}(?:--help|--usage| -help| -h\b| help\b)`
	// afterHelp matches a line that is no part of a help text: an error or a test's result.
	afterHelp = `^(?:[a-z][\w./ -]{0,40}: error\b|(?i:error|fatal|unknown|invalid|unrecogni[sz]ed|panic|traceback)\b|[\w.]+(?:Error|Exception)\b|[a-z][\w./-]*: )|^\s*(?:--- )?(?:FAIL|✗|✕|●|E   )`
)

// withoutHelp takes out the usage text that a program prints around an error, whose words are not the cause.
// help is the first line of that text or of a pointer to it, or "".
func (o *Output) withoutHelp() (said *Output, help string) {
	if !o.HoldsAny("usage|help|用法|使用方法|aufruf|verwendung|utilisation|uso:") {
		return o, ""
	}
	inHelp := false
	said = o.lines(func(line string) bool {
		mayOpen := strings.ContainsAny(line[:min(len(line), 24)], ":：") && line[0] != ' '
		opens := mayOpen && pattern.Get(usageHeading).MatchString(line)
		points := strings.Contains(line, "help") && pattern.Get(helpPointer).MatchString(line)
		if opens || points {
			help = cmp.Or(help, line)
		}
		if inHelp {
			inHelp = !pattern.Get(afterHelp).MatchString(line)
		}
		inHelp = inHelp || opens
		return !inHelp
	})
	return said, help
}

// badArguments recognises a program that refuses its arguments. Such a program complains at once, or under its own name.
func (in Input) badArguments(said *Output, help string) (Verdict, bool) {
	if mayHaveWorked := in.Outcome != event.Failed; mayHaveWorked && said.isLong() {
		return Verdict{}, false
	}
	said = said.only(func(line string) bool { return !strings.Contains(pattern.Lower(line[:min(len(line), 40)]), "warn") })
	if v, found := said.top().first(argumentRules); found {
		return v.withHelp(help), true
	}
	own := said.only(in.spokenByProgram)
	if v, found := own.first(argumentRules); found {
		return v, true
	}
	if said.isLong() {
		return Verdict{}, false
	}
	if line := said.firstLine(); in.rejectsValue(line) {
		return Verdict{Problem: ProblemByID(BadUsage), Line: line}, true
	}
	if help == "" {
		return Verdict{}, false
	}
	complaint := cmp.Or(own.firstLine(), said.errorLine(), said.firstLine(), help)
	// Many programs add their usage to any error. Then only its words can show that it is about the arguments.
	isAnyError := strings.HasPrefix(pattern.Lower(complaint), "error") && pattern.Get(usageHeading).MatchString(help)
	rejectsWord := pattern.Get(`(?i)^error: (?:unknown|unrecogni[sz]ed) `).MatchString(complaint)
	if isAnyError && !rejectsWord {
		return Verdict{}, false
	}
	return Verdict{Problem: ProblemByID(BadUsage), Line: complaint}.withHelp(help), true
}

// withHelp keeps the usage line beside the complaint, since together they decided.
func (v Verdict) withHelp(help string) Verdict {
	if help != "" && help != v.Line {
		v.Cause = v.Line + "\n" + help
	}
	return v
}

// rejectsValue reports whether a line finds fault with the value that a flag was given.
func (in Input) rejectsValue(line string) bool {
	if !pattern.Get(`(?i)\b(?:invalid|illegal|unknown|unsupported|unrecogni[sz]ed|bad|not an?|not supported|not valid|must be|out of range)\b`).MatchString(line) {
		return false
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" :,()'\"`‘’“”", r) })
	for _, c := range in.Line.Commands {
		for i, arg := range c.Args[1:] {
			flag, value := c.Args[i], arg
			if name, attached, found := strings.Cut(arg, "="); found {
				flag, value = name, attached
			}
			isFile := strings.ContainsAny(value, `./\`) // then its contents are at fault
			if strings.HasPrefix(flag, "-") && !isFile && slices.Contains(words, value) {
				return true
			}
		}
	}
	return false
}

// isLong reports whether the program said more than one does that stops at its arguments.
func (o *Output) isLong() bool { return len(o.prefix(12).Raw) < len(o.Raw) }
