package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file judges prose. Text masks whatever stands in a secret's place, which suits a log and mangles a sentence.

// Lesson returns what was written to be kept, without the values of secrets and with "~" for home folders.
func Lesson(s string) string { return Home(masked(s, secretsInProse(s))) }

// HoldsSecret reports whether Lesson would mask anything.
func HoldsSecret(s string) bool { return len(secretsInProse(s)) > 0 }

// Outgoing is Lesson for text that leaves the machine, so it also masks all that is opaque, e-mail addresses and account ids.
func Outgoing(s string) string {
	return Home(masked(s, slices.Concat(secretsInProse(s), opaqueInProse(s), beyondSecrets(s, personal))))
}

// Talk is Outgoing for a prompt or a reply, which nobody chose to keep. It also masks what a pasted log calls a secret.
// What it finds joins the secrets.
func (s *Secrets) Talk(text string) string {
	mayBePasswords := slices.DeleteFunc(scan(pattern.NewText(text), likely, anyLine), func(sp span) bool {
		return sp.name != "password" || saysWhereOrHow(strings.TrimRight(text[sp.start:sp.end], "`."))
	})
	spans := slices.Concat(secretsInProse(text), beyondSecrets(text, captured), opaqueInProse(text), mayBePasswords)
	for _, sp := range spans {
		s.add(text[sp.start:sp.end])
	}
	return Home(masked(text, append(spans, s.spans(text)...)))
}

func beyondSecrets(s string, upTo trust) []span {
	return slices.DeleteFunc(scan(pattern.NewText(s), upTo, anyLine), func(sp span) bool { return sp.trust < personal })
}

func secretsInProse(s string) []span { return append(secretsInLines(s), pastGaps(s)...) }

func secretsInLines(s string) []span {
	t := pattern.NewText(s)
	placed := slices.DeleteFunc(slices.Concat(scan(t, likely, anyLine), namedKeys(s), behindMarkup(t)), func(sp span) bool {
		return sp.trust != certain && (isLookup(s, sp) || verdictOn(s, sp) == noSecret && !isPlainSecret(s, sp))
	})
	for i, sp := range placed { // a rule takes the end of a code span or a sentence for part of the value
		if value := strings.TrimRight(s[sp.start:sp.end], "`."); value != "" {
			placed[i].end = sp.start + len(value)
		}
	}
	return slices.Concat(placed, randomWords(s), namedInSentences(t), secretsByShape(s))
}

const (
	// nameReach is how far before a value its name is looked for, in bytes.
	nameReach = 120

	nounHints    = "pass|pw|pin|key|token|secret|cred|log|sign|密|秘|令|凭证|登录|账号"
	passwordNoun = `pass(?:word|wd|phrase|code)s?\b|\bpwd?\b|\bpin(?: is| code|:)|密码|口令`
	keyNoun      = `(?:\b|_|api)(?:key|token|secret|cred(?:ential)?)s?\b|\b(?:log|sign)[ -]?in\b|密钥|秘钥|令牌|凭证|登录|账号`
)

func leadUpTo(s string, at int) string { return s[max(at-nameReach, 0):at] }

// isPlainSecret reports whether a value that does not look like a secret stands where nothing else would.
func isPlainSecret(s string, sp span) bool {
	const (
		surelyNamed = `(?i)(?:pass(?:word|wd|phrase|code)?|pwd|_pw|secret|token|(?:api|access|secret|private)[_-]?key|` + chineseNames + `)["']?\s*[:=：]\s*["']?$|` +
			`(?:--[\w-]*(?:password|secret|token|api-key)|identified by|password is ["']|authorization: \w+|cookie:) *["']?$`
		saidToBe = `(?i)(?:password is|(?:token|secret|key):|with password) +$`
	)
	value, before := strings.TrimRight(s[sp.start:sp.end], "`."), leadUpTo(s, sp.start)
	switch {
	case value == "" || saysWhereOrHow(value), isUnsetOrComputed(before, value):
		return false
	case sp.name == passwordInURL || strings.HasPrefix(sp.name, "password in a"):
		return true
	case pattern.Get(saidToBe).MatchString(before):
		return hasDigit(value) || endsClause(s[sp.start+len(value):])
	}
	return pattern.Get(surelyNamed).MatchString(before)
}

// isLookup reports whether a value is code that fetches the secret by its name, as ENV["DB_PASSWORD"] does.
func isLookup(s string, sp span) bool {
	return pattern.Get(`^\$?[A-Za-z_][A-Za-z_.]*\[["'][\w.-]+["']\]`).MatchString(s[sp.start:min(sp.start+nameReach, len(s))])
}

// isUnsetOrComputed reports whether a variable is left empty for a command, or given a command's output.
func isUnsetOrComputed(before, value string) bool {
	isUnset := strings.HasSuffix(before, "= ") && !strings.HasSuffix(before, " = ")
	return isUnset || strings.HasSuffix(before, "=") && strings.HasPrefix(value, "`")
}

func endsClause(after string) bool {
	return pattern.Get(`^[ \t]*(?:$|[\n.,;)` + "`" + `]|(?:and|for|on) )`).MatchString(after[:min(len(after), nameReach)])
}

// saysWhereOrHow reports whether what follows a secret's name tells of the secret, and does not give it.
func saysWhereOrHow(value string) bool {
	const states = "in on at from under not never the a an empty blank set unset kept wrong incorrect invalid optional secret same there here true false none null yes no"
	value = strings.TrimLeft(value, "`")
	isParticiple := consistsOf(value, lowerCase) && strings.HasSuffix(value, "ed")
	isPlaceholder := pattern.Get(placeholder).MatchString(value) && !pattern.Get(`^\$?[A-Za-z][a-z]+\d{2,}\S?$`).MatchString(value) // "$ummer24" is none
	isElsewhere := isReference(value) || IsPath(value) || strings.HasPrefix(value, ".") || isPlaceholder
	isChinese := !strings.ContainsFunc(value, func(r rune) bool { return r <= '~' })
	return isParticiple || isElsewhere || isChinese || pattern.OneOf(pattern.Lower(value), states) || hasOrdinaryShape(value)
}

func hasOrdinaryShape(value string) bool {
	return slices.ContainsFunc(ordinaryValues, func(shape string) bool { return pattern.Get(shape).MatchString(value) })
}

// namedInSentences finds the values in each sentence that speaks of a secret, however it is worded.
func namedInSentences(t *pattern.Text) (spans []span) {
	if !pattern.ContainsAny(t.Lower, nounHints) {
		return nil
	}
	start := 0
	for _, end := range pattern.Get(`[.?]\s|[。？]|[^:：]\n|$`).FindAllStringIndex(t.Raw, -1) {
		if pattern.Get(passwordNoun + `|` + keyNoun).MatchString(t.Lower[start:end[1]]) {
			spans = append(spans, valuesIn(t.Raw[:end[1]], start)...)
		}
		start = end[1]
	}
	return spans
}

// valuesIn judges the words of the sentence that begins at start and ends s.
func valuesIn(s string, start int) (spans []span) {
	const (
		word         = `[\w!#$%^*&@+./~\\-]{4,}`
		givenAsValue = `(?i)(?:(?:` + passwordNoun + `)(?:[^,;，]*(?:\bis|\bto|[是为:：]))?|\b(?:login|credentials?)\b[^,;]*\w +/)[\s"'“*` + "`" + `]*$`
		namesNoKey   = `(?i)\b(?:commit|sha|rev|revision|version|tag|branch|issue|ticket)\W{1,3}$`
	)
	for _, m := range pattern.Get(word).FindAllStringIndex(s[start:], -1) {
		value := strings.TrimLeft(s[start+m[0]:start+m[1]], "*")
		from := start + m[1] - len(value)
		value = strings.TrimRight(value, ".*")
		sp, before := span{start: from, end: from + len(value)}, leadUpTo(s[start:], from-start)
		looksOpaque := len(opaqueSpans(value)) > 0 || isSplitBySymbol(value)
		if !looksOpaque && !hasDigit(withoutTerms(value)) || value[0] == '-' || saysWhereOrHow(value) {
			continue
		}
		isGiven := pattern.Get(givenAsValue).MatchString(before) && !pattern.OneOf(pattern.Lower(value), "1password argon2 argon2id pbkdf2")
		isOtherThing := isNumberedName(value) || isSettingBesideSecret(s, sp) || pattern.Get(namesNoKey).MatchString(before)
		if isGiven || looksOpaque && !isOtherThing {
			spans = append(spans, sp)
		}
	}
	return spans
}

// isNumberedName reports whether a word's digits belong to its parts, as in S3Bucket, 1Password, base64url, utf8mb4_bin and bcrypt2a.
func isNumberedName(word string) bool {
	const (
		digitsEndPart = `^[A-Za-z_.-]*(?:\d{1,2}[A-Z][a-z]{2,}[A-Za-z_.-]*){1,2}$`
		variant       = `^[a-z]{4,}\d{1,2}[a-z]$`
		afterTerm     = `^(?:[a-z]*|[a-z]{2}\d(?:(?:_\d{1,4})?(?:_[a-z]+)+)?)$`
		ticket        = `^[A-Z]{2,10}-\d{1,6}$`
		datedRelease  = `^[a-z]+(?:-(?:[a-z]+|\d{1,2}))+-20\d{6}$`
	)
	if pattern.Get(digitsEndPart + `|` + variant + `|` + ticket + `|` + datedRelease).MatchString(word) {
		return true
	}
	for term := range strings.FieldsSeq(numberedTerms) {
		if rest, found := strings.CutPrefix(pattern.Lower(word), term); found && len(term) > 3 && pattern.Get(afterTerm).MatchString(rest) {
			return true
		}
	}
	return false
}
