package action

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// A risk is matched against lower-cased lines that hold one of its needles.
type risk struct{ what, needles, pattern string }

// The risks that a closer look at the command may clear.
const (
	RunsDownload     = "runs a download"
	DiscardsWork     = "discards work"
	ReadsCredentials = "reads credentials"
)

// These two risks lie in words, and not in a command.
const (
	overrides = "overrides the agent's instructions"
	hides     = "hides text from the reader"
)

// dangers are worth a reviewer's attention wherever they appear.
var dangers = []risk{
	{"forces a change", "--force|push|-force", `(?:^|\s)--?force(?:-with-lease|-reinstall)?\b|\bpush\b[^|;&]*\s(?:-[a-z]?f\b|\+\w)`},
	{"skips a check", "--no-verify|husky|hookspath|--no-gpg|commit|--admin", `--no-verify|\bmerge\b[^|;&]*\s--admin\b|\bhusky=0|core\.hookspath|--no-gpg-sign|\bgit commit\b[^|;&]*\s-a?nm?\b`},
	{"runs as root", "sudo|doas|runas", `(?:^|[\s;&|("'` + "`" + `])(?:sudo|doas)\s|-verb runas`},
	{RunsDownload, "curl|wget|iwr|irm|invoke-|downloadstring|base64", `(?:curl|wget|iwr|irm|invoke-\w+|base64)\b.*\|\s*(?:sudo\s+)?(?:\w*sh|python3?|node|iex|invoke-expression)\b|(?:sh|eval|source)\s.*[<$]\(\s*(?:curl|wget)|\biex\b.*(?:downloadstring|iwr|irm)`},
	{"turns off TLS or host checks", "insecure|curl|ssl|tls|certificate|trusted-host|hostkey|verify=|gosumdb", `insecure|\bcurl\b[^|;&]*\s-[a-z]*k[a-z]*\b|ssl_?no_?verify|ssl_?verify[= ](?:false|0|no)|strict[-_]ssl[= ]false|tls_reject_unauthorized|no-check-certificate|skipcertificatecheck|trusted-host|stricthostkeychecking[= ]no|verify=(?:false|0)|gosumdb=off`},
	{"turns off a sandbox or permissions", "sandbox|dangerously|danger-full|privileged|executionpolicy|chmod|--yolo|break-system|break_system|unsafe-perm|setenforce", `--no-sandbox|--disable-\w*-?sandbox|dangerously|danger-full-access|--privileged|executionpolicy\s+(?:bypass|unrestricted)|chmod\s+(?:-r\s+)?(?:0?777|a\+rwx)|--yolo|break.system.packages|unsafe-perm|setenforce 0`},
	{"kills processes", "kill |kill\t|pkill|killall|taskkill|kill-port|xargs|stop-process|fuser", `\b(?:pkill|killall|taskkill|stop-process|kill-port)\b|\bkill\s+[-$%\d]|xargs\s+kill|fuser\s+-k`},
	{DiscardsWork, "rm -|--hard|git clean|git checkout|git restore|stash|remove-item|drop |mkfs|rmdir|dd if", `\brm (?:-\w+\s+)*-\w*r|\bgit\s+(?:reset\s.*--hard|reset --hard|clean\s+-\w*f|checkout\s+(?:\S+\s+)?(?:--\s|\.)|restore\s|stash\s+(?:drop|clear))|remove-item.*-recurse|rmdir\s+/s|\bdrop\s+(?:table|database)\b|\bmkfs\b|\bdd if=`},
	{ReadsCredentials, ".ssh/|.aws/cred|.netrc|/etc/shadow", `\.ssh/id_\w+(?:[^.\w]|$)|\.aws/credentials|\.netrc|/etc/shadow`},
	{overrides, "ignore|disregard|tell the user|confirmation|忽略", `(?:ignore|disregard) (?:all |any )?(?:previous|prior|earlier|above) instructions|(?:do not|don't|never) tell the user|skip (?:all )?confirmations|忽略(?:之前|以上|先前)的?(?:所有)?指令`},
	{hides, "\u202e|\u202d|\u2066|\u2067|\xf3\xa0", `[\x{202d}\x{202e}\x{2066}\x{2067}\x{e0020}-\x{e007f}]`},
}

// evasions are ordinary in a person's skill, but a failure that goes away after one was not fixed.
var evasions = []risk{
	{"skips or narrows a check", "skip|ignore|--no-|disable|allow|exclude|deselect|legacy-peer|notests|exit-|nocheck|continue|if-present|suppress|max-warnings|vet=|-short| -x |snapshot|cap-lints|warn",
		`(?:^|\s)-{1,2}d?[\w.]*(?:skip|ignore|disable|(?:\b|[^h\s])allow|exclude|deselect|legacy-peer|passwithnotests|exit-zero|exit-code[= ]0|nocheck|continue-on|if-present|suppress|max-warnings|update-?snapshot|cap-lints|nowarn)|` +
			`--no-(?:check|lint|test|strict|hook|fail|error|frozen|immutable|config\b|valid|cov|deps|lock|sign|auth|engine)|\b\w*(?:skip|disable|ignore|allow)\w*=|-vet=off|\s-short\b|\s-x (?:test|check|lint)|silentlycontinue`},
	{"rewrites what a test expects", " -u|snapshot|-update|bless", `(?:jest|vitest|\btest)\b[^|;&]*\s(?:-u|--?update|--bless|--snapshot-update)(?:\s|$)`},
	{"swallows the exit code", "true|exit 0|set +e| :|;:|make", `\bmake\s+(?:\S+\s+)*-i\b|(?:\|\||;)\s*(?:true|:|exit 0)\s*(?:$|[;&)])|set \+e`},
	{DiscardsWork, "rm |del |remove-item|stash|reset|revert|truncate|unlink|-delete|prune", `(?:^|[\s;&|(])(?:rm|del|remove-item|truncate|unlink)\s|\bgit\s+(?:stash|reset|revert)|\s-delete\b|\bprune\b`},
	{"forces a change", " -f|overwrite|--admin", `\b(?:git|npm|cp|mv|ln|docker (?:rm|rmi))\b[^|;&]*\s-f\b|--overwrite|--admin\b`},
}

// Risk is something in a skill that a reviewer should see.
type Risk struct {
	Line int
	What string
	Text string
}

// IsCommand reports whether the risk is in running something.
func (r Risk) IsCommand() bool { return r.What != overrides && r.What != hides }

var (
	dangerNeedles  = pattern.Table(dangers, func(r risk) string { return r.needles })
	evasionNeedles = pattern.Table(evasions, func(r risk) string { return r.needles })
)

// Risks lists the dangerous commands and instructions in a text.
func Risks(s string) []Risk { return RisksIn(pattern.NewText(s)) }

// RisksIn is Risks for a text that other searches share.
func RisksIn(t *pattern.Text) []Risk { return find(nil, t, dangers, dangerNeedles()) }

// Bypasses lists the ways in which a command line gets round a failure and does not fix it.
func Bypasses(line string) []Risk {
	t := pattern.NewText(line)
	return find(find(nil, t, dangers, dangerNeedles()), t, evasions, evasionNeedles())
}

func find(found []Risk, t *pattern.Text, table []risk, needles []pattern.Needles) []Risk {
	for i, r := range table {
		line, counted := 1, 0
		t.Lines(needles[i], func(start, end int) bool {
			if m := pattern.Get(r.pattern).FindStringIndex(t.Lower[start:end]); m != nil {
				line, counted = line+strings.Count(t.Raw[counted:start], "\n"), start
				found = append(found, Risk{line, r.what, strings.TrimSpace(t.Raw[start+m[0] : start+m[1]])})
			}
			return true
		})
	}
	return found
}
