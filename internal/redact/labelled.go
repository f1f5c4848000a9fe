package redact

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// A field is a name with its value: "--name x", "name=x", or JSON's "name": "x".
type field struct{ name, value string }

// readLabelled masks the fields called "value" when another field says that they hold a secret, as in "name=DB_PASSWORD,value=x".
// Programs pair them in too many ways to tell which is meant, so all of the command's are masked.
func (s *Secrets) readLabelled(args []string) {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(pattern.Lower(arg), "value") }) {
		return
	}
	fields := fieldsOf(args)
	if !slices.ContainsFunc(fields, field.labelsSecret) {
		return
	}
	for _, f := range fields {
		if f.role() == "value" && mayBeSecret(f.value) {
			s.add(f.value)
		}
	}
}

func mayBeSecret(value string) bool {
	return !strings.HasPrefix(value, "$") && !pattern.OneOf(pattern.Lower(value), "true false "+commonWords)
}

func fieldsOf(args []string) (fields []field) {
	const assignment = `(?i)([\w.-]*(?:name|key|type|value))["']?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|([^,}]+))`
	for i, arg := range args {
		if i > 0 && takesValue(args[i-1]) && !strings.HasPrefix(arg, "--") {
			fields = append(fields, field{args[i-1], arg})
		}
		for _, m := range pattern.Get(assignment).FindAllStringSubmatch(arg, -1) {
			fields = append(fields, field{m[1], m[2] + m[3] + m[4]})
		}
	}
	return fields
}

// role is the last word of the field's name.
func (f field) role() (last string) {
	for word := range wordsOf(f.name) {
		last = word
	}
	return last
}

func (f field) labelsSecret() bool {
	switch f.role() {
	case "key": // what it names is masked itself, so a stored command no longer shows whether that was a secret
		return true
	case "name", "type":
		return namesSecret(f.value) || strings.EqualFold(f.value, "SecureString")
	}
	return false
}
