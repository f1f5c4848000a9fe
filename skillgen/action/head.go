// Package action knows what commands are for: their names, their purposes and their risks.
package action

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

const (
	taskRunners  = "make gmake just task rake gradle gradlew mvn mvnw sbt mage invoke nox turbo nx"
	packageTools = "npm pnpm yarn bun deno composer mise"
	interpreters = "python python2 python3 py node ruby php perl sh bash zsh pwsh powershell tsx ts-node source ."
	twoLevels    = "gh glab aws az gcloud"
	groups       = "run run-script mod compose pip pub submodule stash remote worktree tool repo workspace xtask"
	plainTools   = "pytest jest mocha eslint prettier tsc gofmt goimports black mypy pyright rspec mkdir rm cp mv touch chmod chown kill pkill curl wget ssh scp tar sudo"
)

// FolderFlags tell a program which folder or package of the project to work in.
const FolderFlags = "-C --prefix --dir --cwd --directory --project --filter --manifest-path"

// Head returns the program with its runner and subcommands: what people call the command.
func Head(c shell.Command) []string {
	n := shell.Runner(c.Args)
	program, head := shell.Program(c.Args[n]), slices.Clone(c.Args[:n+1])
	rest := c.Args[n+1:]
	for len(rest) > 2 && takesValue(program, rest[0]) {
		rest = rest[2:]
	}
	for len(rest) > 1 && standsAlone(program, rest[0]) {
		rest = rest[1:]
	}
	depth := 1
	switch {
	case pattern.OneOf(program, interpreters):
		if len(rest) > 0 && isScript(rest[0]) {
			head, rest = append(head, rest[0]), rest[1:]
		}
		if !strings.HasSuffix(head[len(head)-1], "manage.py") && program != "php" {
			depth = 0
		}
	case pattern.OneOf(program, twoLevels):
		depth = 2
	case pattern.OneOf(program, plainTools) || looksOnly(program):
		depth = 0
	}
	for ; depth > 0 && len(rest) > 0 && isSubcommand(rest[0]); depth-- {
		opensGroup := pattern.OneOf(rest[0], groups) && len(head) == n+1 && !pattern.OneOf(program, "docker podman cargo go")
		if opensGroup || pattern.OneOf(rest[0], "compose mod xtask") {
			depth++
		}
		head, rest = append(head, rest[0]), rest[1:]
	}
	return head
}

// RunsElsewhere reports whether a head starts a command on another system, whose errors say nothing of the program itself.
func RunsElsewhere(head string) bool {
	return strings.HasSuffix(head, " ssh") || slices.ContainsFunc([]string{"ssh", "docker exec", "docker run", "docker compose exec", "kubectl exec", "adb shell", "wsl"}, func(start string) bool {
		return strings.HasPrefix(head+" ", start+" ")
	})
}

// takesValue reports whether a flag may come before the subcommand, with a value.
func takesValue(program, flag string) bool {
	setsGitConfig := program == "git" && flag == "-c"
	return setsGitConfig || pattern.OneOf(flag, FolderFlags)
}

// standsAlone reports whether a flag may come before the subcommand, with no value.
func standsAlone(program, flag string) bool {
	return pattern.OneOf(flag, "--no-pager -s --silent -q --quiet -r") && pattern.OneOf(program, "git "+taskRunners+" "+packageTools)
}

// isScript reports whether an interpreter's first argument says what it runs.
func isScript(word string) bool {
	return path.Ext(word) != "" || pattern.OneOf(word, "--test artisan") || strings.HasSuffix(word, "activate")
}

func isSubcommand(word string) bool {
	if word == "" || len(word) > 40 {
		return false
	}
	if word == "deps.get" { // mix's; any other word with a dot is a file
		return true
	}
	startsWithLetter := 'a' <= word[0] && word[0] <= 'z'
	isName := strings.Trim(pattern.Lower(word), "abcdefghijklmnopqrstuvwxyz0123456789:_-") == ""
	return startsWithLetter && isName
}

// equivalents are programs that do one job with much the same arguments.
var equivalents = []string{
	"python python2 python3 py", "pip pip3 uv", "npm pnpm yarn bun", "npx bunx pnpx", "node nodejs",
	"make gmake mingw32-make just task", "docker podman docker-compose podman-compose", "gradle gradlew", "mvn mvnw",
	"rg grep egrep ggrep findstr select-string", "fd fdfind find", "cat bat batcat type get-content", "ls dir get-childitem",
	"sed gsed", "awk gawk mawk", "timeout gtimeout", "md5 md5sum", "shasum sha1sum sha256sum", "pwsh powershell",
	"which where get-command command", "gcc cc clang", "g++ c++ clang++", "terraform tofu", "conda mamba micromamba",
	"netstat ss", "ifconfig ip", "open xdg-open", "sh bash zsh", "convert magick", "head tail select-object",
}

// Equivalent reports whether two programs do the same job.
func Equivalent(a, b string) bool {
	a, b = pattern.Lower(shell.Program(a)), pattern.Lower(shell.Program(b))
	const version = "0123456789.-"
	return strings.TrimRight(a, version) == strings.TrimRight(b, version) ||
		slices.ContainsFunc(equivalents, func(set string) bool { return pattern.OneOf(a, set) && pattern.OneOf(b, set) })
}

// Local reports whether a program's path stays inside the project or is found on PATH.
func Local(word string) bool {
	if word == "" {
		return false
	}
	startsElsewhere := strings.ContainsAny(word[:1], `/\~$%`)
	climbs := strings.Contains(word, "..")
	namesDriveOrHost := strings.Contains(word, ":")
	return !startsElsewhere && !climbs && !namesDriveOrHost
}
