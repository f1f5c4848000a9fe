package words

import (
	"errors"
	"fmt"
	"strings"
)

// Worded is a value, such as an error, that can be told in any language.
type Worded interface{ Wording() Text }

type keyed struct {
	key  string
	args []any
}

// Error is fmt.Errorf with a key in place of the format. It reads no catalogue until it is looked at.
func Error(key string, args ...any) error { return &keyed{key, args} }

func (e *keyed) Wording() Text { return Of(e.key, e.args...) }
func (e *keyed) Error() string { return Say(english, e.key, e.args...) }

// Unwrap returns what the wording takes with %w, so an error given to %v stays hidden, as with fmt.Errorf.
func (e *keyed) Unwrap() error {
	if len(e.args) == 0 {
		return nil
	}
	formatted := fmt.Errorf(wordingOf(english, e.key), e.args...)
	if _, wrapsSeveral := formatted.(interface{ Unwrap() []error }); wrapsSeveral {
		return formatted
	}
	return errors.Unwrap(formatted)
}

// Err makes an error of the text.
func (t Text) Err() error { return Error("common.whole", t) }

// From returns an error's text. What others worded, such as the system or git, stays as it is around the errors that it wraps.
func From(err error) Text {
	var causes []error
	switch err := err.(type) { //nolint:errorlint // each layer is worded in turn
	case nil:
		return Text{}
	case Worded:
		return err.Wording()
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	}
	return inEach(func(s Speaker) string {
		told, rest := "", err.Error()
		for _, cause := range causes {
			inner := From(cause)
			if before, after, found := strings.Cut(rest, inner.En); found {
				told, rest = told+before+s.Tell(inner), after
			}
		}
		return told + rest
	})
}
