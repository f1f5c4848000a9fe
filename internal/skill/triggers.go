package skill

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
)

// Triggers returns when the document applies and what happens then. An error is an *Error.
func (d *Doc) Triggers() (trigger.Spec, error) {
	for _, key := range []string{trigger.WhenKey, trigger.ThenKey} {
		if misplaced := child(d.header, key); misplaced != nil {
			return trigger.Spec{}, &Error{misplaced.Line + 1, words.Error("skill.belongs-under-metadata-example", key)}
		}
		if n := d.metadataNode(key); n != nil && n.Kind != yaml.ScalarNode {
			return trigger.Spec{}, &Error{n.Line + 1, words.Error("skill.not-text-several-triggers", key)}
		}
	}
	if err := d.misspeltTriggerKey(); err != nil {
		return trigger.Spec{}, err
	}
	if n := d.metadataNode(trigger.WhenKey); n != nil && d.joinsLines(n) {
		return trigger.Spec{}, &Error{n.Line + 1, words.Error("skill.yaml-joins-these-lines")}
	}
	spec, err := trigger.Parse(d.Metadata[trigger.WhenKey], d.Metadata[trigger.ThenKey])
	var fault *trigger.SyntaxError
	if !errors.As(err, &fault) {
		return spec, err
	}
	n := d.metadataNode(fault.Key)
	line := n.Line + 1
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		line += fault.Line
	}
	return spec, &Error{line, words.From(fault).Err()}
}

// joinsLines reports whether a value under metadata follows ">", or stands below its key with no "|".
func (d *Doc) joinsLines(value *yaml.Node) bool {
	entries := child(d.header, "metadata").Content
	at := slices.Index(entries, value)
	isBareBlock := value.Style == 0 && at > 0 && value.Line > entries[at-1].Line
	return isBareBlock || value.Style&yaml.FoldedStyle != 0
}

// DropTriggers takes both keys out of the document.
func (d *Doc) DropTriggers() { d.dropMetadata(trigger.WhenKey, trigger.ThenKey) }

func (d *Doc) dropMetadata(keys ...string) {
	meta := child(d.header, "metadata")
	for _, key := range keys {
		if value := d.metadataNode(key); value != nil {
			at := slices.Index(meta.Content, value)
			meta.Content = slices.Delete(meta.Content, at-1, at+1)
			delete(d.Metadata, key)
		}
	}
}

func (d *Doc) metadataNode(key string) *yaml.Node {
	if meta := child(d.header, "metadata"); meta != nil && meta.Kind == yaml.MappingNode {
		return child(meta, key)
	}
	return nil
}

// SetTriggers replaces the document's triggers, unless spec has none.
func (d *Doc) SetTriggers(spec trigger.Spec) error {
	if len(spec.When) == 0 {
		return nil
	}
	when := strings.Join(spec.Lines(), "\n") + "\n"
	if err := d.SetMetadata(trigger.WhenKey, when); err != nil {
		return err
	}
	if !strings.Contains(when, "---") {
		d.metadataNode(trigger.WhenKey).Style = yaml.LiteralStyle
	}
	if spec.Then == trigger.Tell && d.Metadata[trigger.ThenKey] == "" {
		return nil
	}
	return d.SetMetadata(trigger.ThenKey, string(spec.Then))
}

// escapeDashes respells the "---" of a quoted description or trigger, which some hosts would take for the end of the front matter.
func escapeDashes(header []byte) []byte {
	if !bytes.Contains(header, []byte("---")) {
		return header
	}
	return pattern.Get(`(?m)^(?:description| +`+trigger.WhenKey+`): ".*"$`).ReplaceAllFunc(header, func(line []byte) []byte {
		return bytes.ReplaceAll(line, []byte("---"), []byte(`--\x2d`))
	})
}

// Triggered is a skill or a checklist that has triggers, with what an agent is given when one fires.
type Triggered struct {
	Name string
	trigger.Spec
	Text string
	// File is set if Text is only a description. It names the whole, inside its folder.
	File string

	Scope, OS string // as written
}

// maxWhole is the most bytes that are given whole.
const maxWhole = 2000

// Triggered returns the document, which lies in file, as it is delivered. It is nil if there is no trigger.
func (d *Doc) Triggered(name, file string) (*Triggered, error) {
	spec, err := d.Triggers()
	if err != nil || len(spec.When) == 0 {
		return nil, err
	}
	t := &Triggered{Name: name, Spec: spec, Text: strings.TrimSpace(d.Body), Scope: d.Metadata[ScopeKey], OS: d.Metadata[OSKey]}
	if !repeatsDescription(t.Text, d.Description) {
		t.Text = strings.TrimSpace(d.Description + "\n\n" + t.Text)
	}
	if len(t.Text) > maxWhole {
		t.Text, t.File = text.Cut(text.OneLine(cmp.Or(d.Description, firstSentence(d.Body))), maxWhole), file
	}
	return t, nil
}

// repeatsDescription recognises a note, whose description is the start of its text.
func repeatsDescription(body, description string) bool {
	start := strings.TrimSuffix(description, "…")
	return strings.HasPrefix(text.OneLine(body), start) || strings.HasPrefix(NoteLine(body), start)
}

// misspeltTriggerKey finds a key that is one slip from a trigger's, and so would silently do nothing.
func (d *Doc) misspeltTriggerKey() error {
	keys := []string{trigger.WhenKey, trigger.ThenKey}
	for _, written := range slices.Sorted(maps.Keys(d.Metadata)) {
		if slices.Contains(keys, written) {
			continue
		}
		for _, key := range keys {
			if n := d.metadataNode(written); n != nil && text.Distance(strings.ToLower(written), key) <= 1 {
				return &Error{n.Line + 1, words.Error("skill.spelt-example-retro-when", written, key)}
			}
		}
	}
	return nil
}
