package backtest

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/retro/retro/cmd/internal/history"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/text"
)

// findings is what one version of a transcript showed.
type findings struct {
	Stamp string
	Used  int64 // the day on which it was last needed
	Place place // empty if it holds nothing, or only what is ignored
	// Parents has, for a subagent's own session, the one that started it.
	Parents map[id]id
	// Trials has an entry for each test that was run on it.
	Trials map[string]*trial
}

// trial is what one test found in one transcript.
type trial struct {
	Sessions []id // those that gave it something to fire on
	Calls    int  // in its scope
	Prompted bool // a prompt was typed in its scope
	Hits     []hit
}

func (f *findings) answers(tests []Test, keys []string) bool {
	for i, t := range tests {
		if f.Trials[keys[i]] == nil && f.Place.concerns(t) {
			return false
		}
	}
	return true
}

// cache can be lost or replaced at any time, which costs only a reading.
type cache struct {
	// Basis changes with anything but the transcripts that could change a finding.
	Basis string
	Files map[string]*findings // by key
	Tests []string             // the keys of the latest ones, oldest first

	path  string
	today int64
	stale bool
}

func loadCache(path string, o history.Options) *cache {
	c, basis := &cache{}, text.Hash(16, thisProgram(), fmt.Sprint(o.Aliases), fmt.Sprintf("%q", o.Settings.IgnoreProjects))
	data, _ := os.ReadFile(path)
	if gob.NewDecoder(bytes.NewReader(data)).Decode(c) != nil || c.Basis != basis || c.Files == nil {
		c = &cache{Basis: basis, Files: map[string]*findings{}}
	}
	c.path, c.today = path, time.Now().Unix()/(24*60*60)
	return c
}

// thisProgram changes with each release, whose readers and matcher may differ.
func thisProgram() string {
	path, _ := os.Executable()
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return time.Now().String()
}

// current returns nil if the file has changed since it was read.
func (c *cache) current(f *history.File) *findings {
	found := c.Files[f.Key]
	if found == nil || found.Stamp != f.Stamp {
		return nil
	}
	if found.Used != c.today {
		found.Used, c.stale = c.today, true
	}
	return found
}

const (
	maxCachedTests = 200
	maxUnusedDays  = 30
)

// update adds new findings, drops those that have long been of no use, and saves the result.
func (c *cache) update(fresh map[*history.File]*findings, keys []string) {
	if len(fresh) == 0 && !c.stale {
		return
	}
	for f, found := range fresh {
		if old := c.current(f); old != nil {
			maps.Copy(found.Trials, old.Trials)
			maps.Copy(found.Parents, old.Parents)
		}
		found.Stamp, found.Used, c.Files[f.Key] = f.Stamp, c.today, found
	}
	c.Tests = append(slices.DeleteFunc(c.Tests, func(key string) bool { return slices.Contains(keys, key) }), keys...)
	dropped := c.Tests[:max(len(c.Tests)-max(maxCachedTests, len(keys)), 0)]
	c.Tests = c.Tests[len(dropped):]
	maps.DeleteFunc(c.Files, func(_ string, found *findings) bool {
		for _, key := range dropped {
			delete(found.Trials, key)
		}
		return c.today-found.Used > maxUnusedDays
	})
	var data bytes.Buffer
	if c.stale = false; gob.NewEncoder(&data).Encode(c) == nil {
		_ = files.Replace(c.path, data.Bytes()) // a read-only store can still be tested on
	}
}
