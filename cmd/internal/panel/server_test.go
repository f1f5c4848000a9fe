package panel

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/home"
)

func TestRefusalsAndDetailsAreInThePagesLanguage(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DSH_HOME", t.TempDir())
	handler := Admitted(app.App{Root: home.Root(t.TempDir()), Dir: t.TempDir()})
	for _, c := range []struct {
		method, route, body string
		status              int
		want                string
	}{
		{http.MethodPost, "reject", `{"name": "absent"}`, http.StatusNotFound, `"error":"there is no proposal or live skill \"absent\""`},
		{http.MethodPost, "reject?lang=zh", `{"name": "absent"}`, http.StatusNotFound, `"error":"找不到提案或已生效的技能 \"absent\""`},
		{http.MethodGet, "snapshot?lang=zh", "", http.StatusOK, `"meaning":"关闭后停止一切"`},
		{http.MethodGet, "snapshot?lang=en", "", http.StatusOK, `"meaning":"Off stops everything"`},
	} {
		request, answer := httptest.NewRequest(c.method, prefix+c.route, strings.NewReader(c.body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/json")
		if handler.ServeHTTP(answer, request); answer.Code != c.status || !strings.Contains(answer.Body.String(), c.want) {
			t.Errorf("%s: got %d, %s", c.route, answer.Code, answer.Body)
		}
	}
}
