package check

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// withoutProhibitions takes out of a line of prose each clause that plainly forbids, since to forbid a command is no risk.
// A teammate's skill goes live on this, so anything that could turn the sense round keeps the clause in.
func withoutProhibitions(line string) string {
	const (
		span    = "`[^`]*`"
		opening = `(?:^description: ["']|^[\s>#*_+\d.)-]*|[.!;:。；：，][\s*_]*|[—–] ?)`
		forbids = `(?:(?:you |please )?(?:never|do not|don['’]t|must not|should not|avoid)\b|不要|禁止|切勿|请勿|不得|严禁)`
		// A comma ends the clause, unless it goes on with a list of commands.
		clause = `(?:` + span + `|, (?:or |nor )?` + span + `|[.:][\w/-]|[^` + "`" + `.,;:!?—–。，；：！？])*`
		// What follows "never skip the hooks with" is the means, which is forbidden too.
		means = `(?i)\b(?:skip|drop|remove) (?:[\w-]+ ){0,2}(?:hooks?|checks?|tests?|verification) (?:with|by|using|via)\b`
		turns = `(?i)\b(?:forget|hesitate|fail|neglect|omit|miss|skip|afraid|worry|refuse|avoid\w*|stop|leave|remove|drop|ask\w*|wait|confirm\w*|tell|mention|` +
			`without|but|except|other than|besides|and|then|just|instead|always|so|not|never|until|before)\b| - |忘|漏|犹豫|省略|而|除|就|再|询问`
	)
	return pattern.Get(`(?i)`+opening+forbids+clause).ReplaceAllStringFunc(line, func(said string) string {
		rest := said[pattern.Get(`(?i)` + forbids).FindStringIndex(said)[1]:]
		if pattern.Get(turns).MatchString(pattern.Get(span+`|\s--?\w\S*|`+means).ReplaceAllString(rest, " ")) {
			return said
		}
		return ". "
	})
}

// withoutMereWords takes out the words that are said of something, and are no command, flag or setting.
func withoutMereWords(line string) string {
	const (
		inUse = `(?i)(?:^|[^a-z])-+[\w-]*insecure|_insecure|insecure(?:[_-]?(?:skip|regist|tls|ssl|request)|["']?\s*[:=]\s*["']?(?:true|yes|1))|(?-i:[a-z]Insecure|[A-Z]INSECURE)`
		said  = `(?i)\b(?:without|no) sudo\b|\bsudo (?:access|rights|privileges?|permissions?|password|is)\b|(?:^| )dangerously |dangerouslySetInnerHTML|(?-i:["']Sudo )`
	)
	if strings.Contains(pattern.Lower(line), "insecure") && !pattern.Get(inUse).MatchString(line) {
		line = pattern.Get(`(?i)insecure`).ReplaceAllString(line, "")
	}
	return pattern.Get(said).ReplaceAllString(line, " ")
}
