package safety

import "fmt"

// This file is all that retro knows to be harmless. What is not in it waits for a person.
// In a list, spaces part single words, and "|" parts phrases.

// job is a set of harmless things that a command does. The empty set is an unknown command's.
type job int

const (
	reads job = 1 << iota
	installs
	formats
	builds
	lints
	checksTypes
	tests
	checks // its name does not say what
)

// commands lists programs, each with the subcommands that do the job. "" is the bare program.
var commands = []struct {
	job                   job
	programs, subcommands string
}{
	{reads, "ls dir pwd wc stat du df which where cat head tail nl od grep egrep fgrep ggrep rg ag jq cut tr diff cmp find fd fdfind ps " +
		"md5 md5sum shasum sha1sum sha256sum realpath readlink basename dirname uname findstr get-childitem get-content get-item get-command select-string test-path", ""},
	{reads, "git", "status|log|diff|show|blame|grep|shortlog|describe|ls-files|ls-tree|rev-parse|rev-list|cat-file|merge-base|check-ignore|for-each-ref|worktree list"},

	{installs, "npm pnpm yarn bun", "ci|install|i"},
	{installs, "go", "mod download|mod tidy|mod vendor"},
	{installs, "uv pdm rye pipenv", "sync"},
	{installs, "pip pip3 poetry pdm pipenv bundle composer pod mise asdf pixi deno", "install"},
	{installs, "uv", "pip install"},
	{installs, "cargo", "fetch"},
	{installs, "dotnet nuget", "restore"},
	{installs, "mix", "deps.get"},
	{installs, "flutter dart", "pub get"},
	{installs, "git", "submodule update"},
	{installs, "swift", "package resolve"},
	{installs, "nvm fnm", "use"},
	{installs, "source .", ".venv/bin/activate|venv/bin/activate"},

	{formats, "gofmt gofumpt goimports prettier black isort rustfmt clang-format shfmt stylua ktfmt swiftformat yapf", ""},
	{formats, "go cargo deno terraform tofu dprint zig golangci-lint", "fmt"},
	{formats, "ruff biome dotnet mix dart", "format"},

	{builds, "go cargo dotnet swift zig vite next", "build"},
	{builds, "cargo", "check"},
	{builds, "cmake", ""},
	{builds, "mix", "compile"},
	{builds, "mvn mvnw", "package"},

	{lints, "eslint oxlint staticcheck flake8 pylint rubocop shellcheck stylelint swiftlint ktlint hadolint actionlint markdownlint yamllint", ""},
	{lints, "golangci-lint pre-commit", "run"},
	{lints, "ruff biome", "check"},
	{lints, "biome deno next", "lint"},
	{lints, "go", "vet"},
	{lints, "cargo", "clippy"},
	{lints, "flutter dart", "analyze"},
	{lints, "terraform tofu", "validate"},

	{checksTypes, "tsc vue-tsc mypy pyright", ""},
	{checksTypes, "ty deno", "check"},

	{tests, "pytest unittest jest mocha rspec phpunit pest ctest bats invoke-pester", ""},
	{tests, "vitest", "run|"},
	{tests, "go cargo bun deno dotnet mix swift flutter dart zig manage.py", "test"},
	{tests, "cargo", "nextest run"},
	{checks, "manage.py", "check"},
}

// notJustReading are the flags with which a program that reads also writes, or runs another.
const notJustReading = "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls -x -X --exec --exec-batch --pre --hostname-bin --pager " +
	"--output --ext-diff --textconv -O --open-files-in-pager --exec-path --config-env --git-dir --work-tree"

// A project's own task or script counts if each word of its name is one of these.
var taskWords = []struct {
	job   job
	words string
}{
	{formats, "fmt format prettier"},
	{builds, "build compile assemble"},
	{lints, "lint vet clippy eslint"},
	{checksTypes, "typecheck type types tsc mypy"},
	{tests, "test tests spec specs pytest " + testParts},
	{checks, "check checks verify"},
	{0, "all ci fix run"},
}

const (
	testKinds = "unit integration e2e"
	testParts = testKinds + " coverage cov"

	// Every word after one of the taskRunners is a task. The packageTools run one task, or else a tool of the project.
	taskRunners  = "make gmake mingw32-make just task rake mage gradle gradlew mvn mvnw sbt"
	packageTools = "npm run|npm run-script|npm|pnpm run|pnpm|yarn run|yarn|bun run|bun|mise run|deno task|composer run|composer|turbo run"

	// With checkRunsTests, "check" and "verify" run the tests by convention. Elsewhere they may only lint.
	checkRunsTests = "make gmake mingw32-make gradle gradlew mvn mvnw"

	// testFolders hold all of a project's tests.
	testFolders = ". ... test tests spec specs __tests__ src lib app internal pkg cmd"
	// pythonRunners start it in a Python environment of the project's own.
	pythonRunners = "uv run|poetry run|pipenv run|pdm run|hatch run|rye run|pixi run"

	// lockedRunners start it with the versions that the project has chosen.
	lockedRunners = pythonRunners + "|bundle exec|composer exec|pnpm exec|npm exec|yarn exec|mise exec|mise x|npx|bunx|go tool"

	// fetchingRunners download a tool that the project lacks. Those that always download, such as "pnpm dlx", are in no list.
	fetchingRunners = "npx|bunx|npm exec"

	// runners start the command that follows, and change nothing but where it finds its libraries.
	// shell.Runner knows more, but to see through one for a trigger must not widen what goes live.
	runners      = lockedRunners + "|python -m|python3 -m|py -m|xcrun|rtk|time|winpty|xvfb-run"
	runnerFlags  = "-- -q --quiet --frozen --locked --offline --no-sync --no-install"
	interpreters = "sh bash zsh pwsh python python3 py node"
	toolFolders  = ". .venv/bin venv/bin .venv/scripts venv/scripts node_modules/.bin vendor/bin"
)

// launchers lists the spellings of one interpreter or launcher. To swap them is harmless whatever they run.
var launchers = []string{
	"python|python3|py|py -3|uv run|uv run python|uv run python3|poetry run python|.venv/bin/python|.venv/bin/python3|venv/bin/python|.venv/scripts/python",
	"pip|pip3|python -m pip|python3 -m pip|py -m pip",
	"node|nodejs", "npm", "pnpm", "yarn", "npx|bunx", "pwsh|powershell",
	"gradle|gradlew|sh gradlew|bash gradlew", "mvn|mvnw|sh mvnw|bash mvnw",
	"make|gmake|mingw32-make", "docker-compose|docker compose",
}

// lockFiles lists the managers that are rivals, each with the files in which it locks versions. One with none passes over them all.
var lockFiles = []map[string][]string{
	{"npm": {"package-lock.json", "npm-shrinkwrap.json"}, "pnpm": {"pnpm-lock.yaml"}, "yarn": {"yarn.lock"}, "bun": {"bun.lock", "bun.lockb"}, "deno": {"deno.lock"}},
	{"uv": {"uv.lock"}, "poetry": {"poetry.lock"}, "pdm": {"pdm.lock"}, "pipenv": {"Pipfile.lock"}, "rye": {"requirements.lock"}, "pixi": {"pixi.lock"}, "pip": nil},
}

// manifests lists the files that make a folder a package, with the programs that look for them.
var manifests = []struct{ programs, files string }{
	{"npm pnpm yarn bun npx bunx turbo", "package.json"},
	{"make gmake mingw32-make", "Makefile makefile GNUmakefile"},
	{"uv poetry pdm rye hatch", "pyproject.toml"},
	{"gradle gradlew", "build.gradle build.gradle.kts"},
	{"just", "justfile Justfile"}, {"go", "go.mod"}, {"cargo", "Cargo.toml"}, {"mvn mvnw", "pom.xml"},
	{"bundle rake", "Gemfile"}, {"composer", "composer.json"}, {"mix", "mix.exs"},
}

// leeway says what a fix may do with a flag.
type leeway int

const (
	unlisted leeway = iota
	free            // it changes what is printed, or how fast: it may come, go or change
	stricter        // it checks more: it may come
	fixed           // it must stay as it was
	narrows         // likewise, and a routine has no such step
	folder          // its value is a cd
)

// flags lists those of the commands that do more than read.
var flags = []struct {
	leeway           leeway
	alone, withValue string
}{
	{free, "-- -v -vv -vvv -q -s -B --verbose --quiet --silent --color --no-color --no-progress --pretty --stacktrace --batch-mode --no-interaction --no-daemon " +
		"--no-audit --no-fund --offline --prefer-offline --no-cache --nocapture --run --runInBand --output-on-failure -cover --coverage",
		"-count -j --jobs -n --maxWorkers -timeout --timeout --tb --durations --reporter --console --format --output-format --out-format --message-format"},
	{stricter, "--check --noEmit --strict -race --workspace --all --all-targets --all-features --all-files --frozen-lockfile --locked --frozen --immutable", ""},
	{fixed, "--fix --write -w -l -d --diff --release -x --cov -r -e --dev --all-extras --all-groups --init --recursive",
		"-tags --tags --features -p --package --filter --project --manifest-path --build --test-dir -c --config -D --max-warnings"},
	{narrows, "--lib", "-run -k -m -t --grep --test --tests --testNamePattern --testPathPattern --testPathPatterns"},
	{folder, "", "-C --prefix --dir --cwd --directory"},
}

// declared matches what an install may name: the project itself, or its list of requirements.
const declared = `^(?:\.(?:\[[\w,-]+\])?|[\w./-]*requirements[\w./-]*\.txt)$`

// places are words that, in a folder or a value, say that it is not the project on this machine.
const places = "prod production prd staging stage live deploy vendor modules deps third external example examples samples fixtures testdata"

// environments are the variables that choose an application's settings and database.
const environments = "NODE_ENV RAILS_ENV MIX_ENV APP_ENV"

// variables lists those that a fix may set, with a pattern for their values.
var variables = []struct{ names, value string }{
	{"CGO_ENABLED GO111MODULE GOWORK DOCKER_BUILDKIT MSYS_NO_PATHCONV NO_COLOR FORCE_COLOR RUST_BACKTRACE PYTHONUTF8 PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE", `0|1|on|off`},
	{"CI", `1|true`},       // "false" turns warnings-as-errors off
	{environments, `test`}, // tests may wipe the database of any other
	{"PAGER GIT_PAGER", `cat|`},
	{"LANG LC_ALL LC_CTYPE PYTHONIOENCODING", `(?i)C|(?:C\.|\w\w_\w\w\.)?utf-?8`},
	{"TERM QT_QPA_PLATFORM MPLBACKEND", `(?i)dumb|offscreen|agg`},
	{"NODE_OPTIONS", `--max-old-space-size=\d+|--experimental-vm-modules`},
	{"PYTHONPATH NODE_PATH", `(?:\.|(?:\./)?\w+(?:/\w+)?)(?::\w+)?`},
	{"GOCACHE GOMODCACHE GOTMPDIR GOLANGCI_LINT_CACHE CARGO_TARGET_DIR UV_CACHE_DIR PIP_CACHE_DIR npm_config_cache XDG_CACHE_HOME TMPDIR",
		`/tmp|(?:/tmp/|\./)?\.?\w+(?:[-/]\w+){0,2}`},
}

// Tables returns every table that this package judges by, so that a change to one can be noticed.
func Tables() []string {
	return []string{
		fmt.Sprint(commands, taskWords, launchers, flags, variables),
		notJustReading, testFolders, taskRunners, packageTools, checkRunsTests, lockedRunners, runners, runnerFlags, interpreters, toolFolders, declared, places,
		guards, comforts, expectations, bars, rigour, negations, offValues, laxValues, mildValues, leniency, rewrites, mends, findings, objections,
		wants, rehearsals, elevators, versionControl, discardVerbs, branchVerbs, bypassWords,
	}
}
