package hooks

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/trigger"
	"github.com/retro/retro/internal/words"
)

// maxDelivered is the most bytes of lessons that one event gives. It leaves room for a doorbell in what hosts pass on whole.
const maxDelivered = 6000

// deliver words what fired: as the reason to deny the call or to send the agent back, or else as context.
func (s *session) deliver(firings []trigger.Firing, reply *host.Reply) error {
	for _, f := range firings {
		s.count(f)
	}
	// Reasons come first, so that they are the last to be cut.
	reasons := withEffect(firings, trigger.Denied, trigger.SentBack)
	news := slices.DeleteFunc(withEffect(firings, trigger.Told), func(f trigger.Firing) bool { return s.hasWhole(f.Name) })
	messages, err := s.fit(append(reasons, news...))
	switch {
	case err != nil:
	case len(reasons) == 0:
		reply.Context = append(reply.Context, messages...)
	case reasons[0].Effect == trigger.Denied:
		reply.Denial = strings.Join(messages, "\n\n")
	default:
		reply.SendBack = strings.Join(messages, "\n\n")
	}
	return err
}

func withEffect(firings []trigger.Firing, effects ...trigger.Effect) []trigger.Firing {
	return slices.DeleteFunc(slices.Clone(firings), func(f trigger.Firing) bool { return !slices.Contains(effects, f.Effect) })
}

// fit words the firings until one does not fit. The rest are counted, and are told when they next fire.
func (s *session) fit(firings []trigger.Firing) (messages []string, err error) {
	stored, room := snapshot.Lessons(s.root), maxDelivered
	for i, f := range firings {
		lesson, isOutside := s.outsideLessons[f.Name]
		if !isOutside {
			if lesson, err = stored(f.Rule); err != nil {
				return nil, err
			}
		}
		if f.Effect == trigger.Told && slices.Contains(s.justHinted, lesson.Signature) {
			continue
		}
		message := s.word(f, lesson)
		if room -= len(message) + len("\n\n"); room < 0 && i > 0 {
			return append(messages, s.cut(firings[i:])), nil
		}
		if messages = append(messages, message); lesson.Signature != "" {
			s.noteHinted(lesson.Signature)
		}
	}
	return messages, nil
}

func (s *session) cut(firings []trigger.Firing) (notice string) {
	for _, f := range firings {
		s.agent(s.place.Agent).Untell(f.Name)
		s.tally(f.Name, Tally{Cut: 1})
	}
	s.root.Log("cut", "%s did not fit, session=%s", text.Count(len(firings), "lesson"), s.ID)
	return words.Say(s.settings.Lang(), "trigger.cut", len(firings))
}

func (s *session) word(f trigger.Firing, lesson snapshot.Lesson) string {
	lang, body := s.settings.Lang(), lesson.Text
	if file := lesson.File; file != "" {
		if !filepath.IsAbs(file) {
			file = s.root.Path(filepath.FromSlash(file))
		}
		body += "\n" + words.Say(lang, "trigger.whole", file, lesson.Name)
	}
	switch {
	case f.Effect == trigger.SentBack:
		command, _ := f.Check()
		return host.SendBackMark + words.Say(lang, "trigger.finish", text.Code(command), lesson.Name, body)
	case f.Effect == trigger.Denied && f.Then == trigger.Block:
		return words.Say(lang, "trigger.block", lesson.Name, body)
	case f.Effect == trigger.Denied:
		return words.Say(lang, "trigger.pause", lesson.Name, body)
	}
	return words.Say(lang, "trigger.tell", lesson.Name, body)
}
