package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// A password may be a plain word, and then only its place gives it away. These tables say which places are safe;
// an unknown program gets no benefit of the doubt.
const (
	// everydayPrograms take no secret as an operand or after a one-letter flag, unless they log in.
	everydayPrograms = "cd ls cat head tail wc grep egrep rg ag fd find sed awk sort uniq cut tr diff jq yq echo printf which type file stat du tree " +
		"mkdir rm cp mv ln touch chmod tar ps pgrep lsof git gh glab make just task mise cmake ninja bazel gcc clang go gofmt golangci-lint " +
		"cargo rustup npm pnpm yarn bun tsc eslint biome prettier jest vitest playwright turbo nx pip pip3 uv poetry conda pytest ruff mypy tox " +
		"mvn mvnw gradle gradlew dotnet bundle rspec rake composer phpunit swift xcodebuild apt apt-get brew dnf pacman docker podman kubectl " +
		"get-childitem get-content select-string select-object write-host write-output"
	// launchers run any other program, after "run" or "exec".
	launchers = "docker podman kubectl uv poetry conda bundle go cargo dotnet"
	// managers are the everyday programs with a subcommand or a task that may take a password.
	managers = "make just task mise rake bundle npm pnpm yarn bun composer cargo dotnet uv poetry docker podman kubectl"
	// secretLetters are the one-letter flags that programs use for a password, key or token.
	secretLetters = "pPkKtTwWaAsNcx"
	// commonWords are subcommands and values that follow "auth", "secret" or such a flag, and are no one's password.
	commonWords = "status logout refresh switch create delete remove update revoke rotate generate describe generic list-keys configure " +
		"install release default staging production development localhost application-default"
)

// minGuessed is the length from which any value is masked for its place alone.
const minGuessed = 6

// isWorthGuessing reports whether a value is long enough to be masked for its place.
// A short one must have a digit, since short words are everywhere, and be no port, size, time or version.
func isWorthGuessing(value string) bool {
	if len(value) >= minGuessed {
		return true
	}
	const quantity = `^[-+v]?[\d.,:]+(?:[nmu]?s|[hdx%]|(?i:[kmgt]i?b?))?$`
	return len(value) >= minSecret && hasDigit(value) && !pattern.Get(quantity).MatchString(value)
}

// maxNesting bounds how far commands are followed into each other's arguments.
const maxNesting = 3

// Command returns what may be stored of a line, the text that was dropped from it, and the secrets that it holds.
func Command(line *shell.Line, limit int) (kept string, dropped []string, secrets Secrets) {
	kept, dropped = line.Scrub()
	secrets.readLine(line, 0)
	if strings.Contains(kept, "\\\n") { // the rules for text go line by line
		kept = pattern.Get(`[ \t]*\\\n[ \t]*`).ReplaceAllString(kept, " ")
	}
	if len(kept) > limit {
		kept = strings.ToValidUTF8(kept[:limit], "")
	}
	return secrets.Redact(kept), dropped, secrets
}

func (s *Secrets) readLine(line *shell.Line, depth int) {
	for _, assignment := range line.Assignments() {
		(&reader{Secrets: s, depth: depth, everyday: true}).value(assignment)
	}
	for _, c := range line.Commands {
		r := reader{Secrets: s, depth: depth, labels: s.readLabelled(c.Args)}
		for _, assignment := range c.Env {
			r.value(assignment)
		}
		r.read(c.Args)
	}
}

// reader goes through the words of one command.
type reader struct {
	*Secrets
	depth       int
	everyday    bool     // the words are those of an everyday program
	manages     bool     // it is one of the managers
	runsLines   bool     // a shell is among the words, so a phrase may be a command line
	labels      []string // what the command's keys name, where those are no secrets
	credentials bool     // an earlier word spoke of a user, a login or a secret
}

func (r *reader) read(args []string) {
	program := pattern.Lower(shell.Program(args[0]))
	r.everyday, r.manages = isEveryday(program), pattern.OneOf(program, managers)
	r.credentials = !r.everyday && speaksOfCredentials(program)
	for i := 1; i < len(args); i++ {
		arg, before := args[i], args[i-1]
		r.runsLines = r.runsLines || shell.IsShell(before) || before == "ssh"
		switch {
		case len(arg) > maxValue:
		case isFlag(arg):
			r.flag(arg)
		case before == "=" && i > 1: // PowerShell's assignment
			r.named(args[i-2], arg)
		case takesValue(before):
			r.flagged(before, arg)
		case !r.everyday && followsServer(args, i):
			r.guess(arg)
		default:
			r.operand(arg)
			if !r.everyday {
				r.pin(before, arg)
			}
		}
		switch {
		case r.manages && namesCredentialTask(args[:i+1]):
			r.everyday, r.credentials = false, true
			_, inBrackets, _ := strings.Cut(strings.ReplaceAll(arg, Mark, ""), "[") // where rake takes a task's arguments
			for value := range strings.SplitSeq(strings.TrimSuffix(inBrackets, "]"), ",") {
				r.guess(value)
			}
		case handsOver(program, args[:i+1]):
			r.everyday = false
		case !r.everyday && !r.credentials:
			r.everyday = isEveryday(arg)
		}
	}
}

// handsOver reports whether the words that follow these are for another program, or for a login.
func handsOver(program string, words []string) bool {
	switch words[len(words)-1] {
	case "run", "exec", "login":
		return pattern.OneOf(program, launchers)
	case "--":
		return slices.Contains(words, "run")
	}
	return false
}

// namesCredentialTask reports whether the last word is a manager's subcommand or task, and is about users, logins or secrets.
func namesCredentialTask(words []string) bool {
	const leadIns, checks = "run run-script exec rake create config set", "test tests spec e2e lint check build"
	task := words[len(words)-1]
	if isFlag(task) || strings.ContainsAny(task, "=/") || !speaksOfCredentials(task) {
		return false
	}
	for word := range wordsOf(task) {
		if pattern.OneOf(word, checks) {
			return false
		}
	}
	return !slices.ContainsFunc(words[1:len(words)-1], func(word string) bool { return !pattern.OneOf(word, leadIns) })
}

// followsServer reports whether operand i stands where a login does: after a share, or last after an address and a user.
func followsServer(args []string, i int) bool {
	isWord := func(arg string) bool { return !isFlag(arg) && !strings.ContainsAny(arg, `/\=: `) }
	afterShare := strings.HasPrefix(args[i-1], `\\`) || strings.HasPrefix(args[i-1], "//")
	afterUser := i > 2 && i == len(args)-1 && strings.Contains(args[i-2], "://") && isWord(args[i-1])
	return (afterShare || afterUser) && isWord(args[i])
}

var isEveryday = pattern.Set(everydayPrograms)

// maxValue is the length past which an argument is dropped as content.
const maxValue = 400

func isFlag(arg string) bool {
	if len(arg) < 2 || strings.HasPrefix(arg, "-/") {
		return false
	}
	name, _, _ := strings.Cut(arg[1:], ":")
	isSwitch := arg[0] == '/' && len(name) <= len("password") && consistsOf(name, lowerCase|upperCase) // as Windows has them
	return arg[0] == '-' || isSwitch
}

func takesValue(arg string) bool {
	return isFlag(arg) && arg != "--" && !strings.ContainsAny(arg, "=:")
}

func (r *reader) flag(arg string) {
	if at := strings.IndexAny(arg, "=:"); at > 1 {
		r.flagged(arg[:at], arg[at+1:])
		return
	}
	isJoinedPassword := pattern.Lower(arg[:2]) == "-p" && r.credentials && !namesSecret(arg)
	if isJoinedPassword && !r.everyday {
		r.guess(arg[2:])
	}
	isJoinedUser := len(arg) > 2 && pattern.Lower(arg[:2]) == "-u"
	r.credentials = r.credentials || isJoinedUser
}

func (r *reader) flagged(flag, value string) {
	r.named(flag, value)
	if r.manages && r.everyday && namesUser(flag) {
		r.credentials = true
	}
	if followsUser := r.credentials && flag == "-p"; r.everyday && !followsUser {
		return
	}
	name := flag[1:]
	isLetter, isPhrase := len(name) == 1, strings.Contains(value, " ")
	mayMeanPassword := len(name) <= 2 && pattern.Lower(name[len(name)-1:]) == "p" // -p, or /rp
	isVague := pattern.OneOf(pattern.Lower(strings.TrimPrefix(name, "-")), "value string body data code text plaintext from-literal")
	switch {
	case namesUser(flag):
		r.user(value)
	case isPhrase && !r.runsLines && isFreeText(flag, value):
		r.add(value)
	case mayMeanPassword || isVague:
		if isLetter || r.credentials {
			r.guess(assignedIn(value))
		}
	case r.credentials && consistsOf(name, digit): // it chooses a method, and takes no value
		r.guess(value)
	case !isLetter || isPhrase:
	case strings.Contains(secretLetters, name) || isDoubtful(value):
		r.guess(value)
	}
	if strings.HasPrefix(value, "$") {
		return
	}
	namesOwner := !isWorthGuessing(value) || IsPath(value)
	secretIsToCome := namesOwner && isPasswordWord(strings.TrimPrefix(name, "-"))
	r.credentials = r.credentials || namesSecret(value) || secretIsToCome
}

// isFreeText reports whether a flag's value is words that teach nothing and may be a passphrase: no path, pattern, header, command or choice of tests.
func isFreeText(flag, value string) bool {
	words := strings.Fields(value)
	choosesTests := pattern.ContainsAny(pattern.Lower(flag), "grep|filter|test")
	hasSyntax := strings.ContainsAny(value, `/\$%{}[]=|<>:`) || hasExtension(value) || slices.ContainsFunc(words, isFlag)
	return len(words) > 1 && len(value) >= minGuessed && !choosesTests && !hasSyntax && !isEveryday(words[0])
}

// assignedIn returns the value of "name=value", or else the whole word. Base64 ends in "=".
func assignedIn(word string) string {
	if _, value, _ := strings.Cut(word, "="); strings.Trim(value, "=") != "" {
		return value
	}
	return word
}

// user reads "name", "name:password" and the like. With no password, the name is a token.
func (r *reader) user(value string) {
	if isNumeric := strings.Trim(value, "0123456789:") == ""; isNumeric {
		return
	}
	r.credentials = true
	if at := strings.IndexAny(value, ":,%/"); at == len(value)-1 && at > 0 {
		r.guess(value[:at])
	} else if at >= 0 {
		r.guess(value[at+1:])
	}
}

func (r *reader) operand(arg string) {
	r.value(arg)
	if r.everyday {
		return
	}
	if _, value, assigns := strings.Cut(arg, "="); assigns {
		if r.credentials {
			r.guess(value)
		}
		return
	}
	isName := !strings.ContainsAny(arg, `/\ @0123456789`)
	switch {
	case !r.credentials && (isName && speaksOfCredentials(arg) || pathSpeaksOfCredentials(arg)):
		r.credentials = true
	case isName && pattern.OneOf(pattern.Lower(arg), "password secret token"):
	case r.credentials || isDoubtful(arg):
		r.guess(arg)
	}
}

func (r *reader) named(name, value string) {
	value = strings.Trim(value, `"'`)
	isLabel := slices.Contains(r.labels, strings.TrimRight(value, "}]"))
	if len(value) >= minSecret && namesSecret(name) && !strings.Contains(value, "=") && !isLabel {
		r.guess(value)
		r.pin(name, value)
	}
	r.value(value)
}

// pin masks a short number, which anywhere but after a password's own name is a port or a count.
func (r *reader) pin(name, value string) {
	isShortNumber := len(value) < minGuessed && consistsOf(value, digit)
	if isShortNumber && pattern.Get(`(?i)(?:^|[\W_])(?:pass(?:word|wd|code)?|pwd?|pin|otp)$`).MatchString(name) {
		r.add(value)
	}
}

// value looks inside a word: at a command that it holds, a URL, a header, or names with their values.
func (r *reader) value(word string) {
	switch {
	case len(word) < minGuessed || len(word) > maxValue:
	case strings.Contains(word, " "):
		r.phrase(word)
	case strings.Contains(word, "?") && strings.Contains(word, "="):
		r.query(word)
	case strings.Contains(word, "="):
		for pair := range strings.FieldsFuncSeq(word, func(c rune) bool { return c == ',' || c == ';' }) {
			if name, value, found := strings.Cut(pair, "="); found {
				r.named(name, value)
			}
		}
	case strings.Contains(word, "@") && strings.ContainsAny(word, ":/"):
		r.address(word)
	case !r.everyday && !strings.ContainsAny(word, `/\:,|`) && opaqueSpans(word) != nil:
		r.add(word) // all of it, though only a piece is opaque
	}
}

func (r *reader) phrase(words string) {
	name, value, _ := strings.Cut(words, ": ")
	if isHeader := strings.Contains(name, "-") && !strings.Contains(name, " "); isHeader && !r.everyday {
		r.guess(value)
	}
	if start := strings.Index(words, "$("); start >= 0 {
		words = strings.TrimRight(words[start+2:], `)"`)
	} else if r.everyday {
		return
	}
	if r.depth < maxNesting {
		r.readLine(shell.Parse(words), r.depth+1)
	}
}

// query masks a URL's parameters. Services have too many names for their keys to go by those.
func (r *reader) query(url string) {
	_, parameters, _ := strings.Cut(url, "?")
	for parameter := range strings.SplitSeq(parameters, "&") {
		_, value, _ := strings.Cut(parameter, "=")
		r.guess(value)
	}
}

// address reads "user:password@host" and "user/password@host", and leaves "module/name@version".
func (r *reader) address(word string) {
	at := strings.LastIndexByte(word, '@')
	start := strings.LastIndexAny(word[:at], ":/")
	if start < 1 || word[start-1] == '/' || word[0] == '@' || IsPath(word[:at]) {
		return
	}
	const version = `^(?:[v^~]?\d+(?:\.\w+){0,2}(?:[-+].*)?|latest|next|main|master|HEAD|sha256:.*|\{.*)$`
	if !pattern.Get(version).MatchString(word[at+1:]) {
		r.guess(word[start+1 : at])
	}
}

// guess masks a value for its place, unless it is plainly something else.
func (r *reader) guess(value string) {
	if !isWorthGuessing(value) {
		return
	}
	isGenerated := strings.ContainsAny(value, "+=") && hasDigit(value) && !strings.ContainsAny(value, ".:") || isEncodedKey(value)
	isFile := (IsPath(value) || hasExtension(value) || strings.Contains(value, "/")) && !isGenerated
	isPortOrVersion := strings.Trim(value, "0123456789.:") == "" && !consistsOf(value, digit)
	isRound := consistsOf(value, digit) && strings.HasSuffix(value, "000")
	if !isFile && !isPortOrVersion && !isRound && !isExpanded(value) && !pattern.OneOf(pattern.Lower(value), commonWords+" "+numberedTerms) {
		r.add(value)
	}
}

// isExpanded reports whether the shell fills a value in. "$ecr3t!" only begins like a variable.
func isExpanded(value string) bool {
	const expansion = `^(?:\$[({]|[(` + "`" + `][A-Za-z$][\w-]*[ ).` + "`" + `]|%\w+%$|%\{\w+\}|\$(?:env:\w+|[A-Z_][A-Z0-9_]*|\d|[A-Za-z_]+\d?)(?:$|[$/\\.:@_-]))`
	return strings.ContainsAny(value[:1], "$%`(") && pattern.Get(expansion).MatchString(value) && !isRandom(value)
}

// isDoubtful reports whether a word could as well be a package's name as a password: "sunshine1", "blue-fox-42", or words run together.
func isDoubtful(word string) bool {
	if consistsOf(word, lowerCase) {
		return len(word) >= longWord
	}
	stem := strings.TrimRight(word, "0123456789")
	if len(word) < minOpaque || stem == word || withoutTerms(word) != word {
		return false
	}
	isRegion := len(word)-len(stem) == 1 && strings.HasSuffix(stem, "-") // eu-west-1
	return !isRegion && strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz-_") == "" && stem != ""
}
