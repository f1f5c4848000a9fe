// Command manual writes the manual pages and shell completions into a folder, for the release build.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/retro/retro/cmd/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual DIR")
	}
	man, completions := filepath.Join(os.Args[1], "man"), filepath.Join(os.Args[1], "completions")
	root := cli.Commands()
	root.DisableAutoGenTag = true
	err := errors.Join(
		os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "retro", Manual: "retro manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "retro.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "retro.zsh")),
		root.GenFishCompletionFile(filepath.Join(completions, "retro.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "retro.ps1")),
	)
	if err != nil {
		log.Fatal(err)
	}
}
