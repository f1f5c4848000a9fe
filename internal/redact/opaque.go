package redact

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// minOpaque is the length that most password rules demand. Names such as e2e, neo4j and E501 are shorter.
const minOpaque = 8

// numberedTerms are words that are spelt with digits.
const numberedTerms = "e2e i18n l10n a11y k8s ec2 oauth2 http2 ipv4 ipv6 utf8 utf16 base64 win32 win64 x86 x64 amd64 arm64 aarch64 wasm32 " +
	"int8 int16 int32 int64 float32 float64 md5 sha1 sha256 sha512 sha256sum sha512sum system32 x509 pkcs12 ed25519 log4j neo4j python2 python3 sqlite3 v1 v2 v3"

const (
	joiners = "-_.+@"   // join the parts of a name
	symbols = "!#$%^*&" // belong to no name
)

// opaqueSpans finds what is no word, name, path, version, code or short number, wherever it stands.
func opaqueSpans(s string) (spans []span) {
	previous := ""
	for start := 0; start < len(s); start++ {
		end := start
		for end < len(s) && !endsToken(s[end]) {
			end++
		}
		token := s[start:end]
		switch {
		case len(token) < minOpaque || changesFolder(previous):
		case isEncodedKey(token):
			spans = append(spans, span{start: start, end: end})
		case !IsPath(token):
			spans = appendOpaquePieces(spans, s[:end], start)
		}
		if len(token) >= minOpaque && strings.Contains(token, "/") && !changesFolder(previous) && mayBeURL(token) {
			spans = appendTokensInURL(spans, s[:end], start)
		}
		if token != "" {
			previous = token
		}
		start = end
	}
	return spans
}

func endsToken(c byte) bool {
	return c <= ' ' || c == '"' || c == '\'' || c == '`' || c == '=' || c == '('
}

func changesFolder(program string) bool { return program == "cd" || program == "pushd" }

// appendOpaquePieces judges each piece of the token that begins at start and ends s.
func appendOpaquePieces(spans []span, s string, start int) []span {
	for ; start < len(s); start++ {
		end := start
		for end < len(s) && inPiece(s[end]) {
			end++
		}
		piece := strings.TrimRight(s[start:end], ".")
		switch {
		case len(piece) < minOpaque || strings.HasPrefix(piece, "--"):
		case piece[0] == '-' && isOpaque(piece[2:]): // a value joined to its flag
			spans = append(spans, span{start: start + 2, end: start + len(piece)})
		case piece[0] != '-' && isOpaque(piece):
			spans = append(spans, span{start: start, end: start + len(piece)})
		}
		start = end
	}
	return spans
}

func inPiece(c byte) bool { return classOf(c) != 0 || strings.IndexByte(joiners+symbols, c) >= 0 }

// IsPath reports whether a word plainly names a file or folder.
func IsPath(word string) bool {
	slashes := strings.Count(word, "/") + strings.Count(word, `\`)
	if slashes == 0 || isURL(word) || strings.Contains(word, "!") {
		return false
	}
	hasDrive := len(word) > 2 && word[1] == ':' && strings.ContainsAny(word[2:3], `/\`)
	isSwitch := word[0] == '/' && slashes == 1 && strings.Contains(word, ":") // as in /p:value
	if hasDrive || strings.ContainsAny(word[:1], `./~\$`) {
		return !isSwitch
	}
	isDeep := slashes > 1 || strings.HasSuffix(word, "/") || hasExtension(word)
	return isDeep && !strings.ContainsAny(word, "@?")
}

func hasExtension(s string) bool {
	dot := strings.LastIndexByte(s, '.')
	extension := s[dot+1:]
	return dot >= 0 && len(extension) <= 4 && consistsOf(extension, lowerCase)
}

func consistsOf(s string, classes int) bool {
	for i := range len(s) {
		if classOf(s[i])&classes == 0 {
			return false
		}
	}
	return s != ""
}

// isOpaque judges one piece: letters and digits, with joiners and symbols.
func isOpaque(piece string) bool {
	if len(piece) < minOpaque || strings.ContainsAny(piece[:1], "$%^*") { // a variable, a format or a pattern
		return false
	}
	switch {
	case hasExtension(piece) || isTestName(piece) || isQualifiedClass(piece):
		return false
	case isRandom(piece):
		return true
	case !hasDigit(piece):
		return isExclaimed(piece) || hasSymbolForStrength(piece)
	}
	piece = withoutTerms(piece)
	for part := range strings.FieldsFuncSeq(piece, func(r rune) bool { return classOf(byte(r)) == 0 }) {
		if isOpaquePart(part) {
			return true
		}
	}
	return isDecoratedWord(piece)
}

// isQualifiedClass is true of "psycopg2.OperationalError".
func isQualifiedClass(piece string) bool {
	return strings.Contains(piece, ".") && pattern.Get(`^(?:[a-z_]+\d{0,2}\.)+[A-Z]{0,5}(?:[A-Z][a-z]{2,})+$`).MatchString(piece) && !isRandom(piece)
}

func isTestName(piece string) bool {
	for _, prefix := range []string{"Test", "test", "Benchmark", "Fuzz"} {
		if rest, found := strings.CutPrefix(piece, prefix); found && rest != "" {
			return rest[0] == '_' || classOf(rest[0]) == upperCase
		}
	}
	return false
}

// withoutTerms takes the digits out of each numbered term, so that it counts as a plain word.
func withoutTerms(piece string) string {
	lower := pattern.Lower(piece)
	for term := range strings.FieldsSeq(numberedTerms) {
		at := strings.Index(lower, term)
		if at < 0 {
			continue
		}
		end := at + len(term)
		startsWord := at == 0 || classOf(piece[at-1]) == 0 || classOf(piece[at]) == upperCase || len(term) > 3
		endsWord := end == len(piece) || classOf(piece[end])&(digit|lowerCase) == 0
		if startsWord && endsWord {
			piece = piece[:at] + "-" + piece[end:]
			lower = pattern.Lower(piece)
		}
	}
	return piece
}

// isOpaquePart judges a run of letters and digits.
func isOpaquePart(part string) bool {
	if len(part) < minOpaque || consistsOf(part, lowerCase|upperCase) {
		return false
	}
	if consistsOf(part, digit) {
		isRound := len(part) <= 10 && strings.HasSuffix(part, "0000")
		return !isRound
	}
	const (
		errorCode     = `[A-Z]{1,4}\d{3,5}`
		quantity      = `\d+(?:[nmu]?s|[kKmMgG]i?[bB]?)`
		numberedName  = `[a-z]+\d{1,2}`    // psycopg2
		converterName = `[a-z]+2[a-z]{2,}` // pdf2text
	)
	return !pattern.Get(`^(?:` + errorCode + `|` + quantity + `|` + numberedName + `|` + converterName + `)$`).MatchString(part)
}

// isDecoratedWord reports whether a piece with a digit is a word dressed up to pass a password rule.
func isDecoratedWord(piece string) bool {
	var hasDigit, hasWord, hasCapitalised, hasVersion, swapsLetter bool
	class := func(i int) int {
		if i >= len(piece) {
			return 0
		}
		return classOf(piece[i])
	}
	for i := range len(piece) {
		startsWord := class(i+1) == lowerCase && class(i+2) == lowerCase
		switch class(i) {
		case upperCase:
			hasCapitalised = hasCapitalised || startsWord
		case lowerCase:
			hasWord = hasWord || startsWord
		case digit:
			hasDigit = true
			isDotted := class(i+2) == digit && piece[i+1] == '.'
			standsForLetter := i > 0 && class(i-1) > digit && startsWord && piece[i] != '2'
			hasVersion, swapsLetter = hasVersion || isDotted, swapsLetter || standsForLetter
		}
	}
	if !hasDigit || hasVersion {
		return false
	}
	_, afterAt, _ := strings.Cut(piece, "@")
	joinsParameters := class(0) == digit && strings.Contains(piece, "&") // as in ?page=100&sort=name
	hasSymbol := strings.ContainsAny(piece, symbols) && !pattern.ContainsAny(piece, "@^|.*|&&") && !joinsParameters
	endsInNumber := len(afterAt) >= 3 && consistsOf(afterAt, digit) // longer than a major version
	isDecorated := hasSymbol || endsInNumber
	if hasWord && isDecorated {
		return true
	}
	return hasCapitalised || swapsLetter
}

// isExclaimed tells "blue-Yard!" from "Success!" and "assert_eq!".
func isExclaimed(piece string) bool {
	body, found := strings.CutSuffix(piece, "!")
	return found && body[1:] != pattern.Lower(body[1:]) && body != strings.ToUpper(body)
}

// hasSymbolForStrength tells "Welcome@Home" and "letmein!!" from "react@latest", "Order#total" and "Outer$Inner".
func hasSymbolForStrength(piece string) bool {
	if !strings.ContainsAny(piece, symbols+"@") {
		return false
	}
	const (
		inCapitalised = `^[A-Z][A-Za-z]*[@!%][A-Za-z@!%$#]+$`
		inPassword    = `(?i)^p(?:@[s$]{2}|a\$[s$]|ass[#$&*@!])w[o@]?rd`
		endsInSeveral = `^[A-Za-z]{5,}[!@#$%^&*]*![!@#$%^&*]+$`
	)
	return pattern.Get(inCapitalised+"|"+endsInSeveral).MatchString(piece) || pattern.Get(inPassword).MatchString(piece)
}
