// Package setup edits a host's settings so that everything else in them stays byte for byte.
package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/shell"
)

// Host is how one host is connected.
type Host struct {
	Name, Title string
	Dir         func() string
	SkillsDir   func() string // nil if it takes no links
	Plan        func(*Plan) error
}

// Record is what retro remembers of connecting a host, so that it can undo exactly that.
type Record struct {
	Program   string   `json:"program"`
	SkillsDir string   `json:"skillsDir,omitempty"`
	Profiles  []string `json:"profiles,omitempty"`
	// Before says what stood at each place that retro filled: "" for nothing, else the empty container's text.
	Before map[string]string `json:"before,omitempty"`
	// Added lists the plain strings that retro put into lists.
	Added []string `json:"added,omitempty"`
}

// Records returns the connected hosts by name.
func Records(root home.Root) (map[string]*Record, error) {
	records := map[string]*Record{}
	err := files.ReadJSON(root.Path("hosts.json"), &records)
	maps.DeleteFunc(records, func(_ string, r *Record) bool { return r == nil })
	return records, err
}

// SaveRecords replaces the list of connected hosts.
func SaveRecords(root home.Root, records map[string]*Record) error {
	return files.Save(root.Path("hosts.json"), files.JSON(records))
}

// Plan is what connecting or disconnecting one host would change. Making it changes nothing.
type Plan struct {
	Root     home.Root
	Remove   bool
	Readable []string // folders that the agent must be able to read without a prompt
	Record

	Changes []Change
	Steps   []Step
	Advice  []string
	// Finish, if set, runs after the steps of a removal.
	Finish func() (stillUsed bool, err error)
}

// Change is a file's new content. Nil stands for no file.
type Change struct {
	Path          string
	Before, After []byte
	Own           bool // the whole file is retro's
}

// Apply writes the change, unless the file has changed since it was planned.
func (c Change) Apply() error {
	if now, _ := os.ReadFile(c.Path); !bytes.Equal(now, c.Before) {
		return fmt.Errorf("%s was changed by another program just now; try again", c.Path)
	}
	if c.After == nil {
		return os.Remove(c.Path)
	}
	return files.Save(c.Path, c.After)
}

// Step is a host's own command, with the way to do it by hand if it fails.
type Step struct {
	Command, ByHand string
	Run             func() error
}

// Args returns a command's arguments with the root, because hosts drop the environment.
func (p *Plan) Args(args ...string) []string { return append(args, "--root", string(p.Root)) }

// hookCommand is one line for the shell that the host uses.
func (p *Plan) hookCommand(host string) string {
	words := append([]string{p.Program}, p.Args("hook", host)...)
	for i, word := range words {
		if runtime.GOOS != "windows" {
			words[i] = shell.Quote(word)
		} else if words[i] = strings.ReplaceAll(word, `\`, "/"); strings.ContainsAny(word, " &()'") {
			words[i] = `"` + words[i] + `"` // the one quoting that cmd and Git Bash share
		}
	}
	return strings.Join(words, " ")
}

// Own plans a file that is wholly retro's.
func (p *Plan) Own(path string, content []byte) {
	if old, _ := os.ReadFile(path); !bytes.Equal(old, content) {
		p.Changes = append(p.Changes, Change{path, old, content, true})
	}
}

const bom = "\xef\xbb\xbf"

// EditText plans a change to a host's file. A file that retro created goes again once it is empty.
func (p *Plan) EditText(path string, edit func(content string) (string, error)) error {
	before, err := files.ReadLimited(path, 256<<20)
	absent := errors.Is(err, fs.ErrNotExist)
	if absent && p.Remove {
		return nil
	} else if err != nil && !absent {
		return err
	}
	if p.Before == nil {
		p.Before = map[string]string{}
	}
	content, hasBOM := strings.CutPrefix(string(before), bom)
	if content, err = edit(content); err != nil {
		return fmt.Errorf("cannot change %s: %w\nmend it and try again; nothing was changed", path, err)
	}
	after := []byte(content)
	if hasBOM {
		after = []byte(bom + content)
	}
	_, created := p.Before[path]
	if absent {
		p.Before[path], before = "", nil
	} else if p.Remove && created && content == "" {
		after = nil
	}
	if !bytes.Equal(before, after) {
		p.Changes = append(p.Changes, Change{Path: path, Before: before, After: after})
	}
	return nil
}

// EditJSON plans a change to a JSON file, which may have comments and trailing commas.
func (p *Plan) EditJSON(path string, edit func(*Document)) error {
	return p.EditText(path, func(content string) (string, error) {
		doc := &Document{text: content, file: path, before: p.Before}
		if strings.TrimSpace(content) == "" && p.Remove {
			return content, nil
		} else if strings.TrimSpace(content) == "" {
			doc.text, p.Before[path+"#blank"] = "{}\n", content
		}
		if doc.container(nil, '{'); doc.err == nil {
			edit(doc)
		}
		if blank, was := p.Before[path+"#blank"]; was && p.Remove && strings.Join(strings.Fields(doc.text), "") == "{}" {
			return blank, doc.err
		}
		return doc.text, doc.err
	})
}

// Hooks makes each event run retro, in a group of its own at the end, or removes it from all of them.
// An entry that is already right is not touched, since Codex would ask for trust again.
func (d *Document) Hooks(p *Plan, host string, events []string) {
	type hook struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	command := p.hookCommand(host)
	for _, event := range events {
		list := []string{"hooks", event}
		group, entry := d.findHook(list, host)
		switch {
		case group == nil && !p.Remove:
			d.insert(list, '[', "", map[string][]hook{"hooks": {{"command", command, 10}}})
		case group == nil:
		case p.Remove && d.count(child(group, "hooks")) == 1:
			d.remove(group)
		case p.Remove:
			d.remove(entry)
		default:
			d.replace(child(entry, "command"), command)
		}
	}
}

func (d *Document) findHook(list []string, host string) (group, entry []string) {
	for i := range d.count(list) {
		group = child(list, i)
		for j := range d.count(child(group, "hooks")) {
			entry = child(group, "hooks", j)
			command := d.stringAt(child(entry, "command"))
			if strings.Contains(command, " hook "+host+" --root ") || strings.HasSuffix(strings.NewReplacer(`"`, "", "'", "").Replace(command), "retro hook "+host) {
				return group, entry
			}
		}
	}
	return nil, nil
}

// Strings makes a list hold the wanted strings, and takes out those that retro added and no longer wants.
func (d *Document) Strings(p *Plan, list, wanted []string) {
	if p.Remove && len(p.Added) == 0 { // the record is lost
		p.Added = wanted
	}
	if p.Remove {
		wanted = nil
	}
	var present []string
	for i := d.count(list) - 1; i >= 0; i-- {
		if s := d.stringAt(child(list, i)); slices.Contains(p.Added, s) && !slices.Contains(wanted, s) {
			d.remove(child(list, i))
		} else {
			present = append(present, s)
		}
	}
	p.Added = slices.DeleteFunc(slices.Clone(p.Added), func(s string) bool { return !slices.Contains(wanted, s) })
	for _, s := range wanted {
		if !slices.Contains(present, s) {
			d.insert(list, '[', "", s)
			p.Added = append(p.Added, s)
		}
	}
}

// Server sets or removes retro's MCP server at path.
func (d *Document) Server(p *Plan, path []string, server any) {
	switch {
	case d.find(path) == nil && !p.Remove:
		d.insert(path[:len(path)-1], '{', path[len(path)-1], server)
	case d.find(path) == nil:
	case d.stringAt(child(path, "args", 0)) != "mcp":
		p.Advice = append(p.Advice, d.file+` has an MCP server "retro" that retro did not write; it was left alone`)
	case p.Remove:
		d.remove(path)
	default:
		d.replace(child(path, "command"), p.Program)
		d.replace(child(path, "args"), p.Args("mcp"))
	}
}
