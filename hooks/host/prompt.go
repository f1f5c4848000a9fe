package host

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
)

// Prompt is what a person typed, and never what a host, a hook or another agent wrote in their name. It is not redacted.
type Prompt struct {
	event.Place
	ID            string // the same in a copy of the session
	Start, Origin string // as in a call
	Cwd           string // where the session was, if the host records that
	Kind          PromptKind
	Headless      bool // the host ran with no terminal, as when a script or an agent starts it
	Text          string
	Reply         string // what the agent had said last, if anything since the prompt before
	// Attached is what the host showed the agent with no call: along with this prompt, and since the one before.
	Attached, AttachedEarlier Attachments
}

// Attachments are the files that a person mentioned or selected, or that a host added by itself.
type Attachments struct {
	Paths []string // they may be relative to Cwd
	Texts []string // in which the host names more
}

// PromptKind says when a prompt was typed.
type PromptKind int

// The kinds of prompt.
const (
	OpensTurn PromptKind = iota
	MidTurn
	WithRefusal // as the reason for refusing the call just before
)

// Conversation follows the talk in one log, for a sink that wants prompts.
type Conversation struct {
	emit     func(Prompt)
	reply    string
	attached Attachments
}

// ConversationFor returns nil if the sink wants no prompts.
func ConversationFor(sink Sink) *Conversation {
	if sink.Prompt == nil {
		return nil
	}
	return &Conversation{emit: sink.Prompt}
}

// AgentSaid notes the text in a message's content.
func (c *Conversation) AgentSaid(content gjson.Result) {
	if said := strings.Join(textsIn(content), "\n"); said != "" {
		c.reply = strings.Clone(said)
	}
}

// Attach notes files that the host showed the agent between two prompts.
func (c *Conversation) Attach(paths ...string) {
	for _, path := range paths {
		if path != "" && !slices.Contains(c.attached.Paths, path) {
			c.attached.Paths = append(c.attached.Paths, strings.Clone(path))
		}
	}
}

// mentionsIn returns the paths in "@path", "@path#L1" and @"a path".
func mentionsIn(said string) (paths []string) {
	for _, m := range pattern.Get(`\B@(?:"([^"\n]+)"|((?:\\ |[^\s#,;，。])+))`).FindAllStringSubmatch(said, -1) {
		paths = append(paths, m[1]+strings.TrimRight(m[2], ".:?!)"))
	}
	return paths
}

// UserSaid hands on p with the text in a message's content, unless all of that was put there by the host.
func (c *Conversation) UserSaid(p Prompt, content gjson.Result) {
	var typed []string
	for _, said := range textsIn(content) {
		bare := withoutEditorContext(said)
		own := withoutInjected(bare)
		if own != "" {
			typed = append(typed, own)
		}
		if bare != said {
			p.Attached.Texts = append(p.Attached.Texts, strings.Clone(said))
		}
	}
	if p.Text = strings.Clone(strings.Join(typed, "\n")); p.Text == "" {
		c.Attach(p.Attached.Paths...)
		c.attached.Texts = append(c.attached.Texts, p.Attached.Texts...)
		return
	}
	p.Attached.Paths = append(p.Attached.Paths, mentionsIn(p.Text)...)
	p.Reply, p.AttachedEarlier, c.reply, c.attached = c.reply, c.attached, "", Attachments{}
	c.emit(p)
}

// textsIn reads content that is one string, or a list of blocks.
func textsIn(content gjson.Result) (texts []string) {
	content.ForEach(func(_, block gjson.Result) bool { // a string is its own one block
		if block.Type != gjson.String {
			block = block.Get("text")
		}
		if said := strings.TrimSpace(block.Str); said != "" {
			texts = append(texts, said)
		}
		return true
	})
	return texts
}

// hostsOpenings start the messages that hosts write as the user's with no tag around them.
const hostsOpenings = `^(?:\[Request interrupted|\[retro\] |Caveat: The messages below|This session is being continued from|Stop hook feedback:|# AGENTS\.md instructions for )`

// withoutInjected drops the elements with which hosts open and close a message, such as <system-reminder>.
// Their names have a hyphen or an underscore, which those of HTML that a person pastes do not.
func withoutInjected(said string) string {
	for {
		m := pattern.Get(`(?m)^<([a-z]+[-_][\w-]+)(?: [^<>\n]*)?>`).FindStringSubmatchIndex(said)
		if m == nil {
			break
		}
		_, rest, isClosed := strings.Cut(said[m[1]:], "</"+said[m[2]:m[3]]+">")
		if !isClosed && m[0] > 0 {
			break
		}
		said = strings.TrimSpace(said[:m[0]] + strings.TrimLeft(rest, " \t\r\n"))
	}
	said = strings.TrimSpace(pattern.Get(`(?s)<system-reminder>.*?</system-reminder>`).ReplaceAllString(said, "")) // it may follow on the same line
	if pattern.Get(hostsOpenings).MatchString(said) {
		return ""
	}
	return said
}

// Element returns a copy of what stands in the first element of that name in a message's content.
func Element(content gjson.Result, name string) string {
	for _, said := range textsIn(content) {
		if _, rest, found := strings.Cut(said, "<"+name+">"); found {
			inside, _, _ := strings.Cut(rest, "</"+name+">")
			return strings.Clone(strings.TrimSpace(inside))
		}
	}
	return ""
}
