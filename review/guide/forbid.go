package guide

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

const (
	warning = `(?i)\b(?:never|not|no longer|cannot|dont|avoid|instead of|rather than|forbidden|prohibited|banned|deprecated|obsolete|broken|wrong|incorrect|bad)\b|` +
		`n['’]ts?\b|[❌✗✘🚫⛔]|不要|不得|不能|不用|不是|禁止|避免|勿|别用`
	// reversal ends a warning: "don't forget", "never push without", "not X; use Y".
	reversal = `(?i)\b(?:forget|skip|without|unless|until)\b|(?:[,;:(—–]|\s-)\s*(?:but |always |just |please )?(?:use|run|prefer|instead)\b|[✅✓]|忘记|而是|改用|请用|请使用`
	// verdict is a warning that follows its command.
	verdict = `(?i)^[\s*:|(—–-]*(?:(?:is|are|was|has been) )?(?:(?:deprecated|obsolete|broken|forbidden|prohibited|banned|removed|hangs|fails|never|avoid|wrong|no longer|not|` +
		`(?:must|should|does|do|will) ?(?:not|never|n['’]t)|won['’]t)\b|[❌✗✘🚫⛔]|已废弃|已弃用|不可用|禁止)`
	sentenceEnd = `[\w)*"\s][.!?]\**\s+|[。！？]|\|\n`
)

func warns(words string) bool { return pattern.Get(warning).MatchString(words) }

// forbids reports whether what comes after these words is something not to do.
func forbids(words string) bool {
	words = lastSentence(strings.TrimRight(words, " \n"))
	warnings := pattern.Get(warning).FindAllStringIndex(words, -1)
	if warnings == nil {
		return false
	}
	return !pattern.Get(reversal).MatchString(words[warnings[len(warnings)-1][1]:])
}

// disowns reports whether the words after a command say not to run it.
func disowns(words string) bool { return pattern.Get(verdict).MatchString(words) }

func lastSentence(words string) string {
	if ends := pattern.Get(sentenceEnd).FindAllStringIndex(words, -1); ends != nil {
		return words[ends[len(ends)-1][1]:]
	}
	return words
}

// Forbids reports whether the words on either side of a command say not to run it.
func Forbids(before, after string) bool { return forbids(before) || disowns(after) }
