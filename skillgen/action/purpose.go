package action

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// Purpose is what a command is run for.
type Purpose int

// The purposes. Those from Format on may be steps of a flow.
const (
	Other   Purpose = iota
	Glue            // moves about or prints a banner
	Inspect         // looks and changes nothing
	Modify          // edits or moves files
	Release         // pushes, publishes, deploys or deletes
	Serve
	Install // fetches what the project already declares
	Format
	Generate
	Build
	Lint
	Test
	Check // lints or tests; its name does not say which
)

// Acts reports whether the command does more than look or move about.
func (p Purpose) Acts() bool { return p != Inspect && p != Glue }

// Checks reports whether the command lints or tests.
func (p Purpose) Checks() bool { return p >= Lint }

// Routine reports whether the command formats, generates, builds, lints or tests.
func (p Purpose) Routine() bool { return p >= Format }

// Like reports whether one command could stand in for another.
func (p Purpose) Like(q Purpose) bool {
	if p == Check || q == Check {
		return p.Checks() && q.Checks()
	}
	return p == q
}

// SameJob is stricter than Like: a type checker does not stand in for a linter.
func SameJob(a, b shell.Command) bool {
	checksTypes := func(c shell.Command) bool {
		return pattern.ContainsAny(pattern.Lower(strings.Join(Head(c), " ")), "type|tsc|mypy|pyright")
	}
	p, q := PurposeOf(a), PurposeOf(b)
	if p != q {
		return p.Like(q)
	}
	return checksTypes(a) == checksTypes(b)
}

// IsTask reports whether the project itself says what the command does.
func IsTask(c shell.Command) bool {
	if shell.Runner(c.Args) > 0 {
		return false
	}
	runsScript := strings.Contains(c.Args[0], "/")
	return runsScript || pattern.OneOf(c.Program(), taskRunners+" "+packageTools)
}

// RunsScript reports whether the command gives an interpreter one of the project's own files.
func RunsScript(c shell.Command) bool {
	head := Head(c)
	script := head[len(head)-1]
	return len(head) > 1 && path.Ext(script) != "" && Local(script)
}

// RunsOwnProgram reports whether a head starts a program whose source is the project's, and no tool that it has installed.
func RunsOwnProgram(name string) bool {
	head := strings.Fields(name)
	if len(head) == 0 {
		return false
	}
	program := head[shell.Runner(head)]
	isInstalled := pattern.Get(`venv[/\\]|node_modules|vendor[/\\]`).MatchString(program) || pattern.OneOf(shell.Program(program), taskRunners)
	isBuiltHere := Local(program) && strings.ContainsAny(program, `/\`) && !isInstalled
	buildsAndRuns := len(head) > 1 && head[1] == "run" && pattern.OneOf(program, "go cargo dotnet swift zig")
	return isBuiltHere || buildsAndRuns || RunsScript(shell.Command{Args: head})
}

const (
	glue    = "cd pushd popd set-location echo printf write-host write-output true false : sleep set exit wait clear unset"
	viewers = "cat bat batcat less more head tail sed awk gawk nl grep egrep fgrep rg ag jq yq cut sort uniq tr tee xxd od strings diff cmp type get-content select-string findstr journalctl dmesg"
	lookers = "ls dir tree find fd fdfind pwd wc stat file du df which where whereis command hash test [ env printenv ps pgrep lsof netstat ss whoami id uname date " +
		"hostname readlink realpath basename dirname man help md5 md5sum shasum sha256sum column seq test-path select-object where-object foreach-object format-table format-list out-string measure-object"
	lookFlags = "--help --version --list --dry-run --collect-only --co --no-run --listTests --list-tests --just-print"
	lookVerbs = "status log logs diff show blame grep ls ls-files ls-tree ls-remote list view rev-parse rev-list cat-file describe reflog merge-base check-ignore for-each-ref " +
		"version help doc env info inspect ps get search checks outdated why tasks api"
)

var isLookingProgram = pattern.Set(glue + " " + viewers + " " + lookers)

func looksOnly(program string) bool {
	program = pattern.Lower(program)
	return isLookingProgram(program) || strings.HasPrefix(program, "get-")
}

// ReadsFiles reports whether a command prints the files that it names.
func ReadsFiles(c shell.Command) bool {
	return pattern.OneOf(pattern.Lower(c.Program()), "cat bat head tail nl sed get-content type") && PurposeOf(c) == Inspect
}

// ShowsData reports whether a command prints files or logs, so that error words in its output are only data.
func ShowsData(c shell.Command) bool { return !c.Piped && PurposeOf(c) == Inspect }

var toolPurposes = []struct {
	purpose Purpose
	names   string
}{
	{Format, "gofmt gofumpt goimports prettier black isort rustfmt clang-format shfmt stylua ktfmt swiftformat yapf dprint"},
	{Lint, "eslint oxlint golangci-lint staticcheck ruff flake8 pylint mypy pyright ty tsc vue-tsc biome rubocop shellcheck stylelint swiftlint ktlint phpstan hadolint actionlint markdownlint yamllint pre-commit"},
	{Test, "pytest unittest jest vitest mocha rspec phpunit ctest tox gotestsum bats pest invoke-pester"},
	{Build, "ninja msbuild xcodebuild webpack esbuild rollup javac"},
	{Generate, "protoc mockgen stringer wire"},
	{Modify, "mv cp touch mkdir ln patch set-content add-content out-file"},
}

// wordPurposes reads the words in the name of a subcommand, task or script. The first row that matches wins.
var wordPurposes = []struct {
	purpose Purpose
	words   string
}{
	{Release, "push publish deploy release upload ship stash clean cleanup distclean clobber delete destroy remove rm drop reset prune purge wipe nuke uninstall migrate seed prod production commit apply rollback"},
	{Serve, "serve server start dev watch preview up"},
	{Other, "install add get update upgrade init login setup"},
	{Format, "fmt format prettier"},
	{Lint, "lint vet clippy typecheck types tsc analyze analyse eslint"},
	{Test, "test tests unit spec specs e2e integration coverage nextest pytest"},
	{Generate, "gen generate codegen"},
	{Build, "build compile assemble package bundle"},
	{Check, "check checks verify validate ci qa"},
}

// PurposeOf judges a command through its runner.
func PurposeOf(c shell.Command) Purpose {
	n := shell.Runner(c.Args)
	args := c.Args[n:]
	program := pattern.Lower(shell.Program(args[0]))
	has := func(list string) bool {
		return slices.ContainsFunc(args[1:], func(a string) bool { return pattern.OneOf(a, list) })
	}
	looks := looksOnly(program)
	switch {
	case editsInPlace(program, args):
		return Modify
	case looks && (c.Writes || has("-delete -exec")):
		return Modify
	case looks && pattern.OneOf(program, glue):
		return Glue
	case looks || has(lookFlags) || pattern.OneOf(program, "make gmake just") && has("-n"):
		return Inspect
	case len(args) == 2 && has("-h -V -v") && !pattern.OneOf(program, plainTools): // help, or the version
		return Inspect
	case installsDeclared(program, args[1:]):
		return Install
	}
	verbs := Head(c)[n+1:]
	if subcommandLooks(program, verbs, args) {
		return Inspect
	}
	if pattern.OneOf(program, taskRunners) { // each word is a task, and all of them run
		verbs = slices.DeleteFunc(slices.Clone(args[1:]), func(a string) bool { return strings.HasPrefix(a, "-") || strings.Contains(a, "=") })
	}
	named := PurposeOfName(strings.Join(verbs, " "))
	namesNoOtherJob := named == Other && !has("install init autoupdate cache")
	doesItsUsualJob := named == Check || namesNoOtherJob
	for _, t := range toolPurposes {
		if doesItsUsualJob && pattern.OneOf(program, t.names) {
			return t.purpose
		}
	}
	switch {
	case has("--push --publish --deploy"):
		return Release
	case has("--watch -watch"):
		return Serve
	case pattern.OneOf(program, "git gh glab kubectl ssh") && named != Release:
		return Other
	case len(verbs) == 0 && pattern.OneOf(program, "make gmake"), program == "cmake" && has("--build"):
		return Build
	case len(verbs) == 0 && isProjectScript(args[0], program):
		return PurposeOfName(program)
	case len(verbs) > 0 && !Local(verbs[0]) && !isSubcommand(verbs[0]):
		return Other
	}
	return named
}

func editsInPlace(program string, args []string) bool {
	isInPlaceFlag := func(arg string) bool { return strings.HasPrefix(arg, "-i") || arg == "-pi" }
	return pattern.OneOf(program, "sed perl") && slices.ContainsFunc(args, isInPlaceFlag)
}

func subcommandLooks(program string, verbs, args []string) bool {
	if len(verbs) == 0 {
		return false
	}
	listsGitState := program == "git" && pattern.OneOf(verbs[0], "branch remote config") && len(args) < 4
	if listsGitState {
		return true
	}
	mayDownload := verbs[0] == "get"
	isGivenMore := args[len(args)-1] != "version" && !strings.HasPrefix(args[len(args)-1], "-")
	setsVersion := verbs[len(verbs)-1] == "version" && (isGivenMore || pattern.OneOf(program, "changeset lerna"))
	return !mayDownload && !setsVersion && pattern.OneOf(verbs[len(verbs)-1], lookVerbs)
}

func isProjectScript(word, program string) bool {
	return strings.ContainsAny(word, `/\`) && Local(word) && path.Ext(program) != ""
}

// PurposeOfName judges the name of a subcommand, task or script.
func PurposeOfName(name string) Purpose {
	var words []string
	for part := range strings.FieldsSeq(name) {
		base := path.Base(strings.ReplaceAll(part, `\`, "/"))
		words = append(words, WordsIn(strings.TrimSuffix(base, path.Ext(base)))...)
	}
	for _, row := range wordPurposes {
		if slices.ContainsFunc(words, func(w string) bool { return pattern.OneOf(w, row.words) }) {
			if row.purpose == Lint && slices.Contains(words, "fix") {
				return Format
			}
			return row.purpose
		}
	}
	return Other
}

// WordsIn returns the words of a name or a path, in lower case.
func WordsIn(name string) []string {
	if pattern.Lower(name) != name {
		name = pattern.Get(`([a-z])([A-Z])`).ReplaceAllString(name, "$1-$2")
	}
	return strings.FieldsFunc(pattern.Lower(name), func(r rune) bool { return strings.ContainsRune(`:-_./\ `, r) })
}

var installs = []struct{ programs, verbs string }{
	{"npm pnpm yarn bun", "ci|install|i"},
	{"go", "mod download|mod tidy|mod vendor"},
	{"uv pdm rye pipenv", "sync"},
	{"poetry pdm pipenv bundle composer pod mise asdf pixi deno", "install"},
	{"yarn bundle", ""},
	{"cargo", "fetch"}, {"dotnet nuget", "restore"}, {"mix", "deps.get"}, {"flutter dart", "pub get"},
	{"git", "submodule update"}, {"swift", "package resolve"}, {"nvm fnm", "use"},
}

const installFlags = "--frozen-lockfile --immutable --locked --frozen --offline --prefer-offline --init --recursive --all-extras --all-groups --dev --include=dev " +
	"--no-audit --no-fund --silent --quiet -q -s --no-progress --no-interaction"

func installsDeclared(program string, args []string) bool {
	args = slices.DeleteFunc(slices.Clone(args), func(a string) bool { return strings.HasPrefix(a, "-") && pattern.OneOf(a, installFlags) })
	if program == "uv" && len(args) > 0 && args[0] == "pip" {
		program, args = "pip", args[1:]
	}
	switch {
	case pattern.OneOf(program, "pip pip3") && len(args) > 1 && args[0] == "install":
		last := args[len(args)-1]
		self := last == "." || strings.HasPrefix(last, ".[")
		if len(args) == 3 {
			ownRequirements := args[1] == "-r" && Local(last)
			editableSelf := args[1] == "-e" && self
			return ownRequirements || editableSelf
		}
		return len(args) == 2 && self
	case pattern.OneOf(program, "source ."):
		return len(args) == 1 && Local(args[0]) && strings.HasSuffix(args[0], "/activate")
	}
	for _, row := range installs {
		if pattern.OneOf(program, row.programs) && slices.Contains(strings.Split(row.verbs, "|"), strings.Join(args, " ")) {
			return true
		}
	}
	return false
}

// Tables returns every table that this package judges by, so that a change to one can be noticed.
func Tables() []string {
	cells := []string{taskRunners, packageTools, interpreters, twoLevels, groups, plainTools, FolderFlags, glue, viewers, lookers, lookFlags, lookVerbs, installFlags}
	cells = slices.Concat(cells, equivalents, shell.RunnerTable())
	for _, row := range installs {
		cells = append(cells, row.programs, row.verbs)
	}
	for _, row := range toolPurposes {
		cells = append(cells, strconv.Itoa(int(row.purpose)), row.names)
	}
	for _, row := range wordPurposes {
		cells = append(cells, strconv.Itoa(int(row.purpose)), row.words)
	}
	for _, row := range slices.Concat(dangers, evasions) {
		cells = append(cells, row.needles, row.pattern)
	}
	return cells
}
