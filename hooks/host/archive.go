package host

import "context"

// Archive is how sessions are got from a host that keeps them where only its own program can read.
type Archive struct {
	List func(context.Context) ([]Archived, error)
	// Export returns each of those sessions, in the host's Format. Unless they are wanted whole, it may leave out what no call or prompt needs.
	Export func(ctx context.Context, ids []string, whole bool) map[string]Exported
}

// Archived is a session in an Archive.
type Archived struct {
	ID             string
	Parent         string // of a subagent's
	Began, Changed int64  // Unix milliseconds
	Messages       int64
}

// Exported is a session's transcript, or why there is none.
type Exported struct {
	Content []byte
	Err     error
}
