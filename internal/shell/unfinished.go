package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unfinished returns the rest of source from the token that a shell would read further lines for:
// an operator, a quote, a heredoc or a keyword. It is empty for source that is whole, or that no line could mend.
func Unfinished(source string) string {
	if len(source) > maxLine || strings.Count(source, "(")+strings.Count(source, "{") >= maxLineBrackets {
		return ""
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	from := func(at syntax.Pos) string { return source[min(int(at.Offset()), len(source)):] }
	file, err := parser.Parse(strings.NewReader(source+"\n"), "")
	if failed := (syntax.ParseError{}); errors.As(err, &failed) && failed.Incomplete {
		return from(failed.Pos)
	} else if err != nil {
		return ""
	}
	for node := range syntax.Preorder(file) { // the parser lets the end of the text close a heredoc
		if r, is := node.(*syntax.Redirect); is && (r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc) && !r.ClosePos.IsValid() {
			return from(r.OpPos)
		}
	}
	return ""
}
