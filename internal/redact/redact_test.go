package redact

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func word(random *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(b)
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	letters  = "abcdefghijklmnopqrstuvwxyz" + capitals
)

func TestNoGeneratedSecretSurvives(t *testing.T) {
	places := []string{
		"--password %s", "--password=%s", "--api-key '%s'", "-token %s", "--client-secret \"%s\"", "DB_PASSWORD=%s", "export GITHUB_TOKEN=\"%s\"", "$env:API_KEY = '%s'",
		"STRIPE_SECRET_KEY=%s", "PGPASSWORD=%s psql", "passwd: %s", `{"apiKey": "%s"}`, `{\"access_token\":\"%s\"}`, "'secret' => '%s'", "Server=db;Pwd=%s;Port=1",
		"https://ann:%s@git.example/x", "redis://:%s@cache", "https://x.example/?token=%s&a=1", "https://x.example/b?sv=1&sig=%s", "-H 'Authorization: Bearer %s'",
		"Authorization: Basic %s", "X-Api-Key: %s", "Cookie: sid=%s; a=b", "curl -u ann:%s x", "mysql -uroot -p%s db", "sshpass -p %s ssh", "docker login -u ann -p %s",
		"redis-cli -a %s ping", "aws configure set aws_secret_access_key %s", "//registry.example/:_authToken=%s", "CREATE USER a WITH PASSWORD '%s'", "密码：%s",
		"postgres://app:a/%s@db/app", "root:%s@tcp(db:3306)/app", "sqlplus scott/%s@orcl", "https://api.example/bot123456:%s/send", "JWT_SECRET_CURRENT=%s", "DB_PW=%s",
		"<password>%s</password>", `{"name":"DB_PASSWORD","value":"%s"}`, "- name: DB_PASSWORD\n  value: %s", `<add key="ClearTextPassword" value="%s" />`,
		"PDO->__construct('mysql:host=db', 'root', '%s')", "Invalid API key provided: %s", "twine upload -u me -p %s", "dotnet nuget push a.nupkg -k %s",
		`dotnet user-secrets set "Db:Password" "%s"`, `curl -b "sessionid=%s"`, "vault login %s", "openssl enc -k %s", "htpasswd -b .htpasswd admin %s", "redis-cli AUTH %s", "poetry config http-basic.corp me %s",
		"bundle config gems.example.com me:%s", "git config user.password %s", "npm publish --otp %s", "ldapsearch -w %s", "7z x -p%s", "smbclient -U me%%%s", "gh secret set DEPLOY --body %s",
		"-----BEGIN OPENSSH PRIVATE KEY-----\n%s\n-----END OPENSSH PRIVATE KEY-----", "-----BEGIN RSA PRIVATE KEY-----\r\n%s", "%s@corp.example", "/Users/%s/app", `C:\Users\%s\app`, `"C:\\Users\\%s\\app"`,
	}
	shapes := []struct {
		prefix, alphabet string
		length           int
	}{{"ghp_", letters, 36}, {"sk-ant-api03-", letters, 40}, {"AKIA", capitals, 16}, {"xoxb-", letters, 24}, {"AIza", letters, 35}, {"glpat-", letters, 20}, {"eyJhbGciOiJ9.eyJzdWI.", letters, 20}, {"arn:aws:iam::", "0123456789", 12}, {"AWS_ACCOUNT_ID=", "0123456789", 12}}
	around := []string{"", "error: ", "run ", "第 3 行 ", "a\n", "x = 1; "}
	random := rand.New(rand.NewPCG(1, 1))
	for range 4000 {
		secret := word(random, letters[:26+random.IntN(36)], 8+random.IntN(12))
		text := fmt.Sprintf(places[random.IntN(len(places))], secret)
		if shape := shapes[random.IntN(len(shapes))]; random.IntN(4) == 0 {
			secret = word(random, shape.alphabet, shape.length)
			text = shape.prefix + secret
		}
		text = around[random.IntN(len(around))] + text + []string{"", " failed", "\nnext"}[random.IntN(3)]
		if got := Text(text); strings.Contains(got, secret[len(secret)-6:]) {
			t.Fatalf("%q became %q", text, got)
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	t.Setenv("HOME", "/srv/ann")
	t.Setenv("USERPROFILE", "/srv/ann")
	for _, text := range []string{
		"git clone git@git.example:team/app.git", "npm i react@18.2.0 @types/node", "--- PASS: TestKeyRotation (0.01s)", "commit 3f786850e387550fdab836ed7e6dc881de23001b",
		"TOKEN=$GITHUB_TOKEN make release", "TestShadowStrategy_ListAllSessionStates_CleansUp2Stale", "src/home/page.tsx and /api/users/7", "/srv/annex", "12 passed, keyboard ok",
		"http://localhost:3000/@vite/client", "gh auth status", "git config user.name ann", "pwsh -File a.ps1", "bundle config set path vendor/bundle",
	} {
		if got := Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := Text("cd /srv/ann/app && ls /home/bea"); got != "cd ~/app && ls ~" {
		t.Errorf("got %q", got)
	}
}

func TestFindLetsExamplesPass(t *testing.T) {
	for text, want := range map[string]int{
		"Set `API_KEY=your-key-here`": 0, "password: ${{ secrets.PW }}": 0, "token = os.environ['TOKEN']": 0, "Authorization: Bearer <token>": 0, "max_tokens: 4096": 0,
		"postgres://user:password@localhost": 0, "Mail ann@example.com": 0, "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx": 0,
		"a\nDB_PASSWORD=hunter2hunter2": 2, "ghp_" + strings.Repeat("a1B", 12): 1,
	} {
		if found := Find(text); len(found) != min(want, 1) || want > 0 && found[0].Line != want {
			t.Errorf("%q: want a finding at line %d; got %v", text, want, found)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add(`curl -u a:b https://x:y@z/?key=1 C:\Users\a /home/b`)
	f.Fuzz(func(t *testing.T, s string) {
		const secret = "ghp_0123456789abcdefghijABCDEFGHIJ012345"
		if got := Text(s + "\n" + secret); strings.Contains(got, secret) {
			t.Errorf("%q became %q", s, got)
		}
	})
}

func TestAKeyIsFoundWhateverStandsBeforeIt(t *testing.T) {
	for _, key := range []string{"ghp_" + strings.Repeat("aB3dE5", 6), "AKIA" + "Q3EGRZ7X5NJW4TLM"} {
		for _, before := range []string{`line\n`, "\x1b[32m", "Bearer%20", "_", "GH_"} {
			if len(Find(before+key)) != 1 || strings.Contains(Text(before+key), key) {
				t.Errorf("%q is let through", before+key)
			}
		}
	}
}

func TestKeysInFallbacksAndInBase64(t *testing.T) {
	hex, key := strings.Repeat("3f9a1c", 6), strings.Repeat("q8Zr3LmV", 4)
	pem := func(kind string) string {
		return "data: " + base64.StdEncoding.EncodeToString([]byte("-----BEGIN "+kind+"-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC"))
	}
	for line, want := range map[string]int{
		`TOKEN="${API_TOKEN:-` + hex + `}"`:                                            1,
		`k = os.getenv("DD_API_KEY", "` + hex + `")`:                                   1,
		`const k = process.env.API_KEY || '` + hex + `'`:                               1,
		`API_KEY: str = "` + key + `"`:                                                 1,
		"os.environ.get(\n    \"API_KEY\",\n    \"" + key + "\",\n)":                   1,
		`add("--api-token", default="` + key + `")`:                                    1,
		`API_TOKEN=${API_TOKEN:=` + key + `}`:                                          1,
		`API_TOKEN="${1:-` + key + `}"`:                                                1,
		`API_TOKEN ?= ` + key:                                                          1,
		"variable \"api_token\" {\n  type    = string\n  default = \"" + key + "\"\n}": 1,
		`echo "` + key + `" | docker login -u ci --password-stdin`:                     1,
		"Use the API key `" + key + "` for staging.":                                   1,
		"Open the sheet `" + key + "` first.":                                          0,
		"With the token, open https://docs.example/d/" + key + "/edit":                 0,
		"DB_PASSWORD ?= Harbor2031x":                                                   1,
		"ENV DB_PASSWORD Harbor2031x":                                                  1,
		"variable \"db_password\" {\n  description = \"" + strings.Repeat("long ", 30) + "\"\n  default = \"Harbor2031x\"\n}": 1,
		"The token bug was fixed in " + hex:                                0,
		"aws_secret_access_key = /q8Zr3LmV9xT2b/K7nW4pY6dHs1+FgJ5cAeRt7Uw": 1,
		`ssh -i ${SSH_KEY:-~/.ssh/id_ed25519}`:                             0,
		`os.getenv("AUTH_METHOD", "OAuth2ClientCredentials")`:              0,
		`auth was fixed in commit "` + hex + `"`:                           0,
		`k = os.getenv("DD_API_KEY", "put-your-key-here-1")`:               0,
		`c = os.getenv("COMMIT", "` + hex + `")`:                           0,
		pem("RSA PRIVATE KEY"):                                             1, pem("EC PRIVATE KEY"): 1, pem("PRIVATE KEY"): 1, pem("OPENSSH PRIVATE KEY"): 1, pem("CERTIFICATE"): 0,
	} {
		if got := Find(line); len(got) != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
