package distill

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
)

// The limits of an answer.
const (
	MaxAnswer  = 1 << 20
	MaxLessons = 100
)

// ErrTooLong is an answer past MaxAnswer.
var ErrTooLong = fmt.Errorf("it is longer than the limit of %d MB", MaxAnswer>>20)

// Lesson is one lesson as a model wrote it.
type Lesson struct {
	Name     string `json:"name"`
	Text     string `json:"text"`
	When     list   `json:"when"`
	Then     string `json:"then"`
	Evidence list   `json:"evidence"`
	Replaces string `json:"replaces"`

	fault string // why it could not be read
}

// list also takes one value, as models write for a list of one, and numbers, as they write for ids.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*l = slices.Collect(strings.Lines(one))
		return nil
	}
	var values []json.RawMessage
	if json.Unmarshal(data, &values) != nil {
		values = []json.RawMessage{data}
	}
	*l = make(list, len(values))
	for i, value := range values {
		if number := 0; json.Unmarshal(value, &number) == nil && number > 0 {
			(*l)[i] = evidenceID(number)
		} else if err := json.Unmarshal(value, &(*l)[i]); err != nil {
			return err
		}
	}
	return nil
}

// ParseAnswer finds the lessons in an answer, which may be wrapped in prose or code fences, and may come in several parts.
// One that has lessons, but none that can be read, is a bad answer.
func ParseAnswer(answer []byte) ([]Lesson, error) {
	if len(answer) > MaxAnswer {
		return nil, ErrTooLong
	}
	said := pattern.Get(`(?s)^\s*<think(?:ing)?>.*?</think(?:ing)?>`).ReplaceAllString(string(text.Decode(answer)), "")
	if strings.TrimSpace(said) == "" {
		return nil, errors.New("it is empty")
	}
	if isEmptyList := !strings.Contains(said, "{") && pattern.Get(`(?m)^\W*\[\s*\]\W*$`).MatchString(said); isEmptyList {
		return nil, nil
	}
	lessons, err := lessonsIn(said)
	if err != nil {
		return nil, err
	} else if len(lessons) > 0 && !slices.ContainsFunc(lessons, func(l Lesson) bool { return malformed(l) == "" }) {
		return nil, fmt.Errorf("none of its lessons can be read; as for the first, %s", malformed(lessons[0]))
	}
	return lessons, nil
}

// lessonsIn joins every list of lessons, bare or in its object. A broken one counts unless a later one is sound, as when a model corrects itself.
func lessonsIn(answer string) (lessons []Lesson, err error) {
	const mostTries = 200 // each may read to the end
	err = fmt.Errorf(`it holds no JSON object with a list of "lessons", and begins %q`, text.Cut(text.OneLine(redact.Text(answer[:min(len(answer), redactionMargin)])), 80))
	readTo, tries := 0, 0
	for _, at := range pattern.Get(`\{\s*"|(?m)^[ \t]*\[\s*\{`).FindAllStringIndex(answer, -1) {
		if at[0] < readTo {
			continue
		}
		rest := answer[at[0]:]
		part, length, fault := decodePart(rest)
		if count := len(lessons) + len(part); count > MaxLessons {
			return nil, fmt.Errorf("it has %d lessons, and the limit is %d", count, MaxLessons)
		}
		opensAnswer := pattern.Get(`^\{\s*"lessons"`).MatchString(rest[:min(len(rest), at[1]-at[0]+10)])
		switch {
		case fault != nil && opensAnswer:
			err = fmt.Errorf("its JSON is not valid: %w", fault)
		case fault == nil && part != nil && !isBlankForm(part):
			lessons, err = append(lessons, part...), nil
		}
		if readTo = at[0] + length; fault != nil {
			if tries++; tries == mostTries {
				break
			}
		}
	}
	return lessons, err
}

// decodePart reads the JSON value that opens s. It returns nil lessons for an object that has no list of them.
func decodePart(s string) (lessons []Lesson, length int, err error) {
	var object struct{ Lessons []json.RawMessage }
	decoder := json.NewDecoder(strings.NewReader(s))
	if s[0] == '{' {
		err = decoder.Decode(&object)
	} else {
		err = decoder.Decode(&object.Lessons)
	}
	if err == nil && object.Lessons != nil {
		lessons = make([]Lesson, len(object.Lessons))
	}
	for i := range lessons {
		var wrongType *json.UnmarshalTypeError
		if errors.As(json.Unmarshal(object.Lessons[i], &lessons[i]), &wrongType) {
			lessons[i].fault = strings.TrimSpace("it has a value of the wrong type " + wrongType.Field)
		}
	}
	return lessons, int(decoder.InputOffset()), err
}

// isBlankForm reports whether lessons have no words, like the example in a request that was echoed.
func isBlankForm(lessons []Lesson) bool {
	return len(lessons) > 0 && !slices.ContainsFunc(lessons, func(l Lesson) bool { return l.fault != "" || hasWord(l.Text) })
}
