package classify

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/action"
)

const maxLintRules = 8

// sign derives the signature. A linter reports many rules at once, and each is a lesson of its own.
func (in Input) sign(v Verdict) Verdict {
	if v.Problem.ID != LintRule && v.Problem.ID != Unformatted {
		return in.signOne(v)
	}
	var broken []Verdict
	for other := range in.Output.matches(lintRules) {
		if !slices.ContainsFunc(broken, func(b Verdict) bool { return b.Subject == other.Subject }) {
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
	program, command, tool := in.Tool, "", in.Tool
	v.Cause = cmp.Or(v.Cause, v.Line)
	v = in.shellTrap(v)
	if v.Problem.Is(OfParameters) {
		v = in.blameParameter(v)
		command = v.Head
	} else if v.Problem.ID == UnknownTool {
		v.Subject = in.Shape.Tool()
	} else if c, ok := in.blame(v); ok {
		head := action.Head(c)
		if lacksWrapper(v, c) {
			head = []string{v.Subject}
		}
		v.Head = strings.Join(head, " ")
		v = in.obstacle(in.refine(v, c, head), c)
		program, command = atFault(v, c, head)
	} else if site := in.site(v); site != "" {
		if v.Subject, v.Site = site, site; v.Problem.ID == HTTPNotFound {
			v.Problem = ProblemByID(GuessedAddress)
		}
	}
	if v.Problem.ID == FailedBuild { // Gradle's banner is the same for every cause
		if m := pattern.Get(`What went wrong:\s+(?:.*\n> )?(.+)`).FindStringSubmatch(in.Output.Raw); m != nil {
			v.Line, v.Cause = m[1], v.Cause+"\n"+m[0]
		}
	}
	key := []string{string(v.Problem.ID)}
	for _, part := range []struct {
		by    grouping
		value string
	}{{bySubject, v.Subject}, {byHead, command}, {byProgram, program}} {
		if v.Problem.group&part.by != 0 {
			key = append(key, part.value)
		}
	}
	if v.Problem.group&byLine != 0 {
		key = append(key, flatten(v.Line))
	}
	if v.Problem.Class == Slip || v.Problem.Class == Noise || v.Problem.ID == MissingHelper {
		tool = "any"
	}
	v.Signature = string(v.Problem.Category) + "|" + tool + "|" + text.Hash(12, key...)
	v.Subject, v.Head = SafeSubject(v.Subject, in.typed()+" "+v.Site+" "+string(in.Shape)), text.Cut(strings.Clone(v.Head), 120)
	return v
}

// atFault names the program and the command under which a failure is grouped.
func atFault(v Verdict, c shell.Command, head []string) (program, command string) {
	runner := shell.Runner(head)
	program, command = shell.Program(head[runner]), v.Head
	switch speaker := speakerOf(v.Line); {
	case v.Problem.ID == UnknownSubcommand:
		program = strings.Join(head[:max(slices.Index(head, v.Subject), 1)], " ")
	case v.Problem.ID == UnknownFlag && len(head) > runner+1 && IsArg(c.Args[runner+1], v.Subject): // it comes before any subcommand
		command = strings.Join(head[:runner+1], " ")
	case v.Problem.ID == StaleDependencies && action.IsTask(c) && isProgramName(speaker): // the task only passes the complaint on
		program = speaker
	}
	return program, command
}

func isProgramName(speaker string) bool {
	return pattern.Get(`^[a-z][a-z0-9-]*$`).MatchString(speaker) && !pattern.OneOf(speaker, "error fatal warning")
}

// site returns the server that refused a web tool's request.
func (in Input) site(v Verdict) string {
	if v.Problem.ID != HTTPRefused && v.Problem.ID != HTTPNotFound {
		return ""
	}
	address, err := url.Parse(in.Target)
	if err != nil {
		return ""
	}
	return address.Hostname()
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

// Label returns the verdict as it is stored.
func (v Verdict) Label() event.Label {
	return event.Label{Signature: v.Signature, Problem: v.Problem.ID, Subject: v.Subject, Head: v.Head}
}
