package skillgen

import (
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/event"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/skillgen/evidence"
)

// Landmarks holds hashes of the paths of files that agents opened in a project. Clones are known by them.
type Landmarks struct {
	// Own are the files below a folder that this project named itself.
	Own evidence.IDs `json:"own,omitempty"`
	// All includes those that any project of the same framework may have.
	All evidence.IDs `json:"all,omitempty"`
}

// maxLandmarks keeps the smallest hashes, which are the same sample in every clone and in any order.
const maxLandmarks = 256

func (l Landmarks) sampled() Landmarks {
	return Landmarks{Own: l.Own[:min(len(l.Own), maxLandmarks)], All: l.All[:min(len(l.All), maxLandmarks)]}
}

func (l *Landmarks) add(mark event.Landmark) {
	if mark.Hash == 0 {
		return
	}
	if l.All.Add(ID(mark.Hash)); mark.Own {
		l.Own.Add(ID(mark.Hash))
	}
	*l = l.sampled()
}

func (l Landmarks) with(other Landmarks) Landmarks {
	return Landmarks{Own: l.Own.Union(other.Own), All: l.All.Union(other.All)}
}

const (
	// foreignFolders hold what many projects install alike.
	foreignFolders = "node_modules vendor third_party site-packages venv dist build target out"
	// usualFolders are named by a language, a framework or a habit, and not by a project.
	usualFolders = "src source lib libs app apps pkg packages internal cmd bin cli main java kotlin resources com org example examples demo " +
		"test tests __tests__ spec unit integration e2e fixtures doc docs scripts tools config configs settings environments initializers " +
		"public static assets styles css js templates layouts views pages routes router api v1 web www client server frontend backend " +
		"components ui hooks context contexts providers store stores features modules core common shared utils util helpers types " +
		"models controllers http handlers services middleware schemas db database migrations prisma supabase auth login signup " +
		"dashboard admin home about profile user users index android ios"
)

var isUsualFolder = pattern.Set(usualFolders)

// landmarkOf returns the mark of the file that a call opened in the checkout at top, if that file can tell projects apart.
func landmarkOf(c event.Call, tool, top string) event.Landmark {
	if tool != event.Read || top == "" {
		return event.Landmark{}
	}
	file := strings.ReplaceAll(c.Target, `\`, "/")
	if isRelative := !path.IsAbs(file) && !strings.Contains(file, ":"); isRelative {
		file = path.Join(strings.ReplaceAll(c.Cwd, `\`, "/"), file)
	}
	file, isInside := strings.CutPrefix(file, top+"/")
	if !isInside {
		return event.Landmark{}
	}
	folders := strings.Split(pattern.Lower(path.Dir(file)), "/")
	// The top folder is "." here: every project has a README.
	if slices.ContainsFunc(folders, func(name string) bool { return strings.HasPrefix(name, ".") || pattern.OneOf(name, foreignFolders) }) {
		return event.Landmark{}
	}
	isOwn := func(name string) bool { return !isUsualFolder(name) && !strings.ContainsAny(name, "[(") }
	return event.Landmark{Hash: uint64(evidence.IDOf(file)), Own: slices.ContainsFunc(folders, isOwn)}
}
