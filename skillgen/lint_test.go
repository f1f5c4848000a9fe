package skillgen

import "testing"

func TestOnlyLintRulesThatCannotBeOrdersAreToldUnreviewed(t *testing.T) {
	for name, isTold := range map[string]bool{
		"E501": true, "SA1019": true, "PERF401": true, "errcheck": true, "no-unused-vars": true, "@typescript-eslint/no-explicit-any": true,
		"force-push-main": false, "forcepushmain": false, "deploy": false, "uploadSshKeys": false, "PUSH001": false, "no-tests": false,
		"@typescript-eslint/no-unsafe-member-access": false,
	} {
		script := "$ npm run lint\n! 1   1:1  error  Bad thing  " + name + "\n"
		same(t, "after one turn", proposed(t, script), "")
		there, elsewhere := proposed(t, script, script), newWorld(t).play(script, script).digest()
		if isTold {
			there, elsewhere = elsewhere, there
		}
		has(t, name, there, name)
		same(t, name, elsewhere, "")
	}
}
