// Package serve is the child process behind a host's plugin. It reads one JSON
// request a line, and answers each that has an id with {id, result} or {id, error}.
package serve

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/settings"
)

// Slash runs the words after "/retro".
type Slash func(a app.App, line string) (answer string, ok bool)

// defaultHost is the host of a plugin that does not name its own.
const defaultHost = "dsh"

type server struct {
	app.App
	checkouts checkouts
	host      *host.Host
	slash     Slash
	learn     func(app.App)

	writing sync.Mutex
	out     *json.Encoder
	working sync.WaitGroup
	closing chan struct{}
}

func newServer(a app.App, out io.Writer, slash Slash) *server {
	a.Attended = false
	s := &server{App: a, slash: slash, learn: app.App.LearnInBackground, out: json.NewEncoder(out), closing: make(chan struct{})}
	s.host, _ = hooks.HostOn(host.Plugin, defaultHost)
	return s
}

// Run serves until in ends, and then finishes what it has begun.
func Run(a app.App, in io.Reader, out io.Writer, slash Slash) error {
	return newServer(a, out, slash).serve(in)
}

func (s *server) serve(in io.Reader) error {
	defer s.working.Wait()
	defer close(s.closing)
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 256<<10), hooks.MaxPayload)
	for lines.Scan() {
		r := host.Message(gjson.Parse(lines.Text()).Map())
		op := r["op"].Str
		if query, isQuery := queries[op]; isQuery {
			a := s.App
			a.Dir = cmp.Or(r["cwd"].Str, a.Dir)
			s.spawn(op, func() { s.answer(r, func() (any, error) { return query(s, a, r) }) })
		} else if op == "init" {
			s.answer(r, func() (any, error) { return s.initialise(r) })
			root := s.Root
			s.spawn("watcher", func() { s.watch(root) })
		} else { // in order, and never waiting on the store
			s.answer(r, func() (any, error) { return s.sessionEvent(r) })
		}
	}
	return lines.Err()
}

// spawn starts every goroutine of the server, because a panic in any would end the process.
func (s *server) spawn(job string, work func()) {
	root, who := s.Root, s.host.Name+": "+job
	s.working.Go(func() {
		defer hooks.LogPanic(root, who)
		work()
	})
}

func (s *server) startLearner() {
	a := s.App
	s.spawn("learner", func() { s.learn(a) })
}

func (s *server) logFault(format string, args ...any) {
	s.Root.Log(home.Fault, "%s: %s", s.host.Name, fmt.Sprintf(format, args...))
}

func (s *server) send(message map[string]any) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.out.Encode(message) // the plugin has gone, and the input ends next
}

// answer sends the result of handle, or its error or panic, if the request wants an answer.
func (s *server) answer(r host.Message, handle func() (any, error)) {
	var result any
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
			s.logFault("%v", err)
		}
		switch id := r["id"]; {
		case !id.Exists():
		case err != nil:
			s.send(map[string]any{"id": id.Int(), "error": err.Error()})
		default:
			s.send(map[string]any{"id": id.Int(), "result": result})
		}
	}()
	result, err = handle()
}

func (s *server) sessionEvent(r host.Message) (any, error) {
	e, err := s.host.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%w; the plugin and the program may be of different versions, so run \"retro install %s\"", err, s.host.Name)
	}
	reply, learn := hooks.Handle(s.Root, s.host, e)
	if learn {
		s.startLearner()
	}
	if e.Kind == host.SystemPrompt { // the host lists its skills next
		reply.Catalog = catalogVersion(s.Root) + s.checkouts.version(e.Start)
	}
	return s.host.Encode(r, reply), nil
}

// initialise answers a plugin's first request.
func (s *server) initialise(r host.Message) (any, error) {
	name := cmp.Or(r["host"].Str, defaultHost)
	h, found := hooks.HostOn(host.Plugin, name)
	if !found {
		return nil, fmt.Errorf("retro has no plugin for %q", name)
	}
	if s.host = h; h.Deploys {
		if err := s.deploy(r["config"]); err != nil {
			s.logFault("the plugin's config: %v", err)
		}
	}
	if h.Outdated != nil && h.Outdated(s.Root) { // a plugin has no news line, and "/retro show" tells of faults
		s.logFault("the plugin is of another release, so triggers may not work; run \"retro install %s\" again", h.Name)
	}
	for _, fault := range r["faults"].Array() {
		s.logFault("%s", fault.Str)
	}
	s.startLearner()
	return map[string]any{"tools": app.Tools()}, nil
}

// deploy records the plugin's config as the deployment layer. A bad key is reported and the rest apply.
func (s *server) deploy(given gjson.Result) error {
	var config settings.Layer
	_ = json.Unmarshal([]byte(given.Raw), &config) // anything but an object is no config
	layer, refused := settings.Usable(config, settings.Deployment)
	moved := gjson.ParseBytes(layer["rootDir"]).Str
	if moved != "" && os.Getenv("RETRO_HOME") == "" {
		s.Root = home.Root(home.Expand(moved))
	}
	err := errors.Join(refused, s.Root.Create(), settings.Deploy(s.Root, config))
	if moved != "" {
		return errors.Join(err, s.Root.Point())
	}
	return errors.Join(err, s.Root.Unpoint())
}

// watch tells the plugin when another process has moved main, so that an idle host lists the right skills too.
func (s *server) watch(root home.Root) {
	tick := time.NewTicker(500 * time.Millisecond)
	defer tick.Stop()
	for known := catalogVersion(root); ; {
		select {
		case <-s.closing:
			return
		case <-tick.C:
			if now := catalogVersion(root); now != known {
				known = now
				s.send(map[string]any{"catalog": now})
			}
		}
	}
}

// queries are the requests that every plugin may make. They can wait on the store, so each runs beside the events.
var queries = map[string]func(s *server, a app.App, r host.Message) (any, error){
	"skills": func(s *server, a app.App, _ host.Message) (any, error) { return catalog(a, s.host.Loader) },
	"skill":  func(_ *server, a app.App, r host.Message) (any, error) { return skillText(a, r["name"].Str) },
	"http":   func(_ *server, a app.App, r host.Message) (any, error) { return relay(a, r) },
	"tool": func(_ *server, a app.App, r host.Message) (any, error) {
		return a.CallTool(r["name"].Str, json.RawMessage(r["arguments"].Raw))
	},
	"command": func(s *server, a app.App, r host.Message) (any, error) {
		answer, ok := s.slash(a, r["line"].Str)
		if !ok {
			return map[string]string{"kind": "error", "text": answer}, nil
		}
		return map[string]string{"kind": "success", "text": answer}, nil
	},
	"fault": func(s *server, _ app.App, r host.Message) (any, error) {
		s.logFault("%s", r["message"].Str)
		return nil, nil
	},
}
