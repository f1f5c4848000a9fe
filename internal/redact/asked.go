package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// MayGiveSecret reports whether a prompt may be a secret, typed because of the reply before it.
// A reply that only mentions one, as in "I changed the login page", must be followed by a lone word that no language has.
func MayGiveSecret(reply, prompt string) bool {
	if !SpeaksOfSecret(reply) {
		return false
	}
	isLoneCode := pattern.Get(`^[!-~]*[0-9@#$%^&*+=][!-~]*$`).MatchString(strings.TrimSpace(prompt))
	return isLoneCode || wantsSecret(reply)
}

// wantsSecret reports whether one sentence both names a secret and calls for it, or a later one asks to be given something.
func wantsSecret(reply string) bool {
	const (
		sentence   = `(?:[^.!?。！？\n]|\.\S)+[.!?。！？]*`
		asksToGive = `(?i)(?:^\W*|\b(?:please|you|just|and|or) )(?:provide|enter|paste|send|share|supply|give|tell|type|reply)\b|\bwhat(?: is|['’]s| are) (?:it|they|yours)\b|` +
			`\b(?:I|we)(?:['’]ll| will)? need (?:it|one|them|yours)\b|\b(?:do you (?:have|know)|(?:can|may|could) I (?:have|get))\b|提供|输入|粘贴|告诉我|[发给]我|是多少|是什么`
	)
	isNamed := false
	return slices.ContainsFunc(pattern.Get(sentence).FindAllString(withoutNamesakes(reply), -1), func(said string) bool {
		namesIt := SpeaksOfSecret(said)
		isNamed = isNamed || namesIt
		return namesIt && callsForIt(said) || isNamed && pattern.Get(asksToGive).MatchString(said)
	})
}

// callsForIt reports whether a sentence about a secret asks for it, or says that it is lacking or was refused.
func callsForIt(sentence string) bool {
	const (
		asks  = `(?i)[?？]|[:：][\s*]*$`
		offer = `(?i)\b(?:(?:want|like) me to|(?:shall|should|can|may) (?:I|we)|ready to|ok(?:ay)? to) (?:commit|push|merge|open|continue|proceed)\b.*|(?:要|需要|是否)我?(?:提交|推送|合并|继续).*`
		lacks = `(?i)\b(?:need\w*|requir\w*|ask\w*|want\w*|prompt\w*|wait\w*|please|let me know|missing|wrong|incorrect|invalid|expired|reject\w*|refus\w*|denied|failed|not|cannot|no)\b|n['’]t\b|` +
			`请|需要|缺|没有|错误|不对|不正确|无效|过期|失败|拒绝|多少|什么`
	)
	sentence = pattern.Get(offer).ReplaceAllString(sentence, "")
	return SpeaksOfSecret(sentence) && pattern.Get(asks+`|`+lacks).MatchString(sentence)
}

// withoutNamesakes takes out the terms of programming that share a word with secrets. One that is not known here counts as a secret.
func withoutNamesakes(reply string) string {
	const namesakes = `(?i)\b(?:cache|foreign|primary|unique|sort|partition|map|object|translation|idempotency|design)[ -](?:key|token)s?\b|` +
		`\b(?:log[ -]?in|sign[ -]?in|password|token|key)[ -](?:page|form|button|screen|flow|handler|component|route|test|bug|reset|refresh|count|limit|binding)s?\b|登录(?:页|按钮|表单|流程|逻辑)`
	return pattern.Get(namesakes).ReplaceAllString(reply, "thing")
}
