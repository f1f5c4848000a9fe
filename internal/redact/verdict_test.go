package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func surest(text string) (v verdict) {
	for _, f := range Find(text) {
		if v = doubtfulSecret; f.Certain {
			return certainSecret
		}
	}
	return v
}

func TestVerdicts(t *testing.T) {
	const begin, end = "-----BEGIN RSA PRIVATE" + " KEY-----", "-----END RSA PRIVATE KEY-----"
	body, token := strings.Repeat("q8Zr3LmV", 8), "ghp_"+strings.Repeat("aB3dE5", 6)
	for want, texts := range map[verdict][]string{
		noSecret: {
			"--password=secret456", "Authorization: Bearer token456", "flask-oauth==0.12.0", "APPAUTH_URL=http://localhost:8080", "OAUTH_ISSUER=https://login.corp.test/oauth2/v1",
			"postgres://app:MySecretPass123@db/app", `password: "Test1234!"`, "token: smoketest123", "KEY_SECRET=sk-" + "abcdef1234567890", "api_key=xyz789abc",
			"pip install sk-learn-extra-models-v2", "sk-learn-extensions-for-time-series-2024",
			"Authorization: Basic YW5uOnNlY3JldDEyMw==", "Authorization: Bearer eyJhbGciOiJSUzI1NiJ9...", "JWT_SECRET=replace-with-base64-bytes",
			"token: eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiIxMjM0NTY3ODkwIn0." + body[:43], "AKIA" + "IOSFODNN7EXAMPLE",
			`secret = "arn:aws:secretsmanager:eu-west-1:ACCOUNT:secret:db"`, "--kms-key=projects/shop/locations/europe-west4/keyRings/main", "password = random_password.db2.result",
			"Idempotency-Key: 8e03978e-40d5-43e8", "SSH_KEY_NAME=deploy-2031", "token = parts[1]", `AUTH = "100/hour"`, "auth: oauth2-proxy", "apiKey: S3_ACCESS_KEY", "ssh_key: deploy2.pem",
			"--color-token: #3b82f6", "tokens: 200,000", "token = response.data.token2", `s3_key = "uploads/2031/a.png"`, "private_key: secp256k1", "SECRET=at-least-32-characters-long",
			`"nextToken": "CiAKGjBpNDd2Nmp2"`, "token: 0x" + strings.Repeat("3f9a", 10),
			"Look for `" + begin + "` in the diff.", begin + "\n...\n" + end, begin + "\nMIIEvQ...\n" + end, begin + "\n<your key>\n" + end,
		},
		doubtfulSecret: {
			"DB_PASSWORD=Harbor2031x", "password: admin123", "password: Secret2031!", "password: acme_secret_123", "postgres://app:Harbor2031x@localhost/app", "password: blue-harbor-gate-7",
			"Authorization: Basic YW5uOkhhcmJvcjIwMzF4", "SECRET_URL=https://hooks.corp.test/" + body[:20], "API_KEY=8e03978e-40d5-43e8-bc93-6894a57f9324", "secret_id: 8e03978e-40d5",
			"token: eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ." + body[:43], "pk_live_" + body[:24], "sk-Harbor-gate7-blue-2031", "ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789",
			"ASIA" + "PACIFICSOUTHEAST", "AKIA" + "1234567890ABCDEF", "xoxb-" + "1234567890-1234567890-abcdefghijklmnop",
			"password: ann.harbor99", "password: P@ssw0rd", "private_key: 0x" + strings.Repeat("3f9a", 16),
			"password: secret456, token: Harbor2031x", "postgres://key_id:Harbor2031x@db/app", "password: Neo4j!harbor", begin + "\nMIIEvQ\n" + end, begin + "\n" + body + "...\n" + end,
		},
		certainSecret: {
			token, "password=Harbor2031x " + token, "KEY_ID=AKIA" + "Q3EGRZ7X5NJW4TLM", "sk-ant-" + "api03-" + body, "sk_test_" + body[:24],
			begin + "\n" + body + "\n" + end, begin + `\n` + body + `\n`, begin + "\r\n" + body + "\r\nFor example...", begin + "\nProc-Type: 4,ENCRYPTED\n\n" + body + "\n" + end,
			"Look for " + begin + strings.Repeat(" and so on", 50) + "\n" + begin + "\n" + body + "\n" + end,
		},
	} {
		for _, text := range texts {
			if got := surest(text); got != want {
				t.Errorf("%q: want verdict %d; got %d", text, want, got)
			}
		}
	}
}

func TestNoGeneratedValuePassesForAnExample(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 3000 {
		password := word(random, letters, 4+random.IntN(20)) + "7" + word(random, letters, 5)
		if surest("DB_PASSWORD="+password) == noSecret {
			t.Errorf("%q is let through", password)
		}
		if token := "glpat-" + word(random, letters+"-_", 20); surest(token) != certainSecret {
			t.Errorf("%q is not certain", token)
		}
	}
}

func TestAnExampleIsStillMaskedInEvidence(t *testing.T) {
	for _, text := range []string{"run --password=secret456", "**Password:** `secret456`"} {
		if got := Text(text); strings.Contains(got, "secret456") {
			t.Errorf("%q became %q", text, got)
		}
	}
}
