package redact

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// linesIn reads sentences that a model wrote and labelled.
func linesIn(t *testing.T, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
}

func splitAtSecret(marked string) (before, secret, after string) {
	before, rest, _ := strings.Cut(marked, "«")
	secret, after, _ = strings.Cut(rest, "»")
	return before, secret, after
}

func TestACredentialIsNeitherStoredNorSent(t *testing.T) {
	t.Parallel()
	for _, marked := range linesIn(t, "handed.txt") {
		before, secret, after := splitAtSecret(marked)
		given := before + secret + after
		if stored, sent := settledLesson(t)(given), Outgoing(given); strings.Contains(stored+sent, secret) || !HoldsSecret(given) {
			t.Errorf("%q: got %q and %q", given, stored, sent)
		}
	}
}

func TestWhatOnlyLooksLikeAnAccountIsStoredWhole(t *testing.T) {
	t.Parallel()
	for _, given := range linesIn(t, "harmless.txt") {
		if stored := Lesson(given); stored != given {
			t.Errorf("%q: got %q", given, stored)
		}
	}
}

// chosenPassword is one that a person might think of.
func chosenPassword(random *rand.Rand) string {
	pick := func(words string) string { all := strings.Fields(words); return all[random.IntN(len(all))] }
	if random.IntN(3) == 0 {
		return pick("welcome dragon monkey sunshine") + pick("123 1234 123456 888 @123")
	}
	return pick("Welcome Dragon Monkey Sunshine") + fmt.Sprintf(pick("%d @%d %d! #%dx"), 100+random.IntN(2000))
}

// Wherever a password stands, even in a sentence that gives no hint, the three readers must make the same of it.
func TestWhatIsSentStoredAndProposedAgree(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	handed, harmless := linesIn(t, "handed.txt"), linesIn(t, "harmless.txt")
	for range 1500 {
		before, _, after := splitAtSecret(handed[random.IntN(len(handed))])
		if random.IntN(3) == 0 {
			before, after = harmless[random.IntN(len(harmless))]+" Then ", " again."
		}
		password := chosenPassword(random)
		given := before + password + after
		stored, sent := Lesson(given), Outgoing(given)
		if strings.Contains(stored, password) != strings.Contains(sent, password) || HoldsSecret(given) != (stored != given) {
			t.Errorf("%q is stored as %q and sent as %q", given, stored, sent)
		}
	}
}
