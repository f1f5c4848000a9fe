package cli

import (
	"bufio"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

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
