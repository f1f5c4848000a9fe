package team

import (
	"net/url"
	"path"
	"strings"

	"github.com/retro/retro/internal/pattern"
	"github.com/retro/retro/repo"
)

// Address is a repository as a person names it.
type Address struct {
	URL string
	// refAndPath is the end of a forge's link. Only the repository can tell where a ref with slashes ends.
	refAndPath string
	ref        string // as in owner/repo@ref
}

const (
	ownerAndRepo = `[A-Za-z0-9][\w-]*/[\w.-]*[\w-]`
	// publicForge is the start of a link as it is often written. Any other host needs its scheme, since it may be a folder's name.
	publicForge = `(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/`
)

// IsShorthand reports whether text is an address without a scheme: owner/repo or a public forge's link, perhaps with @ref.
func IsShorthand(text string) bool {
	isRepository := pattern.Get(`^`+ownerAndRepo+`(?:@[\w./+-]+)?$`).MatchString(text) && !strings.HasSuffix(text, ".md")
	return isRepository || pattern.Get(`^`+publicForge+ownerAndRepo).MatchString(text)
}

// forgeLinks are those of GitLab, Gitea, GitHub and Bitbucket. The groups are the repository, and the ref with the path.
var forgeLinks = []string{
	`^(https?://.+?)/-/(?:tree|blob)/(.+)$`,
	`^(https?://[^/]+/[^/]+/[^/]+)/src/(?:branch|tag|commit)/(.+)$`,
	`^(https?://[^/]+/[^/]+/[^/]+)/(?:tree|blob|src)/(.+)$`,
}

// ParseAddress reads a git URL, GitHub's owner/repo, or a forge's link to a folder or to a SKILL.md.
func ParseAddress(text string) Address {
	if IsShorthand(text) {
		if !pattern.Get(`^` + publicForge).MatchString(text) {
			text = "github.com/" + text
		}
		text = "https://" + text
	}
	if m := pattern.Get(`^(https?://[^/]+/` + ownerAndRepo + `)@([\w./+-]+)$`).FindStringSubmatch(text); m != nil {
		return Address{URL: m[1], ref: m[2]}
	}
	page, _, _ := strings.Cut(strings.ReplaceAll(text, "#", "?"), "?")
	for _, link := range forgeLinks {
		if m := pattern.Get(link).FindStringSubmatch(page); m != nil && !strings.HasSuffix(page, ".git") {
			if decoded, err := url.PathUnescape(m[2]); err == nil {
				m[2] = decoded
			}
			return Address{URL: m[1], refAndPath: strings.Trim(m[2], "/")}
		}
	}
	return Address{URL: text}
}

// split returns the ref, which is "" unless the address is a link, and the folder.
func (a Address) split(remote *repo.Remote) (ref, folder string) {
	ref, _, _ = strings.Cut(a.refAndPath, "/")
	for longer := a.refAndPath; strings.Contains(longer, "/"); longer = longer[:strings.LastIndex(longer, "/")] {
		if !remote.Tags[longer].IsZero() || !remote.Branches[longer].IsZero() {
			ref = longer
			break
		}
	}
	if folder = path.Join(repo.Top, strings.TrimPrefix(a.refAndPath, ref)); isMain(path.Base(folder)) {
		folder = path.Dir(folder)
	}
	return ref, folder
}

// sameRepository reports whether two URLs differ only by the endings that git does not need.
func sameRepository(a, b string) bool { return bare(a) == bare(b) }

func bare(url string) string { return strings.TrimSuffix(strings.TrimRight(url, "/"), ".git") }
