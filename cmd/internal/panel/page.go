package panel

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"html"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/templates"
)

func builtIn(name string) string {
	data, _ := templates.Files.ReadFile(name)
	return string(data)
}

// modules returns the source of each JavaScript module by its path.
func modules() map[string]string {
	sources := map[string]string{}
	_ = fs.WalkDir(templates.Files, "panel", func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) == ".js" {
			sources[name] = builtIn(name)
		}
		return nil
	})
	return sources
}

// importMap carries every module as a data URL. The page then needs one request and one
// token check; a request for each module would nearly double the time to the first view.
func importMap() string {
	relativeImport, imports := pattern.Get(`from '(\.\.?/[^']+)';`), map[string]string{}
	for name, source := range modules() {
		// A data URL has no folder, so each import names its module as the map does.
		source = relativeImport.ReplaceAllStringFunc(source, func(clause string) string {
			return "from '" + path.Join(path.Dir(name), relativeImport.FindStringSubmatch(clause)[1]) + "';"
		})
		source += "//# sourceURL=" + name // for stack traces and the debugger
		imports[name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(source))
	}
	encoded, _ := json.Marshal(map[string]any{"imports": imports}) // plain data
	return string(encoded)
}

// hostTitles is the value of an attribute, with each host's title by its name.
func hostTitles() string {
	titles := map[string]string{}
	for _, h := range hooks.Hosts {
		titles[h.Name] = h.ShortTitle
	}
	encoded, _ := json.Marshal(titles) // plain data
	return html.EscapeString(string(encoded))
}

// page is the whole panel as one document, all but its nonce.
var page = sync.OnceValue(func() string {
	return strings.NewReplacer("{{style}}", builtIn("panel/style.css"), "{{imports}}", importMap(), "{{hosts}}", hostTitles()).Replace(builtIn("panel/index.html"))
})

// policy trusts only what bears the response's nonce, and what that imports: neither
// data URLs as such, nor the origin, which inside DSH serves other things too.
const policy = "default-src 'none'; script-src 'nonce-{{nonce}}'; style-src 'nonce-{{nonce}}'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

func servePage(w http.ResponseWriter, status int) {
	withNonce := strings.NewReplacer("{{nonce}}", rand.Text())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", withNonce.Replace(policy))
	w.WriteHeader(status)
	_, _ = w.Write([]byte(withNonce.Replace(page()))) // the browser has gone
}
