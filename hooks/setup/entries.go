package setup

import (
	"encoding/json"
	"slices"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/text"
)

// Strings makes the list at path hold the wanted strings, and takes out those that retro added and no longer wants.
// A file has one such list.
func (d *Document) Strings(p *Plan, path, wanted []string) {
	added, isRecorded := p.AddedTo[d.file]
	if !isRecorded {
		added = p.Added
	}
	if p.Remove {
		if recordIsLost := !isRecorded && len(added) == 0; recordIsLost {
			added = wanted
		}
		wanted = nil
	}
	isOutdated := func(s string) bool { return slices.Contains(added, s) && !slices.Contains(wanted, s) }
	var present []string
	for i := d.count(path) - 1; i >= 0; i-- {
		if s := d.stringAt(child(path, i)); isOutdated(s) {
			d.remove(child(path, i))
		} else {
			present = append(present, s)
		}
	}
	added = slices.DeleteFunc(slices.Clone(added), isOutdated)
	for _, s := range wanted {
		if !slices.Contains(present, s) {
			d.addElement(path, s)
			added = append(added, s)
		}
	}
	if p.AddedTo == nil {
		p.AddedTo = map[string][]string{}
	}
	if p.AddedTo[d.file] = added; !p.Remove {
		p.Added = nil // it was this file's, whose home comes first
	}
}

// IsOurServer reports whether an MCP server has the arguments that retro gives its own, for any root.
func IsOurServer(args []string) bool {
	return len(args) == 3 && args[0] == "mcp" && args[1] == "--root"
}

func (d *Document) hasForeignServer(path []string) bool {
	var args []string
	_ = json.Unmarshal([]byte(d.standardAt(child(path, "args"))), &args) // another shape is not retro's
	return d.find(path) != nil && !IsOurServer(args)
}

// HasForeignServer reports whether a JSON file has an MCP server at path that retro did not write.
func HasForeignServer(file string, path []string) bool {
	content, _ := files.ReadLimited(file, maxSettingsBytes) // planning its change tells of faults
	return (&Document{text: string(text.Decode(content))}).hasForeignServer(path)
}

// Server sets or removes retro's MCP server at path.
func (d *Document) Server(p *Plan, path []string, server any) {
	switch present := d.find(path) != nil; {
	case !present && p.Remove:
	case !present:
		d.addMember(path, server)
	case d.hasForeignServer(path):
		p.LeaveForeignServer(d.path)
	case p.Remove:
		d.remove(path)
	default:
		d.replace(child(path, "command"), p.Program)
		d.replace(child(path, "args"), p.Args("mcp"))
	}
}
