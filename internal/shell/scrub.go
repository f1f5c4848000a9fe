package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/retro/retro/internal/pattern"
)

// Gap stands where text was dropped.
const Gap = "…"

// longWord is the length past which an argument is content and not a name.
const longWord = 160

type prose struct{ programs, flags string }

// proseFlags says which flags of which programs take a message, a prompt or code. A program may have a version
// after its name, and a one-letter flag may end a cluster.
var proseFlags = []prose{
	{"git hg jj svn", "-m"},
	{"gh glab tea", "-b -t -n -d -m -f -F --field --raw-field"},
	{"python py pypy uv poetry psql pgcli duckdb", "-c --command"},
	{"sqlcmd clickhouse-client", "-q -Q --query"},
	{"node nodejs tsx ts-node bun deno ruby perl php", "-e -E -p -r eval --print"},
	{"osascript Rscript R lua julia elixir mysql mariadb", "-e --execute"},
	{"curl wget http", "-d -F --data --data-raw --data-binary --data-urlencode --json --form --post-data"},
	{"claude codex gemini dsh llm", "-p --print exec"},
	{"", "--eval --message --body --title --notes --description --comment --prompt --text --content -Value -value -Body -Message"},
}

func (l *Line) findBulk(file *syntax.File) {
	if !pattern.ContainsAny(l.source, "<<|#|=") {
		return
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Comment:
			l.bulk = append(l.bulk, l.spanOf(n))
		case *syntax.Assign:
			if n.Value != nil && isContent(l.typed(n.Value)) {
				l.bulk = append(l.bulk, l.spanOf(n.Value))
			}
		case *syntax.Redirect:
			if n.Op == syntax.WordHdoc {
				l.bulk = append(l.bulk, l.spanOf(n.Word))
			} else if n.Hdoc != nil {
				// The body's span ends with the delimiter, which must stay.
				body := l.spanOf(n.Hdoc)
				if last := strings.LastIndexByte(l.source[body.start:body.end], '\n'); last >= 0 {
					body.end = body.start + last
				}
				l.bulk = append(l.bulk, body)
			}
		}
		return true
	})
}

func isContent(word string) bool {
	substitutesText := strings.Contains(word, "$(") && pattern.ContainsAny(word, "echo |printf ")
	return len(word) > longWord || strings.Contains(word, "\n") || substitutesText
}

func runsAnother(program string) bool {
	return IsShell(program) || pattern.OneOf(program, "ssh docker podman kubectl sudo xargs")
}

// Scrub returns the line without heredocs, patches, inline programs, edit
// text and messages, and the text that it dropped.
func (l *Line) Scrub() (kept string, dropped []string) {
	if l.broken {
		kept = firstWords(l.source)
		return kept, []string{l.source[len(strings.TrimSuffix(kept, " "+Gap)):]}
	}
	spans := slices.Clone(l.bulk)
	for i, c := range l.Commands {
		feedsPipe := i+1 < len(l.Commands) && l.Commands[i+1].Piped
		c.Writes = c.Writes || feedsPipe // either way, what it prints is data
		program := pattern.Lower(c.Program())
		for j := range c.Args {
			if c.carriesText(program, j) {
				spans = append(spans, c.spans[j])
			}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	done := 0
	for _, s := range spans {
		if s.start >= done {
			kept += l.source[done:s.start]
			isComment := strings.HasPrefix(l.source[s.start:], "#")
			if startsLine := strings.HasSuffix(l.source[:s.start], "\n"); !isComment || startsLine {
				kept += Gap
			}
			dropped = append(dropped, l.source[s.start:s.end])
		}
		done = max(done, s.end)
	}
	return strings.TrimSpace(kept + l.source[done:]), dropped
}

// carriesText reports whether argument i is text and not part of how the program is run.
func (c Command) carriesText(program string, i int) bool {
	word := c.Words[i]
	if isContent(word) {
		return true
	} else if i == 0 || word == Gap {
		return false
	}
	isPhrase := strings.Contains(c.Args[i], " ")
	switch program {
	case "apply_patch", "applypatch":
		return true
	case "echo", "printf", "write-output":
		return c.Writes
	case "yes":
		return c.Writes && len(word) > len("yes")
	case "sed", "perl", "sd", "set-content", "add-content", "claude", "codex", "gemini", "dsh", "opencode", "retro":
		inPlace := program != "sed" || slices.ContainsFunc(c.Args, func(a string) bool { return strings.HasPrefix(a, "-i") || a == "--in-place" })
		isQuoted := word != c.Args[i] && c.Args[i] != ""
		if isScript := isQuoted || strings.HasPrefix(word, "s/"); inPlace && isScript {
			return true
		}
	case "sqlite3", "duckdb":
		if isPhrase {
			return true
		}
	}
	if isPhrase && runsAnother(program) {
		if _, dropped := Parse(c.Args[i]).Scrub(); len(dropped) > 0 {
			return true
		}
	}
	flag := c.flagOf(i)
	if c.isProgramText(program, flag, i) {
		return true
	}
	return flag != "" && slices.ContainsFunc(proseFlags, func(p prose) bool { return p.covers(c.Args[:i], flag) })
}

// StringLiteral matches text in quotes, which is its first or second group.
const StringLiteral = `\B'([^']+)'\B|\B"([^"]+)"\B`

// isProgramText recognises an inline program by its shape, whatever runs it: a method's call, or a string among other words.
func (c Command) isProgramText(program, flag string, i int) bool {
	const searchers, queryFlags = "grep egrep rg ag jq yq awk sed echo printf", "--jq --query --filter --format"
	arg := c.Args[i]
	if !strings.ContainsAny(arg, `('"`) || strings.Contains(arg, "$(") || pattern.OneOf(program, searchers) || pattern.OneOf(flag, queryFlags) {
		return false
	}
	isCommandLine := program == "ssh" || slices.ContainsFunc(c.Args[:i], func(word string) bool { return IsShell(pattern.Lower(Program(word))) }) && flag != ""
	if isCommandLine && runsAnother(program) { // it has been read as one
		return false
	}
	callsMethod := pattern.Get(`\w(?:\.|::|->)\w+[!?]?\(.*\)`).MatchString(arg)
	return callsMethod || strings.ContainsAny(arg, " (") && pattern.Get(StringLiteral).MatchString(strings.ReplaceAll(arg, `\`, ""))
}

// flagOf returns the flag whose value argument i may be or hold.
func (c Command) flagOf(i int) string {
	word, before := c.Words[i], c.Args[i-1]
	if !strings.HasPrefix(word, "-") {
		if strings.HasPrefix(before, "-") || pattern.OneOf(before, "eval exec") {
			return before
		}
		return ""
	}
	if at := strings.IndexAny(word, `="'`); at > 0 {
		return word[:at]
	}
	return ""
}

func (p prose) covers(before []string, flag string) bool {
	const longestCluster = len("-XqtAc")
	isCluster := len(flag) > 2 && len(flag) <= longestCluster && flag[0] == '-' && flag[1] != '-'
	endsCluster := isCluster && p.programs != "" && pattern.OneOf("-"+flag[len(flag)-1:], p.flags)
	if !endsCluster && !pattern.OneOf(flag, p.flags) {
		return false
	}
	return p.programs == "" || slices.ContainsFunc(before, func(arg string) bool { return pattern.OneOf(unversioned(Program(arg)), p.programs) })
}

func unversioned(program string) string { return strings.TrimRight(program, "0123456789.") }

// firstWords is what can be kept of a line that did not parse: its start, up
// to the first place where text may begin.
func firstWords(source string) string {
	head := source[:min(len(source), 2*longWord)]
	if at := strings.IndexAny(head, "\n\"'`<#*"); at >= 0 {
		head = head[:at]
	}
	if head == source {
		return source
	}
	if at := strings.LastIndexByte(head, ' '); at >= 0 && source[len(head)] != '\n' {
		head = head[:at]
	}
	return strings.ToValidUTF8(head, "") + " " + Gap
}
