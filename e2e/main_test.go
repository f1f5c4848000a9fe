// Package e2e tests the built program: against real git always, and against the
// real hosts, a browser and git servers when RETRO_TOOLS names the folder that .ci/tools fills.
package e2e

import (
	"os"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

type object = map[string]any

type pitfall struct {
	Signature, Category, Project, Command, Fix, Class, State string
	Count, Sessions                                          int
}

type skill struct {
	Name, Description, Scope string
	Reviewed, Shared         bool
	Uses                     int
}

type proposal struct{ Name, Kind, Why string }

type counts struct{ Sessions, Calls, Failures, Skipped int }

const wrongTarget = "run-make-check-not-make-test"

var (
	contains    = harness.Contains
	failAndMend = harness.ParseTurn(harness.WrongTarget)
)

func last(requests []string) string { return requests[len(requests)-1] }
