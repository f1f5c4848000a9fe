// Package host says what a host is. Each host's package fills in one Host,
// and the rest of retro sees only that and the neutral Event and Reply.
package host

import (
	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
)

// Host is everything that retro knows about one coding agent.
type Host struct {
	// Name is how commands and records refer to it, and the name of its program.
	Name              string
	Title, ShortTitle string
	// Dir returns its own folder.
	Dir func() string
	// ProgramDirs are patterns for the folders, below the home folder, in which its installers put its program. They may not be on PATH.
	ProgramDirs []string

	Channel Channel
	// Decode translates a message. It fails only for one that the host never sends.
	Decode func(Message) (Event, error)
	// Encode returns the answer to a message as a value for encoding/json, or nil for no answer.
	Encode func(Message, Reply) any
	// ShowsNews is true if it can show a line to the user without giving it to the model.
	ShowsNews bool
	// ServesProjectSkills is true if its catalog gets the skills of a session's project. Otherwise they are listed after the digest.
	ServesProjectSkills bool
	// Marks are the variables with which it marks the shell that it gives an agent.
	Marks []string
	// Unattended is a pattern for the arguments with which its program runs one prompt and ends. If it is empty, any may.
	Unattended string
	// StartingEnv, if set, returns a variable as the host itself got it, where the host changes that for its hooks.
	StartingEnv func(name string) string
	// Loader is what it reads from a checkout by itself, so that an exported lesson is not told twice.
	Loader exported.Loader
	// Deploys is true if its plugin's config is the deployment layer of the settings.
	Deploys bool

	Sessions Sessions
	// OneShot asks its model a single question.
	OneShot OneShot

	// Plan works out what connecting or disconnecting it would change.
	Plan func(*setup.Plan) error
	// HasProfiles is true if it takes Plan.Profiles, which are profiles within one home.
	HasProfiles bool
	// Skills is where it looks for the user's own skills.
	Skills Skills
	// SkillsDir, if set, returns the folder into which machine-wide skills are linked.
	SkillsDir func() string
	// Diagnose, if set, tells doctor what a plan cannot show.
	Diagnose func() Health
	// Outdated, if set, reports whether another release connected it in a way that must be renewed. It runs at each session's start.
	Outdated func(home.Root) bool
}

// Skills is where a host finds the skills that apply in every project.
type Skills struct {
	Dirs func() []string
	// Deep is true if it also looks into their subfolders.
	Deep bool
	// Borrows, if set, returns other hosts' folders that it reads as well.
	Borrows func() []string
	// ListsOnce is true if it keeps one of several skills that have the same name.
	ListsOnce bool
	// OffersManual, if set, reports whether it would offer the skill in a folder to the model despite disable-model-invocation.
	OffersManual func(skillDir string) bool
	// ManualFiles, if set, are the files with which a skill keeps it from that.
	ManualFiles map[string]string
	// PluginHidesManual is true if retro's plugin keeps it from that, wherever the skill lies.
	PluginHidesManual bool
}

// SharedSkillsDir is the folder that several hosts read besides their own.
func SharedSkillsDir() string { return home.Expand("~/.agents/skills") }

// Channel is how a host's messages reach retro.
type Channel int

// The channels.
const (
	Command Channel = iota // it runs "retro hook NAME" for each event
	Plugin                 // a plugin relays its events to one "retro serve"
)

// Message is the top level of a JSON object that a host sent.
type Message map[string]gjson.Result

// Health is what only the host can tell about its connection.
type Health struct {
	// ConnectedBy names what connects the host even if "retro install" never did.
	ConnectedBy words.Text
}

// Sessions is how a host's past sessions are found and read.
type Sessions struct {
	// Dirs returns the folders where it keeps them.
	Dirs func() []string
	// Archive, if set, exports them from the one file that Dirs then names.
	Archive *Archive
	// Current, if set, drops the files that a newer one in the list supersedes.
	Current func(paths []string) []string
	Format  Format
}

// Format is one kind of session log, with a JSON object on each line.
type Format struct {
	// IsDocument, if set, knows the start of a file that is one JSON object over many lines. That is read as one line.
	IsDocument func(head []byte) bool
	// Recognises reports whether a line, one of a file's first, is of this format.
	Recognises func(line gjson.Result) bool
	// Reader starts on a file, at the recognised line.
	Reader func(Sink) Reader
}

// Sink takes what a Reader finds.
type Sink struct {
	Call func(Call)
	Warn func(string)
	// Prompt, if set, takes what a person typed, in order with the calls. Otherwise no prompt is even read.
	Prompt func(Prompt)
	// SentBack, if set, is told when an agent was about to end its turn, and a hook had it go on.
	SentBack func(event.Place)
	// Record, if set, takes every record of the log, known or not, before the calls and prompts in it.
	Record func(Record)
}

// Record is one entry of a log. Those that a fork inherited are among them, since its agent has seen them too.
type Record struct {
	// Session is the one that started the Agent, if the record is a subagent's.
	Session, Agent string
	Time           int64
	Cwd            string // empty until the log has named a folder
	JSON           string // valid only until the sink returns
	// InPersonsShell is true of a command that the person ran through the host, which is no call, and of its output.
	InPersonsShell bool
	Command        string // that command, if this record gives it
}

// Reader turns the lines of one log into finished calls.
type Reader interface {
	// Line is given text that is valid only until it returns.
	Line(line string) (understood bool)
	// End is called after the last line.
	End()
}
