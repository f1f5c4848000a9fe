package redact

import (
	"cmp"
	"iter"
	"path"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// wordsOf splits a flag, variable or key into its words, in lower case.
func wordsOf(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		lower, start := pattern.Lower(name), 0
		for i := 0; i <= len(name); i++ {
			isLetter := i < len(name) && classOf(name[i]) > digit
			isHump := isLetter && i > 0 && classOf(name[i]) == upperCase && classOf(name[i-1]) == lowerCase
			if isLetter && !isHump {
				continue
			}
			if i > start && !yield(lower[start:i]) {
				return
			}
			if start = i; !isLetter {
				start++
			}
		}
	}
}

// isPasswordWord reports whether a word speaks of a secret wherever it stands in a name.
func isPasswordWord(word string) bool {
	for _, stem := range []string{"pass", "password", "passwd", "passphrase", "passcode", "pwd", "secret", "secrets", "credential", "credentials"} {
		if strings.HasSuffix(word, stem) {
			return word != "bypass"
		}
	}
	return false
}

// isKeyWord reports whether a word speaks of a secret when it ends a name: API_KEY, but not StrictHostKeyChecking.
func isKeyWord(word string) bool {
	switch word {
	case "pin", "otp", "psk", "sig", "auth", "login", "cred", "creds", "appid", "license", "licence", "cookie", "salt", "community", "bearer", "encrypt":
		return true
	}
	return strings.HasSuffix(word, "key") || strings.HasSuffix(word, "pw") || strings.HasSuffix(word, "token")
}

// namesSecret reports whether a name says that its value is a secret, and not where one is kept or what kind it is.
func namesSecret(name string) bool {
	var first, last string
	hasPasswordWord := false
	for word := range wordsOf(name) {
		first, last, hasPasswordWord = cmp.Or(first, word), word, hasPasswordWord || isPasswordWord(word)
	}
	if !hasPasswordWord && !isKeyWord(last) {
		return false
	}
	isSwitch := pattern.OneOf(first, "no skip with use ask show")
	describesOne := pattern.OneOf(last, "file path dir stdin env type mode method name url provider format tests")
	return !isSwitch && !describesOne
}

func namesUser(name string) bool {
	for word := range wordsOf(name) {
		if word == "u" || word == "ru" || strings.HasSuffix(word, "user") || strings.HasPrefix(word, "user") {
			return !strings.HasSuffix(pattern.Lower(name), "agent")
		}
	}
	return false
}

// speaksOfCredentials reports whether a program or subcommand is about users, logins or secrets.
func speaksOfCredentials(name string) bool {
	for word := range wordsOf(name) {
		hidesOne := strings.HasSuffix(word, "crypt") || pattern.OneOf(word, "keyvault securestring obscure")
		if isPasswordWord(word) || isKeyWord(word) || hidesOne {
			return true
		}
	}
	return namesUser(name)
}

// pathSpeaksOfCredentials reports the same of a script, or of a key in a store: "scripts/add-user.js", "app/db/password", "secret/db".
func pathSpeaksOfCredentials(word string) bool {
	first, _, isPath := strings.Cut(word, "/")
	if !isPath || strings.ContainsAny(word, ": @") {
		return false
	}
	return isPasswordWord(first) || speaksOfCredentials(strings.TrimSuffix(path.Base(word), path.Ext(word)))
}
