package app

import "github.com/retro/retro/internal/words"

// Result is what a command did with one skill.
type Result string

// The results.
const (
	Proposed          Result = "proposed"
	EditProposed      Result = "edit proposed"
	InConflict        Result = "conflict"
	Unchanged         Result = "unchanged"
	Refused           Result = "refused"
	LeftOut           Result = "left out"
	InDoubt           Result = "in doubt"
	Accepted          Result = "accepted"
	Approved          Result = "approved"
	ApprovedAndShared Result = "approved and shared"
	Joined            Result = "joined"
	LeftWaiting       Result = "left waiting"
	Rejected          Result = "rejected"
	Removed           Result = "removed"
	Forgotten         Result = "forgotten"
	Restored          Result = "restored"
	RolledBack        Result = "rolled back"
	Undone            Result = "undone"
	Shared            Result = "shared"
	Unshared          Result = "unshared"
	NotShared         Result = "not shared"
)

// Wording is the result in each language.
func (r Result) Wording() words.Text { return words.Term("term.result", r) }

// Outcome is what became of one name.
type Outcome struct {
	Name   string     `json:"name"`
	Result Result     `json:"result"`
	Detail words.Text `json:"detail,omitzero"`
}
