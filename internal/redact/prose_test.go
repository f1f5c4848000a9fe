package redact

import "testing"

func TestAClauseAfterAColonIsNoSecret(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"Check for secrets: the hook does too.":  "Check for secrets: the hook does too.",
		"The API token: Never print it.":         "The API token: Never print it.",
		"password: never":                        "password: " + Mark,
		"password=never again":                   "password=" + Mark + " again",
		"The password: swordfish opens the door": "The password: " + Mark + " opens the door",
	} {
		if got := Text(given); got != want {
			t.Errorf("%q: got %q", given, got)
		}
	}
}
