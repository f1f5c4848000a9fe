package serve

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/cmd/internal/panel"
	"github.com/retro/retro/hooks/host"
)

// recorder keeps a response, to be sent back to the plugin.
type recorder struct {
	status  int
	headers http.Header
	bytes.Buffer
}

func (r *recorder) Header() http.Header    { return r.headers }
func (r *recorder) WriteHeader(status int) { r.status = status }

// relay gives a request that DSH's web server received to the panel's own handler.
func relay(a app.App, r host.Message) (any, error) {
	in, err := http.NewRequest(r["method"].Str, r["url"].Str, strings.NewReader(r["body"].Str))
	if err != nil {
		return nil, err
	}
	for name, value := range r["headers"].Map() {
		in.Header.Set(name, value.Str)
	}
	in.Host = in.Header.Get("Host")
	out := &recorder{headers: http.Header{}}
	handler := panel.Handler(a, "")
	if r["admitted"].Bool() {
		handler = panel.Admitted(a)
	}
	handler.ServeHTTP(out, in)
	return map[string]any{"status": cmp.Or(out.status, http.StatusOK), "headers": out.headers, "body": out.String()}, nil
}
