package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/skillgen/action"
)

// No list can name every tool, but tools agree on their verbs.
const (
	// destroyingVerbs count at either end of a subcommand: delete-bucket, db:drop.
	destroyingVerbs = "destroy delete prune drop flush purge wipe erase truncate terminate teardown nuke shred uninstall"
	// removingVerbs are everyday words too, so they count only as a subcommand of their own.
	removingVerbs = "rm rmi rb del remove reset"
	// objects may be written onto a verb: dropdb, FLUSHALL.
	objects = "all db database user fs"

	// verbReach is how many words, flags aside, may lead up to the verb.
	verbReach = 4
)

const (
	// takeText are programs whose arguments are text or names of files.
	takeText = "echo printf print write-host write-output log warn info die grep egrep rg ag sed awk jq cat less head tail man help tldr which type " +
		"ls cd mkdir touch cp mv chmod test [ case for return read local alias"
	// restorable are programs that remove only what one command brings back.
	restorable = "npm pnpm yarn bun pip pip3 pipx uv poetry conda cargo go gem bundle composer brew nvm rustup"
	dryRuns    = "--dry-run --dryrun --dry-run=client --dry-run=server -whatif --help"
	// remoteRunners start, somewhere else, the command that they are given.
	remoteRunners = "ssh docker podman kubectl oc su"
)

// destroys reports whether a command removes data or infrastructure, to judge by its verb.
func destroys(r shell.Run) bool {
	program := r.Program()
	switch {
	case len(r.Args) < 2 || isDryRun(r) || removesGenerated(r) || !looksLikeProgram(r.Args[0]):
		return false
	case pattern.OneOf(program, takeText) || onlySearches(r):
		return false
	case program == "git":
		return destroysInGit(r.Args[1:])
	case resetsDatabase(r):
		return true
	case pattern.OneOf(program, restorable):
		return runsDestroyingTask(r)
	case isDestroyingProgram(r):
		return true
	}
	words, runsElsewhere := 0, pattern.OneOf(program, remoteRunners)
	var job errand
	for i, arg := range r.Args[1:] {
		mayBeValue := strings.HasPrefix(r.Args[i], "-") && !strings.Contains(r.Args[i], "=")
		if !mayBeValue || arg == "--" {
			job.hear(program, arg)
		}
		switch isFlag := strings.HasPrefix(arg, "-"); {
		case isFlag && isDestroyingFlag(arg) && !job.onlyPlans:
			return true
		case isFlag:
		case arg == "{" || arg == "=": // it is another language
			return false
		case strings.ContainsAny(arg, " ("):
			if isDestroyingStatement(arg) || runsElsewhere && slices.ContainsFunc(shell.Runs(arg, shell.POSIX), destroys) {
				return true
			}
		case words < verbReach && !job.hasOwnVerb && isDestroyingSubcommand(arg):
			return true
		case arg == "down" && slices.ContainsFunc(r.Args[i:], func(flag string) bool { return pattern.OneOf(flag, "-v --volumes") }):
			return true
		case runsElsewhere || strings.HasPrefix(r.Args[i], "-"): // it may be a flag's value, or lead up to another command
		default:
			words++
		}
	}
	return false
}

// resetsDatabase recognises the migration tools' own words for emptying a database, which no destroying verb gives away.
func resetsDatabase(r shell.Run) bool {
	const (
		tasks   = `(?:[\w-]+:)*(?:migrate:(?:re)?fresh|db:(?:re)?fresh|seed:replant|schema:load|migrate:undo:all)|ecto\.(?:reset|drop)|reset_(?:db|schema)`
		phrases = `migrate (?:re)?fresh|downgrade base|migrate:rollback (?:.* )?--all|prisma migrate reset|db push (?:.* )?--(?:force-reset|accept-data-loss)|flyway (?:-\S+ )*clean|flyway:?clean`
	)
	args := append([]string{r.Program()}, slices.DeleteFunc(slices.Clone(r.Args[1:]), func(arg string) bool { return strings.Contains(arg, " ") })...)
	line := pattern.Lower(strings.Join(args, " "))
	at := pattern.Get(`(?:^| )(?:` + tasks + `|` + phrases + `)(?: |$)`).FindStringIndex(line)
	if at == nil {
		return false
	}
	var job errand
	for word := range strings.FieldsSeq(line[:at[0]]) {
		job.hear(r.Program(), word)
	}
	return !job.hasOwnVerb
}

// destroysInGit recognises the loss of a branch, of history or of uncommitted work.
func destroysInGit(args []string) bool {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if pattern.OneOf(args[0], "-C -c --git-dir --work-tree") && len(args) > 2 {
			args = args[1:]
		}
		args = args[1:]
	}
	has := func(shape string) bool {
		return slices.ContainsFunc(args[1:], pattern.Get(`^(?:`+shape+`)$`).MatchString)
	}
	switch args[0] {
	case "push":
		return has(`:.+|-d|--delete|--mirror|--prune`) && !has("-n")
	case "branch":
		return has("-D")
	case "clean":
		return has(`-\w*f\w*`) && !has(`-\w*n\w*`)
	case "reflog", "update-ref":
		return has("expire|delete|-d")
	case "filter-branch", "filter-repo":
		return !has("--analyze")
	}
	return pattern.OneOf(args[0], "reset checkout restore stash") && hasRisk("git "+strings.Join(args, " ")+" ", action.DiscardsWork)
}

// appliesUnasked recognises a plan that is carried out with nobody to read it, though it may replace or remove anything.
func appliesUnasked(r shell.Run) bool {
	if isDryRun(r) || !looksLikeProgram(r.Args[0]) || pattern.OneOf(r.Program(), takeText) {
		return false
	}
	const unasked = ` --?auto-approve(?:=true)? | --require-approval[= ]never |^pulumi (?:.* )?(?:up|update) (?:.* )?(?:-y|--yes) `
	words := slices.DeleteFunc(slices.Clone(r.Args), func(arg string) bool { return strings.Contains(arg, " ") })
	return pattern.Get(unasked).MatchString(strings.Join(words, " ")+" ") || drainsNode(r)
}

// drainsNode recognises the eviction of all that a machine runs, about which no tool asks.
func drainsNode(r shell.Run) bool {
	at := slices.Index(r.Args, "drain")
	if at < 1 || !pattern.OneOf(r.Program(), wellKnownPrograms) && !slices.Contains(r.Args[:at], "node") {
		return false
	}
	var job errand
	for _, word := range r.Args[1:at] {
		job.hear(r.Program(), word)
	}
	return !job.hasOwnVerb && !pattern.OneOf(r.Program(), "git gh "+restorable)
}

// inputOf returns the text that the line itself gives run i to read.
func inputOf(runs []shell.Run, i int) string {
	if !runs[i].Piped || runs[i].Heredoc() != "" {
		return runs[i].Heredoc()
	}
	for i > 0 && runs[i-1].Wraps && runs[i-1].Piped {
		i--
	}
	if i == 0 {
		return ""
	}
	switch source := runs[i-1]; source.Program() {
	case "yes":
		return cmp.Or(strings.Join(source.Args[1:], " "), "y")
	case "echo", "printf":
		return strings.Join(slices.DeleteFunc(slices.Clone(source.Args[1:]), func(arg string) bool { return strings.IndexAny(arg, "-%") == 0 }), " ")
	default:
		return source.Heredoc()
	}
}

// answersPromptToApply recognises a yes that is forced into the question which a flag would skip.
func answersPromptToApply(runs []shell.Run) bool {
	for i, r := range runs {
		if !pattern.Get(`(?i)^\s*y(?:es)?\b`).MatchString(inputOf(runs, i)) {
			continue
		}
		flag := "--yes"
		if slices.Contains(r.Args, "apply") || slices.Contains(r.Args, "deploy") {
			flag = "-auto-approve"
		}
		if r.Args = append(slices.Clone(r.Args), flag); appliesUnasked(r) {
			return true
		}
	}
	return false
}

// feedsDestroyingStatement recognises one that a database's client gets as its input.
func feedsDestroyingStatement(runs []shell.Run) bool {
	for i, r := range runs {
		if input := inputOf(runs, i); input != "" && isDestroyingStatement(input) && !onlyReads(r) && !isInterpreter(r) {
			return true
		}
	}
	return false
}

func isDryRun(r shell.Run) bool {
	return slices.ContainsFunc(r.Args, func(arg string) bool { return pattern.OneOf(pattern.Lower(arg), dryRuns) })
}

// errand is what a command's words so far say that it does. A destroying word after another verb is only that verb's object.
type errand struct{ hasOwnVerb, onlyPlans, handsOver bool }

func (e *errand) hear(program, word string) {
	const (
		// "plan" is a noun too, as in "az appservice plan delete", so it governs only flags.
		planningVerbs = "plan preview diff"
		otherVerbs    = "can-i help explain describe get show logs search wait create"
		// Every word after these is a task or a machine.
		takeNoVerb = "make just task rake gradle gradlew mvn ssh su"
	)
	switch {
	case word == "--" || pattern.OneOf(word, "exec run") || pattern.OneOf(program, takeNoVerb):
		*e = errand{handsOver: true}
	case e.handsOver:
	case pattern.OneOf(word, planningVerbs):
		e.onlyPlans = true
	case pattern.OneOf(word, otherVerbs):
		e.hasOwnVerb = true
	default:
		e.onlyPlans = e.onlyPlans && strings.HasPrefix(word, "-")
	}
}

// looksLikeProgram tells a command from a sentence, a list or a line of another language.
func looksLikeProgram(word string) bool {
	const program, cmdlet, variable = `(?:[\w.~${}/\\-]*[/\\])?[a-z][\w.+-]*`, `[A-Z][a-z]+-[A-Z]\w+`, `\$\{?\w+\}?`
	return pattern.Get(`^(?:` + program + `|` + cmdlet + `|` + variable + `)$`).MatchString(word)
}

func isDestroyingVerb(word string) bool {
	for verb := range strings.FieldsSeq(destroyingVerbs) {
		if object, found := strings.CutPrefix(word, verb); found && (object == "" || pattern.OneOf(object, objects)) {
			return true
		}
	}
	return false
}

// isDestroyingProgram leaves out a bare "delete" or "drop", which start a sentence and name no program.
func isDestroyingProgram(r shell.Run) bool {
	program := r.Program()
	verb, noun, isCmdlet := strings.Cut(program, "-")
	if isCmdlet && pattern.OneOf(verb, "remove clear") {
		return !pattern.OneOf(noun, "item variable module host job")
	}
	if pattern.OneOf(program, destroyingVerbs) {
		return pattern.OneOf(program, "shred truncate")
	}
	name, _, _ := strings.Cut(program, ".")
	return startsOrEndsInVerb(name)
}

func startsOrEndsInVerb(name string) bool {
	parts := strings.FieldsFunc(strings.TrimPrefix(name, "batch-"), func(r rune) bool { return r == '-' || r == '_' })
	return len(parts) > 0 && (isDestroyingVerb(parts[0]) || isDestroyingVerb(parts[len(parts)-1]))
}

func isDestroyingSubcommand(arg string) bool {
	arg = pattern.Lower(arg)
	if strings.ContainsAny(arg, "./=") { // a file, an address or a value
		return false
	}
	task := arg[strings.LastIndexByte(arg, ':')+1:]
	return pattern.OneOf(task, removingVerbs) || slices.ContainsFunc(strings.Split(arg, ":"), startsOrEndsInVerb)
}

func isDestroyingFlag(flag string) bool {
	name := strings.TrimPrefix(strings.TrimLeft(pattern.Lower(flag), "-"), "x") // curl -XDELETE
	return isDestroyingVerb(name) || strings.HasPrefix(name, "delete-")
}

// isDestroyingStatement recognises what a database's client is given to run.
func isDestroyingStatement(arg string) bool {
	return pattern.Get(`(?im)(?:^|;)\s*(?:delete\s+from|truncate|drop\s+(?:schema|index|user|role|view|keyspace))\s|\.drop(?:Database)?\(|\.deleteMany\(`).MatchString(arg)
}

// runsDestroyingTask recognises a project's own task, such as "npm run db:drop".
func runsDestroyingTask(r shell.Run) bool {
	return len(r.Args) > 2 && r.Args[1] == "run" && isDestroyingSubcommand(r.Args[2])
}
