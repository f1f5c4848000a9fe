package jsonl

import (
	"slices"
	"testing"
)

func TestStringsAreTheValuesAtAnyDepth(t *testing.T) {
	got := slices.Collect(Strings(`{"a" : "x\"y\\", "b": [1, {"c": "\u002fw\n"}, ""], "d": "cut`))
	if want := []string{`x"y\`, "/w\n", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
