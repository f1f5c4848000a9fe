package redact

import (
	"strings"
	"testing"
)

func TestProseLosesASecretHoweverItIsNamed(t *testing.T) {
	t.Parallel()
	for _, marked := range []string{
		"the password for staging is «Meadow1988q»",
		"the API key for staging is «9f8e7d6c5b4a39281706f5e4d3c2b1a0».",
		"数据库密码是«Qwe98765rt»", "密码为«hunter22»，不要提交", "测试账号 admin，密码 «123456»",
		"use password «Blue7Horse» for the admin", "login is admin / «admin123»",
		"Log in with the password `«Meadow1987q»`.", "«gr3en-Gate!» is the staging password",
		"The staging password:\n«Meadow1988q»", "the password is «swordfish».", "the PIN is «4821»",
		"run `DB_PASSWORD=«swordfish» make`", "use postgres://app:«swordfish»@db/app", "mysql -u root -p«swordfish»",
		"deploy --token «swordfish» now", "DB_PW=«swordfish»", "the password is '«blue sky»'", "the password is «$ummer2024!»",
		"The password: «swordfish» opens the door",
		"Test user: admin / «Yk29fjs81Lq»", "- **Test user:** admin / «swordfish»", "sign on as qa@corp.com / «hunter2» first", "type «Sk29fjs81Lq» at the gate",
		"| admin | **«Sk29fjs81Lq»** |", "admin/«Sk29fjs81Lq»", "always use password «Hello!World» for admin", "the password is «hunter2a»",
		"The staging db password is:\n```\n«Sunflower42»\n```", "The grafana password is:\r\n\r\n«Meadow1987q»", "always log in with this password:\n\n«gr3en-Gate!»",
		"The API key is:\n```text\n«9f86d081884c7d659a2feaa0c55ad015»\n```", "**Password**\n\n> «swordfish»", "the ftp password is:\n\n- `«swordfish»`\n",
		"数据库密码是：\n\n~~~\n«hunter22»\n~~~", "password:<br>\n<pre>«hunter22»</pre>", "the password for staging:" + strings.Repeat("\n ", 200) + "«hunter22» until May",
		"the staging password is «$uperS3cret!»", "use DB_PASSWORD='«$ecr3tPass»'", "use DB_PASSWORD=«%Wint3r26»", "the password is «Win(ter)2026»", "the password is «7h{Qz!2m]Rw»",
		`the ssh key passphrase is "«Blue monkey 42»"`, "the passphrase is «correct horse battery staple», thanks", "gmail app password: «qzrt wkpl mnvb xcds»",
		"the session cookie is «9f8e7d6c5b4a39281706f5e4d3c2b1a0»", "JWT_SECRET=«changemeplease»", "the PIN, it is «482913»", "unlock it with PIN «4821»", "the API key is '«Blue monkey 42»'", "SECRET_KEY_BASE=«changemeplease»", "type «k9#T(x2!Lq=zB7w» at the gate", "the password is «swordfish» if it asks",
		"«Win(ter)2026» is the password", "the password is «$uperSecret»", "the password is «Sample2026»", "the password is «.Winter26»", "type «kxltMykDPsqBRcPd» at the gate",
		"密码改成了 «abc123»，以后用这个", "测试库密码我已经换成«hunter2»了", "把密码设置成 «sunflower»。", "密钥更新为：«abc123»", "I changed the db password to «sunflower».", "the password has been changed to «sunflower»",
		"maven fails with <password>«sunflower»</password>", "<db.password encrypted=\"no\">\n  «blue sky»\n</db.password>", "<Password><![CDATA[«sunflower»]]></Password>",
		`<entry key="mail.password">«sunflower»</entry>`, "<name>ConnectionPassword</name>\n<value>«sunflower»</value>", "<key>ApiKey</key><string>«sunflower»</string>",
		"never change define('DB_PASSWORD', '«lavender»');", `os.getenv("DB_PASSWORD", "«lavender»")`, `<add key="DbPassword" value="«marigold»" />`, `<add value="«marigold»" key="DbPassword" />`,
		"- name: DB_USER\n  value: app\n- name: DB_PASSWORD\n  value: «begonia»", "- value: «begonia»\r\n  name: DB_PASSWORD", `{"name": "DB_PASSWORD", "type": "text", "value": "«begonia»"}`,
		"type «Hello!World» at the gate", "it is **«Meadow1987q»**", "pay with «4111 1111 1111 1111» 12/30", "«3782-822463-10005»",
	} {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		given, want := before+secret+after, before+Mark+after
		if got := Lesson(given); got != want || !HoldsSecret(given) || HoldsSecret(got) {
			t.Errorf("%q: got %q", given, got)
		}
		if got := Outgoing(given) + new(Secrets).Talk(given); strings.Contains(got, secret) {
			t.Errorf("%q would be sent as %q", given, got)
		}
	}
}

func TestProseAboutSecretsStaysWhole(t *testing.T) {
	t.Parallel()
	for _, given := range []string{
		"the test password is in .env.test", "set max_tokens=4096 and AUTH_MODE=local", "the password is stored in 1Password",
		"encode the token as base64url", "use S3Bucket and Auth0Provider for login", "set CODEX_API_KEY environment variable",
		"the password is required.", "export API_TOKEN=$CI_TOKEN", "pass --token <token>", "hash passwords with argon2id or sha256",
		"The API token: rotate it monthly", "密码在 .env.test 里", "the login bug is PROJ-1234", "the login page is on port 8080",
		"run GH_TOKEN= gh pr list", "GH_TOKEN=`gh auth token` make", "password hashing is argon2id", "the key is for acme-3-5-large-20241022",
		`Set password=os.environ["DB_PASSWORD"] in the config`, "token = ENV['API_TOKEN']", "use utf8mb4_unicode_ci or utf8mb4_0900_ai_ci",
		"## Password\n\nRotate it monthly.", "To get a token:\n```sh\ngh auth token\n```", "password:\n  type: string", "To log in:\n\n1. open the page",
		"the password is ${DB_PASSWORD}", "DB_PASSWORD=%DB_PASSWORD%", "write password: ${{ secrets.PW }}", "run DB_PASSWORD=$(pass show db) make", "the password is <your password>",
		"API_TOKEN=your-token-here", "the password is too short", "build Fernet(key) from the key", "the token is stale.", "the password is missing when they sign", "token = getToken()", "the password is /run/secrets/db", "the password must be 12 characters",
		"密码改成 bcrypt 加密", "密码改成从环境变量读取", "set the password to match the other one", "<password>${env.DB_PASSWORD}</password>", "<usePassword>sometimes</usePassword>",
		"<key>CFBundleName</key><string>shop</string>", `<add key="PasswordFile" value="shadow" />`, `fields = ("password", "email")`, "define('DB_PASSWORD', getenv('PW'));",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:", "- name: MODE\n  value: debug\n- name: DB_PASSWORD\n- value: other", `<input name="password" value="{{ form.password }}">`,
		"password: min 12 chars", "catch (psycopg2.OperationalError) there", "run /pw:review", "the password uses bcrypt2a hashing", "the login calls User#authenticate", "ports 3000 3001 3002 3003", "the user is asked yes / no", "see README.md#Usage-notes",
	} {
		if lesson, talk := Lesson(given), new(Secrets).Talk(given); lesson != given || talk != given {
			t.Errorf("%q: got %q and %q", given, lesson, talk)
		}
	}
}

func TestALessonKeepsWhatIsNotSent(t *testing.T) {
	t.Parallel()
	for _, given := range []string{
		"ssh deploy@prod.acme.io to see the logs", "the cache key changed in commit 9f8e7d6c5b4a", "use the profile Meadow1987q",
		"pin the action to 8f4b7f84864484a7bf31766a", "build on manylinux2014", "read Sheet1!A1", "name it Trial_Offer_2024Q1", "see https://example.com/d/Sk29fjs81Lq",
	} {
		if lesson, sent := Lesson(given), Outgoing(given); lesson != given || !strings.Contains(sent, Mark) || new(Secrets).Talk(given) != sent {
			t.Errorf("%q: got %q and %q", given, lesson, sent)
		}
	}
}
