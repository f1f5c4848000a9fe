package skill

import (
	"errors"
	"slices"
	"strings"

	"github.com/retro/retro/internal/text"
)

// storeKeys tie a skill to one store's projects and evidence, and mean nothing outside it.
var storeKeys = []string{ScopeKey, LessonKey}

// Split cuts a SKILL.md after its front matter, without parsing that. With none, all of it is body.
func Split(data []byte) (header, body string) {
	whole, end := string(text.Decode(data)), 0
	for line := range strings.Lines(whole) {
		isFirst := end == 0
		if end += len(line); !isFirst && strings.TrimRight(line, " \t\n") == "---" {
			return whole[:end], whole[end:]
		}
	}
	return "", whole
}

// Unscoped returns a SKILL.md without the keys that only its store understands. The other lines stay as they are.
func Unscoped(data []byte) []byte {
	header, body := Split(data)
	var kept []string
	for line := range strings.Lines(header) {
		if holdsOnlyStoreKey(line) {
			continue
		}
		if last := len(kept) - 1; last >= 0 && kept[last] == "metadata:\n" && line[0] != ' ' {
			kept = kept[:last]
		}
		kept = append(kept, line)
	}
	rest := strings.Join(kept, "")
	if !slices.ContainsFunc(storeKeys, func(key string) bool { return strings.Contains(rest, key) }) {
		return []byte(rest + body)
	}
	doc, err := Parse([]byte(header + body))
	if err != nil {
		return data
	}
	doc.dropMetadata(storeKeys...)
	return doc.Bytes()
}

// holdsOnlyStoreKey knows the line that SetMetadata writes. Any other spelling needs the parser.
func holdsOnlyStoreKey(line string) bool {
	key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
	isWholeValue := len(value) > 1 && value[0] == '"' && strings.HasSuffix(value, `"`)
	return line[0] == ' ' && slices.Contains(storeKeys, key) && isWholeValue
}

// Rescoped undoes Unscoped for a copy that may have been edited. The original's keys win over any that the copy has.
func Rescoped(copied, original []byte) ([]byte, error) {
	header, body := Split(copied)
	if asItLeft, _ := Split(Unscoped(original)); header == asItLeft {
		header, _ = Split(original)
		return []byte(header + body), nil
	}
	doc, err := Parse([]byte(header + body))
	if err != nil {
		return nil, err
	}
	source, err := Parse(text.Decode(original))
	if err != nil {
		return nil, err
	}
	doc.dropMetadata(storeKeys...)
	for _, key := range storeKeys {
		err = errors.Join(err, doc.SetMetadata(key, source.Metadata[key]))
	}
	return doc.Bytes(), err
}

// IsNote reports whether the description is only the start of the text, as that of a lesson in words is.
func (d *Doc) IsNote() bool { return repeatsDescription(d.Body, d.Description) }
