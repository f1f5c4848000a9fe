package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Listed is one of a project's own skills that has no trigger to bring it.
type Listed struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Entry is its line in the digest. That is all there is to a short note, and otherwise only points to the skill.
	Entry   string `json:"entry"`
	IsWhole bool   `json:"isWhole,omitempty"`
}

// Listing is how much may be said at a session's start.
type Listing struct {
	Root   home.Root
	Lang   text.Lang
	Budget int // characters, for the digest
	Room   int // bytes, for the digest and the list together
}

// WithSkills renders the digest and then the project's skills, for a host whose catalog cannot hold those.
// It returns the names of the skills that did not fit.
func (d Digest) WithSkills(l Listing) (all string, omitted []string) {
	fitting, skills := d.fitting(l.Budget), slices.Clone(d.Skills)
	skills = slices.DeleteFunc(skills, func(s Listed) bool { return s.IsWhole && slices.Contains(fitting, s.Entry) })
	if len(skills) == 0 {
		return d.Text(l.Budget), nil
	}
	listed := map[string]bool{}
	for _, s := range skills {
		listed[s.Entry] = true
	}
	d.Entries = slices.DeleteFunc(fitting, func(entry string) bool { return listed[entry] })
	all = strings.TrimPrefix(d.Text(l.Budget)+"\n\n"+words.Say(l.Lang, "hooks.project-skills"), "\n\n")
	notice := func(count int) string { return "\n" + words.Say(l.Lang, "hooks.more-skills", count) }
	lines := l.lines(skills, l.Room-len(all))
	for i, line := range lines {
		if isLast := i == len(lines)-1; len(all)+len(line) > l.Room || !isLast && len(all)+len(line)+len(notice(len(lines))) > l.Room {
			for _, s := range skills[i:] {
				omitted = append(omitted, s.Name)
			}
			return all + notice(len(omitted)), omitted
		}
		all += line
	}
	return all, nil
}

// The lengths to which descriptions are cut, in turn, before any skill is left out.
var descriptionLengths = []int{1024, 400, 160}

func (l Listing) lines(skills []Listed, room int) (lines []string) {
	for _, length := range descriptionLengths {
		lines = nil
		for _, s := range skills {
			lines = append(lines, fmt.Sprintf("%s%s: %s (%s)", bullet, s.Name, text.Cut(s.Description, length), l.Root.Path("skills", s.Name, skill.MainFile)))
		}
		if len(strings.Join(lines, "")) <= room {
			break
		}
	}
	return lines
}
