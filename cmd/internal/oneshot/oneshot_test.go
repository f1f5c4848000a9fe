//go:build unix

package oneshot

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retro/retro/hooks"
)

func TestACommandFindsItsFilesFromAnEmptyFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my work")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "a model.sh"), []byte("ls -A; echo $1; cat"), 0o600), os.WriteFile(filepath.Join(dir, "run"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	answer, err := From(dir, `sh 'a model.sh' run | tr a-z A-Z`).Ask(t.Context(), Question{Text: "hello", MaxOutput: 100})
	if string(answer) != "RUN\nHELLO" || err != nil {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestTheDeadlineEndsWhatTheCommandStarted(t *testing.T) {
	late := filepath.Join(t.TempDir(), "late")
	ctx, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	_, err := Program("(sleep 0.5; touch "+quote(late)+") & wait").Ask(ctx, Question{MaxOutput: 100})
	time.Sleep(time.Second)
	if _, missing := os.Stat(late); !errors.Is(err, context.DeadlineExceeded) || missing == nil {
		t.Errorf("got %v, and its child: %v", err, missing)
	}
}

func TestAFailedLoginIsNoAnswer(t *testing.T) {
	bin := t.TempDir()
	const script = "#!/bin/sh\necho '{\"subtype\":\"success\",\"is_error\":true,\"result\":\"Not logged in\"}'\n"
	if err := os.WriteFile(filepath.Join(bin, "claude"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	if _, err := Program("claude").Ask(t.Context(), Question{MaxOutput: 100}); err == nil || !strings.Contains(err.Error(), "Not logged in") {
		t.Errorf("got %v", err)
	}
}

func TestACommandRunsInAnAgentsShell(t *testing.T) {
	for _, mark := range hooks.AgentMarks() {
		t.Setenv(mark, "")
	}
	mark := hooks.AgentMark(func(name string) string {
		value, _ := Program(`printf %s "$`+name+`"`).Ask(t.Context(), Question{MaxOutput: 100})
		return string(value)
	})
	if mark == "" {
		t.Error("the command would pass for the person")
	}
}
