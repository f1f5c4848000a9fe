package redact

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/pattern"
)

// This file finds the secrets in a skill's files whose label is missing, or is not on their line.

// placesOfKeys are where programs take one. The first group is the value, which must also look generated.
var placesOfKeys = []struct{ needles, source string }{
	{"://", `://[^\s"']*[?&](?i:app_?id|ak|code|access_?id)=([A-Za-z0-9]{24,128})\b`},
	{"://", `://[^\s"'/]+/v\d/([A-Za-z0-9]{32,128})["'\s]`},
	{"api(|api (|client(|login(|connect(", `(?i:api|client|login|connect) ?\(\s*(?:["'][^"'\n]*["'],\s*)?["']([A-Za-z0-9]{16,128})["']\s*\)`},
	{`"--`, `(?i)"--[\w-]*?` + secretName + `",\s*"([\w-]{16,128})"`},
	{"authorization", `(?i)authorization["'](?:\] *=|,) *["'](?:\w+ )?([\w.~+/=-]{16,})["']`},
	{`"cookies"`, `"value": *"([\w%.-]{24,})"`},
	{"sk", `\b(?:SK|sk) *[:=] *["']([A-Za-z0-9]{24,128})["']`},
	{"key|token|secret", `(?im)(?:api[ _-]?(?:key|token)|access token|secret)\W{0,3}\n+(?:` + "```" + `\w*\n)?([0-9a-f]{32,64})$`},
	{`"cookie"`, `(?i)"cookie",\s*"value": *"[\w.-]+=([\w%.-]{16,})`},
}

func keysInUse(t *pattern.Text) (spans []span) {
	for _, place := range placesOfKeys {
		if !pattern.ContainsAny(t.Lower, place.needles) {
			continue
		}
		for _, m := range pattern.Get(place.source).FindAllStringSubmatchIndex(t.Raw, -1) {
			if value := t.Raw[m[2]:m[3]]; isOpaque(value) {
				spans = append(spans, span{m[2], m[3], "key that is given to a service", likely})
			}
		}
	}
	return spans
}

// inColumnOfSecrets returns the cells below a heading such as "password". A cell with a comma in it shifts its row.
func inColumnOfSecrets(file, s string) (spans []span) {
	separator := map[string]string{".csv": ",", ".tsv": "\t"}[pattern.Lower(path.Ext(file))]
	if separator == "" {
		return nil
	}
	heading, rows, _ := strings.Cut(s, "\n")
	column := slices.IndexFunc(strings.Split(heading, separator), pattern.Get(`(?i)`+secretName+`"?\s*$`).MatchString)
	if column < 0 {
		return nil
	}
	at := len(heading) + 1
	for row := range strings.Lines(rows) {
		if cells := strings.SplitAfter(row, separator); column < len(cells) {
			cell := strings.Trim(cells[column], separator+"\" \r\n")
			start := at + len(strings.Join(cells[:column], "")) + strings.Index(cells[column], cell)
			spans = append(spans, span{start, start + len(cell), "value in a column of secrets", likely})
		}
		at += len(row)
	}
	return spans
}
