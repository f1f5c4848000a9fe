package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/repo"
	"github.com/retro/retro/skillgen"
	"github.com/retro/retro/skillgen/evidence"
)

// A session's record only grows, and git keeps every version of it. So once its file is large, that is
// set aside as a part in a folder of the same name, and the file starts again with what is new.

// maxSessionFile is in bytes.
const maxSessionFile = 2 << 10

func partsFolder(file string) string { return strings.TrimSuffix(file, ".json") }

// partsOf returns what was set aside of a session's file, oldest first.
func (v *View) partsOf(file string) []repo.Entry {
	if folder := v.repo.Lookup(v.drafts.tree, partsFolder(file)); folder.IsDir() {
		return slices.Clone(v.repo.Entries(folder.Hash))
	}
	return nil
}

// joined returns all that some of a session's files hold. Where they differ, the later one counts.
func (v *View) joined(file string, parts []repo.Entry) *skillgen.Session {
	var whole *skillgen.Session
	var calls, marks evidence.IDs
	flows := map[skillgen.ID]string{}
	for _, e := range parts {
		if part := decoded[skillgen.Session](v, file, e); part != nil {
			whole, calls, marks = part, append(calls, part.Calls...), append(marks, part.Marks...)
			maps.Copy(flows, part.Flows)
		}
	}
	if whole != nil && len(parts) > 1 {
		whole.Calls, whole.Marks, whole.Flows = evidence.IDs{}.Union(calls), evidence.IDs{}.Union(marks), flows
	}
	return whole
}

func (a archive) Session(key string) *skillgen.Session {
	file := fanned(sessionsDir, key)
	return a.joined(file, append(a.partsOf(file), a.repo.Lookup(a.drafts.tree, file)))
}

// stageSession adds to the batch what the session's parts lack.
func (tx *Tx) stageSession(batch *jsonBatch, key string, session skillgen.Session) {
	file := fanned(sessionsDir, key)
	parts := tx.partsOf(file)
	if last := tx.repo.Lookup(tx.drafts.tree, file); last.IsFile() {
		if content := tx.repo.Blob(last.Hash); len(content) > maxSessionFile {
			tx.repo.PutFile(tx.drafts.edits, fmt.Sprintf("%s/%06d.json", partsFolder(file), len(parts)), content)
			parts = append(parts, last)
		}
	}
	if aside := tx.joined(file, parts); aside != nil {
		session.Calls = slices.DeleteFunc(slices.Clone(session.Calls), aside.Calls.Has)
		session.Marks = slices.DeleteFunc(slices.Clone(session.Marks), aside.Marks.Has)
		session.Flows = maps.Clone(session.Flows)
		maps.DeleteFunc(session.Flows, func(call skillgen.ID, flow string) bool {
			old, isAside := aside.Flows[call]
			return isAside && old == flow
		})
	}
	batch.add(file, &session)
}
