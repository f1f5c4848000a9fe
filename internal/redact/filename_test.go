package redact

import (
	"testing"

	"github.com/retro/retro/internal/pattern"
)

func TestAFilesNameLabelsWhatItHolds(t *testing.T) {
	const random, hex = "Qm7xVt2LpZ9wKd4RbN8sYc3HfJ6gTa1E", "9f2c47d1b8e3a6054c7d92f1e8b3a60d"
	for _, c := range []struct {
		file, content string
		isSecret      bool
	}{
		{".token", random + "\n", true},
		{"data/API_KEY.txt", hex + "\r\n", true},
		{"password", "vel0city-Mango\n", true},
		{"deploy.key", hex, true},
		{".tracker", random + "\n", true},
		{"cookies.txt", "# Netscape HTTP Cookie File\n.example.com\tTRUE\t/\tTRUE\t0\tsid\t" + random + "\n", true},
		{"auth.json", `{"cookies":[{"name":"sid","value":"` + random + `"}]}`, true},
		{"token.txt", "<your token>\n", false},
		{"token.txt", "", false},
		{"tokens.json", `{"spacing": {"large": "24px"}}`, false},
		{"REVISION", hex + "\n", false},
		{"VERSION", "1.22.0-rc1\n", false},
		{"public.key", hex, false},
		{"auth.md", "Fixed in " + hex + ".\n", false},
	} {
		if found := FindInFile(c.file, pattern.NewText(c.content)); len(found) > 0 != c.isSecret {
			t.Errorf("%s with %q: found %v", c.file, c.content, found)
		}
	}
}
