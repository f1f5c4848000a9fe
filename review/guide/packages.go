package guide

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"

	"github.com/retro/retro/internal/files"
)

// Files answers for the files of the checkout in a folder. The zero value has none.
type Files struct{ Dir string }

// Has reports whether a file, named from the top, is there.
func (f Files) Has(file string) bool { return f.Dir != "" && files.Exists(filepath.Join(f.Dir, file)) }

// Folders lists those that lie directly in dir. All are named from the top.
func (f Files) Folders(dir string) (folders []string) {
	if f.Dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(f.Dir, dir)) // one that cannot be read has nothing
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, path.Join(dir, entry.Name()))
		}
	}
	return folders
}

// Declares reports whether a package.json lists a package of that name.
func (f Files) Declares(manifest, name string) bool {
	var listed struct{ Dependencies, DevDependencies map[string]string }
	if f.Dir == "" || json.Unmarshal([]byte(readPage(filepath.Join(f.Dir, manifest))), &listed) != nil {
		return false
	}
	return listed.Dependencies[name] != "" || listed.DevDependencies[name] != ""
}
