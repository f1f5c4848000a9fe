package words

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/retro/retro/internal/text"
)

// Text is something to tell a reader whose language is not known yet. Printed, or as JSON, it is English.
type Text struct {
	En string
	Zh string // "" if it is the same
}

// Both pairs two wordings of one thing.
func Both(en, zh string) Text {
	if zh == en {
		return Plain(en)
	}
	return Text{en, zh}
}

func inEach(word func(Speaker) string) Text {
	return Both(word(Speaker(english)), word(Speaker(chinese)))
}

// Of words a key. It reads the catalogues, so it has no place in a package's variables.
func Of(key string, args ...any) Text {
	return inEach(func(s Speaker) string { return s.Say(key, args...) })
}

// Plain is text that retro did not word, such as a name or a person's reason.
func Plain(s string) Text { return Text{En: s} }

// Format lays values out by a format that has no words of its own.
func Format(format string, args ...any) Text {
	return inEach(func(s Speaker) string { return fmt.Sprintf(format, s.Each(args)...) })
}

// Count words a number of things, such as "3 skills".
func Count(n int, noun string, more ...any) Text {
	return inEach(func(s Speaker) string { return s.Count("count."+noun, n, more...) })
}

// Term words a value of an enumeration, which is its own English.
func Term[T ~string](group string, term T) Text {
	return Both(string(term), Speaker(chinese).Name(group, string(term)))
}

// Join puts a separator between texts.
func Join(texts []Text, separator Text) Text {
	return inEach(func(s Speaker) string {
		parts := make([]string, len(texts))
		for i, t := range texts {
			parts[i] = s.Tell(t)
		}
		return strings.Join(parts, s.Tell(separator))
	})
}

// Clauses joins texts with semicolons.
func Clauses(texts ...Text) Text {
	if len(texts) == 0 {
		return Text{}
	}
	return Join(texts, Of("common.semicolon"))
}

// Labelled is "label: detail".
func Labelled(label, detail any) Text { return Of("common.labelled", label, detail) }

// Suggest returns `; did you mean "x"?` for the candidate nearest to a mistyped word, or nothing if none is near.
func Suggest(word string, candidates []string) Text {
	if nearest := text.Nearest(word, candidates); nearest != "" {
		return Of("common.did-you-mean", nearest)
	}
	return Text{}
}

// Map changes the text alike in each language.
func (t Text) Map(change func(string) string) Text {
	return inEach(func(s Speaker) string { return change(s.Tell(t)) })
}

// Then appends a text.
func (t Text) Then(more Text) Text { return Format("%s%s", t, more) }

// InOneLine turns an error's hints into clauses.
func (t Text) InOneLine() Text {
	return inEach(func(s Speaker) string { return strings.ReplaceAll(s.Tell(t), "\n", s.Say("common.semicolon")) })
}

// If returns the text, or nothing if the condition does not hold.
func (t Text) If(condition bool) Text {
	if !condition {
		return Text{}
	}
	return t
}

// IsZero reports whether there is nothing to tell.
func (t Text) IsZero() bool { return t == Text{} }

func (t Text) String() string { return t.En }

// MarshalText makes the text a JSON string, in English.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.En), nil }

// UnmarshalJSON reads what MarshalText wrote.
func (t *Text) UnmarshalJSON(data []byte) error {
	*t = Text{}
	return json.Unmarshal(data, &t.En)
}
