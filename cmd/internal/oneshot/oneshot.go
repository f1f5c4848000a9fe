// Package oneshot puts one request to the user's model, through a host or a command, from an empty folder.
package oneshot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/detach"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Program is what takes a request: a host's name, or else a command line.
type Program string

// Host returns the host that the program is, or nil for a command.
func (p Program) Host() *host.Host {
	if at := slices.IndexFunc(hooks.Hosts, func(h *host.Host) bool { return h.Name == string(p) }); at >= 0 {
		return hooks.Hosts[at]
	}
	return nil
}

// Installed reports whether a host's program can be found. A command tells when it runs.
func (p Program) Installed() bool {
	_, err := exec.LookPath(string(p))
	return p.Host() == nil || err == nil
}

// Question is one request.
type Question struct {
	System, Text string
	// MaxOutput is the most bytes that the program may print.
	MaxOutput int
}

// ErrTooMuchOutput means that the program was stopped at Question.MaxOutput.
var ErrTooMuchOutput = words.Error("oneshot.printed-too-much")

// Ask runs the program until it ends or ctx does, and returns the model's answer.
func (p Program) Ask(ctx context.Context, q Question) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "retro-distill-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	r := runner{dir: filepath.Join(scratch, "empty"), maxOutput: q.MaxOutput}
	if err := os.Mkdir(r.dir, 0o700); err != nil {
		return nil, err
	}
	h := p.Host()
	if h == nil {
		return r.run(ctx, q.Text, func(ctx context.Context) *exec.Cmd {
			cmd := shellCommand(ctx, string(p))
			cmd.Env = append(cmd.Environ(), "AI_AGENT=retro-distill") // it may be an agent with a shell, which must not pass for the person
			return cmd
		})
	}
	start := func(how host.Invocation) func(context.Context) *exec.Cmd {
		return func(ctx context.Context) *exec.Cmd {
			cmd := exec.CommandContext(ctx, h.Name, how.Args...)
			cmd.Env = append(os.Environ(), how.Env...)
			return cmd
		}
	}
	how, err := h.OneShot.Prepare(ctx, host.Workspace{
		System: q.System,
		Write: func(name string, content []byte) (string, error) {
			path := filepath.Join(scratch, name)
			return path, os.WriteFile(path, content, 0o600)
		},
		Query: func(ctx context.Context, args ...string) ([]byte, error) {
			return r.run(ctx, "", start(host.Invocation{Args: args}))
		},
	})
	if err != nil {
		return nil, err
	}
	output, err := r.run(ctx, q.Text, start(how))
	if h.OneShot.Answer == nil {
		return output, err
	}
	answer, reported := h.OneShot.Answer(output)
	return answer, cmp.Or(reported, err)
}

type runner struct {
	dir       string
	maxOutput int
}

func (r runner) run(ctx context.Context, input string, command func(context.Context) *exec.Cmd) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output, complaints := &limited{room: r.maxOutput, overflow: func() { stop(ErrTooMuchOutput) }}, &ending{}
	cmd := command(ctx)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.dir, strings.NewReader(input), output, complaints
	cmd.Env = append(cmd.Environ(), "PWD="+r.dir)
	cmd.WaitDelay = time.Second // a server that it started may keep the pipes open
	if cmd.SysProcAttr == nil {
		detach.FromTerminal(cmd)
	}
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return output.kept.Bytes(), fmt.Errorf("%w%s", err, complaints.lastLine())
	}
	return output.kept.Bytes(), nil
}

// limited keeps what is written until it has no room.
type limited struct {
	kept     bytes.Buffer
	room     int
	overflow func()
}

func (l *limited) Write(p []byte) (int, error) {
	if l.room -= len(p); l.room < 0 {
		l.overflow()
		return len(p), nil
	}
	return l.kept.Write(p)
}

// ending keeps the last of what is written.
type ending struct{ kept []byte }

func (e *ending) Write(p []byte) (int, error) {
	e.kept = append(e.kept[max(0, len(e.kept)-4096):], p...)
	return len(p), nil
}

func (e *ending) lastLine() string {
	said := strings.TrimSpace(string(e.kept))
	if said == "" {
		return ""
	}
	return ": " + text.Cut(text.OneLine(redact.Text(said[strings.LastIndexByte(said, '\n')+1:])), 300)
}
