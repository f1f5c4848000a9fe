package checkout

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/redact"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

// wanted is the reviewed version of one of the project's skills, as it goes out.
type wanted struct {
	exported.Content
	refusal error // why it may not
}

// wanted returns what belongs in the checkout by name, and the names of the skills whose live version is not reviewed.
func (c *Checkout) wanted() (all map[string]*wanted, unreviewed []string) {
	all = map[string]*wanted{}
	for _, sk := range c.view.LiveSkills() {
		isOwn := c.owns(sk)
		if !sk.Reviewed() {
			if isOwn {
				unreviewed = append(unreviewed, sk.Name)
			}
			isOwn = c.ownsVersion(sk.Approved)
		}
		if isOwn {
			all[sk.Name] = c.render(sk)
		}
	}
	return all, unreviewed
}

func (c *Checkout) owns(sk *store.Skill) bool {
	return sk.Live() && c.view.Resolve(sk.Scope) == c.project
}

func (c *Checkout) ownsVersion(version repo.Hash) bool {
	if version.IsZero() || !c.view.Repo().Has(version) {
		return false
	}
	doc, err := skill.Parse(text.Decode(c.view.MainText(version)))
	return err == nil && c.view.Resolve(store.ScopeIn(doc)) == c.project
}

func (c *Checkout) render(sk *store.Skill) *wanted {
	version, err := c.view.Folder(sk.Approved)
	if err != nil {
		return &wanted{refusal: err}
	}
	w := &wanted{Content: exported.Render(version, formOf(sk, version))}
	if held := c.view.CheckSecrets(sk.Name, version); held != nil {
		w.refusal = held
	} else {
		w.refusal = c.firstLocalPath(w.Content)
	}
	return w
}

// formOf makes a lesson only of what loses nothing as a line of a page.
func formOf(sk *store.Skill, version skill.Folder) exported.Form {
	doc, err := skill.Parse(text.Decode(version[skill.MainFile].Data))
	if err != nil || len(version) > 1 {
		return exported.AsSkill
	}
	isForEveryone := !sk.Manual && doc.Metadata[skill.OSKey] == ""
	isInWords := sk.Note || doc.IsNote()
	if isInWords && isForEveryone && len(doc.Grants()) == 0 && exported.FitsEntry(doc.Body) {
		return exported.AsLesson
	}
	return exported.AsSkill
}

// firstLocalPath finds this user's home folder, the checkout or the store in what would go out.
func (c *Checkout) firstLocalPath(content exported.Content) error {
	texts := map[string]string{"its text": content.Lesson}
	for path, file := range content.Files {
		texts[path] = string(file.Data)
	}
	var folders []string
	for _, dir := range []string{c.top, c.spelled, string(c.view.Root), home.Expand("~"), resolved(home.Expand("~"))} {
		folders = append(folders, dir, filepath.ToSlash(dir), redact.Home(filepath.ToSlash(dir))) // a captured lesson says "~"
	}
	folders = slices.Compact(folders)
	for _, where := range slices.Sorted(maps.Keys(texts)) {
		for line := range strings.Lines(texts[where]) {
			if slices.ContainsFunc(folders, func(dir string) bool { return redact.NamesFolder(line, dir) }) {
				return words.Error("checkout.holds-local-path", where, text.Cut(text.OneLine(line), 120))
			}
		}
	}
	return nil
}
