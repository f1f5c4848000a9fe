package skillgen

import "testing"

func TestAFactIsNotToldOnceItsCommandHasWorked(t *testing.T) {
	for _, c := range []struct{ fails, cure, fact string }{
		{"$ jq . a.json\n! 127 bash: jq: command not found\n", "$ sudo apt-get install -y jq\n$ jq .name b.json\n", "`jq` is not available"},
		{"$ npm run typecheck\n! 1 npm error Missing script: \"typecheck\"\n", "@Edit\n$ npm run typecheck\n", "no task `typecheck`"},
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

func TestAnErrorThatTheAgentAskedForIsNoFact(t *testing.T) {
	const refused = "\n! 2 error: unrecognized arguments: "
	for script, want := range map[string]string{
		"$ python3 cli.py --bogus" + refused + "--bogus\n$ python3 cli.py\n":           "",
		"$ shop --no-such-flag" + refused + "--no-such-flag\n":                         "",
		"$ shop list --invalid-option" + refused + "--invalid-option\n":                "",
		"@Edit\n$ go run . --colour" + refused + "--colour\n":                          "",
		"$ ./shop --colour || test $? = 1" + refused + "--colour\n$ ./shop\n":          "",
		"$ nonexistent-tool\n! 127 bash: nonexistent-tool: command not found\n":        "",
		"$ shop --unknown-only" + refused + "--unknown-only\n":                         "`shop` has no flag `--unknown-only` here.",
		"$ .venv/bin/pytest --timeout" + refused + "--timeout\n":                       "`.venv/bin/pytest` has no flag `--timeout` here.",
		"$ python3 cli.py --colour" + refused + "--colour\n$ python3 cli.py --color\n": "`python3 cli.py` has no flag `--colour` here.",
	} {
		same(t, script, newWorld(t).play(script, script).digest(), want)
	}
}

func TestMoreTimeIsAdvisedOnlyForWhatGetsThere(t *testing.T) {
	const limit = "Command timed out after 2m 0s\n"
	for script, isSlow := range map[string]bool{
		"$ python3 setup_db.py\n! 1 " + limit:                               false,
		"$ npm test\n! 1 " + limit + "Waiting for postgres, attempt 3/60\n": false,
		"$ ./sync\n! 1 " + limit + "Connecting to the queue\n":              false,
		"$ cargo test\n! 1 " + limit + "   Compiling serde v1.0\n":          true,
		"$ pytest\n! 1 " + limit + "tests/test_a.py ....   [ 41%]\n":        true,
		"$ cargo build\n! 1 " + limit:                                       true,
		"$ sbt test\n! 1 " + limit + "$ sbt test\n":                         true,
	} {
		digest := newWorld(t).play(script, script).digest()
		if isSlow {
			has(t, script, digest, "longer timeout")
		} else {
			has(t, script, digest, "may be waiting", "!longer timeout")
		}
	}
}

func TestAReadOnlyMountIsNoSandbox(t *testing.T) {
	const script = "$ ops export\n! 1 ops: cannot write /mnt/disc/a.csv: Read-only file system\n"
	has(t, "the digest", newWorld(t).play(script, script).digest(), "`/mnt/disc` is read-only", "!sandbox")
}

func TestAFlagThatHasEverWorkedIsNotCalledMissing(t *testing.T) {
	const fails, fact = "$ ops list -j\n! 2 error: unexpected argument '-j' found\n", "no flag `-j`"
	for works, want := range map[string]string{
		"$ ops list -j web": "!" + fact, "$ cd api && ops list -aj": "!" + fact,
		"$ ops show -j": fact, "$ ops list --json": fact,
	} {
		has(t, works+" before", newWorld(t).play(works, fails, fails).digest(), want)
		has(t, works+" after", newWorld(t).play(fails, fails, works).digest(), want)
	}
}

func TestAFactBlamesOnlyWhoRefused(t *testing.T) {
	for script, want := range map[string]string{
		"$ git -C sub status\n! 2 error: unexpected argument '-C' found\n\nUsage: rtk git [OPTIONS] <COMMAND>": "",
		"$ docker compose up -d\n! 125 unknown shorthand flag: 'd' in -d\n\nUsage:  docker [OPTIONS] COMMAND":  "",
		"$ ops list -P\n! 2 grep: invalid option -- P":                                                         "",
		"$ ./ci-logs.sh\n! 1 /home/runner/work/_temp/a.sh: line 1: helm: command not found":                    "",
		"$ git status -C sub\n! 129 error: unknown switch `C'\nusage: git status [<options>]":                  "`git status` has no flag `-C` here.",
		"$ ops list --json\n! 2 usage: ops [-h] {list,sync} ...\nops: error: unrecognized arguments: --json":   "`ops list` has no flag `--json` here.",
	} {
		same(t, script, newWorld(t).play(script, script).digest(), want)
	}
	const own = "$ ./ci.sh\n! 1 ./ci.sh: line 4: helm: command not found"
	has(t, own, newWorld(t).play(own, own).digest(), "`helm`")
}
