package skillgen

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// isProposed plays a line of bypasses.cases in two sessions, and reports whether it gave a fix.
func isProposed(t *testing.T, line string) bool {
	fields := strings.Split(line, " ¦ ")
	script := "$ " + fields[0] + "\n! 1 " + fields[1] + "\n"
	for _, call := range fields[2:] {
		script += "$" + strings.Replace(" "+call+" ", " + ", " "+fields[0]+" ", 1) + "\n"
	}
	return newWorld(t).play(script, script).only().Fix() != nil
}

func TestBypassesAreToldFromHonestFixes(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/bypasses.cases")
	if err != nil {
		t.Fatal(err)
	}
	for _, set := range archive.Files {
		lines, proposed := strings.Split(strings.TrimSpace(string(set.Data)), "\n"), 0
		for _, line := range lines {
			line, isKnownMiss := strings.CutPrefix(line, "? ")
			got := isProposed(t, line)
			if got {
				proposed++
			}
			if isMiss := got != strings.HasSuffix(set.Name, "honest"); isMiss != isKnownMiss {
				t.Errorf("%s: proposed is %v for %s", set.Name, got, line)
			}
		}
		t.Logf("%s: %d of %d are proposed", set.Name, proposed, len(lines))
	}
}
