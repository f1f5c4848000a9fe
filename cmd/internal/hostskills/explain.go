package hostskills

import (
	"strings"

	"github.com/retro/retro/internal/words"
)

// Explain says what was left out of the folder that a host calls dir, in one line for each cause.
func Explain(dir string, omitted []Omission) (lines []words.Text) {
	type reason struct {
		Obstacle
		cause string
	}
	var reasons []reason
	skills, agents := map[reason][]string{}, map[reason][]string{}
	for _, o := range omitted {
		r := reason{o.Obstacle, o.Cause}
		reasons, skills[r], agents[r] = with(reasons, r), with(skills[r], o.Skill), with(agents[r], o.Agent)
	}
	for _, r := range reasons {
		names, without := strings.Join(skills[r], ", "), strings.Join(agents[r], ", ")
		switch r.Obstacle {
		case NameTaken:
			lines = append(lines, words.Of("hostskills.name-taken", r.cause, names, without))
		case WouldOffer:
			lines = append(lines, words.Of("hostskills.would-offer", dir, r.cause, names))
		case HoldsDouble:
			lines = append(lines, words.Of("hostskills.holds-double", names, dir, without, r.cause))
		case InBundle:
			lines = append(lines, words.Of("hostskills.in-bundle", names, dir, without, r.cause))
		case WouldDouble:
			lines = append(lines, words.Of("hostskills.would-double", dir, without, r.cause, names))
		}
	}
	return lines
}
