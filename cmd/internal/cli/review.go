package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/check"
	"github.com/retro/retro/review/store"
)

func (c *cli) reviewCommand() *cobra.Command {
	cmd := c.narrowable(c.command("review", "Walk the queue of proposals and unreviewed skills",
		"retro review\nretro review show run-make-check-not-make-test\nretro review reject some-skill --reason 'only true on CI'", c.walk))
	var live bool
	var side sideFlags
	var approval app.Approval
	var reason string
	listing := c.narrowable(c.command("list", "List the proposals that wait", "", func([]string) error {
		if live {
			return c.queue(app.WithUnreviewed)
		}
		return c.queue(app.OnlyProposals)
	}))
	listing.Flags().BoolVar(&live, "unreviewed", false, "also list the skills that went live unreviewed")
	approve := c.narrowable(c.command("approve [NAME...]", "Merge proposals into main, or mark live skills as reviewed", "retro review approve --all", func(names []string) error {
		if approval.All == (len(names) > 0) {
			return usagef("give either names or --all")
		}
		if approval.ShareTo != "" && !approval.Share {
			return usagef("--to goes with --share")
		}
		approval.Names, approval.Project, approval.Side = names, c.project, side.chosen()
		return c.outcomes(c.Approve(approval))
	}))
	approve.Flags().BoolVar(&approval.All, "all", false, "approve every waiting proposal")
	approve.Flags().BoolVar(&approval.Share, "share", false, "share them with the team too")
	approve.Flags().StringVar(&approval.ShareTo, "to", "", "with --share, the `REMOTE` to share them with")
	approve.Flags().StringVar(&approval.Token, "token", "", "approve only if the proposal still has this `TOKEN`, from --json")
	side.addTo(approve, "settle a conflict with your side", "settle a conflict with the team's side, or the added copy's")
	reject := c.command("reject NAME [REASON...]", "Close a proposal; its lesson is not proposed again", "", func(args []string) error {
		if err := c.Reject(args[0], "", cmp.Or(reason, strings.Join(args[1:], " "))); err != nil {
			return err
		}
		return c.done(app.Outcome{Name: args[0], Result: app.Rejected}, "rejected %s", args[0])
	})
	reject.Flags().StringVarP(&reason, "reason", "m", "", "why, for the record")
	cmd.AddCommand(listing, c.command("show NAME", "Show a proposal as a pull request", "", c.showReview), approve, reject, c.acceptCommand(),
		ownProcess(c.command("edit NAME", "Change a proposal or a live skill in $EDITOR", "", c.editCommand)))
	return cmd
}

// sideFlags are --ours and --theirs.
type sideFlags struct{ ours, theirs bool }

func (s *sideFlags) addTo(cmd *cobra.Command, oursHelp, theirsHelp string) {
	cmd.Flags().BoolVar(&s.ours, "ours", false, oursHelp)
	cmd.Flags().BoolVar(&s.theirs, "theirs", false, theirsHelp)
	cmd.MarkFlagsMutuallyExclusive("ours", "theirs")
}

func (s *sideFlags) chosen() repo.Side {
	switch {
	case s.ours:
		return repo.Ours
	case s.theirs:
		return repo.Theirs
	}
	return repo.Markers
}

// outcomes reports what became of several names, and fails if any was left behind.
func (c *cli) outcomes(outcomes []app.Outcome, err error) error {
	if err != nil {
		return err
	}
	err = c.report(outcomes, func() {
		if len(outcomes) == 0 {
			c.say("there was nothing to do")
		}
		for _, o := range outcomes {
			c.say("%s: %s%s", o.Name, o.Result, mark(o.Detail != "", ": "+o.Detail))
		}
	})
	if err == nil && slices.ContainsFunc(outcomes, func(o app.Outcome) bool { return o.Detail != "" && o.Result != app.NotShared }) {
		return exitCode(1)
	}
	return err
}

func (c *cli) queue(listing app.Listing) error {
	queue, unreviewed, err := c.Queue(c.project, listing)
	if err != nil {
		return err
	}
	if unreviewed > 0 && listing == app.OnlyProposals && !c.json {
		defer c.say("%s went live unreviewed; \"retro review list --unreviewed\" lists them too", text.Count(unreviewed, "skill"))
	}
	return list(c, queue, "proposal", "nothing waits for review", []string{"NAME!", "KIND", "FROM", "CHECKS", "WHY IT WAITS"}, func(p app.Proposal) []string {
		var failed []string
		for _, result := range p.Checks {
			if !result.Passed {
				failed = append(failed, string(result.Name))
			}
		}
		return []string{p.Name, string(p.Kind), cmp.Or(p.Source, string(p.Origin)), cmp.Or(strings.Join(failed, ", "), "pass"), p.Why}
	})
}

func (c *cli) showReview(args []string) error {
	r, err := c.Show(args[0])
	if err != nil {
		return err
	}
	c.headline = fmt.Sprintf("%s (%s): %s", r.Name, r.Kind, text.OneLine(r.Description))
	return c.report(r, func() { c.pullRequest(r) })
}

func (c *cli) pullRequest(r app.Review) {
	c.styled(bold, "%s", r.Name)
	c.printf("  %s, from %s, %s%s\n", r.Kind, map[store.Origin]string{store.Machine: "retro", store.Person: "a person", store.Agent: "an agent", store.Model: "a model", store.Team: cmp.Or(mark(r.Source == store.TeamSource, "the team"), r.Source)}[cmp.Or(r.Origin, store.Person)],
		app.Ago(&r.Opened), mark(r.Scope != "", ", scope "+r.Scope))
	if r.Why != "" {
		c.styled(yellow, "Waits because: %s\n", text.OneLine(r.Why))
	}
	c.printf("\n")
	if r.Kind == store.Alias {
		c.alias(r)
		return
	}
	c.diff(r.Diff)
	c.triggers(r)
	c.grounds(r.Grounds)
	if len(r.Evidence) > 0 || r.Turns > 0 {
		c.styled(bold, "\nEvidence\n")
	}
	if r.Turns > 0 {
		c.printf("  These steps ran in this order, and worked, in %d turns.\n", r.Turns)
	}
	for _, p := range r.Evidence {
		c.evidence(p)
	}
	if len(r.Local) > 0 {
		c.styled(bold, "\nIn its folder, and not in git\n")
	}
	for _, local := range r.Local {
		c.printf("  %s%s\n", mark(local.Kind != skill.Unfit, local.Path+": "), local.Why)
	}
	c.styled(bold, "\nChecks\n")
	for _, result := range r.Checks {
		switch {
		case result.Passed:
			c.styled(green, "  pass  %s%s\n", result.Name, mark(result.Detail != "", ": "+result.Detail))
		case result.Name == check.Backtest:
			c.styled(yellow, "  warn  %s: %s\n", result.Name, result.Detail)
		default:
			c.styled(red, "  FAIL  %s: %s%s\n", result.Name, result.Detail, mark(result.Blocking, " (blocks approval)"))
		}
	}
	if r.Backtest != nil {
		c.samples(r.Backtest, "      ")
	}
	c.styled(bold, "\nCatalog cost\n")
	c.printf("  %d characters (about %d tokens) in each session where it applies\n", r.Cost, (r.Cost+3)/4)
}

func (c *cli) triggers(r app.Review) {
	activity := r.Activity.Summary()
	if len(r.When) == 0 && activity == "" {
		return
	}
	c.styled(bold, "\nTriggers\n")
	for _, line := range r.Explained() {
		c.printf("  %s\n", line)
	}
	if activity != "" {
		c.printf("  So far: %s\n", activity)
	}
}

func (c *cli) alias(r app.Review) {
	c.printf("Agents opened largely the same files in these projects, which would count as %s:\n", r.Scope)
	for _, clone := range r.Clones {
		c.styled(green, "  %s\n", clone)
	}
	c.printf("\nApproving moves what was learned in them there, for good. Rejecting keeps them all apart.\n")
}

const evidenceLines = 6

func (c *cli) evidence(p app.PitfallDetail) {
	c.printf("  %s in %s, %s: %s\n", text.Count(p.Count, "turn"), text.Count(p.Sessions, "session"), p.Project, pitfallText(p.Pitfall))
	c.styled(dim, "  %s\n", p.Signature)
	for _, s := range p.Samples {
		c.styled(dim, "  %s, %s\n", time.UnixMilli(s.Time).Format(time.DateOnly), s.Host)
		c.styled(red, "    $ %s\n", text.Cut(text.OneLine(s.Command), 200))
		for i, line := range s.Error {
			if i == evidenceLines {
				c.styled(dim, "      … %d more lines\n", len(s.Error)-i)
				break
			}
			c.printf("      %s\n", text.Cut(line, 200))
		}
		for _, worked := range []string{s.First, s.Then} {
			if worked != "" {
				c.styled(green, "    $ %s\n", text.Cut(text.OneLine(worked), 200))
			}
		}
	}
}

func (c *cli) editCommand(args []string) error {
	r, err := c.Review(args[0])
	if err != nil {
		return err
	}
	edited, err := c.edit(r)
	if err != nil {
		return err
	} else if edited.Token == r.Token {
		return c.done(edited, "%s is unchanged", r.Name)
	}
	return c.done(edited, "saved; it goes live with \"retro review approve %s\"", r.Name)
}

// edit opens a proposal's files in the editor. Work that does not reach the store is kept and named.
func (c *cli) edit(r app.Review) (app.Review, error) {
	if r.Kind == store.Alias {
		return r, review.ErrAliasHasNoText
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), mark(c.Attended, defaultEditor))
	if editor == "" {
		return r, errors.New("there is no terminal to open an editor in\nset EDITOR, or use \"retro ui\"")
	}
	dir, err := os.MkdirTemp("", "retro-edit-")
	if err != nil {
		return r, err
	}
	var edited app.Review
	changed, err := c.editIn(dir, editor, r.Files)
	if err == nil {
		edited, err = c.rewriteAsking(r, changed)
	}
	holdsWork := slices.ContainsFunc(slices.Collect(maps.Keys(changed)), func(name string) bool { return changed[name] != r.Files[name] })
	if err != nil && holdsWork {
		return r, fmt.Errorf("%w\nyour text is kept in %s", err, dir)
	}
	return edited, errors.Join(err, os.RemoveAll(dir))
}

// editIn opens each file in turn, and returns what was saved, also if the editor then failed.
func (c *cli) editIn(dir, editor string, files map[string]string) (saved map[string]string, err error) {
	saved = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := (skill.File{Data: []byte(files[name])}).Write(dir, name); err != nil {
			return saved, err
		}
		c.flush()
		path := filepath.Join(dir, name)
		cmd := editorCommand(editor, path)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = c.in, c.raw, c.messages
		failure := cmd.Run()
		data, err := os.ReadFile(path)
		if saved[name] = string(data); err != nil {
			return saved, err
		} else if failure != nil {
			return saved, fmt.Errorf("the editor failed (%w), so nothing was changed", failure)
		}
	}
	return saved, nil
}

func (c *cli) key(prompt string) (byte, error) {
	c.styled(bold, "\n%s ", prompt)
	c.flush()
	defer c.printf("\n")
	return c.readKey(nil)
}

func isQuit(key byte) bool {
	const ctrlC, ctrlD = 3, 4
	return key == 'q' || key == ctrlC || key == ctrlD
}

// readKey waits for one key, or until giveUp fires.
func (c *cli) readKey(giveUp <-chan time.Time) (byte, error) {
	old, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return 0, err
	}
	defer func() { _ = term.Restore(int(os.Stdin.Fd()), old) }()
	key, pressed := make([]byte, 1), make(chan error, 1)
	go func() {
		_, err := c.in.Read(key)
		pressed <- err
	}()
	select {
	case err := <-pressed:
		return key[0], err
	case <-giveUp:
		return 0, os.ErrDeadlineExceeded
	}
}

func (c *cli) ask(prompt string) string {
	c.printf("%s ", prompt)
	c.flush()
	line, _ := bufio.NewReader(c.in).ReadString('\n')
	return strings.TrimSpace(line)
}

// walk shows each item in turn and settles it with one key.
func (c *cli) walk([]string) error {
	if c.json {
		return c.queue(app.OnlyProposals)
	} else if c.embedded {
		return c.queue(app.WithUnreviewed)
	}
	if err := c.askAboutHandEdits(); err != nil {
		return err
	}
	queue, _, err := c.Queue(c.project, app.WithUnreviewed)
	switch {
	case err != nil:
		return err
	case len(queue) == 0:
		c.say("nothing waits for review")
		return nil
	case !c.Attended:
		return usagef("walking the queue needs a terminal\nuse \"retro review list\", then \"retro review approve NAME\" or \"retro review approve --all\"")
	}
	for i := 0; i < len(queue); {
		r, err := c.Review(queue[i].Name)
		if err != nil || r.Kind == store.Reviewed && r.Why == "" { // an earlier decision settled it
			i++
			continue
		}
		c.styled(dim, "\n%s %d of %d\n", strings.Repeat("─", 20), i+1, len(queue))
		c.pullRequest(r)
		key, err := c.key(choicesFor(r.Kind))
		if err != nil || isQuit(key) {
			return err
		}
		if next, err := c.settle(r, key); err != nil {
			c.fail(err)
		} else if next {
			i++
		}
	}
	c.say("that was the last one")
	return nil
}

func choicesFor(kind store.Kind) string {
	switch kind {
	case store.Conflict:
		return "[o]urs  [t]heirs  [e]dit  [a]pprove the edit  [s]kip  [q]uit"
	case store.Alias:
		return "[a]pprove  [r]eject  [s]kip  [q]uit"
	}
	return "[a]pprove  [r]eject  [e]dit  [s]kip  [q]uit"
}

func (c *cli) settle(r app.Review, key byte) (next bool, err error) {
	switch key {
	case 'a', 'o', 't':
		return true, c.outcomes(c.Approve(app.Approval{Names: []string{r.Name}, Token: r.Token, Side: map[byte]repo.Side{'o': repo.Ours, 't': repo.Theirs}[key]}))
	case 'r':
		return true, c.Reject(r.Name, r.Token, c.ask("Reason (optional):"))
	case 'e':
		_, err = c.edit(r)
	}
	return key == 's' || key == ' ' || key == 'n', err
}
