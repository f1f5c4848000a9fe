package files

import "github.com/rogpeppe/go-internal/robustio"

// Rename moves a file or folder into place. Windows refuses while a reader or
// a virus scanner has either name open, so it retries for a moment.
func Rename(from, to string) error { return robustio.Rename(from, to) }
