package export

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/skill"
)

// journal tells what was done to the folders since the manifest was saved.
//
// A file and a record of it cannot change at one instant. So each change is a rename
// out of or into the journal's folder, noted beforehand: what lies there shows whether it happened.
type journal struct {
	dir    string
	notes  *os.File
	staged int
}

// rename is one line of the journal.
type rename struct {
	change
	Staged    string
	IsRemoval bool // it moves a file to Staged, and not from there
	IsFolder  bool
}

// notesFile starts with a dot, as do the staged files, since a staged folder has its skill's name.
const notesFile = ".journal"

func (j *journal) path(staged string) string { return filepath.Join(j.dir, staged) }

func (j *journal) open() (err error) {
	if err := j.clear(); err != nil {
		return err
	}
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	j.notes, err = os.OpenFile(j.path(notesFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	return err
}

func (j *journal) close() { _ = j.notes.Close() }

// clear removes the notes first, since without the staged files they would tell another story.
func (j *journal) clear() error {
	if err := os.RemoveAll(j.path(notesFile)); err != nil {
		return err
	}
	return os.RemoveAll(j.dir)
}

func (j *journal) newName() string {
	j.staged++
	return "." + strconv.Itoa(j.staged)
}

func (j *journal) stage(content skill.File) (staged string, err error) {
	staged = j.newName()
	return staged, content.Write(j.dir, staged)
}

func (j *journal) putFile(c change, staged, full string) error {
	return j.do(rename{change: c, Staged: staged}, j.path(staged), full)
}

// putFolder may run in several goroutines at once.
func (j *journal) putFolder(c change, full string) error {
	return j.do(rename{change: c, Staged: c.Skill, IsFolder: true}, j.path(c.Skill), full)
}

func (j *journal) takeFile(c change, full string) error {
	staged := j.newName()
	return j.do(rename{change: c, Staged: staged, IsRemoval: true}, full, j.path(staged))
}

func (j *journal) do(r rename, from, to string) error {
	line, _ := json.Marshal(r) // plain data
	// The line break comes first, so that a line which a full disk cut short spoils no other.
	if _, err := j.notes.Write(append([]byte("\n"), line...)); err != nil {
		return err
	}
	return files.Rename(from, to)
}

// done lists the renames that happened.
func (j *journal) done() (renames []rename) {
	data, _ := os.ReadFile(j.path(notesFile)) // there is none unless a command was cut short
	for line := range bytes.Lines(data) {
		if r := (rename{}); json.Unmarshal(line, &r) == nil && files.IsThere(j.path(r.Staged)) == r.IsRemoval {
			renames = append(renames, r)
		}
	}
	return renames
}
