package history

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"slices"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/jsonl"
)

// open returns the transcript as plain JSON lines. Call done after reading.
func (f *File) open(ctx context.Context) (lines io.Reader, done func(), err error) {
	if f.archive != nil {
		content, err := f.archive.take(ctx, f.session)
		return oneLine{bytes.NewReader(content)}, func() {}, err
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, nil, err
	}
	plain, release, err := jsonl.Open(file)
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	const headBytes = 64
	buffered := bufio.NewReaderSize(plain, headBytes) // longer reads pass it by
	head, _ := buffered.Peek(headBytes)
	if lines = buffered; slices.ContainsFunc(formats(), func(f host.Format) bool { return f.IsDocument != nil && f.IsDocument(head) }) {
		lines = oneLine{buffered}
	}
	return lines, func() { release(); _ = file.Close() }, nil
}

// oneLine joins the lines of a JSON document, none of whose strings can hold a line break.
type oneLine struct{ io.Reader }

func (r oneLine) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, b := range p[:n] {
		if b == '\n' {
			p[i] = ' '
		}
	}
	return n, err
}
