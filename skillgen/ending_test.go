package skillgen

import (
	"testing"

	"github.com/retro/retro/internal/event"
)

func TestEndsInSuccess(t *testing.T) {
	for output, want := range map[string]bool{
		"Ran 1 test in 0.007s\n\nOK":                                                                    true,
		"OK\nb.js:1: trailing whitespace.":                                                              false,
		"OK\nmake: *** [Makefile:3: check] Error 2":                                                     false,
		"make[1]: *** [lint] Error 1\nOK":                                                               false,
		"not ok 1 - adds\nok 2 - subtracts":                                                             false,
		"TypeError: x is undefined\nDone in 2s":                                                         false,
		"3 passed\nSegmentation fault\nDone":                                                            false,
		"# pass 2\n# fail 1\n# cancelled 0\n# duration_ms 9":                                            false,
		"# pass 0\n# fail 0\n# duration_ms 9":                                                           false,
		"ℹ pass 2\nℹ fail 0\nℹ cancelled 0\nℹ skipped 0\nℹ todo 0\nℹ duration_ms 9":                     true,
		"✓ reports an error\nTests: 2 passed\nSnapshots: 0 total\nTime: 1 s":                            true,
		"ok  \tshop/errors\t0.1s\n?   \tshop/cmd\t[no test files]":                                      true,
		"test result: ok. 3 passed; 0 failed; 0 ignored":                                                true,
		"Tests run: 3, Failures: 0, Errors: 0\n[INFO] BUILD SUCCESS\n[INFO] ---\n[INFO] Total time: 2s": true,
		"Checking thiserror v1.0.1\nFinished `dev` profile in 2.01s":                                    true,
		"coverage threshold for lines (80%) not met: 70%\nTests: 9 passed":                              false,
		"": false,
	} {
		if got := EndsInSuccess(event.Call{Command: "make check | tail", Output: output}); got != want {
			t.Errorf("%q gives %v", output, got)
		}
	}
}
