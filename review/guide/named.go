package guide

import (
	"iter"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// Mentions reports whether the instructions hold a command's words at all, whatever they say of it.
func (g *Guide) Mentions(command string) bool {
	for range g.around(command) {
		return true
	}
	return false
}

// Disowns reports whether the instructions say that this very command is not there, or is not to be run.
func (g *Guide) Disowns(command string) bool {
	const lackBefore, lackAfter = `(?i)(?:\bno|没有) ?$`, `(?i)^ ?(?:(?:is|are) (?:unavailable|missing)|isn['’]t|未安装|不存在)`
	for before, after := range g.around(command) {
		isCode := strings.Count(before, "`")%2 == 1
		if isWholeSpan := strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`"); isCode && !isWholeSpan {
			continue
		}
		before, after = strings.TrimSuffix(before, "`"), strings.TrimPrefix(after, "`")
		if Forbids(before, after) || pattern.Get(lackBefore).MatchString(before) || pattern.Get(lackAfter).MatchString(after) {
			return true
		}
	}
	return false
}

// ForbidsAny reports whether the instructions say not to run some command of a line, or the start of one.
func (g *Guide) ForbidsAny(line string) bool {
	for _, c := range commandsOf(line, "") {
		words := c.words[max(slices.IndexFunc(c.words, func(word string) bool { return !strings.Contains(word, "=") }), 0):]
		if g.forbidsProgram(words[0]) {
			return true
		}
		for n := 2; n <= len(words); n++ {
			if g.Disowns(strings.Join(words[:n], " ")) {
				return true
			}
		}
	}
	return false
}

// forbidsProgram asks more of a single word, since "do not make changes" is not about make.
func (g *Guide) forbidsProgram(program string) bool {
	for before, after := range g.around(program) {
		isCode := strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
		isIntroduced := strings.Count(before, "`")%2 == 0 && pattern.Get(`(?i)\b(?:run|use|call) $`).MatchString(before) && !pattern.Get(`^ \w`).MatchString(after)
		if (isCode || isIntroduced) && Forbids(strings.TrimSuffix(before, "`"), strings.TrimPrefix(after, "`")) {
			return true
		}
	}
	return false
}

// maxLineBytes bounds the work on a line that nobody wrote by hand.
const maxLineBytes = 8 << 10

// around yields the rest of each line that holds a command's words, on either side of them.
func (g *Guide) around(command string) iter.Seq2[string, string] {
	wanted := strings.Join(essential(strings.Fields(command)), " ")
	program, _, _ := strings.Cut(wanted, " ")
	return func(yield func(before, after string) bool) {
		for _, p := range g.pages {
			for line := range strings.Lines(p.source) {
				if program == "" || len(line) > maxLineBytes || !strings.Contains(line, program) {
					continue
				}
				line = pattern.Get(`\b(p?npm|yarn) run test([^\w:-]|$)`).ReplaceAllString(strings.Join(strings.Fields(line), " "), "$1 test$2")
				before, after, found := strings.Cut(line, wanted)
				for found {
					isPartOfName := pattern.Get(`[\w-]$`).MatchString(before) || pattern.Get(`^[:.-]?\w`).MatchString(after)
					if !isPartOfName && !yield(before, after) {
						return
					}
					var skipped string
					skipped, after, found = strings.Cut(after, wanted)
					before += wanted + skipped
				}
			}
		}
	}
}
