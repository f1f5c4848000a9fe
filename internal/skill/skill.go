// Package skill reads, mends and writes the Agent Skills format.
package skill

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// MainFile is the file that makes a folder a skill.
const MainFile = "SKILL.md"

// The keys that retro keeps under "metadata".
const (
	ScopeKey  = "retro-scope"
	LessonKey = "retro-lesson"
	OSKey     = "retro-os"
)

// Limits on a skill.
const (
	MaxName        = 64
	MaxDescription = 1024 // characters, from the specification
	maxHeader      = 64 << 10
	maxNesting     = 32
)

// Doc is a parsed SKILL.md.
type Doc struct {
	Name, Description string
	Metadata          map[string]string
	Body              string

	header *yaml.Node // a mapping
}

// Error is a fault at a line of SKILL.md.
type Error struct {
	Line   int
	Reason error
}

func (e *Error) Error() string { return e.Wording().En }

// Wording is the error in each language.
func (e *Error) Wording() words.Text { return words.Of("skill.line", e.Line, e.Reason) }

var errNoHeader = &Error{1, words.Error("skill.no-front-matter-between")}

// Parse reads a SKILL.md in UTF-8. It does not require any key.
func Parse(data []byte) (*Doc, error) {
	var raw []byte
	keep := func(header []byte, _ any) error { raw = bytes.Clone(header); return nil }
	body, err := frontmatter.MustParse(bytes.NewReader(data), nil, frontmatter.NewFormat("---", "---", keep))
	if err != nil {
		return nil, errNoHeader
	}
	// The library also takes an indented "---" for the end, and would lose the keys after it.
	closing := bytes.TrimRight(data[:len(data)-len(body)], " \t\r\n")
	if !bytes.HasSuffix(closing, []byte("\n---")) {
		return nil, &Error{bytes.Count(closing, []byte("\n")) + 1, words.Error("skill.indented-inside-front-matter")}
	}
	if len(raw) > maxHeader {
		return nil, &Error{1, words.Error("skill.front-matter-larger-limit", maxHeader>>10)}
	}
	header, err := parseHeader(raw)
	if err != nil {
		return nil, err
	}
	d := &Doc{Body: string(body), header: header, Metadata: map[string]string{}}
	d.Name, d.Description = d.Value("name"), strings.TrimSpace(d.Value("description"))
	if meta := child(header, "metadata"); meta != nil && meta.Kind == yaml.MappingNode {
		for i := 0; i < len(meta.Content); i += 2 {
			d.Metadata[meta.Content[i].Value] = meta.Content[i+1].Value
		}
	}
	return d, nil
}

func parseHeader(raw []byte) (*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(raw, &root); err != nil {
		reason, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
		if m := pattern.Get(`^line (\d+): (.*)`).FindStringSubmatch(reason); m != nil {
			line, _ = strconv.Atoi(m[1])
			reason = m[2]
		}
		return nil, &Error{line + 1, words.Error("skill.front-matter-not-valid", reason)}
	}
	if len(root.Content) == 0 {
		return &yaml.Node{Kind: yaml.MappingNode}, nil
	}
	header := root.Content[0]
	if header.Kind != yaml.MappingNode {
		return nil, &Error{2, words.Error("skill.front-matter-not-list")}
	}
	return header, checkNode(header, 0)
}

func checkNode(n *yaml.Node, depth int) error {
	if depth > maxNesting {
		return &Error{n.Line + 1, words.Error("skill.front-matter-nests-deeper", maxNesting)}
	}
	seen := map[string]bool{}
	for i, c := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if seen[c.Value] {
				return &Error{c.Line + 1, words.Error("skill.key-appears-twice", c.Value)}
			}
			seen[c.Value] = true
		}
		if err := checkNode(c, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// Value returns a top-level key's text, or "" if it has none.
func (d *Doc) Value(key string) string {
	n := child(d.header, key)
	if n != nil && n.Alias != nil {
		n = n.Alias
	}
	if n != nil && n.Tag != "!!null" {
		return n.Value
	}
	return ""
}

// IsManual reports whether only a person may invoke the skill, in any spelling that Claude Code takes for true.
func (d *Doc) IsManual() bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(strings.TrimSpace(d.Value("disable-model-invocation"))))
}

// Line returns where a top-level key's value begins in the file, or 1 if there is no such key.
func (d *Doc) Line(key string) int {
	if n := child(d.header, key); n != nil {
		return n.Line + 1
	}
	return 1
}

// LostToComment returns the end of an unquoted value that YAML took for a comment, or "".
func (d *Doc) LostToComment(key string) string {
	if n := child(d.header, key); n != nil && n.Kind == yaml.ScalarNode && n.Style == 0 {
		return n.LineComment
	}
	return ""
}

// Grant is a front matter key that gives a skill powers.
type Grant struct {
	Key, Value string
	Line       int
}

var withoutJoiners = strings.NewReplacer("-", "", "_", "")

// Grants lists the keys that allow tools or run code.
func (d *Doc) Grants() []Grant {
	var grants []Grant
	for i := 0; i+1 < len(d.header.Content); i += 2 {
		key := d.header.Content[i]
		if pattern.OneOf(withoutJoiners.Replace(strings.ToLower(key.Value)), "allowedtools tools hooks permissions permissionmode mcpservers shell <<") || key.Kind == yaml.AliasNode {
			value, _ := yaml.Marshal(d.header.Content[i+1])
			if bytes.Contains(value, []byte("*")) { // an alias takes its meaning from the rest
				value, _ = yaml.Marshal(d.header)
			}
			grants = append(grants, Grant{key.Value, string(value), key.Line + 1})
		}
	}
	return grants
}

// Validate reports why the document cannot be the skill called name.
func (d *Doc) Validate(name string) error {
	switch {
	case !ValidName(d.Name):
		return &Error{d.Line("name"), words.Error("skill.name", d.Name, NameFault(d.Name))}
	case d.Name != name:
		return &Error{d.Line("name"), words.Error("skill.name-differs-from-folder", d.Name, name)}
	case d.Description == "":
		return &Error{d.Line("description"), words.Error("skill.there-no-description")}
	}
	_, err := d.Triggers()
	return err
}

// New returns a document that Bytes can write.
func New(name, description, body string) *Doc {
	d := &Doc{Body: body, header: &yaml.Node{Kind: yaml.MappingNode}, Metadata: map[string]string{}}
	d.SetName(name)
	d.SetDescription(description)
	return d
}

func set(mapping *yaml.Node, key string, value *yaml.Node) {
	if n := child(mapping, key); n != nil {
		*n = *value
		return
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
}

func quoted(s string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: s}
}

// SetName renames the document.
func (d *Doc) SetName(name string) {
	d.Name = name
	node := quoted(name)
	if strings.Contains(name, "-") && name[0] >= 'a' {
		node.Style = 0
	}
	set(d.header, "name", node)
}

// SetDescription stores one quoted line under 500 bytes.
func (d *Doc) SetDescription(description string) {
	d.Description = text.CutAtSentence(text.OneLine(description), 499)
	set(d.header, "description", quoted(d.Description))
}

// SetMetadata stores one of retro's keys, unless value is empty.
func (d *Doc) SetMetadata(key, value string) error {
	if value == "" {
		return nil
	}
	if meta := child(d.header, "metadata"); meta == nil || meta.Tag == "!!null" {
		set(d.header, "metadata", &yaml.Node{Kind: yaml.MappingNode})
	} else if meta.Kind != yaml.MappingNode {
		return words.Error("skill.metadata-not-list-keys")
	}
	d.Metadata[key] = value
	set(child(d.header, "metadata"), key, quoted(value))
	return nil
}

// Bytes writes the document, with the keys and comments that it was read with.
func (d *Doc) Bytes() []byte {
	out := bytes.NewBufferString("---\n")
	enc := yaml.NewEncoder(out)
	enc.SetIndent(2)
	_ = enc.Encode(d.header) // parsed or built here, so it encodes
	_ = enc.Close()
	return append(escapeDashes(out.Bytes()), "---\n"+d.Body...)
}
