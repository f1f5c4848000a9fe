package words

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestAnErrorIsEnglishUntilAFrontWordsIt(t *testing.T) {
	inner, system := Error("team.there-no-team-remote"), &fs.PathError{Op: "open", Path: "x", Err: fs.ErrNotExist}
	err := errors.Join(fmt.Errorf("step 2: %w", Error("review.cannot-save", "100%", inner)), Error("files.cannot-write", "x", system))
	const en = "step 2: cannot save 100%: there is no team remote\nadd one with \"retro remote add URL\"\ncannot write x: open x: file does not exist"
	const zh = "step 2: 无法保存 100%：还没有团队远端\n可用“retro remote add URL”添加\n无法写入 x：open x: file does not exist"
	if got := From(err); err.Error() != en || got != Both(en, zh) {
		t.Errorf("got %q, and %#v", err, got)
	}
	if found, _ := errors.AsType[*fs.PathError](err); !errors.Is(err, inner) || found != system {
		t.Error("a cause is lost")
	}
	if errors.Is(Labelled("x", inner).Err(), inner) || errors.Is(Error("common.whole", inner), inner) {
		t.Error("an error that is not given to %w is wrapped")
	}
}

func TestTranslatingLeavesTheOriginalAsItIs(t *testing.T) {
	type inner struct{ Why Text }
	type row struct {
		inner
		Name   string
		Empty  Text `json:",omitzero"`
		Notes  []Text
		Next   *inner
		ByName map[string]any
	}
	three := Count(3, "skill")
	rows := []row{{inner: inner{three}, Name: "3 skills", Notes: []Text{three, Plain("as typed")}, Next: &inner{three}, ByName: map[string]any{"a": three}}}
	const shape = `[{"Why":%q,"Name":"3 skills","Notes":[%[1]q,"as typed"],"Next":{"Why":%[1]q},"ByName":{"a":%[1]q}}]`
	translated := Speaker(chinese).Translated(rows)
	for want, value := range map[string]any{"3 个技能": translated, "3 skills": rows} {
		if got, err := json.Marshal(value); err != nil || string(got) != fmt.Sprintf(shape, want) {
			t.Errorf("got %s, %v", got, err)
		}
	}
}
