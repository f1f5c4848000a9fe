package jsonl

import (
	"strings"

	"github.com/tidwall/gjson"
)

// Raw is a JSON value as it stands in a line. It is valid only as long as the line is.
type Raw string

// Value parses it.
func (r Raw) Value() gjson.Result { return gjson.Parse(string(r)) }

// Text returns a copy of its text.
func (r Raw) Text() string {
	if text, isPlain := r.plainText(); isPlain {
		return text
	}
	return Text(r.Value())
}

// plainText copies a short string that has only one-letter escapes. It goes from one to the next, where gjson goes byte by byte.
func (r Raw) plainText() (text string, isPlain bool) {
	const escapes, meanings = `nt"\r/bf`, "\n\t\"\\\r/\b\f"
	if len(r) < 2 || len(r) > maxOutput || r[0] != '"' {
		return "", false
	}
	rest := string(r[1 : len(r)-1])
	var out strings.Builder
	out.Grow(len(rest))
	for {
		before, after, found := strings.Cut(rest, `\`)
		if out.WriteString(before); !found {
			return out.String(), true
		}
		at := strings.IndexByte(escapes, after[0]) // the cursor ends no string inside an escape
		if at < 0 {
			return "", false
		}
		out.WriteByte(meanings[at])
		rest = after[1:]
	}
}

// Cursor walks a line once. gjson reads a value again for each level that it is nested in, and
// unescapes strings that nobody wants; BenchmarkCursor compares the two.
//
// It only finds where values start and end, and leaves their meaning to gjson.
// Once the line has proved malformed, every call does nothing.
type Cursor struct {
	rest      string
	malformed bool
}

// NewCursor starts on a line.
func NewCursor(line string) Cursor { return Cursor{rest: line} }

// Malformed reports whether the part that was walked is not JSON.
func (c *Cursor) Malformed() bool { return c.malformed }

// Raw passes over the next value and returns it.
func (c *Cursor) Raw() Raw {
	c.skipSpace()
	length, whole := valueLength(c.rest)
	if !whole {
		c.fail()
		return ""
	}
	value := c.rest[:length]
	c.rest = c.rest[length:]
	return Raw(value)
}

// Object calls member for each key of the next value, if that is an object.
// A value that member does not read is passed over. Returning false abandons the line.
func (c *Cursor) Object(member func(key string) (more bool)) {
	c.container('{', '}', func() bool {
		key := c.Raw()
		if !strings.HasPrefix(string(key), `"`) || !c.take(':') {
			c.fail()
			return false
		}
		unread := c.unread()
		if !member(string(key[1 : len(key)-1])) {
			return false
		}
		if c.unread() == unread {
			c.Raw()
		}
		return true
	})
}

// Array calls element for each element of the next value, and reports whether that was a list.
// An element that it does not read is passed over.
func (c *Cursor) Array(element func()) (wasList bool) {
	return c.container('[', ']', func() bool {
		unread := c.unread()
		if element(); c.unread() == unread {
			c.Raw()
		}
		return true
	})
}

func (c *Cursor) container(opening, closing byte, item func() (more bool)) (opened bool) {
	if !c.take(opening) {
		return false
	}
	if c.take(closing) {
		return true
	}
	for item() && !c.take(closing) {
		if !c.take(',') {
			c.fail()
			break
		}
	}
	return true
}

func (c *Cursor) fail() { c.rest, c.malformed = "", true }

func (c *Cursor) skipSpace() {
	for c.rest != "" && c.rest[0] <= ' ' {
		c.rest = c.rest[1:]
	}
}

// unread counts the bytes from the next token on.
func (c *Cursor) unread() int {
	c.skipSpace()
	return len(c.rest)
}

// take passes over the next token, if it is that one.
func (c *Cursor) take(token byte) bool {
	if c.unread() == 0 || c.rest[0] != token {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// valueLength measures the value that s starts with.
func valueLength(s string) (length int, whole bool) {
	switch {
	case s == "":
		return 0, false
	case s[0] == '"':
		return stringLength(s)
	case s[0] == '{' || s[0] == '[':
		return containerLength(s)
	}
	for length < len(s) && s[length] > ' ' && s[length] != ',' && s[length] != '}' && s[length] != ']' {
		length++
	}
	return length, length > 0
}

func stringLength(s string) (length int, whole bool) {
	for length = 1; ; {
		quote := strings.IndexByte(s[length:], '"')
		if quote < 0 {
			return 0, false
		}
		length += quote + 1
		backslashes := 0
		for s[length-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return length, true
		}
	}
}

func containerLength(s string) (length int, whole bool) {
	for depth := 0; length < len(s); length++ {
		switch s[length] {
		case '"':
			quoted, closed := stringLength(s[length:])
			if !closed {
				return 0, false
			}
			length += quoted - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return length + 1, true
			}
		}
	}
	return 0, false
}
