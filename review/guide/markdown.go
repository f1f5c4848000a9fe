package guide

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	mdtext "github.com/yuin/goldmark/v2/text"

	"github.com/retro/retro/internal/pattern"
)

// mention is a command in code, or a clause of prose that may hold one. What a page forbids is no mention.
type mention struct {
	command
	isProse bool
	context string // its heading, and the text that leads to it
}

type scanner struct {
	source   []byte
	heading  string
	mentions []mention
}

func mentionsIn(source string) []mention {
	s := &scanner{source: []byte(source), mentions: []mention{}}
	s.blocks(parser.New().Parse(s.source), "")
	return s.mentions
}

// blocks scans the children of parent. lead is the paragraph that introduces them.
func (s *scanner) blocks(parent ast.Node, lead string) {
	forbiddenBelow := 0 // the level of a heading such as "Never run"
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		content := mdtext.NewLines(n.(ast.BlockNode).Source()).Str(s.source)
		if h, isHeading := n.(*ast.Heading); isHeading && (forbiddenBelow == 0 || h.Level <= forbiddenBelow) {
			if s.heading, lead, forbiddenBelow = content, "", 0; forbids(content) {
				forbiddenBelow = h.Level
			}
		}
		if forbiddenBelow > 0 {
			continue
		}
		switch n := n.(type) {
		case *ast.Paragraph, *ast.Heading:
			s.prose(content, lead)
			lead = content
		case *ast.CodeBlock:
			if !forbids(lead) {
				s.code(n.Value.Str(s.source), lead)
			}
		default:
			if !forbids(lead) {
				s.blocks(n, lead)
			}
		}
	}
}

// code scans a block of commands. A comment speaks of its own line, or of those below it.
func (s *scanner) code(block, lead string) {
	dir, above := "", ""
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", " ")) {
		line, comment, _ := strings.Cut(" "+strings.TrimSpace(line), " #")
		if line = strings.TrimPrefix(strings.TrimSpace(line), "$ "); line == "" {
			above = comment
			continue
		}
		commands, end := follow(line, dir)
		// "cd web && npm test" is one example among others, and a cd on its own holds for the rest.
		if len(commands) == 0 {
			dir = end
		}
		if !forbids(above) && !forbids(comment) && !disowns(comment) {
			s.add(commands, lead+" "+above+" "+comment)
		}
	}
}

func (s *scanner) add(commands []command, context string) {
	for _, c := range commands {
		s.mentions = append(s.mentions, mention{command: c, context: s.heading + " " + context})
	}
}

// prose scans a paragraph: its code spans, and the clauses between them.
func (s *scanner) prose(paragraph, lead string) {
	paragraph = pattern.Get(`(?s)<!--.*?-->|~~.*?~~`).ReplaceAllString(paragraph, " ")
	// A table's header says what its columns hold, and "Don't" may be any of them.
	if header, _, _ := strings.Cut(paragraph, "\n"); strings.HasPrefix(header, "|") && warns(header) {
		return
	}
	context, said, rest := lead+" "+paragraph, "", paragraph
	for rest != "" {
		plain, span := rest, ""
		if at := pattern.Get("`+([^`]+)`+").FindStringSubmatchIndex(rest); at != nil {
			plain, span, rest = rest[:at[0]], rest[at[2]:at[3]], rest[at[1]:]
		} else {
			rest = ""
		}
		said = s.clauses(said, plain, context)
		if span != "" && !forbids(said) && !disowns(rest) {
			s.add(commandsOf(strings.TrimPrefix(strings.ReplaceAll(span, "\n", " "), "$ "), ""), context)
		}
		said += " code "
	}
}

// clauses adds those of some plain text, given what was said before it, and returns what has then been said.
func (s *scanner) clauses(said, plain, context string) string {
	for plain != "" {
		clause, stop := plain, ""
		if at := pattern.Get(`(?:\b|[)*"])[.,;:!](?:\s|$)|\s[-–—]\s|\s&&\s|[|()，。；：]`).FindStringIndex(plain); at != nil {
			clause, stop = plain[:at[0]], plain[at[0]:at[1]]
		}
		plain = plain[len(clause)+len(stop):]
		if words := essential(strings.Fields(strings.ReplaceAll(clause, "**", ""))); !forbids(said+clause) && !warns(clause) && !disowns(plain) {
			s.mentions = append(s.mentions, mention{command: command{words: words}, isProse: true, context: s.heading + " " + context})
		}
		said = lastSentence(said + clause + stop)
	}
	return said
}
