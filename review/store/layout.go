package store

import (
	"github.com/retro/retro/internal/checklist"
	"github.com/retro/retro/internal/text"
)

// FormatVersion is the store format that this program writes.
const FormatVersion = 2

const (
	mainRef    = "refs/heads/main"
	draftsRef  = "refs/heads/drafts"
	formatFile = "FORMAT"
	teamFile   = "team.json"
)

// The top folders of the two branches, but for those of the evidence.
const (
	skillsDir    = "skills"
	recordsDir   = "records"
	sourcesDir   = "sources"
	proposalsDir = "proposals"
	decisionsDir = "decisions"
	reviewedDir  = "reviewed"
	copiedDir    = "copied"
	acceptedDir  = "accepted"
)

// SkillsDir is the folder that FolderPath puts skills in.
const SkillsDir = skillsDir

// FolderPath is where a skill lies on main, on drafts and under the root, and where a remote gets a new one.
func FolderPath(name string) string {
	if name == checklist.Name {
		return name
	}
	return skillsDir + "/" + name
}

// fanned spreads what grows without bound over 256 folders, to keep each commit small.
func fanned(dir, name string) string { return dir + "/" + text.Hash(2, name) + "/" + name + ".json" }

func recordPath(name string) string   { return fanned(recordsDir, name) }
func proposalPath(name string) string { return fanned(proposalsDir, name) }
func reviewedPath(name string) string { return reviewedDir + "/" + name }
func acceptedPath(name string) string { return acceptedDir + "/" + name }
func copiedPath(name string) string   { return copiedDir + "/" + name }
func sourcePath(source string) string { return sourcesDir + "/" + source + ".json" }
