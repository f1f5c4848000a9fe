package classify

import (
	"iter"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// Output is a tool's output without colour codes, host envelopes and start-up chatter.
type Output struct {
	*pattern.Text
	exit int64 // as the host wrote it; 0 if it did not
}

// envelopes are what hosts and login shells wrap round the real output.
var envelopes = []struct{ needles, pattern, with string }{
	{"\x1b", `\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)`, ""},
	{"tool_use_error>", `</?tool_use_error>`, ""},
	// Older Codex says "sandbox denied" of every failure.
	{"failed in sandbox ", `(?s)^failed in sandbox \w+ with execution error: (?:sandbox denied exec error, exit code: -?\d+, stdout: (.*?), stderr: )?`, "$1\n"},
	{"shellenv.sh|.bashrc|.zshrc|profile: |.zshenv", `(?m)^\S*(?:shellenv\.sh|\.bashrc|\.zshrc|profile|\.zshenv):.*\n?`, ""},
	{"** WARNING|npm warn|npm WARN|setlocale|here-document at", `(?m)^(?:\*\* |npm (?i:warn) |.*warning: (?:setlocale|here-document at)).*\n?`, ""},
}

// Clean prepares an output for the rules.
func Clean(s string) *Output {
	exit := exitCodeIn(s)
	if strings.Contains(s, "\r") {
		s = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s)
	}
	for _, e := range envelopes {
		if pattern.ContainsAny(s, e.needles) {
			s = pattern.Get(e.pattern).ReplaceAllString(s, e.with)
		}
	}
	if strings.Contains(s, "CategoryInfo") {
		s = unwrapPowerShell(s)
	}
	s = strings.TrimSpace(s)
	return &Output{pattern.NewText(s), exit}
}

// unwrapPowerShell joins the lines of a message that Windows PowerShell broke at the console's width.
func unwrapPowerShell(s string) string {
	var out strings.Builder
	inMessage := false
	for line := range strings.SplitSeq(s, "\n") {
		inMessage = inMessage && !pattern.Get(`^(?:At |所在位置|\s*\+ |$)`).MatchString(line)
		if !inMessage {
			out.WriteByte('\n')
			inMessage = pattern.Get(`^\S+ : `).MatchString(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

func (o *Output) prefix(lines int) *Output {
	end := 0
	for line := range strings.Lines(o.Raw) {
		if end += len(line); !isMarker(strings.TrimSpace(line)) {
			if lines--; lines == 0 {
				break
			}
		}
	}
	return &Output{o.Prefix(end), o.exit}
}

// lines returns the output with only the lines that keep accepts. It sees each in order, without its line end.
func (o *Output) lines(keep func(line string) bool) *Output {
	var kept strings.Builder
	for line := range strings.Lines(o.Raw) {
		if keep(strings.TrimSuffix(line[:min(len(line), maxRuleLine)], "\n")) {
			kept.WriteString(line)
		}
	}
	if kept.Len() == len(o.Raw) {
		return o
	}
	return &Output{pattern.NewText(kept.String()), o.exit}
}

// only is lines for a test that ignores indentation.
func (o *Output) only(keep func(line string) bool) *Output {
	return o.lines(func(line string) bool { return keep(strings.TrimSpace(line)) })
}

// top is where a host puts its own message.
func (o *Output) top() *Output { return o.prefix(3) }

// start is where a program that refuses to run complains.
func (o *Output) start() *Output { return o.prefix(1) }

// maxRuleLine keeps a minified file or a dump from costing the patterns time.
const maxRuleLine = 600

// matches yields every rule's verdicts, in the order of the tables.
func (o *Output) matches(tables ...table) iter.Seq[Verdict] {
	return func(yield func(Verdict) bool) {
		for _, t := range tables {
			for i, needles := range t.needles() {
				if !o.Lines(needles, func(start, end int) bool {
					v, ok := t.rules[i].apply(o.Raw, start, end)
					return !ok || yield(v)
				}) {
					return
				}
			}
		}
	}
}

func (o *Output) first(tables ...table) (Verdict, bool) {
	for v := range o.matches(tables...) {
		return v, true
	}
	return Verdict{}, false
}

// startsWordIn reports whether a needle starts a word of the line, or a hump of one. ENOTFOUND is not in FileNotFound.
func (r rule) startsWordIn(line string) bool {
	lower := pattern.Lower(line)
	isSmall := func(c byte) bool { return 'a' <= c && c <= 'z' }
	for needle := range strings.SplitSeq(r.needles, "|") {
		for from := 0; strings.Contains(lower[from:], needle); from++ {
			from += strings.Index(lower[from:], needle)
			if from == 0 || !isSmall(line[from]) || !isSmall(lower[from-1]) {
				return true
			}
		}
	}
	return false
}

func (r rule) apply(all string, start, end int) (Verdict, bool) {
	line := strings.TrimRight(all[start:min(end, start+maxRuleLine)], " \t")
	if r.pattern == "" {
		return Verdict{Problem: ProblemByID(r.problem), Line: line}, r.startsWordIn(all[start:end])
	}
	// Ruff names its rule on the line above the arrow.
	if r.problem == LintRule && strings.HasPrefix(strings.TrimSpace(line), "--> ") && start > 0 {
		above := all[strings.LastIndexByte(all[:start-1], '\n')+1 : start-1]
		if code := pattern.Get(`^[A-Z]{1,4}\d{3,4}\b`).FindString(above); code != "" {
			return Verdict{Problem: ProblemByID(LintRule), Subject: code, Line: above, Cause: above + "\n" + line}, true
		}
	}
	groups := pattern.Get(r.pattern).FindStringSubmatch(line)
	if groups == nil {
		return Verdict{}, false
	}
	v := Verdict{Problem: ProblemByID(r.problem), Line: line}
	for _, group := range groups[1:] {
		if group != "" {
			v.Subject = group
			break
		}
	}
	return v, true
}

// isMarker reports whether a line is a host's note and not the program's output.
func isMarker(line string) bool {
	switch line {
	case "", "[stderr]", "(no output)":
		return true
	}
	isBareExitCode := strings.HasPrefix(line, "Exit code ") && len(line) <= len("Exit code -1073741502")
	return isBareExitCode || strings.HasPrefix(line, "[exit code: ")
}

// errorLine is the first line that sounds like an error and is not just a runner's summary of it.
func (o *Output) errorLine() string {
	best := ""
	o.Lines(pattern.Split("error|fail|fatal|cannot|can't|could not|couldn't|unable|invalid|denied|missing|not found|错误|失败|无法"), func(start, end int) bool {
		end = min(end, start+maxRuleLine)
		lower := strings.TrimSpace(o.Lower[start:end])
		isEcho := strings.ContainsAny(lower[:min(len(lower), 1)], "+$>")
		isStackFrame := strings.HasPrefix(lower, "at ")
		isSummary := isEcho || isStackFrame || pattern.ContainsAny(lower, "task failed|exited with|elifecycle|*** [|command failed")
		isLaterSummary := isSummary && best != ""
		if isLaterSummary || strings.Contains(lower, "warning") {
			return true
		}
		best = o.Raw[start:end]
		return isSummary
	})
	return best
}

func (o *Output) firstLine() string { return o.start().lastLine() }

func (o *Output) lastLine() string {
	for rest := o.Raw; rest != ""; {
		at := strings.LastIndexByte(rest, '\n')
		if line := strings.TrimSpace(rest[at+1:]); !isMarker(line) {
			return line[:min(len(line), maxRuleLine)]
		}
		rest = rest[:max(at, 0)]
	}
	return ""
}

// find returns the first line that holds a needle and, in lower case, matches source.
func (o *Output) find(needles, source string) (line string) {
	o.Lines(pattern.Split(needles), func(start, end int) bool {
		if end = min(end, start+maxRuleLine); pattern.Get(source).MatchString(o.Lower[start:end]) {
			line = o.Raw[start:end]
		}
		return line == ""
	})
	return line
}

func (o *Output) has(needles, source string) bool { return o.find(needles, source) != "" }

func (o *Output) showsFailure() bool {
	return o.has("fail|error|issue|problem|失败", `\b[1-9]\d* (?:tests? )?(?:fail|error|issue|problem)|^(?:\[\S+\] )?(?:--- )?fail|(?:task|build|command) failed|^(?:npm )?error\b|失败`)
}

// ShowsSuccess reports whether the output itself says that the command worked.
func (o *Output) ShowsSuccess() bool {
	return o.has("ok|pass|success|done|finished|built|compiled|0 |no |added|installed|up to date|checked|✓|✔|成功|通过|完成",
		`\b(?:ok|pass(?:ed|ing)?|success\w*|done|finished|built|compiled|(?:0|no) (?:issues|errors|problems|failures)|added \d+|installed|up to date|checked \d+)\b|✓|✔|成功|通过|完成`) && !o.showsFailure()
}

// Quiet reports whether there is output and none of it sounds like an error.
func (o *Output) Quiet() bool { return o.lastLine() != "" && o.start().errorLine() == "" }
