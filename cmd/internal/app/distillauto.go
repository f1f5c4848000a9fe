package app

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/retro/retro/cmd/internal/distill"
	"github.com/retro/retro/cmd/internal/oneshot"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/detach"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/project"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/shell"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/review"
)

// enoughSessions is how many new sessions make a project worth distilling.
const enoughSessions = 10

// distillProgress is how far a project has been distilled. It holds no text of any session.
type distillProgress struct {
	Covered distill.Covered `json:"covered"`
	// Unsent holds hashes of what is covered, but fitted in no request yet.
	Unsent []string `json:"unsent,omitempty"`
	// Learned is how many of its sessions retro had counted by then.
	Learned int       `json:"learned"`
	Tried   time.Time `json:"tried"`
	Agreed  agreement `json:"agreed,omitzero"`
}

// agreement is whose sessions a person last let go to which program. It holds for one project alone.
type agreement struct {
	With  oneshot.Program `json:"with"`
	Hosts []string        `json:"hosts"`
}

func (a agreement) exists() bool { return a.With != "" && len(a.Hosts) > 0 }

func progressFile(root home.Root, projectID string) string {
	return root.Path("distilled", text.Hash(16, projectID)+".json")
}

// latestAgreementFile only tells the panel which command it may offer.
func latestAgreementFile(root home.Root) string { return root.Path("distilled", "agreed.json") }

// loadProgress takes a damaged file for none, which at worst sends the same sessions again.
func loadProgress(root home.Root, projectID string) (p distillProgress) {
	if files.ReadJSON(progressFile(root, projectID), &p) != nil {
		return distillProgress{}
	}
	return p
}

func (a App) recordDistilled(plan *DistillPlan, r DistillRequest) (err error) {
	progress := r.progress
	progress.Tried, progress.Agreed = time.Now(), loadProgress(a.Root, r.Project).Agreed // it may have been withdrawn meanwhile
	if !plan.automatic {
		progress.Agreed = progress.Agreed.with(plan.With, r.Sessions)
		err = files.Save(latestAgreementFile(a.Root), files.JSON(progress.Agreed))
	}
	if err = errors.Join(err, files.Save(progressFile(a.Root, r.Project), files.JSON(progress))); err != nil {
		return err
	}
	return a.refreshDistillDue()
}

func (a App) refreshDistillDue() error {
	_, err := read(a, func(v *review.View) (struct{}, error) { return struct{}{}, markDistillDue(v) })
	return err
}

// IsAgreed reports whether any of a plan's projects has an agreement for DeclineDistill to take back.
func (a App) IsAgreed(plan *DistillPlan) bool {
	for _, r := range plan.Requests {
		if loadProgress(a.Root, r.Project).Agreed.exists() {
			return true
		}
	}
	return false
}

// DeclineDistill takes a person's no to a plan: its projects stay home, in the background too, until one is sent by hand.
func (a App) DeclineDistill(plan *DistillPlan) error {
	for _, r := range plan.Requests {
		progress := loadProgress(a.Root, r.Project)
		if !progress.Agreed.exists() {
			continue
		}
		progress.Agreed = agreement{}
		if err := files.Save(progressFile(a.Root, r.Project), files.JSON(progress)); err != nil {
			return err
		}
	}
	return a.refreshDistillDue()
}

// with adds hosts to an agreement. What was agreed for one program says nothing about another.
func (a agreement) with(program oneshot.Program, sessions []Count) agreement {
	agreed := agreement{With: program}
	if a.With == program {
		agreed.Hosts = slices.Clone(a.Hosts)
	}
	for _, count := range sessions {
		agreed.Hosts = append(agreed.Hosts, count.Name)
	}
	agreed.Hosts = slices.Compact(slices.Sorted(slices.Values(agreed.Hosts)))
	return agreed
}

// DistillPrograms lists the hosts that are installed, and the command that a person last agreed to.
func (a App) DistillPrograms() []string {
	programs := []string{}
	for _, h := range hooks.Hosts {
		if oneshot.Program(h.Name).Installed() {
			programs = append(programs, h.Name)
		}
	}
	var latest agreement
	if files.ReadJSON(latestAgreementFile(a.Root), &latest) == nil && latest.exists() && latest.With.Host() == nil {
		programs = append(programs, string(latest.With))
	}
	return programs
}

func learnedSessions(v *review.View, projectID string) int {
	if p := v.Knowledge().Projects[projectID]; p != nil {
		return p.Sessions
	}
	return 0
}

// worthDistilling lists the projects, or the one named, with enough sessions since they were last distilled.
func worthDistilling(v *review.View, projectID string) (ids []string) {
	for _, p := range projectsOf(v, projectID) {
		if p.Sessions < enoughSessions || p.ID == project.Unknown {
			continue
		}
		progress := loadProgress(v.Root, p.ID)
		// Sessions may be distilled first and imported later.
		if p.Sessions-max(progress.Learned, len(progress.Covered)) >= enoughSessions {
			ids = append(ids, p.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// distillSuggestion is the command that would distill what is worth it, or "".
func distillSuggestion(v *review.View, projectID string) Step {
	switch ids := worthDistilling(v, projectID); len(ids) {
	case 0:
		return ""
	case 1:
		return Step("retro distill --project " + shell.Quote(ids[0]))
	}
	return "retro distill --all"
}

// markDistillDue leaves the suggestion where the news line finds it. The file's age says whether that is news.
func markDistillDue(v *review.View) error {
	path, suggestion := hooks.DistillDueFile(v.Root), distillSuggestion(v, "")
	needsAsking := func(id string) bool { return !v.Settings.AutoDistill || !loadProgress(v.Root, id).Agreed.exists() }
	if !slices.ContainsFunc(worthDistilling(v, ""), needsAsking) {
		if err := os.Remove(path); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	if told, _ := os.ReadFile(path); string(told) == string(suggestion) {
		return nil
	}
	return files.Replace(path, []byte(suggestion))
}

// dueForAutoDistill maps each project that may now be distilled unasked to what was agreed for it.
func (a App) dueForAutoDistill() (map[string]agreement, error) {
	if set, err := settings.Load(a.Root); err != nil || !set.Enabled || !set.AutoDistill {
		return nil, err
	}
	return read(a, func(v *review.View) (map[string]agreement, error) {
		due := map[string]agreement{}
		for _, id := range worthDistilling(v, "") {
			if progress := loadProgress(a.Root, id); progress.Agreed.exists() && time.Since(progress.Tried) >= week {
				due[id] = progress.Agreed
			}
		}
		return due, nil
	})
}

// startAutoDistill uses a process of its own, since a model takes minutes and the learner may live in a host's.
func (a App) startAutoDistill() {
	due, err := a.dueForAutoDistill()
	if err == nil && len(due) > 0 {
		err = detach.Self("distill", "--auto", "--root", string(a.Root))
	}
	if err != nil {
		a.Root.Log(home.Fault, "automatic distilling: %v", err)
	}
}

// AutoDistill distills the projects that are due. It logs its faults.
func (a App) AutoDistill(ctx context.Context) {
	due, err := a.claimDue()
	for _, id := range slices.Sorted(maps.Keys(due)) {
		plan, fault := a.PlanDistill(Distilling{Project: id, With: string(due[id].With), Hosts: due[id].Hosts})
		if isStillAgreed := loadProgress(a.Root, id).Agreed.With == due[id].With; fault == nil && isStillAgreed {
			plan.automatic = true
			_, fault = a.Distill(ctx, plan, Sending{})
		}
		if !errors.Is(fault, errNoSessions) {
			err = cmp.Or(err, fault)
		}
	}
	if err != nil {
		a.Root.Log(home.Fault, "automatic distilling: %v", err)
	}
}

// claimDue starts each due project's week before anything is sent, so that neither a failure nor a second process sends it again.
func (a App) claimDue() (map[string]agreement, error) {
	if err := a.Root.Create(); err != nil {
		return nil, err
	}
	unlock, err := files.LockBriefly(a.Root.State("auto-distill.lock"), files.Exclusive)
	if err != nil {
		return nil, err
	}
	defer unlock()
	due, err := a.dueForAutoDistill()
	for id := range due {
		progress := loadProgress(a.Root, id)
		progress.Tried = time.Now()
		if err := files.Save(progressFile(a.Root, id), files.JSON(progress)); err != nil {
			return nil, err
		}
	}
	return due, err
}
