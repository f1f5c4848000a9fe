package redact

import (
	"github.com/retro/retro/internal/pattern"
)

// This file finds the values that pasted configuration pairs with a secret's name, other than by an assignment.
// The layout leaves no doubt of what is the value, so it is masked whatever it looks like.

// These patterns read text in lower case.
const (
	settingName  = `(?P<name>[\w.:\p{Han}-]+)`
	quotedValue  = `(?:"(?P<value>[^"\n]+)"|'(?P<value>[^'\n]+)')`
	elementValue = `\s*(?:<!\[cdata\[(?P<value>.+?)\]\]>|(?P<value>[^<\s](?:[^<\n]*[^<\s])?))\s*</`
	nameField    = `(?:name|key)["']? *[=:] *["']?` + settingName + `["']?`
	valueField   = `value["']? *[=:] *(?:` + quotedValue + `|(?P<value>[^\s"'](?:\S*[^\s,}])?))`
	// toNextField passes over a few fields of the same entry, and stops at the next entry of a list.
	toNextField = `(?:[\s,]+[\w"']+ *[=:] *[\w"'.]+){0,2}?[\s,]+["']?\w*?`
)

var pairings = []string{
	`<` + settingName + `(?: [^<>]*)?>` + elementValue,                            // <password>x</password>
	nameField + `[^<>]{0,80}>` + elementValue,                                     // <entry key="password">x</entry>
	`<(?:name|key)>` + settingName + `</\w+>\s*<(?:value|string)>` + elementValue, // <name>password</name><value>x</value>
	`\w\(\s*["']` + settingName + `["']\s*,\s*` + quotedValue,                     // define('DB_PASSWORD', 'x')
	nameField + toNextField + valueField,                                          // key="DbPassword" value="x", also in JSON and YAML
	`(?:\{|- |<\w+ )\s*["']?` + valueField + toNextField + nameField,              // the same, if the value opens the entry
}

func configuredValues(t *pattern.Text) (spans []span) {
	for _, pairing := range pairings {
		form := pattern.Get(pairing)
		for _, m := range form.FindAllStringSubmatchIndex(t.Lower, -1) {
			name, value := groupOf(form.SubexpNames(), m, "name"), groupOf(form.SubexpNames(), m, "value")
			if surelyNamesSecret(t.Raw[name.start:name.end]) && !isHarmless(t.Raw[value.start:value.end]) {
				spans = append(spans, value)
			}
		}
	}
	return spans
}

// groupOf returns whichever group of that name took part in a match.
func groupOf(names []string, match []int, name string) span {
	for i, other := range names {
		if other == name && match[2*i] >= 0 {
			return span{start: match[2*i], end: match[2*i+1]}
		}
	}
	return span{}
}

// surelyNamesSecret is false for a mere key, which configuration has everywhere, and for a switch such as "usePassword".
func surelyNamesSecret(name string) bool {
	return pattern.Get(sureName+`$`).MatchString(pattern.Lower(name)) && (namesSecret(name) || pattern.ContainsAny(name, chineseNames))
}
