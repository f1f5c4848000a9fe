package jsonl

import (
	"bytes"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Raw is a JSON value as it stands in a line. It is valid only as long as the line is.
type Raw string

// Value parses it.
func (r Raw) Value() gjson.Result { return gjson.Parse(string(r)) }

// Text returns a copy of its text.
func (r Raw) Text() string { return Text(r.Value()) }

// Cursor walks a line once, where looking up each field would read it again and again.
// After an error every call does nothing.
type Cursor struct {
	decoder jsontext.Decoder
	input   bytes.Buffer
	line    string
	err     error
}

// Reset starts on a line.
func (c *Cursor) Reset(line string) *Cursor {
	// The decoder reads a bytes.Buffer in place, and does not write to it.
	c.input, c.line, c.err = *bytes.NewBuffer(unsafe.Slice(unsafe.StringData(line), len(line))), line, nil
	c.decoder.Reset(&c.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return c
}

// Err returns the first error.
func (c *Cursor) Err() error { return c.err }

// Raw passes over the next value and returns it.
func (c *Cursor) Raw() Raw {
	if c.err != nil {
		return ""
	}
	var value jsontext.Value
	value, c.err = c.decoder.ReadValue()
	end := int(c.decoder.InputOffset())
	return Raw(c.line[end-len(value) : end])
}

// each calls item until the container that opens with open has ended. It reports whether one was next.
func (c *Cursor) each(open, end jsontext.Kind, item func() bool) bool {
	if c.err != nil || c.decoder.PeekKind() != open {
		return false
	}
	for _, c.err = c.decoder.ReadToken(); c.err == nil && c.decoder.PeekKind() != end; {
		if !item() {
			return true
		}
	}
	if c.err == nil {
		_, c.err = c.decoder.ReadToken()
	}
	return true
}

// skipUnless passes over the next value, unless read reads it.
func (c *Cursor) skipUnless(read func() bool) bool {
	at := c.decoder.InputOffset()
	more := read()
	if more && c.decoder.InputOffset() == at {
		c.Raw()
	}
	return more
}

// Object calls member for each key of the next value, if that is an object. Returning false abandons the line.
func (c *Cursor) Object(member func(key string) bool) {
	c.each('{', '}', func() bool {
		key := c.Raw()
		return c.err == nil && c.skipUnless(func() bool { return member(string(key[1 : len(key)-1])) })
	})
}

// Array calls element for each element of the next value, and reports whether that was a list.
func (c *Cursor) Array(element func()) bool {
	return c.each('[', ']', func() bool { return c.skipUnless(func() bool { element(); return true }) })
}
