package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/words"
)

// salvaged is what can still be read in a spoilt file.
type salvaged struct {
	layer   Layer
	dropped []words.Text // why each of the other keys is not in layer

	parses bool // as an object, given comments and trailing commas
	cutOff bool // it was sound until it ended too soon

	unreadListLine int      // where an ignore list is mentioned and cannot be read, or 0
	cutList        []string // the whole patterns in a list that the file ends in
}

// member is a key, its value, and the bytes of the file that they span.
type member struct {
	name       string
	value      Value // nil if it does not parse
	start, end int
}

const quoted = `"(?:[^"\\\n]|\\.)*"`

func salvage(data []byte, source Source) salvaged {
	// A crash can leave zeros in place of a file's end.
	data = blankComments(bytes.TrimRight(data, "\x00 \t\n"))
	lineAt := func(offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	whole, err := hujson.Parse(data)
	object, isObject := whole.Value.(*hujson.Object)
	found := salvaged{layer: Layer{}, parses: err == nil && isObject, cutOff: errors.Is(err, io.ErrUnexpectedEOF)}
	var members []member
	if found.parses {
		members = parsedMembers(data, object)
	} else {
		members = scannedMembers(data)
	}

	unread := slices.Clone(data)
	for _, m := range members {
		if err := found.take(m, source); err != nil {
			if m.name == "enabled" { // it is on by default, so whoever wrote the key most likely meant off
				found.layer[m.name], err = Value("false"), words.Error("settings.retro-stays-off-until", err)
			}
			found.dropped = append(found.dropped, words.Of("settings.line", lineAt(m.start), err))
		} else {
			blank(unread[m.start:m.end])
		}
	}
	for _, word := range pattern.Get(`[\pL_-]+`).FindAllIndex(unread, -1) {
		if looksLikeIgnoreKey(string(unread[word[0]:word[1]])) {
			found.unreadListLine = lineAt(word[0])
			found.cutList = patternsAfter(unread[word[1]:])
			break
		}
	}
	return found
}

// take adds a member to the layer, or says why it cannot.
func (found *salvaged) take(m member, source Source) error {
	k, err := new(Settings).key(m.name)
	if err != nil {
		return err
	}
	if m.value == nil {
		return words.Error("settings.value-not-valid-json", k.Name)
	}
	alone := Layer{k.Name: m.value}
	if err := source.refusal(alone); err != nil {
		return err
	}
	if k.Name == ignoreKey && found.layer[ignoreKey] != nil {
		found.layer = found.layer.ignoring(alone.ignored())
	} else {
		found.layer[k.Name] = m.value
	}
	return nil
}

func parsedMembers(data []byte, object *hujson.Object) (members []member) {
	for _, m := range object.Members {
		name := m.Name.Value.(hujson.Literal).String()
		value := standard(data[m.Value.StartOffset:m.Value.EndOffset])
		members = append(members, member{name, value, m.Name.StartOffset, m.Value.EndOffset})
	}
	return members
}

// scannedMembers reads a file that does not parse: a value is whatever lies between one key and the next.
func scannedMembers(data []byte) (members []member) {
	keys := pattern.Get(`"(\w+)"\s*:`).FindAllSubmatchIndex(data, -1)
	for i, key := range keys {
		m := member{name: string(data[key[2]:key[3]]), start: key[0], end: len(data)}
		if i+1 < len(keys) {
			m.end = keys[i+1][0]
		}
		written := data[key[1]:m.end]
		mayLackDigits := m.end == len(data) && pattern.Get(`\d$`).Match(written)
		if !mayLackDigits {
			m.value = standard(bytes.TrimRight(written, ",，} \t\n"))
		}
		// A stray line spoils no key before it, except the ignore list, of which it may be a part.
		if line, _, more := bytes.Cut(written, []byte("\n")); m.value == nil && more && !looksLikeIgnoreKey(m.name) {
			m.value, m.end = standard(bytes.TrimRight(line, ",，} \t")), key[1]+len(line)
		}
		members = append(members, m)
	}
	return members
}

// standard returns a value without trailing commas, or nil if it does not parse.
func standard(written []byte) Value {
	value, err := hujson.Minimize(slices.Clone(written))
	if err != nil {
		return nil
	}
	return value
}

// patternsAfter returns the whole strings in the next list.
func patternsAfter(data []byte) (patterns []string) {
	_, list, _ := bytes.Cut(data, []byte("["))
	for _, literal := range pattern.Get(quoted+`|\]`).FindAll(list, -1) {
		var item string
		if json.Unmarshal(literal, &item) != nil {
			break
		}
		patterns = append(patterns, project.SplitList(item)...)
	}
	return patterns
}

// blankComments keeps a key that was commented out from counting, even where the file does not parse.
func blankComments(data []byte) []byte {
	data = slices.Clone(data)
	for _, span := range pattern.Get(quoted+`|(?m:^|[ \t,{\[])(//.*|/\*(?s:.*?)\*/)`).FindAllSubmatchIndex(data, -1) {
		if isComment := span[2] >= 0; isComment {
			blank(data[span[2]:span[3]])
		}
	}
	return data
}

// blank overwrites all but the line ends, so that offsets and line numbers stay true.
func blank(span []byte) {
	for i, c := range span {
		if c != '\n' {
			span[i] = ' '
		}
	}
}
