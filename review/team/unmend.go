package team

import (
	"bytes"

	"github.com/retro/retro/internal/skill"
	"github.com/retro/retro/repo"
	"github.com/retro/retro/review/store"
)

var byteOrderMark, crlf, lf = []byte("\ufeff"), []byte("\r\n"), []byte("\n")

// withoutMends returns an edited SKILL.md as the remote writes it, so that what goes out is the edit alone.
// arrived is the remote's version as it was stored here.
func withoutMends(v *store.View, name string, p *place, arrived repo.Hash, edited []byte) []byte {
	theirs := v.MainText(p.tree)
	plain, hasMark := bytes.CutPrefix(theirs, byteOrderMark)
	out, isClean, err := v.Git().MergeText(v.MainText(arrived), edited, bytes.ReplaceAll(plain, crlf, lf), repo.Markers)
	if err != nil || !isClean || !mendsTo(out, name, edited) {
		out = withName(edited, headerOf(v.Repo(), p).Name)
	}
	if endsAllInCRLF := bytes.Count(theirs, crlf) == bytes.Count(theirs, lf); endsAllInCRLF {
		out = bytes.ReplaceAll(bytes.ReplaceAll(out, crlf, lf), lf, crlf)
	}
	if hasMark {
		out = append(bytes.Clone(byteOrderMark), bytes.TrimPrefix(out, byteOrderMark)...)
	}
	return out
}

func mendsTo(saved []byte, name string, want []byte) bool {
	mended, err := skill.MendAs(saved, name)
	return err == nil && bytes.Equal(mended.Data, want)
}

// withName undoes a renaming that only this store needed.
func withName(main []byte, theirs string) []byte {
	if renamed, err := skill.MendAs(main, theirs); err == nil && skill.ValidName(theirs) {
		return renamed.Data
	}
	return main
}
