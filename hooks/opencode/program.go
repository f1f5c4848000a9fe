package opencode

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// run starts OpenCode offline, outside any project and with no plugins, and returns what it prints.
func run(ctx context.Context, args ...string) ([]byte, error) {
	// OpenCode exits before a pipe has taken all of a long output.
	output, err := os.CreateTemp("", "retro-opencode-")
	if err != nil {
		return nil, err
	}
	if keepsItsName := os.Remove(output.Name()) != nil; keepsItsName { // as an open file does on Windows
		defer os.Remove(output.Name())
	}
	defer output.Close()

	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, name, append(args, "--pure")...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = os.TempDir(), output, &complaints, time.Second
	cmd.Env = append(cmd.Environ(), "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"npm_config_offline=true", "OPENCODE_DISABLE_PROJECT_CONFIG=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1")
	if err := cmd.Run(); err != nil {
		said := pattern.Get("\x1b\\[[0-9;]*m").ReplaceAllString(complaints.String(), "")
		return nil, words.Error("opencode.opencode-failed", args[0], text.Cut(text.OneLine(err.Error()+" "+redact.Text(said)), 300))
	}
	if _, err := output.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(output)
}
