package app

import (
	"testing"

	rt "github.com/retro/retro/review/reviewtest"
	"github.com/retro/retro/review/store"
)

func TestOneHandleUndoesAWholeRequest(t *testing.T) {
	s := rt.New(t)
	s.Propose("deploy", "One.")
	plain := App{Root: s.Root, Dir: t.TempDir()}
	shown, err := plain.Review("deploy")
	s.Check(err)
	a, handle := plain.Undoable()
	if _, err := a.Approve(Approval{Names: []string{"missing"}}); err == nil || handle() != "" {
		t.Fatalf("a failure gave %v and %q", err, handle())
	}
	_, err = a.Rewrite("deploy", shown.Token, map[string]string{"SKILL.md": rt.Text("deploy", "Two.")})
	s.Check(err)
	_, err = a.Approve(Approval{Names: []string{"deploy"}, Share: true})
	s.Check(err)
	_, err = App{Root: s.Root, By: store.Agent}.Undo(handle())
	rt.Contains(t, "an agent", err, "only a person")
	outcomes, err := a.Undo(handle())
	s.Check(err)
	rt.Contains(t, "the outcome", outcomes, "[{deploy undone }]")
	again, err := plain.Review("deploy")
	if s.Check(err); again.Token != shown.Token || !again.Opened.Equal(shown.Opened) || s.Live("deploy") != "" {
		t.Errorf("it waits as %+v, and not as %+v", again.Proposal, shown.Proposal)
	}
	_, err = plain.Undo("nonsense")
	rt.Contains(t, "a bad handle", err, "not in this store's history")
	_, err = a.Alias("example.com/a", "example.com/b")
	if s.Check(err); handle() != "" {
		t.Error("joining projects can be undone")
	}
}
