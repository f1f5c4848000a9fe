package skill

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/internal/text"
	"github.com/retro/retro/internal/words"
)

// LocalKind says why a file stays out of git.
type LocalKind string

// The kinds of local file.
const (
	Leftover LocalKind = "leftover" // of an editor or a tool, and not worth a mention
	Private  LocalKind = "private"  // ignored, an environment file or a dependency folder
	Unfit    LocalKind = "unfit"    // git would hold it, but for what is wrong with it
)

// Local is a file, or a whole folder, that lies in a skill's folder and is never committed.
type Local struct {
	Path string     `json:"path"`
	Kind LocalKind  `json:"kind"`
	Why  words.Text `json:"why"`
}

// Covers reports whether path is the local file, or lies in the local folder.
func (l Local) Covers(path string) bool {
	return path == l.Path || strings.HasPrefix(path, l.Path+"/")
}

const (
	toolFiles         = ".git .hg .svn .jj .DS_Store Thumbs.db desktop.ini __pycache__ .pytest_cache .mypy_cache .ruff_cache"
	dependencyFolders = "node_modules bower_components .venv venv .tox .direnv site-packages Pods .yarn .pnpm-store .terraform"
	ignoreFile        = ".gitignore"
	credentialFiles   = ".netrc _netrc .pgpass .dev.vars .flaskenv env.local .git-credentials"
)

// KeepLocalFile lists, one to a line, the paths that stay local though no .gitignore names them any more.
const KeepLocalFile = ".retro-local"

// StampFile lies in an exported skill's folder, and says which retro wrote what there. It is no part of the skill.
const StampFile = ".retro-export"

// Litter reports whether a file or folder is left by editors, tools or package managers, and is no part of a skill.
func Litter(name string) bool { return isLeftover(name) || pattern.OneOf(name, dependencyFolders) }

func isLeftover(name string) bool {
	isSwapFile := pattern.OneOf(path.Ext(name), ".swp .swo .swn .swx .kate-swp") || strings.HasPrefix(name, ".#")
	isAutosave := strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
	isBackup := isAutosave || strings.HasSuffix(name, "~")
	return isSwapFile || isBackup || pattern.OneOf(name, toolFiles) || strings.HasPrefix(name, files.TempPrefix)
}

// IsIgnoreFile reports whether a path is that of a .gitignore.
func IsIgnoreFile(file string) bool { return path.Base(file) == ignoreFile }

// BearsOnLocalFiles reports whether a file at that path stays local by its name, or says which others do.
func BearsOnLocalFiles(file string) bool {
	isList := IsIgnoreFile(file) || path.Base(file) == KeepLocalFile
	return isList || slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return Litter(part) || isEnvironmentFile(part) })
}

// isEnvironmentFile knows ".env.production" and "prod.env.bak", but neither ".env.example" nor "load.env.sh".
func isEnvironmentFile(name string) bool {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".-_ ", r) })
	isSample := slices.ContainsFunc(words, func(word string) bool { return pattern.OneOf(word, "example sample template dist md") })
	if isSample && !slices.Contains(words, "local") {
		return false
	}
	rest, startsAsOne := strings.CutPrefix(name, ".env")
	isVariant := startsAsOne && (rest == "rc" || strings.IndexAny(rest, ".-_ ") == 0)
	return isVariant || pattern.Get(`\.env(\.(local|bak|backup|old|orig|save|\d+))*$`).MatchString(name) || pattern.OneOf(name, credentialFiles)
}

// ignores is the patterns of the .gitignore files that have been read.
type ignores struct {
	above    []string // the folders between the outermost of those files and the skill
	patterns []ignoreLine
	kept     []string // the lines of KeepLocalFile
}

// ignoreLine is a pattern with the folder of its file.
type ignoreLine struct {
	pattern.Glob
	dir []string
}

func (l ignoreLine) fits(names []string, mode entryMode) bool {
	isBelow := len(names) > len(l.dir) && slices.Equal(names[:len(l.dir)], l.dir)
	return isBelow && l.Fits(names[len(l.dir):], mode == folderEntry)
}

func parsePatterns(data []byte, dir []string) (patterns []ignoreLine) {
	for line := range strings.SplitSeq(string(text.Decode(data)), "\n") {
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, ignoreLine{pattern.ParseGlob(line), dir})
		}
	}
	return patterns
}

func (ig *ignores) parts(path string) []string {
	if path == "." {
		return ig.above
	}
	return slices.Concat(ig.above, strings.Split(path, "/"))
}

// add takes in the .gitignore of a folder within the skill.
func (ig *ignores) add(dir string, data []byte) {
	ig.patterns = append(ig.patterns, parsePatterns(data, ig.parts(dir))...)
}

// ignoresAbove reads the ignore files from top down to the folder that holds dir. A pattern
// that covers the whole skill is passed over, since the person asked for the skill.
func ignoresAbove(dir, top string) ignores {
	ig := ignores{above: foldersBetween(top, dir), patterns: parsePatterns(readList(excludeFileOf(top)), nil)}
	ig.addAbove(func(file string) []byte { return readList(filepath.Join(top, file)) })
	return ig
}

// foldersBetween names the folders that lead from top down to dir, which must lie within it.
func foldersBetween(top, dir string) []string {
	if relative, err := filepath.Rel(top, dir); err == nil && relative != "." {
		return strings.Split(filepath.ToSlash(relative), "/")
	}
	return nil
}

// IgnoredFromAbove is ignoresAbove for a skill at dir in a repository whose files read returns. The result takes a path within the skill.
func IgnoredFromAbove(dir string, read func(file string) []byte) func(file string) bool {
	var ig ignores
	if dir != "." {
		ig.above = strings.Split(dir, "/")
	}
	ig.addAbove(read)
	return func(file string) bool { return ig.names(file, fileEntry) }
}

func (ig *ignores) addAbove(read func(file string) []byte) {
	for depth := range ig.above {
		data := read(path.Join(path.Join(ig.above[:depth]...), ignoreFile))
		ig.patterns = append(ig.patterns, parsePatterns(data, ig.above[:depth])...)
	}
	ig.spareTheSkill()
}

// spareTheSkill drops the patterns that cover every file of the skill.
func (ig *ignores) spareTheSkill() {
	const anyFile = "\x00"
	if ig.names(MainFile, fileEntry) {
		ig.patterns = slices.DeleteFunc(ig.patterns, func(l ignoreLine) bool { return !l.Negated && l.fits(ig.parts(anyFile), fileEntry) })
	}
}

// ignoresInCheckout starts at the checkout around dir, or else at tree if dir lies below that, or else at its parent.
func ignoresInCheckout(dir, tree string) ignores {
	for _, top := range []string{files.CheckoutAround(dir), tree} {
		if isAbove := top != "" && top != dir && files.Within(top, dir); isAbove {
			return ignoresAbove(dir, top)
		}
	}
	return ignoresAbove(dir, filepath.Dir(dir))
}

// excludeFileOf returns where a checkout keeps its private patterns. A worktree or a submodule keeps them elsewhere.
func excludeFileOf(top string) string {
	follow := func(from, pointer string) string {
		target := strings.TrimSpace(strings.TrimPrefix(string(readList(pointer)), "gitdir:"))
		if target == "" || filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(from, target)
	}
	dotGit := filepath.Join(top, ".git")
	gitDir := cmp.Or(follow(top, dotGit), dotGit)
	return filepath.Join(cmp.Or(follow(gitDir, filepath.Join(gitDir, "commondir")), gitDir), "info", "exclude")
}

// readList reads a list of names, also through a link.
func readList(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := files.ReadLimited(file, MaxFileBytes)
	return data
}

// localByName says whether a file or folder stays local whatever it holds.
func (ig *ignores) localByName(file string, mode entryMode) (Local, bool) {
	switch name := path.Base(file); {
	case strings.EqualFold(file, MainFile):
		return Local{}, false
	case isLeftover(name) || file == KeepLocalFile || file == StampFile:
		return Local{file, Leftover, words.Of("skill.editor-tool-left")}, true
	case pattern.OneOf(name, dependencyFolders):
		return Local{file, Private, words.Of("skill.holds-dependencies")}, true
	case isEnvironmentFile(name):
		return Local{file, Private, words.Of("skill.environment-file")}, true
	case ig.names(file, mode):
		return Local{file, Private, words.Of("skill.names", ignoreFile)}, true
	case slices.Contains(ig.kept, file):
		return Local{file, Private, words.Of("skill.names-it", KeepLocalFile)}, true
	}
	return Local{}, false
}

// names reports whether git would ignore a path, or a folder of the skill that it lies in.
func (ig *ignores) names(file string, mode entryMode) bool {
	if len(ig.patterns) == 0 || file == "." {
		return false
	} else if ig.names(path.Dir(file), folderEntry) {
		return true
	}
	names := ig.parts(file)
	for _, l := range slices.Backward(ig.patterns) {
		if l.fits(names, mode) {
			return !l.Negated
		}
	}
	return false
}

type entryMode int

const (
	fileEntry entryMode = iota
	folderEntry
)

// LocalByName lists the folder's files that would stay local if a person put them there now.
func (f Folder) LocalByName() (found []Local) {
	var ig ignores
	paths := slices.Sorted(maps.Keys(f))
	// A deeper file overrides those above it, so it comes later.
	for _, file := range slices.SortedStableFunc(slices.Values(paths), func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }) {
		if IsIgnoreFile(file) {
			ig.add(path.Dir(file), f[file].Data)
		}
	}
	for _, file := range paths {
		local, isLocal := ig.localByName(file, fileEntry)
		for dir := path.Dir(file); !isLocal && dir != "."; dir = path.Dir(dir) {
			local, isLocal = ig.localByName(dir, folderEntry)
		}
		if isLocal {
			found = append(found, Local{file, local.Kind, local.Why})
		}
	}
	return found
}

// A tool's mark tells its folder from one of the same name, such as "vendor", that a person filled.
const (
	toolMarks   = "pyvenv.cfg CACHEDIR.TAG conda-meta/history"
	vendorMarks = "modules.txt composer/installed.json bundle/ruby/*/specifications/*.gemspec *.dist-info/RECORD"
	// registryFiles set up a package manager, and are where it saves a login.
	registryFiles = ".npmrc .pypirc"
)

// localUnlessPublished says whether something stays local that a skill's author may also have chosen to put in git.
func (l *Listing) localUnlessPublished(file string, mode entryMode) (Local, bool) {
	isPublished := func(file string) bool {
		return l.options.Tracked(file) || l.options.IsPublished != nil && l.options.IsPublished(file)
	}
	if mode == fileEntry {
		if pattern.OneOf(path.Base(file), registryFiles) && !isPublished(file) {
			return Local{file, Private, words.Of("skill.environment-file")}, true
		}
		return Local{}, false
	}
	marks := toolMarks
	if path.Base(file) == "vendor" {
		marks += " " + vendorMarks
	}
	inside := os.DirFS(filepath.Join(l.dir, file))
	for mark := range strings.FieldsSeq(marks) {
		if found, _ := fs.Glob(inside, mark); len(found) > 0 && !isPublished(path.Join(file, found[0])) {
			return Local{file, Private, words.Of("skill.holds-dependencies")}, true
		}
	}
	return Local{}, false
}
