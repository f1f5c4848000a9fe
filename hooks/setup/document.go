package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/retro/retro/internal/files"
)

// Document is JSON text that is changed only by splicing, at offsets that hujson finds.
// After an error every further edit does nothing.
type Document struct {
	text   string
	file   string
	before map[string]string
	parsed *hujson.Value
	err    error
}

func child(path []string, names ...any) []string {
	path = slices.Clone(path)
	for _, name := range names {
		path = append(path, fmt.Sprint(name))
	}
	return path
}

func pointer(path []string) string { return strings.Join(append([]string{""}, path...), "/") }

func (d *Document) find(path []string) *hujson.Value {
	if d.parsed == nil && d.err == nil {
		parsed, err := hujson.Parse([]byte(d.text))
		if err != nil {
			d.err = fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
		}
		d.parsed = &parsed
	}
	if d.err != nil {
		return nil
	}
	return d.parsed.Find(pointer(path))
}

func (d *Document) splice(from, to int, with string) {
	if strings.Contains(d.text, "\r\n") {
		with = strings.ReplaceAll(strings.ReplaceAll(with, "\r\n", "\n"), "\n", "\r\n")
	}
	d.text, d.parsed = d.text[:from]+with+d.text[to:], nil
}

// span is where a member or element starts and ends.
type span struct{ start, end int }

func spans(container *hujson.Value) (items []span) {
	if container == nil {
		return nil
	}
	switch v := container.Value.(type) {
	case *hujson.Object:
		for _, m := range v.Members {
			items = append(items, span{m.Name.StartOffset, m.Value.EndOffset})
		}
	case *hujson.Array:
		for _, e := range v.Elements {
			items = append(items, span{e.StartOffset, e.EndOffset})
		}
	}
	return items
}

func (d *Document) count(path []string) int { return len(spans(d.find(path))) }

func (d *Document) stringAt(path []string) string {
	if v := d.find(path); v != nil && v.Value.Kind() == '"' {
		return v.Value.(hujson.Literal).String()
	}
	return ""
}

// IsTrue reports whether a top-level key is true.
func (d *Document) IsTrue(key string) bool {
	v := d.find([]string{key})
	return v != nil && v.Value.Kind() == 't'
}

// container returns the object or list at path, creating it if need be.
func (d *Document) container(path []string, kind hujson.Kind) *hujson.Value {
	if d.find(path) == nil && d.err == nil {
		d.insert(path[:len(path)-1], '{', path[len(path)-1], json.RawMessage(map[hujson.Kind]string{'{': "{}", '[': "[]"}[kind]))
		d.before[d.file+"#"+pointer(path)] = ""
	}
	v := d.find(path)
	if v != nil && v.Value.Kind() != kind {
		d.err = fmt.Errorf("%q is not %s", pointer(path), map[hujson.Kind]string{'{': "an object", '[': "a list"}[kind])
		return nil
	}
	return v
}

func (d *Document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// insert appends a value to a list, or a member to an object, indented as the file is.
func (d *Document) insert(path []string, kind hujson.Kind, name string, value any) {
	into := d.container(path, kind)
	if into == nil {
		return
	}
	unit := "  "
	if top := spans(d.find(nil)); len(top) > 0 && d.indentAt(top[0].start) != "" {
		unit = d.indentAt(top[0].start)
	}
	outer := d.indentAt(into.StartOffset)
	var item bytes.Buffer
	if kind == '{' {
		fmt.Fprintf(&item, "%q: ", name)
	}
	_ = json.Indent(&item, bytes.TrimSpace(files.JSON(value)), outer+unit, unit) // just encoded
	line := "\n" + outer + unit + item.String()
	if items := spans(into); len(items) > 0 {
		d.splice(items[len(items)-1].end, items[len(items)-1].end, ","+line)
		return
	}
	key, was := d.file+"#"+pointer(path), d.text[into.StartOffset:into.EndOffset]
	if _, known := d.before[key]; !known {
		d.before[key] = was
	}
	if !strings.Contains(was, "\n") {
		line += "\n" + outer
	}
	d.splice(into.StartOffset+1, into.StartOffset+1, line)
}

// Inline returns value as JSON on one line.
func Inline(value any) string {
	var out bytes.Buffer
	_ = json.Compact(&out, files.JSON(value)) // just encoded
	return out.String()
}

// replace sets the value at path, unless it already means the same.
func (d *Document) replace(path []string, value any) {
	v := d.find(path)
	if v == nil {
		return
	}
	encoded := Inline(value)
	var old, now any
	_ = json.Unmarshal([]byte(encoded), &now)
	if json.Unmarshal([]byte(d.text[v.StartOffset:v.EndOffset]), &old) != nil || !reflect.DeepEqual(old, now) {
		d.splice(v.StartOffset, v.EndOffset, encoded)
	}
}

// remove takes out the item at path with one comma, and then each container that retro made for it.
func (d *Document) remove(path []string) {
	parent, target := path[:len(path)-1], d.find(path)
	items := spans(d.find(parent))
	at := slices.IndexFunc(items, func(s span) bool { return target != nil && s.end == target.EndOffset })
	if at < 0 {
		return
	}
	item := items[at]
	start := len(strings.TrimRight(d.text[:item.start], " \t\r\n"))
	if lastLine := d.text[strings.LastIndexByte(d.text[:start], '\n')+1 : start]; strings.Contains(lastLine, "//") && !strings.HasSuffix(lastLine, ",") {
		start = item.start // the line end closes a comment
	}
	if comma := d.commaAfter(item.end); at > 0 && (comma < 0 || d.commaAfter(items[at-1].end) == start-1) {
		comma = d.commaAfter(items[at-1].end)
		d.splice(start, item.end, "")
		d.splice(comma, comma+1, "")
	} else {
		if comma >= 0 {
			d.splice(comma, comma+1, "")
		}
		d.splice(start, item.end, "")
	}
	was, filled := d.before[d.file+"#"+pointer(parent)]
	if empty := d.find(parent); len(items) > 1 || empty == nil {
		return
	} else if was != "" && strings.Join(strings.Fields(d.text[empty.StartOffset:empty.EndOffset]), "") == strings.Join(strings.Fields(was), "") {
		d.splice(empty.StartOffset, empty.EndOffset, was)
	} else if was == "" && len(parent) > 0 && (filled || len(d.before) == 0) {
		d.remove(parent)
	}
}

// commaAfter returns the offset of the comma that follows a value, past any comments, or -1.
func (d *Document) commaAfter(offset int) int {
	for rest := d.text[offset:]; ; {
		switch rest = strings.TrimLeft(rest, " \t\r\n"); {
		case strings.HasPrefix(rest, ","):
			return len(d.text) - len(rest)
		case strings.HasPrefix(rest, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest, "*/")
		default:
			return -1
		}
	}
}
