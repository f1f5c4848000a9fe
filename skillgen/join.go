package skillgen

import (
	"cmp"
	"slices"

	"github.com/retro/retro/internal/event"
)

func newChanges() Changes {
	return Changes{map[*Project]bool{}, map[*Pitfall]bool{}, map[*Flow]bool{}, map[*Use]bool{}, map[string]*Session{}}
}

// Join moves everything known about one project into another.
func (k *Knowledge) Join(from *Project, to string) Changes {
	into, changed := k.Project(to), newChanges()
	delete(k.Projects, from.ID)
	changed.Projects[into], into.watched = true, nil
	into.Sessions, into.Calls, into.Failures = into.Sessions+from.Sessions, into.Calls+from.Calls, into.Failures+from.Failures
	into.Dir, into.Starts = cmp.Or(into.Dir, from.Dir), into.Starts.with(from.Starts...)
	for day, failures := range from.Days {
		into.countDay(day, failures)
	}
	for _, f := range from.Flows {
		changed.Flows[into.AddFlow(f)] = true
	}
	for signature, p := range from.Pitfalls {
		p.Project = to
		if old := into.Pitfalls[signature]; old != nil {
			p.Count, p.Sessions, p.Used = p.Count+old.Count, p.Sessions+old.Sessions, p.Used+old.Used
			p.Last, p.LastHit, p.Hits, p.Worked = max(p.Last, old.Last), max(p.LastHit, old.LastHit), p.Hits.with(old.Hits...), nil
			for _, fix := range old.Fixes {
				if at := slices.IndexFunc(p.Fixes, func(f Fix) bool { return f.Key == fix.Key }); at >= 0 {
					p.Fixes[at].Count += fix.Count
				} else {
					p.Fixes = append(p.Fixes, fix)
				}
			}
		}
		into.Pitfalls[signature], changed.Pitfalls[p] = p, true
	}
	return changed
}

// AddSkeleton counts turns that another tool recorded with no commands.
// Given the same key again, it adds only what the count has grown by.
func (l *Learner) AddSkeleton(key, projectID, skeleton string, turns int, last int64) error {
	key = SessionKey(event.Place{Session: key})
	session, err := l.session(key, last)
	if err != nil || turns <= session.Turns || skeleton == "" {
		return err
	}
	project := l.knowledge.Project(projectID)
	l.Changed.Flows[project.AddFlow(&Flow{Skeleton: skeleton, Count: turns - session.Turns, Last: last})] = true
	session.Turns, l.Changed.Sessions[key], l.Changed.Projects[project] = turns, session, true
	return nil
}
