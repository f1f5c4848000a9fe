package review

import (
	"slices"
)

// ReopenSetAside proposes again each version that a sync reverted, within a project or with "" in all, and returns their names.
func (tx *Tx) ReopenSetAside(project string) (names []string, err error) {
	if err := tx.asPerson("review.restore-lesson"); err != nil {
		return nil, err
	}
	for _, d := range tx.Decisions() {
		if !d.IsSetAside {
			continue
		}
		sk := tx.Skill(d.Proposal.Name)
		switch inScope := project == "" || tx.Covers(sk.Scope, project); {
		case !inScope || !sk.Live() || sk.Tree == d.Proposal.Tree:
		case tx.Waiting(sk.Name) != nil:
			tx.store.Notify("export.set-aside-stays", sk.Name)
		default:
			tx.undo([]undoable{{decision: d}})
			names = append(names, sk.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}
