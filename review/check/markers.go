package check

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

const (
	opening   = "<<<<<<<"
	ancestor  = "|||||||"
	separator = "======="
	closing   = ">>>>>>>"
)

// markerOf returns the conflict marker that a line is, or "".
func markerOf(line string) string {
	if line == "" || !strings.ContainsAny(line[:1], "<|=>") {
		return ""
	}
	first, label, _ := strings.Cut(strings.TrimRight(line, " \t"), " ")
	takesLabel := first == opening || first == ancestor || first == closing
	isSeparator := first == separator && label == ""
	if takesLabel || isSeparator {
		return first
	}
	return ""
}

func unsettled(file string, line int) Finding {
	return Finding{Check: Valid, File: file, Line: line, Detail: words.Of("check.unsettled-conflict"), misleads: true}
}

// conflictMarkers finds what a merge left behind. A skill about git may show
// markers in a code block or a sample file, but not with retro's own labels.
func conflictMarkers(file string, lines []string) (findings []Finding) {
	isMarkdown, fenced := strings.EqualFold(path.Ext(file), ".md"), false
	for i, line := range lines {
		if fence := strings.TrimLeft(line, " "); strings.HasPrefix(fence, "```") || strings.HasPrefix(fence, "~~~") {
			fenced = !fenced
		}
		marker := markerOf(line)
		isOurs := line == opening+" ours" || line == closing+" theirs"
		inProse := isMarkdown && !fenced && marker != ""
		isUnderline := marker == separator && underlinesHeading(lines, i)
		if isLeftover := inProse && !isUnderline; isOurs || isLeftover {
			findings = append(findings, unsettled(file, i+1))
		}
	}
	return findings
}

// underlinesHeading reports whether the row of "=" at lines[i] reads as Markdown's underline of a title.
func underlinesHeading(lines []string, i int) bool {
	blank := func(at int) bool { return at < 0 || at >= len(lines) || strings.TrimSpace(lines[at]) == "" }
	titleStandsAlone := blank(i-2) || lines[i-2] == "---"
	if blank(i-1) || !titleStandsAlone {
		return false
	}
	return blank(i+1) || utf8.RuneCountInString(lines[i-1]) == len(separator)
}

// LeftoverMarkers finds, in a merge that a person made, each marker that neither side has in that place.
func LeftoverMarkers(merged skill.Folder, sides ...skill.Folder) (findings []Finding) {
	for _, file := range slices.Sorted(maps.Keys(merged)) {
		lines := strings.Split(string(text.Decode(merged[file].Data)), "\n")
		for i, line := range lines {
			if markerOf(line) == "" {
				continue
			}
			inPlace := "\n" + strings.Join(lines[max(i-1, 0):i+1], "\n") + "\n"
			hasIt := func(side skill.Folder) bool {
				return strings.Contains("\n"+string(text.Decode(side[file].Data))+"\n", inPlace)
			}
			if !slices.ContainsFunc(sides, hasIt) {
				findings = append(findings, unsettled(file, i+1))
			}
		}
	}
	return findings
}
