package classify

// Class says what a kind of failure can teach.
type Class int

// The classes of failure.
const (
	Lesson Class = iota // a pitfall of this project or machine
	Own                 // the project's own code or tests, in the middle of a change
	Slip                // a generic mistake
	Noise               // a refusal, an interrupt or a probe
)

// grouping says what, besides the problem, makes two failures the same.
type grouping int

const (
	bySubject grouping = 1 << iota
	byHead
	byProgram
	byLine // the line that says what went wrong, flattened
)

// Trait is something that the learner must know about a problem.
type Trait int

// The traits of a problem.
const (
	// Answerable marks a usage, quoting, missing-command or environment error: its fix may go live unreviewed.
	Answerable Trait = 1 << iota
	// Machine marks a lesson about this machine's programs or shell.
	Machine
	// Portable marks a lesson about a program and not about one project's layout.
	Portable
	// Standing marks a rule that is still enforced after the command passes.
	Standing
)

// Problem is one kind of failure. Its wording is retro's own, with %s for the subject.
type Problem struct {
	ID       string
	Category string
	Class    Class
	group    grouping
	Traits   Trait
	En, Zh   string
}

// Is reports whether the problem has a trait.
func (p *Problem) Is(t Trait) bool { return p.Traits&t != 0 }

// ProblemByID returns the problem with that id, or the catch-all one.
func ProblemByID(id string) *Problem {
	for i := range problems {
		if problems[i].ID == id {
			return &problems[i]
		}
	}
	return &problems[0]
}

const (
	ofMachine = Answerable | Machine | Portable
	ofProgram = Answerable | Portable
)

var problems = []Problem{
	{"unknown", "other", Lesson, byProgram | byLine, 0, "an error that retro does not know", "retro 不认识的错误"},

	{"refused", "interrupted", Noise, 0, 0, "refused by the user", "被用户拒绝"},
	{"interrupted", "interrupted", Noise, 0, 0, "interrupted", "被中断"},
	{"cancelled", "interrupted", Noise, 0, 0, "cancelled with another call", "随其他调用一起取消"},
	{"needs-approval", "permission", Noise, 0, 0, "needs approval", "需要批准"},
	{"denied", "permission", Noise, 0, 0, "denied by a rule or hook", "被规则或钩子拒绝"},
	{"no-match", "other", Noise, 0, 0, "nothing matched", "没有匹配项"},
	{"probe", "other", Noise, byHead, 0, "a probe that said no", "探测未成功"},
	{"tool-fault", "other", Noise, byLine, 0, "the tool itself failed", "工具自身出错"},
	{"server-error", "network", Noise, bySubject, 0, "the server failed", "服务器出错"},

	{"path-missing", "not-found", Slip, 0, 0, "List a folder before using a path in it: guessed paths often fail here.", "使用路径前先列出目录：这里猜测的路径经常不存在。"},
	{"cannot-open", "not-found", Slip, 0, 0, "Create a folder before redirecting output into it.", "重定向输出前先创建目录。"},
	{"cd-missing", "not-found", Slip, 0, 0, "Check the current folder before a relative `cd`.", "使用相对路径 `cd` 前先确认当前目录。"},
	{"is-directory", "usage", Slip, 0, 0, "Read files, and list folders.", "文件用读取，目录用列出。"},
	{"too-large", "resource", Slip, 0, 0, "Read large files in parts.", "大文件请分段读取。"},
	{"edit-mismatch", "edit-conflict", Slip, 0, 0, "Read the exact lines again before editing: edit text often fails to match here.", "编辑前重新读取原文：这里的替换文本经常不匹配。"},
	{"edit-ambiguous", "edit-conflict", Slip, 0, 0, "Give an edit enough context to match once.", "编辑时提供足够的上下文，使其只匹配一处。"},
	{"edit-unread", "edit-conflict", Slip, 0, 0, "Read a file before editing or overwriting it.", "编辑或覆盖文件前先读取它。"},
	{"edit-stale", "edit-conflict", Slip, 0, 0, "Read a file again after a formatter or script has changed it.", "格式化或脚本改动文件后，请重新读取。"},
	{"edit-no-change", "edit-conflict", Slip, 0, 0, "Make sure that an edit changes something.", "确认编辑确实有改动。"},
	{"patch-malformed", "usage", Slip, 0, 0, "Start every line of a patch hunk with a space, `+` or `-`.", "补丁的每一行都要以空格、`+` 或 `-` 开头。"},
	{"tool-arguments", "usage", Slip, byProgram, 0, "Check a tool's parameters before calling it.", "调用工具前先核对参数。"},
	{"unbalanced", "usage", Slip, 0, Answerable, "Close every quote in a shell command.", "shell 命令中的引号要成对。"},
	{"bad-expression", "usage", Slip, byProgram, Answerable, "Check the syntax of regular expressions and filters.", "检查正则表达式和过滤器的语法。"},
	{"already-exists", "usage", Slip, byHead, 0, "Check whether something exists before creating it.", "创建前先确认是否已存在。"},
	{"nothing-staged", "vcs", Slip, 0, 0, "Stage changes before committing.", "提交前先暂存改动。"},
	{"dirty-tree", "vcs", Slip, 0, 0, "Commit your changes before switching or merging branches.", "切换或合并分支前先提交改动。"},
	{"bad-revision", "vcs", Slip, 0, 0, "Check that a branch, commit or path exists before giving it to git.", "把分支、提交或路径交给 git 前先确认其存在。"},

	{"compile", "build", Own, byLine, 0, "the code does not compile", "代码无法编译"},
	{"unused", "build", Own, bySubject, 0, "unused code", "存在未使用的代码"},
	{"test", "test", Own, bySubject, 0, "a test fails", "测试未通过"},
	{"tests", "test", Own, byHead | byLine, 0, "tests fail", "测试未通过"},
	{"exception", "other", Own, byLine, 0, "the program threw", "程序抛出异常"},
	{"conflict", "vcs", Own, 0, 0, "a merge conflict", "合并冲突"},

	{"missing-command", "missing-command", Lesson, bySubject, ofMachine, "%s is not available", "没有 %s 命令"},
	{"missing-helper", "missing-command", Lesson, bySubject, 0, "the host cannot start %s", "宿主无法启动 %s"},
	{"missing-task", "usage", Lesson, byProgram | bySubject, Answerable, "there is no task %s", "没有 %s 任务"},
	{"missing-module", "missing-dependency", Lesson, bySubject, Answerable, "%s cannot be found", "找不到 %s"},
	{"stale-dependencies", "missing-dependency", Lesson, byProgram, Answerable, "dependencies are out of date", "依赖未同步"},
	{"wrong-manager", "usage", Lesson, byProgram, Answerable, "the project uses another package manager", "项目使用的是另一个包管理器"},
	{"wrong-version", "missing-dependency", Lesson, byProgram, Answerable, "the toolchain's version does not fit", "工具链版本不符"},
	{"unresolved", "missing-dependency", Lesson, byProgram | byLine, 0, "a package cannot be resolved", "无法解析依赖包"},
	{"managed-python", "permission", Lesson, 0, Answerable, "the system's Python takes no packages; use the project's environment", "系统 Python 不允许装包，请使用项目环境"},
	{"wrong-folder", "usage", Lesson, byProgram, Answerable, "it was run outside its project folder", "未在项目目录中运行"},
	{"missing-script", "not-found", Lesson, byHead, Answerable, "the script is not in that folder", "该目录下没有这个脚本"},
	{"missing-variable", "other", Lesson, bySubject, Answerable, "%s is not set", "未设置 %s"},
	{"unknown-flag", "usage", Lesson, byHead | bySubject, ofProgram, "it has no flag %s", "不支持 %s 参数"},
	{"unknown-subcommand", "usage", Lesson, byProgram | bySubject, ofProgram, "it has no subcommand %s", "没有 %s 子命令"},
	{"unknown-skill", "not-found", Lesson, bySubject, 0, "no skill or agent is called %s", "没有名为 %s 的技能或代理"},
	{"usage", "usage", Lesson, byHead | byLine, ofProgram, "wrong arguments", "参数有误"},
	{"extra-operand", "usage", Lesson, byHead, ofProgram, "too many arguments", "参数过多"},
	{"glob-no-match", "usage", Lesson, 0, ofMachine, "the shell rejects a glob that matches nothing; quote it", "shell 不接受无匹配的通配符，请加引号"},
	{"shell-syntax", "usage", Lesson, bySubject, ofMachine, "this shell does not accept that syntax", "当前 shell 不支持该语法"},
	{"bsd-sed", "usage", Lesson, 0, ofMachine, "this is BSD sed, whose `-i` needs an argument: `sed -i ''`", "这里是 BSD sed，`-i` 需要参数：`sed -i ''`"},
	{"cmd-switch", "usage", Lesson, 0, ofMachine, "this is a POSIX shell, which takes cmd's `/x` switches for paths", "这里是 POSIX shell，会把 cmd 的 `/x` 开关当作路径"},
	{"powershell-and", "usage", Lesson, 0, ofMachine, "this PowerShell has no `&&` or `||`", "当前 PowerShell 不支持 `&&` 和 `||`"},
	{"powershell-dollar", "usage", Lesson, 0, ofMachine, "the outer shell expands `$` inside double quotes", "外层 shell 会展开双引号中的 `$`"},
	{"script-policy", "permission", Lesson, 0, ofMachine, "PowerShell does not run scripts here", "此处的 PowerShell 禁止运行脚本"},
	{"not-executable", "permission", Lesson, byHead, Answerable, "the file is not executable", "文件不可执行"},
	{"needs-terminal", "permission", Lesson, byProgram, ofMachine, "it needs a terminal", "需要交互式终端"},
	{"sudo-password", "permission", Lesson, 0, Machine, "no password can be typed here", "此处无法输入密码"},
	{"untrusted", "permission", Lesson, byProgram, 0, "the folder is not trusted yet", "目录尚未被信任"},
	{"permission", "permission", Lesson, byProgram | byLine, 0, "permission is denied", "没有权限"},
	{"sandbox", "sandbox", Lesson, byProgram, Answerable, "the sandbox blocks it", "被沙箱阻止"},
	{"offline", "network", Lesson, byProgram, 0, "the network cannot be reached", "无法访问网络"},
	{"refused-connection", "network", Lesson, byProgram | bySubject, 0, "the service is not running", "服务未运行"},
	{"tls", "network", Lesson, byProgram, 0, "the certificate is not accepted", "证书不被接受"},
	{"http-refused", "network", Lesson, byHead | bySubject, 0, "the server refuses the request", "服务器拒绝请求"},
	{"http-not-found", "not-found", Lesson, byHead | bySubject, 0, "a request for %s gets 404", "请求 %s 返回 404"},
	{"auth", "auth", Lesson, byProgram, 0, "it is not signed in", "未登录或凭据无效"},
	{"timeout", "timeout", Lesson, byHead, 0, "it runs past the time limit", "运行超时"},
	{"port-in-use", "resource", Lesson, byHead, 0, "its port is taken", "端口已被占用"},
	{"exhausted", "resource", Lesson, bySubject, Answerable, "it runs out of memory, disk or handles", "内存、磁盘或句柄不足"},
	{"locked", "resource", Lesson, byProgram, 0, "another process holds a lock", "锁被其他进程占用"},
	{"shell-broken", "resource", Lesson, 0, Machine, "the shell fails to start processes", "shell 无法启动进程"},
	{"encoding", "encoding", Lesson, byProgram, ofMachine, "text is not read or written as UTF-8", "文本未按 UTF-8 读写"},
	{"line-ends", "encoding", Lesson, 0, 0, "a script has CRLF line ends", "脚本使用了 CRLF 换行"},
	{"no-tests", "test", Lesson, byProgram, 0, "it selects no tests", "没有选中任何测试"},
	{"unformatted", "build", Lesson, 0, Standing, "code must be formatted first", "需要先格式化代码"},
	{"lint", "build", Lesson, bySubject, Standing, "the lint rule %s", "违反 lint 规则 %s"},
	{"commit-hook", "vcs", Lesson, 0, Standing, "a commit hook rejects or rewrites files", "提交钩子拒绝或改写了文件"},
	{"push-rejected", "vcs", Lesson, 0, 0, "the remote has newer commits", "远端有新的提交"},
	{"no-upstream", "vcs", Lesson, 0, 0, "the branch has no upstream yet", "分支还没有上游"},
	{"vcs", "vcs", Lesson, byHead | byLine, 0, "git refuses", "git 拒绝执行"},
	{"build", "build", Lesson, byHead | byLine, 0, "the build fails", "构建失败"},
}
