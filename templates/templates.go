// Package templates holds the files that are built into the binary.
package templates

import "embed"

// Files holds the skill templates, example checklists, DSH plugin, panel and demo sessions.
//
//go:embed skills checklists dsh panel demo
var Files embed.FS
