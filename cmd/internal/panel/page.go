package panel

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	mdtext "github.com/yuin/goldmark/text"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/templates"
)

// page is the whole panel as one document, so that it needs one token check and
// a policy can name its only script and style by hash.
var page = sync.OnceValues(func() (html, policy string) {
	read := func(glob string) (content string) {
		names, _ := fs.Glob(templates.Files, "panel/"+glob)
		for _, name := range names {
			data, _ := templates.Files.ReadFile(name) // built in
			content += string(data)
		}
		return content
	}
	hash := func(s string) string {
		sum := sha256.Sum256([]byte(s))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	style, script := read("*.css"), read("*.js")+"start();\n"
	return strings.NewReplacer("/*style*/", style, "/*script*/", script).Replace(read("index.html")),
		fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'", hash(script), hash(style))
})

func servePage(w http.ResponseWriter) {
	html, policy := page()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	_, _ = w.Write([]byte(html)) // the browser has gone
}

const maxRendered = 128 << 10

// rendered adds the skill's text as HTML. Raw HTML is left out, a link must
// lead to the web, and an image becomes its description.
func rendered(r app.Review, err error) (any, error) {
	source := []byte(text.Cut(r.Body, maxRendered))
	markdown := goldmark.New()
	doc := markdown.Parser().Parse(mdtext.NewReader(source))
	var unwrap []ast.Node
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		var target []byte
		switch link := n.(type) {
		case *ast.Link:
			target = link.Destination
		case *ast.AutoLink:
			target = link.URL(source)
		case *ast.Image:
		default:
			return ast.WalkContinue, nil
		}
		if u, err := url.Parse(string(target)); err == nil && slices.Contains([]string{"http", "https"}, u.Scheme) {
			n.SetAttributeString("rel", "noopener noreferrer")
			n.SetAttributeString("target", "_blank")
		} else if entering {
			unwrap = append(unwrap, n)
		}
		return ast.WalkContinue, nil
	})
	for _, n := range unwrap {
		for n.FirstChild() != nil {
			n.Parent().InsertBefore(n.Parent(), n, n.FirstChild())
		}
		n.Parent().RemoveChild(n.Parent(), n)
	}
	var html bytes.Buffer
	if err == nil {
		err = markdown.Renderer().Render(&html, source, doc)
	}
	return struct {
		app.Review
		HTML string `json:"html"`
	}{r, html.String()}, err
}
