package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
)

func (c *cli) acceptCommand() *cobra.Command {
	return c.command("accept NAME ID...", c.words.Say("help.say-what-looks-like"), "retro review accept deploy 3f9a1c7e52b0", func(args []string) error {
		name, ids := args[0], args[1:]
		if err := c.Accept(name, ids...); err != nil {
			return err
		}
		return c.done(app.Outcome{Name: name, Result: app.Accepted}, "cli.accepted", words.Count(len(ids), "finding"), name)
	})
}

func (c *cli) mayAskAboutDoubts() bool {
	return c.Attended && !c.json && !c.embedded && c.By != store.Agent
}

const longestQuote = 2000

// confirmed shows each finding with its line, and returns those that the person says are no secrets.
func (c *cli) confirmed(doubts []app.Doubt) (accepted []app.Doubt) {
	if !c.mayAskAboutDoubts() {
		return nil
	}
	for _, d := range doubts {
		c.styled(yellow, "\n%s\n", words.Labelled(d.Skill, d.Finding))
		c.printf("  %s\n", text.Cut(d.Quote(), longestQuote))
		key, err := c.key(c.words.Say("cli.ccept-no-secret-kip"))
		if err != nil || isQuit(key) {
			break
		} else if key == 'a' {
			accepted = append(accepted, d)
		}
	}
	return accepted
}

func (c *cli) acceptEach(doubts []app.Doubt) error {
	for _, d := range doubts {
		if err := c.Accept(d.Skill, d.ID); err != nil {
			return err
		}
	}
	return nil
}

func (c *cli) askAboutHandEdits() error {
	if !c.mayAskAboutDoubts() {
		return nil
	}
	doubts, err := c.DoubtsInHandEdits()
	if err != nil {
		return err
	}
	return c.acceptEach(c.confirmed(doubts))
}

// rewriteAsking saves an edit, if need be once the person has accepted what looks like a secret in it.
func (c *cli) rewriteAsking(r app.Review, changed map[string]string) (app.Review, error) {
	edited, err := c.Rewrite(r.Name, r.Token, changed)
	accepted := c.confirmed(app.DoubtsIn(err))
	if accepted == nil {
		return edited, err
	} else if err := c.acceptEach(accepted); err != nil {
		return r, err
	}
	return c.Rewrite(r.Name, r.Token, changed)
}

// addAsking adds skills, and again those in doubt once the person has answered.
func (c *cli) addAsking(paths []string, replace string, accepted []string) ([]app.Added, error) {
	added, err := c.Add(paths, replace, accepted)
	confirmed := c.confirmed(doubtsAmong(added))
	if confirmed == nil {
		return added, err
	} else if err := c.acceptEach(confirmed); err != nil {
		return nil, err
	}
	again, err := c.Add(paths, replace, accepted)
	for _, now := range again {
		if at := slices.IndexFunc(added, func(a app.Added) bool { return a.Result == app.InDoubt && a.Path == now.Path }); at >= 0 {
			added[at] = now
		}
	}
	return added, err
}

func doubtsAmong(added []app.Added) (doubts []app.Doubt) {
	for _, a := range added {
		doubts = append(doubts, a.Doubts...)
	}
	return doubts
}

func (c *cli) sayDoubts(added []app.Added) {
	var ids []string
	for _, a := range added {
		for _, d := range a.Doubts {
			c.tell("cli.not-proposed-yet-id", a.Name, d.Finding, d.ID)
			if !slices.Contains(ids, d.ID) {
				ids = append(ids, d.ID)
			}
		}
	}
	if ids != nil {
		c.tell("cli.if-none-secret-person", strings.Join(ids, ","))
	}
}
