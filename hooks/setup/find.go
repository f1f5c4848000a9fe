package setup

import (
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/retro/retro/internal/words"
)

// This file reads a Document.

func (d *Document) textOf(v *hujson.Value) string { return d.text[v.StartOffset:v.EndOffset] }

func (d *Document) find(path []string) *hujson.Value {
	if d.parsed == nil && d.err == nil {
		parsed, err := hujson.Parse([]byte(d.text))
		if err != nil {
			d.err = words.Error("setup.not-valid-json", strings.TrimPrefix(err.Error(), "hujson: "))
		}
		d.parsed = &parsed
	}
	if d.err != nil {
		return nil
	}
	v := d.parsed
	for _, name := range path {
		switch matches := itemsNamed(v, name); {
		case len(matches) == 0:
			return nil
		case d.firstKeyWins:
			v = matches[0]
		default: // as for the hosts' own parsers
			v = matches[len(matches)-1]
		}
	}
	return v
}

func nameOf(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }

// itemsNamed returns an object's members of that name, or a list's element of that index.
func itemsNamed(container *hujson.Value, name string) (matches []*hujson.Value) {
	switch v := container.Value.(type) {
	case *hujson.Object:
		for i, m := range v.Members {
			if nameOf(m) == name {
				matches = append(matches, &v.Members[i].Value)
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(v.Elements) {
			matches = append(matches, &v.Elements[i])
		}
	}
	return matches
}

func (d *Document) isRepeated(path []string) bool {
	parent := d.find(path[:len(path)-1])
	return parent != nil && len(itemsNamed(parent, path[len(path)-1])) > 1
}

// names lists the keys of the object at path, repeated ones too.
func (d *Document) names(path []string) (names []string) {
	if v := d.find(path); v != nil && v.Value.Kind() == object.kind {
		for _, m := range v.Value.(*hujson.Object).Members {
			names = append(names, nameOf(m))
		}
	}
	return names
}

// Keys lists the top-level keys, repeated ones too.
func (d *Document) Keys() []string { return d.names(nil) }

func (d *Document) count(path []string) int { return len(spans(d.find(path))) }

func (d *Document) stringAt(path []string) string {
	if v := d.find(path); v != nil && v.Value.Kind() == '"' {
		return v.Value.(hujson.Literal).String()
	}
	return ""
}

// standardAt returns the value at path as plain JSON, or "".
func (d *Document) standardAt(path []string) string {
	v := d.find(path)
	if v == nil {
		return ""
	}
	standard, _ := hujson.Standardize([]byte(d.textOf(v))) // it has been parsed
	return string(standard)
}

// IsTrue reports whether a top-level key is true.
func (d *Document) IsTrue(key string) bool {
	v := d.find([]string{key})
	return v != nil && v.Value.Kind() == 't'
}

// NeedsPlainJSON notes a conflict if the file has what that host's parser refuses.
func (d *Document) NeedsPlainJSON(p *Plan, title string) {
	if top := d.find(nil); top != nil && !p.Remove && !top.IsStandard() {
		p.Conflict(words.Of("setup.ignores-all-because-comment", title, d.path), "")
	}
}
