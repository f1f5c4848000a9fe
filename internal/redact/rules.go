package redact

// A rule runs on the lines that hold one of its needles. The pattern's first
// group that matched is the secret.
type rule struct {
	name    string
	needles string
	pattern string
	trust   trust
	worth   func(lowerLine string) bool // if set, a quick test that the line must pass first
}

// trust says how far a match alone shows that something is a secret.
type trust int

const (
	certain  trust = iota // the shape is a secret's
	likely                // the place is a secret's, but manuals put examples there
	personal              // removed from what is captured, allowed in what people write
	captured              // too broad for anything but a tool's call and output
)

const (
	// keyStart is the start of a word, also behind an underscore, an escape, a percent code or a colour.
	keyStart = `(?:\b|_|\\[nrt]|%[0-9A-Fa-f]{2}|\[[0-9;]*m)`

	// variableDefault is Terraform's.
	variableDefault = `(?im)^\s*variable +"\w*?` + secretName + `" *\{[^}]*?\bdefault *= *"([^"]+)"`

	chineseNames  = "密码|密钥|口令|令牌"
	secretNeedles = "pass|pw|otp|secret|token|key|credential|auth|cookie|sig=|signature|dsn|" + chineseNames
	secretName    = `(?:pass(?:word|wd|phrase|code)?|pwd|[_-](?:pw|otp)|secrets?|tokens?|(?:api|access|private|secret|account|license|signing|encryption|master|client|auth|app)[_. -]?key|[_-]key|credentials?|auth|dsn)(?:[_-]?(?:id|base|value|prod|dev|test|\d+)|(?-i:(?:_[A-Z0-9]+){1,2}))?`
	nounNeedles   = "passw|passphrase|token|secret|credential|api key|apikey|access key"
	secretNoun    = `\b(?:passw(?:or[dt]|d)|passphrase|token|secret|credential|(?:api|access) ?key)`
	value         = `(?:\\"((?:[^"\\]|\\[^"])+)\\"|"((?:[^"\\]|\\.)+)"|'([^']+)'|["']?([^\s"'&;,)}]+(?:[&;,)}][^\s"'&;,=)}]+(?:\s|$))?))`
)

var rules = []rule{
	{"API key", "sk-|sk_|rk_|pk_|whsec_", keyStart + `((?:sk-|[srp]k_(?:live|test)_|whsec_)[A-Za-z0-9_-]{16,})`, certain, nil},
	{"access token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|npm_|hf_|pypi-|dop_v1_|shpat_|gsk_|xai-|dckr_pat_|hvs.|lin_api_",
		`(gh[pousr]_[A-Za-z0-9]{36,})|` + keyStart + `((?:gh[pousr]_|npm_|hf_|dop_v1_|shpat_|gsk_|xai-|lin_api_)[A-Za-z0-9]{20,}|(?:github_pat_|glpat-|pypi-Ag|dckr_pat_|hvs\.)[\w-]{16,})`, certain, nil},
	{"Slack token", "xox|xapp-", keyStart + `((?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,})`, certain, nil},
	{"secret in an assignment", "?=|+=|env |arg ", `(?i)(?:` + secretName + `\s*[?+]=|^\s*(?:ENV|ARG) +\w*?` + secretName + ` )\s*` + value, likely, nil},
	{"secret as a default", "${", `(?i)(?:\$\{\w*` + secretName + `|` + secretName + `["']?\s*[:=]\s*["']?\$\{\w+)(?::?[-=]|:)["']?([^\s"'}$?+]+)["']?\}`, likely, nil},
	{"private key in base64", "ls0tls1crudjti", `(LS0tLS1CRUdJTi[\w+/]{0,16}?(?:UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW)[\w+/=]{20,})`, certain, nil},
	{"webhook", "hooks.slack.com|/api/webhooks/|/hook/", `(?:hooks\.slack\.com/\w+/|/api/webhooks/|/bot/v\d/hook/)([\w/-]{16,})`, likely, nil},
	{"cloud key", "akia|asia|aiza|ya29.|ltai|sg.", keyStart + `((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|LTAI[A-Za-z0-9]{12,}|SG\.[\w-]{16,}\.[\w-]{16,})`, certain, nil},
	{"age key", "age-secret-key-1", `(AGE-SECRET-KEY-1[0-9A-Z]{50,})`, certain, nil},
	{"JSON web token", "eyj", keyStart + `(eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*)`, certain, nil},
	{passwordInURL, "://", `://(?:[^\s/:@"']*:([^\s/"']+|\d*[^\s\d/"'][^\s"'@]*)|([\w-]{20,}))@`, likely, nil},
	{"password in a connection string", "@tcp(|@unix(|sqlplus|smbclient|/bot", `\w:([^\s"']+)@(?:tcp|unix)\(|\bsqlplus\b.*?\s\w+/([^\s@]+)|\bsmbclient\b.*?\s[^\s%]+%(\S+)|/bot\d+:([\w-]+)`, likely, nil},
	{"authorization header", "authorization|cookie", `(?i)\b(?:authorization\\?["']?\s*[:=]\s*\\?["']?(?:(?:bearer|basic|token|digest|bot|apikey)\s+)?([^\s"'\\]+)|cookie\\?["']?\s*:\s*\\?["']?([^"'\\]+))`, likely, nil},
	{"bearer token", "bearer ", `(?i)\bbearer +([\w.~+/=-]{12,})`, likely, nil},
	{"secret in an assignment", secretNeedles, `(?i)(?:` + secretName + `|[?&](?:key|sig|[\w-]*signature)|` + chineseNames + `)\\?["'\]]*\s*(?:=>|:=|[:=：])\s*` + value, likely, assigns},
	{"secret in a flag", secretNeedles, `(?i)(?:(?:^|\s)--?[\w-]*?|\bset\s+\S*?|\bsetx\s+\S*?)` + secretName + `\s+(?:-|` + value + `)`, likely, hasFlag},
	{"secret in markup", secretNeedles, `(?i)<[\w:-]*` + secretName + `>([^<]+)<|` + secretName + `\\?["']\s*,?\s*\\?["']?value\\?["']?\s*[:=]\s*` + value, likely, isMarkup},
	{"secret as an argument", "config |secrets set|secret set|vault login|auth |htpasswd|pdo", `(?i)(?:\b(?:config|secrets? set)\s(?:.*?\s)?["']?\S*` + secretName + `["']?|\bconfig\s+(?:http-basic\S*\s+\S+|pypi-token\S*)|\bbundle config\b.*?\s\S+\.\S+|\bsecret set\s.*?(?:-b|--body)|\bvault login|(?-i:\bAUTH)|\bhtpasswd\s+-\w*b\w*\s+(?:-\w+\s+)*\S+\s+\S+|\bPDO\S*\('[^']*', '[^']*',)\s+` + value, likely, nil},
	{"password", "password|securestring|identified by|provided:", `(?i)(?:\b(?:login \S+ password|with password|identified by|password is|(?:key|token) provided:)|ConvertTo-SecureString(?: -String)?)\s+` + value, likely, nil},
	{"password in a flag", "mysql|mariadb|sshpass|login|redis-cli|mongo|sqlcmd|zip", `(?:\b(?:mysql\w*|mariadb\S*)\b.*?\s-p|\b(?:sshpass|login|mongo\w*)\b.*?\s-p[\s=]*|\bredis-cli\b.*?\s-a\s+|\b(?:sqlcmd|(?:un)?zip)\b.*?\s-P\s*)` + value, likely, nil},
	{"password in a flag", "twine|nuget|ldap|7z|rar |curl|openssl", `(?:\bopenssl\b.*?\s-k\s+|\btwine\b.*?\s-p\s*|\bnuget\b.*?\s-[kp]\s+|\bldap\w+\b.*?\s-w\s*|\b(?:7z\w?|(?:un)?rar)\b.*?\s-p|\bcurl\b.*?\s(?:-b|--cookie)\s+)` + value, likely, nil},
	{"password in a call", "auth|login(|credential(", `(?i)(?:auth(?:\s*=\s*)?|login|credential)\(\s*["'][^"']*["']\s*,\s*["']([^"'\s]+)["']`, likely, nil},
	{"password in a flag", "curl|wget|http", `\s(?:-u|--user|--proxy-user|-a)[\s=]*["']?[^\s:"']*:([^\s"'/][^\s"']*)`, likely, nil},
	{"account id", "arn:|.dkr.ecr.|account", `(?i:account[_-]?id)\W{1,4}(\d{12})\b|\barn:[\w-]+:[\w-]*:[\w-]*:(\d{12})|\b(\d{12})\.dkr\.ecr\.`, personal, nil},
	{"e-mail address", "@", `(?:\bgit@[\w.-]+|([\w.%+-]+@[A-Za-z][A-Za-z0-9-]*(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,})|([\w.%+-]+@\d+\.(?:com|net|cn))\b)`, personal, namesDomain},
	{"secret that a message quotes", nounNeedles, `(?i)(?:unexpected token|` + secretNoun + `s?(?: is| was)?:? \(?(?:'[^']*', )?["'‘“]([^\s"'’”]{6,}))`, captured, nil},
	{"secret that a message names", nounNeedles, `(?i)` + secretNoun + ` ([^\s"']{6,}) (?:is|was|has) (?:not |been )?(?:in)?(?:valid|correct|expired|wrong|re[jv])|(?:invalid|wrong|incorrect|bad|expired|using) ` + secretNoun + ` ([^\s"']{6,})(?:$| for )`, captured, nil},
	{"secret in an assignment", "pw=", `(?i)\bpw=([^\s"',;)]+)`, captured, nil},
	{"secret that a message names", "密码|密钥|口令|令牌", `(?:密码|密钥|口令|令牌)[为是：: "'“]*([!-~]{6,})`, captured, nil},
	{"value that a validator refused", "input_value=", `input_value=(?:'(.+?)'|"(.+?)"|(.+?))(?:, input_type=|$)`, captured, nil},
	{"value that a validator refused", `'input':|"input":`, `["']loc["']:.*?["']input["']: ?` + value, captured, nil},
	{"passphrase", "password|passphrase", `(?i)^\s*\w*pass(?:word|phrase)\s*[:=] *([^\s"'=]+(?: [^\s"'=-][^\s"'=]*)+)$`, captured, nil},
	{"line of a password file", ":543|:643|:*:", `\S:(?:\d{4}|\*):[\w*-]+:[\w*-]+:([^\s"']+)`, captured, nil},
	{"line of a variables file", ".env", `\.env[\w.]*:(?: line)? ?\d+: (?:command not found: (\S+)|(\S+): (?:command )?not found)`, captured, nil},
}

// The kinds that a verdict must tell from the others.
const privateKeyKind, passwordInURL = "private key", "password in a URL"

const (
	privateKey  = `-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?s:.*?)(?:-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----|$)`
	namedValue  = `(?i)name: *["']?\w*` + secretName + `["']?\s*\n\s*value: *(.+)`
	placeholder = `(?i)^[$<{%\[(*.…?]|^-\$|example|sample|your|xxxx|placeholder|changeme|change[_-]me|dummy|redacted|\.\.\.|\(|^(?:process\.env|os\.environ|env|secrets|config|settings|self|this|var|req)\.`
)
