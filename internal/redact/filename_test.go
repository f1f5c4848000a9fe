package redact

import (
	"strings"
	"testing"

	"github.com/retro/retro/internal/pattern"
)

func TestASecretIsFoundWithNoLabelOnItsLine(t *testing.T) {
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
		{"users.csv", "name,Password\r\nann,\"vel0city-Mango\"\r\n", true},
		{"get.sh", "curl 'https://api.example.com/now?q=Oslo&appid=" + hex + "'\n", true},
		{"rpc.js", `connectTo("https://node.example.com/v2/` + random + `")`, true},
		{"quotes.py", "pro = market.pro_api('" + hex + "')", true},
		{"servers.json", "[\n  \"--api-key\",\n  \"5d1c8e72-93af-4b06-a7e4-c2f90b6d3418\"\n]", true},
		{"call.har", "{\n \"name\": \"Cookie\",\n \"value\": \"sid=" + random + "\"\n}", true},
		{"get.go", `req.Header.Set("Authorization", "token ` + hex + `")`, true},
		{"get.py", `s.headers['Authorization'] = 'Token ` + hex + `'`, true},
		{"user.json", `{"cookies": [{"name": "sid", "value": "` + random + `"}]}`, true},
		{"cloud.py", "SK = '" + random + "'", true},
		{"setup.md", "Use this API key:\n\n```\n" + hex + "\n```\n", true},
		{"notes.txt", "Use AGE-SECRET-KEY-1" + strings.ToUpper(random+random), true},
		{"users.csv", "name,password\nann,<ask>\n", false},
		{"sizes.csv", "name,key\nlogo,logo-large2\n", false},
		{"aws.py", `boto3.client("elasticbeanstalk")`, false},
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
