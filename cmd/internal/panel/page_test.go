package panel

import (
	"maps"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retro/retro/internal/settings"
	"github.com/retro/retro/internal/words"
)

// catalogue reads one exported object of a language's module, which has a key on each line.
func catalogue(t *testing.T, lang, export string) map[string]string {
	_, object, _ := strings.Cut(modules()["panel/words/"+lang+".js"], "export const "+export+" = {\n")
	object, _, _ = strings.Cut(object, "\n};")
	entry, wordings := regexp.MustCompile(`^  '([^']+)': '(.+)',$`), map[string]string{}
	for line := range strings.SplitSeq(object, "\n") {
		if m := entry.FindStringSubmatch(line); m != nil {
			wordings[m[1]] = m[2]
		} else if line != "" {
			t.Errorf("%s: cannot read %q", lang, line)
		}
	}
	if len(wordings) == 0 {
		t.Fatalf("%s has no %s", lang, export)
	}
	return wordings
}

func TestNoTranslationIsMissing(t *testing.T) {
	english, chinese := catalogue(t, "en", "wordings"), catalogue(t, "zh", "wordings")
	if a, b := slices.Sorted(maps.Keys(english)), slices.Sorted(maps.Keys(chinese)); !slices.Equal(a, b) {
		t.Errorf("the keys differ:\nen %q\nzh %q", a, b)
	}
	values := func(wording string) []string {
		return slices.Sorted(slices.Values(regexp.MustCompile(`\{\w+\}`).FindAllString(wording, -1)))
	}
	for key, wording := range english {
		if !slices.Equal(values(wording), values(chinese[key])) {
			t.Errorf("%s: %q and %q take different values", key, wording, chinese[key])
		}
	}
	for _, setting := range settings.Defaults().Entries() {
		if setting.Meaning.Zh == "" {
			t.Errorf("the setting %s has no Chinese", setting.Name)
		}
	}
}

func TestEveryHoldHasItsChinese(t *testing.T) {
	source, err := os.ReadFile("../../../skillgen/safety/safety.go") // constants cannot be listed
	holds := regexp.MustCompile(`Hold = "(.+)"`).FindAllSubmatch(source, -1)
	if len(holds) == 0 {
		t.Fatal("found no holds:", err)
	}
	for _, hold := range holds {
		if words.Term("term.hold", string(hold[1])).Zh == "" {
			t.Errorf("%q has no Chinese", hold[1])
		}
	}
}

func TestModulesKeepToTheCataloguesAndToTypes(t *testing.T) {
	english, used := catalogue(t, "en", "wordings"), 0
	for path, source := range modules() {
		for _, use := range regexp.MustCompile(`\bt\('([^']+)'`).FindAllStringSubmatch(source, -1) {
			if used++; english[use[1]] == "" {
				t.Errorf("%s uses %s, which has no wording", path, use[1])
			}
		}
		if han := regexp.MustCompile(`\p{Han}+`).FindString(source); han != "" && !strings.HasSuffix(path, "/words/zh.js") {
			t.Errorf("%s holds %q outside the catalogue", path, han)
		}
		if escape := regexp.MustCompile(`@\w+ \{.*\bany\b.*\}|@ts-`).FindString(source); escape != "" {
			t.Errorf("%s escapes the type check with %q", path, escape)
		}
	}
	if used == 0 {
		t.Error("no module uses a key")
	}
}

func TestThePageTrustsOnlyItsOwnNonce(t *testing.T) {
	policies := map[string]bool{}
	for range 2 {
		w := httptest.NewRecorder()
		servePage(w, 200)
		page, policy := w.Body.String(), w.Header().Get("Content-Security-Policy")
		nonce := regexp.MustCompile(`script-src 'nonce-(\w+)';`).FindStringSubmatch(policy)
		if nonce == nil || policies[policy] {
			t.Fatalf("the policy is %q", policy)
		}
		policies[policy] = true
		scripts := regexp.MustCompile(`<script[^>]*>`).FindAllString(page, -1)
		lacksNonce := func(tag string) bool { return !strings.Contains(tag, nonce[1]) }
		if len(scripts) != 2 || slices.ContainsFunc(scripts, lacksNonce) || strings.Contains(page, "{{") {
			t.Errorf("the page is %s", page)
		}
	}
}
