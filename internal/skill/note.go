package skill

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/text"
)

// MaxNote is the longest lesson in words, in bytes.
const MaxNote = 16 << 10

// NoteText returns a lesson in words as it is stored: masked, and with nothing unprintable.
func NoteText(words string) string {
	return strings.TrimSpace(text.Printable(redact.Lesson(strings.ReplaceAll(words, "\r\n", "\n"))))
}

// NoteLine folds a lesson into the one line that describes it. The items of a list lose their marks, and keep apart.
func NoteLine(words string) string {
	var line strings.Builder
	endsOpen := false
	for part := range strings.Lines(words) {
		mark := pattern.Get(`^\s*[-*+•] +`).FindString(part)
		if mark != "" && endsOpen {
			line.WriteByte(';')
			endsOpen = false
		}
		if part = strings.TrimSpace(part[len(mark):]); part != "" {
			last, _ := utf8.DecodeLastRuneInString(part)
			endsOpen = !strings.ContainsRune(".!?:;,。！？：；，", last)
			line.WriteString(" " + part)
		}
	}
	return text.OneLine(line.String())
}

// NoteName names a lesson after at most that many of its first words.
// A name is shown and sent where no mask can tell its parts, so it is made of one line that may leave the machine.
func NoteName(words string, most int) string {
	first := strings.Split(Slug(redact.Outgoing(text.OneLine(words))), "-")
	return cmp.Or(strings.Join(first[:min(len(first), most)], "-"), "note")
}
