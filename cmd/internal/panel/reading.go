package panel

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/retro/retro/cmd/internal/app"
	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/check"
)

// listedFile is one of a skill's files. The page asks for a document that does not come with it.
type listedFile struct {
	Path       string    `json:"path"`
	Size       int       `json:"size"`
	Executable bool      `json:"executable,omitempty"`
	Undiffed   bool      `json:"undiffed,omitempty"` // it changes, and the diff does not show how
	Document   *document `json:"document,omitempty"`
}

// document is a file's content as the page shows it.
type document struct {
	Text     string  `json:"text"`
	Binary   bool    `json:"binary,omitempty"`
	Editable bool    `json:"editable,omitempty"` // Text is the file, byte for byte
	Header   string  `json:"header,omitempty"`   // the front matter, which Pieces leaves out
	Pieces   []piece `json:"pieces,omitempty"`
}

func documentOf(file string, data []byte) *document {
	isPlain := skill.IsText(data)
	data, isText := skill.Readable(data)
	if !isText {
		return &document{Binary: true}
	}
	doc := &document{Text: text.WithByteMarks(string(data)), Editable: isPlain && utf8.Valid(data)}
	if strings.EqualFold(path.Ext(file), ".md") {
		body := doc.Text
		if strings.HasPrefix(body, "---\n") {
			doc.Header, body = skill.Split(data)
		}
		doc.Pieces = layOut(body)
	}
	return doc
}

// sentAlong is how many bytes of a skill's further files come with it.
const sentAlong = 24 << 10

// listed adds a skill's files, the main one first.
func listed(r app.Reading, err error) (any, error) {
	main, room, listing := check.MainFile(r.Name), sentAlong, []listedFile{}
	r.Diff = text.WithByteMarks(r.Diff)
	undiffed := map[string]bool{}
	for _, change := range r.Changes {
		undiffed[change.File] = change.Opaque
	}
	for _, name := range slices.Sorted(maps.Keys(r.Folder)) {
		content := r.Folder[name]
		file := listedFile{Path: name, Size: len(content.Data), Executable: content.Executable, Undiffed: undiffed[name]}
		if name == main {
			file.Document = documentOf(name, content.Data)
			listing = slices.Insert(listing, 0, file)
			continue
		}
		if file.Size <= room {
			file.Document, room = documentOf(name, content.Data), room-file.Size
		}
		listing = append(listing, file)
	}
	return struct {
		app.Reading
		Listing []listedFile `json:"listing"`
	}{r, listing}, err
}

func versionIn(q url.Values, key string) (version repo.Hash, err error) {
	if err := version.UnmarshalText([]byte(q.Get(key))); err != nil {
		return version, &refusal{http.StatusBadRequest, words.Labelled(key, err)}
	}
	return version, nil
}

func readFile(a app.App, q url.Values) (any, error) {
	version, err := versionIn(q, "version")
	if err != nil {
		return nil, err
	}
	folder, err := a.FolderAt(version)
	if err != nil {
		return nil, err
	}
	file, found := folder[q.Get("path")]
	if !found {
		return nil, &refusal{http.StatusNotFound, words.Of("panel.version-no-such-file")}
	}
	return documentOf(q.Get("path"), file.Data), nil
}

func compare(a app.App, q url.Values) (any, error) {
	from, err := versionIn(q, "from")
	if err != nil {
		return nil, err
	}
	to, err := versionIn(q, "version")
	if err != nil {
		return nil, err
	}
	diff, err := a.Compare(q.Get("name"), from, to)
	return map[string]string{"diff": diff}, err
}
