package serve

import (
	"path/filepath"
	"strconv"
	"sync"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/project"
)

// checkouts notices when exported files come or go, as on a switch of branch, since the catalog leaves those skills out.
type checkouts struct {
	mu      sync.Mutex
	byStart map[string]*checkoutSeen
	changes int
}

type checkoutSeen struct{ top, stamp string }

// version changes whenever the exports around a session's folder may have.
func (c *checkouts) version(start string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	seen := c.byStart[start]
	if seen == nil {
		if c.byStart == nil {
			c.byStart = map[string]*checkoutSeen{}
		}
		top := project.Of(start, "").Dir
		c.byStart[start] = &checkoutSeen{top, exportsStamp(top)}
	} else if now := exportsStamp(seen.top); now != seen.stamp {
		seen.stamp = now
		c.changes++
	}
	if c.changes == 0 {
		return ""
	}
	return "+" + strconv.Itoa(c.changes)
}

func exportsStamp(top string) string {
	return stampOf(filepath.Join(top, exported.SkillsDir), filepath.Join(top, exported.AgentsPage), filepath.Join(top, exported.ClaudePage))
}
