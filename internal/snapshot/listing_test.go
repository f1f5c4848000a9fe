package snapshot

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestProjectSkillsFollowTheDigestAndAreToldOnce(t *testing.T) {
	d := Digest{Title: "Lessons:", Entries: []string{"A fix.", "A short note.", "A note that is over the budget.", "Deploy (skill deploy)"}, Skills: []Listed{
		{Name: "short", Description: "A short note.", Entry: "A short note.", IsWhole: true},
		{Name: "over", Description: "A note that is over the budget.", Entry: "A note that is over the budget.", IsWhole: true},
		{Name: "deploy", Description: "Deploy", Entry: "Deploy (skill deploy)"},
	}}
	got, omitted := d.WithSkills(Listing{Root: "/r", Lang: "en", Budget: 60, Room: 1000})
	digest, list, _ := strings.Cut(filepath.ToSlash(got), "\n\n")
	_, list, _ = strings.Cut(list, "\n")
	if digest != "Lessons:\n- A fix.\n- A short note." || omitted != nil ||
		list != "- over: A note that is over the budget. (/r/skills/over/SKILL.md)\n- deploy: Deploy (/r/skills/deploy/SKILL.md)" {
		t.Errorf("got %q, without %q", got, omitted)
	}
}

func TestSkillsAreShortenedAndThenCounted(t *testing.T) {
	for count, fitsAll := range map[int]bool{3: true, 15: true, 200: false} {
		d := Digest{Title: "Lessons:", Entries: []string{"A fix."}}
		for n := range count {
			d.Skills = append(d.Skills, Listed{Name: fmt.Sprint("skill-", n), Description: strings.Repeat("部署", 500)})
		}
		got, omitted := d.WithSkills(Listing{Root: "/r", Lang: "en", Budget: 1200, Room: 10000})
		saysSo := strings.Contains(got, fmt.Sprint(len(omitted), " more did not fit"))
		if len(got) > 10000 || !strings.HasPrefix(got, "Lessons:\n- A fix.") || strings.Count(got, "SKILL.md")+len(omitted) != count || saysSo == fitsAll {
			t.Errorf("%d skills: %d bytes, %d left out", count, len(got), len(omitted))
		}
	}
}
