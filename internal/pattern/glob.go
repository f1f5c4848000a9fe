package pattern

import (
	"path"
	"strings"
)

// Glob is a line of a .gitignore file.
//
// go-git's matcher will not do. It lets "!dir/" bring back all that lies in dir, misreads "[!a]", and gives up early on "**".
type Glob struct {
	Negated     bool
	onlyFolders bool
	parts       []string
}

// ParseGlob reads a line that is neither blank nor a comment.
func ParseGlob(line string) (g Glob) {
	if trimmed := strings.TrimRight(line, " "); strings.HasSuffix(trimmed, `\`) && trimmed != line {
		line = trimmed + " "
	} else {
		line = trimmed
	}
	line, g.Negated = strings.CutPrefix(line, "!")
	line, g.onlyFolders = strings.CutSuffix(line, "/")
	if isAnchored := strings.Contains(line, "/"); !isAnchored {
		line = "**/" + line
	}
	if strings.HasSuffix(line, "/**") {
		line += "/*"
	}
	if strings.Contains(line, "[") {
		line = Get(`\\.|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*\]`).ReplaceAllStringFunc(line, asGoClass)
	}
	g.parts = strings.Split(strings.TrimPrefix(line, "/"), "/")
	return g
}

// asGoClass respells a bracket expression for path.Match.
func asGoClass(class string) string {
	if class[0] != '[' {
		return class
	}
	opening, members := "[", class[1:len(class)-1]
	if strings.IndexAny(members, "!^") == 0 {
		opening, members = "[^", members[1:]
	}
	members = Get(`^[\]-]|-$`).ReplaceAllString(members, `\$0`)
	return opening + strings.NewReplacer(
		"[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t", "[:blank:]", " \t",
	).Replace(members) + "]"
}

// Fits reports whether the line names that very path, given as its names from the folder of the .gitignore.
func (g Glob) Fits(names []string, isFolder bool) bool {
	return (isFolder || !g.onlyFolders) && fitsPath(g.parts, names)
}

// Covers reports whether the line names a file, or a folder above it.
func (g Glob) Covers(file []string) bool {
	for depth := 1; depth <= len(file); depth++ {
		if g.Fits(file[:depth], depth < len(file)) {
			return true
		}
	}
	return false
}

func fitsPath(parts, names []string) bool {
	part, resumePart, resumeName := 0, -1, 0
	for name := 0; name < len(names); {
		switch hasPart := part < len(parts); {
		case hasPart && parts[part] == "**":
			part++
			resumePart, resumeName = part, name
		case hasPart && fitsName(parts[part], names[name]):
			part, name = part+1, name+1
		case resumePart >= 0:
			resumeName++
			part, name = resumePart, resumeName
		default:
			return false
		}
	}
	return part == len(parts)
}

func fitsName(part, name string) bool {
	fits, _ := path.Match(part, name) // a bad pattern names nothing, in git too
	return fits
}
