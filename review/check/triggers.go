package check

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
)

// Triggered returns what has valid triggers in a skill's folder, by file: its main file, or each of the checklists.
func Triggered(name string, folder skill.Folder) map[string]*skill.Triggered {
	all := map[string]*skill.Triggered{}
	for file, content := range folder {
		if t, _ := triggeredIn(name, file, content.Data); t != nil {
			all[file] = t
		}
	}
	return all
}

func triggeredIn(name, file string, saved []byte) (*skill.Triggered, error) {
	if name == checklist.Name {
		return checklist.Triggered(file, saved)
	} else if file != skill.MainFile {
		return nil, nil
	}
	data := text.Decode(saved)
	// Only an escape lets YAML name a key without spelling it.
	if mayNameKey := bytes.Contains(data, []byte(trigger.WhenKey)) || bytes.Contains(data, []byte(`\`)); !mayNameKey {
		return nil, nil
	}
	doc, err := skill.Parse(data)
	if err != nil {
		return nil, err
	}
	return doc.Triggered(name, file)
}

// isRunTrigger reports whether a line of a file is a run trigger and nothing else. That names a command to watch for, and tells nobody to run it.
func isRunTrigger(content string, line int) bool {
	header, _, _ := strings.Cut(content, "\n---")
	lines := strings.Split(header, "\n")
	if line > len(lines) || !strings.Contains(header, trigger.WhenKey) {
		return false
	}
	doc, err := skill.Parse([]byte(content))
	if err != nil {
		return false
	}
	spec, _ := doc.Triggers() // none, if one is bad
	written := strings.TrimPrefix(strings.TrimSpace(lines[line-1]), trigger.WhenKey+":")
	written = strings.TrimSuffix(strings.Trim(text.OneLine(written), `"'`), `\n`)
	return slices.ContainsFunc(spec.When, func(t trigger.Trigger) bool { return t.Kind == trigger.Run && t.String() == written })
}

func badChecklistTriggers(folder skill.Folder) (findings []Finding) {
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		if _, err := checklist.Triggered(file, folder[file].Data); err != nil {
			finding := FindingOf(err)
			finding.File = file
			findings = append(findings, finding)
		}
	}
	return findings
}

// newBinding finds a file that can deny a call or send an agent back, or could, and is not as it was accepted.
// Any change to it counts, since its text is the reason that the agent is given.
func newBinding(name string, version, accepted skill.Folder) *Finding {
	triggered := Triggered(name, version)
	for _, file := range slices.Sorted(maps.Keys(triggered)) {
		rules, data := triggered[file].Rules(name), text.Decode(version[file].Data)
		at := slices.IndexFunc(rules, trigger.Rule.Binds)
		if at < 0 || bytes.Equal(data, text.Decode(accepted[file].Data)) {
			continue
		}
		above, _, _ := bytes.Cut(data, []byte(trigger.WhenKey))
		power := words.Of("check.can-call", string(rules[at].Then))
		if rules[at].Kind == trigger.Finish {
			power = words.Of("check.can-send-agent-back")
		}
		return &Finding{Check: Powers, File: file, Line: bytes.Count(above, []byte("\n")) + 1, Detail: words.Labelled(power, rules[at].String())}
	}
	before := Triggered(name, accepted)
	for _, file := range slices.Sorted(maps.Keys(before)) {
		rules := before[file].Rules(name)
		if at := slices.IndexFunc(rules, trigger.Rule.Binds); at >= 0 && !bytes.Equal(text.Decode(version[file].Data), text.Decode(accepted[file].Data)) {
			return &Finding{Check: Powers, File: file, Line: 1, Detail: words.Of("check.no-longer-enforces", rules[at].String())}
		}
	}
	return nil
}
