package jsonl

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// rebuild walks every value, and decodes only the leaves.
func rebuild(t *testing.T, c *Cursor) any {
	switch c.skipSpace(); {
	case strings.HasPrefix(c.rest, "{"):
		members := map[string]any{}
		c.Object(func(key string) bool {
			if err := json.Unmarshal([]byte(`"`+key+`"`), &key); err != nil {
				t.Fatal(err)
			}
			members[key] = rebuild(t, c)
			return true
		})
		return members
	case strings.HasPrefix(c.rest, "["):
		elements := []any{}
		c.Array(func() { elements = append(elements, rebuild(t, c)) })
		return elements
	}
	var leaf any
	raw := c.Raw()
	if err := json.Unmarshal([]byte(raw), &leaf); err != nil {
		t.Fatal(err)
	}
	if got, want := raw.Text(), Text(raw.Value()); got != want {
		t.Errorf("the text of %s is %q, want %q", raw, got, want)
	}
	return leaf
}

func FuzzCursorAgreesWithTheStandardLibrary(f *testing.F) {
	for _, line := range []string{`{}`, ` { "a" : [ 1 , {"b":null} , [] ] , "c\"" : "\\" } `, `{"a":"}]\\\"","b":-1.5e3}`, `["\n\t\r\/\b\f","\n\u00e9",""]`, `{"a":[1,`, `{"a" 1}`} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		skipping := NewCursor(line)
		skipping.Object(func(string) bool { return true })
		var want any
		if json.Unmarshal([]byte(line), &want) != nil {
			return
		}
		reading := NewCursor(line)
		if got := rebuild(t, &reading); !reflect.DeepEqual(got, want) || reading.Malformed() || skipping.Malformed() {
			t.Errorf("%s became %v", line, got)
		}
	})
}

func TestCursorNoticesABrokenLine(t *testing.T) {
	for _, line := range []string{`{"a":"cut}`, `{"a":{"b":1}`, `{"a" 1}`, `{a:1}`, `{"a":1 "b":2}`, `{"a":}`, `{"a":["x}`, `{"a":1,}`} {
		c := NewCursor(line)
		if c.Object(func(string) bool { return true }); !c.Malformed() {
			t.Errorf("%s passed", line)
		}
	}
}

func cursorBlocks(line string) (ids int) {
	c := NewCursor(line)
	block := func(key string) bool {
		if key == "id" || key == "tool_use_id" {
			ids++
		}
		return true
	}
	c.Object(func(key string) bool {
		if key == "message" {
			c.Object(func(key string) bool {
				if key == "content" {
					c.Array(func() { c.Object(block) })
				}
				return true
			})
		}
		return key != "toolUseResult"
	})
	return ids
}

func gjsonBlocks(line string) (ids int) {
	block := func(key, _ gjson.Result) bool {
		if key.Str == "id" || key.Str == "tool_use_id" {
			ids++
		}
		return true
	}
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		if key.Str == "message" {
			value.Get("content").ForEach(func(_, element gjson.Result) bool {
				element.ForEach(block)
				return true
			})
		}
		return key.Str != "toolUseResult"
	})
	return ids
}

// BenchmarkCursor visits the fields that an import needs, in real Claude Code transcripts.
func BenchmarkCursor(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("RETRO_DATA"), "data", "full-transcripts", "claude", "*"))
	if len(paths) == 0 {
		b.Skip("needs the evaluation data: set RETRO_DATA")
	}
	var all strings.Builder
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		all.Write(data)
	}
	lines := strings.Split(all.String(), "\n")
	for name, visit := range map[string]func(string) int{"cursor": cursorBlocks, "gjson": gjsonBlocks} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(all.Len()))
			ids := 0
			for b.Loop() {
				for _, line := range lines {
					ids += visit(line)
				}
			}
			b.ReportMetric(float64(ids/b.N), "blocks")
		})
	}
}
