// Package setup edits a host's settings so that everything else in them stays byte for byte.
package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// Plan is what connecting or disconnecting one host would change. Making it changes nothing.
type Plan struct {
	Root     home.Root
	Lang     text.Lang
	Remove   bool
	Reach    Reach
	Windows  bool     // hook commands are spelt for that system
	Readable []string // folders that the agent must be able to read without a prompt
	// OthersSkillsDirs are the folders of the hosts that stay connected after a removal.
	OthersSkillsDirs []string
	// WhoWouldOffer, if set, names an agent that would offer retro-learn to its model if it lay in that folder, or none.
	WhoWouldOffer func(skillsDir string) (title string)
	// LearnFiles go beside the SKILL.md of retro-learn in every folder, since any may be read by the host that needs them.
	LearnFiles map[string]string
	Connection

	// InUse is the home that the host would start in now, if it has homes.
	InUse Home
	// HooksFile is where that home's hooks are written, if it is connected by such a file.
	HooksFile string

	Changes []FileEdit
	Steps   []Step
	Advice  []Advice

	// StillInUse, if set, reports after the steps of a removal whether some part of the host keeps running retro.
	StillInUse func() bool
	// OwnDir, if set, is a folder of retro's that a removal deletes once nothing uses it.
	OwnDir string
	// OwnFiles are deleted with it, and then each folder of OwnIfEmpty that holds nothing.
	OwnFiles, OwnIfEmpty []string

	planned []string
}

// Advice is something that the user should know, and that retro leaves to them.
type Advice struct {
	Text words.Text
	// Removal is the command that ends a conflict, if there is one.
	Removal string
	// Chore is set for what the user must do before the host sends any event.
	Chore *Chore

	isConflict bool
}

// Chore is something that only the user can do.
type Chore struct {
	Command string    // starts it
	Since   time.Time // when it became due, at the latest
}

// IsConflict reports whether retro cannot work until the user changes something of their own.
func (a Advice) IsConflict() bool { return a.isConflict }

func (a Advice) String() string { return a.Wording().En }

// Wording is the advice in each language.
func (a Advice) Wording() words.Text {
	if a.Removal != "" {
		return words.Of("setup.remove", a.Text, a.Removal)
	}
	return a.Text
}

// Advise adds a remark for the user, once.
func (p *Plan) Advise(text words.Text) {
	if remark := (Advice{Text: text}); !slices.Contains(p.Advice, remark) {
		p.Advice = append(p.Advice, remark)
	}
}

// Conflict notes something of the user's that keeps retro from working.
func (p *Plan) Conflict(text words.Text, removal string) {
	p.Advice = append(p.Advice, Advice{Text: text, Removal: removal, isConflict: true})
}

// Await notes a chore.
func (p *Plan) Await(text words.Text, chore Chore) {
	p.Advice = append(p.Advice, Advice{Text: text, Chore: &chore})
}

// LeaveForeignServer notes that retro's name is taken among a file's MCP servers.
func (p *Plan) LeaveForeignServer(file string) {
	p.Advise(words.Of("setup.mcp-server-retro-retro", file))
}

// FileEdit is a file's new content. Nil stands for no file.
type FileEdit struct {
	Path          string
	Before, After []byte
	WhollyOurs    bool
	// Reason, if set, is what is amiss until it is made. IsOptional says that retro works without it.
	Reason     words.Text
	IsOptional bool
}

// Apply writes the change, unless the file has changed since it was planned.
func (c FileEdit) Apply() error {
	now, _ := os.ReadFile(c.Path)
	if madeForAnotherHost := bytes.Equal(now, c.After) && files.IsThere(c.Path) == (c.After != nil); madeForAnotherHost {
		return nil
	} else if !bytes.Equal(now, c.Before) {
		return words.Error("setup.changed-another-program-just", c.Path)
	}
	if c.After == nil {
		return os.Remove(c.Path)
	}
	if !c.WhollyOurs && files.HasOtherNames(c.Path) {
		return files.Overwrite(c.Path, c.After)
	}
	return files.Save(c.Path, c.After)
}

// Step is a host's own command, with the way to do it by hand if it fails.
type Step struct {
	Command string
	ByHand  words.Text
	Reason  words.Text // what is amiss until it has run
	Run     func() error
}

// Args returns a command's arguments with the root, because hosts drop the environment.
func (p *Plan) Args(args ...string) []string { return append(args, "--root", string(p.Root)) }

// WriteOwn plans a file that is wholly retro's.
func (p *Plan) WriteOwn(path string, content []byte) {
	if old, _ := os.ReadFile(path); !bytes.Equal(old, content) {
		p.Changes = append(p.Changes, FileEdit{Path: path, Before: old, After: content, WhollyOurs: true})
	}
}

// MayCreate is for folders that connecting can make, the innermost first. A removal takes away those that it made, if they are empty.
func (p *Plan) MayCreate(dirs ...string) {
	p.startRecord()
	for _, dir := range dirs {
		if p.Remove && p.Originals.wasCreated(dir) { // another host's folder may be a link to one that was there
			p.OwnIfEmpty = append(p.OwnIfEmpty, dir)
		} else if !p.Remove && !files.IsThere(dir) {
			p.Originals.noteCreated(dir)
		}
	}
}

func (p *Plan) startRecord() {
	if p.Originals == nil {
		p.Originals = Originals{}
	}
}

const (
	bom              = "\xef\xbb\xbf"
	maxSettingsBytes = 256 << 20
)

// HasBOM reports whether a file starts with a byte order mark, which edits do not see and keep.
func HasBOM(path string) bool {
	data, _ := files.ReadLimited(path, maxSettingsBytes)
	return bytes.HasPrefix(data, []byte(bom))
}

// EditText plans a change to a host's file. A file that retro created goes again once it is empty.
func (p *Plan) EditText(path string, edit func(content string) (string, error)) error {
	if !p.IsFirstVisit(path) {
		return nil
	}
	before, err := files.ReadLimited(path, maxSettingsBytes)
	absent := errors.Is(err, fs.ErrNotExist)
	if absent && p.Remove {
		return nil
	} else if err != nil && !absent {
		return err
	}
	p.startRecord()
	content, hasBOM := strings.CutPrefix(string(before), bom)
	if content, err = edit(content); err != nil {
		return words.Error("setup.cannot-change-mend-try", path, err)
	}
	after := []byte(content)
	if hasBOM {
		after = []byte(bom + content)
	}
	if absent {
		p.Originals.noteCreated(path)
	} else if p.Remove && content == "" && p.Originals.wasCreated(path) && !files.IsLink(path) {
		after = nil
	}
	if !bytes.Equal(before, after) {
		p.Changes = append(p.Changes, FileEdit{Path: path, Before: before, After: after})
	}
	return nil
}

// Revise plans an edit of a file that is there, on top of whatever is planned for it.
func (p *Plan) Revise(path string, edit func(content string) string) {
	revised := func(data []byte) []byte {
		content := bytes.TrimPrefix(data, []byte(bom))
		return slices.Concat(data[:len(data)-len(content)], []byte(edit(string(content))))
	}
	if planned := p.ChangeTo(path); planned != nil {
		if len(planned.After) > 0 {
			planned.After = revised(planned.After)
		}
	} else if before, err := files.ReadLimited(path, maxSettingsBytes); err == nil {
		if after := revised(before); !bytes.Equal(before, after) {
			p.Changes = append(p.Changes, FileEdit{Path: path, Before: before, After: after})
		}
	}
}

// ChangeTo returns what is planned for a file, under whichever name, or nil.
func (p *Plan) ChangeTo(path string) *FileEdit {
	if at := slices.IndexFunc(p.Changes, func(c FileEdit) bool { return files.LeadToSame(c.Path, path) }); at >= 0 {
		return &p.Changes[at]
	}
	return nil
}

// EditJSON plans a change to a JSON file, which may have comments and trailing commas.
func (p *Plan) EditJSON(path string, edit func(*Document)) error {
	return p.EditText(path, func(content string) (string, error) {
		isBlank := strings.TrimSpace(content) == ""
		if isBlank && p.Remove {
			return content, nil
		}
		doc := &Document{text: content, path: path, file: p.nameOf(path), originals: p.Originals}
		blankPlace := doc.file + "#blank"
		if isBlank {
			doc.text, p.Originals[blankPlace] = "{}\n", content
		}
		if doc.container(nil, object); doc.err == nil {
			edit(doc)
		}
		isEmptied := p.Remove && withoutSpace(doc.text) == object.empty
		if blank, wasBlank := p.Originals[blankPlace]; wasBlank && isEmptied && !files.IsLink(path) {
			return blank, doc.err
		}
		return doc.text, doc.err
	})
}
