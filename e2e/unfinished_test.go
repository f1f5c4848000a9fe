package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/retro/retro/e2e/harness"
)

// slowCheck says that it has passed long before it ends.
const slowCheck = "check:\n\t@echo ok: 3 tests passed; sleep 20\n"

// wantNoFix looks at what was captured live, and then at what a new store imports.
func wantNoFix(t *testing.T, h *harness.Home) {
	t.Helper()
	imported := []string{"--root", filepath.Join(h.Dir, "imported")}
	h.Retro(append(imported, "import")...)
	for _, root := range [][]string{nil, imported} {
		met := false
		for _, p := range harness.JSON[[]pitfall](h, append(root, "pitfalls")...) {
			met = met || p.Command == "make test"
			if p.Fix != "" {
				t.Errorf("%v: a command that never ended is a fix: %+v", root, p)
			}
		}
		if !met {
			t.Errorf("%v: the failure was not seen", root)
		}
	}
}

func TestACommandThatHasNotEndedProvesNothing(t *testing.T) {
	t.Parallel()
	inEachHost(t, func(t *testing.T, h *harness.Host) {
		h.Write("Makefile", slowCheck)
		rule(h, "check", "finish make check", "tell")
		_, requests := h.Turn("", "Run the tests", h.WriteFile("a.go"), h.Shell("make test"), h.Impatient("make check"), h.Shell("make check > log 2>&1 & sleep 1; cat log"))
		contains(t, "the turn's end", last(requests), "`make check` has not passed")
		wantNoFix(t, h.Home)
	})
}

// dsh02 gives the DSH under test what 0.2 has, as its source shows it: a shell whose commands become jobs,
// a service for the working directory, and a judge of web requests.
const dsh02 = `export const inject = ['tools'];
export function apply(ctx, { workdirFile }) {
  const values = {
    promoted: [{ kind: 'promoted', jobId: 'bash-1' }, 'ok: 3 tests passed\n[still running after 60000ms; moved to background job bash-1]\nThe command keeps running in the background.'],
    stopped: [{ kind: 'foreground', exitCode: null, signal: 'SIGTERM', stopped: 'cancelled by the user' }, 'Error: lint is broken\n[stopped: cancelled by the user]\n[killed by signal: SIGTERM]'],
    trapped: [{ kind: 'foreground', exitCode: 0, stopped: 'cancelled by the user' }, 'ok: 3 tests passed\n[stopped: cancelled by the user]'],
  };
  ctx.tools.register({
    name: 'pwsh', description: 'A shell', parameters: { type: 'object' },
    output: { schema: { type: 'object' }, render: ({ description }) => [{ type: 'text', text: values[description][1] }] },
    execute: async ({ description }) => values[description][0],
  });
  const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
  ctx.provide('workingDirectory', { get: (session) => (existsSync(workdirFile) ? readFileSync(workdirFile, 'utf8') : session.header.cwd) });
  ctx.inject(['connection'], ({ connection }) => {
    connection.requestRejection = ({ headers }) => (headers.host.startsWith('127.0.0.1') ? undefined : { 'trusted.example': undefined, 'login.example': 401, 'evil.example': 403 }[headers.host]);
  });
}`

func TestWhatDSH02Changes(t *testing.T) {
	t.Parallel()
	dsh := newDSH(t, "web")
	plugin, workdir := filepath.Join(dsh.Dir, "dsh02.mjs"), filepath.Join(dsh.Dir, "workdir")
	dsh.Write(plugin, dsh02)
	dsh.Write(filepath.Join(dsh.Dir, ".dsh", "cordis.patch.yml"), "- insert: [{id: dsh02, name: '"+plugin+"', config: {workdirFile: '"+workdir+"'}}]\n")
	web := dsh.Web()
	job := func(command, fate string) harness.Step {
		return harness.Step{Tool: "pwsh", Args: object{"command": command, "description": fate}}
	}
	_, requests := web.Turn("", "Run the tests", web.Shell("make test"), job("make check", "promoted"), job("make check", "trapped"), job("make lint", "stopped"))
	contains(t, "the turn", last(requests), "moved to background job", "[stopped: ")
	wantNoFix(t, web.Home)
	for _, p := range harness.JSON[[]pitfall](web.Home, "pitfalls") {
		if p.Class != "noise" && p.Command == "make lint" {
			t.Errorf("what the user stopped is a failure: %+v", p)
		}
	}

	// The session moved before this plugin started, so no event tells of it.
	client := filepath.Join(filepath.Dir(web.Project), "zebra")
	web.Write(filepath.Join(client, "Makefile"), "check:\n")
	web.Retro("set", "ignoreProjects="+client)
	moved := web.Shell("make after-moving")
	moved.Before = func() { web.AwaitLearner(); web.Write(workdir, client) }
	web.Turn("", "Carry on", web.Shell("make before-moving; exit 2"), moved)
	contains(t, "what was captured", web.Retro("pitfalls", "--json"), "before-moving", "!after-moving")

	for host, want := range map[string]int{"trusted.example": 200, "login.example": 401, "evil.example": 403} {
		status, body := harness.Fetch("GET", web.URL+"/api/retro/badge", "", "Host", host, "Origin", "http://"+host)
		if status != want || strings.Contains(body, "waiting") != (want == 200) {
			t.Errorf("%s: want %d; got %d %s", host, want, status, body)
		}
	}
}
