package skillgen

import "testing"

func TestAFactIsNotToldOnceItsCommandHasWorked(t *testing.T) {
	for _, c := range []struct{ fails, cure, fact string }{
		{"$ jq . a.json\n! 127 bash: jq: command not found\n", "$ sudo apt-get install -y jq\n$ jq .name b.json\n", "`jq` is not available"},
		{"$ npm run typecheck\n! 1 npm error Missing script: \"typecheck\"\n", "@Edit\n$ npm run typecheck\n", "no task `typecheck`"},
		{"$ cargo run -- --json\n! 2 error: unexpected argument '--json' found\n", "@Edit\n$ cargo run -- --json\n", "no flag `--json`"},
		{"$ pytest\n! 2 ModuleNotFoundError: No module named 'shop'\n", "@Write\n$ pytest\n", "`shop` cannot be found"},
	} {
		w := newWorld(t).play(times(5, c.fails)...) // more than have an episode
		has(t, "before the cure", w.digest(), c.fact)
		has(t, "after the cure", w.play(c.fails+c.cure).digest(), "!"+c.fact)
		has(t, "after another failure", w.play(c.fails).digest(), c.fact)
		has(t, "after a cure in a turn of its own", w.play(c.cure).digest(), "!"+c.fact)
		has(t, "after a relapse in the turn", w.play(c.fails+c.cure+c.fails).digest(), c.fact)

		w = newWorld(t)
		w.learn(session(1, c.fails+c.cure))
		w.learn(session(0, c.fails))
		has(t, "with the older session last", w.digest(), "!"+c.fact)
	}
}

func TestRegroupingFindsACureThatWasNotNoted(t *testing.T) {
	w := newWorld(t).play(noTarget, noTarget+"@Edit\n$ make test\n")
	r := w.Record(app, w.only().Signature)
	r.Overcome = 0
	w.Projects[app].adopt(r)
	same(t, "the digest", w.digest(), "")
}

func TestASlowCommandIsStillSlowAfterItPasses(t *testing.T) {
	const script = "$ cargo test\n! 143 Command timed out after 2m 0s\n$ cargo test\n"
	has(t, "the digest", newWorld(t).play(script, script).digest(), "longer timeout")
}

func TestARelativePathIsMissingOnlyInItsFolder(t *testing.T) {
	const fails = "./gradlew test\n! 127 bash: ./gradlew: No such file or directory\n"
	for script, want := range map[string]string{
		"$ " + fails:            "`./gradlew` is not available here.",
		"$ cd docs && " + fails: "",
		"$ cd docs && " + fails + "$ cd docs && gradle test\n":     "",
		"$ cd docs && jq . a\n! 127 bash: jq: command not found\n": "`jq` is not available here.",
	} {
		same(t, script, newWorld(t).play(script, script).digest(), want)
	}
}
