package checklist

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
)

// MayTrigger reports whether a file of the folder is a checklist that can carry triggers.
func MayTrigger(file string) bool { return path.Ext(file) == ".md" && !strings.Contains(file, "/") }

// Triggered reads the triggers in a checklist's front matter. It returns nil if there are none.
func Triggered(file string, saved []byte) (*skill.Triggered, error) {
	data := text.Decode(saved)
	header, _, _ := bytes.Cut(data, []byte("\n---"))
	namesKey := bytes.Contains(header, []byte(trigger.WhenKey)) || bytes.Contains(header, []byte(trigger.ThenKey))
	if !MayTrigger(file) || !bytes.HasPrefix(header, []byte("---")) || !namesKey {
		return nil, nil
	}
	doc, err := skill.Parse(data)
	if err != nil {
		return nil, err
	}
	t, err := doc.Triggered(Name+"/"+file, file)
	if t != nil && t.Has(trigger.Start) {
		return nil, &skill.Error{Line: 1, Reason: words.Error("checklist.checklist-cannot-trigger-start", bellFile)}
	}
	return t, err
}

// Triggered reads the folder's checklists that have triggers, and says what is wrong with those whose triggers are not valid.
func (f *Folder) Triggered() (all []*skill.Triggered, faults []string) {
	entries, _ := os.ReadDir(f.Dir)
	for _, entry := range entries[:min(len(entries), skill.MaxFiles)] {
		if !MayTrigger(entry.Name()) {
			continue
		}
		content, _ := f.Read(entry.Name())
		if t, err := Triggered(entry.Name(), []byte(content)); err != nil {
			faults = append(faults, filepath.Join(f.Dir, entry.Name())+", "+err.Error())
		} else if t != nil {
			all = append(all, t)
		}
	}
	return all, faults
}

// Outside returns the folder in use if it is not the store's own, or else nil.
func Outside(configured string) *Folder {
	folder, _ := firstValid(configuredFolders(configured))
	return folder
}
