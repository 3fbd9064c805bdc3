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
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/subgroup"
	"github.com/cadxlab/cadxlab/engine/table"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func init() { register(validationJobs) }

const lesionsFile = "lesions.csv"

// writeLesions writes n lesions, two per patient, with a model's risks and a reader's calls.
func writeLesions(_ *B, n int) {
	random := seed.New(1, "lesions")
	var text strings.Builder
	text.WriteString("patient,site,density,age,size,contrast,risk,call,truth\n")
	for i := range n {
		patient := i / 2
		age := 40 + patient%37
		size, contrast := random.NormFloat64(), random.NormFloat64()
		risk := inverseLogit(-3 + 0.03*float64(age) + size + contrast)
		var truth, call int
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

func validationJobs() []Workload { return sized(comparisonJob(), calibrationJob(), paperTablesJob()) }

// comparisonJob has the quickest classifier, so that the cost of the validation itself shows.
func comparisonJob() job {
	model := paperModel(10)
	return job{
		name:  "validation/compare",
		about: "ten folds of two discriminants on %d rows, and their test, with refits (scikit-learn: no test)",
		sizes: []int{300, 100_000},
		files: func(b *B, n int) { writeLabelled(b, "train.csv", must(simulate.Sample(b.Ctx, model, n, 1))) },
		prepare: func(b *B, n int) func() {
			d := must(simulate.Sample(b.Ctx, model, n, 1))
			curveOf := func(d *data.Dataset) *roc.Curve {
				s := must(validate.CrossValidate(b.Ctx, d, discriminant, validate.CV{}))
				return must(roc.NewContext(b.Ctx, s, roc.Options{}))
			}
			return func() {
				all, three := curveOf(d), curveOf(must(d.Select("x1", "x2", "x3")))
				must(roc.Compare(b.Ctx, all, three, roc.Comparison{}))
				b.Report("AUC", all.AUC)
			}
		},
		setup: "d := simulate(" + inCell(model) + `, n, 1)
			lda := func(d *Dataset) Classifier { return trainLDA(d) }`,
		cell:  `compare(roc(crossValidate(d, lda)), roc(crossValidate(d.Select("x1", "x2", "x3"), lda)))`,
		peers: []Peer{Python("validation.py", "comparison")},
	}
}

func calibrationJob() job {
	return job{
		name:  "validation/calibration",
		about: "bins, losses, slope and smooth curve of %d risks, with intervals (scikit-learn: none)",
		sizes: []int{1000, 1_000_000},
		prepare: func(b *B, n int) func() {
			d := must(simulate.Sample(b.Ctx, paperModel(1), n, 1))
			s := must(must(simulate.Ideal(paperModel(1))).Score(b.Ctx, d))
			return func() { must(calibration.Assess(b.Ctx, s, calibration.Options{})) }
		},
		setup: "model := " + inCell(paperModel(1)) + "\ns := ideal(model).Score(simulate(model, n, 1))",
		cell:  "calibration(s)",
		peers: []Peer{Python("validation.py", "calibration")},
	}
}

func paperTablesJob() job {
	return job{
		name:  "validation/tables",
		about: "Table 1, odds ratios, a comparison with a reader, decision curve and subgroups of %d lesions",
		sizes: []int{1000, 100_000},
		files: writeLesions,
		prepare: func(b *B, _ int) func() {
			options := table.Options{Truth: "truth", Case: "patient", Keep: []string{"site", "density", "risk", "call"}}
			d := must(table.Load(b.Ctx, lesionsFile, options))
			return func() { makePaperTables(b, d) }
		},
		setup: `kept := []string{"site", "density", "risk", "call"}
			d := load("lesions.csv", Table{Truth: "truth", Case: "patient", Keep: kept})`,
		cell: `s := d.Scores("risk")
			show(describe(d), oddsRatios(d), compare(roc(s).At(0.2), roc(d.Scores("call")).At(1)))
			show(decisionCurve(s), subgroups(s, "site", "density").At(0.2))`,
		peers: []Peer{R("validation.R", "tables")},
	}
}

func makePaperTables(b *B, d *data.Dataset) {
	at := func(s data.Scores, threshold float64) *roc.OperatingPoint {
		return must(must(roc.New(s, roc.Options{})).At(threshold))
	}
	s := must(d.Scores("risk"))
	must(table1.Describe(d, table1.Options{}))
	must(odds.Fit(b.Ctx, d, odds.Options{}))
	must(roc.ComparePoints(b.Ctx, at(s, 0.2), at(must(d.Scores("call")), 1), roc.Comparison{}))
	must(decision.New(b.Ctx, []data.Scores{s}, decision.Options{}))
	must(must(subgroup.New(b.Ctx, s, "site", "density")).At(b.Ctx, 0.2))
}
