// Package classify finds what went wrong in a tool's output and gives it a signature.
package classify

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
)

// Input is a call to be judged.
type Input struct {
	Tool    string      // host-neutral
	Line    *shell.Line // nil unless the tool is the shell
	Target  string
	Output  *Output
	Outcome event.Outcome
}

// Verdict is what went wrong.
type Verdict struct {
	Problem   *Problem
	Subject   string // safe to show to a model, or empty
	Head      string
	Line      string // the line that says it, not redacted
	Signature string
	// Also holds the other lint rules that the same run broke.
	Also []Verdict
}

// Failure judges a call that is known to have failed.
func Failure(in Input) Verdict {
	v, found := in.Output.top().first(hostRules)
	if !found && in.Outcome != event.NotRun && (in.Tool == event.Edit || in.Tool == event.Write) { // the rest would match the file's own text
		v, found = in.Output.top().first(systemRules)
	} else if !found && in.Outcome != event.NotRun {
		v, found = in.Output.first(shellRules, projectRules, systemRules)
	}
	if !found {
		v = unmatched(in)
	}
	return in.sign(v)
}

// Hidden looks for a failure in a line that exited 0 only because of a pipe,
// a ";" or an "||", or whose exit code is not known at all.
func Hidden(in Input) (Verdict, bool) {
	acts, showsData, untold := false, false, in.Outcome == event.Untold
	for _, c := range in.Line.Commands {
		if untold || !c.Checked {
			acts = acts || action.PurposeOf(c) > action.Inspect || action.PurposeOf(c) == action.Other
		}
		showsData = showsData || action.ShowsData(c)
	}
	if !acts || showsData {
		// Among data, believe only a complaint, at the very top, about one of the line's own words.
		v, found := in.Output.start().first(shellRules)
		if !found && untold {
			v, found = in.Output.start().first(systemRules)
		}
		if !found && strings.Contains(in.Output.Raw, "command not found") { // the shell's own voice, wherever it comes
			v, found = in.Output.first(shellRules)
			found = found && v.Problem.ID == "missing-command"
		}
		return in.signIf(v, found && slices.ContainsFunc(in.Line.Commands, func(c shell.Command) bool {
			return (untold || !c.Checked) && complainsOf(v, c)
		}))
	}
	v, found := in.Output.first(shellRules, projectRules, systemRules)
	if !found || v.Problem.ID == "conflict" && !strings.HasPrefix(v.Line, "CONFLICT") {
		return v, false
	}
	if v.Problem.Class == Own && v.Problem.ID != "exception" || v.Problem.Is(Standing) {
		return in.signIf(v, !strings.Contains(pattern.Lower(v.Line), "warning") || in.Output.showsFailure())
	}
	return in.signIf(v, !in.Output.ShowsSuccess() && pattern.Get(diagnostic).MatchString(v.Line))
}

const diagnostic = `(?i)^\s*(?:\[\S+\] )?(?:\S+ ?[:：]|npm (?:error|err!)|\S+ error|error|err_|fatal|unknown|pattern |E  |'\S+' )|command not found`

func complainsOf(v Verdict, c shell.Command) bool {
	speaker, _, _ := strings.Cut(v.Line, ":")
	if v.Problem.ID == "missing-command" {
		return v.Subject == c.Program() && (shell.IsShell(speaker) || pattern.OneOf(strings.TrimSpace(speaker), "(eval) "+v.Subject))
	}
	return shell.Program(speaker) == c.Program() || v.Subject != "" && Names(c, v.Subject) && pattern.OneOf(pattern.Lower(speaker), "fatal error") ||
		v.Subject != "" && Names(c, v.Subject) && strings.HasPrefix(v.Line, "unknown ")
}

// Names reports whether subject is the command's program or one of its arguments.
func Names(c shell.Command, subject string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return IsArg(arg, subject) })
}

// IsArg reports whether an error that names subject means this argument.
func IsArg(arg, subject string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	bare := strings.TrimLeft(subject, "-")
	isFlag := strings.HasPrefix(arg, "-")
	return arg == subject || shell.Program(arg) == subject || isFlag && bare != "" && strings.TrimLeft(flag, "-") == bare ||
		isFlag && len(bare) == 1 && !strings.HasPrefix(arg, "--") && strings.Contains(flag, bare)
}

func (in Input) signIf(v Verdict, failed bool) (Verdict, bool) {
	if !failed {
		return Verdict{}, false
	}
	return in.sign(v), true
}

func unmatched(in Input) Verdict {
	line := in.Output.errorLine()
	switch {
	case in.Outcome == event.NotRun || in.Outcome == event.Unexplained:
		return Verdict{Problem: ProblemByID("refused")}
	case in.Line == nil:
		return Verdict{Problem: ProblemByID("tool-fault"), Line: cmp.Or(line, in.Output.lastLine())}
	}
	searches, looks := false, true
	for _, c := range in.Line.Commands {
		searches = searches || pattern.Get(`\b(?:[ef]?grep|rg|ag)\b`).MatchString(c.String())
		looks = looks && (action.PurposeOf(c) == action.Inspect || action.PurposeOf(c) == action.Glue)
	}
	last := in.Output.lastLine()
	switch {
	case line != "" && (!looks || pattern.Get(diagnostic).MatchString(line)):
		return Verdict{Problem: ProblemByID("unknown"), Line: line}
	case searches:
		return Verdict{Problem: ProblemByID("no-match")}
	case looks || last == "" || strings.HasPrefix(last, "==") || strings.HasPrefix(last, "--"):
		return Verdict{Problem: ProblemByID("probe")}
	}
	return Verdict{Problem: ProblemByID("unknown"), Line: last}
}

const maxLintRules = 8

// sign derives the signature. A linter reports many rules at once, and each is a lesson of its own.
func (in Input) sign(v Verdict) Verdict {
	if v.Problem.ID != "lint" {
		return in.signOne(v)
	}
	var broken []Verdict
	for other := range in.Output.matches(projectRules) {
		if other.Problem.ID == "lint" && !slices.ContainsFunc(broken, func(b Verdict) bool { return b.Subject == other.Subject }) {
			if broken = append(broken, other); len(broken) == maxLintRules {
				break
			}
		}
	}
	v = in.signOne(v)
	for _, other := range broken {
		if other = in.signOne(other); other.Signature != v.Signature && other.Problem.Class == Lesson {
			v.Also = append(v.Also, other)
		}
	}
	return v
}

func (in Input) signOne(v Verdict) Verdict {
	program, tool := in.Tool, in.Tool
	if c, ok := in.blame(v); ok {
		head := action.Head(c)
		v.Head, program = strings.Join(head, " "), shell.Program(head[action.Runner(head)])
		v = refine(v, c, head)
		if v.Problem.ID == "unknown-subcommand" {
			program = strings.Join(head[:max(slices.Index(head, v.Subject), 1)], " ")
		}
	} else if site, err := url.Parse(in.Target); err == nil && strings.HasPrefix(v.Problem.ID, "http-") {
		v.Subject = site.Hostname()
	}
	if v.Problem.ID == "build" { // Gradle's banner is the same for every cause
		if m := pattern.Get(`What went wrong:\s+(?:.*\n> )?(.+)`).FindStringSubmatch(in.Output.Raw); m != nil {
			v.Line = m[1]
		}
	}
	key := []string{v.Problem.ID}
	for _, part := range []struct {
		by    grouping
		value string
	}{{bySubject, v.Subject}, {byHead, v.Head}, {byProgram, program}} {
		if v.Problem.group&part.by != 0 {
			key = append(key, part.value)
		}
	}
	if v.Problem.group&byLine != 0 {
		key = append(key, flatten(v.Line))
	}
	if v.Problem.Class >= Slip || v.Problem.ID == "missing-helper" {
		tool = "any"
	}
	v.Signature = v.Problem.Category + "|" + tool + "|" + text.Hash(12, key...)
	v.Subject, v.Head = identifier(v.Subject), text.Cut(strings.Clone(v.Head), 120)
	return v
}

// blame picks the command of a line that the error is about.
func (in Input) blame(v Verdict) (shell.Command, bool) {
	if in.Line == nil || len(in.Line.Commands) == 0 {
		return shell.Command{}, false
	}
	speaker, _, _ := strings.Cut(v.Line, ":")
	speaker = shell.Program(strings.TrimSpace(speaker))
	best, most := 0, -1
	for i, c := range in.Line.Commands {
		purpose, score := action.PurposeOf(c), 0
		for _, clue := range []struct {
			weight int
			holds  bool
		}{
			{16, v.Subject != "" && Names(c, v.Subject) && purpose != action.Glue},
			{8, speaker == c.Program()},
			{4, v.Problem.Is(Standing) && (purpose == action.Lint || purpose == action.Check) || v.Problem.Category == "test" && purpose == action.Test},
			{4, v.Problem.Category == "vcs" && c.Program() == "git" && (v.Problem.ID != "commit-hook" || Names(c, "commit"))},
			{2, purpose != action.Glue && purpose != action.Inspect && purpose != action.Install && purpose != action.Modify},
			{1, purpose != action.Glue && !c.Piped},
		} {
			if clue.holds {
				score += clue.weight
			}
		}
		if score > most {
			best, most = i, score
		}
	}
	return in.Line.Commands[best], true
}

// refine completes a verdict with what only the command can tell.
func refine(v Verdict, c shell.Command, head []string) Verdict {
	switch id := v.Problem.ID; {
	case id == "lint" && (strings.Contains(pattern.Lower(v.Subject), "unused") || pattern.OneOf(v.Subject, "unparam F401 F841")): // half-written code, not a house rule
		v.Problem = ProblemByID("unused")
	case id == "missing-command" && v.Subject == "" && pattern.OneOf(c.Program(), "sed ls cat grep find git"): // then it is the folder that is missing
		v.Problem = ProblemByID("cd-missing")
	case id == "missing-command":
		v.Subject = shell.Program(cmp.Or(v.Subject, c.Args[0]))
	case id == "unknown-flag" && !strings.HasPrefix(v.Subject, "-"):
		v.Subject = "-" + v.Subject
		if len(v.Subject) > 2 && !slices.Contains(c.Args, v.Subject) {
			v.Subject = "-" + v.Subject
		}
	case id == "http-not-found" && len(c.Args) > len(head):
		// The shape of the route is the lesson; its owner and numbers vary.
		route := c.Args[len(head):][max(slices.IndexFunc(c.Args[len(head):], func(a string) bool { return strings.Contains(a, "/") }), 0)]
		route, _, _ = strings.Cut(route, "?")
		parts := strings.Split(pattern.Get(`\d+`).ReplaceAllString(route, "N"), "/")
		v.Subject = strings.Join(parts[max(len(parts)-4, 0):], "/")
	case (id == "path-missing" || id == "cannot-open") && strings.ContainsAny(c.Args[0], `/\`) && strings.Contains(v.Line, c.Args[0]):
		v.Problem, v.Subject = ProblemByID("missing-command"), c.Args[0]
	case id == "path-missing" && len(head) > 1 && path.Ext(head[1]) != "" && strings.Contains(v.Line, head[1]):
		v.Problem = ProblemByID("missing-script")
	case id == "bad-expression" && slices.Contains(c.Args, "-i") && strings.HasPrefix(v.Line, fmt.Sprintf(`sed: 1: "%.4s`, c.Args[len(c.Args)-1])):
		v.Problem = ProblemByID("bsd-sed") // it took the file for the script
	case id == "vcs" && c.Program() != "git":
		v.Problem = ProblemByID("unknown")
	case id == "test":
		v.Subject = strings.Map(func(r rune) rune { return max(r, '!') }, v.Subject)
	}
	return v
}

// identifier lets through only a short name, never words that could carry an instruction.
func identifier(s string) string {
	if len(s) > 48 || strings.Trim(pattern.Lower(s), "abcdefghijklmnopqrstuvwxyz0123456789_@./:+-") != "" || len(strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune("-_./:+", r) })) > 5 || redact.Text(s) != s {
		return ""
	}
	return strings.Clone(s)
}

// flatten removes from a line what varies between two runs of one mistake.
func flatten(line string) string {
	words := strings.Fields(redact.Text(text.Cut(line, 400)))
	for i, word := range words {
		switch {
		case strings.ContainsAny(word, `/\`) || pattern.Get(`^\W*[\w-]+\.[a-z]{1,4}(?:\W|$)`).MatchString(word):
			words[i] = "<path>"
		case strings.ContainsAny(word, "0123456789") && !pattern.Get(`^\W*(?:error\[)?[A-Z]{1,4}\d{3,5}\W*$`).MatchString(word):
			words[i] = "<n>"
		}
	}
	return strings.Join(slices.Compact(words), " ")
}

// Record returns the verdict as it is stored, with evidence that the caller has redacted.
func (v Verdict) Record(evidence string) *event.Failure {
	f := &event.Failure{Signature: v.Signature, Problem: v.Problem.ID, Subject: v.Subject, Head: v.Head, Error: evidence}
	for _, other := range v.Also {
		f.Also = append(f.Also, other.Record(""))
	}
	return f
}
