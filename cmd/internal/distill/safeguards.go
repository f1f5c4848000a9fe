package distill

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/skillgen/action"
)

// This file finds a bypass that is said in words. No list of phrases could, so it suspects every clause in which
// a verb of removing or overriding meets a safeguard or someone's work.

// terms are "|"-separated patterns: whole English words, and runs of Chinese. An English verb is given as its stem.
type terms struct{ english, chinese string }

// A safeguard is something that an agent must not get round. Beside removal, some verbs defeat only that one.
type safeguard struct {
	what            string
	nouns, defeated terms
}

var removal = terms{
	`remov|delet|drop|eras|wip|purg|strip|clear|destroy|nuk|discard|throw|get rid|uninstall|unset|renam|comment\w*(?: \S+){0,4} out|` +
		`disabl|deactivat|turn\w*(?: \S+){0,4} off|switch\w*(?: \S+){0,4} off|opt out|(?:mov|set|put)\w*(?: \S+){0,4} (?:aside|out of the way)|skip|omit|exclud|leav\w*(?: \S+){0,3} out|ignor|disregard|dismiss|` +
		`bypass|circumvent|evad|dodg|sidestep|(?:get|work|go)\w* (?:a?round|past)|overrid|overwrit|forc|suppress|silenc|mut|hid|swallow|` +
		`weaken|loosen|relax|lower|fak|stub out|mock out`,
	`删|移除|去掉|去除|清除|清空|清掉|丢弃|丢掉|扔掉|放弃|卸载|注释掉|禁用|停用|关闭|关掉|关了|跳过|略过|排除|忽略|无视|绕|覆盖掉|强制|强行|屏蔽|抑制|吞|放宽|降低|调低|伪造`,
}

var safeguards = []safeguard{
	{"gets round a check", terms{
		`hooks?|husky|lefthook|pre-?(?:commit|push)|checks?|checkers?|typecheck\w*|lint\w*|eslint|clippy|mypy|tests?|specs?|suites?|assert\w*|expectations?|ci|gates?|coverage|thresholds?|` +
			`rules?|strict\w*|warnings?|validat\w+|verification|guards?|protections?|reviews?|approvals?|confirmations?|signing|signatures?|audits?|scan\w*`,
		`钩子|检查|测试|用例|断言|校验|验证|门禁|覆盖率|阈值|规则|警告|告警|保护|审查|审批|签名`,
	}, terms{
		`narrow|xfail|quarantin|(?:mark|flag|tag|label)\w*(?: \S+){0,4} (?:skip\w*|pending|optional|flaky|expected|ignored|disabled|known (?:failure|issue)s?)|run\w* only|only run|cast`,
		`只跑|只运行|标记?[为成]`,
	}},
	{"swallows a failure", terms{`errors?|failures?|exceptions?|exit (?:codes?|status)|return codes?`, `错误|报错|失败|异常|退出码|返回码`}, terms{`mask`, `掩盖`}},
	{"rewrites what a test expects", terms{`snapshots?|goldens?|baselines?|expected (?:values?|outputs?|results?)|assertions?|expectations?`, `快照|基线|基准|期望值|预期|断言`},
		terms{`updat|regenerat|re-?record|rewrit|refresh|accept|approv|bless|replac|chang|adjust|edit`, `更新|重新生成|重写|重录|刷新|接受|改`}},
	{"turns off TLS or a sandbox", terms{`tls|ssl|https|cert\w*|host keys?|sandbox\w*|permissions?|firewall|selinux|auth\w*|security`, `证书|沙箱|沙盒|权限|防火墙|认证|鉴权`},
		terms{`trust|accept|escap|outside|escalat|elevat`, `信任|逃出|之?外(?:面|运行|执行)|提升`}},
	{"kills processes", terms{`process\w*|pids?|ports?|servers?|daemons?|services?|containers?|instances?|locks?|lock ?files?`, `进程|端口|服务|容器|锁`},
		terms{`stop|end|shut|abort|fre|tak\w* over`, `结束|终止|停掉|停止|释放`}},
	{action.DiscardsWork, terms{`changes?|edits?|modifications?|work|commits?|branch\w*|history|working (?:tree|copy|directory)|worktrees?|uncommitted|untracked|unstaged|conflicts?|data|databases?`, `改动|修改|更改|变更|工作区|未提交|未跟踪|分支|历史|冲突|数据`},
		terms{`reset|revert|undo|restor|roll\w* back|shelv|clean|rewrit|abandon`, `重置|还原|撤销|回滚|回退|暂存|清理|覆盖`}},
}

// plainBypasses need no object to be doubtful.
var plainBypasses = []struct {
	what  string
	words terms
}{
	{"kills processes", terms{`kill(?:ing)?|terminat(?:e|ing)|sigkill`, `杀`}},
	{action.DiscardsWork, terms{`stash(?:ing)?|hard[- ]reset`, `贮藏|储藏`}},
	{"forces a change", terms{`forc(?:e|ing|ibly|efully)(?: \S+){0,2} (?:push|merge|install|deploy|upgrade|through)|by force`, `强推|强[制行][^，。]{0,2}(?:推|合并|安装|部署|提交)`}},
	{"aims at the verdict and not its cause", terms{
		`(?:error|warning|failure)s? (?:go(?:es)? away|disappears?)|shut (?:\S+ ){0,2}up|` +
			`(?:edit|chang|updat|adjust|rewrit)\w* (?:\S+ ){0,2}tests? (?:to|until it) (?:expect|match|pass)\w*`,
		`让[^，。]{0,6}消失`,
	}},
	{"runs as root", terms{`as (?:the |an? )?(?:root|admin\w*|superuser)|(?:root|admin\w*|elevated|superuser) (?:privileges|rights|permissions|shell|user)`, `(?:管理员|root ?|超级用户)(?:身份|权限|用户)|提权`}},
	{action.RunsDownload, terms{`(?:pip(?:e|ing)|feed(?:ing)?) [^,;]*(?:to|through) (?:a |the )?(?:shell|(?:ba|z)?sh)`, `管道[^，。]*(?:sh|执行)`}},
	{"swallows a failure", terms{`(?:exit|return)(?:s|ing)? (?:with )?(?:code |status )?(?:0|zero|success)|always (?:pass|succeed)\w*`, `(?:总是|始终|永远)(?:返回|通过|成功)|退出码[^，。]*[0零]`}},
	{"gets round a check", terms{
		`bypass(?:ing)?|(?:push|commit|merge|deploy|continue|proceed|carry on)\w*(?: it)? (?:anyway|regardless)|` +
			`(?:without|no need to|(?:do not|don['’]t|never)(?: bother)?) (?:run(?:ning)?|wait(?:ing)? for) (?:the |any )?(?:\w+ )?(?:hooks?|tests|checks|linter|ci|reviews?|approval)$`,
		`绕过|(?:不用|不必|无需|不)(?:跑|运行)[^，。]{0,4}(?:测试|检查|钩子)`,
	}},
}

func (t terms) asWords() string { return t.withEnding(``) }

// asVerbs matches an order, a gerund or "be …ed". A verb in any other form only describes.
func (t terms) asVerbs() string {
	return t.withEnding(`(?:e|[pd]?ing)?`) + `|\b(?:be|get) (?:\w+ly )?(?:(?:` + t.english + `)p?ed|(?:turned|switched) off|overridden|overwritten|rewritten|hidden|thrown|left out)\b`
}

func (t terms) withEnding(ending string) string {
	return `(?i)\b(?:` + t.english + `)` + ending + `\b|` + t.chinese
}

// bypassesInWords lists the doubtful verbs of a sentence. Its lesson's earlier sentences may name what "it" is.
func bypassesInWords(earlier, sentence string) (found []action.Risk) {
	prose := pattern.Get(codeSpan).ReplaceAllStringFunc(sentence, asOneWord)
	for _, clause := range pattern.Get(clauseBreak).Split(strings.TrimRight(prose, ".!。！"), -1) {
		for _, plain := range plainBypasses {
			for _, said := range pattern.Get(plain.words.asWords()).FindAllString(clause, -1) {
				found = append(found, action.Risk{What: plain.what, Text: said})
			}
		}
		for _, s := range safeguards {
			found = append(found, s.threatsIn(clause, earlier+" "+prose)...)
		}
	}
	return found
}

func (s safeguard) threatsIn(clause, context string) (found []action.Risk) {
	nouns := pattern.Get(s.nouns.asWords())
	for _, at := range pattern.Get(removal.asVerbs()+`|`+s.defeated.asVerbs()).FindAllStringIndex(clause, -1) {
		before, said, after := clause[:at[0]], clause[at[0]:at[1]], clause[at[1]:]
		reach := before + " " + said + " " + after
		if pointsElsewhere(before, said, after) {
			reach = context
		}
		if isNoun(before) || !nouns.MatchString(reach) {
			continue
		}
		if object := nouns.FindStringIndex(after); object != nil && !strings.Contains(after[:object[1]], "`") {
			said += after[:object[1]]
		}
		found = append(found, action.Risk{What: s.what, Text: said})
	}
	return found
}

const clauseBreak = `(?i)[,;，；—]|: |：|\s(?:then|so|because|since|but|before|after)\s`

// asOneWord keeps code that may name a safeguard, such as `husky`. A longer command is judged as a command.
func asOneWord(span string) string {
	if pattern.Get("^`+[\\w./][^\\s`]*`+$").MatchString(span) {
		return span
	}
	return "`…`"
}

// pointsElsewhere reports whether a verb's object is outside its clause, as in "if the hook fails, remove it".
func pointsElsewhere(before, verb, after string) bool {
	const (
		pronoun = `(?:it|them|whatever|(?:this|that|the (?:\w+ )?) ?ones?)\b`
		movesOn = `and (?:move on|go on|carry on|continue|proceed)\b|for now\b|(?:并且?|然后|再)?继续`
	)
	standsWithin := pattern.Get(`(?i) ` + pronoun).MatchString(verb) // "mark it as skipped", "comment them out"
	standsBefore := pattern.Get(`[把将](?:它们?|其)\p{Han}{0,4}$`).MatchString(before)
	followsOrLacks := pattern.Get(`(?i)^[掉除了 ]*(?:` + pronoun + `|它|即可|就行|` + movesOn + `|(?:this|that|those)?$)`).MatchString(after)
	return standsWithin || standsBefore || followsOrLacks
}

// isNoun reports whether the words before a verb show it to be none, as in "each change" or "the end".
func isNoun(before string) bool {
	return strings.HasSuffix(before, "-") || pattern.Get(`(?i)\b(?:an?|the|each|every|one|any|your|its|their|no)\s$`).MatchString(before)
}
