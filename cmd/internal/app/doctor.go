package app

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

// Diagnosis is one line of the doctor's report.
type Diagnosis struct {
	Area   string     `json:"area"`
	Status Health     `json:"status"`
	Detail words.Text `json:"detail"`
	Mend   string     `json:"mend,omitempty"` // the command that mends it
}

// Health is how one part is doing.
type Health string

// The statuses of a diagnosis.
const (
	Sound   Health = "ok"
	Notice  Health = "note"
	Problem Health = "problem"
)

type doctor struct {
	App
	report []Diagnosis
}

func (d *doctor) say(area string, status Health, mend, key string, args ...any) {
	d.report = append(d.report, Diagnosis{area, status, words.Of(key, args...), mend})
}

// Ago says how long ago a time was, or "never".
func Ago(t *time.Time) words.Text {
	if t == nil {
		return words.Of("app.never")
	}
	switch age := time.Since(*t); {
	case age < time.Minute:
		return words.Of("app.just-now")
	case age < time.Hour:
		return words.Of("app.ago", words.Count(int(age.Minutes()), "minute"))
	case age < 48*time.Hour:
		return words.Of("app.ago", words.Count(int(age.Hours()), "hour"))
	default:
		return words.Of("app.ago", words.Count(int(age.Hours()/24), "day"))
	}
}

const fixCommand = "retro doctor --fix"

// Doctor checks every layer.
func (a App) Doctor() []Diagnosis {
	d := &doctor{App: a}
	o, err := a.options()
	if err != nil {
		d.say("settings", Problem, fixCommand, "common.whole", firstLine(err))
		return d.report
	}
	for _, lock := range review.StaleRefLocks(a.Root) {
		d.say("store", Problem, fixCommand, "app.git-died-left-lock", lock)
	}
	if len(d.report) > 0 {
		return d.report
	}
	for _, pattern := range o.Settings.Unmatchable() {
		d.say("settings", Problem, "", "app.ignoreprojects-matches-nothing-because", pattern)
	}
	if err := review.Read(o, d.examine); err != nil {
		d.say("store", Problem, fixCommand, "common.whole", inOneLine(err))
	}
	return d.report
}

// Repair clears what stops the store from opening, rebuilds whatever can be derived,
// and then checks every layer. Nothing that a person wrote is deleted.
func (a App) Repair() []Diagnosis {
	d := &doctor{App: a}
	for _, dir := range []string{"", "spool", "sessions", "snapshot"} {
		if info, err := os.Lstat(d.Root.State(dir)); err == nil && !info.IsDir() {
			_ = os.Remove(d.Root.State(dir))
		}
	}
	o, err := d.repairedOptions()
	if err != nil {
		d.say("settings", Problem, "", "common.whole", inOneLine(err))
		return d.report
	}
	for _, lock := range review.RemoveStaleRefLocks(o) {
		d.say("store", Notice, "", "app.removed-stale-lock", lock)
	}
	o.Rebuild = true
	if err = review.Update(o, func(*review.Tx) error { return nil }); err != nil { // what cannot be derived is git's to find
		d.say("store", Problem, "git --git-dir "+a.Root.Repo()+" fsck --lost-found", "common.whole", inOneLine(err))
		return d.report
	}
	return append(d.report, a.Doctor()...)
}

func (d *doctor) repairedOptions() (review.Options, error) {
	o, spoilt := d.options()
	if spoilt == nil {
		return o, nil
	} else if d.isAgent() {
		return o, errors.Join(firstLine(spoilt).Err(), &review.NeedsPerson{What: words.Of("app.repair-settings")})
	}
	notes, err := settings.Repair(d.Root)
	for _, note := range notes {
		d.say("settings", Notice, "", "common.whole", note)
	}
	if err != nil {
		return o, err
	}
	return d.options()
}

func inOneLine(err error) words.Text { return words.From(err).InOneLine() }

func firstLine(err error) words.Text {
	return words.From(err).Map(func(all string) string {
		line, _, _ := strings.Cut(all, "\n")
		return line
	})
}

func (d *doctor) examine(v *review.View) error {
	st := statusOf(v, "")
	d.repository(v, st)
	if !st.Enabled {
		d.say("settings", Notice, "retro set enabled=true", "app.retro-off")
	}
	d.secrets(v)
	d.skills(v, st)
	d.hosts(skillsToLink(v))
	d.adoptions()
	d.conventions(v, st.Conventions)
	if st.Remote != "" {
		d.say("team", Sound, "", "app.last-synced", st.RemotesText(), Ago(st.LastSync))
	}
	if st.Faults > 0 {
		d.say("log", Notice, "", "app.retro-let-agent-carry", words.Count(st.Faults, "fault"), d.Root.LogFile(), st.LastFault)
	}
	return nil
}

func (d *doctor) repository(v *review.View, st Status) {
	if !files.Exists(v.Root.Repo()) && store.IsBusy(v.Root) {
		d.say("store", Notice, "", "app.another-retro-creating-not", v.Root.Repo())
		return
	}
	switch err := v.Git().Check(); {
	case errors.Is(err, repo.ErrNoGit):
		d.say("store", Notice, "", "app.opens-git-not-installed", v.Root.Repo())
	case err != nil:
		d.say("store", Problem, "retro git fsck", "app.damaged-restore-from-backup", v.Root.Repo(), firstLine(err))
	default:
		d.say("store", Sound, "", "app.sound", v.Root.Repo(), words.Count(st.Skills, "skill"))
	}
}

// secrets says how much is there and never what, since a report gets pasted into chats and issues.
func (d *doctor) secrets(v *review.View) {
	plan := v.PlanSecretsPurge()
	if plan.Unmasked == 0 {
		return
	}
	where := plan.Extent()
	if plan.Shared {
		where = where.Then(words.Of("app.some-shared-revoke"))
	}
	d.say("secrets", Problem, "retro forget --purge --secrets", "app.earlier-release-stored-text", where)
}

func (d *doctor) skills(v *review.View, st Status) {
	for _, stray := range st.Strays {
		d.say("skills", Problem, "", "app.not-main-left", v.Root.Skills(), stray)
	}
	for _, sk := range v.LiveSkills() {
		if !sk.Fault.IsZero() {
			d.say("skills", Problem, "retro review edit "+sk.Name, "app.hosts-cannot-use", sk.Name, sk.Fault)
		}
	}
	for _, held := range st.Withheld {
		d.say("skills", Notice, "retro review show "+held.Name, "app.until-reviewed", adopted.WhoGoesWithout(v.Root, held.Name, held.Name), held.Why)
	}
	for _, local := range st.Local {
		if local.Kind == skill.Unfit {
			d.say("skills", Notice, "", "app.not-committed", local.Skill, local.Why)
		}
	}
}

func (d *doctor) conventions(v *review.View, c *Conventions) {
	_, skipped := checklist.Find(d.Root, v.Settings.ChecklistDir)
	for _, why := range skipped {
		d.say("checklists", Notice, "", "common.whole", why)
	}
	switch {
	case c == nil:
		d.say("checklists", Sound, "", "app.none-nothing-rings")
		return
	case c.Lapsed:
		d.say("audit", Problem, "retro audit", "app.audit-lapsed-last-run", Ago(c.LastAudit))
	}
	_, faults := c.Triggered()
	for _, fault := range faults {
		d.say("checklists", Problem, "", "app.triggers-do-not-fire", fault)
	}
	d.say("checklists", Sound, "", "app.version-last-audit", c.Version, c.Dir, c.Source, Ago(c.LastAudit))
}
