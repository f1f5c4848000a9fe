package store

import (
	"encoding/json"
	"slices"

	"github.com/retro/retro/repo"
)

// TeamSource is the name of a remote that was given none.
const TeamSource = repo.FirstRemote

// Remote is a repository that skills come from. A link names it as its source.
type Remote struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	// A followed repository is only read, and all that comes from it is proposed.
	Followed bool   `json:"followed,omitempty"`
	Ref      string `json:"ref,omitempty"` // a tag, commit or branch; "" is the default branch
	Picks    []Pick `json:"picks,omitempty"`
}

// Pick chooses skills of a followed repository: those in a folder, and of them perhaps only the ones with a name.
type Pick struct {
	Folder string `json:"folder"`
	Skill  string `json:"skill,omitempty"`
}

// TeamConfig is how this store is joined to others.
type TeamConfig struct {
	Remotes []Remote          `json:"remotes,omitempty"`
	Branch  string            `json:"proposalBranch,omitempty"`
	Aliases map[string]string `json:"aliases,omitempty"`
	// ByFolder holds a hash of each alias that retro made because sessions in that folder knew the origin.
	ByFolder []string `json:"byFolder,omitempty"`
}

// UnmarshalJSON also reads the file of a store that could have only one remote.
func (c *TeamConfig) UnmarshalJSON(data []byte) error {
	type fields TeamConfig
	either := struct {
		*fields
		OnlyRemote string `json:"remote"`
	}{fields: (*fields)(c)}
	err := json.Unmarshal(data, &either)
	if either.OnlyRemote != "" && len(c.Remotes) == 0 {
		c.Remotes = []Remote{{Name: TeamSource, URL: either.OnlyRemote}}
	}
	return err
}

// Remote finds a remote by its name or its URL.
func (c TeamConfig) Remote(nameOrURL string) (Remote, bool) {
	if at := slices.IndexFunc(c.Remotes, func(r Remote) bool { return r.Name == nameOrURL || r.URL == nameOrURL }); at >= 0 {
		return c.Remotes[at], true
	}
	return Remote{}, false
}

// Teams returns the configuration with only the remotes that skills can be shared with.
func (c TeamConfig) Teams() TeamConfig {
	c.Remotes = slices.DeleteFunc(slices.Clone(c.Remotes), func(r Remote) bool { return r.Followed })
	return c
}

// Source is what main knows about one source. It moves in the same commit as the links' bases.
type Source struct {
	// Commit is the source's commit that those bases come from, or a later one.
	Commit repo.Hash `json:"commit"`
}
