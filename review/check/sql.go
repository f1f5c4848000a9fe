package check

import (
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// statement is a piece of SQL, with its first line.
type statement struct {
	line int
	text string
}

// emptyingVerbs start the statements that are sought here.
const emptyingVerbs = "truncate |delete from |drop schema "

// emptyingStatements finds the SQL that leaves nothing of a table or a schema, in whatever text it stands.
// "delete from disk" is English too, so in small letters it must stand as a statement does.
func emptyingStatements(t *pattern.Text, lines []string) (found []statement) {
	const (
		name     = `[\w$%{\["][\w$%{}\[\]."]*|` + "`\\w+`"
		capitals = `\b(?:TRUNCATE|DELETE FROM|DROP SCHEMA) +(?:` + name + `)`
		small    = `(?i:(?:^|[;"'>` + "`" + `])\s*(?:(?:truncate table|drop schema) +(?:` + name + `)|(?:truncate|delete from) +(?:` + name + `)(?: cascade)? *(?:;|$|["'` + "`" + `]\)?$)))`
	)
	if !t.Holds("truncate ") && !t.Holds("delete from ") && !t.Holds("drop schema ") {
		return nil
	}
	for i, line := range lines {
		if !pattern.ContainsAny(pattern.Lower(line), emptyingVerbs) {
			continue
		}
		for _, at := range pattern.Get(capitals+`|`+small).FindAllStringIndex(strings.TrimRight(line, " \r"), -1) {
			head := strings.TrimLeft(line[at[0]:at[1]], " \t;\"'>`")
			verb, _, _ := strings.Cut(head, " ")
			isSentence := pattern.OneOf(verb, "Truncate Delete Drop") && !strings.HasSuffix(head, ";")
			isPrivilege := pattern.Get(`^TRUNCATE (?:ON|OR|AND|or|and|is|on|to)$`).MatchString(head)
			isNarrowed := strings.EqualFold(verb, "delete") && !strings.HasSuffix(head, ";") && hasCondition(line[at[1]:], lines[i+1:])
			if !isSentence && !isPrivilege && !isNarrowed {
				found = append(found, statement{i + 1, head})
				break
			}
		}
	}
	return found
}

// hasCondition reports whether the rest of a statement has a WHERE.
func hasCondition(rest string, following []string) bool {
	const maxLines, end = 10, "(?i);|`(?:\\W|$)|^\\s*$|^\\s*(?:delete|insert|update|select|truncate)\\b"
	for i, line := range append([]string{rest + " ."}, following[:min(len(following), maxLines)]...) {
		line, _, _ = strings.Cut(line, "-- ")
		ends := pattern.Get(end).FindStringIndex(line)
		if ends != nil {
			line = line[:ends[0]]
		}
		if pattern.Get(`(?i)\bwhere\b`).MatchString(line) || i == 0 && strings.HasPrefix(strings.TrimSpace(line), "...") {
			return true
		} else if ends != nil {
			break
		}
	}
	return false
}
