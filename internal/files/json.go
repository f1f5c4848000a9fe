package files

import (
	"bytes"
	"encoding/json"
	"sync"
)

// renderer is kept for its buffers, since an import renders thousands of files.
type renderer struct {
	*json.Encoder
	out bytes.Buffer
}

var renderers = sync.Pool{New: func() any {
	r := &renderer{}
	r.Encoder = json.NewEncoder(&r.out)
	r.SetEscapeHTML(false)
	r.SetIndent("", "  ")
	return r
}}

// JSON renders v for people to read and diff. v must hold only plain data.
func JSON(v any) []byte {
	r := renderers.Get().(*renderer)
	defer renderers.Put(r)
	r.out.Reset()
	if err := r.Encode(v); err != nil {
		panic(err)
	}
	return bytes.Clone(r.out.Bytes())
}
