package redact

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// verdict is what a match in a person's text amounts to. Masking never asks for one, and so errs on the safe side.
type verdict int

const (
	noSecret verdict = iota
	doubtfulSecret
	certainSecret
)

func verdictOn(s string, sp span) verdict {
	value := s[sp.start:sp.end]
	switch {
	case sp.name == privateKeyKind:
		return verdictOnPrivateKey(value)
	case !looksReal(value, sp.trust) || isExample(value):
		return noSecret
	case sp.trust == certain:
		return verdictOnToken(value)
	case isOrdinaryValue(strings.TrimRight(value, "`.")) || isSettingBesideSecret(s, sp):
		return noSecret
	}
	return doubtfulSecret
}

// verdictOnPrivateKey goes by what follows the header, which manuals and scanners quote with no key.
func verdictOnPrivateKey(block string) verdict {
	const (
		header    = `PRIVATE KEY[A-Z ]*-----`
		wholeLine = header + `(?s:.{0,300}?)[A-Za-z0-9+/]{40,}(?:[^A-Za-z0-9+/.…]|$)`
		fragment  = header + `(?:\s|\\[nr])*[A-Za-z0-9+/=]{3,}(?:\s*(?:\n|\\n|-----|$))`
	)
	for _, m := range pattern.Get(wholeLine).FindAllString(block, -1) {
		if !strings.Contains(pattern.Lower(m), "xxxxxxxx") {
			return certainSecret
		}
	}
	if m := pattern.Get(fragment).FindString(block); m != "" && looksReal(m, certain) {
		return doubtfulSecret
	}
	return noSecret
}

// verdictOnToken judges a value that begins as a vendor's tokens do.
func verdictOnToken(token string) verdict {
	const nameInWords = `^[a-z]+(?:[-_.](?:[A-Z]?[a-z]{1,14}\d{0,2}|[A-Z]{1,12}|\d{1,4})){3,}$`
	// Lower-case words, and at most a version or a year, are a package's or a branch's name.
	if pattern.Get(`^sk(?:-[a-z]{1,12}){3,}(?:-v?\d{1,4})?$`).MatchString(token) {
		return noSecret
	}
	mayBePublic := strings.HasPrefix(token, "pk_") || strings.HasPrefix(token, "eyJ")
	onlyCounts := pattern.ContainsAny(pattern.Lower(token), "abcdefghijklmnopqrst|1234567890")
	mayBeAWord := pattern.Get(`^[A-Z]+$`).MatchString(token)
	if mayBePublic || onlyCounts || mayBeAWord || pattern.Get(nameInWords).MatchString(token) {
		return doubtfulSecret
	}
	return certainSecret
}

const (
	// documentedExamples are parts of the values in the manuals of jwt.io, Stripe and HTTP, and of the usual sample UUIDs.
	documentedExamples = ".eyJzdWIiOiIxMjM0NTY3ODkwI|_4eC39HqLyjWDarjt|_TYooMQauvdEDq54N|QWxhZGRpbjpvcGVuIHNlc2FtZQ|mF_9.B5f-4.1JqM|123e4567-e89b-|550e8400-e29b-|00000000-0000-"

	secretWords = `password|passwd|pass|pwd|secret|token|key|credentials?`
	fakeWords   = `test|fake|mock|demo|foobar`
	fillerWords = `my|the|a|some|any|new|old|other|super|very|top|secure|strong|weak|long|good|bad|wrong|valid|invalid|expired|plain|hardcoded|default|random|` +
		`user|admin|api|app|db|jwt|auth|access|refresh|session|client|bearer|value|string|dev|local|foo|bar|sk|pk|live|proj|ant|tok|ghp|xoxb|whsec`
	countedDigits  = `0?1(?:23?4?5?6?7?8?9?0?)?|4567?8?9?0?|7890?`
	countedLetters = `abc(?:de?f?g?h?i?j?)?|def|ghi|xyz|a1b2c3(?:d4(?:e5(?:f6)?)?)?`
	decoration     = `[-_.@!#]`

	// longestExample is below the length of the tokens that vendors issue.
	longestExample = 32
)

// isExample reports whether a value says by itself that it stands in for a secret.
func isExample(value string) bool {
	const instruction = `^(?:generate|replace|change|insert|enter|paste|put)(?:[-_][a-z]+\d{0,2}){2,}(?:[-_]\d{1,3})?$|[-_]here$|^(?:[a-z]+[-_])*\d{2,3}[-_]?(?:char(?:acter)?|byte|bit)s?(?:[-_][a-z]+)*$`
	isCutShort := strings.HasSuffix(strings.TrimRight(value, "`"), "...") || strings.Contains(value, "…") || strings.Contains(value, "****")
	if isCutShort || pattern.ContainsAny(value, documentedExamples) {
		return true
	}
	value = strings.TrimRight(value, "`.")
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
		if password := string(decoded[slices.Index(decoded, ':')+1:]); isStandIn(strings.TrimSpace(password)) {
			return true
		}
	}
	return isStandIn(value) || pattern.Get(instruction).MatchString(pattern.Lower(value))
}

// isStandIn reports whether a value only names itself and counts, as "secret456" and "abc123" do. "admin123" may be in use.
func isStandIn(value string) bool {
	const (
		telling   = secretWords + `|` + fakeWords + `|` + countedLetters + `|12345`
		madeUp    = `^(?:` + telling + `|` + fillerWords + `|` + countedDigits + `|` + decoration + `)+$`
		forTests  = `^[a-z_-]*(?:` + fakeWords + `)[a-z_-]*(?:` + countedDigits + `|` + decoration + `)+$`
		saysSo    = `(?:` + telling + `)`
		anyMadeUp = madeUp + `|` + forTests
	)
	value = pattern.Lower(value)
	return len(value) <= longestExample && pattern.Get(anyMadeUp).MatchString(value) && pattern.Get(saysSo).MatchString(value)
}

// plainPart is a word, a numbered word or a short number, as names and addresses are made of.
const plainPart = `(?:[A-Za-z][a-z]{0,19}(?:[A-Z][a-z]{2,}){0,3}\d{0,2}|\d{1,5})`

// ordinaryValues are the shapes of what a secret's name is often given in place of a secret.
var ordinaryValues = []string{
	`^[=~^<>]*v?\d+(?:\.[\dx*]+)+(?:[-.]?(?:a|b|rc|alpha|beta|dev|post)\.?\d*)?$`, // a version
	`^\d{1,7}(?:/|per)?(?:ms|s|m|h|d|(?:second|minute|hour|day|week)s?)$`,         // a duration or a rate
	`^\d{4}-\d\d-\d\dT[\d:.]+Z?$`,                           // a time
	`^\\(?:033|x1b|e|u001b)\[`,                              // a colour in a terminal
	`^eyJ(?:hbGci|0eXAi)[\w-]+$`,                            // the header of a JSON web token
	`^#[0-9a-fA-F]{6}$`,                                     // a colour in CSS
	`^\d{1,3}(?:,\d{3})+$`,                                  // a count
	`^0x[0-9a-fA-F]{40}$`,                                   // an account on a blockchain; its key is longer
	`^(?:secp\d{3}[kr]1|AWS4-HMAC-SHA256|base64\.\w+code)$`, // an algorithm
	`^[a-z_]+(?:\.[a-z_]+)*\.(?:token|password|secret|key)\d(?:\.[a-z_]+)*$`,              // a field of an object
	`^(?:[a-z0-9_-]{1,20}/)+[a-z0-9_-]{1,20}\.[a-z]{2,4}$`,                                // a file in a folder
	`^arn:[\w-]+:|^(?:op|vault|keyvault|secretsmanager|ssm)://[^@]+$`,                     // where it is kept
	`^[a-z][a-z0-9+]*://` + plainPart + `(?:[-_./:]` + plainPart + `)*/?$`,                // an address with no login or token
	`^` + plainPart + `(?:[-_]` + plainPart + `)*(?:/[a-z][A-Za-z_.-]*\d{0,2}){2,}$`,      // a resource's path
	`^[\w./~-]+\.(?:pem|key|pub|crt|p12|pfx|jks|json|ya?ml|tfstate|txt|gpg)$`,             // a file
	`^[A-Za-z_][\w.]*\[[\w:-]*\](?:\.\w+)*$`,                                              // an element of a list
	`^(?:data|module|local|aws_\w+|azurerm_\w+|google_\w+|random_\w+)(?:\.[a-z][\w-]*)+$`, // Terraform's reference
	`^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)(?:_V?\d)?$`,             // a variable's name
	`^[A-Za-z0-9_-]{0,8}(?:\$\{\w+\}|\{\{?[\w.]+\}?\}?|<[\w-]+>)$`,                        // a prefix and a gap to fill
}

func isOrdinaryValue(value string) bool {
	isWordsAndTerms := !hasDigit(withoutTerms(value)) && !strings.ContainsAny(value, symbols+"@") && len(randomWords(value)) == 0
	return isWordsAndTerms || slices.ContainsFunc(ordinaryValues, func(shape string) bool { return pattern.Get(shape).MatchString(value) })
}

// isSettingBesideSecret reports whether a value's name is that of a key which opens nothing, or of a fact about a secret.
func isSettingBesideSecret(s string, sp span) bool {
	const (
		reach       = 80
		opensNoLock = `(?:idempotency|cache|partition|sort|primary|foreign|public|publishable|object|row|issue|translation)[_-]?key|(?:page|next|continuation|design)[_-]?token|(?:key|client)[_-]?id`
		factAbout   = `(?:key|token|secret|password|auth)_(?:name|arn|host|domain|region|version|type|algorithm|ttl|expiry|file|path)`
		assigned    = `(?i)(?:` + opensNoLock + `|` + factAbout + `)["']?(?: *[:=] *| +)["']?$`
	)
	return sp.name != passwordInURL && pattern.Get(assigned).MatchString(s[max(sp.start-reach, 0):sp.start])
}
