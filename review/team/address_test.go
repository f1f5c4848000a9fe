package team

import (
	"cmp"
	"testing"

	"github.com/retro/retro/repo"
)

func TestAddresses(t *testing.T) {
	remote := &repo.Remote{Branches: map[string]repo.Hash{"main": {1}, "next/skills": {2}}}
	for given, want := range map[string][3]string{
		"github.com/ann/skills/tree/main/ops":                                    {"https://github.com/ann/skills", "main", "ops"},
		"ann/skills@v1":                                                          {"https://github.com/ann/skills", "v1", "."},
		"gitlab.com/ann/skills@next/skills":                                      {"https://gitlab.com/ann/skills", "next/skills", "."},
		"ann/skills":                                                             {"https://github.com/ann/skills", "", "."},
		"git@git.example.com:ann/tree/main.git":                                  {"git@git.example.com:ann/tree/main.git", "", "."},
		"https://git.example.com/a/b/src/c.git":                                  {"https://git.example.com/a/b/src/c.git", "", "."},
		"https://git.example.com/ann/skills/tree/main":                           {"https://git.example.com/ann/skills", "main", "."},
		"https://git.example.com/ann/skills/tree/next/skills/a%20b/?tab=x#top":   {"https://git.example.com/ann/skills", "next/skills", "a b"},
		"https://git.example.com/ann/skills/blob/0123abc/skills/deploy/SKILL.md": {"https://git.example.com/ann/skills", "0123abc", "skills/deploy"},
		"https://git.example.com/group/sub/skills/-/tree/main/ops":               {"https://git.example.com/group/sub/skills", "main", "ops"},
		"https://git.example.com/ann/skills/src/branch/main/ops":                 {"https://git.example.com/ann/skills", "main", "ops"},
	} {
		address := ParseAddress(given)
		if ref, folder := address.split(remote); [3]string{address.URL, cmp.Or(address.ref, ref), folder} != want {
			t.Errorf("%s: got %s, ref %q, folder %q", given, address.URL, ref, folder)
		}
	}
}
