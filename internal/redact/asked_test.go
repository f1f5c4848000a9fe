package redact

import "testing"

func TestOnlyAReplyThatWantsASecretMakesAnAnswerOne(t *testing.T) {
	for reply, wants := range map[string]bool{
		"What is the sudo password?":                           true,
		"Password:":                                            true,
		"The deploy needs a token. Shall I wait?":              true,
		"The vault has a passphrase. Can you paste it?":        true,
		"The key is in your vault.\n\nWhat is it?":             true,
		"The database rejected that password.":                 true,
		"Login failed.":                                        true,
		"The login page asks for a password.":                  true,
		"Should I try another password?":                       true,
		"Send me the verification code.":                       true,
		"I can't push without your token, want me to commit?":  true,
		"数据库有密码。请告诉我。":                                         true,
		"密码不对。":                                                true,
		"Changed the login page.":                              false,
		"I added a cache key. Want me to commit?":              false,
		"I rotated the API key. Anything else?":                false,
		"I moved the token to the header, want me to commit?":  false,
		"Should I push the password change?":                   false,
		"The table needs a foreign key. Which column is best?": false,
		"Please review the diff. It renames the token.":        false,
		"已修改登录页面。需要我提交吗？":                                      false,
		"已更新令牌的读取方式，要我提交吗？":                                    false,
	} {
		if got := MayGiveSecret(reply, "swordfish"); got != wants {
			t.Errorf("%q: got %v", reply, got)
		}
		if !MayGiveSecret(reply, "hunter2") {
			t.Errorf("%q lets a lone code through", reply)
		}
	}
}
