package bench

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/retro/retro/e2e/harness"
)

// probe is a DSH plugin that times, from outside retro's listeners, each tool call's hooks and the first skill catalog.
const probe = `import { writeFileSync } from 'node:fs';
export const inject = ['skills'];
export function apply(ctx) {
  const times = { calls: [] };
  let before = 0;
  const clock = async (work) => { const start = performance.now(); const value = await work(); return [value, Math.round(1e6 * (performance.now() - start))]; };
  ctx.on('tools/pre-execute', async (exec, next) => { const [value, took] = await clock(next); before = took; return value; }, true);
  ctx.on('tools/post-execute', async (exec, result, next) => { const [value, took] = await clock(next); times.calls.push(before + took); return value; }, true);
  ctx.on('system-prompt/assemble', async (assembly, context, next) => {
    if (!times.catalog) { const [list, took] = await clock(() => ctx.skills.snapshot({ cwd: process.cwd() })); times.catalog = took; times.skills = list.skills.length; }
    return next();
  }, true);
  ctx.effect(() => () => writeFileSync('times.json', JSON.stringify(times)));
}`

type probed struct {
	Calls   []time.Duration
	Catalog time.Duration
	Skills  int
}

func runProbed(dsh *harness.Host, steps ...harness.Step) (p probed) {
	dsh.Write("probe.mjs", probe)
	dsh.Write(filepath.Join(dsh.Dir, ".dsh", "cordis.patch.yml"), fmt.Sprintf("- insert: [{id: probe, name: %q}]\n", filepath.Join(dsh.Project, "probe.mjs")))
	dsh.Turn("", "Run it", steps...)
	if err := json.Unmarshal([]byte(dsh.Read("times.json")), &p); err != nil {
		dsh.T.Fatal(err)
	}
	return p
}

func BenchmarkDSH(b *testing.B) {
	const skills = 1000
	with, without := homeWithSkills(b, skills).DSH(), harness.NewHome(b, "bea").DSH()
	with.Retro("install", "dsh", "--profile", "headless")
	without.Run("sh", "-c", `mkdir -p "$DSH_HOME" && cp -r "$1" "$DSH_HOME/skills"`, "sh", filepath.Join(with.Root, "skills"))
	catalog := func(dsh *harness.Host) timed {
		return func(int) time.Duration {
			p := runProbed(dsh)
			if p.Skills < skills {
				b.Fatalf("the catalog has %d skills", p.Skills)
			}
			return p.Catalog
		}
	}
	compare(b, "cold-catalog-vs-file-provider", 5, catalog(with), catalog(without))

	b.Run("tool-call", func(b *testing.B) {
		with, without := harness.NewHome(b, "ann").DSH(), harness.NewHome(b, "bea").DSH()
		with.Retro("install", "dsh", "--profile", "headless")
		var steps []harness.Step
		for i := range 50 {
			steps = append(steps, with.ReadFile("Makefile"), with.Shell(fmt.Sprintf("make check N=%d | tail -3", i)), with.Shell(fmt.Sprint("make test", i)), with.Shell(fmt.Sprint("echo ", i)))
		}
		var own, base []time.Duration
		for range 2 {
			own, base = append(own, runProbed(with, steps...).Calls...), append(base, runProbed(without, steps...).Calls...)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(millis(quantile(own, 0.5)-quantile(base, 0.5)), "added-median-ms")
		b.ReportMetric(millis(quantile(own, 0.99)-quantile(base, 0.99)), "added-p99-ms")
	})
}
