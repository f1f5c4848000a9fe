package check

import (
	"bytes"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

const maxLinkedFile = 1 << 20

// BrokenLinks lists the relative links in a skill's Markdown for which exists is false.
func BrokenLinks(folder skill.Folder, exists func(path string) bool) (findings []Finding) {
	for _, file := range slices.Sorted(maps.Keys(folder)) {
		source := text.Decode(folder[file].Data)
		if !strings.EqualFold(path.Ext(file), ".md") || len(source) > maxLinkedFile || !bytes.Contains(source, []byte("]")) {
			continue
		}
		_ = ast.Walk(linkParser().Parse(source), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if target := relativeTarget(n, source); entering && target != "" && !exists(path.Join(path.Dir(file), target)) {
				line := 1 + bytes.Count(source[:max(n.Pos(), 0)], []byte("\n"))
				findings = append(findings, Finding{Check: Links, File: file, Line: line, Detail: words.Of("check.links-does-not-exist", target)})
			}
			return ast.WalkContinue, nil
		})
	}
	return findings
}

var linkParser = sync.OnceValue(func() parser.Parser { return parser.New() })

// relativeTarget returns the path that a link or an image leads to, or "" if it has no relative one.
func relativeTarget(n ast.Node, source []byte) string {
	var destination string
	switch link := n.(type) {
	case *ast.Link:
		destination = link.Destination.Value(source)
	case *ast.Image:
		destination = link.Destination.Value(source)
	}
	u, err := url.Parse(destination)
	if err != nil || u.Scheme != "" || u.Host != "" || strings.HasPrefix(u.Path, "/") {
		return ""
	}
	return u.Path
}
