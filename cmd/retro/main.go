// Command retro is a git-backed skill repository manager for coding agents.
package main

import (
	"os"

	"github.com/retro/retro/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
