package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/review"
)

// mainFirst orders files with the one that names the others in front.
func mainFirst(a, b string) int {
	switch skill.MainFile {
	case a:
		return -1
	case b:
		return 1
	}
	return cmp.Compare(a, b)
}

func (s sheet) sectionsOf(changes []review.FileChange) (sections []Section) {
	for _, change := range slices.SortedFunc(slices.Values(changes), func(a, b review.FileChange) int { return mainFirst(a.File, b.File) }) {
		sections = append(sections, s.change(change))
	}
	return sections
}

func (s sheet) change(c review.FileChange) Section {
	file, exists := s.Folder[c.File]
	var notes []string
	switch {
	case c.Removed:
		notes = append(notes, s.words.Say("sheet.file.removed"))
	case c.Added:
		notes = append(notes, s.words.Say("sheet.file.added"))
	}
	if c.LostExecutable() {
		notes = append(notes, s.words.Say("sheet.file.not-executable"))
	}
	section := s.fileSection(c.File, c.IsExecutable, notes...)
	if !c.Opaque {
		section.Lines = diffLines(c.Hunks, c.Added || c.Removed)
	} else if exists && !c.Removed { // it has no diff, but agents get it all the same
		section.Lines = s.content(file)
	}
	return section
}

func (s sheet) fileSection(name string, isExecutable bool, notes ...string) Section {
	section := titled(name)
	if section.File = name; len(notes) > 0 {
		section.Title = section.Title.Then(Text(Dim, "  "+strings.Join(notes, s.words.Say("sheet.comma"))))
	}
	if isExecutable {
		section.Title = section.Title.Then(Text(Yellow, "  "+s.words.Say("sheet.file.executable")))
	}
	return section
}

// diffLines colours the hunks of a unified diff. Those of a whole file need no line numbers.
func diffLines(hunks string, isWholeFile bool) (lines []Line) {
	for line := range strings.Lines(hunks) {
		if line[0] == '@' && isWholeFile {
			continue
		}
		style := map[byte]Style{'+': Green, '-': Red, '@': Cyan, '\\': Dim}[line[0]]
		lines = append(lines, FileLine(style, line[1:]).Hanging(Text(style, line[:1])))
	}
	return lines
}

// FileLine is Text for a line with its end. It tells a Windows line end quietly: it hides nothing, but a change may consist of no more.
func FileLine(style Style, line string) Line {
	if bare, isCRLF := strings.CutSuffix(line, "\r\n"); isCRLF {
		return Text(style, bare).Then(Text(Dim, "␍"))
	}
	return Text(style, strings.TrimSuffix(line, "\n"))
}

func (s sheet) content(file skill.File) (lines []Line) {
	shown, isText := skill.Readable(file.Data)
	switch {
	case len(file.Data) == 0:
		return []Line{Text(Dim, s.words.Say("sheet.file.empty"))}
	case !isText:
		return []Line{Text(Yellow, s.words.Say("sheet.file.binary", len(file.Data)))}
	}
	for line := range strings.Lines(string(shown)) {
		lines = append(lines, FileLine(Plain, line).Hanging(Text(Plain, " ")))
	}
	return lines
}

func (s sheet) wholeFiles() (sections []Section) {
	for _, name := range slices.SortedFunc(maps.Keys(s.Folder), mainFirst) {
		section := s.fileSection(name, s.Folder[name].Executable, s.words.Say("sheet.file.whole"))
		section.Lines = s.content(s.Folder[name])
		sections = append(sections, section)
	}
	return sections
}

// Since shows how a proposal differs from the version that was shown before.
func (l Layout) Since(changes []review.FileChange) Section {
	section := Section{Title: Text(Yellow, l.Words.Say("sheet.since"))}
	for _, file := range (sheet{words: l.Words}).sectionsOf(changes) {
		section.Lines = append(append(section.Lines, file.Title), file.Lines...)
	}
	return section
}
