//go:build !windows

package oneshot

import (
	"context"
	"os/exec"

	"github.com/retro/retro/internal/shell"
)

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

func quote(path string) string { return shell.Quote(path) }
