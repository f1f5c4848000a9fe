package skillgen

import "slices"

// Join moves everything known about one project into another.
func (k *Knowledge) Join(from *Project, to string, archive Archive) Changes {
	into, changed := k.Project(to), newChanges()
	delete(k.Projects, from.ID)
	changed.Projects[into] = true
	into.Sessions, into.Calls, into.Failures = into.Sessions+from.Sessions, into.Calls+from.Calls, into.Failures+from.Failures
	into.Starts = into.Starts.With(from.Starts...)
	into.Formerly = slices.Compact(slices.Sorted(slices.Values(slices.Concat(into.Formerly, from.Formerly, []string{from.ID}))))
	into.Folders, into.Landmarks = into.folders().Union(from.folders()), into.Landmarks.with(from.Landmarks).sampled()
	into.Flags = boundedFlags(into.Flags.Union(from.Flags))
	into.seenIn(from.Dir, from.DirSeen)
	for day, failures := range from.Days {
		into.countDay(day, failures)
	}
	for _, f := range from.Flows {
		changed.Flows[into.AddFlow(f)] = true
	}
	for signature := range from.Pitfalls {
		if r := archive.Record(from.ID, signature); r != nil {
			changed.Records = append(changed.Records, into.adopt(merged(archive.Record(to, signature), r)))
		}
	}
	return changed
}

// In returns the lesson as it would be in another project.
func (l *Lesson) In(scope string) *Lesson {
	moved := *l
	moved.Scope, moved.Met = scope, nil
	for _, met := range l.Met {
		moved.Met = append(moved.Met, met.In(scope))
	}
	return &moved
}

// IDsOf lists a project's id and its former ones, but for any that has become a project of its own again.
func (k *Knowledge) IDsOf(scope string) []string {
	ids := []string{scope}
	if p := k.Projects[scope]; p != nil {
		for _, id := range p.Formerly {
			if k.Projects[id] == nil {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
