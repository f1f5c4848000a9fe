package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	small     = "abcdefghijklmnopqrstuvwxyz"
	bothCases = small + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	decimal   = "0123456789"
)

// A kind of generated secret, with the most that may leak of a thousand.
type kind struct {
	name, alphabet string
	length         int
	mayLeak        int
}

// leaks reports whether six characters in a row are left, or all of a shorter secret.
func leaks(got, secret string) bool {
	n := min(6, len(secret))
	for i := 0; i+n <= len(secret); i++ {
		if strings.Contains(got, secret[i:i+n]) {
			return true
		}
	}
	return false
}

func mustRarelyLeak(t *testing.T, redact func(string) string, places []string, kinds []kind) {
	t.Helper()
	for _, k := range kinds {
		random := rand.New(rand.NewPCG(1, uint64(k.length)))
		var leaked []string
		for i := range 1000 {
			secret := word(random, k.alphabet, k.length)
			if got := redact(strings.ReplaceAll(places[i%len(places)], "§", secret)); leaks(got, secret) {
				leaked = append(leaked, got)
			}
		}
		t.Logf("%d %s: %d of 1000 leak", k.length, k.name, len(leaked))
		if len(leaked) > k.mayLeak {
			t.Errorf("at most %d may, such as %q", k.mayLeak, leaked[:min(len(leaked), 8)])
		}
	}
}

// settledLesson is Lesson, and fails if doctor would find fault with what it stores.
func settledLesson(t *testing.T) func(string) string {
	t.Helper()
	return func(given string) string {
		got := Lesson(given)
		if HoldsSecret(got) {
			t.Errorf("%q became %q, which holds a secret", given, got)
		}
		return got
	}
}

func TestFewLabelledPasswordsLeakFromProse(t *testing.T) {
	t.Parallel()
	places := []string{
		"the staging password is §", "the password for the test box is §.", "Password: § (rotate it)", "use DB_PASSWORD=§ locally", "use DB_PASSWORD='§'", "set `JWT_SECRET=§` first",
		`{"password": "§", "port": 1}`, "the ssh passphrase is \"§\", thanks", "**Password:** §", "run it with --password § again", "数据库密码是§，不要提交", "the password is now `§`",
		"the password is:\n\n§\n", "API_TOKEN = §",
	}
	kinds := []kind{
		{"printable", bothCases + decimal + "!#$%&()*+,-./:;<=>?@[\\]^_{|}~", 8, 3}, {"printable", bothCases + decimal + "!#$%&()*+,-./:;<=>?@[\\]^_{|}~", 16, 3},
		{"with symbols", bothCases + decimal + "!@#$%^&*()-_=+", 12, 0}, {"letters", bothCases, 10, 0}, {"small letters", small, 8, 0},
		{"digits", decimal, 6, 0}, {"hex", decimal + "abcdef", 32, 0}, {"base64", bothCases + decimal + "+/", 24, 0},
	}
	mustRarelyLeak(t, settledLesson(t), places, kinds)
}

func TestFewKeysLeakFromASentenceThatSpeaksOfThem(t *testing.T) {
	t.Parallel()
	mustRarelyLeak(t, settledLesson(t), []string{
		"§ is the staging password", "log in with password § please", "I changed the password to §", "the password, I think, is §", "the session cookie is §",
		"the API key for staging is §.", "use token § for now", "login is admin / §",
	}, []kind{
		{"with symbols", bothCases + decimal + "!@#$%^&*()-_=+", 16, 5}, {"letters and digits", bothCases + decimal, 12, 5}, {"letters", bothCases, 20, 5},
		{"hex", decimal + "abcdef", 32, 0}, {"base64", bothCases + decimal + "+/", 40, 0},
	})
}

func TestFewUnlabelledTokensLeakFromCommands(t *testing.T) {
	t.Parallel()
	mustRarelyLeak(t, stored, []string{
		"./smoke.sh §", "APP_SIGNING=§ npm start", "tool sync --frob '§'", "rclone lsd remote §", "make FROB=§", "echo § | tool", "tool --frob=§",
	}, []kind{
		{"letters and digits", bothCases + decimal, 8, 50}, {"letters and digits", bothCases + decimal, 16, 0}, {"letters and digits", bothCases + decimal, 32, 0},
		{"letters", bothCases, 12, 40}, {"letters", bothCases, 16, 10}, {"letters", bothCases, 20, 5}, {"small letters", small, 16, 20}, {"capitals", capitals[:26], 20, 5},
		{"hex", decimal + "abcdef", 32, 0}, {"base64", bothCases + decimal + "+/", 16, 10}, {"base64", bothCases + decimal + "+/", 40, 2}, {"URL-safe base64", bothCases + decimal + "-_", 22, 2},
	})
}

func TestNamesReadAsWords(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq(`XMLHttpRequest getElementsByTagNameNS NSURLSession gRPCWebProxy QVBoxLayout ShadowStrategyListsAllSessions
		PKG_CXXFLAGS QT_QPA_PLATFORM LD_LIBRARY_PATH libxkbcommon pyqtgraph xcworkspace dnsmasq-dhcp yyyyMMddHHmmss drwxr-xr-x src/App/UI/DbCtx
		huoquYonghuXinxi shujukuqianyi zhongguoxinwen Rechtschreibpruefung GeschwindigkeitsBegrenzung Herbstpflicht`) {
		if command := "make " + name; stored(command) != command {
			t.Errorf("%s is masked", name)
		}
	}
}

func TestAPlainSecretStaysInAVariablesName(t *testing.T) {
	t.Parallel()
	const given, want = "env POSTGRES_PASSWORD=postgres make", "env POSTGRES_PASSWORD=" + Mark + " make"
	if talk := new(Secrets).Talk(given); talk != want || stored(given) != want {
		t.Errorf("got %q and %q", talk, stored(given))
	}
}
