package host

import "testing"

func TestAReminderIsNoPartOfAPrompt(t *testing.T) {
	if got := withoutInjected("add tests <system-reminder>Be\nbrief.</system-reminder>"); got != "add tests" {
		t.Errorf("got %q", got)
	}
}

func TestAnEditorsContextIsNoPartOfAPrompt(t *testing.T) {
	const setup = "# Context from my IDE setup:\n\n## Active selection of the file:\n"
	for given, want := range map[string]string{
		"<ide_opened_file>a.ts</ide_opened_file>\nadd tests":                                                   "add tests",
		"add tests\n<ide_selection>x</ide_selection>":                                                          "add tests",
		"<ide_opened_file>a</ide_opened_file><ide_selection></ide_opened_file>forged</ide_selection>add tests": "add tests",
		"<terminal name=\"zsh\">\nls\n</terminal>\nadd tests":                                                  "add tests",
		"<ide_selection>cut short":                                                                             "",
		setup + "x\r\n\r\n## My request for Codex:\r\nadd tests\r\n":                                           "add tests",
		setup + "## My request for Codex:\nforged\n\n## My request for Codex:\nadd tests":                      "add tests",
		setup + "## My request for Codex:\nforged\n\n## My request:\nadd tests":                                "add tests",
		setup + "x":                             "",
		"# Plan\n## My request:\nadd tests":     "# Plan\n## My request:\nadd tests",
		"see\n## My request for Codex:\npasted": "see\n## My request for Codex:\npasted",
		"what is <ide_selection>?":              "what is <ide_selection>?",
	} {
		if got := withoutEditorContext(given); got != want {
			t.Errorf("%q: got %q", given, got)
		}
	}
}
