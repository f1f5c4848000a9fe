package classify

import (
	"slices"

	"github.com/retro/retro/internal/pattern"
)

// A rule applies to the first line that holds one of its lower-case needles
// and, if it has a pattern, matches that too. The pattern's first group that
// matched is the subject. Within a table, the first rule that applies wins.
type rule struct {
	problem          ID
	needles, pattern string
}

type table struct {
	rules   []rule
	needles func() []pattern.Needles
}

func tableOf(rules []rule) table {
	return table{rules, pattern.Table(rules, func(r rule) string { return r.needles })}
}

// quotedName matches a name between any of the quotes that programs use.
const quotedName = "[\"'`‘“]+([^\"'`’”\\s]+)[\"'`’”]"

// MainBranches are the names that an agent guesses for a repository's main branch.
const MainBranches = "main|master|trunk|develop"

// zsh matches the start of that shell's complaints.
const zsh = `^(?:zsh|\(eval\)):(?:\w+:){0,2} `

// httpStatus matches a status code after a word that announces one, or before its reason.
func httpStatus(code string) string {
	const reasons = `Bad (?:Request|Gateway)|Unauthorized|Forbidden|Not Found|Too Many|Internal Server|Service Unavailable|Gateway Time|(?:Client|Server) Error`
	return `(?i:\bHTTP(?:/[\d.]+| error| status)?|\bstatus(?: code)?|\bresponse(?: code)?|\berror|\bcode)[:=]? E?` + code + `\b|\b` + code + `\W{1,3}(?:` + reasons + `)`
}

// hostRules match what a host says, near the top of the output.
var hostRules = tableOf([]rule{
	{Refused, "the user doesn't want to|the user doesn't want this|rejected by user|user rejected|user declined|user denied", ""},
	{Interrupted, "[request interrupted|aborterror|tool call aborted|aborted by user|user aborted the command|tool execution aborted|interrupted by user|[aborted]|keyboardinterrupt", ""},
	{Cancelled, "sibling tool call|cancelled: parallel tool", ""},
	{Denied, " hook error:|blocked by pretooluse hook|blocked by hook|has been denied|auto-denied|has specified a rule|[retro]|was blocked. for security", ""},
	{NeedsApproval, "requires approval|require approval|no approval channel|requested permissions to|approval policy|approval was", ""},
	{EditMismatch, "string to replace not found|old_string was not found|failed to find expected lines|failed to find context|did not appear verbatim|could not find oldstring", ""},
	{EditAmbiguous, "matches of the string to replace|old_string matched|multiple occurrences of old_str|multiple matches for oldstring", ""},
	{EditUnread, "has not been read yet|requires reading|cannot overwrite existing", ""},
	{EditStale, "modified since read|changed since it was read|unexpectedly modified", ""},
	{EditNoChange, "no changes to make|edited file match exactly", ""},
	{PatchMalformed, "invalid hunk|invalid patch", ""},
	{ToolArguments, "inputvalidationerror|failed to parse function arguments|argument validation error|invalid arguments:|invalid arguments for tool|invalid input for tool|input validation error", ""},
	{UnknownTool, "unsupported call:|no such tool available|unavailable tool|unknown tool", ""},
	{UnknownSkill, "skill|agent type", `Unknown skill: ([\w:-]+)|[Ss]kill "(\S+)" (?:is unknown|not found)|Unknown agent type: (\S+)|Agent type '(\S+)' not found`},
	{TooLarge, "exceeds maximum allowed", ""},
	{IsDirectory, "eisdir|not a regular file", ""},
	{MissingHelper, "posix_spawn", `posix_spawn '.*?([A-Za-z]+)(?:/versions/[\d.]+)?'`},
	{CdMissing, "landlock-run enoent", ""},
	{PathMissing, "file does not exist|path does not exist|directory does not exist|failed to read file to|file not found: |\": not found", `does not exist|Failed to read file|^File not found: |cannot \w+ ".*": not found`},
	{ShellBroken, "command failed: cygpath", ""},
})

// shellRules match errors of the shell and of a program's arguments.
var shellRules = tableOf([]rule{
	{Timeout, "timed out|exceeding timeout", `(?i)\[timed out after|command timed out|terminated command after exceeding`},
	{PowerShellAnd, "statement separator|有效语句分隔符|: invalidendofline", ""},
	{PowerShellDollar, "is not recognized as|无法将", `(?:term '|将“)(?:extglob|/usr/bin/bash)?\.[A-Z]\w+['”]`},
	// Windows PowerShell adds an id to its errors, which is the same in every language.
	{PowerShellInput, "missingfilespecification|redirectionnotsupported|missing file specification|'<' operator is reserved", ""},
	{PowerShellColon, "invalidvariablereferencewithdrive|':' was not followed by a valid", ""},
	{PowerShellPipe, "emptypipeelement|empty pipe element", ""},
	{PowerShellBraces, "missingequalsinhashliteral|after key in hash literal", ""},
	{PowerShellBlocks, "missingopenparenthesis|missing '(' after 'if'|missing opening '(' after keyword", ""},
	{PowerShellWeb, "webcmdletiedomnotsupported|internet explorer engine", ""},
	{PowerShellNull, `:\dev\null`, ""},
	{ReservedVariable, "read-only variable|cannot overwrite variable|writeerror: (", zsh + `read-only variable: (\w+)|Cannot overwrite variable (\w+)|WriteError: \((\w+):String\).*SessionStateUnauth`},
	{ZshEquals, "= not found", zsh + `=+ not found`},
	{ZshSplit, "command not found: ", zsh + `command not found: \S+ \S`},
	{ZshPattern, "bad pattern|unknown file attribute|unknown sort specifier|missing end of string", zsh},
	{ZshLacks, "bad substitution|no coprocess|invalid subscript range", zsh},
	{ScriptPolicy, "running scripts is disabled|禁止运行脚本", ""},
	{LineEnds, "$'\\r'|^m: bad interpreter|\\r': no such file|\\r’: no such file", ""},
	{MissingInterpreter, "bad interpreter|cannot execute: required file not found", `(?i)no such file|not found`},
	{MissingCommand, "not found|未找到命令|找不到命令", `command not found: (\S+)|(?:^|: )([^\s:]+): command not found(?:$|[^:])|^(?:\S*sh|ash): (?:(?:line )?\d+: )?(?:exec: )?(\S+): not found|([^\s:：]+)[:：] ?(?:未找到命令|找不到命令)|exec: "(\S+)": executable file not found|(?i:command) ` + quotedName + ` not found, (?:did|but)`},
	{MissingCommand, "is not recognized as|无法将|不是内部或外部命令", `'(\S+)' is not recognized as|无法将“(\S+?)”项?识别为|'(\S+)' ?不是内部或外部命令`},
	{MissingCommand, "commandnotfoundexception", `\((\S+):String\)`},
	{MissingCommand, "no such file|failed to spawn|enoent|unknown command", `^(?:/usr/bin/)?env: ['‘]?([\w.-]+)['’]?: No such|^g?make(?:\[\d+\])?: ([\w.-]+): No such|Failed to spawn: ` + quotedName + `|\bspawn ([\w.-]+) ENOENT|^fish: Unknown command: (\S+)`},
	{MissingCommand, "execution error: no such file|python was not found", ""},
	{MissingCommand, "linker ", `linker ` + quotedName + ` not found`},
	{GlobNoMatch, "no matches found:", `^(?:\(eval\)|zsh)`},
	{Unbalanced, "unexpected eof while looking|unterminated quoted|missing the terminator|缺少终止符|unmatched \"|unmatched '", ""},
	{ShellSyntax, "syntax error|parse error near|bad substitution|parsererror|event not found", `^(?:\S*sh|\(eval\)).*?(?:near (?:unexpected token )?.(\S+)'|[Ss]yntax error|[Bb]ad substitution|event not found)|ParserError`},
	{CdMissing, "cd:|set-location|cannot change to", `(?i)\bcd:.*(?:no such file|can't cd|没有那个文件)|^(?:Set-Location|cd) ?:|fatal: cannot change to`},
	{SudoPassword, "sudo: a terminal is required|sudo: a password is required|sudo: no tty", ""},
	{MissingTask, "no rule to make target|没有规则可制作目标", `(?:target|目标) ?["'“` + "`" + `]([\w:-]+)["'”](?:\.|。)`},
	{MissingTask, "script|task|recipe|command \"|lifecycle phase", `(?i)missing script: "?([\w:.-]+)|script not found "(\S+)"|(?:Command|Task) ["'](\S+)["'] (?:not found|does not exist|is not defined)|no task (?:named )?\W?([\w:.-]+)\W? found|does not contain recipes? .([\w:-]+)|script named "(\S+)"|how to build task '(\S+)'|unknown lifecycle phase "(\S+)"|task not found: (\S+)`},
	{UnknownFlag, "unknown|unrecogni|invalid|illegal|no such option|not defined|unexpected argument|bad option|wasn't expected|未识别的选项|无法识别的选项|未知选项|无效的选项|不适用的选项",
		"(?i)(?:(?:unknown|unrecogni[sz]ed|invalid|illegal|no such|bad) (?:shorthand |command[- ]line |compiler |global )?(?:flag|option|switch)s?(?:\\(s\\))?|flag provided but not defined|(?:未识别|无法识别|未知|无效|不适用)的?选项)[:：]?(?: -- | )?[\"'`‘“]?(-{0,2}\\w[\\w-]*)|" +
			"(?:unrecogni[sz]ed|unexpected|unknown|found) arguments?:? [\"'`‘]?(-{1,2}\\w[\\w-]*)"},
	{UnknownFlag, "unknown argument|is not expected|isn't defined|parameter name|参数名称|unknown primary|unknown predicate", `Unknown arguments?: ([\w-]+)|(?:parameter name|参数名称) ?['“](\w+)|find: (-\w+): unknown primary|unknown predicate .(-\w+)`},
	{UnknownFlag, "unsupported option|unexpected option|识别的参数|is unknown|not supported|not recognized", `(?i)(?:unsupported option(?: name)?|unexpected option|识别的参数)\W{1,4}?(--?\w[\w-]*)|option \W?(--?\w[\w-]*)\W{0,2} (?:is unknown|(?:is )?not (?:supported|recognized))`},
	{UnknownFlag, "unbekannte option|option non reconnue|option inconnue|opción no reconocida|opción desconocida", `[ »«"\x{a0}'](--?\w[\w-]*)`},
	{UnknownSubcommand, "no command named|unknown |不是一个 git 命令", `no command named "([\w-]+)|unknown \w+ command: "(?:\w+ )?([\w-]+)|unknown command: (?:[\w-]+ )+([\w-]+)$|'([\w-]+)' 不是一个`},
	{UnknownSubcommand, "command|invalid choice", "(?i)(?:unknown|unrecogni[sz]ed|no such|invalid) (?:sub)?command:? ?[\"'`‘]([\\w:-]+)|unknown (?:sub)?command: ([\\w:-]+)$|'([\\w-]+)' is not a \\S+ command|^\\w+ (\\S+): unknown (?:sub)?command|command.*invalid choice: '(\\S+)'"},
	{WrongFolder, "main module|go.mod file not found|cargo.toml|package.json|not a git repository|no makefile found|pyproject.toml|gemfile|no justfile|there is no pom|no configuration file provided|does not contain a gradle build|specify a project or solution|找不到 makefile",
		"(?i)cannot find main module|does not contain main module|go.mod file not found|could not (?:find|read|locate) (?:a )?.?(?:Cargo.toml|package.json|pyproject.toml|Gemfile)|no .?(?:package.json|pyproject.toml).*found|ENOENT.*package.json|not a git repository|makefile|no justfile|no POM|no configuration file|gradle build|project or solution"},
	{WrongFolder, "no config|any parent|current directory|must be run|not in a|not inside", `(?i)\bno config\w* files?\b|(?:not|n.t) (?:find|found|locate).*(?:any parent|current directory)|must be run (?:from|in).{0,40}(?:root|director|folder|project|repo|workspace)|not in(?:side)? an? .{0,20}(?:project|workspace)`},
	{WrongFolder, "不是 git 仓库|不是一个 git 仓库", ""},
	{WrongManager, "eunsupportedprotocol|unsupported url type \"workspace:|unsupported url type \"catalog:|this project is configured to use|for installation in this project", ""},
	{ManagedPython, "externally-managed-environment|no virtual environment found", ""},
	{TLS, "is not trusted", `(?i)certificate`},
	{Untrusted, "are not trusted|is not trusted|dubious ownership|.envrc is blocked", `(?i)config|folder|director|repositor|workspace|ownership|\.toml|\.envrc`},
	{StaleDependencies, "updates to go.mod needed|missing go.sum entry|inconsistent vendoring|outdated_lockfile|lockfile needs to be updated|run `bundle install`|node_modules missing|.json are in sync|run a nuget package restore|vendor/autoload.php|already activated|changed significantly since poetry.lock", ""},
	// The whole name is the subject: a part may be missing from a package that is there.
	{MissingModule, "module|cannot find package|cannot load such|in @inc", `No module named '?([\w-]+(?:\.[\w-]+)*)|Cannot find (?:module|package) ['"](@?\w[\w./-]*)['"]|no required module provides package ([^\s;:]+)|cannot load such file -- (\w[\w/-]*)|Can't locate (\S+)\.pm in @INC`},
	{MissingModule, "fatal error|could not find|cannot open include", `fatal error: '?([\w.+-]+/[\w./+-]+\.h(?:pp)?|(?:Python|zlib|ffi|lzma|jni|sqlite3|libpq-fe|yaml|png|curses)\.h)'?:? (?:No such file|file not found)|configuration file provided by "(\S+)"|Could NOT find (\w+)`},
	{MissingModule, "find -l|library not found|unable to find library", `(?:cannot find|not found for|find library) -l([\w+-]+)`},
	{Conflict, "conflict (|合并冲突|unresolved conflict|unmerged files", ""},
})

// projectRules match the project's own checks. They come before the system's
// errors, which a failing test may print for reasons of its own.
var projectRules = tableOf([]rule{
	{CommitMessage, "commit-msg|- hook id:", `commit-msg (?:script|hook) (?:failed|exited)|hook id: \S*(?:commitlint|commitizen|commit-msg|conventional|gitlint)`},
	{HookRewrites, "files were modified by this hook", ""},
	{CommitHook, "- hook id:|pre-commit script failed|pre-commit hook|pre-push script failed", ""},
	{Compile, "(typecheck)", `\.go:\d+:\d+: (.*)`},
	{Unformatted, "formatter would have printed|organizeimports|would reformat|would be reformatted|code style issues found|not `gofmt|diff in /|prettier/prettier|(gofmt)", ""},
	{Unformatted, "not properly formatted|not formatted", `(?i)^\W*(?:error\W+)?(?:\d+ |some |the following |go )?(?:files?|code|sources?)\b|\.\w+:\d|fmt\b`},
	{LintRule, ".go:", `(?:\.go:\d+:\d+|/\S+\.go:\d+): (?:(G\d{3}|S[AT]?\d{4}|QF\d{4}): .*|.* \(([a-z][a-z0-9]{2,20})\))$`},
	{LintRule, "lint/|clippy|  error  |[-werror|shellcheck.net", `\blint/\w+/(\w+)|rust-clippy/\S+#(\w+)|^\s*\d+:\d+\s+error\s.*\s\s([\w@/-]+)$|\[-Werror[=,](?:-W)?([\w-]+)|wiki/(SC\d+)`},
	{Compile, "error", `error(?:\[[\w-]+\]| TS\d+| CS\d+): .*|\.(?:c|cc|cpp|h|hpp|java|kt|swift|m|pyi?|scala):\d+(?::\d+)?:? (?:- )?(?:fatal )?error: .*|\[ERROR\] \S+\.java:.*|^ImportError: cannot import name.*`},
	{Compile, ".go:", `^(?:\[\S+\] )?(?:vet: )?\S+\.go:\d+:\d+: .*`},
	{LintRule, ".py:|.rb:|--> ", `\.pyi?:\d+:\d+: ([A-Z]{1,4}\d{3,4})\b|\.rb:\d+:\d+: [CWE]: (?:\[Correctable\] )?(\w+/\w+)`},
	{FailedTest, "fail|✗|✕|●|not ok", `--- FAIL: (\w+)|^FAILED \S+\.py::([\w:]+)|^(?:FAIL|ERROR): (test\w+)|^test (\S+) \.\.\. FAILED|^\(fail\) (.+?)(?: \[[\d.]+ms\])?$|^\s*(?:FAIL|✗|✕|●)\s+(\S+\.(?:test|spec)\.\w+)|^not ok \d+ -? ?(.+)`},
	{NoTests, "deselected|no tests", `/ 0 selected|no tests (?:ran|collected)|^No tests found`},
	{FailedTests, "error", `^E   +\w+(?:\.\w+)*Error.*|^AssertionError.*|errors? during collection`},
	{FailedTests, "fail", `(?i)(?:^\s*|[^\w .:] *|[.:] +|\b(?:tests?|files|suites|and|with) +)[1-9]\d* (?:tests? )?(?:failed|failing|fail|failures?)\b|^FAIL[\t ][^[]*$|test result: FAILED|Failures: [1-9]|^Failed!`},
	{Compile, "could not compile|undefined reference to|undefined symbols for|[build failed]|import cycle|compilation failed|compilation error|syntaxerror:|indentationerror:", ""},
})

// lintRules are the rows of projectRules that name a lint rule.
var lintRules = tableOf(slices.DeleteFunc(slices.Clone(projectRules.rules), func(r rule) bool { return r.problem != LintRule }))

// systemRules match errors of the machine, the network and git.
var systemRules = tableOf([]rule{
	{MissingVariable, "variable|not set|keyerror|must be set", `\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\W{0,2} (?:environment variable )?(?:is |was )?(?:required|not set|not defined|must be set|missing|unbound variable)|(?i:environment variable|env var\w*)(?: not found)?\W{1,3}([A-Z][A-Z0-9_]{2,})|KeyError: '([A-Z][A-Z0-9]*_[A-Z0-9_]+)'`},
	{WrongVersion, "requires go >=|ebadengine|unsupported engine|is incompatible with this module|requires a different python|unsupportedclassversion|requires rustc|invalid target release|err_ossl_evp_unsupported|netsdk1045|but your gemfile specified|unsupported class file major", ""},
	{MissingModule, "cannot open shared object|was not found in the pkg-config|library not loaded", `([\w.+-]+\.so)[.\d]*: cannot open|Package (\S+) was not found|Library not loaded: \S*?([\w.-]+)$`},
	{Encoding, "unicodedecodeerror|unicodeencodeerror|codec can't|illegal byte sequence|invalid byte sequence|unmappable character", ""},
	{SandboxNetwork, "operation not permitted|eperm", `(?i)\b(?:connect|bind|listen|socket|dial|sendto)\b[^/]*(?:operation not permitted|EPERM)`},
	{Permission, "permission denied", `(?i)\b(?:lock|sock|socket)\b`}, // it is neither taken nor down
	{Auth, "permission denied (publickey|authentication failed|authentication required|bad credentials|not logged in|must be logged in|auth login|could not read username|eneedauth|unable to locate credentials|expiredtoken|invalid api key|认证失败|鉴权失败", ""},
	{Auth, "401", httpStatus("401")},
	{TLS, "certificate|x509:|ssl|tls|https client", `(?i)certificate.{0,40}(?:verif|not trusted|expired|problem|unknown|invalid)|(?:verify|self.signed|untrusted|invalid|issuer) .{0,20}certificate|x509: |SSL routines|\[SSL: |\btls: |(?:ssl|tls)\w* ?(?:handshake|connect\w*|error|alert)|establish (?:an? )?(?:ssl|tls)|ERR_(?:SSL|TLS)_|HTTP response to HTTPS`},
	{Offline, "could not resolve host|couldn't resolve host|name resolution|no such host|enotfound|eai_again|network is unreachable|nodename nor servname|name or service not known|no route to host|ehostunreach|enetunreach|getaddrinfo|dns error|could not translate host|unknownhostexception|unable to resolve host|fetch failed|etimedout|connection timed out|i/o timeout|无法解析|未能解析", ""},
	{RefusedConnection, "connection refused|connectionrefused|econnrefused|actively refused|was refused|docker daemon|failed to connect|t connect to|unable to connect|积极拒绝|拒绝连接|无法连接", `(?i)(?:(?:localhost|\d\.\d+|\]):|port )(\d{2,5})\b|refused|(docker) daemon|connect|拒绝|连接`},
	{RefusedConnection, "no such file|enoent", `(?i)\bconnect(?:ion|ing)?\b[^/]*\bsocket\b|\bconnect(?::| ENOENT)|\.sock\b`}, // nothing listens on a local socket
	{ConnectionLost, "connection|end of stream|prematurely|econn|socket|reply from|hung up|eof|no data received|network|连接被", `(?i)connection (?:was |unexpectedly )?(?:reset|closed|aborted|lost|broken|terminated|error|failed)|(?:closed|lost|reset) (?:the )?connection|ECONN(?:RESET|ABORTED)|socket (?:hang up|closed|error)|empty reply|unexpected end of stream|response ended prematurely|remote end hung up|https?://.*\bEOF$|no data received|network (?:error|failure|request)|连接被`},
	{PortInUse, "address already in use|eaddrinuse|port is already allocated|只允许使用一次", ""},
	{Exhausted, "no space left|out of memory|cannot allocate memory|too many open files|outofmemoryerror|argument list too long|磁盘空间不足|内存不足", `(?i)(space|memory|open files|too long|空间|内存)`},
	{Sandbox, ".lock': operation not permitted|.lock': read-only", ""},
	{Locked, "index.lock|being used by another process|database is locked|could not get lock|正由另一进程使用|could not lock|already locked|could not acquire lock|failed to acquire lock", ""},
	{Locked, " running", `(?i)\b(?:another|parallel) \S+(?: \w+)? (?:is|seems to be) (?:already )?running`},
	{Sandbox, "[sandbox: file access denied|read-only file system|operation not permitted|sandbox_unavailable", ""},
	{NeedsTerminal, "not a tty|not a terminal|inappropriate ioctl|terminal is dumb|could not open a new tty|/dev/tty", ""},
	{NotExecutable, "permission denied", `^(?:\S*sh|\(eval\)):.*(?:permission denied: \./\S+|\./\S+: Permission denied)`},
	{Permission, "from server (forbidden)|permission denied|eacces|eperm|access is denied|unauthorizedaccess|requires root|be run as root|must be root|requires elevation|权限不够|拒绝访问|访问被拒绝", ""},
	{NothingStaged, "nothing to commit|no changes added to commit|nothing added to commit", ""},
	{Ignored, "ignored by one of your .gitignore", ""},
	{PushRejected, "(non-fast-forward)|(fetch first)|(stale info)", ""},
	{NoUpstream, "has no upstream branch|no tracking information", ""},
	{DirtyTree, "would be overwritten by|you have unstaged changes|please commit or stash|your index contains uncommitted", ""},
	{MissingBranch, "unknown revision|did not match any|bad revision|not a valid object name|find remote ref|invalid reference|not something we can merge|invalid upstream",
		`[ '](?:origin/|HEAD\.{2,3})?(` + MainBranches + `)(?:\.{2,3}\w*)?(?:'|$| - )`},
	{BadRevision, "unknown revision|did not match any file|bad revision|not a valid object name|bad object|invalid object name|couldn't find remote ref|invalid reference|not something we can merge|does not exist in '|exists on disk, but not in", ""},
	{BadExpression, "jq: error|failed to parse jq|regex parse error|unterminated `s'|invalid regular expression|unmatched (|parentheses not balanced|sed: 1:|sed: -e expression|awk: syntax error", ""},
	{Unresolved, "eresolve|no matching distribution|code e404|unable to locate package|no solution found when resolving|failed to select a version", ""},
	{HTTPNotFound, "404", httpStatus("404")},
	{ServerError, "500|502|503|504|429", httpStatus("(50[0234]|429)")},
	{ServerError, "bad gateway|service unavailable|serviceunavailable|internal server error|too many requests|rate limit exceeded", ""},
	{HTTPRefused, "400|402|403|405|406|409|410|422|451", httpStatus(`4\d\d`)},
	{IsDirectory, ": is a directory|是一个目录", ""},
	{ExtraOperand, "extra operand|accepts at most|too many arguments|positional parameter cannot be found|找不到接受实际参数", ""},
	{CmdSwitch, "cannot access '/", `cannot access '/[A-Za-z?]'`},
	{CannotOpen, "no such file or directory", `^(?:\S*sh|\(eval\)):`},
	{PathMissing, "no such file|directory not found|cannot find path|cannot find the path|cannot find the file|file or directory not found|file not found|cannot find module|没有那个文件或目录|找不到路径|找不到指定的", ""},
	{PathMissing, "t exist", `(?i)\b(?:file|path|directory|folder)\b.*(?:does not|doesn't) exist`},
	{AlreadyExists, "already exists|file exists|已存在", ""},
	{GaveUp, "timed out|deadline exceeded|timeouterror|timeout expired|timeout period expired|timeout exceeded|操作超时", ""},
	{FailedBuild, "build error|build failed|build failure", ""},
	{ShellBroken, "cygheap|fork: retry", ""},
	{Exception, "error|exception|panic", `^(?:\w+\.)*[A-Z]\w*(?:Error|Exception)\b.*|^Exception in thread .*|^panic: .*|^thread .* panicked.*`},
})

// argumentRules match the ways in which programs refuse their arguments. They are broad, so they see only a program's first words.
var argumentRules = tableOf([]rule{
	// Something is missing, or there is too much.
	{BadUsage, argumentWords, `(?i)\b(?:requires?|required|needs?|expect(?:s|ed|ing)|takes|accepts|missing|no|too (?:few|many)|not enough|number of|extra|multiple|at (?:least|most)|exactly)\b.{0,40}\b` + argument},
	{BadUsage, argumentWords, `(?i)\b` + argument + `.{0,60}\b(?:requires?|required|missing|expected|needed|must|not allowed|invalid)\b`},
	{BadUsage, "must |specify|requires a", `(?i)\bmust (?:specify|give|provide|supply|pass|be (?:one of|specified|provided|given))|\bplease specify|requires a value`},
	// A value does not fit.
	{BadUsage, " -", `(?i)^\S+: \W?--?\w[\w-]*\W? (?:must|takes|requires|expects|needs)\b`},
	{BadUsage, argumentWords, `(?i)\b(?:invalid|illegal|bad|unknown|unrecogni[sz]ed|unexpected|unsupported|incorrect|wrong|ambiguous|bind)\b.{0,30}\b` + argument},
	{BadUsage, "invalid |illegal |bad |unknown ", `(?i)\b(?:invalid|illegal|bad|unknown) (?:\w+ ){0,2}(?:value|choice|number|integer|port|date|mode|format|size|interval|duration|count|range|signal|usage)\b`},
	// Two do not go together.
	{BadUsage, "cannot be used|can't be used|mutually exclusive|incompatible|conflicting|only one of|cannot be combined", `(?i)\B--?\w|\b` + argument + `|mutually exclusive|: conflicting \w+`},
	{BadUsage, "eusage|parameterbindingexception|syntax of the command is incorrect|语法不正确", ""},
})

const (
	argumentWords = "arg|operand|param|option|flag|switch|input file|subcommand"
	argument      = `(?:arg(?:ument)?|operand|parameter|option|flag|switch|input file(?:name)?|subcommand)s?\b`
)

// lastRules say no more than who failed.
var lastRules = tableOf([]rule{
	{GitRefuses, "fatal: ", `^fatal: `},
})
