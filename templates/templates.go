// Package templates holds the files that are built into the binary.
package templates

import "embed"

// Files holds the skill templates, the skill retro-learn, the request for a model, example checklists, hosts' plugins, panel and demo sessions.
//
//go:embed */*
var Files embed.FS
