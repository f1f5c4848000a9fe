package redact

import "testing"

func TestATokenInAURLIsMaskedWithOrWithoutAScheme(t *testing.T) {
	mustMask(t, stored, []string{
		"curl localhost:3000/auth/reset/§", "curl localhost/a/§/b", "curl 10.0.0.1/a/§", "curl api:8080/a/§", "curl x.example/a/§",
		`curl "$BASE/a/§"`, "curl https://x.example/a/§",
	}, []string{"9aa3d95b3bc440fa88ea12eaa4456161", "7c9e6679-7425-40de-944b-e07fc1f90ae7", "tKybBxqhQs", "a8Kd3mQz7p"})
	mustMask(t, stored, []string{"curl https://x.example/deploy/prj_98g22o5YUFVH/§"}, []string{"RokaPemuXs"})
}

func TestNamesInAURLStay(t *testing.T) {
	for _, command := range []string{
		"curl localhost:3000/api/v1/getUserById", "curl https://x.example/docs/XMLHttpRequest", "go get github.com/BurntSushi/toml",
		"go get github.com/mattn/go-sqlite3", "cat $HOME/notes/README.md", "curl 127.0.0.1:8080/healthcheck",
	} {
		if got := stored(command); got != command {
			t.Errorf("%q became %q", command, got)
		}
	}
}

func TestAValueThatAValidatorQuotesIsMasked(t *testing.T) {
	mustMask(t, func(s string) string { return new(Secrets).Redact(s) }, []string{
		"Extra inputs are not permitted [type=extra_forbidden, input_value='§', input_type=str]",
		"Field required [type=missing, input_value={'smtp': '§'}, input_type=dict]",
		`{"type":"too_short","loc":["body","pin"],"input":"§"}`,
	}, append(plainValues, "abcd efgh ijkl"))
}
