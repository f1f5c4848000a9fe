package team_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/retro/retro/review"
	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/team"
)

func TestOnlyAPushClearsAFailedPush(t *testing.T) {
	remote, ann, _ := rt.Team(t)
	after := func(mode team.Mode) team.Standing {
		_, _ = ann.TrySync(mode) // the standing tells how it went
		return rt.Get(ann, func(v *review.View) team.Standing { return team.Standings(v.View, v.Root)[0] })
	}
	ann.Add("deploy", "Text.")
	ann.Share("deploy")
	hook := filepath.Join(remote, "hooks", "pre-receive")
	ann.Check(os.MkdirAll(filepath.Dir(hook), 0o700))
	ann.Check(os.WriteFile(hook, []byte("#!/bin/sh\necho protected branch >&2; exit 1\n"), 0o700))
	contains(t, "a refused push", after(team.Mode{}).Error.En, "protected branch")
	contains(t, "a pull after it", after(team.Mode{PullOnly: true}).Error.En, "protected branch")
	ann.Check(os.Remove(hook))
	contains(t, "a dry run", after(team.Mode{DryRun: true}).Error.En, "protected branch")
	if s := after(team.Mode{}); !s.Error.IsZero() || len(s.Changes) != 1 || s.Time.IsZero() {
		t.Errorf("after a push that worked: %+v", s)
	}

	ann.Check(os.Rename(remote, remote+".away"))
	contains(t, "a remote out of reach", after(team.Mode{PullOnly: true}).Error.En, "cannot reach")
	ann.Check(os.Rename(remote+".away", remote))
	if s := after(team.Mode{PullOnly: true}); !s.Error.IsZero() {
		t.Errorf("once it is back: %+v", s)
	}
}
