package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/retro/retro/internal/pattern"
)

// This file finds the values that prose gives to a secret's label. A value need not look like a secret:
// it is masked to its end, unless the whole of it has one of the forms in harmless.go.

// These patterns read text in lower case.
const (
	nounHints    = "pass|pw|pin|key|token|secret|cred|cookie|log|sign|identified by|authorization|account|bearer|code|otp|p:|sudo|crypt|protected|open|lock|密|秘|令|码|凭|登|账|帐|解"
	passwordNoun = `pass(?:word|wd|phrase|code)s?\b|\bpwd?\b|\bpin(?: is\b| code\b|:)|\b(?:the|my|our) pin\b|密码|口令`
	keyNoun      = `(?:\b|_|api)(?:key|token|(?:app)?secret|cred(?:ential)?|cookie|bearer)s?\b|\b(?:log|sign)[ -]?in\b|密钥|秘钥|令牌|凭证|登录|账号`

	surePassword = `(?:pass(?:word|wd|phrase|code)|\bpwd|(?:^|[^\w/-])pw|\b(?:wi-?fi|db|sudo|root|admin|ssh|vpn) pass|密码|口令)`
	sureName     = `(?:pass(?:word|wd|phrase|code)?|pwd|(?:^|[\s_])pw|_pin|secret|token|(?:api|access|secret|private|signing|encryption|master)[_ -]?key|` + chineseNames + `)(?:_(?:base|value|prod|dev|test))?`
	oneTimeCode  = `\b(?:otp|[2m]fa|(?:verification|security|one-time|access|recovery|backup|sms) code)\b|验证码`
	forWhat      = `(?: (?:for|of|on|to)(?: [\w@-]+){1,3}?)?`
	linkingVerb  = `(?:(?: (?:is|was|be)|'s)(?: (?:now|still|just|actually|currently|simply))?(?:: *|\s+)| *[是为][:：]? *)`
	changedTo    = ` *\p{Han}{0,6}?[改换设置变新][成为到]了?[:：]? *`
	colon        = `\**[:：](?:\*\* )? *`
)

// A slot is a kind of place for a value.
type slot struct {
	leadUp string
	// keeps says which values are no secret here, beyond those that are none anywhere.
	keeps func(value, after string) bool
}

var slots = []slot{
	// An assignment or a flag takes nothing but a value.
	{sureName + `["']?(?: *=> *|=| +:?= *)|` + sureName + `["']: *|--[\w-]*(?:password|passphrase|secret|token|api-key) +|identified by +|authorization: \w+ +`, keepsNothing},
	// A sentence may say what the password is like.
	{surePassword + forWhat + `(?:` + linkingVerb + `|` + colon + `)`, describes},
	// It may go on about a token in any words.
	{`(?:` + sureName + `|cookie)` + colon + `|with password +`, goesOn},
	// What a secret was changed to may as well be a way to keep it, but then the sentence goes on.
	{sureName + changedTo + `|\b(?:changed?|(?:re)?set|updated?) (?:[\w-]+ ){0,3}?` + surePassword + forWhat + ` to +|` + surePassword + `(?: \w+){0,2} (?:changed|(?:re)?set|updated) to +`, goesOn},
	// Elsewhere any word is likelier than a secret.
	{`(?:` + sureName + `|cookie)` + forWhat + linkingVerb, isWordsOrCount},
	{`(?:` + passwordNoun + `)[^.;?\n]{0,60}?(?:` + linkingVerb + `| to +|[:：] )|\b(?:login|credentials?)\b[^,;\n]*?\w +/ +`, isWordsOrCount},
	{`(?:` + passwordNoun + `) +|密码|口令`, isNoNumberedWord},
	{`\bpin +|(?:` + oneTimeCode + `)(?: code)?(?:` + linkingVerb + `|` + colon + `| *)`, isNoPIN},
	{`\bu(?:ser)?: *\S+\s+(?:[/|] )?p: *`, describes},
	{`(?:` + keyNoun + `)(?:` + forWhat + linkingVerb + `| +)`, isNoOpaqueWord},
}

func givenValues(t *pattern.Text) (spans []span) {
	s := t.Raw
	for _, slot := range slots {
		done := 0
		for _, at := range pattern.Get(slot.leadUp).FindAllStringIndex(t.Lower, -1) {
			if at[1] < done {
				continue
			}
			sp := valueAt(s, at[1])
			value, phrase := s[sp.start:sp.end], withRestOfPassphrase(t.Lower, sp)
			isKept := value == "" || isHarmless(value) || isSettingBesideSecret(s, sp) || statesLength(s[sp.start:]) || slot.keeps(value, s[sp.end:])
			if !isKept || isNoClause(s[sp.end:phrase.end]) {
				spans, done = append(spans, phrase), phrase.end
			}
		}
	}
	return spans
}

// maxPhrase bounds a value with spaces in it, so that a text with many labels takes no quadratic time.
const maxPhrase = 200

// valueAt returns the value that begins there: what stands in quotes, groups of four, or one whole word.
func valueAt(s string, at int) span {
	const (
		ends   = "(?:[.,;:!?)}\\]*`]*(?:\\s|$)|[,;}]\\W|[^ -~])"
		quoted = `^(?:\*\*)?(?:"(\S.*?)"|'(\S.*?)'|“(.+?)”|‘(.+?)’|「(.+?)」|(` + "`[a-z][a-z-]* [^`\n]+`)|`([^\\s`].*?)`" + `|\*\*(\S.*?)\*\*)` + ends
		spaced = `^(` + gapToFill + `|` + substitution + `)` + ends
		groups = `^([A-Za-z0-9]{4}(?: [A-Za-z0-9]{4}){2,})` + ends
	)
	rest := s[at:min(at+maxPhrase, len(s))]
	for _, form := range []string{quoted, spaced, groups} {
		m := pattern.Get(form).FindStringSubmatchIndex(rest)
		if len(m) == 0 {
			continue
		}
		g := 2 + slices.IndexFunc(m[2:], func(offset int) bool { return offset >= 0 })
		if value := rest[m[g]:m[g+1]]; form != groups || hasDigit(value[:4]) || isRandom(strings.ReplaceAll(value, " ", "")) {
			return span{start: at + m[g], end: at + m[g+1]}
		}
	}
	end := len(s)
	if length := strings.IndexFunc(s[at:], endsWord); length >= 0 {
		end = at + length
	}
	return withoutPunctuation(s, span{start: at, end: end})
}

func endsWord(r rune) bool { return r <= ' ' || r > '~' && !unicode.In(r, unicode.Latin, unicode.Sc) }

// withoutPunctuation leaves out of a word what belongs to the sentence around it.
func withoutPunctuation(s string, sp span) span {
	const quotes, stops = "\"'`", ".,;:?"
	word := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(s[sp.start:sp.end], stops), "**"), stops+quotes)
	if strings.Count(word, ")") > strings.Count(word, "(") {
		word = strings.TrimRight(strings.TrimSuffix(word, ")"), "."+quotes)
	}
	sp.end = sp.start + len(word)
	sp.start = sp.end - len(strings.TrimLeft(strings.TrimPrefix(word, "**"), quotes))
	return sp
}

// withRestOfPassphrase extends a passphrase that has no quotes to the end of its clause.
func withRestOfPassphrase(lower string, sp span) span {
	if pattern.Get(`passphrase(?: for[^.,;\n]*)?(?: is|:) +$`).MatchString(leadUpTo(lower, sp.start)) {
		sp.end += len(pattern.Get(`^(?: [\w!#$%^*&@-]+)*`).FindString(lower[sp.end:min(sp.end+maxPhrase, len(lower))]))
	}
	return sp
}

// isNoClause reports whether several words follow each other with none that binds them.
func isNoClause(text string) bool {
	words := strings.Fields(text)
	return len(words) >= 3 && !slices.ContainsFunc(words, saysWhereOrHow)
}

// statesLength reports whether a text opens with a rule for passwords, such as "min 12 chars".
func statesLength(s string) bool {
	const length = `(?i)^(?:(?:min|max)(?:imum)?\.? |exactly |about |over |[<>]=? ?)?\d{1,3}(?:\+|-\d+)? ?(?:(?:char(?:acter)?|digit|letter|byte|bit)s?\b|位)`
	return pattern.Get(length).MatchString(s[:min(len(s), nameReach)])
}

func keepsNothing(_, _ string) bool { return false }

// describes reports whether a word says what a secret is like, as "required" and "missing" do.
func describes(value, _ string) bool {
	return pattern.Get(`^[a-z-]+(?:ed|ing|ly|able|ive)$`).MatchString(value) && !isRandom(value)
}

// goesOn reports whether a value is only the first words of a clause.
func goesOn(value, after string) bool {
	return describes(value, after) || isWordsOrCount(value, after) && !endsClause(after)
}

func endsClause(after string) bool {
	return pattern.Get(`^[ \t]*(?:$|[\n.,;)，。；）"'` + "`" + `]|(?:and|for|on) )`).MatchString(after[:min(len(after), nameReach)])
}

func isWordsOrCount(value, _ string) bool {
	const (
		words         = `^[(\[]?[\pL_-]+(?:[ ./'’&,>-]+[\pL_]+)*[)\]!]?$`
		count         = `^\W{0,2}\d{1,3}(?:\W\d{1,3})?(?:\W|-[a-z]+)?$`
		passwordTools = "1password argon2 argon2id pbkdf2 2fa"
	)
	readsAsWords := pattern.Get(words).MatchString(withoutTerms(value)) && !looksOpaque(value)
	return readsAsWords || !strings.ContainsFunc(value, isAlphanumeric) || pattern.Get(count).MatchString(value) || pattern.OneOf(pattern.Lower(value), passwordTools)
}

// isNoNumberedWord leaves only the likes of "hunter2", which is too short to be opaque.
func isNoNumberedWord(value, after string) bool {
	return !hasDigit(value) || !pattern.Get(`^[\w!#$%^*&@-]{4,}$`).MatchString(value) || isWordsOrCount(value, after)
}

func isNoPIN(value, _ string) bool { return len(value) < minSecret || !consistsOf(value, digit) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isNoOpaqueWord(value, _ string) bool {
	return !looksOpaque(value) || isNumberedName(value) || hasParts(value)
}

// hasParts reports whether a word is a flag, a setting, an address or code, of which only a part can be a secret.
func hasParts(word string) bool {
	return pattern.Get(`^-[\w-]+(?:=|$)|^-p|^[(\[{]*(?:[A-Z_][A-Z\d_]+|[A-Za-z][a-z_.-]+(?:[A-Z][a-z_.-]{2,})*\d*)[=:]|://|\]\(|["'\\]|\[redacted\]`).MatchString(word)
}

// looksOpaque judges a whole word, in which a bracket or any other sign counts as a password's symbol.
func looksOpaque(word string) bool {
	dressed := strings.TrimLeft(pattern.Get(`[^\w\s.@+/:!'-]`).ReplaceAllString(word, "#"), "#")
	return isRandom(word) || len(opaqueSpans(dressed)) > 0 || isSplitBySymbol(dressed)
}
