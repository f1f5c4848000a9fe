package guide

import (
	"encoding/json"
	"path/filepath"

	"github.com/retro/retro/internal/files"
)

// Files answers for the files of the checkout in a folder. The zero value has none.
type Files struct{ Dir string }

// Has reports whether a file, named from the top, is there.
func (f Files) Has(file string) bool { return f.Dir != "" && files.Exists(filepath.Join(f.Dir, file)) }

// Declares reports whether a package.json lists a package of that name.
func (f Files) Declares(manifest, name string) bool {
	var listed struct{ Dependencies, DevDependencies map[string]string }
	if f.Dir == "" || json.Unmarshal([]byte(readPage(filepath.Join(f.Dir, manifest))), &listed) != nil {
		return false
	}
	return listed.Dependencies[name] != "" || listed.DevDependencies[name] != ""
}
