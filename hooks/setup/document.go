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
	"github.com/retro/retro/internal/words"
)

// Document is JSON text that is changed only by splicing, at offsets that hujson finds.
// After an error every further edit does nothing.
type Document struct {
	text      string
	path      string
	file      string // its name in the record
	originals Originals
	parsed    *hujson.Value
	err       error

	firstKeyWins bool
}

// shape is a kind of container.
type shape struct {
	kind  hujson.Kind
	empty string
	noun  string // a key
}

var (
	object = shape{kind: '{', empty: "{}", noun: "setup.object"}
	list   = shape{kind: '[', empty: "[]", noun: "setup.list"}
)

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

func child(path []string, names ...any) []string {
	path = slices.Clone(path)
	for _, name := range names {
		path = append(path, fmt.Sprint(name))
	}
	return path
}

func pointer(path []string) string { return strings.Join(append([]string{""}, path...), "/") }

// place names a container among the Originals.
func (d *Document) place(path []string) string { return d.file + "#" + pointer(path) }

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

// container returns the object or list at path, creating it if need be.
func (d *Document) container(path []string, want shape) *hujson.Value {
	if d.find(path) == nil && d.err == nil {
		d.addMember(path, json.RawMessage(want.empty))
		d.originals.noteCreated(d.place(path))
	}
	v := d.find(path)
	if v != nil && v.Value.Kind() != want.kind {
		if d.err = words.Error("setup.not", pointer(path), words.Of(want.noun)); len(path) == 0 {
			d.err = words.Error("setup.not-at-top", words.Of(want.noun))
		}
		return nil
	}
	return v
}

// lineUpTo returns what stands before offset on its line.
func (d *Document) lineUpTo(offset int) string {
	return d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
}

func (d *Document) indentAt(offset int) string {
	line := d.lineUpTo(offset)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentUnit is one level of the file's own indentation.
func (d *Document) indentUnit() string {
	if top := spans(d.find(nil)); len(top) > 0 && d.indentAt(top[0].start) != "" {
		return d.indentAt(top[0].start)
	}
	return "  "
}

// addMember gives an object the member that path ends in.
func (d *Document) addMember(path []string, value any) {
	d.appendItem(path[:len(path)-1], object, fmt.Sprintf("%q: ", path[len(path)-1]), value)
}

// addElement puts a value at the end of a list.
func (d *Document) addElement(path []string, value any) { d.appendItem(path, list, "", value) }

func (d *Document) appendItem(path []string, want shape, label string, value any) {
	into := d.container(path, want)
	if into == nil {
		return
	}
	outer, unit := d.indentAt(into.StartOffset), d.indentUnit()
	var item bytes.Buffer
	_ = json.Indent(&item, bytes.TrimSpace(files.JSON(value)), outer+unit, unit) // just encoded
	line := "\n" + outer + unit + label + item.String()
	if items := spans(into); len(items) > 0 {
		end := items[len(items)-1].end
		d.splice(end, end, ","+line)
		return
	}
	d.originals.noteEmpty(d.place(path), d.textOf(into))
	if !strings.Contains(d.textOf(into), "\n") {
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
	if json.Unmarshal([]byte(d.textOf(v)), &old) != nil || !reflect.DeepEqual(old, now) {
		d.splice(v.StartOffset, v.EndOffset, encoded)
	}
}

func (d *Document) set(path []string, value any) {
	if d.find(path) == nil {
		d.addMember(path, value)
	}
	d.replace(path, value)
}

// remove takes out the item at path, and then undoes what retro did to the container that it leaves empty.
func (d *Document) remove(path []string) {
	parent, target := path[:len(path)-1], d.find(path)
	if target == nil {
		return
	}
	items := spans(d.find(parent))
	d.cutItem(items, slices.IndexFunc(items, func(s span) bool { return s.end == target.EndOffset }))
	if len(items) == 1 {
		d.restoreEmptied(parent)
	}
}

// cutItem takes out items[at], with the space before it and one comma. It cuts from the end, so that offsets hold.
func (d *Document) cutItem(items []span, at int) {
	start, end := d.startWithSpace(items[at]), items[at].end
	ownComma, hasOwnComma := d.commaAfter(end)
	if at > 0 {
		// Adding the item put a comma directly before it, and that is the one to take back.
		if comma, _ := d.commaAfter(items[at-1].end); !hasOwnComma || comma == start-1 {
			d.splice(start, end, "")
			d.splice(comma, comma+1, "")
			return
		}
	}
	if hasOwnComma {
		d.splice(ownComma, ownComma+1, "")
	}
	d.splice(start, end, "")
}

// startWithSpace returns where the space before an item begins, unless that space ends a comment.
func (d *Document) startWithSpace(item span) int {
	start := len(strings.TrimRight(d.text[:item.start], " \t\r\n"))
	line := d.lineUpTo(start)
	if endsInComment := strings.Contains(line, "//") && !strings.HasSuffix(line, ","); endsInComment {
		return item.start
	}
	return start
}

func (d *Document) restoreEmptied(path []string) {
	emptied := d.find(path)
	if emptied == nil {
		return
	}
	if original, wasEmpty := d.originals.emptyText(d.place(path)); wasEmpty {
		if onlySpaceDiffers := withoutSpace(d.textOf(emptied)) == withoutSpace(original); onlySpaceDiffers {
			d.splice(emptied.StartOffset, emptied.EndOffset, original)
		}
		return
	}
	// It held only what was retro's. Claude Code may refuse even an empty list, if it does not know the event.
	hasComment := len(withoutSpace(d.textOf(emptied))) > len(object.empty)
	if isTop := len(path) == 0; !isTop && !hasComment && !d.isRepeated(path) {
		d.remove(path)
	}
}

// commaAfter finds the comma that follows a value, past any comments.
func (d *Document) commaAfter(offset int) (comma int, found bool) {
	for rest := d.text[offset:]; ; {
		switch rest = strings.TrimLeft(rest, " \t\r\n"); {
		case strings.HasPrefix(rest, ","):
			return len(d.text) - len(rest), true
		case strings.HasPrefix(rest, "//"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest, "*/")
		default:
			return 0, false
		}
	}
}
