//go:build !windows

package files

import "os"

var linkMakers = []func(target, link string) error{os.Symlink}
