package skillgen

import "testing"

func TestLookupsThatRecurAreProposed(t *testing.T) {
	const script = `$ gh api repos/acme/app/pulls/12/comments
$ gh api repos/acme/app/pulls/12/comments --paginate --jq '.[].body'
$ gh run view 7 --log-failed | tail -50
lint done
$ gh api repos/acme/app/pulls/12/comments/34 | jq .body
null
gh: Not Found (HTTP 404)
$ gh api repos/acme/app/pulls/12/threads 2>/dev/null | jq .body
null
$ gh api repos/acme/app/issues/12/lock -X PUT
$ gh pr view 12
$ git log --oneline -5
$ acme sync --dry-run --all
`
	same(t, "after two sessions", proposed(t, script, script), "")
	has(t, "the proposal", proposed(t, times(3, script)...), ": `gh api repos/acme/app/pulls/<id>/comments --paginate`, `gh run view <id> --log-failed`.")
}

func TestAPushBeforeAPullRequestIsNoProcedure(t *testing.T) {
	const open = "$ git push\n$ gh pr create --fill\n"
	same(t, "the proposals", proposed(t, times(4, open)...), "")
	has(t, "the proposals", proposed(t, times(4, "$ make docs\n"+open)...), "Before `gh pr create` here, run `make docs`")
}
