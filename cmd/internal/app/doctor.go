package app

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/retro/retro/internal/adopted"
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

// Diagnosis is one line of the doctor's report.
type Diagnosis struct {
	Area   string `json:"area"`
	Status Health `json:"status"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"` // the command that mends it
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

func (d *doctor) say(area string, status Health, mend, format string, args ...any) {
	d.report = append(d.report, Diagnosis{area, status, fmt.Sprintf(format, args...), mend})
}

// Ago says how long ago a time was, or "never".
func Ago(t *time.Time) string {
	if t == nil {
		return "never"
	}
	switch age := time.Since(*t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return text.Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return text.Count(int(age.Hours()), "hour") + " ago"
	default:
		return text.Count(int(age.Hours()/24), "day") + " ago"
	}
}

const fixCommand = "retro doctor --fix"

// Doctor checks every layer.
func (a App) Doctor() []Diagnosis {
	d := &doctor{App: a}
	o, err := a.options()
	if err != nil {
		d.say("settings", Problem, fixCommand, "%s", firstLine(err))
		return d.report
	}
	for _, lock := range review.StaleRefLocks(a.Root) {
		d.say("store", Problem, fixCommand, "a git that died left the lock %s", lock)
	}
	if len(d.report) > 0 {
		return d.report
	}
	for _, pattern := range o.Settings.Unmatchable() {
		d.say("settings", Problem, "", "%q in ignoreProjects matches nothing, because it is relative; write the folder in full", pattern)
	}
	if err := review.Read(o, d.examine); err != nil {
		d.say("store", Problem, fixCommand, "%s", inOneLine(err))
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
		d.say("settings", Problem, "", "%s", inOneLine(err))
		return d.report
	}
	for _, lock := range review.RemoveStaleRefLocks(o) {
		d.say("store", Notice, "", "removed the stale lock %s", lock)
	}
	o.Rebuild = true
	if err = review.Update(o, func(*review.Tx) error { return nil }); err != nil { // what cannot be derived is git's to find
		d.say("store", Problem, "git --git-dir "+a.Root.Repo()+" fsck --lost-found", "%s", inOneLine(err))
		return d.report
	}
	return append(d.report, a.Doctor()...)
}

func (d *doctor) repairedOptions() (review.Options, error) {
	o, spoilt := d.options()
	if spoilt == nil {
		return o, nil
	} else if d.isAgent() {
		return o, errors.Join(errors.New(firstLine(spoilt)), &review.NeedsPerson{What: "repair the settings"})
	}
	notes, err := settings.Repair(d.Root)
	for _, note := range notes {
		d.say("settings", Notice, "", "%s", note)
	}
	if err != nil {
		return o, err
	}
	return d.options()
}

func inOneLine(err error) string { return strings.ReplaceAll(err.Error(), "\n", "; ") }

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func (d *doctor) examine(v *review.View) error {
	st := statusOf(v, "")
	d.repository(v, st)
	if !st.Enabled {
		d.say("settings", Notice, "retro set enabled=true", "retro is off")
	}
	d.secrets(v)
	d.skills(v, st)
	d.hosts(skillsToLink(v))
	d.adoptions()
	d.conventions(v, st.Conventions)
	if st.Remote != "" {
		d.say("team", Sound, "", "%s, last synced %s", st.RemotesText(), Ago(st.LastSync))
	}
	if st.Faults > 0 {
		d.say("log", Notice, "", "retro let the agent carry on past %s of its own in 7 days (see %s); the last: %s", text.Count(st.Faults, "fault"), d.Root.LogFile(), st.LastFault)
	}
	return nil
}

func (d *doctor) repository(v *review.View, st Status) {
	if !files.Exists(v.Root.Repo()) && store.IsBusy(v.Root) {
		d.say("store", Notice, "", "another retro is creating %s, so it was not checked", v.Root.Repo())
		return
	}
	switch err := v.Git().Check(); {
	case errors.Is(err, repo.ErrNoGit):
		d.say("store", Notice, "", "%s opens; git is not installed, so it was not checked further, and sync will not work", v.Root.Repo())
	case err != nil:
		d.say("store", Problem, "retro git fsck", "%s is damaged; restore it from a backup: %s", v.Root.Repo(), firstLine(err))
	default:
		d.say("store", Sound, "", "%s is sound, with %s", v.Root.Repo(), text.Count(st.Skills, "skill"))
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
		where += "; some of it was shared, so revoke it"
	}
	d.say("secrets", Problem, "retro forget --purge --secrets", "an earlier release stored text that is masked today and may be secret, in %s", where)
}

func (d *doctor) skills(v *review.View, st Status) {
	for _, stray := range st.Strays {
		d.say("skills", Problem, "", "%s is not as main has it, and was left as it is: %s", v.Root.Skills(), stray)
	}
	for _, sk := range v.LiveSkills() {
		if sk.Fault != "" {
			d.say("skills", Problem, "retro review edit "+sk.Name, "hosts cannot use %s: %s", sk.Name, sk.Fault)
		}
	}
	for _, held := range st.Withheld {
		d.say("skills", Notice, "retro review show "+held.Name, "%s until it is reviewed: %s", adopted.WhoGoesWithout(v.Root, held.Name, held.Name), held.Why)
	}
	for _, local := range st.Local {
		if local.Kind == skill.Unfit {
			d.say("skills", Notice, "", "not committed in %s: %s", local.Skill, local.Why)
		}
	}
}

func (d *doctor) conventions(v *review.View, c *Conventions) {
	_, skipped := checklist.Find(d.Root, v.Settings.ChecklistDir)
	for _, why := range skipped {
		d.say("checklists", Notice, "", "%s", why)
	}
	switch {
	case c == nil:
		d.say("checklists", Sound, "", "none, so nothing rings")
		return
	case c.Lapsed:
		d.say("audit", Problem, "retro audit", "the audit has lapsed; last run: %s", Ago(c.LastAudit))
	}
	_, faults := c.Triggered()
	for _, fault := range faults {
		d.say("checklists", Problem, "", "its triggers do not fire: %s", fault)
	}
	d.say("checklists", Sound, "", "version %d, in %s (%s); last audit: %s", c.Version, c.Dir, c.Source, Ago(c.LastAudit))
}
