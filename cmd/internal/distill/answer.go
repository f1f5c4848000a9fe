package distill

import (
	"bytes"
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

// list also takes one string, as models write for a list of one.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = slices.Collect(strings.Lines(one))
	return nil
}

// ParseAnswer finds the lessons in an answer, which may be wrapped in prose or a code fence.
// Of several objects the last with any lessons counts, since a model may think aloud first.
func ParseAnswer(answer []byte) ([]Lesson, error) {
	if len(answer) > MaxAnswer {
		return nil, ErrTooLong
	}
	answer = text.Decode(answer)
	if len(bytes.TrimSpace(answer)) == 0 {
		return nil, errors.New("it is empty")
	}
	found, err := lastLessons(answer)
	if bare := bareList(answer); err != nil && bare != nil {
		found, err = bare, nil
	}
	if err != nil {
		return nil, err
	} else if len(found) > MaxLessons {
		return nil, fmt.Errorf("it has %d lessons, and the limit is %d", len(found), MaxLessons)
	}
	lessons := make([]Lesson, len(found))
	for i, raw := range found {
		var wrongType *json.UnmarshalTypeError
		if errors.As(json.Unmarshal(raw, &lessons[i]), &wrongType) {
			lessons[i].fault = strings.TrimSpace("it has a value of the wrong type " + wrongType.Field)
		}
	}
	return lessons, nil
}

// bareList reads an answer that is a list of lessons with no object around it.
func bareList(answer []byte) (found []json.RawMessage) {
	at := pattern.Get(`(?m)^\s*\[\s*\{`).FindIndex(answer)
	if at == nil || json.NewDecoder(bytes.NewReader(answer[at[0]:])).Decode(&found) != nil {
		return nil
	}
	return found
}

func lastLessons(answer []byte) (found []json.RawMessage, err error) {
	const mostTries = 200 // each may read to the end
	err = fmt.Errorf(`it holds no JSON object with a list of "lessons", and begins %q`, text.Cut(text.OneLine(redact.Text(string(answer[:min(len(answer), redactionMargin)]))), 80))
	readTo, tries := 0, 0
	for _, at := range pattern.Get(`\{\s*"`).FindAllStringIndex(string(answer), -1) {
		if at[0] < readTo {
			continue
		}
		var object struct{ Lessons []json.RawMessage }
		decoder := json.NewDecoder(bytes.NewReader(answer[at[0]:]))
		fault := decoder.Decode(&object)
		opensAnswer := pattern.Get(`^\{\s*"lessons"`).MatchString(string(answer[at[0]:min(len(answer), at[1]+10)]))
		switch {
		case fault != nil && opensAnswer && len(found) == 0:
			err = fmt.Errorf("its JSON is not valid: %w", fault)
		case fault == nil && object.Lessons != nil && (len(object.Lessons) > 0 || len(found) == 0):
			found, err = object.Lessons, nil
		}
		if readTo = at[0] + int(decoder.InputOffset()); fault != nil {
			if tries++; tries == mostTries {
				break
			}
		}
	}
	return found, err
}
