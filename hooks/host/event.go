package host

import "github.com/retro/retro/internal/event"

// Kind is the moment in a session that an event stands for.
type Kind int

// The kinds of event. A host sends those that it has.
const (
	Other             Kind = iota // it shows only that the session is alive
	SessionStarted                // with an empty context
	SessionResumed                // with a context that still holds what retro added
	SubagentStarted               // with an empty context, inside the session
	SystemPrompt                  // the host builds its system prompt, as it does for every request
	Compacted                     // the context was summarised, and the host takes no reply now
	ContextRebuilt                // the context was summarised, and the reply joins the new one
	Prompted                      // the user began a turn
	Continued                     // the model is about to be asked again, with no new prompt
	SubagentContinued             // the same for a subagent, whose task is no prompt of the user's
	SkillInvoked                  // the user ran a skill by name, which is no tool call
	CallStarting                  // the reply can still deny it
	CallsFinished
	TurnEnding // it ends unless the reply sends the agent back
	TurnEnded
)

// Event is one message of a host, in terms that all hosts share. Nothing in it is redacted.
type Event struct {
	Kind Kind
	event.Place
	Start string // the folder where the session started
	Cwd   string // the folder where it works now
	Fork  *Fork  // set if the session began with another's context

	Prompt string // for Prompted
	// Automatic is true for a prompt that the host wrote itself, which carries on the user's last request.
	Automatic bool
	Skill     string   // for SkillInvoked
	Invoked   []string // for Prompted: the words for which the host would load a skill, if it has one of that name
	Starting  Call     // for CallStarting
	Arguments string   // of that call, as JSON

	// Messages holds each new message to an agent: those that make up Prompt, or else a subagent's task.
	Messages []string
	// Reasons holds what the user gave as reasons for refusing calls. It comes as their results, so a tool could have written it.
	Reasons []string
	// Scheduled is a prompt that the starting call has the host send later, as if it were typed.
	Scheduled string

	// Finished holds the calls that the message reports.
	Finished []Call
	// Logged, if set, returns the finished calls that only the host's log can tell of.
	Logged func(Bookmarks) []Call
}

// Fork is where a forked session came from.
type Fork struct {
	Parent string // empty if the host does not tell
}

// Bookmarks is how far each agent's log has been read. It is kept with the session.
type Bookmarks map[string]int64

// Reply is what retro has to say to an event. The zero Reply lets the agent carry on, and is the
// reply after any fault. There is no "allow": that would skip the user's own permission prompt.
type Reply struct {
	Digest   string
	Context  []string // for the model: hints, lessons, the doorbell, notices
	News     string   // for the user
	Denial   string   // why the starting call must not run, or the prompt not be sent
	SendBack string   // why the turn must not end yet
	// ListSkillsAgain asks a host that can to look at its folders once more, as a session starts.
	ListSkillsAgain bool
	// Guarded tells a plugin to ask before each call, which may be denied or get a lesson.
	Guarded bool
	// ChecksFinish tells a plugin to ask before the turn ends.
	ChecksFinish bool
	// Catalog is a version that changes whenever a plugin should list the skills again.
	Catalog string
}

// Call is a tool call with the files and folders that it touches.
type Call struct {
	event.Call
	Paths   []string // named by its arguments, outside any command line; they may be relative to Cwd
	CwdTime CwdTime
	// Parent is set in a subagent's transcript that is a session of its own, to the session that started it.
	Parent string
}

// CwdTime says when a shell was in the folder that a host reports with its command.
type CwdTime int

// The times at which Cwd held.
const (
	BeforeCommand CwdTime = iota // each command gets a new shell there
	AfterCommand                 // the shell stays where a command leaves it, and the host follows
	AtShellStart                 // the shell stays where a command leaves it, and the host does not follow
)
