package app

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/templates"
)

// Conventions sums up the chain from checklists to audit, over the last seven days.
type Conventions struct {
	checklist.Folder
	Version   int        `json:"version"`
	Guard     bool       `json:"guard"`
	Sessions  int        `json:"sessions"`
	Rings     int        `json:"rings"`
	Reads     int        `json:"reads"`
	Denials   int        `json:"denials"`
	Misses    int        `json:"misses"`
	LastAudit *time.Time `json:"lastAudit"`
	Lapsed    bool       `json:"lapsed"`
}

const auditedFile = "audited"

// conventionsOf returns nil when there are no checklists.
func conventionsOf(root home.Root, set settings.Settings) *Conventions {
	folder, _ := checklist.Find(root, set.ChecklistDir)
	if folder == nil {
		return nil
	}
	version, _ := folder.Version(root) // a state folder that cannot be written is reported elsewhere
	c := &Conventions{Folder: *folder, Version: version.Number, Guard: set.Guard}
	unaudited := time.Now()
	for _, row := range auditRows(root, time.Time{}) {
		if !row.metChecklists {
			continue
		}
		if row.Rings > 0 {
			unaudited = row.Last
		}
		if time.Since(row.Last) < week {
			c.Sessions, c.Rings, c.Reads, c.Denials = c.Sessions+1, c.Rings+row.Rings, c.Reads+row.Reads, c.Denials+row.Denials
			if row.Missed {
				c.Misses++
			}
		}
	}
	if info, err := os.Stat(root.State(auditedFile)); err == nil {
		unaudited, c.LastAudit = info.ModTime(), optional(info.ModTime())
	}
	c.Lapsed = time.Since(unaudited) > week
	return c
}

// AuditRow is one session's part in the chain.
type AuditRow struct {
	Session   string    `json:"session"`
	Host      string    `json:"host"`
	Project   string    `json:"project"`
	Rings     int       `json:"rings"`
	Reads     int       `json:"reads"`
	Denials   int       `json:"denials"`
	Missed    bool      `json:"missed"`
	StoodDown bool      `json:"stoodDown"`
	Last      time.Time `json:"last"`
	// Triggers sums up what the triggers of all skills did in it.
	Triggers hooks.Tally `json:"triggers"`
	// Skills has the same for each live skill and checklist that fired. Only Audit fills it in.
	Skills map[string]hooks.Tally `json:"skills,omitempty"`

	byRule        map[string]hooks.Tally
	metChecklists bool
}

func auditRows(root home.Root, since time.Time) []AuditRow {
	rows := []AuditRow{}
	for _, s := range hooks.States(root) {
		metChecklists := s.Rung != "" || s.Rings+s.Reads+s.Denials > 0 || s.Missed()
		var triggers hooks.Tally
		for _, tally := range s.Tallies {
			triggers.Add(tally)
		}
		if last := time.UnixMilli(s.Last); last.After(since) && (metChecklists || triggers.Fired > 0) {
			rows = append(rows, AuditRow{s.ID, s.Host, s.Project.ID, s.Rings, s.Reads, s.Denials, s.Missed(), s.StoodDown, last, triggers, nil, s.Tallies, metChecklists})
		}
	}
	return rows
}

// Audit lists the sessions since a time, by default a week ago, and leaves a timestamp. It also says whether there are checklists.
func (a App) Audit(since time.Time) (rows []AuditRow, inUse bool, err error) {
	set, err := settings.Load(a.Root)
	if err != nil {
		return nil, false, err
	}
	folder, _ := checklist.Find(a.Root, set.ChecklistDir)
	rows = auditRows(a.Root, cmp.Or(since, time.Now().Add(-week)))
	if err := a.nameTallies(rows); err != nil {
		return nil, false, err
	}
	return rows, folder != nil, files.Replace(a.Root.State(auditedFile), []byte(time.Now().UTC().Format(time.RFC3339)+"\n"))
}

// nameTallies opens the store only if a trigger fired.
func (a App) nameTallies(rows []AuditRow) error {
	if !slices.ContainsFunc(rows, func(row AuditRow) bool { return row.Triggers.Fired > 0 }) {
		return nil
	}
	names, err := read(a, func(v *review.View) (map[string]string, error) { return ruleNames(v), nil })
	for i, row := range rows {
		rows[i].Skills = map[string]hooks.Tally{}
		for rule, tally := range row.byRule {
			if name := names[rule]; name != "" {
				rows[i].Skills[name] = tally
			}
		}
	}
	return err
}

// InitConventions puts checklists on main: the examples in a language, or a copy of a person's own folder.
func (a App) InitConventions(dir, lang string) (*Conventions, error) {
	return write(a, func(tx *review.Tx) (_ *Conventions, err error) {
		var folder skill.Folder
		switch {
		case dir != "" && !files.Exists(filepath.Join(a.path(dir), checklist.IndexFile)):
			return nil, words.Error("app.no-not-folder-checklists", dir, checklist.IndexFile)
		case dir != "":
			folder, err = skill.ReadFolder(a.path(dir))
		case tx.Skill(checklist.Name).Live():
			return nil, words.Error("app.there-checklists-already-edit", a.Root.Checklists())
		default:
			folder, err = exampleChecklists(cmp.Or(lang, string(tx.Settings.Lang())))
		}
		if err == nil {
			err = tx.SubmitAndApprove(review.Submission{Target: review.Target{Name: checklist.Name}, Folder: folder})
		}
		if err == nil {
			err = tx.Settle()
		}
		return conventionsOf(a.Root, tx.Settings), err
	})
}

func exampleChecklists(lang string) (skill.Folder, error) {
	entries, err := fs.ReadDir(templates.Files, "checklists/"+lang)
	if err != nil {
		return nil, words.Error("app.examples-come-en-zh", lang)
	}
	folder := skill.Folder{}
	for _, entry := range entries {
		data, err := templates.Files.ReadFile("checklists/" + lang + "/" + entry.Name())
		if err != nil {
			return nil, err
		}
		folder[entry.Name()] = skill.File{Data: data}
	}
	return folder, nil
}
