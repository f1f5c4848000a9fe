package app

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/retro/retro/internal/home"
	"github.com/retro/retro/review/store"
)

func isProblem(d Diagnosis) bool { return d.Status == Problem }

func TestDoctorFindsNoFaultWithAStoreThatIsBeingCreated(t *testing.T) {
	a := App{Root: home.Root(t.TempDir()), Dir: t.TempDir()}
	firstImport := store.TryLock(a.Root)
	defer firstImport.Release()
	report := a.Doctor()
	if slices.ContainsFunc(report, isProblem) || report[0].Area != "store" || report[0].Status != Notice {
		t.Errorf("the report is %+v", report)
	}
}

func TestDoctorFaultsAStoreThatCannotBeCreated(t *testing.T) {
	a := App{Root: home.Root(t.TempDir()), Dir: t.TempDir()}
	if err := os.Symlink(filepath.Join(a.Dir, "no", "such"), a.Root.Path("store.lock")); err != nil {
		t.Skip(err)
	}
	if report := a.Doctor(); !slices.ContainsFunc(report, isProblem) {
		t.Errorf("the report is %+v", report)
	}
}
