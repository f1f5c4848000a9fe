// Package panel serves the review page and its JSON API, for "retro ui" and for DSH's sidebar.
package panel

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review"
)

const (
	prefix = "/api/retro/"
	// maxBody is the largest request. The plugin applies the same limit before it relays.
	maxBody = 4 << 20
	// noticeHeader carries, percent-encoded, what a person must know beside the answer to a change.
	noticeHeader = "Retro-Notice"
	maxNotice    = 1500
	// undoHeader carries the handle with which the route "undo" takes a change back.
	undoHeader = "Retro-Undo"
)

// Serve runs the panel on loopback until ctx ends. ready gets the URL, which carries the token.
func Serve(ctx context.Context, a app.App, port int, ready func(url string)) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	token := rand.Text()
	server := &http.Server{Handler: Handler(a, token), ReadHeaderTimeout: 10 * time.Second}
	ready(fmt.Sprintf("http://%s/?token=%s", listener.Addr(), token))
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case err = <-served:
		return err
	case <-ctx.Done():
		return server.Close()
	}
}

// refusal is an error with its HTTP status.
type refusal struct {
	status int
	reason words.Text
}

func (r *refusal) Error() string { return r.Wording().En }

// Wording is the error in each language.
func (r *refusal) Wording() words.Text { return r.reason }

// Handler serves the page and the API. With no token it relies on Host and Origin alone, as DSH's own API does.
func Handler(a app.App, token string) http.Handler {
	return handler(a, func(r *http.Request) *refusal { return admit(r, token) })
}

// Admitted is Handler for requests whose host name, origin and login a host's own server has accepted.
func Admitted(a app.App) http.Handler {
	return handler(a, func(*http.Request) *refusal { return nil })
}

func handler(a app.App, admit func(*http.Request) *refusal) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Cache-Control", "no-store")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		isPage := r.Method == http.MethodGet && slices.Contains([]string{"/", prefix, strings.TrimSuffix(prefix, "/")}, r.URL.Path)
		switch refused := admit(r); {
		case refused == nil && isPage:
			servePage(w, http.StatusOK)
		case refused == nil:
			result, err := call(a, w, r)
			respond(w, speakerFor(r), result, err)
		case isPage && refused.status == http.StatusUnauthorized: // it holds no data, and explains in the reader's language
			servePage(w, refused.status)
		default:
			respond(w, speakerFor(r), nil, refused)
		}
	})
}

// admit keeps out other sites, whether they post across origins or point a name of theirs at loopback.
func admit(r *http.Request, token string) *refusal {
	host := (&url.URL{Host: r.Host}).Hostname()
	if !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
		return &refusal{http.StatusForbidden, words.Of("panel.panel-answers-only-on")}
	}
	origin := r.Header.Get("Origin")
	ownOrigin := slices.Contains([]string{"", "http://" + r.Host, "https://" + r.Host}, origin)
	if !ownOrigin || r.Header.Get("Sec-Fetch-Site") == "cross-site" {
		return &refusal{http.StatusForbidden, words.Of("panel.panel-does-not-answer")}
	}
	given := cmp.Or(r.URL.Query().Get("token"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	if token != "" && subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
		return &refusal{http.StatusUnauthorized, words.Of("panel.token-missing-old-open")}
	}
	return nil
}

func call(a app.App, w http.ResponseWriter, r *http.Request) (any, error) {
	name := strings.TrimPrefix(r.URL.Path, prefix)
	query, isQuery := queries()[name]
	change, isChange := changes()[name]
	switch {
	case isQuery && r.Method == http.MethodGet:
		return query(a, r.URL.Query())
	case !isQuery && !isChange:
		return nil, &refusal{http.StatusNotFound, words.Of("panel.there-no-such-route")}
	case !isChange || r.Method != http.MethodPost:
		return nil, &refusal{http.StatusMethodNotAllowed, words.Of("panel.reading-takes-get-change")}
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return nil, &refusal{http.StatusUnsupportedMediaType, words.Of("panel.change-must-sent-application")}
	}
	var raw json.RawMessage
	var body request
	var tooLarge *http.MaxBytesError
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&raw)
	if errors.As(err, &tooLarge) {
		return nil, &refusal{http.StatusRequestEntityTooLarge, words.Of("panel.request-larger-limit-mb", maxBody>>20)}
	} else if err = cmp.Or(err, json.Unmarshal(raw, &body)); err != nil {
		return nil, &refusal{http.StatusBadRequest, words.Of("panel.request-not-json-object", err)}
	}
	body.raw = raw
	a, notices := a.Collecting()
	a, undoHandle := a.Undoable()
	answer, err := change(a, body)
	if handle := undoHandle(); handle != "" && err == nil {
		w.Header().Set(undoHeader, string(handle))
	}
	if told := speakerFor(r).Tell(notices()); told != "" {
		w.Header().Set(noticeHeader, url.PathEscape(text.Cut(told, maxNotice)))
	}
	return answer, err
}

// speakerFor speaks the language that the page is showing, and English to any other client.
func speakerFor(r *http.Request) words.Speaker {
	if r.URL.Query().Get("lang") == "zh" {
		return "zh"
	}
	return "en"
}

func respond(w http.ResponseWriter, speaker words.Speaker, result any, err error) {
	w.Header().Set("Content-Type", "application/json")
	var refused *refusal
	var notFound *review.NotFound
	var invalid *settings.Invalid
	switch {
	case err == nil:
	case errors.As(err, &refused):
		w.WriteHeader(refused.status)
	case errors.As(err, &notFound):
		w.WriteHeader(http.StatusNotFound)
	case errors.As(err, &invalid):
		w.WriteHeader(http.StatusBadRequest)
	case errors.Is(err, review.ErrChanged):
		w.WriteHeader(http.StatusConflict)
	default:
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	if err != nil {
		result = struct {
			Error  words.Text  `json:"error"`
			Doubts []app.Doubt `json:"doubts,omitempty"`
		}{words.From(err), app.DoubtsIn(err)}
	} else if result == nil {
		result = struct{}{}
	}
	_ = json.NewEncoder(w).Encode(speaker.Translated(result)) // the browser has gone
}
