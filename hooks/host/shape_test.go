package host

import (
	"strings"
	"testing"

	"github.com/retro/retro/internal/event"
)

func TestAShapeHoldsNoValue(t *testing.T) {
	for _, c := range []struct {
		tool, arguments string
		want            event.Shape
	}{
		{"Grep", `{"pattern": "a\"b", "-r": true, "head_limit": 3, "globs": ["x"], "env": {"A": "b"}, "path": null}`,
			"Grep pattern:string -r:boolean head_limit:number globs:array env:object path:null"},
		{"vault", `{"sk9f8a7d6f5g4h": "x", "two words": 1, "id": 1}`, "vault id:number"},
		{"read", `{"path": "cut`, "read"},
		{"shell<|channel|>", `{}`, ""},
	} {
		if got := shapeOf(c.tool, c.arguments); got != c.want {
			t.Errorf("%s: got %q", c.arguments, got)
		}
	}
	if many := shapeOf("tool", "{"+strings.Repeat(`"a":1,`, 99)+`"a":1}`); len(many.Parameters()) != maxParameters {
		t.Errorf("kept %d parameters", len(many.Parameters()))
	}
}
