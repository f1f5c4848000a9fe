package check

import (
	"maps"
	"slices"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// IsDoubtful reports whether a finding only looks like a secret, so that a person may accept it.
func (f Finding) IsDoubtful() bool { return f.doubtful }

// Quote returns the line of a doubtful secret, for the person who must judge it.
func (f Finding) Quote() string {
	if !f.doubtful {
		return ""
	}
	return f.evidence
}

// SecretsIn runs only the check for secrets.
func SecretsIn(folder skill.Folder) (findings []Finding) {
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		data := text.Decode(folder[name].Data)
		findings = append(findings, secretsIn(name, data, searchable(data))...)
	}
	return findings
}

// FirstCertainSecret returns the first secret that nobody can accept, or nil.
func FirstCertainSecret(folder skill.Folder) *Finding {
	return FirstOf(Secrets, slices.DeleteFunc(SecretsIn(folder), Finding.IsDoubtful))
}

func secretsIn(name string, data []byte, content *pattern.Text) (findings []Finding) {
	shownName := name
	add := func(secret redact.Finding, what words.Text) {
		detail := words.Of("common.aside", what, secret.Kind)
		findings = append(findings, Finding{Check: Secrets, File: shownName, Line: secret.Line, Detail: detail, evidence: secret.Text, doubtful: !secret.Certain})
	}
	for _, secret := range redact.FindInBinary([]byte(name)) {
		shownName = redact.Text(name)
		add(secret, words.Of("check.what-looks-like-secret"))
	}
	var secrets []redact.Finding
	if content != nil {
		secrets = redact.FindInFile(name, content)
	} else {
		secrets = redact.FindInBinary(data)
	}
	for _, secret := range secrets {
		add(secret, words.Of("check.holds-what-looks-like"))
	}
	return findings
}
