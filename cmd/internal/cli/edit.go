package cli

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
	"github.com/retro/retro/review/store"
)

func (c *cli) editCommand(args []string) error {
	r, err := c.Read(args[0])
	if err != nil {
		return err
	}
	edited, err := c.edit(r, r.Files)
	if err != nil {
		return err
	} else if edited.Token == r.Token {
		return c.done(edited, "cli.unchanged", r.Name)
	}
	for _, result := range edited.Checks {
		if result.Blocking && !result.Passed {
			return c.done(edited, "sheet.saved-cannot-go-live", r.Name, result.Detail)
		}
	}
	return c.done(edited, "cli.saved-goes-live-retro", r.Name)
}

// editThrough is edit for the full-screen view. A failure is printed too, so that it is still there once the view has closed.
func (c *cli) editThrough(a app.App, r app.Reading, files map[string]string) error {
	inner := *c
	inner.App = a
	_, err := inner.edit(r, files)
	if inner.flush(); err != nil {
		inner.fail(err)
	}
	return err
}

// edit opens files of a proposal in the editor. Work that does not reach the store is opened again, or kept and named.
func (c *cli) edit(r app.Reading, files map[string]string) (app.Review, error) {
	if r.Kind == store.Alias {
		return r.Review, review.ErrAliasHasNoText
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), mark(c.Attended, defaultEditor))
	if editor == "" {
		return r.Review, words.Error("cli.there-no-terminal-open")
	}
	dir, err := os.MkdirTemp("", "retro-edit-")
	if err != nil {
		return r.Review, err
	}
	for typed := files; ; {
		var edited app.Review
		if typed, err = c.editIn(dir, editor, typed); err == nil {
			edited, err = c.rewriteAsking(r.Review, typed)
		}
		holdsWork := slices.ContainsFunc(slices.Collect(maps.Keys(typed)), func(name string) bool { return typed[name] != files[name] })
		if err == nil || !holdsWork {
			return edited, errors.Join(err, os.RemoveAll(dir))
		}
		isOvertaken := errors.Is(err, review.ErrChanged)
		if c.wantsAnotherTry(err) {
			if err = nil; isOvertaken {
				r, typed, err = c.carryOver(r, typed)
			}
		}
		if err != nil {
			return r.Review, words.Error("cli.text-kept", err, dir)
		}
	}
}

func (c *cli) wantsAnotherTry(failure error) bool {
	if !c.mayAskAboutDoubts() {
		return false
	}
	if errors.Is(failure, review.ErrChanged) {
		c.tell("screen.edit.overtaken")
	} else {
		c.fail(failure)
	}
	key, err := c.key(c.words.Say("screen.edit.again"))
	return err == nil && key == 'e'
}

// carryOver merges what was typed with the version that waits now.
func (c *cli) carryOver(was app.Reading, typed map[string]string) (now app.Reading, merged map[string]string, err error) {
	if now, err = c.Read(was.Name); err != nil {
		return was, typed, err
	}
	carried, err := c.CarryOver(typed, was.Version, now.Version)
	return now, carried.Files, err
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
		cmd := userCommand(editor, path)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = c.in, c.raw, c.messages
		failure := cmd.Run()
		data, err := os.ReadFile(path)
		if saved[name] = string(data); err != nil {
			return saved, err
		} else if failure != nil {
			return saved, words.Error("cli.editor-failed-nothing-changed", failure)
		}
	}
	return saved, nil
}
