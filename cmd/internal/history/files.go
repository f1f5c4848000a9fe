// Package history reads past transcripts of every host, in time order and in bounded memory.
package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/retro/retro/hooks"
	"github.com/retro/retro/hooks/dsh"
	"github.com/retro/retro/hooks/host"
	"github.com/retro/retro/hooks/setup"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/jsonl"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// formats lists the hosts' formats, and last the loosely shaped data of the plugin that retro replaces.
func formats() (all []host.Format) {
	for _, h := range hooks.Hosts {
		all = append(all, h.Sessions.Format)
	}
	return append(all, dsh.LegacyFailures)
}

// HostTitles names the hosts whose transcripts can be read, as "A, B or C".
func HostTitles() string {
	return hooks.ListHosts(func(h *host.Host) string { return h.ShortTitle }, "or")
}

// File is something that may be a transcript.
type File struct {
	Path string
	Size int64
	// Key names the file without revealing its path; Stamp changes when the file does.
	Key, Stamp string

	start    int64
	notLines bool
	// These are set if it is no file, but a session that a host exports.
	archive         *archive
	session, parent string
}

// Found is what lies at some paths.
type Found struct {
	Files []*File
	// Legacy lists the data folders of the dsh-retro plugin.
	Legacy     []string
	Unreadable []words.Text
}

// HostDirs lists the folders and archives where hosts keep transcripts, in the home in use and in each connected one.
func HostDirs(root home.Root) (dirs []string) {
	connections, _ := setup.ReadConnections(root) // doctor reports a record that is spoilt
	for _, h := range hooks.Hosts {
		for _, dir := range h.Sessions.Dirs() {
			dirs = append(dirs, dir)
			if connections[h.Name] == nil || !files.Within(h.Dir(), dir) {
				continue
			}
			inside, _ := filepath.Rel(h.Dir(), dir)
			for _, other := range connections[h.Name].Homes {
				if !slices.ContainsFunc(dirs, func(listed string) bool { return files.LeadToSame(listed, other.Path(inside)) }) {
					dirs = append(dirs, other.Path(inside))
				}
			}
		}
	}
	return append(dirs, dsh.LegacyDir())
}

// Find lists the files at paths or, with none, in each host's own folder.
func Find(root home.Root, paths []string) (*Found, error) {
	ownFolders := len(paths) == 0
	if ownFolders {
		paths = slices.DeleteFunc(HostDirs(root), func(dir string) bool { return !files.Exists(dir) })
	}
	found, infos := &Found{}, map[string]fs.FileInfo{}
	var names []string
	add := func(path string) {
		if info, err := os.Stat(path); err != nil {
			found.Unreadable = append(found.Unreadable, words.From(err))
		} else if info.Mode().IsRegular() && infos[path] == nil {
			names, infos[path] = append(names, path), info
		}
	}
	for _, top := range paths {
		real, err := filepath.EvalSymlinks(top)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, words.Error("history.does-not-exist", top)
		} else if err != nil {
			return nil, err
		}
		if keeper := keeperOf(real); keeper != nil {
			found.addArchive(keeper)
			continue
		}
		_ = filepath.WalkDir(real, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				found.Unreadable = append(found.Unreadable, words.From(err))
			case entry.IsDir() && entry.Name() == ".git":
				return fs.SkipDir
			case entry.IsDir() && isLegacy(path):
				if found.Legacy = append(found.Legacy, path); files.Exists(filepath.Join(path, "fails.jsonl")) {
					add(filepath.Join(path, "fails.jsonl"))
				}
				return fs.SkipDir
			case entry.IsDir():
			case ownFolders && !strings.Contains(entry.Name(), ".jsonl"): // hosts keep other things there too
			default:
				add(path)
			}
			return nil
		})
	}
	for _, h := range hooks.Hosts {
		if h.Sessions.Current != nil {
			names = h.Sessions.Current(names)
		}
	}
	for _, path := range names {
		info := infos[path]
		found.Files = append(found.Files, &File{
			Path: path, Size: info.Size(), Key: text.Hash(16, path), Stamp: fmt.Sprint(info.Size(), info.ModTime().UnixNano()), start: info.ModTime().UnixMilli(),
		})
	}
	return found, nil
}

func isLegacy(dir string) bool {
	return dir == dsh.LegacyDir() || files.Exists(filepath.Join(dir, "fails.jsonl")) || files.Exists(filepath.Join(dir, "flows.jsonl"))
}

const peekBytes = 16 << 10

// peek finds when the file's session began, and whether it can be JSON lines at all.
func (f *File) peek(buf []byte) {
	if f.archive != nil { // its listing told
		return
	}
	plain, done, err := f.open(context.Background())
	if err != nil {
		return
	}
	defer done()
	// A first line may be long, so the time can lie past the first read.
	for read := 0; read < 4<<20; {
		n, err := io.ReadFull(plain, buf)
		if read == 0 && n > 0 && !mayBeLines(buf[:n]) {
			f.notLines = true
			return
		}
		for _, key := range []string{`"createdAt":`, `"timestamp":`, `"created":`} {
			if _, rest, ok := bytes.Cut(buf[:n], []byte(key)); ok {
				f.start = cmp.Or(jsonl.Millis(gjson.ParseBytes(rest[:min(len(rest), 48)])), f.start)
				return
			}
		}
		if read += n; err != nil {
			return
		}
	}
}

func mayBeLines(head []byte) bool {
	isBinary := head[0] != '{' && bytes.IndexByte(head, 0) >= 0
	return !isBinary && bytes.IndexByte(head, '{') >= 0
}
