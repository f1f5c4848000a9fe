package redact

import (
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/internal/shell"
)

func stored(command string) string {
	kept, _, _ := Command(shell.Parse(command), 8000)
	return kept
}

var (
	opaqueValues = []string{"Meadow1987q", "gr3en-Gate!", "meadow1987", "Welcome1", "P@ssw0rd", "Autumn_2029", "s3cret#word", "Heath&2029", "Red-Kite-77", "blue-Yard!", "Welcome@Home", "p@$$wrd!", "Pass#word", "letmein!!", "482910573364", "xkqjzvbnwp"}
	plainValues  = []string{"meadowlark", "hunter2", "red-kite-flies"}
)

func mustMask(t *testing.T, redact func(string) string, places, values []string) {
	t.Helper()
	for _, place := range places {
		for _, value := range values {
			if strings.Contains(value, "&") && !strings.Contains(place, "'§'") {
				continue // it must be quoted
			}
			text := strings.ReplaceAll(place, "§", value)
			got := redact(text)
			if n := min(len(value), 5); strings.Contains(got, value[:n]) || strings.Contains(got, value[len(value)-n:]) {
				t.Errorf("%q became %q", text, got)
			}
			if again := redact(got); again != got {
				t.Errorf("%q became %q, and then %q", text, got, again)
			}
		}
	}
}

func TestWhatIsOpaqueIsMaskedWhateverStandsBeforeIt(t *testing.T) {
	mustMask(t, stored, []string{
		"tool §", "tool --frob '§'", "tool -z§", "FROB=§ make", "make FROB=§", "tool /q:§", "tool https://x.example/a/§/b", "tool a,§,b", "git frob §",
		"for v in § b; do tool $v; done", "x=$(tool §)", `Set-Thing -Frob "§"`, "tool § | % { ( }",
	}, opaqueValues)
}

func TestAPlainWordIsMaskedForItsPlace(t *testing.T) {
	mustMask(t, stored, []string{
		"tool -p §", "tool -k §", "tool -u ann -p§", "tool -u ann:§", "tool --user §:", "tool /u:ann /p:§", "tool /ru ann /rp §", "tool --db-pass=§", "tool --pin §",
		"mariadb \\\n -h db \\\n -p§", "podman login \\\n -p § r.example", "tool add-user ann §", "tool login §", "mkpasswd §", "tool secret put db --value §",
		"tool ann/§@db", "tool 'https://x.example/?v=2&client=§'", "tool -H 'X-Client: §'", "gradle -PrepoKey=§", "tool -o user=ann,pin=§",
		"export SMTP_LOGIN=§", "pin=§; tool", "$env:DB_PIN='§'; tool", "$pw = '§'", "ssh box 'tool -P §'", "docker exec db tool -p §", "go run . -p §",
		"tool user:add ann §", "tool secrets set MAIL=§", "Set-Item Env:DB_PW §", "npm run seed -- -p §", "tool --password § && other §",
		"npm run create-user ann §", "make set-password VALUE=§", "cargo login §", "bundle exec rake 'users:create[ann,§]'", "dotnet user-secrets set Db:Main §", "poetry publish -u ann -p §",
		"kubectl create secret generic db --from-literal=admin=§", "node scripts/add-user.js ann §", "tool kv put app/db/password §", "tool kv put secret/db admin=§",
		"openssl passwd -6 §", "tool hash-password --plaintext §", "tool config set --secret db §", "bcrypt-cli §", "make ROOTPW=§",
		"tool //srv/a § -U ann", `net use Z: '\\srv\a' §`, "tool alias set local http://localhost:9000 admin §",
	}, slices.Concat(plainValues, opaqueValues, []string{"P4ss!", "X9kq", "ab12"}))
}

func TestAShortNumberIsMaskedOnlyAfterAPasswordsName(t *testing.T) {
	mustMask(t, stored, []string{"nmcli dev wifi connect Home password §", "tool --pin §", "DB_PW=§ make"}, []string{"4821", "48213"})
	for _, command := range []string{"tool -u ann -P 3306", "tool login -t 300s -c 512m -k v1.2 -s utf8", "tool -p web", "tool login ann 8080", "grep password 2024"} {
		if got := stored(command); got != command {
			t.Errorf("%q became %q", command, got)
		}
	}
}

func TestAPasswordMayBeginLikeAVariable(t *testing.T) {
	mustMask(t, stored, []string{"tool add-user ann '§'", "tool -p '§'", "tool --db-pass='§'"}, []string{"$ecr3tPass", "%Wint3r26", "(Winter26"})
}

func TestBase64WithASlashIsNoPath(t *testing.T) {
	mustMask(t, stored, []string{"tool add-user ann §", "tool -p §"}, []string{"kX9/fQ2mZp+Lw7Rt"})
}

func TestAValueIsMaskedForTheNameBesideIt(t *testing.T) {
	mustMask(t, stored, []string{
		"aws cloudformation create-stack --parameters ParameterKey=DBPassword,ParameterValue=§", "tool ParameterKey=[redacted],ParameterValue=§",
		"helm install a . --set env[0].name=DB_PASSWORD --set env[0].value=§", "tool --overrides name=DB_PASSWORD,value=§", "tool value=§,name=API_TOKEN",
		"aws ssm put-parameter --name /app/db --type SecureString --value §", "aws ssm put-parameter --value=§ --type=SecureString",
		`kubectl patch a -p '{"name":"DB_PASSWORD","value":"§"}'`, "tool env=[{name=DB_PASSWORD,value=§}]", "make NAME=DB_PASSWORD VALUE=§",
	}, slices.Concat(plainValues, opaqueValues, []string{"kX9/fQ2mZp+Lw7Rt=="}))
	for _, command := range []string{"helm install a . --set env[0].name=LOG_LEVEL --set env[0].value=verbose", "tool name=DB_PASSWORD,value=$PW",
		"aws ec2 create-tags --tags Key=Name,Value=webserver", "tool 'Tags=[{Key=Environment,Value=preview}]' ParameterKey=InstanceType,ParameterValue=medium"} {
		if got := stored(command); got != command {
			t.Errorf("%q became %q", command, got)
		}
	}
}

func TestMessagesThatNameASecretAreMasked(t *testing.T) {
	redact := func(output string) string { return new(Secrets).Redact(output) }
	mustMask(t, redact, []string{
		`wrong passphrase "§"`, "API key § is not valid", "invalid token §", "口令 § 不正确", "password: two §", "localhost:5432:*:ann:§", "bad credentials: ('ann', '§')",
		"./.env.local: line 9: §: command not found", ".env:2: command not found: §", "login failed (pw=§)", "token '§' refused\nwhile sending §",
	}, append(plainValues, opaqueValues...))
}

func TestWhatTeachesIsKept(t *testing.T) {
	for _, command := range []string{
		"npm run test:e2e", "python3.12 -m pytest -k something", "CGO_ENABLED=0 GOARCH=arm64 go build ./cmd/api2024x", "./ops deploy --env dev -e production", "ruff check --select E501,PLR0913",
		"pip install psycopg2-binary beautifulsoup4 urllib3==2.2.1", "go install example.com/x/linter@v1.64.8", "npx create-thing@latest", "cargo test -p my-crate", "mkdir -p results",
		"go test -run TestParseV2_Http404 -timeout 300000ms", "cd client2024x && make", "git checkout feature/ABC-1234-login", "git diff HEAD~10..HEAD^2", "gh auth status",
		"aws s3api list-buckets --region eu-west-1", "java -Xmx2048m -jar build/app-1.2.3.jar", "docker run -p 8080:80 -u 1000:1000 postgres:16-alpine", "uv run pytest -k migration",
		"ssh -o StrictHostKeyChecking=accept-new box", "tool --password-file secrets.txt --token $TOKEN", "bash -c 'make check'", "grep -rn password internal", "date +%Y%m%d-%H%M%S",
		"NODE_OPTIONS=--max-old-space-size=8192 pnpm build", "cargo build --target x86_64-unknown-linux-musl", "python manage.py makemigrations", "sha256sum dist/a", "npx tsc -p tsconfig.json",
		`.\scripts\Build2024.ps1 -Configuration Release`, "[Convert]::ToBase64String", "KEY=$(pass show db) make",
		"ANSIBLE_HOST_KEY_CHECKING=False ansible all", "npm run test:login chromium", "npm install jsonwebtoken express", "cargo test login expired", "kubectl get secret database",
		"docker run -u ann -p 8080:80 nginx", "tool --token $TOKEN deploy", "tool /srv/users/app verbose", "git log -u -p develop", "bazel build //app/web:all //lib",
	} {
		if got := stored(command); got != command {
			t.Errorf("%q became %q", command, got)
		}
	}
	for _, output := range []string{
		"No module named 'psycopg2'", "a.ts(3,1): error TS2345: Unexpected token 'export'", "--- FAIL: TestLogin2FA (0.01s)", "password authentication failed", "Success! assert_eq!",
		"./run.sh: line 3: shellcheck: command not found", "2027-01-04T10:00:00.123Z lrwxrwxrwx", "requires Python3.12 or react@^18.2.0",
	} {
		if got := new(Secrets).Redact(output); got != output {
			t.Errorf("%q became %q", output, got)
		}
	}
}

func TestSecretsAreMaskedInAnyCaseAndShortOnesOnlyAsWords(t *testing.T) {
	_, _, secrets := Command(shell.Parse(`DB_PASSWORD=root tool -p Meadow\!lark`), 8000)
	if got, want := secrets.Mask("xMEADOW!LARKx, Root, chroot"), "x[redacted]x, [redacted], chroot"; got != want {
		t.Errorf("want %q; got %q", want, got)
	}
}

func FuzzCommand(f *testing.F) {
	f.Add(`A=b tool -u a:b /p:c -: "x $(y -p z)" a/b@c 'h://x?a=b' $p = q`)
	f.Fuzz(func(t *testing.T, s string) {
		const secret = "Meadow1987q"
		if got := stored("tool " + secret + " ; " + s); strings.Contains(got, secret) {
			t.Errorf("%q became %q", s, got)
		}
	})
}

func TestFreeTextAfterAFlagIsMasked(t *testing.T) {
	mustMask(t, stored, []string{`ssh-keygen -N "§" -f key`, `tool --phrase '§'`, `tool --words="§"`, `docker run app tool -z "§"`}, []string{"correct horse battery staple", "purple monkey"})
	mustMask(t, stored, []string{"yes § | passwd bob"}, plainValues)
	for _, kept := range []string{
		`pytest -k "cart and not slow"`, `mocha --grep "adds an item"`, `cmake -G "Unix Makefiles"`, `tool -o "My Files/a"`,
		`bash -c "ops list"`, "ssh-keygen -t ed25519", "yes n | tool",
	} {
		if got := stored(kept); got != kept {
			t.Errorf("%q became %q", kept, got)
		}
	}
}
