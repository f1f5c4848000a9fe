package skillgen

import (
	"fmt"
	"testing"

	"github.com/retro/retro/skillgen/safety"
)

func TestTheCheckoutMustBearOutALesson(t *testing.T) {
	through := func(launcher string) string {
		return "$ biome check .\n! 127 bash: biome: command not found\n$ " + launcher + " biome check ."
	}
	after := func(install string) string {
		return "$ pytest\n! 2 ModuleNotFoundError: No module named 'yaml'\n$ " + install + "\n$ pytest"
	}
	const noPackage = "$ npm test\n! 254 npm error enoent Could not read package.json\n$ cd docs && npm test"
	const installs, routine = "$ npm test\n! 127 sh: 1: jest: not found\n$ yarn install\n$ npm test", "@Edit\n$ cd web && npx tsc --noEmit"
	for _, c := range []struct {
		script string
		files  checkout
		want   safety.Hold
	}{
		{through("npx"), nil, safety.MayDownload},
		{through("bunx"), nil, safety.MayDownload},
		{through("npm exec"), nil, safety.MayDownload},
		{through("npx"), checkout{"package.json:@biomejs/biome"}, safety.MayDownload},
		{through("npx"), checkout{"package.json:biome"}, safety.None},
		{through("npx"), checkout{"node_modules/.bin/biome"}, safety.None},
		{through("pnpm exec"), nil, safety.None},
		{through("pnpm dlx"), checkout{"node_modules/.bin/biome"}, safety.UnknownCommand},
		{through("pipx run"), nil, safety.UnknownCommand},
		{routine, nil, safety.MayDownload},
		{routine, checkout{"web/node_modules/.bin/tsc"}, safety.None},
		{routine, checkout{"node_modules/.bin/tsc"}, safety.None},
		{installs, checkout{"package-lock.json"}, safety.OtherManager},
		{installs, checkout{"package-lock.json", "yarn.lock"}, safety.None},
		{installs, checkout{"uv.lock"}, safety.None},
		{after("pip install -r requirements.txt"), checkout{"package-lock.json"}, safety.None},
		{after("pip install -r requirements.txt"), checkout{"uv.lock"}, safety.OtherManager},
		{after("python3 -m pip install -e ."), checkout{"poetry.lock"}, safety.OtherManager},
		{after(".venv/bin/pip3 install ."), checkout{"Pipfile.lock"}, safety.OtherManager},
		{after("uv pip install -r requirements.txt"), checkout{"uv.lock"}, safety.OtherManager},
		{after("uv sync"), checkout{"uv.lock"}, safety.None},
		{noPackage, checkout{"docs/package.json", "api/go.mod"}, safety.None},
		{noPackage, checkout{"docs/package.json", "web/package.json"}, safety.OtherFolder},
		{"$ npm test\n! 1 npm error Missing script: \"test\"\n$ cd docs && npm test", nil, safety.OtherFolder},
		{noTarget + "$ make -C docs test", checkout{"docs/Makefile"}, safety.None},
		{noTarget + "$ make -C docs test", checkout{"docs/Makefile", "Makefile"}, safety.OtherFolder},
	} {
		policy := defaults
		policy.Checkout = c.files.of
		lessons := newWorld(t).play(times(4, c.script)...).Lessons(policy).ByProject[app]
		if len(lessons) == 0 || lessons[0].Hold() != c.want {
			t.Errorf("%s in %v: want %q, got %s", c.script, c.files, c.want, encode(lessons))
		}
	}
}

func TestFixesThatDifferInAValueCountTogether(t *testing.T) {
	const lists, pushes = "$ ops list\n! 2 error: required flag --parent not set\n$ ops list --parent=%s", "$ git push\n! 128 fatal: The current branch %[1]s has no upstream branch.\n$ git push -u origin %[1]s"
	for _, c := range []struct {
		script string
		values []string
		want   string
	}{
		{lists, []string{"12", "57", "301"}, "ops list --parent=<id>"},
		{lists, []string{"ENG-12", "ENG-12", "ENG-57"}, "ops list --parent=<id>"},
		{lists, []string{"12", "12", "12"}, "ops list --parent=12"},
		{pushes, []string{"login", "cart", "deps"}, "git push -u origin <value>"},
	} {
		w := newWorld(t)
		for _, value := range c.values {
			w.play(fmt.Sprintf(c.script, value))
		}
		l := w.Lessons(defaults).ByProject[app][0]
		if l.Fix.Right != c.want || l.Fix.Count != len(c.values) || !l.Held() {
			t.Errorf("%v: %+v", c.values, l.Fix)
		}
	}
}
