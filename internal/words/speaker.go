package words

import (
	"errors"
	"slices"

	"github.com/retro/retro/internal/text"
)

// Speaker says everything in one language.
type Speaker text.Lang

// Say returns the key's wording, filled in with args.
func (s Speaker) Say(key string, args ...any) string { return Say(text.Lang(s), key, args...) }

// Name returns the wording of a term in a group of keys, or the term itself if there is none.
func (s Speaker) Name(group, term string) string {
	if wording := s.Say(group + "." + term); wording != "" {
		return wording
	}
	return term
}

// Count words a number by the key's ".one" or ".many".
func (s Speaker) Count(key string, n int, more ...any) string {
	args := append([]any{n}, more...)
	if n == 1 {
		return s.Say(key+".one", args...)
	}
	return s.Say(key+".many", args...)
}

// Tell returns a text in the speaker's language.
func (s Speaker) Tell(t Text) string {
	if text.Lang(s) == chinese && t.Zh != "" {
		return t.Zh
	}
	return t.En
}

// Each returns values for fmt, with the texts and errors among them in the speaker's language.
func (s Speaker) Each(args []any) []any {
	if text.Lang(s) != chinese {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Text:
			args[i] = s.Tell(arg)
		case error:
			args[i] = errors.New(s.Tell(From(arg)))
		case Worded:
			args[i] = s.Tell(arg.Wording())
		}
	}
	return args
}
