package files

import (
	"bytes"
	"encoding/json"
)

// JSON renders v for people to read and diff. v must hold only plain data.
func JSON(v any) []byte {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return out.Bytes()
}
