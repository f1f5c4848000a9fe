package cli

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"strings"
)

// paged returns a function that sends what print prints through the pager, if a person would see it scroll away.
// The title, a skill's name or "", stays in sight.
func (c *cli) paged(title string, print func()) func() {
	pager := cmp.Or(os.Getenv("PAGER"), "less")
	if isPerson := c.Attended && c.agentMark == ""; !isPerson || !c.hasScreen {
		return print
	}
	return func() {
		var all bytes.Buffer
		c.flush()
		c.out.Reset(&all)
		print()
		c.flush()
		c.out.Reset(c.raw)
		if fits := bytes.Count(all.Bytes(), []byte("\n")) < c.height; fits || !c.page(pager, title, all.Bytes()) {
			_, _ = c.out.Write(all.Bytes())
		}
	}
}

// page reports whether the pager could be run.
func (c *cli) page(pager, title string, content []byte) bool {
	cmd := userCommand(pager)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(content), c.raw, c.messages
	if _, err := exec.LookPath(pager); err != nil && !strings.Contains(pager, " ") {
		return false
	}
	options := "-R "
	if title != "" {
		options += "-Ps" + title + `  ?e(END):?pb%pb\%..$ `
	}
	cmd.Env = append(os.Environ(), "LESS="+options+cmp.Or(os.Getenv("LESS"), "-FX"), "LESSCHARSET="+cmp.Or(os.Getenv("LESSCHARSET"), "utf-8"))
	interrupts := make(chan os.Signal, 1) // they are the pager's to answer
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	var exit *exec.ExitError
	err := cmd.Run()
	return err == nil || errors.As(err, &exit) && exit.ExitCode() != commandNotFound
}
