package review

import (
	"bytes"
	"encoding/gob"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/repo"
)

// LogEntry is one change to main.
type LogEntry struct {
	Commit     repo.Hash `json:"commit"`
	Time       time.Time `json:"time"`
	Author     string    `json:"author"`
	Action     string    `json:"action"`
	Subject    string    `json:"subject"`
	Skills     []string  `json:"skills"`
	ApprovedBy string    `json:"approvedBy,omitempty"`
}

func (s *Store) logEntry(h repo.Hash) (LogEntry, repo.Hash) {
	c := s.git.Commit(h)
	subject, _, _ := strings.Cut(c.Message, "\n")
	e := LogEntry{Commit: h, Time: c.Time, Author: c.Author.Name, Action: "commit", Subject: subject, Skills: []string{}}
	for line := range strings.Lines(c.Message[strings.LastIndex(c.Message, "\n\n")+1:]) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case actionTrailer:
			e.Action = value
		case skillTrailer:
			e.Skills = append(e.Skills, value)
		case approverTrailer:
			e.ApprovedBy = value
		}
	}
	if e.Action == "commit" { // made with git, so only its trees can tell
		s.git.Diff(s.git.Commit(c.Parent()).Tree, c.Tree, func(file string, _, _ repo.Entry) bool {
			if file == Checklists || path.Dir(file) == "skills" {
				e.Skills = append(e.Skills, path.Base(file))
			}
			return file == "skills"
		})
	}
	return e, c.Parent()
}

// Log returns main's changes, newest first, for one skill or for all. A limit of 0 means all of them.
func (s *Store) Log(name string, limit int) ([]LogEntry, error) {
	entries := []LogEntry{}
	if name == "" {
		for h := s.main.tip; !h.IsZero() && (limit == 0 || len(entries) < limit); {
			var e LogEntry
			e, h = s.logEntry(h)
			entries = append(entries, e)
		}
		return entries, s.git.Err()
	}
	commits := s.commitsOf(name)
	if len(commits) == 0 && s.waiting(name) == nil {
		return nil, notFound("skill", name, s.Names())
	}
	for _, h := range commits {
		if limit == 0 || len(entries) < limit {
			e, _ := s.logEntry(h)
			entries = append(entries, e)
		}
	}
	return entries, s.git.Err()
}

// history lists which commits touched which skill, newest first, so that one skill's log needs no walk.
type history struct {
	Tip     repo.Hash
	Names   []string
	Commits []byte // one hash for each name
}

func (s *Store) commitsOf(name string) (commits []repo.Hash) {
	var cached, fresh history
	data, _ := os.ReadFile(s.Root.State("history"))
	if gob.NewDecoder(bytes.NewReader(data)).Decode(&cached) != nil || len(cached.Commits) != len(cached.Names)*len(repo.Hash{}) {
		cached = history{}
	}
	h := s.main.tip
	for !h.IsZero() && h != cached.Tip {
		var e LogEntry
		e, h = s.logEntry(h)
		for _, touched := range e.Skills {
			fresh.Names, fresh.Commits = append(fresh.Names, touched), append(fresh.Commits, e.Commit[:]...)
		}
	}
	if !h.IsZero() {
		fresh.Names, fresh.Commits = append(fresh.Names, cached.Names...), append(fresh.Commits, cached.Commits...)
	}
	var out bytes.Buffer
	if fresh.Tip = s.main.tip; fresh.Tip != cached.Tip && s.git.Err() == nil && gob.NewEncoder(&out).Encode(fresh) == nil {
		_ = files.Replace(s.Root.State("history"), out.Bytes()) // only a cache
	}
	for i, touched := range fresh.Names {
		if touched == name {
			commits = append(commits, repo.Hash(fresh.Commits[i*len(repo.Hash{}):]))
		}
	}
	return commits
}

// DiffAt returns what one commit did to one skill.
func (s *Store) DiffAt(commit repo.Hash, name string) (string, error) {
	c := s.git.Commit(commit)
	return s.Diff(name, s.git.Lookup(s.git.Commit(c.Parent()).Tree, folderPath(name)).Hash, s.git.Lookup(c.Tree, folderPath(name)).Hash)
}

const maxDiffBytes = 512 << 10

// Diff returns a unified diff between two versions of a skill.
func (s *Store) Diff(name string, from, to repo.Hash) (string, error) {
	old, err := s.git.Folder(from)
	if err != nil {
		return "", err
	}
	now, err := s.git.Folder(to)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	all := maps.Clone(old)
	maps.Copy(all, now)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		a, existed := old[file]
		b, exists := now[file]
		full := folderPath(name) + "/" + file
		labels := map[bool][2]string{true: {"a/" + full, "b/" + full}, false: {"/dev/null", "/dev/null"}}
		if a.Executable != b.Executable && exists {
			out.WriteString(full + map[bool]string{true: " is now executable\n", false: " is no longer executable\n"}[b.Executable])
		}
		switch {
		case existed == exists && bytes.Equal(a.Data, b.Data):
		case !isText(a.Data) || !isText(b.Data) || len(a.Data)+len(b.Data) > maxDiffBytes || len(a.Data)+len(b.Data) == 0:
			out.WriteString(full + " differs, and is binary, empty or too large to show\n")
		default:
			out.WriteString(udiff.Unified(labels[existed][0], labels[exists][1], string(a.Data), string(b.Data)))
		}
	}
	return out.String(), nil
}
