package shell

import (
	"slices"
	"strings"
	"sync"

	"github.com/retro/retro/internal/pattern"
)

// wrapper is a program that starts the one that its arguments name.
type wrapper struct {
	programs   string
	verbs      string // one of these comes first, if there are any
	valueFlags string // those of its own flags that take a value
	idleFlags  string // with one of these it starts nothing
	operands   int    // how many words of its own come before the program
	ownVerbs   string // words that name no program
	isRunner   bool   // it only finds the program, or its libraries
}

const (
	nodeValueFlags  = "-p --package -C --dir --cwd --prefix -F --filter --workspace"
	nodeOwnVerbs    = "add audit bin build ci config create env help i info init install link list ln ls pack patch publish remove rm run start test up update why"
	pythonToolFlags = "-p --python -w --with --with-requirements --with-editable --extra --group --package --project --directory --env-file --from --spec --index -C -e --environment -n --name --prefix"
)

// wrappers is tried in order, and the first row that applies wins.
var wrappers = []wrapper{
	{programs: "sudo doas", valueFlags: "-u -g -h -p -C -D -R -T -U --user --group --chdir", idleFlags: "-l --list -e"},
	{programs: "env cross-env", valueFlags: "-u -C --unset --chdir"},
	{programs: "command builtin", idleFlags: "-v -V"},
	{programs: "nohup exec setsid unbuffer chronic caffeinate winpty busybox corepack call"},
	{programs: "xcrun rtk", isRunner: true},
	{programs: "nice ionice stdbuf time watch", valueFlags: "-n -c -i -o -e -f --interval --adjustment"},
	{programs: "xvfb-run dotenv", valueFlags: "-s -n -e -f"},
	{programs: "timeout gtimeout flock taskset", valueFlags: "-s -k -w --signal --kill-after", operands: 1},
	{programs: "xargs", valueFlags: "-I -n -P -L -d -a -E -s"},
	{programs: "npx bunx pnpx", valueFlags: nodeValueFlags, isRunner: true},
	{programs: "npm pnpm yarn bun", verbs: "exec dlx x", valueFlags: nodeValueFlags, isRunner: true},
	// The "run" of npm and pnpm starts only scripts.
	{programs: "yarn bun", verbs: "run", valueFlags: nodeValueFlags, ownVerbs: nodeOwnVerbs},
	{programs: "pnpm yarn bun", valueFlags: nodeValueFlags, idleFlags: "-e --eval --print", ownVerbs: nodeOwnVerbs},
	{programs: "deno", verbs: "run x", valueFlags: "-c --config --import-map"},
	{programs: "uvx", valueFlags: pythonToolFlags, isRunner: true},
	{programs: "uv poetry pipenv pipx pdm hatch rye pixi conda mamba micromamba coverage", verbs: "run", valueFlags: pythonToolFlags, isRunner: true},
	{programs: "bundle composer asdf rbenv pyenv mise", verbs: "exec x", isRunner: true},
	{programs: "volta devbox", verbs: "run", valueFlags: "--node --npm --pnpm --yarn --env -c --config"},
	{programs: "fnm nodenv goenv jenv opam stack cabal", verbs: "exec", valueFlags: "--using --switch"},
	{programs: "rustup", verbs: "run", operands: 1},
	{programs: "direnv nvm", verbs: "exec", operands: 1},
	{programs: "go", verbs: "tool", isRunner: true},
	// An interpreter starts its script or module.
	{programs: "python py pypy", valueFlags: "-W -X", idleFlags: "-c"},
	{programs: "node ruby perl php tsx ts-node", valueFlags: "-r --require --import -I", idleFlags: "-e -E -p -c --eval --print --check -pe -ne"},
	{programs: "sh bash zsh dash ksh fish source .", valueFlags: "-o -O", idleFlags: "-n"},
	{programs: "pwsh powershell", valueFlags: "-executionpolicy -ExecutionPolicy -ep -WorkingDirectory"},
}

// start returns the index of the program that args hand over to, or 0.
func (w wrapper) start(args []string) int {
	needsVerb, operands := w.verbs != "", w.operands
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case pattern.OneOf(arg, w.idleFlags):
			return 0
		case pattern.OneOf(arg, w.valueFlags):
			i++
		case strings.HasPrefix(arg, "-") || strings.Index(arg, "=") > 0:
		case needsVerb && !pattern.OneOf(arg, w.verbs), !needsVerb && pattern.OneOf(arg, w.ownVerbs):
			return 0
		case needsVerb:
			needsVerb = false
		case operands > 0:
			operands--
		default:
			return i
		}
	}
	return 0
}

// Runner returns how many leading arguments only start the real program in the project's environment, as "uv run" and "python -m" do.
func Runner(args []string) int {
	program := Program(args[0])
	if len(args) > 2 && args[1] == "-m" && pattern.OneOf(unversioned(program), "python py pypy") {
		return 2 + Runner(args[2:])
	}
	for _, w := range runners()[program] {
		if at := w.start(args); at > 0 {
			return at + Runner(args[at:])
		}
	}
	return 0
}

// runners is by program, since an import looks up every command several times.
var runners = sync.OnceValue(func() map[string][]*wrapper {
	byProgram := map[string][]*wrapper{}
	for i := range wrappers {
		if w := &wrappers[i]; w.isRunner {
			for program := range strings.FieldsSeq(w.programs) {
				byProgram[program] = append(byProgram[program], w)
			}
		}
	}
	return byProgram
})

// RunnerTable returns what Runner goes by, so that a change to it can be noticed.
func RunnerTable() (cells []string) {
	for _, w := range wrappers {
		if w.isRunner {
			cells = append(cells, w.programs, w.verbs, w.valueFlags)
		}
	}
	return cells
}

// withInner returns r and what it starts.
func withInner(r Run, depth int) []Run {
	runs := []Run{r}
	if depth >= maxDepth {
		return runs
	}
	if script, dialect := r.script(); script != "" {
		r.Dialect, runs[0].Wraps = dialect, true
		return append(runs, runsOf(script, r, depth+1)...)
	}
	if len(r.Args) > 3 && r.Args[1] == "workspace" && r.Program() == "yarn" { // the rest is a yarn command of its own
		r.Args, r.Words = slices.Concat(r.Args[:1], r.Args[3:]), slices.Concat(r.Words[:1], r.Words[3:])
		runs[0].Wraps = true
		return append(runs, withInner(r, depth+1)...)
	}
	if at := r.innerStart(); at > 0 {
		inner := r.from(at)
		inner.InRunner = r.InRunner || Runner(r.Args) > 0
		if folder := r.innerFolder(at); folder != "" { // the shell opens its files first
			inner.Dir, inner.Inputs, inner.Outputs = Resolve(r.Dir, folder), nil, nil
		}
		if program := packageName(inner.Args[0]); program != inner.Args[0] {
			inner.Args = slices.Concat([]string{program}, inner.Args[1:])
		}
		runs[0].Wraps = true
		return append(runs, withInner(inner, depth+1)...)
	}
	return runs
}

// packageName drops the registry and the version of "npm:prisma@6".
func packageName(word string) string {
	if version := strings.LastIndexByte(word, '@'); version > 0 && !strings.Contains(word[version:], "/") {
		word = word[:version]
	}
	return strings.TrimPrefix(word, "npm:")
}

// innerFolder returns where a wrapper's own flags, which end at argument end, send the program that it starts, or "".
func (r Run) innerFolder(end int) string {
	for _, row := range folderFlags {
		for i := 1; i < end && pattern.OneOf(r.Program(), row.programs); i++ {
			if flag, folder, isJoined := strings.Cut(r.Args[i], "="); pattern.OneOf(flag, row.flags) && isJoined {
				return folder
			} else if pattern.OneOf(flag, row.flags) {
				return r.Args[i+1]
			}
		}
	}
	return ""
}

var folderFlags = []struct{ programs, flags string }{
	{"env", "-C --chdir"}, {"sudo", "-D --chdir"}, {"pnpm yarn bun", "-C --dir --cwd"}, {"uv uvx", "--directory"},
}

// commandFlags are followed by a program and its arguments.
var commandFlags = []struct{ program, flags string }{{"find", "-exec -execdir"}, {"nix", "-c --command"}}

func (r Run) innerStart() int {
	program := r.Program()
	for _, row := range commandFlags {
		if program != row.program {
			continue
		}
		if at := slices.IndexFunc(r.Args, func(arg string) bool { return pattern.OneOf(arg, row.flags) }); at > 0 {
			return (at + 1) % len(r.Args)
		}
	}
	if program != "." {
		program = unversioned(program)
	}
	for _, w := range wrappers {
		if !pattern.OneOf(program, w.programs) {
			continue
		}
		if at := w.start(r.Args); at > 0 {
			return at
		}
	}
	return r.afterDashes()
}

// takeDataAfterDashes are the programs for which "--" comes before files, a script's arguments, or a command that runs elsewhere.
const takeDataAfterDashes = ": echo printf set cd ls cat head tail rm rmdir cp mv mkdir touch chmod chown grep rg sed git gh " +
	"npm pnpm yarn bun cargo go dotnet bazel ssh docker podman kubectl oc gcloud vagrant multipass lxc incus"

// afterDashes finds the command in "aws-vault exec dev -- npm install", which is how most wrappers take one.
func (r Run) afterDashes() int {
	at := slices.Index(r.Args, "--") + 1
	if at == 0 || at == len(r.Args) || strings.HasPrefix(r.Args[at], "-") || pattern.OneOf(r.Program(), takeDataAfterDashes) {
		return 0
	}
	return at
}

// script returns the command line that r is given to run, if it is given one.
func (r Run) script() (string, Dialect) {
	after := func(isFlag func(string) bool) []string {
		if at := slices.IndexFunc(r.Args[1:], isFlag); at >= 0 {
			return r.Args[at+2:]
		}
		return nil
	}
	oneOf := func(flags string) func(string) bool {
		return func(arg string) bool { return pattern.OneOf(pattern.Lower(arg), flags) }
	}
	switch program := r.Program(); {
	case program == "eval":
		return strings.Join(r.Args[1:], " "), POSIX
	case pattern.OneOf(program, "invoke-expression iex"):
		return strings.Join(slices.DeleteFunc(slices.Clone(r.Args[1:]), oneOf("-command")), " "), PowerShell
	case program == "start-process":
		return startedProcess(r.Parameters()), PowerShell
	case pattern.OneOf(program, "pwsh powershell"):
		return strings.Join(after(oneOf("-c -command")), " "), PowerShell
	case program == "nix-shell":
		if rest := after(oneOf("--run --command")); len(rest) > 0 {
			return rest[0], POSIX
		}
	case program == "cmd":
		return strings.Join(after(oneOf("/c /k //c")), " "), PowerShell
	case IsShell(program):
		if rest := after(isScriptFlag); len(rest) > 0 {
			return strings.ReplaceAll(rest[0], `\"`, `"`), POSIX
		} else if r.innerStart() == 0 {
			return r.heredoc, POSIX
		}
	}
	return "", r.Dialect
}

// isScriptFlag recognises -c, also in a cluster such as -lc.
func isScriptFlag(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
}

// startedProcess joins the program and the argument list of a Start-Process.
func startedProcess(given map[string][]string) string {
	if len(given["path"]) == 0 {
		return ""
	}
	line := "& '" + given["path"][0] + "' " + strings.Join(given["argumentlist"], " ")
	if folder := given["workingdirectory"]; len(folder) > 0 {
		return "cd '" + folder[0] + "'; " + line
	}
	return line
}
