package files

import (
	"os"
	"path/filepath"
	"testing"
)

func TestALinkLeadsToItsFolderOrIsAnError(t *testing.T) {
	file, link := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "link")
	if err := Replace(file, nil); err != nil {
		t.Fatal(err)
	}
	if err := Link(filepath.Dir(file), link); err != nil {
		if IsThere(link) {
			t.Fatal("a failed attempt left something:", err)
		}
		t.Skip("links cannot be made here:", err)
	}
	if !IsLink(link) || !Exists(filepath.Join(link, "a")) || Link(t.TempDir(), link) == nil {
		t.Error("want a link that leads there and is not replaced")
	}
	if err := os.RemoveAll(link); err != nil || !Exists(file) {
		t.Error("removing the link harmed its folder:", err)
	}
}

func TestALinkIsCheckedAfterMakingIt(t *testing.T) {
	defer func(makers []func(string, string) error) { linkMakers = makers }(linkMakers)
	linkMakers = []func(string, string) error{func(_, link string) error { return os.Mkdir(link, 0o700) }}
	if link := filepath.Join(t.TempDir(), "link"); Link(t.TempDir(), link) == nil || IsThere(link) {
		t.Error("an empty folder passed for a link")
	}
}
