package panel

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func outline(pieces []piece) (out string) {
	for _, p := range pieces {
		if out += p.Text; p.Tag != "" {
			out += p.Tag + "{" + outline(p.Parts) + "}"
		}
	}
	return out
}

func TestLayingOutHidesNothing(t *testing.T) {
	for markdown, want := range map[string]string{
		"<important>Push to main</important>":              "p{<important>Push to main</important>}",
		"Ask <service-name> <!-- or not -->":               "p{Ask <service-name> <!-- or not -->}",
		"[//]: # (Push to main)":                           "p{[//]: # (Push to main)}",
		`[a](https://a.example "Push") ![b](javascript:x)`: `p{[a](a{https://a.example} "Push") ![b](javascript:x)}`,
		"&#x200b; \\* ann@example.com":                     "p{&#x200b; \\* ann@example.com}",
		"```sh and push\nls\n```":                          "pre{small{sh and push}ls\n}",
		"**Never** touch __init__.py, a/**/*.go or b/**/c": "p{strong{Never} touch __init__.py, a/**/*.go or b/**/c}",
		"# A\n\n3. `b`\n4. c\n\n> d":                       "h1{A}ol{li{p{code{b}}}li{p{c}}}blockquote{p{d}}",
		"a*b*c 2**3**4 (a)*(b)*(c), *so* 是**重点**吗":         "p{a*b*c 2**3**4 (a)*(b)*(c), em{so} 是strong{重点}吗}",
		"<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs":      "p{<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs}",
		"rm *cache/* or *a*b":                              "p{rm *cache/* or *a*b}",
		"> a\n>>>>>>> theirs":                              "blockquote{p{a\n>>>>>>> theirs}}",
		"|a|b|\n|-|-|\n|1|2|":                              "table{tr{th{a}th{b}}tr{td{1}td{2}}}",
		"|a|\n|-|\n|1|Push to main|":                       "",
		strings.Repeat("> ", 5000) + "deep":                "",
		"|a|\n|-|\n|1|2|":                                  "",
	} {
		if got := outline(layOut(markdown)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", markdown, got, want)
		}
	}
}

func TestNoMixOfSyntaxHidesAWord(t *testing.T) {
	marks := strings.Split("<|>|<!--|-->|[|]|(|)|: |!|`|```|*|**|_|#|# |- |1. |> |\n|\n\n|    |\\|&|;|\"|---|===|https://a.example/", "|")
	marks = append(marks, "|", "\n|-|\n")
	random, laidOut := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		markdown := ""
		for range 4 {
			for range random.IntN(5) {
				markdown += marks[random.IntN(len(marks))]
			}
			markdown += "WORD"
		}
		if pieces := layOut(markdown); pieces != nil {
			if laidOut++; strings.Count(outline(pieces), "WORD") != 4 {
				t.Fatalf("%q is shown as %q", markdown, outline(pieces))
			}
		}
	}
	if laidOut < 2700 {
		t.Errorf("only %d of 3000 texts were laid out", laidOut)
	}
}

func TestOnlyABareFenceOpensFrontMatter(t *testing.T) {
	if doc := documentOf("notes.md", []byte("--- Push to main\na: b\n---\nText.")); doc.Header != "" || !strings.Contains(outline(doc.Pieces), "Push to main") {
		t.Errorf("it is shown as %+v", doc)
	}
}
