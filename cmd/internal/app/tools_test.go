package app

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/retro/retro/internal/project"
	rt "github.com/retro/retro/review/reviewtest"
)

func TestMain(m *testing.M) { rt.Main(m) }

func TestAModelForgetsOnlyWhatIsNoPersonsToJudge(t *testing.T) {
	s := rt.New(t)
	a := App{Root: s.Root, Dir: t.TempDir()}
	here := project.Of(a.Dir, "").ID
	s.Play(2, here, rt.NewPackage)
	s.Play(2, here, rt.WrongTarget)
	s.Play(1, here, rt.WrongPython)
	s.Add("reviewed", "Text.")
	forget := func(what string) string {
		arguments, _ := json.Marshal(map[string]string{"name": what})
		answer, err := a.CallTool("retro_forget", arguments)
		if err != nil {
			return "refused: " + err.Error()
		}
		return answer
	}
	pitfalls, err := a.Pitfalls("")
	s.Check(err)
	answers := ""
	for _, p := range pitfalls {
		answers += forget(p.Signature) + "\n"
	}
	rt.Contains(t, "by signature", answers, "refused: that lesson is not in effect", "Forgot "+rt.WrongTargetSkill, "Forgot missing-command|")
	rt.Contains(t, "by name", forget(rt.NewPackageSkill)+forget("reviewed"), "theirs to judge", "its removal waits for review")
	if s.Waiting(rt.NewPackageSkill) == nil || !s.Skill("reviewed").Live() {
		t.Error("the model decided for the person")
	}
}

func TestAModelIsToldWhereFilesWent(t *testing.T) {
	s := rt.New(t)
	a := App{Root: s.Root, Dir: t.TempDir()}
	s.Play(2, project.Of(a.Dir, "").ID, rt.WrongTarget)
	s.Write("skills/"+rt.WrongTargetSkill+"/.env", "DEBUG=1\n")
	answer, err := a.CallTool("retro_forget", json.RawMessage(`{"name":"`+rt.WrongTargetSkill+`"}`))
	s.Check(err)
	rt.Contains(t, "the answer", answer, "Forgot", "(.env) to "+s.Path("kept"))
}

func callCapture(a App, arguments map[string]any) string {
	encoded, _ := json.Marshal(arguments)
	answer, err := a.CallTool("retro_capture", encoded)
	if err != nil {
		return "refused: " + err.Error()
	}
	return answer
}

func TestAModelProposesAScopeAndFurtherFiles(t *testing.T) {
	s := rt.New(t)
	a := App{Root: s.Root, Dir: t.TempDir()}
	answer := callCapture(a, map[string]any{"skill": rt.Text("ship", "Run it."), "scope": "global", "files": map[string]string{"scripts/ship.sh": "#!/bin/sh\n"}})
	if p := s.Waiting("ship"); p == nil || p.Scope != "global" || s.Skill("ship").Live() {
		t.Fatalf("%s: %+v", answer, p)
	}
	s.Check(s.TryApprove("ship"))
	rt.Contains(t, "a move", callCapture(a, map[string]any{"skill": rt.Text("ship", "Go."), "scope": "project"}), "only a person")
	rt.Contains(t, "a clash", callCapture(a, map[string]any{"skill": rt.Text("ship", "Go."), "files": map[string]string{"scripts": "x"}}), "both a file and a folder")

	callCapture(a, map[string]any{"skill": rt.Text("ship", "Go."), "files": []map[string]string{{"path": "more.md", "content": "More."}}})
	s.Check(s.TryApprove("ship"))
	rt.Contains(t, "the files", s.Git("ls-tree", "-r", "main", "skills/ship"), "100755", "scripts/ship.sh", "more.md")
}

func TestAModelsBadFilesProposeNothing(t *testing.T) {
	s := rt.New(t)
	a := App{Root: s.Root, Dir: t.TempDir()}
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	many := map[string]string{}
	for i := range 21 {
		many[strconv.Itoa(i)] = ""
	}
	for _, c := range []struct {
		files map[string]string
		want  string
	}{
		{map[string]string{"../up": ""}, "not a safe file name"},
		{map[string]string{"/top": ""}, "not a safe file name"},
		{map[string]string{".git/config": ""}, "not a safe file name"},
		{map[string]string{"skill.md": ""}, "give it as skill"},
		{map[string]string{"SKILL.md/x": ""}, "both a file and a folder"},
		{map[string]string{"a": "", "A": ""}, "letter case"},
		{map[string]string{"conf/.env": ""}, "cannot be proposed"},
		{map[string]string{".gitignore": "*"}, "cannot be proposed"},
		{map[string]string{"a": "\x00"}, "not text"},
		{map[string]string{"a": strings.Repeat("word ", 60<<10)}, "256 KB"},
		{map[string]string{"a.sh": "login " + token}, "secret"},
		{many, "limit of 20"},
	} {
		rt.Contains(t, "the answer", callCapture(a, map[string]any{"text": "Ship it", "name": "ship", "files": c.files}), "refused", c.want, "!"+token)
	}
	rt.Contains(t, "another project", callCapture(a, map[string]any{"text": "Ship it", "name": "ship", "scope": "/elsewhere"}), "the scope must be")
	if rt.Contains(t, "the store", s.Everything(), "!"+token); s.Waiting("ship") != nil {
		t.Error("it was proposed")
	}
}

func TestAModelRevisesAProposalAndCannotDisplaceIt(t *testing.T) {
	s := rt.New(t)
	a := App{Root: s.Root, Dir: t.TempDir()}
	s.Add("ship", "Build it.")
	propose := func(more string) string {
		return callCapture(a, map[string]any{"skill": rt.Text("ship", "Build it.\n"+more)})
	}
	rt.Contains(t, "bare words", callCapture(a, map[string]any{"name": "ship", "text": "Also tag it."}), "would replace all of ship")
	rt.Contains(t, "the first", propose("Tag the commit before you push."), "Proposed")
	rt.Contains(t, "other work", propose("Tell the channel."), "refused: another change to ship is waiting")
	rt.Contains(t, "a revision", propose("Tag the commit before you publish."), "Proposed")
	s.Check(s.TryApprove("ship"))
	rt.Contains(t, "the skill", s.Live("ship"), "before you publish", "!channel")
}

func TestAModelsEditUndoesNothingThatItHasNotSeen(t *testing.T) {
	s := rt.New(t)
	a := App{Root: s.Root, Dir: t.TempDir()}
	s.Add("ship", "Build it.\n\nTest it.\n\nTag it.")
	s.Add("ship", "Build it for all systems.\n\nTest it.\n\nTag it.")
	callCapture(a, map[string]any{"skill": rt.Text("ship", "Build it.\n\nTest it.\n\nTag and sign it.")})
	s.Check(s.TryApprove("ship"))
	rt.Contains(t, "the skill", s.Live("ship"), "for all systems", "Tag and sign it.")
}
