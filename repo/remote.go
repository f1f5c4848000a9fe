package repo

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/words"
)

// FirstRemote is the name of the remote from when a store had only one. Its tracking refs stay where they were.
const FirstRemote = "team"

const firstTracking, otherTracking = "refs/remotes/" + FirstRemote + "/", "refs/retro/remotes/"

func tracking(remote string) string {
	if remote == FirstRemote {
		return firstTracking
	}
	return otherTracking + remote + "/"
}

// Remote is what a remote repository holds just now.
type Remote struct {
	Name     string
	URL      string
	Default  string // the branch that a clone gets
	Branches map[string]Hash
	Tags     map[string]Hash // the commit of each, if they were asked for
}

var errSHA256 = words.Error("repo.remote-sha-256-repository")

// List asks the remote for its branches.
func (g Git) List(name, url string) (*Remote, error) {
	remote, err := g.list(name, url, "refs/heads/*")
	if err == nil && remote.Default == "" {
		remote.Default = g.unbornBranch(remote)
	}
	return remote, err
}

// ListWithTags is List for a remote that is only read.
func (g Git) ListWithTags(url string) (*Remote, error) {
	return g.list("", url, "refs/heads/*", "refs/tags/*")
}

func (g Git) list(name, url string, patterns ...string) (*Remote, error) {
	out, _, err := g.run(briefly, append([]string{"ls-remote", "--symref", "--", url, "HEAD"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	remote := &Remote{Name: name, URL: url, Branches: map[string]Hash{}, Tags: map[string]Hash{}}
	for line := range strings.Lines(out) {
		value, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		var tip Hash
		if target, symbolic := strings.CutPrefix(value, "ref: refs/heads/"); symbolic && ref == "HEAD" {
			remote.Default = target
		} else if len(value) == 64 {
			return nil, errSHA256
		} else if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok && tip.UnmarshalText([]byte(value)) == nil {
			remote.Branches[branch] = tip
		} else if tag, ok := strings.CutPrefix(ref, "refs/tags/"); ok && tip.UnmarshalText([]byte(value)) == nil {
			remote.Tags[strings.TrimSuffix(tag, "^{}")] = tip // the commit follows the tag's own object
		}
	}
	if remote.Default == "" {
		remote.Default = likelyDefault(remote)
	}
	return remote, nil
}

// likelyDefault chooses for a remote whose HEAD names none of its branches.
func likelyDefault(remote *Remote) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(remote.Branches)), func(name string) bool { return strings.HasPrefix(name, "retro/") })
	for _, name := range append([]string{"main", "master"}, names...) {
		if !remote.Branches[name].IsZero() {
			return name
		}
	}
	return ""
}

// unbornBranch makes a clone, since only that learns which branch an empty remote's HEAD names.
func (g Git) unbornBranch(remote *Remote) string {
	dir, err := os.MkdirTemp(g.Dir, "retro-clone-")
	if err != nil {
		return "main"
	}
	defer os.RemoveAll(dir)
	_, _, _ = g.run(briefly, "-c", "init.defaultBranch=main", "clone", "--bare", "--quiet", "--template=", "--", remote.URL, dir)
	head, _, _ := Git{Dir: dir}.run(briefly, "symbolic-ref", "HEAD") // with reftable, the file does not tell
	if name, ok := strings.CutPrefix(strings.TrimSpace(head), "refs/heads/"); ok {
		return name
	}
	return "main"
}

// Fetch brings one branch of the remote into a tracking ref and returns its tip, zero if it has none.
//
// git is not asked to check the objects: one bad path anywhere in history
// would stop every skill. Folder refuses bad paths one skill at a time.
func (g Git) Fetch(remote *Remote, branch string) (Hash, error) {
	known, err := g.LastFetched(remote, branch)
	if tip := remote.Branches[branch]; err != nil || tip.IsZero() || tip == known {
		return tip, err
	}
	// Only sync writes this ref, and syncs take turns, so a lock on it is a dead git's.
	_ = os.Remove(filepath.Join(g.Dir, filepath.FromSlash(tracking(remote.Name)+branch)) + ".lock")
	if _, _, err := g.run(patiently, "-c", "fetch.fsckObjects=false", "-c", "fetch.unpackLimit=50", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
		"--", remote.URL, "+refs/heads/"+branch+":"+tracking(remote.Name)+branch); err != nil {
		return Hash{}, err
	}
	return g.LastFetched(remote, branch)
}

// LastFetched returns a branch's tip as it was last fetched or pushed, or zero.
func (g Git) LastFetched(remote *Remote, branch string) (Hash, error) {
	r := Open(g.Dir)
	defer r.Close()
	return r.Ref(tracking(remote.Name) + branch)
}

// ownWork ends the name of the ref that holds what a branch would be without anyone else's commits.
const ownWork = "-own"

// OwnWork returns the commit that KeepOwnWork was last given for a branch, or zero.
func (g Git) OwnWork(remote *Remote, branch string) (Hash, error) {
	return g.LastFetched(remote, branch+ownWork)
}

// KeepOwnWork records a stored commit beside the branch's tracking ref.
func (g Git) KeepOwnWork(remote *Remote, branch string, commit Hash) error {
	_, _, err := g.run(briefly, "update-ref", tracking(remote.Name)+branch+ownWork, commit.String())
	return err
}

// The reasons why a push can fail, other than not reaching the remote.
var (
	ErrRaced   = words.Error("repo.remote-branch-moved-during")
	ErrRefused = words.Error("repo.remote-refused-push")
)

// Push sends a stored commit, never by force, and returns the links that the host printed.
func (g Git) Push(remote *Remote, commit Hash, branch string) (links []string, err error) {
	args := []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}
	if g.wouldRunUsersHooks(remote.URL) {
		args = append(args, "--receive-pack=git -c core.hooksPath=hooks receive-pack")
	}
	out, stderr, err := g.run(patiently, append(args, "--", remote.URL, commit.String()+":refs/heads/"+branch)...)
	switch said := out + stderr; {
	case err == nil:
		_, _, err = g.run(briefly, "update-ref", tracking(remote.Name)+branch, commit.String())
		for line := range strings.Lines(stderr) {
			if strings.HasPrefix(line, "remote:") {
				links = append(links, pattern.Get(`https?://[!-~]+`).FindAllString(line, -1)...)
			}
		}
		return links, err
	case pattern.ContainsAny(said, "(fetch first)|(non-fast-forward)|cannot lock ref|failed to update ref|incorrect old value|reference already exists"):
		return nil, errors.Join(ErrRaced, err)
	case strings.Contains(said, "hash algorithm"): // an empty remote has no hash by which List could tell
		return nil, errSHA256
	case strings.Contains(out, "[remote rejected]"):
		return nil, errors.Join(ErrRefused, err)
	}
	return nil, err
}

// wouldRunUsersHooks reports whether a remote on this machine would run the user's global hooks in place of its own.
func (g Git) wouldRunUsersHooks(url string) bool {
	setsHooksPath := func(scope ...string) bool {
		_, _, err := g.run(briefly, slices.Concat([]string{"config", "--includes"}, scope, []string{"core.hooksPath"})...)
		return err == nil
	}
	dir := strings.TrimPrefix(url, "file://")
	config := filepath.Join(dir, "config")
	return filepath.IsAbs(dir) && files.Exists(config) && setsHooksPath("--global") && !setsHooksPath("--file", config)
}

// Contains reports whether commit is tip or one of its ancestors.
func (g Git) Contains(tip, commit Hash) bool {
	_, _, err := g.run(briefly, "merge-base", "--is-ancestor", commit.String(), tip.String())
	return err == nil
}

// MergeBase returns the latest commit that both descend from, or zero.
func (g Git) MergeBase(a, b Hash) (base Hash) {
	out, _, _ := g.run(briefly, "merge-base", a.String(), b.String())
	_ = base.UnmarshalText([]byte(strings.TrimSpace(out)))
	return base
}

// Since lists the commits that tip has and base lacks.
func (g Git) Since(base, tip Hash) (commits []Hash) {
	out, _, _ := g.run(briefly, "rev-list", base.String()+".."+tip.String())
	for _, line := range strings.Fields(out) {
		var commit Hash
		if commit.UnmarshalText([]byte(line)) == nil {
			commits = append(commits, commit)
		}
	}
	return commits
}

// DropTracking forgets what was fetched from a remote.
func (g Git) DropTracking(remote string) error { return g.dropRefs("", tracking(remote)) }

// dropRefs spares the refs of one branch, unless that is "".
func (g Git) dropRefs(spared string, prefixes ...string) error {
	out, _, err := g.run(briefly, append([]string{"for-each-ref", "--format=%(refname)"}, prefixes...)...)
	for _, ref := range strings.Fields(out) {
		if stays := strings.HasSuffix(strings.TrimSuffix(ref, ownWork), "/"+spared); err == nil && !stays {
			_, _, err = g.run(briefly, "update-ref", "-d", ref)
		}
	}
	return err
}
