package skill

import (
	"bytes"
	"testing"
)

func TestADescriptionKeepsDashesThatEndNoFrontMatter(t *testing.T) {
	const said = `split on --- or ------, never \--- or "--"`
	doc, err := Parse([]byte("---\nname: a\ndescription: d\n---\nx\n"))
	if err != nil {
		t.Fatal(err)
	}
	doc.SetDescription(said)
	saved := doc.Bytes()
	if doc, err = Parse(saved); err != nil || doc.Description != said || bytes.Count(saved, []byte("---")) != 2 {
		t.Errorf("got %v from:\n%s", err, saved)
	}
}
