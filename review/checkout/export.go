package checkout

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/retro/retro/internal/exported"
	"github.com/retro/retro/internal/files"
	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/internal/words"
	"github.com/retro/retro/review/store"
)

// run is one export, or one check.
type run struct {
	*Checkout
	tx     *store.Tx // nil in a check
	wanted map[string]*wanted
	report Report
}

// Check reports what Export would do, and changes nothing.
func (c *Checkout) Check() (Report, error) { return c.export(nil) }

// Export brings the checkout level with the project's reviewed skills. A failure stays with its skill or page.
func (c *Checkout) Export(tx *store.Tx) (Report, error) { return c.export(tx) }

func (c *Checkout) export(tx *store.Tx) (Report, error) {
	if files.Same(c.top, home.Expand("~")) {
		return Report{}, words.Error("checkout.home-folder-no-project")
	}
	r := &run{Checkout: c, tx: tx, report: Report{Rows: []Row{}}}
	r.wanted, r.report.Unreviewed = c.wanted()
	if tx != nil {
		tx.MarkExported(slices.DeleteFunc(slices.Sorted(maps.Keys(r.wanted)), func(name string) bool { return r.wanted[name].refusal != nil }))
		// The id is stored before any copy carries it.
		if err := errors.Join(tx.Write(), c.clearStage()); err != nil {
			return Report{}, err
		}
		defer os.RemoveAll(c.abs(stageDir))
	}
	for _, name := range slices.Sorted(maps.Keys(r.wanted)) {
		if w := r.wanted[name]; w.refusal != nil {
			r.add(Row{name, pathOf(name, w.Form), Refused, words.From(w.refusal)})
		}
	}
	r.exportSkills()
	for _, p := range c.pages() {
		r.exportLessons(p)
	}
	r.noteIgnored()
	slices.SortStableFunc(r.report.Rows, func(a, b Row) int { return strings.Compare(a.Name, b.Name) })
	return r.report, nil
}

func pathOf(name string, form exported.Form) string {
	if form == exported.AsLesson {
		return exported.AgentsPage
	}
	return path.Join(exported.SkillsDir, name)
}

func (r *run) add(row Row) {
	if row.Result != "" {
		r.report.Rows = append(r.report.Rows, row)
	}
}

// wantedAs returns what goes out in a form, by name.
func (r *run) wantedAs(form exported.Form) map[string]*wanted {
	some := maps.Clone(r.wanted)
	maps.DeleteFunc(some, func(_ string, w *wanted) bool { return w.Form != form || w.refusal != nil })
	return some
}

func (r *run) stampFor(w *wanted) exported.Stamp {
	return exported.Stamp{Exporter: r.view.Exporter(), Sum: w.Sum()}
}

// plan says what is to become of one place, given what lies there and what belongs there. Either may be nil.
// With no result, the place is no business of this export's.
func (r *run) plan(f *found, w *wanted) (result Result, detail words.Text) {
	switch {
	case f == nil && w == nil:
		return "", words.Text{}
	case f == nil:
		return Written, words.Text{}
	case w != nil && r.isLevel(f, w):
		return Unchanged, words.Text{}
	case r.wrote(f):
		return r.planOwn(f, w)
	case w == nil:
		return "", words.Text{}
	case f.stamp.Exporter != "":
		return LeftAlone, words.Of("checkout.another-retro-exported")
	}
	return LeftAlone, words.Of("checkout.retro-did-not-write")
}

func (r *run) isLevel(f *found, w *wanted) bool {
	if f.fault != nil || f.Sum() != w.Sum() {
		return false
	}
	// An approved edit keeps its old stamp, so that to take it asks for no commit.
	hasUsableStamp := f.isAsWritten() || r.wasTaken(f)
	return !r.wrote(f) || hasUsableStamp && !lacksExecutableBit(f.Files, w.Files)
}

func (r *run) planOwn(f *found, w *wanted) (result Result, detail words.Text) {
	v := r.judge(f)
	if r.tx != nil {
		propose(r.tx, v)
	}
	isRefused := r.wanted[f.name] != nil && r.wanted[f.name].refusal != nil
	switch {
	case v.standing == unproposed && r.tx == nil:
		return Edited, words.Of("checkout.retro-export-proposes-edit")
	case v.standing == unproposed || v.standing == waiting:
		return Edited, cmp.Or(v.why, words.Of("checkout.edit-waits-review"))
	case v.standing == unfit:
		return Refused, v.why
	case v.standing == elsewhere:
		return LeftAlone, words.Of("checkout.exported-another-project")
	case v.standing == orphaned, v.standing == rejected && r.wanted[f.name] == nil:
		return LeftAlone, words.Of("checkout.no-longer-exported-but")
	case isRefused: // the last version that could go out stays
		return "", words.Text{}
	case w == nil:
		return Removed, words.Text{}
	}
	return Updated, words.Text{}
}

func (r Result) isChange() bool { return r == Written || r == Updated || r == Removed }

// carryOut makes the change that the rows announce, unless this is a check, and reports them as it went.
func (r *run) carryOut(change func() error, rows ...Row) (succeeded bool) {
	var err error
	if r.tx != nil && slices.ContainsFunc(rows, func(row Row) bool { return row.Result.isChange() }) {
		err = change()
	}
	for _, row := range rows {
		switch {
		case !row.Result.isChange():
		case err != nil:
			row.Result, row.Detail = Refused, words.From(err)
		case r.tx == nil:
			row.Result, row.Detail = Stale, words.Of("checkout.would", words.Term("term.result", row.Result))
		}
		r.add(row)
	}
	return err == nil
}
