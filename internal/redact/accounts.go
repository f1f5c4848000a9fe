package redact

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file finds the passwords that come with an account or a way in, and that nothing calls a password.

const (
	accountLabel = `\b(?:accounts?|user(?:name)?s?|log[ -]?(?:in|on)s?|sign[ -]?(?:in|on)|cred(?:ential)?s?|auth)\b|[账帐][号户密]|用户名?|管理员|登[录陆]|凭[证据]`
	// usualAccount is a name that systems come with, or that people give to a shared account.
	usualAccount = `(?i)^(?:\w*admin(?:istrator)?|root|sa|sys(?:tem)?|superuser|guest|(?:test|demo|dev|qa|db|app)?user|test(?:er)?|demo|qa|ops|pi|postgres|oracle|elastic|neo4j)\d*$`
	mailAddress  = `\w@[\w-]+\.[\w.-]+`
	dress        = "[\"'`*]*"
)

// A pair is two words joined as in "admin/swordfish", "admin:swordfish" or "admin / swordfish".
type pair struct {
	before, account, joint, second, after string
}

// pairedWithAccount finds the second half of each pair that gives an account.
func pairedWithAccount(s string) (spans []span) {
	const halves = `([\w.+-]+(?:@[\w.-]+)?)` + dress + `([/:／：]| +[/／] +)` + dress + `([\w!#$%^*&@+.~-]*[\w!#$%^&])`
	for from := 0; from < len(s); {
		m := pattern.Get(halves).FindStringSubmatchIndex(s[from:])
		if m == nil {
			break
		}
		start, second := from+m[2], span{start: from + m[6], end: from + m[7]}
		p := pair{leadUpTo(s, start), s[start : from+m[3]], s[from+m[4] : from+m[5]], s[second.start:second.end], s[second.end:min(second.end+nameReach, len(s))]}
		if p.givesPassword() {
			spans = append(spans, second)
		}
		from = second.start // the first half may have been a label, as in "login:admin/swordfish"
	}
	return spans
}

func (p pair) givesPassword() bool {
	if p.isPlace() || len(p.second) < 3 || pattern.Get(mailAddress).MatchString(p.second) {
		return false
	}
	isAddress := pattern.Get(mailAddress).MatchString(p.account) && !strings.HasPrefix(p.account, "git@")
	isUsual := pattern.Get(usualAccount).MatchString(p.account)
	isMentioned, isIntroduced := p.labelling()
	repeatsAccount := strings.HasPrefix(pattern.Lower(p.second), pattern.Lower(p.account))
	switch {
	case looksChosen(p.second):
		return isAddress || isUsual || isMentioned || endsInCounting(p.second) || repeatsAccount && len(p.second) > len(p.account)+1
	case consistsOf(p.second, digit):
		return (isAddress || isUsual || isIntroduced) && !p.isPortOrVersion()
	case p.namesFields():
		return false
	case pattern.OneOf(p.second, "password secret changeme"): // systems come with these
		return isAddress || isUsual
	case saysWhereOrHow(p.second):
		return false
	case p.second == p.account:
		isOwnerAndGroup := p.joint == ":" && (p.account == "root" || !isUsual)
		return (isUsual || isMentioned) && !isOwnerAndGroup
	case p.joint == ":" && isAddress: // a host and a folder, for scp
		return isMentioned
	}
	isSpacedOut := strings.HasPrefix(p.joint, " ")
	isWord := pattern.Get(`^\w{4,}$`).MatchString(p.second) && !pattern.Get(usualAccount).MatchString(p.second)
	return isWord && (isIntroduced || isAddress && isSpacedOut) && (hasDigit(p.second) || endsClause(p.after) || p.after[0] > '~')
}

// labelling reports whether the clause before the pair speaks of an account, and whether it ends by announcing one.
func (p pair) labelling() (isMentioned, isIntroduced bool) {
	const (
		mentions   = `(?i)(?:` + accountLabel + `)[^.;。；\n]{0,30}$|\bas ` + dress + `$`
		introduces = `(?i)(?:(?:` + accountLabel + `)(?: (?:is|are|as|with)|\W{0,2}[:：]|[是为])|[账帐][号户密])[\s"'*` + "`" + `]*$`
		followedBy = `^` + dress + ` ?(?:登[录陆]|to (?:log|sign) ?in)`
	)
	isMentioned = pattern.Get(mentions).MatchString(p.before) || pattern.Get(followedBy).MatchString(p.after)
	return isMentioned, pattern.Get(introduces).MatchString(p.before)
}

// isPlace reports whether the pair is, or is part of, a path, a repository, an image, a branch or a script.
func (p pair) isPlace() bool {
	const (
		continued = `[/\\$@~]$`
		called    = `(?i)(?:\b(?:in|into|under|from|cd|run|chown|branch|checkout|repo(?:sitory)?|image|pull|clone|folder|directory|path|routes?|scopes?|roles?)|分支|目录|镜像|仓库|路径|在)[\s"'` + "`" + `]*$`
		loggingIn = `(?i)\b(?:log|sign)[ -]?in\W*$`
		goesOn    = `^(?:[/\\(=]|:\w|` + dress + ` ?(?:branch|folder|directory|image|repo|route|page|分支|目录|镜像|仓库))`
	)
	isCalledOne := pattern.Get(called).MatchString(p.before) && !pattern.Get(loggingIn).MatchString(p.before)
	return isCalledOne || hasExtension(p.second) || pattern.Get(continued).MatchString(p.before) || pattern.Get(goesOn).MatchString(p.after)
}

func (p pair) isPortOrVersion() bool {
	onlyCounts := pattern.OneOf(p.second, "123 1234 12345") && p.account != "localhost"
	return len(p.second) <= len("65535") && !onlyCounts
}

// namesFields is true of "user/password" and "user:name", which show a form and fill in nothing.
func (p pair) namesFields() bool {
	return pattern.Get(`(?i)^(?:` + accountLabel + `|e?-?mail|name|id|uid|key)$`).MatchString(p.account)
}

// looksChosen reports whether a word has a number or a symbol as a person's password does, and no term, version or name in parts.
func looksChosen(word string) bool {
	const (
		shortest  = 6
		ofRules   = `(?i)^(?:(?:sha|aes|rsa|[hrep]s|tls|ssl|rfc|iso|cve|node|php|jdk|java|python|port|step|phase|level|version)\d|v?\d+\.\d|\d+(?:px|ms|[kmg]i?b?|(?:alpha|beta|rc)\d*)$)`
		inParts   = `^[a-z\d]+(?:[-_.][a-z\d]+)+$|@v?\d{1,2}(?:\.\d+)*$`
		hasSymbol = `\w[!#$%^*&]`
	)
	isDressed := hasDigit(withoutTerms(word)) || pattern.Get(hasSymbol).MatchString(word)
	isName := pattern.Get(ofRules+`|`+inParts).MatchString(word) || isWordsOrCount(word, "") || isHarmless(word)
	return len(word) >= shortest && isDressed && !consistsOf(word, digit) && !isName
}

// handedOver finds the likes of "hunter22", which is too plain to be opaque, where a sentence about getting in says to use it.
func handedOver(s string, start int) (spans []span) {
	const (
		wayIn  = `(?i)` + passwordNoun + `|\b(?:log[ -]?in|sign[ -]?in|cred(?:ential)?s|account is|sudo|unlock\w*|decrypt\w*|protected|opens? with)\b|[账帐][号户密]|登[录陆]|解[压锁密]`
		leadIn = `(?i:\b(?:use|with|by|and|try|enter|type)|[用输入填和成为是码，,]) ?` + dress
		word   = `\b([A-Za-z]+[@!#]?\d+[A-Za-z]{0,2}!?)` + dress + `(?:[^\w./:@(=-]|\.\s|\.?$)`
	)
	if !hasDigit(s[start:]) || !pattern.Get(wayIn).MatchString(withoutNamesakes(s[start:])) {
		return nil
	}
	for _, m := range pattern.Get(word).FindAllStringSubmatchIndex(s[start:], -1) {
		sp := span{start: start + m[2], end: start + m[3]}
		value := s[sp.start:sp.end]
		isOffered := strings.Contains(value, "@") || pattern.Get(leadIn+`$`).MatchString(leadUpTo(s, sp.start))
		isName := isNumberedName(value) || pattern.Get(usualAccount).MatchString(value)
		if isOffered && (endsInCounting(value) || looksChosen(value) && !isName) {
			spans = append(spans, sp)
		}
	}
	return spans
}
