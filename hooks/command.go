package hooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/text"
)

// MaxPayload is the largest message that a host may send.
const MaxPayload = 32 << 20

// RunCommand is one run of a command hook: it answers the message on in.
// On any fault of retro's it prints nothing, logs it and returns, because a panic's exit code would block the agent.
func RunCommand(root home.Root, hostName string, in io.Reader, out io.Writer) (learn bool) {
	defer LogPanic(root, hostName)
	h, found := HostOn(host.Command, hostName)
	if !found {
		root.Log(home.Fault, "hook was called for the unknown host %q", hostName)
		return false
	}
	message, err := readMessage(in)
	var e host.Event
	if err == nil {
		e, err = h.Decode(message)
	}
	if err != nil {
		root.Log(home.Fault, "%s: %v", h.Name, err)
		return false
	}
	if saysNothing := e.Kind == host.Other && e.Session == ""; saysNothing { // as when another program runs the host's hooks
		return false
	}
	reply, learn := Handle(root, h, e)
	if answer := h.Encode(message, reply); answer != nil {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(answer) // the host has gone
	}
	return learn
}

func readMessage(in io.Reader) (host.Message, error) {
	data, err := io.ReadAll(io.LimitReader(in, MaxPayload+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxPayload {
		return nil, fmt.Errorf("the event is larger than the limit of %d MB", MaxPayload>>20)
	}
	payload := string(text.Decode(data))
	if !jsonl.Valid(payload) {
		return nil, errors.New("the event is not a JSON object")
	}
	return gjson.Parse(payload).Map(), nil
}
