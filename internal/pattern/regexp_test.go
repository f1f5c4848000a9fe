package pattern

import (
	"reflect"
	"regexp"
	"testing"
)

func FuzzRegexpAnswersAsTheStandardOneDoes(f *testing.F) {
	for _, source := range []string{`(?i)task "(\S+)"|no script`, `\b(?:ok|pass(?:ed)?)\b|✓`, `(?i)straße|σ`, `a(?:bc){0,2}d|x{2}y*`, `(?:go|)\d+`, `\x{fffd}b`, `(?im)^(a)?[bc]+d|\bpass(\w*)`, `(?:密码|[:：]) *(\w)`} {
		for _, text := range []string{"", `TAſK "x"`, `taſ` + "\u212a" + ` "x"`, "No Script", "passed", "✓", "STRAẞE", "ς", "ad", "xx", "7", "\xffb", " bypass Passed\nABcd\ncd", "是密码：a :b"} {
			f.Add(source, text)
		}
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		standard, err := regexp.Compile(source)
		if err != nil {
			return
		}
		re := compile(source)
		re.uses.Store(plainUses)
		re.searched.Store(plainBytes)
		got := []any{re.FindAllStringIndex(text, 2), re.MatchString(text), re.FindStringIndex(text), re.FindStringSubmatch(text), re.FindAllStringSubmatchIndex(text, -1)}
		want := []any{standard.FindAllStringIndex(text, 2), standard.MatchString(text), standard.FindStringIndex(text), standard.FindStringSubmatch(text), standard.FindAllStringSubmatchIndex(text, -1)}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q in %q gives %v, want %v", source, text, got, want)
		}
	})
}

func TestATextWithoutTheWordsIsRuledOut(t *testing.T) {
	re := compile(`(?i)missing script: (\w+)|task \S+ not found`)
	re.uses.Store(plainUses)
	if re.mayMatch("the task ran its script") {
		t.Error("it would be searched")
	}
}

func TestOnlyThePlacesOfOpeningWordsAreTried(t *testing.T) {
	places, isSure := compile(`(?i)\b(?:password|pin|token) is (\w+)`).starts().placesIn("The PIN is 7, and the token too")
	if !isSure || !reflect.DeepEqual(places, []int{4, 22}) {
		t.Errorf("the places are %v, %v", places, isSure)
	}
}
