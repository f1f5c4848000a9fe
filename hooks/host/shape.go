package host

import (
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/jsonl"
)

const (
	maxParameters    = 16
	maxParameterName = 32
)

// shapeOf lists the names and types of a call's arguments, which are a JSON object.
func shapeOf(tool, arguments string) event.Shape {
	if !event.IsToolName(tool) {
		return ""
	}
	shape, parameters := append(make([]byte, 0, 128), tool...), 0
	cursor := jsonl.NewCursor(arguments)
	cursor.Object(func(name string) bool {
		if value := cursor.Raw(); value != "" && isParameterName(name) {
			shape = append(append(append(append(shape, ' '), name...), ':'), typeOf(value)...)
			parameters++
		}
		return parameters < maxParameters
	})
	return event.Shape(shape)
}

// isParameterName leaves out names with digits, so that a key which is really a token is never kept.
func isParameterName(name string) bool {
	isOdd := func(r rune) bool { return !event.IsNameLetter(r) }
	return name != "" && len(name) <= maxParameterName && !strings.ContainsFunc(name, isOdd)
}

func typeOf(value jsonl.Raw) string {
	switch value[0] {
	case '"':
		return "string"
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	}
	return "number"
}
