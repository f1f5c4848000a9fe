package codex

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestADeniedPatchInACommandNamesItsFiles(t *testing.T) {
	script := rawCall{patches: true, commands: []scripted{{"cd gen && apply_patch <<'E'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nE", "/app"}}}
	c, found := scriptFailure(script, "Output:\nScript error:\nCommand blocked by PreToolUse hook: [retro] No.", scriptItems{})
	if !found || c.Tool != patchTool || filepath.ToSlash(c.Cwd) != "/app/gen" || !slices.Equal(c.Paths, []string{"a"}) {
		t.Errorf("got %+v", c)
	}
}
