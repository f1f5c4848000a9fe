// Package jsonl streams the lines of a transcript, compressed or not, in bounded memory.
package jsonl

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/transform"

	"github.com/retro/retro/internal/text"
)

// MaxLine is the longest line that is read; a longer one counts as bad.
const MaxLine = 64 << 20

const chunk = 256 << 10

var buffers = sync.Pool{New: func() any { return new([chunk]byte) }}

// Open undoes zstd compression and byte order marks. Call done after reading.
func Open(r io.Reader) (plain io.Reader, done func(), err error) {
	start := make([]byte, 4)
	n, _ := io.ReadFull(r, start)
	r = io.MultiReader(bytes.NewReader(start[:n]), r)
	switch {
	case string(start) == "\x28\xb5\x2f\xfd":
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, nil, err
		}
		return z, z.Close, nil
	case start[0] != '{':
		r = transform.NewReader(r, text.Decoder())
	}
	return r, func() {}, nil
}

// Scan calls visit with each JSON object line until it returns false, and
// returns how many lines were something else. A line is valid only during
// its visit: clone what must outlive it.
func Scan(r io.Reader, visit func(line string) bool) (bad int, err error) {
	pooled := buffers.Get().(*[chunk]byte)
	defer buffers.Put(pooled)
	buf, filled, skipping := pooled[:], 0, false
	for err == nil {
		var n int
		n, err = r.Read(buf[filled:min(len(buf), filled+chunk)])
		start, searched := 0, filled
		for filled += n; start < filled; searched = start {
			end := filled
			if at := bytes.IndexByte(buf[searched:filled], '\n'); at >= 0 {
				end = searched + at
			} else if err == nil {
				break
			}
			line := bytes.TrimSpace(buf[start:end])
			start = min(end+1, filled)
			switch {
			case skipping:
				skipping = false
			case len(line) == 0:
			case line[0] != '{' || line[len(line)-1] != '}':
				bad++
			case !visit(unsafe.String(&line[0], len(line))):
				return bad, nil
			}
		}
		if start > 0 {
			filled = copy(buf, buf[start:filled])
		}
		switch {
		case filled < len(buf):
		case len(buf) < MaxLine:
			buf = append(make([]byte, 0, len(buf)*16), buf...)[:len(buf)*16]
		case skipping:
			filled = 0
		default:
			bad, filled, skipping = bad+1, 0, true
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return bad, err
}

// Text returns a copy of a string, or of the text blocks in a list.
func Text(v gjson.Result) string {
	if !v.IsArray() {
		return strings.Clone(Ends(v.Str))
	}
	var parts []string
	v.ForEach(func(_, block gjson.Result) bool {
		if t := block.Get("text"); t.Exists() {
			parts = append(parts, Ends(t.Str))
		}
		return len(parts) < 64
	})
	return strings.Clone(strings.Join(parts, "\n"))
}

// maxOutput is how much of a tool's output is looked at: half from each end.
const maxOutput = 64 << 10

// Ends drops the middle of an output that is too long to judge, along with
// the words that the cuts would split.
func Ends(s string) string {
	if len(s) <= maxOutput {
		return s
	}
	head, tail := s[:maxOutput/2], s[len(s)-maxOutput/2:]
	return head[:strings.LastIndexAny(head, " \n")+1] + "\n…\n" + tail[max(strings.IndexAny(tail, " \n"), 0):]
}

// String returns a copy of the string at path.
func String(v gjson.Result, path string) string { return strings.Clone(v.Get(path).Str) }

// Millis reads an RFC 3339 time or a count of milliseconds; 0 if v is neither.
func Millis(v gjson.Result) int64 {
	if t, err := time.Parse(time.RFC3339Nano, v.Str); err == nil {
		return t.UnixMilli()
	}
	return max(v.Int(), 0)
}

// maxDepth keeps a recursive check of hostile nesting from overflowing the stack.
const maxDepth = 1 << 20

// Valid reports whether s is one JSON object.
func Valid(s string) bool {
	return strings.HasPrefix(strings.TrimSpace(s), "{") && strings.Count(s, "[")+strings.Count(s, "{") < maxDepth && gjson.Valid(s)
}
