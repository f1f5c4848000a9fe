package check

import (
	"html"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// Any text may hold a command: as a line of its own, in a string, as a list of arguments, or between tags.
// "failed to delete user" parses as one too, so such a piece counts only with some sign that it is meant for a shell.

// wellKnownPrograms need no other sign.
const wellKnownPrograms = "terraform tofu terragrunt pulumi cdk kubectl oc helm docker podman aws gcloud gsutil az gh git npx npm pnpm uv deno " +
	"prisma rails rake psql mysql mongosh redis-cli dropdb rsync ssh sh bash"

// notableLines marks, by number, the lines of a file that hold a word of some risk. It spares the rest the parsers.
type notableLines []bool

func notableIn(t *pattern.Text) notableLines {
	notable, line, counted := make(notableLines, strings.Count(t.Lower, "\n")+2), 1, 0
	t.Lines(notableNeedles, func(start, _ int) bool {
		line, counted = line+strings.Count(t.Lower[counted:start], "\n"), start
		notable[line] = true
		return true
	})
	return notable
}

func (n notableLines) anyIn(first, count int) bool {
	return slices.Contains(n[min(first, len(n)):min(first+count, len(n))], true)
}

// inOtherLanguage returns the commands in text that is not known to be shell.
func inOtherLanguage(language, code string, line int, notable notableLines) (found []commandLine) {
	if pattern.OneOf(pattern.Lower(language), "yaml yml") {
		found = inScript(scriptInYAML(code), line, shell.POSIX)
	}
	if !notable.anyIn(line, strings.Count(code, "\n")+1) {
		return found
	}
	steps := map[int]bool{}
	for _, c := range found {
		for at := c.line; at <= c.line+c.extra && c.text != "" && c.text[0] != '['; at++ {
			steps[at] = true
		}
	}
	lines, section, followsDownload := strings.Split(code, "\n"), "", false
	for i, joinedUntil := 0, 0; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		if opensSection := strings.HasSuffix(text, "{") || strings.HasPrefix(text, "[") || strings.Contains(text, "<pre") || strings.Contains(text, "</pre"); opensSection {
			section = text
		}
		if steps[line+i] || !followsDownload && !notable.anyIn(line+i, 1) && !strings.HasSuffix(text, `\`) {
			continue
		}
		rest := lines[i:]
		if i < joinedUntil { // it was read as part of an earlier line, which may have been no command
			rest = rest[:1]
		}
		whole := commandAt(rest, shell.POSIX)
		joinedUntil = max(joinedUntil, i+whole.extra+1)
		for _, c := range piecesOf(whole, section) {
			c.line, c.block = line+i, line
			found, followsDownload = append(found, c), followsDownload || startsWithFetcher(c.text)
		}
	}
	slices.SortStableFunc(found, func(a, b commandLine) int { return a.line - b.line })
	return found
}

// piecesOf returns what reads as a command in one line. section is the line that opened the table or the block around it.
func piecesOf(whole commandLine, section string) (found []commandLine) {
	const (
		literal = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`"
		list    = `(?:` + literal + `)(?:\s*,\s*\[?(?:` + literal + `))*`
		tag     = `</?(?:pre|code|kbd|samp|span|p|div|li|td|br)\b[^>]*>`
	)
	add := func(piece commandLine, lead string) {
		if piece.text = withoutPrompt(strings.TrimSpace(piece.text)); readsAsCommand(piece.text, lead) {
			piece.extra, piece.isEmbedded = whole.extra, true
			found = append(found, piece)
		}
	}
	text := whole.text
	if isMarkup := strings.Contains(text, "<") && pattern.Get(tag).MatchString(text); isMarkup || opensCodeTag(section) {
		plain := pattern.Get(`</?span\b[^>]*>`).ReplaceAllString(text, "")
		for _, piece := range pattern.Get(tag).Split(plain, -1) {
			add(commandLine{text: html.UnescapeString(piece)}, section)
		}
	} else if add(commandLine{text: text, isValue: startsWithFetcher(text)}, ""); len(found) > 0 {
		return found
	}
	if !strings.ContainsAny(text, "\"'`") {
		return found
	}
	for _, at := range pattern.Get(list).FindAllStringIndex(text, -1) {
		before, after := strings.TrimSpace(text[max(0, at[0]-40):at[0]]), strings.TrimSpace(text[at[1]:])
		words := pattern.Get(literal).FindAllString(text[at[0]:at[1]], -1)
		for i, word := range words {
			words[i] = unescaper.Replace(word[1 : len(word)-1])
			isKeyed := i == 0 && (strings.HasSuffix(before, ":") || strings.HasSuffix(before, "="))
			endsThere := len(words) > 1 || after == "" || strings.IndexAny(after, ",}") == 0
			for part := range strings.SplitSeq(words[i], "\n") {
				add(commandLine{text: part, isValue: isKeyed && endsThere || startsWithFetcher(part)}, section+" "+before)
			}
		}
		if len(words) > 1 && !strings.Contains(words[0], " ") {
			add(commandLine{text: shell.Join(words)}, before)
		}
	}
	return found
}

var unescaper = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\\`, `\`, `\n`, "\n")

func opensCodeTag(line string) bool {
	return strings.LastIndex(line, "<pre") > strings.LastIndex(line, "</pre")
}

func startsWithFetcher(text string) bool {
	program, _, hasArguments := strings.Cut(text, " ")
	return hasArguments && pattern.OneOf(program, fetchers)
}

// readsAsCommand goes by the text itself, and by the words that lead up to it.
func readsAsCommand(text, lead string) bool {
	const (
		variables = `^(?:[A-Z_][A-Z\d_]*=\S* +)+`
		// Only a shell has flags, or pipes between bare words.
		shellSyntax  = `^[^(=:,]*?(?: --?[a-zA-Z][\w-]*(?:[ =]|$)| && [a-z.]|^\S+ \| [a-z]\S* [a-z])`
		handsToShell = `\b(?:system|[pP]open|exec(?:Sync|File)?|spawn(?:Sync)?|subprocess\.\w+|sh|shell|cmd|[cC]ommand)\W*$|(?:scripts|tasks)(?:"\s*:\s*\{|\])|<pre`
	)
	if strings.Contains(text, "=") {
		text = text[len(pattern.Get(variables).FindString(text)):]
	}
	program, rest, hasArguments := strings.Cut(text, " ")
	if isAssignment := strings.IndexAny(rest, "=:") == 0; !hasArguments || isAssignment || !looksLikeProgram(program) {
		return false
	}
	return pattern.OneOf(program, wellKnownPrograms) || startsWithFetcher(text) || strings.HasPrefix(program, "./") ||
		pattern.Get(shellSyntax).MatchString(text) || pattern.Get(handsToShell).MatchString(lead)
}
