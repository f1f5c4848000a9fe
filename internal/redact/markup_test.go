package redact

import (
	"strings"
	"testing"
)

func TestMarkupHidesNoSecret(t *testing.T) {
	const secret = "Xk29fjLq0zP"
	for _, shape := range []string{
		"- **Password:** 'X'", "**Password**: X", "**密码**：X", "**密码：**'X'", "__Password__: *X*", "_Token:_ X", "'DB_PASSWORD': 'X'", "'password' = 'X'",
		"> 1. ***Admin password***: **X**", "**Password (staging):** 'X'", "**Password** - 'X'", "Password — 'X'", "The password is **X**.", "Password:\u00a0X", "**口令**：X",
		"<b>Password:</b> <code>X</code>", "<tr><td>Password</td><td>X</td></tr>", "【密码】：X", "**Password:** X\r",
		"| Password | 'X' |", "|**API key**|X|", "| 'DB_PASSWORD' | required | X |", "| User | Password |\n|---|:-:|\n| ann | none |\n| bea | 'X' |", "User | 密码\r\n--- | ---\r\nann | X",
		"**Password:**\n\n'''\nX\n'''", "### API key\n'X'",
		`PGPASSWORD="${PGPASSWORD:-X}"`, `psql -W ${PGPASSWORD:=X}`, `password: ${PW_IN:-X}`, `password: ${DB_PASS:X}`,
	} {
		text := "Title\n" + strings.NewReplacer("X", secret, "'", "`").Replace(shape) + "\n"
		before, _, _ := strings.Cut(text, secret)
		line := 1 + strings.Count(before, "\n")
		if found := Find(text); len(found) != 1 || found[0].Line != line {
			t.Errorf("%q: want a finding at line %d; got %v", text, line, found)
		}
		if got := Text(text); strings.Contains(got, secret) {
			t.Errorf("%q became %q", text, got)
		}
	}
	if hex := strings.Repeat("3f9a1c7e", 4); len(Find("**API key:** `"+hex+"`")) != 1 {
		t.Error("a key in hex is let through")
	}
}

func TestMarkupMakesNoSecret(t *testing.T) {
	for _, text := range []string{
		"**Password:** ask Ann", "**Password:** `<your-password-1>`", "**Token:** `$GITHUB_TOKEN`", "**SSH key:** `~/.ssh/id_ed25519`", "**Password:** ********",
		"| `API_KEY` | The key for v2 of the API |", "| Model | Tokens |\n|---|---|\n| small | 200000 |", "| Auth | https://login.test/oauth2 |", "cat token | sha256sum",
		"PGPASSWORD=${PGPASSWORD:-}", "${API_TOKEN:?set-it-in-step-2}", "${TOKEN:-$OTHER_TOKEN2}", "${TOKEN:0:12}",
	} {
		if found := Find(text); found != nil {
			t.Errorf("%q: got %v", text, found)
		}
	}
}
