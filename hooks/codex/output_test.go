package codex

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestADeniedPatchInACommandNamesItsFiles(t *testing.T) {
	script := rawCall{patches: true, commands: []scripted{{"cd gen && apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nE", "/app"}}}
	c, found := scriptFailure(script, "Output:\nScript error:\nCommand blocked by PreToolUse hook: [retro] No.", scriptItems{})
	if !found || c.Tool != patchTool || filepath.ToSlash(c.Cwd) != "/app/gen" || !slices.Equal(c.Paths, []string{"a"}) {
		t.Errorf("got %+v", c)
	}
}

func TestDeniedCommandsOfAScript(t *testing.T) {
	const denial = denialMark + " [retro] No."
	const both = `([tools.exec_command({cmd:"ls"}),tools.exec_command({cmd:"touch b"})])`
	for _, c := range []struct {
		source    string
		ran, want []string
	}{
		{`await tools.exec_command({cmd:"touch b"}); await tools.exec_command({cmd:"ls"})`, nil, []string{"touch b"}},
		{"await Promise.all" + both, nil, []string{"ls", "touch b"}},
		{"await Promise.allSettled" + both, []string{"ls"}, []string{"touch b"}},
		{`for (const cmd of ["ls",'touch b',"pwd"]) await tools.exec_command({cmd})`, []string{"ls"}, []string{"touch b"}},
		{`for (const f of ["a","b"]) await tools.exec_command({cmd: f + ".sh"})`, nil, nil},
	} {
		script := rawCall{commands: commandsIn(c.source, "/app"), startsTogether: strings.Contains(c.source, "Promise.")}
		var got []string
		for _, call := range deniedCommands(script, "Output:\n"+denial, c.ran) {
			if call.DeniedByRetro() {
				got = append(got, call.Command)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s gives %q", c.source, got)
		}
	}
}
