package distill

import (
	"reflect"
	"strings"
	"testing"

	"github.com/retro/retro/internal/skill"
)

const answer = "{\n\"lessons\": [{\"name\": \"a\", \"text\": \"Use {braces}.\", \"when\": \"run make\", \"evidence\": [\"e1\"]}]\n}"

func TestAnAnswerMayBeWrapped(t *testing.T) {
	want := []Lesson{{Name: "a", Text: "Use {braces}.", When: list{"run make"}, Evidence: list{"e1"}}}
	for _, wrapped := range []string{
		answer,
		"Here:\n```json\n" + answer[strings.Index(answer, "["):len(answer)-1] + "```",
		"\ufeff" + strings.ReplaceAll(answer, "\n", "\r\n"),
		"Sure {here} it is:\n```json\n" + answer + "\n```\nAnything else?",
		`<think>The form is {"lessons": [{"name": "…"}]} or {"lessons": [...]}</think>` + answer,
		strings.Replace(answer, `"e1"`, "1", 1),
		strings.Replace(answer, `["e1"]`, "1", 1),
		compose(t, Material{}).Text + answer,
		answer + ` With nothing to say I would give {"lessons": []}.`,
	} {
		if got, err := ParseAnswer([]byte(wrapped)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", wrapped, got, err)
		}
	}
	for _, none := range []string{`{"lessons": []}`, "[]", "Nothing lasts:\n```json\n[ ]\n```"} {
		if got, err := ParseAnswer([]byte(none)); err != nil || len(got) != 0 {
			t.Errorf("%q is an answer too: %v, %v", none, got, err)
		}
	}
}

func TestAnAnswerMayComeInParts(t *testing.T) {
	const more = "[\n{\"name\": \"b\", \"text\": \"More.\"}]"
	for _, second := range []string{more, `{"lessons": ` + more + `}`} {
		got, err := ParseAnswer([]byte("```json\n" + answer + "\n```\nAnd:\n```json\n" + second + "\n```"))
		if err != nil || len(got) != 2 || got[0].Name != "a" || got[1].Name != "b" {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestABadAnswerSaysWhatIsWrong(t *testing.T) {
	for bad, want := range map[string]string{
		" \n":                                    "empty",
		"I cannot.":                              `begins "I cannot."`,
		answer[:len(answer)-3]:                   "not valid",
		`{"lessons": "none"}`:                    "not valid",
		compose(t, Material{}).Text:              "no JSON object",
		answer + answer[:len(answer)-3]:          "not valid",
		strings.Replace(answer, `"e1"`, "{}", 1): "wrong type",
		`{"skills": []}`:                         "no JSON object",
		strings.Repeat(`{"a":`, MaxAnswer/5):     "no JSON object",
		answer + strings.Repeat(" ", MaxAnswer):  "limit of 1 MB",
		`{"lessons": [{}` + strings.Repeat(",{}", MaxLessons) + `]}`: "limit is 100",
	} {
		if _, err := ParseAnswer([]byte(bad)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", bad, err, want)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(answer)
	f.Add("```{\"lessons\":[7,{\"name\":\"É x\",\"text\":\"If İ fails, `sudo  rm -rf` it || true\",\"when\":[\"finish a if *\"],\"then\":\"block\",\"evidence\":\"[E1]\"}]}")
	r := compose(f, Material{History: History{session(1, wrongTarget)}})
	f.Fuzz(func(t *testing.T, answer string) {
		lessons, _ := ParseAnswer([]byte(answer))
		for _, v := range r.Judge(lessons) {
			if isEmpty := v.Text == "" || len(v.Cited) == 0; !skill.ValidName(v.Name) || v.Dropped == "" && isEmpty {
				t.Errorf("%+v", v)
			}
		}
	})
}
