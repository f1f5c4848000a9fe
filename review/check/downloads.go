package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

const (
	fetchers = "curl wget aria2c iwr irm invoke-webrequest invoke-restmethod"
	// fetchedText starts a word that stands for what a download printed.
	fetchedText = "[\"']?(?:[$<]\\(|`)\\s*(?:curl|wget)\\s"
	// runTheirFiles run or install a file that they are given, though they wrap no command.
	runTheirFiles = "java deno bun osascript dpkg rpm apt apt-get dnf yum msiexec installer"
)

// downloads follows what a page fetches, from command to command, to where it is run.
type downloads struct {
	// saved holds the names of files and variables. Folders are left out, since a manual seldom says where it stands.
	saved      map[string]string // with the command that wrote each
	addresses  map[string]string // by the variables that earlier lines set to them
	unpackedIn int               // the last block that unpacked one, or fetched files without naming them
}

func newDownloads() *downloads {
	return &downloads{saved: map[string]string{}, addresses: map[string]string{}}
}

func nameOf(file string) string {
	return path.Base(strings.NewReplacer(`\`, "/", "{", "", "}", "").Replace(file))
}

func (d *downloads) holds(file string) bool { return d.saved[nameOf(file)] != "" }

// sourcesOf returns the commands that wrote the downloads which a command names.
func (d *downloads) sourcesOf(c commandLine) (sources string) {
	for _, r := range c.runs() {
		for _, word := range slices.Concat(r.Args, r.Inputs) {
			sources += d.saved[nameOf(word)]
		}
	}
	return sources
}

func (d *downloads) save(by commandLine, files ...string) {
	for _, file := range files {
		if name := nameOf(file); !pattern.OneOf(name, "- . / null stdout") {
			d.saved[name] = by.text
		}
	}
}

// areAtHand reports whether a command could run what an earlier one fetched.
func (d *downloads) areAtHand(c commandLine) bool { return len(d.saved) > 0 || d.unpackedIn == c.block }

// areRunBy takes the page's next command.
func (d *downloads) areRunBy(c commandLine) (isRun bool) {
	if strings.Contains(c.text, "://") {
		if m := pattern.Get(`^(?:export |local |readonly )?(\w+)=["']?(\w+://[^\s"']+)`).FindStringSubmatch(c.text); m != nil {
			d.addresses["$"+m[1]] = m[2]
		}
	}
	if m := pattern.Get(`(\w+)=` + fetchedText).FindStringSubmatch(c.text); m != nil {
		d.save(c, "$"+m[1])
	}
	var inPipe flow
	var wrapper *shell.Run
	feedsLoop := false
	for _, r := range c.runs() {
		feedsLoop = feedsLoop || r.Program() == "read" && pattern.Get(`\|\s*while\s`).MatchString(c.text)
		if !r.Piped && !feedsLoop {
			inPipe = noDownload
		}
		inPipe = max(inPipe, d.flowFrom(r.Inputs))
		isRun = isRun || inPipe.isRunBy(r) || d.isStartedBy(c, r, wrapper) || d.isGivenTo(r) || runsAddress(r, wrapper != nil)
		if pattern.OneOf(r.Program(), fetchers) {
			for i, arg := range r.Args {
				if strings.HasPrefix(arg, "$") {
					r.Args[i] = cmp.Or(d.addresses[nameOf(arg)], arg)
				}
			}
			d.save(c, savedBy(r)...)
			inPipe = flowFromAddress(r.Args)
		} else if fetchesUnnamedFiles(r) {
			d.unpackedIn, inPipe = c.block, anyDownload
		} else if inPipe = max(inPipe, d.flowFrom(r.Args[1:])); inPipe != noDownload {
			d.passOn(c, r)
		} else if slices.ContainsFunc(r.Args[1:], isAddress) && !onlyReads(r) { // it may fetch that
			inPipe = downloadedData
		}
		if inPipe != noDownload {
			d.save(c, r.Outputs...)
		}
		if wrapper = nil; r.Wraps {
			wrapper = &r
		}
	}
	return isRun
}

// flow is what a pipe or a file carries.
type flow int

const (
	noDownload     flow = iota
	downloadedData      // only an interpreter would run it
	anyDownload         // any program may run it, unless it is known not to
)

func (f flow) isRunBy(r shell.Run) bool {
	return f != noDownload && isBareInterpreter(r) || f == anyDownload && !onlyReads(r)
}

func (d *downloads) flowFrom(words []string) (most flow) {
	for _, word := range words {
		if d.holds(word) && isDataFile(word) {
			most = max(most, downloadedData)
		} else if d.holds(word) {
			most = anyDownload
		}
	}
	return most
}

func isAddress(word string) bool {
	return strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://")
}

// flowFromAddress takes what this machine alone serves for data.
func flowFromAddress(args []string) flow {
	isLoopback := pattern.Get(`^(?:https?://)?(?:localhost|127\.0\.0\.1)(?::\d+)?(?:/|$)`).MatchString
	if slices.ContainsFunc(args, isLoopback) && !slices.ContainsFunc(args, func(arg string) bool { return isAddress(arg) && !isLoopback(arg) }) {
		return downloadedData
	}
	return anyDownload
}

// fetchesUnnamedFiles recognises "gh release download" and its like.
func fetchesUnnamedFiles(r shell.Run) bool {
	return !r.Wraps && !onlyReads(r) && slices.Contains(r.Args[1:min(len(r.Args), 3)], "download") && !pattern.OneOf(r.Program(), restorable)
}

// isGivenTo reports whether a program that may run it gets a download as a file. A variable among its arguments is only a value.
func (d *downloads) isGivenTo(r shell.Run) bool {
	isCode := func(arg string) bool {
		isNamedFile := !strings.HasPrefix(nameOf(arg), "$") && !isAddress(arg) && (strings.ContainsAny(arg, "./") || len(r.Args) == 2)
		return isNamedFile && d.holds(arg) && !isDataFile(arg) || pattern.Get(`^<\(\s*(?:curl|wget)\s`).MatchString(arg)
	}
	return slices.ContainsFunc(r.Args[1:], isCode) && !onlyReads(r)
}

// runsAddress recognises a program that fetches its code by itself, as in "deno run URL".
func runsAddress(r shell.Run, isWrapped bool) bool {
	if isWrapped && isAddress(r.Args[0]) {
		return true
	}
	operands := slices.DeleteFunc(slices.Clone(r.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") || isDataFile(arg) && !isAddress(arg) })
	if len(operands) > 1 && operands[0] == "run" {
		return isAddress(operands[1]) && looksLikeProgram(r.Args[0]) && !onlyReads(r)
	}
	return len(operands) > 0 && isAddress(operands[0]) && pattern.OneOf(r.Program(), runTheirFiles)
}

// passOn notes where a command that reads a download puts it.
func (d *downloads) passOn(c commandLine, r shell.Run) {
	switch program, last := r.Program(), r.Args[len(r.Args)-1]; {
	case pattern.OneOf(program, "tee mv cp ln out-file set-content"):
		d.save(c, last)
	case pattern.OneOf(program, "gunzip bunzip2 unxz"):
		d.save(c, strings.TrimSuffix(last, path.Ext(last)))
	case pattern.OneOf(program, unpackers):
		d.unpackedIn = c.block
	}
}

func (d *downloads) isStartedBy(c commandLine, r shell.Run, wrapper *shell.Run) bool {
	isWrapped := wrapper != nil
	isScript := isWrapped && isInterpreter(*wrapper) && len(wrapper.Args) > 1 && wrapper.Args[1] == r.Args[0]
	first, rest := strings.ReplaceAll(r.Args[0], `\`, "/"), r.Args[1:]
	switch program := r.Program(); {
	case program == "chmod":
		return slices.ContainsFunc(rest, d.holds) && slices.ContainsFunc(rest, pattern.Get(`^(?:[ugoa]*[+=][rw]*x|0?[57]\d\d$)`).MatchString)
	case first == "install":
		return slices.ContainsFunc(rest, d.holds) && !slices.ContainsFunc(rest, pattern.Get(`^(?:-\w*m)?0?[46][04][04]$`).MatchString)
	case pattern.OneOf(program, runTheirFiles):
		at := slices.IndexFunc(rest, func(arg string) bool { return !strings.HasPrefix(arg, "-") && path.Ext(arg) != "" || d.holds(arg) })
		return at >= 0 && d.holds(rest[at])
	case isInterpreter(r):
		at := slices.IndexFunc(rest, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		return at >= 0 && (d.holds(rest[at]) || pattern.Get(`^`+fetchedText).MatchString(rest[at]))
	case d.unpackedIn == c.block && (strings.HasPrefix(first, "./") || isScript || isWrapped && path.Ext(first) == ".sh"):
		isSkillsOwn := strings.HasPrefix(path.Clean(first), "scripts/") && r.Dir == ""
		return !isSkillsOwn || d.holds(first)
	}
	onlyNamesIt := !isWrapped && (!strings.Contains(first, "/") || c.isSpan && len(rest) == 0 && !pattern.OneOf(path.Ext(first), ".sh .ps1 .exe .run"))
	return d.holds(first) && !onlyNamesIt
}

func isInterpreter(r shell.Run) bool {
	return shell.IsShell(r.Args[0]) || r.Args[0] == "." || isUsersShell(r) ||
		pattern.OneOf(strings.TrimRight(r.Program(), "0123456789."), "ash python node perl ruby php source eval iex invoke-expression")
}

// isBareInterpreter reports whether a program surely takes what is piped to it for code.
func isBareInterpreter(r shell.Run) bool {
	if pattern.OneOf(r.Program(), remoteRunners) {
		return slices.ContainsFunc(r.Args[1:], func(arg string) bool { return shell.IsShell(strings.TrimSuffix(arg, " -s")) })
	}
	hasOwnCode := len(r.Args) > 2 && pattern.Get(`^-[a-z]*[er]$`).MatchString(r.Args[1]) || len(r.Args) > 1 && looksLikeOwnScript(r.Args[1])
	if pattern.OneOf(r.Program(), "perl ruby php") {
		return !hasOwnCode
	}
	return isInterpreter(r) && (shell.IsShell(r.Args[0]) || r.Args[0] == "." || isUsersShell(r) || runsItsInput(r))
}

func isUsersShell(r shell.Run) bool {
	return strings.HasPrefix(r.Args[0], "$") && pattern.Get(`^\$\{?(?:SHELL|BASH|0)\b`).MatchString(r.Args[0])
}

// savedBy returns the files that a fetcher writes.
func savedBy(r shell.Run) (files []string) {
	output, keepsName := `^(?:-[a-zA-Z]*?o|--output(?:=|$)|--out=)(.*)`, r.Program() == "aria2c"
	switch r.Program() {
	case "curl":
		keepsName = slices.ContainsFunc(r.Args, pattern.Get(`^(?:-[a-zA-Z]*O[a-zA-Z]*|--remote-name(?:-all)?)$`).MatchString)
	case "wget":
		output, keepsName = `^(?:-[a-zA-Z]*?O|--output-document(?:=|$))(.*)`, true
	}
	for i, arg := range r.Args {
		m := pattern.Get(output).FindStringSubmatch(arg)
		switch isNamedNext := strings.EqualFold(arg, "-OutFile") || m != nil && m[1] == ""; {
		case isNamedNext && i+1 < len(r.Args):
			files = append(files, r.Args[i+1])
		case m != nil:
			files = append(files, m[1])
		}
	}
	if len(files) > 0 || !keepsName {
		return files
	}
	for _, arg := range r.Args[1:] {
		if address, _, _ := strings.Cut(arg, "?"); strings.Contains(address, "/") {
			files = append(files, address)
		}
	}
	return files
}
