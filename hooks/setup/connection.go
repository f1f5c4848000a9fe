package setup

import (
	"maps"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
)

// Connection is what retro remembers of connecting a host, so that it can undo exactly that.
type Connection struct {
	Program string `json:"program"`
	Homes   []Home `json:"homes,omitempty"`
	// SkillsDir is for a host without Homes.
	SkillsDir string    `json:"skillsDir,omitempty"`
	Profiles  []string  `json:"profiles,omitempty"`
	Originals Originals `json:"before,omitempty"`
	// AddedTo lists, by file, the plain strings that retro put into a list. The first release had one file, and wrote Added.
	AddedTo map[string][]string `json:"addedTo,omitempty"`
	Added   []string            `json:"added,omitempty"`
	// OfferedLearnSkill is false if a release from before that skill connected the host.
	OfferedLearnSkill bool `json:"offeredLearnSkill,omitempty"`
}

// Clone returns a copy that a plan may change.
func (c Connection) Clone() Connection {
	c.Originals, c.AddedTo = maps.Clone(c.Originals), maps.Clone(c.AddedTo)
	return c
}

// SkillsDirs lists the folders into which machine-wide skills are linked. A home that was deleted is not brought back.
func (c *Connection) SkillsDirs() (dirs []string) {
	if c == nil {
		return nil
	} else if c.SkillsDir != "" {
		return []string{c.SkillsDir}
	}
	for _, h := range c.Homes {
		if !h.Unlinked && !h.isGone() {
			dirs = append(dirs, h.SkillsDir())
		}
	}
	return dirs
}

// nameOf returns the name under which a file is on record. Homes that share it each have their own.
func (c *Connection) nameOf(path string) string {
	for _, place := range slices.Sorted(maps.Keys(c.Originals)) {
		if at := strings.LastIndexByte(place, '#'); at >= 0 && files.Same(place[:at], path) {
			return place[:at]
		}
	}
	return path
}

// Connections holds the connected hosts by name.
type Connections map[string]*Connection

// ReadConnections returns the connected hosts.
func ReadConnections(root home.Root) (Connections, error) {
	connections := Connections{}
	err := files.ReadJSON(root.Path("hosts.json"), &connections)
	maps.DeleteFunc(connections, func(_ string, c *Connection) bool { return c == nil })
	return connections, err
}

// Save replaces the list of connected hosts.
func (c Connections) Save(root home.Root) error {
	return files.Save(root.Path("hosts.json"), files.JSON(c))
}

// Originals holds the text that stood at each place that retro filled: a file, or a container in one.
// A place that retro created had none.
type Originals map[string]string

func (o Originals) noteCreated(place string) { o[place] = "" }

func (o Originals) wasCreated(place string) bool {
	text, filled := o[place]
	return filled && text == ""
}

// noteEmpty keeps the text of an empty container, unless it was filled before.
func (o Originals) noteEmpty(place, text string) {
	if _, filled := o[place]; !filled {
		o[place] = text
	}
}

func (o Originals) emptyText(place string) (text string, wasEmpty bool) {
	return o[place], o[place] != ""
}
