package jsonl

import (
	"io"
	"os"
	"strings"
)

// Tail reads a log that is still being written. It returns the whole lines in the last limit bytes,
// or past from if that is less, and where they end. A log that cannot be read has none.
func Tail(path string, from, limit int64) (lines string, end int64) {
	f, err := os.Open(path)
	if err != nil {
		return "", from
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return "", from
	}
	start := min(max(from, info.Size()-limit), info.Size())
	buf := make([]byte, info.Size()-start)
	n, _ := io.ReadFull(io.NewSectionReader(f, start, int64(len(buf))), buf)
	lines = string(buf[:n])
	lines = lines[:strings.LastIndexByte(lines, '\n')+1] // a line may be half written
	return lines, start + int64(len(lines))
}

// MaxSweep is how much of a live log a hook reads at most.
const MaxSweep = 8 << 20
