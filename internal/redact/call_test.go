package redact

import "testing"

func TestAPasswordAfterAUserInACall(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]int{
		`requests.get(url, auth=("admin", "Zk9vTq2mLp"))`: 1,
		`smtp.login('bot', 'Yk9vTq2mLp')`:                 1,
		`HTTPBasicAuth("admin", "Zk9vTq2mLp")`:            1,
		`auth=("user", "password")`:                       0,
		`smtp.login("bot", os.environ["SMTP_PASS"])`:      0,
	} {
		if got := Find(line); len(got) != want {
			t.Errorf("%s: found %v", line, got)
		}
	}
}
