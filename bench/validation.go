package main

import (
	"fmt"
	"os"
	"strings"

	table1 "github.com/cadxlab/cadxlab/engine/baseline"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/decision"
	"github.com/cadxlab/cadxlab/engine/odds"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/subgroup"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(validationWorkloads) }

const lesionsFile = "lesions.csv"

// writeLesions writes n lesions, two per patient, with a model's risks and a reader's calls.
func writeLesions(_ *B, n int) {
	random := seed.New(1, "lesions")
	var text strings.Builder
	text.WriteString("patient,site,density,age,size,contrast,risk,call,truth\n")
	for i := range n {
		patient := i / 2
		age, size, contrast := 40+patient%37, random.NormFloat64(), random.NormFloat64()
		risk, truth, call := inverseLogit(-3+0.03*float64(age)+size+contrast), 0, 0
		if random.Float64() < risk {
			truth = 1
		}
		if float64(truth)+0.6*random.NormFloat64() > 0.5 {
			call = 1
		}
		fmt.Fprintf(&text, "P%d,S%d,%c,%d,%.4f,%.4f,%.8f,%d,%d\n",
			patient, patient%4, 'a'+patient/4%4, age, size, contrast, risk, call, truth)
	}
	check(os.WriteFile(lesionsFile, []byte(text.String()), 0o666))
}

func validationWorkloads() []Workload {
	const setup = `d := load("lesions.csv", Table{Truth: "truth", Case: "patient",
	Keep: []string{"site", "density", "risk", "call"}})
s := d.Scores("risk")`
	on := func(name, about, cell string, run func(b *B, d *data.Dataset, s data.Scores)) job {
		return job{
			name: "validation/" + name, about: about + ", of %d lesions", sizes: []int{1000, 100_000},
			files: writeLesions, setup: setup, cell: cell, peers: []Peer{R("validation.R", name)},
			prepare: func(b *B, _ int) func() {
				options := table.Options{Truth: "truth", Case: "patient",
					Keep: []string{"site", "density", "risk", "call"}}
				d := must(table.Load(b.Ctx, lesionsFile, options))
				s := must(d.Scores("risk"))
				return func() { run(b, d, s) }
			},
		}
	}
	return sized(
		on("calibration", "calibration with intervals by patient and a smooth curve", "calibration(s)",
			func(b *B, _ *data.Dataset, s data.Scores) { must(calibration.Assess(b.Ctx, s, calibration.Options{})) }),
		on("tables", "Table 1, odds ratios, a comparison with a reader, a decision curve and subgroups",
			`show(describe(d), oddsRatios(d), compare(roc(s).At(0.2), roc(d.Scores("call")).At(1)))
show(decisionCurve(s), subgroups(s, "site", "density").At(0.2))`,
			func(b *B, d *data.Dataset, s data.Scores) {
				at := func(s data.Scores, threshold float64) *roc.OperatingPoint {
					return must(must(roc.New(s, roc.Options{})).At(threshold))
				}
				must(table1.Describe(d, table1.Options{}))
				must(odds.Fit(b.Ctx, d, odds.Options{}))
				must(roc.ComparePoints(b.Ctx, at(s, 0.2), at(must(d.Scores("call")), 1), roc.Comparison{}))
				must(decision.New(b.Ctx, []data.Scores{s}, decision.Options{}))
				must(must(subgroup.New(b.Ctx, s, "site", "density")).At(b.Ctx, 0.2))
			}),
	)
}
