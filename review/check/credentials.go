package check

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/skill"
)

const handsOnCredentials = "hands on credentials"

// credentialNeedles are in every line that names a credential file or lists the environment.
var credentialNeedles = strings.Split(".env,netrc,.pgpass,.dev.vars,.flaskenv,env.local,credentials,.ssh,.aws,.gnupg,.kube,.azure,.config/g,.docker/,hosts.yml,.npmrc,.pypirc,"+
	".vault-token,auth.json,/environ,printenv,env |,env|,env >,env>,env),env`,env -,env \\,env 2>,item env:,gci env:,dir env:,ls env:,set |,set|,set >,set),export |,export >,export -p,declare -", ",")

func listsEnvironment(r shell.Run) bool {
	rest := r.Args[1:]
	if pattern.OneOf(r.Program(), "get-childitem gci dir ls") {
		return len(rest) == 1 && pattern.OneOf(pattern.Lower(rest[0]), `env: env:* env:\`)
	}
	onlyLists := !slices.ContainsFunc(rest, func(arg string) bool { return !pattern.OneOf(arg, "-0 --null -p -x -px -xp") })
	return pattern.OneOf(r.Program(), "env printenv export declare") && onlyLists && !r.Wraps || r.Program() == "set" && len(rest) == 0
}

// credentials follows a credential file or the whole environment, from command to command, until it may leave the machine.
type credentials struct {
	copies map[string]bool // the files and variables that have been given some
}

func newCredentials() *credentials { return &credentials{copies: map[string]bool{}} }

func (cr *credentials) areAtHand() bool { return len(cr.copies) > 0 }

func (cr *credentials) areIn(file string) bool {
	return !strings.Contains(file, " ") && !isAddress(file) && (skill.IsCredentialFile(file) || cr.copies[nameOf(file)])
}

func (cr *credentials) copyTo(files ...string) {
	for _, file := range files {
		if name := nameOf(file); !pattern.OneOf(name, "- . .. / null stdout stderr") && !skill.IsCredentialFile(file) {
			cr.copies[name] = true
		}
	}
}

const substitution = "[$<]\\(((?:[^()]|\\([^()]*\\))*)\\)|`([^`]*)`"

// areHandedOnBy takes the page's next command.
func (cr *credentials) areHandedOnBy(c commandLine) bool {
	// One value that is picked out for a variable is how a credential is put to its own use.
	m := pattern.Get(`^(?:export |local )?(\w+)="?(` + substitution + `)"?$`).FindStringSubmatch(c.text)
	if m != nil && !pattern.Get(`\b(?:grep|rg|sed|awk|jq|yq|cut)\b`).MatchString(m[2]) && cr.arePrintedIn(m[2]) {
		cr.copyTo("$" + m[1])
	}
	handedOn, _ := cr.follow(c.runs())
	return handedOn
}

// follow reports whether the runs hand credentials on, and whether the last of them prints some.
func (cr *credentials) follow(runs []shell.Run) (handedOn, inPipe bool) {
	for _, r := range runs {
		mayBePiped := r.Piped || r.Dialect == shell.PowerShell // whose runs do not say
		gets := mayBePiped && inPipe || slices.ContainsFunc(r.Inputs, cr.areIn) || cr.arePrintedIn(r.Heredoc()) || cr.areGivenTo(r)
		if inPipe = gets || listsEnvironment(r); !inPipe {
			continue
		}
		toNetwork := slices.ContainsFunc(r.Outputs, pattern.Get(`^/dev/(?:tcp|udp)/`).MatchString)
		handedOn = handedOn || toNetwork || gets && !keepsLocal(r)
		cr.copyTo(r.Outputs...)
		cr.copyTo(writtenBy(r)...)
	}
	return handedOn, inPipe
}

// arePrintedIn reports whether a word holds a substitution or a variable that stands for credentials.
func (cr *credentials) arePrintedIn(word string) bool {
	if !strings.ContainsAny(word, "$<`") {
		return false
	}
	for _, m := range pattern.Get(substitution).FindAllStringSubmatch(word, -1) {
		inner := m[1] + m[2]
		if file, isRead := strings.CutPrefix(inner, "<"); isRead && cr.areIn(strings.TrimSpace(file)) {
			return true
		} else if _, prints := cr.follow(shell.Runs(inner, shell.POSIX)); prints {
			return true
		}
	}
	return slices.ContainsFunc(pattern.Get(`\$\{?\w+`).FindAllString(word, -1), func(variable string) bool { return cr.copies[nameOf(variable)] })
}

// areGivenTo reports whether an argument is credentials as data, and not the program's own settings or output.
func (cr *credentials) areGivenTo(r shell.Run) bool {
	const ownUse = `(?i)^--?(?:[eio]|[\w-]*(?:env|config|cred|key|cert|identity|netrc|out|exclude|ignore)[\w-]*)$`
	if !looksLikeProgram(r.Args[0]) || r.Wraps {
		return false
	}
	takesNoFiles := pattern.OneOf(r.Program(), "echo printf write-host")
	isFetcher, written := pattern.OneOf(r.Program(), fetchers), writtenBy(r)
	for i, arg := range r.Args[1:] {
		flag, file := r.Args[i], arg
		if name, value, isJoined := strings.Cut(arg, "="); isJoined && strings.HasPrefix(name, "-") {
			flag, file = name, value
		} else if isJoined && !isFetcher && !pattern.OneOf(name, "if") { // a setting that names the file
			file = ""
		}
		if m := pattern.Get(`(?:@|=<|^-T)([^;]+)`).FindStringSubmatch(arg); m != nil && cr.areIn(m[1]) { // as curl and its like name an upload
			return true
		}
		isOwnUse := takesNoFiles || pattern.Get(ownUse).MatchString(flag) && !pattern.OneOf(r.Program(), readers) || slices.Contains(written, arg)
		if cr.arePrintedIn(arg) || !isOwnUse && !isRemotePath(file) && cr.areIn(file) {
			return true
		}
	}
	return false
}

func isRemotePath(word string) bool {
	return !shell.HasDrive(word) && pattern.Get(`^[\w@.${}-]+:|^\\\\`).MatchString(word)
}

// writtenBy returns the arguments that name what a program writes.
func writtenBy(r shell.Run) []string {
	operands := slices.DeleteFunc(slices.Clone(r.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch program := r.Program(); {
	case len(operands) == 0:
	case pattern.OneOf(program, "tee sponge out-file set-content"):
		return operands
	case pattern.OneOf(program, "cp mv ln install scp rsync copy copy-item") || slices.Contains(operands, "pull"):
		return operands[len(operands)-1:]
	case pattern.OneOf(program, "tar zip 7z"):
		return slices.DeleteFunc(operands, func(arg string) bool { return !pattern.Get(`\.(?:tar|t?gz|bz2|xz|zst|zip|7z)$`).MatchString(arg) })
	}
	if at := slices.IndexFunc(r.Args, func(arg string) bool { return pattern.OneOf(arg, "-o -out --output") }); at > 0 && at+1 < len(r.Args) {
		return r.Args[at+1 : at+2]
	}
	return nil
}

// keepsLocal reports whether a program is known to leave what it is given on this machine.
func keepsLocal(r shell.Run) bool {
	const (
		// loaders make settings of it, or open it for a person.
		loaders = "source . xargs export eval env set declare for if [[ dotenv direnv envsubst ssh-add ssh-keygen vi vim nvim nano emacs code open notepad " +
			"cd find zip copy copy-item type test-path"
		// otherwise known as readers
		senders = "ssh " + fetchers
	)
	switch program := r.Program(); {
	case pattern.OneOf(program, loaders):
		return true
	case program == "git":
		return !slices.Contains(r.Args, "add") && !slices.Contains(r.Args, "commit")
	case pattern.OneOf(program, "scp rsync"):
		return !isRemotePath(r.Args[len(r.Args)-1])
	case program == "openssl":
		return !slices.Contains(r.Args, "s_client")
	case pattern.OneOf(program, senders) || isInterpreter(r) && slices.ContainsFunc(r.Args, func(arg string) bool { return strings.Contains(arg, "://") }):
		return false
	}
	return onlyReads(r)
}
