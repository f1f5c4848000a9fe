package skill

import "testing"

func TestAListIsFoldedIntoOneLine(t *testing.T) {
	for words, want := range map[string]string{
		"- one rule\n- two rule":                 "one rule; two rule",
		"To ship:\n* Test.\n* Tag\n  it\n* Push": "To ship: Test. Tag it; Push",
		"use a - b\n-v is loud":                  "use a - b -v is loud",
	} {
		if got := NoteLine(words); got != want || !repeatsDescription(words, got) {
			t.Errorf("%q: got %q", words, got)
		}
	}
}
