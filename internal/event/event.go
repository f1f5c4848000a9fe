// Package event defines a tool call as a host reports it and as retro stores it.
package event

import (
	"strings"
	"sync"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/shell"
)

// Place says where in a host's history something happened.
type Place struct {
	Host    string `json:"host"`
	Session string `json:"session"`
	Agent   string `json:"agent,omitempty"` // a subagent within the session
	Turn    string `json:"turn,omitempty"`
	Time    int64  `json:"time"` // Unix milliseconds
}

// Outcome is what a host says became of a call.
type Outcome int

// The outcomes of a call.
const (
	Succeeded Outcome = iota
	Failed
	NotRun      // refused or cancelled; the output may be the user's own words
	Unexplained // failed with no exit code: a fault of the host, or a refusal in the user's words
	Untold      // finished, but the host kept the exit code to itself
	Unfinished  // still running in the background
)

// Call is a finished tool call before redaction. It is never written anywhere.
type Call struct {
	Place
	ID        string // the same from a hook and from a transcript, and unique within the host
	Start     string // the folder where the session started
	Origin    string // the origin URL, where the host recorded it
	Cwd       string // the folder where the call ran
	Tool      string // the host's name for the tool
	Shape     Shape
	Command   string
	Target    string // the file or skill that the tool was given
	Output    string
	Outcome   Outcome
	Exit      int64  // a failed command's exit code, where the host gives it apart from the output
	OS        string // as runtime.GOOS names it; only a live hook knows it
	Escalated bool   // ran outside the sandbox
	Overdue   bool   // it is Unfinished because it ran past its time limit
}

// Event is a redacted call, or the end of a turn.
type Event struct {
	Place
	End        bool     `json:"end,omitempty"`
	ID         string   `json:"id,omitempty"`
	Project    string   `json:"project,omitempty"`
	ProjectDir string   `json:"projectDir,omitempty"`
	Tool       string   `json:"tool,omitempty"` // host-neutral
	Shape      Shape    `json:"shape,omitempty"`
	Command    string   `json:"command,omitempty"`
	Dir        string   `json:"dir,omitempty"`  // where the command ran, from the project's top
	File       string   `json:"file,omitempty"` // the project's file that a tool was asked to read, from its top
	Skill      string   `json:"skill,omitempty"`
	Landmark   Landmark `json:"landmark,omitzero"`
	Proof      Proof    `json:"proof,omitempty"`
	Failure    *Failure `json:"failure,omitempty"`

	// Line is Command parsed, kept to save parsing it again.
	Line *shell.Line `json:"-"`
}

// Landmark stands for the path of a file that a call opened, from the project's top.
type Landmark struct {
	Hash uint64 `json:"hash,string"`
	Own  bool   `json:"own,omitempty"` // it lies below a folder that the project named itself
}

// Proof is how much of a shell line is known to have worked.
type Proof int

// The degrees of proof.
const (
	NoProof  Proof = iota
	ExitCode       // the commands that decide the line's exit code
	Shown          // all of them, because the output says so
)

// ProblemID names a kind of error in the rule tables.
type ProblemID string

// Label is how the rules file a failure.
type Label struct {
	Signature string    `json:"signature"`
	Problem   ProblemID `json:"problem,omitempty"`
	Subject   string    `json:"subject,omitempty"` // the flag, program, module or rule that it is about
	Head      string    `json:"head,omitempty"`    // the program and subcommand that failed
}

// Failure is what went wrong in one call. Its text is evidence for a person, never for a model.
type Failure struct {
	Label
	// Rules is the version of the rules that gave the label. Hooks of format 1 wrote none.
	Rules   string `json:"rules,omitempty"`
	Error   string `json:"error,omitempty"`   // the output, or as much of it as may be kept
	Cause   string `json:"cause,omitempty"`   // the lines that decided the label
	Site    string `json:"site,omitempty"`    // the server that a web tool asked
	Exit    int64  `json:"exit,omitempty"`    // 0 if the host did not say
	OS      string `json:"os,omitempty"`      // the session's system, if that is known
	GitBash bool   `json:"gitBash,omitempty"` // that shell ran it
	// Hidden is set when no exit code told of the failure, and only the output did.
	Hidden Concealment `json:"hidden,omitempty"`
	// NeverRan is true if the call was refused, denied or cut short, whatever outcome the host gave it.
	NeverRan bool `json:"-"`
	// Also holds the other lint rules that the same run broke.
	Also []*Failure `json:"also,omitempty"`
}

// Concealment says why no exit code told of a failure.
type Concealment string

// The ways in which a failure is hidden.
const (
	ByLine Concealment = "line" // a pipe, a ";" or an "||" gave exit code 0
	ByHost Concealment = "host" // the host kept the exit code to itself
)

// Category is the first part of the signature.
func (l Label) Category() string {
	category, _, _ := strings.Cut(l.Signature, "|")
	return category
}

// The host-neutral tools that retro treats specially.
const (
	Shell = "shell"
	Read  = "read"
	Edit  = "edit"
	Write = "write"
	Skill = "skill"
)

var neutralTools = []struct{ neutral, names string }{
	{Shell, "bash pwsh powershell sh cmd shell_command exec_command local_shell monitor container.exec unified_exec"},
	{Read, "read_file read_image view_image view notebookread"},
	{Edit, "multiedit notebookedit apply_patch applypatch str_replace_editor str_replace_based_edit_tool patch"},
	{Write, "write_file"},
	{"glob", "ls list_dir"},
	{"grep", "grep_files"},
	{"web", "webfetch websearch web_search web_fetch"},
	{"agent", "task subagent subagent_fork spawn_agent wait_agent send_message sendmessage"},
	{"plan", "todowrite todoread todo_write update_plan exitplanmode enterplanmode exit_plan_mode taskcreate taskupdate tasklist taskget"},
	{"job", "job_output job_kill job_list bashoutput taskoutput killshell taskstop write_stdin"},
	{"ask", "askuserquestion ask_user_question request_user_input"},
}

var neutralOf = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	for _, t := range neutralTools {
		for name := range strings.FieldsSeq(t.names) {
			byName[name] = t.neutral
		}
	}
	return byName
})

// Neutral returns the name that a host's tool has in every host.
func Neutral(tool string) string {
	tool = pattern.Lower(tool)
	if neutral, known := neutralOf()[tool]; known {
		return neutral
	}
	if !IsToolName(tool) {
		return "unknown"
	}
	return tool
}

// IsToolName reports whether a name is plain enough to keep, since a model can make one up.
func IsToolName(tool string) bool {
	isOdd := func(r rune) bool { return !IsNameLetter(r) && r != '.' && (r < '0' || r > '9') }
	return tool != "" && len(tool) <= 80 && !strings.ContainsFunc(tool, isOdd)
}

// IsNameLetter reports whether r is an ASCII letter, or joins the words of a name.
func IsNameLetter(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '_' || r == '-'
}
