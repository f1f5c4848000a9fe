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
// It returns the keys that only name a value, as "Key=Name,Value=web" has.
func (s *Secrets) readLabelled(args []string) (labels []string) {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(pattern.Lower(arg), "value") }) {
		return nil
	}
	fields, holdsSecret := fieldsOf(args), false
	for _, f := range fields {
		isLabel := f.isLabelAmong(fields)
		if isLabel {
			labels = append(labels, f.value)
		}
		// Any other key is masked itself, so a stored command no longer shows whether it named a secret.
		isMaskedKey := f.role() == "key" && !isLabel
		holdsSecret = holdsSecret || isMaskedKey || f.labelsSecret()
	}
	for _, f := range fields {
		if holdsSecret && f.role() == "value" && mayBeSecret(f.value) {
			s.add(f.value)
		}
	}
	return labels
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

// isLabelAmong reports whether the field is the key of a pair such as ParameterKey and ParameterValue, and holds a plain name.
func (f field) isLabelAmong(fields []field) bool {
	stem, isKey := strings.CutSuffix(pattern.Lower(f.name), "key")
	hasValue := slices.ContainsFunc(fields, func(other field) bool { return pattern.Lower(other.name) == stem+"value" })
	asWritten := f.name + "=" + f.value
	return isKey && hasValue && !isMasked(f.value) && !isFlag(f.name) && new(Secrets).Redact(asWritten) == asWritten
}

func (f field) labelsSecret() bool {
	return pattern.OneOf(f.role(), "key name type") && (namesSecret(f.value) || strings.EqualFold(f.value, "SecureString"))
}
