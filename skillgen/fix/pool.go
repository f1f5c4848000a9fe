package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/skillgen/safety"
	"github.com/retro/retro/skillgen/step"
)

const maxValuesShown = 5

// Pooled returns one more fix for each set of fixes that differ only in values. It has all their turns, and a placeholder for each value.
func Pooled(fixes []Fix) (pooled []Fix) {
	left := slices.DeleteFunc(slices.Clone(fixes), func(f Fix) bool { return f.Kind != Instead })
	slices.SortFunc(left, func(a, b Fix) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Key, b.Key)) })
	for len(left) > 0 {
		commonest := left[0]
		isAlike := func(f Fix) bool {
			return f.Kin == commonest.Kin && f.Use.Head == commonest.Use.Head && f.Dir == commonest.Dir &&
				differInValues(f.Right, commonest.Right) && differInValues(f.Wrong, commonest.Wrong)
		}
		if alike := slices.DeleteFunc(slices.Clone(left), func(f Fix) bool { return !isAlike(f) }); len(alike) > 1 {
			if f := pool(alike); f.Values != "" && f.Wrong != f.Right {
				pooled = append(pooled, f)
			}
		}
		left = slices.DeleteFunc(left, isAlike)
	}
	return pooled
}

func pool(alike []Fix) Fix {
	var wrongs, rights [][]string
	f := alike[0]
	f.Count, f.Example, f.Hold = 0, "", cmp.Or(f.Hold, safety.Varies)
	for _, one := range alike {
		f.Count += one.Count
		wrongs, rights = append(wrongs, wordsOf(one.Wrong)), append(rights, wordsOf(one.Right))
	}
	var values []string
	f.Wrong, _ = withPlaceholders(wrongs)
	f.Right, values = withPlaceholders(rights)
	f.Key, f.Values = text.Hash(8, f.Kin, f.Right), strings.Join(values[:min(len(values), maxValuesShown)], ", ")
	if name, _ := nameAndValue(f.Use.Env); !strings.Contains(f.Right, f.Use.Env) {
		f.Use.Env = name + "<value>"
	}
	return f
}

// wordsOf splits a command as it is told, in which a placeholder would not parse, at the spaces outside quotes.
func wordsOf(told string) []string {
	return pattern.Get(`(?:"[^"]*"|'[^']*'|\S)+`).FindAllString(told, -1)
}

// nameAndValue splits "--flag=value" or "NAME=value" behind the "=". A bare flag is all name, and an operand all value.
func nameAndValue(word string) (name, value string) {
	if name := pattern.Get(`^[\w-][\w.-]*=`).FindString(word); name != "" {
		return name, word[len(name):]
	} else if step.IsFlag(word) || word == shell.Gap || word == "&&" {
		return word, ""
	}
	return "", word
}

func differInValues(a, b string) bool {
	return slices.EqualFunc(wordsOf(a), wordsOf(b), func(x, y string) bool {
		nameX, _ := nameAndValue(x)
		nameY, _ := nameAndValue(y)
		return nameX == nameY
	})
}

// withPlaceholders joins commands that differ in values into one, and returns those values.
func withPlaceholders(commands [][]string) (general string, values []string) {
	words := slices.Clone(commands[0])
	for i, word := range words {
		var seen []string
		for _, command := range commands {
			if _, value := nameAndValue(command[i]); !slices.Contains(seen, value) {
				seen = append(seen, value)
			}
		}
		if len(seen) == 1 {
			continue
		}
		name, _ := nameAndValue(word)
		isWord := func(value string) bool { return !pattern.Get(`^(?:(?:[A-Z]+-|#)?\d+|<id>)$`).MatchString(value) }
		if words[i], values = name+"<id>", append(values, seen...); slices.ContainsFunc(seen, isWord) {
			words[i] = name + "<value>"
		}
	}
	return spaced(words), values
}
