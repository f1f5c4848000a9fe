package host

import "testing"

func TestAReminderIsNoPartOfAPrompt(t *testing.T) {
	if got := withoutInjected("add tests <system-reminder>Be\nbrief.</system-reminder>"); got != "add tests" {
		t.Errorf("got %q", got)
	}
}
