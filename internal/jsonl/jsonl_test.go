package jsonl

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
)

func scan(t *testing.T, data []byte) (lines []string, bad int, err error) {
	plain, done, err := Open(iotest.HalfReader(bytes.NewReader(data)))
	if err != nil {
		t.Fatal(err)
	}
	defer done()
	bad, err = Scan(plain, func(line string) bool { lines = append(lines, strings.Clone(line)); return true })
	return lines, bad, err
}

func TestScanReadsLinesHoweverTheyAreSaved(t *testing.T) {
	long := `{"a":"` + strings.Repeat("x", 3*chunk) + `"}`
	lines, bad, err := scan(t, []byte("\xef\xbb\xbf{}\r\n\r\nnonsense\n"+long+"\n{\"cut\":\n{\"last\":1}"))
	if !slices.Equal(lines, []string{"{}", long, `{"last":1}`}) || bad != 2 || err != nil {
		t.Errorf("got %d lines, %d bad, %v", len(lines), bad, err)
	}
}

func TestACutOffFrameKeepsTheFramesBeforeIt(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	frames := encoder.EncodeAll([]byte("{\"b\":2}\n"), encoder.EncodeAll([]byte("{\"a\":1}\n"), nil))
	if lines, _, err := scan(t, frames[:len(frames)-7]); !slices.Equal(lines, []string{`{"a":1}`}) || err == nil {
		t.Errorf("got %q, %v", lines, err)
	}
}
