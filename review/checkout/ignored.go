package checkout

import (
	"slices"
	"strings"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
)

// restoreIgnored gives a version back the files that the project's ignore files kept out of this checkout. Nobody deleted those.
func (c *Checkout) restoreIgnored(version, base skill.Folder, dir string) {
	isIgnored := skill.IgnoredFromAbove(dir, func(file string) []byte {
		patterns, _ := exported.ReadSource(c.abs(file))
		return []byte(patterns)
	})
	for name, file := range base {
		if _, isThere := version[name]; !isThere && isIgnored(name) {
			version[name] = file
		}
	}
}

// noteIgnored says which exported files "git add" would pass over.
func (r *run) noteIgnored() {
	if len(r.wanted) == 0 || !r.hasHistory() {
		return
	}
	ignored, _ := repo.WorkTree(r.top).Ignored(exported.SkillsDir, exported.LinksDir) // the export itself needs no git
	for i, row := range r.report.Rows {
		w := r.wanted[row.Name]
		if w == nil || !row.Detail.IsZero() || row.Result == Removed {
			continue
		}
		hidden := slices.DeleteFunc(slices.Clone(ignored), func(file string) bool {
			inSkill, isInside := strings.CutPrefix(file, row.Path+"/")
			_, isOfSkill := w.Files[inSkill]
			isExported := file == linkPath(row.Name) && row.Path == pathOf(row.Name, exported.AsSkill) || isInside && (isOfSkill || inSkill == skill.StampFile)
			return !isExported
		})
		if len(hidden) > 0 {
			r.report.Rows[i].Detail = words.Of("checkout.git-ignores-teammates-get", text.Cut(strings.Join(hidden, ", "), 300))
		}
	}
}
