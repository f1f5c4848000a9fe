package trigger

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file tells a flag's value from a subcommand, as in "git -C app push".

const (
	// wordFlagPrograms write whole words after one dash.
	wordFlagPrograms = eitherDashPrograms + " find java javac mvn mvnw ffmpeg xcodebuild gcc g++ clang swift pwsh powershell"
	// eitherDashPrograms take those after two as well.
	eitherDashPrograms = "go gofmt terraform terragrunt tofu packer vault consul nomad openssl"
	// shortHelpPrograms mean --help by a closing -h.
	shortHelpPrograms = "git gh npm pnpm yarn bun pip pip3 uv cargo go kubectl helm terraform tofu make mvn gradle pytest"
	slashFlagPrograms = "taskkill tasklist robocopy xcopy reg sc schtasks icacls findstr msbuild shutdown cmd"
	// slashedNamePrograms have a slash in the names of branches, images, resources or packages.
	slashedNamePrograms = "git gh glab docker podman kubectl oc helm npm pnpm yarn composer brew"
	// taskPrograms take any number of tasks, in any order.
	taskPrograms = "make gmake gradle gradlew mvn mvnw rake"

	postgresClients = "psql pg_dump pg_restore createdb dropdb"
	mysqlClients    = "mysql mysqldump mysqladmin mariadb"
	databaseClients = postgresClients + " " + mysqlClients + " redis-cli mongosh mongo mongodump mongorestore"

	bareFlags  = "-- -q -v -vv -y --quiet --silent --verbose --debug --yes --global --force --dry-run --offline --locked --frozen --recursive --all --json --help --version"
	valueFlags = "--prefix --dir --cwd --directory --project --filter --manifest-path --config --file --namespace --context --profile --region --message --grep"
)

// programFlags adds what holds for some programs only.
var programFlags = []struct{ programs, bare, value string }{
	{"git", "-p -P --paginate --bare --literal-pathspecs -f -u -a -d -D --hard --soft --force-with-lease --set-upstream", "-C -c -m --git-dir --work-tree"},
	{"npm", "-g -s -D --workspaces --if-present", "-w -C --workspace"},
	{"pnpm yarn bun", "-g -s -r -w -D --parallel --if-present", "-C -F"},
	{"docker podman docker-compose", "-D -d", "-f -p -H -c --host --env-file --project-name"},
	{"kubectl helm oc", "-A", "-n -l -o --kubeconfig --kube-context"},
	{"make gmake", "-s -k -B", "-C -f -I -o -W --makefile --include-dir"},
	{"mvn mvnw", "", "-pl -rf -P -D -f -s -gs -t -T -l --projects --resume-from --activate-profiles --define --settings --threads --log-file"},
	{"gradle gradlew", "", "-x -p -b -c -g -I --exclude-task --project-dir --build-file --init-script --tests"},
	{"rake", "", "-C -f -I -r --rakefile"},
	{"go", "", "-C"},
	{"gh glab", "", "-R --repo"},
	{"systemctl", "--user --now", ""},
}

// joinedValues has the one-letter flags that take the rest of their argument as a value.
var joinedValues = []struct{ programs, subcommand, letters string }{
	{"git", "commit", "umcCSFt"},
	{"git", "status", "u"},
	{"git", "push", "o"},
	{"git", "clean", "e"},
	{"git", "log", "SG"},
	{"git", "checkout", "bB"},
	{"make gmake", "", "CfIjoW"},
	{"kubectl helm oc", "", "nlo"},
	{"sed gsed", "", "ief"},
	{"perl", "", "ieEIM"},
	{"pytest", "", "kmrp"},
	{"curl", "", "XHdou"},
	{mysqlClients, "", "uphe"},
	{postgresClients, "", "hpUd"},
}

func (c *command) joinsValue(letter string) bool {
	for _, row := range joinedValues {
		if strings.Contains(row.letters, letter) && pattern.OneOf(c.program, row.programs) && (row.subcommand == "" || c.leadsWith([]string{row.subcommand})) {
			return true
		}
	}
	return false
}

// role is what an argument is to the command.
type role int

const (
	operand      role = iota
	noOperand         // a flag, or its value
	maybeOperand      // a pattern may name it or pass over it
)

func (c *command) roleOf(i int) role {
	arg, before := c.Args[i], c.Args[i-1]
	isToolchain := i == 1 && strings.HasPrefix(arg, "+") // cargo +nightly
	followsFlag := i > 1 && c.isFlag(before) && !strings.Contains(before, "=")
	switch {
	case followsFlag && c.namesNewBranch(i-1):
		return operand
	case c.isFlag(arg), followsFlag && c.takesValue(before):
		return noOperand
	case isToolchain, pattern.OneOf(c.program, taskPrograms), followsFlag && !c.standsAlone(before):
		return maybeOperand
	}
	return operand
}

// namesNewBranch reports whether flag i makes its value what the command is about, as in "git checkout -b topic main".
func (c *command) namesNewBranch(i int) bool {
	return c.program == "git" && i > 0 && pattern.OneOf(c.Args[i], "-b -B -c -C --orphan --create") &&
		slices.ContainsFunc(c.Args[:i], func(arg string) bool { return pattern.OneOf(arg, "checkout switch") })
}

func (c *command) hasOneOf(flags string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return pattern.OneOf(arg, flags) })
}

func (c *command) takesValue(flag string) bool {
	_, value := c.ownFlags()
	return pattern.OneOf(flag, valueFlags) || pattern.OneOf(flag, value)
}

// namesConnection knows more flags with a value. They are kept from takesValue, so that "psql production" fits "psql -d production".
func (c *command) namesConnection(flag string) bool {
	return pattern.OneOf(c.program, databaseClients) && pattern.OneOf(flag, "-h -U -u -d -D --host --port --user --username --dbname --database")
}

func (c *command) standsAlone(flag string) bool {
	bare, _ := c.ownFlags()
	return strings.HasPrefix(flag, "--no-") || pattern.OneOf(flag, bareFlags) || pattern.OneOf(flag, bare) || slices.Contains(c.takenAsBare, flag)
}

func (c *command) ownFlags() (bare, value string) {
	for _, row := range programFlags {
		if pattern.OneOf(c.program, row.programs) {
			return row.bare, row.value
		}
	}
	return "", ""
}

// folderFlags move a program to another folder.
var folderFlags = []struct{ programs, flags string }{
	{"git make gmake go ninja cargo", "-C --directory"},
	{"gradle gradlew", "-p --project-dir"},
	{"patch", "-d --directory"},
	{"npm pnpm yarn bun", "-C --prefix --dir --cwd"},
	{"uv poetry", "-C --directory --project"},
}

// givenFolder returns the folder in which a flag tells the command to work, as in "git -C app push", or "".
func (c *command) givenFolder() string {
	for _, row := range folderFlags {
		if !pattern.OneOf(c.program, row.programs) {
			continue
		}
		for i := 1; i < len(c.Args) && c.Args[i] != "--"; i++ {
			flag, folder, isJoined := strings.Cut(c.Args[i], "=")
			switch isFolderFlag := pattern.OneOf(flag, row.flags); {
			case isFolderFlag && isJoined:
				return folder
			case isFolderFlag && i+1 < len(c.Args):
				return c.Args[i+1]
			case c.program == "git" && c.roleOf(i) == operand: // its subcommands have a -C of their own
				return ""
			}
		}
	}
	return ""
}
