package hooks

import (
	"os"
	"strconv"
	"strings"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/snapshot"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// addNews tells the user, once in a session, what has changed since anyone was last told.
func (s *session) addNews(reply *host.Reply) error {
	if !s.host.ShowsNews || s.ToldNews {
		return nil
	}
	overview, err := snapshot.ReadOverview(s.root)
	if err != nil {
		return err
	}
	stamp := s.root.State("told")
	stamped, _ := os.ReadFile(stamp)
	since, _ := strconv.ParseInt(string(stamped), 10, 64)
	var arrived []string
	newest := overview.Opened
	for _, arrival := range overview.Live {
		if arrival.Time > since {
			arrived, newest = append(arrived, arrival.Name), max(newest, arrival.Time)
		}
	}
	suggestion, suggested := distillSuggestion(s.root)
	if suggested <= since {
		suggestion = ""
	}
	if newest = max(newest, suggested); newest <= since {
		return nil
	}
	s.ToldNews, reply.News = true, newsLine(s.settings.Lang(), arrived, overview.Waiting, suggestion)
	return files.Replace(stamp, strconv.AppendInt(nil, newest, 10))
}

// DistillDueFile holds the command to suggest, for as long as there is enough to gain by distilling.
func DistillDueFile(root home.Root) string { return root.State("distill-due") }

func distillSuggestion(root home.Root) (command string, since int64) {
	info, err := os.Stat(DistillDueFile(root))
	if err != nil {
		return "", 0
	}
	written, _ := os.ReadFile(DistillDueFile(root))
	return string(written), info.ModTime().UnixMilli()
}

// addUpgradeNews tells the user of each host that an earlier release connected, for as long as that lasts.
func (s *session) addUpgradeNews(reply *host.Reply) {
	if !s.host.ShowsNews {
		return
	}
	connections, _ := setup.ReadConnections(s.root) // doctor tells of faults
	for _, h := range Hosts {
		var line string
		switch connection := connections[h.Name]; {
		case h.Outdated != nil && h.Outdated(s.root):
			line = words.Say(s.settings.Lang(), "hooks.news-outdated", h.Title, h.Name)
		case h == s.host && connection != nil && !connection.OfferedLearnSkill:
			line = words.Say(s.settings.Lang(), "hooks.news-no-learn-skill", h.Title, h.Name)
		}
		reply.News = strings.TrimSpace(reply.News + "\n" + line)
	}
}

const maxNamesInNews = 3

func newsLine(lang text.Lang, arrived []string, waiting int, distill string) string {
	if more := len(arrived) - maxNamesInNews; more > 0 {
		arrived = append(arrived[:maxNamesInNews], words.Say(lang, "hooks.news-more", more))
	}
	var parts []string
	if len(arrived) > 0 {
		parts = append(parts, words.Say(lang, "hooks.news-live", strings.Join(arrived, ", ")))
	}
	if waiting > 0 {
		parts = append(parts, words.Say(lang, "hooks.news-waiting", waiting))
	}
	if distill == "" {
		return words.Say(lang, "hooks.news", strings.Join(parts, "; "))
	}
	suggestion := words.Say(lang, "distill.news", distill)
	if len(parts) == 0 {
		return "retro: " + suggestion
	}
	return words.Say(lang, "hooks.news", strings.Join(parts, "; ")) + "; " + suggestion
}
