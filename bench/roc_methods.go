package main

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/power"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const drawnScores = `s := simulate(Binormal{A: 1, B: 1}, n, 1).Scores("x1")` + "\n"

// onCurve is a job that traces the curve of n scores and then uses it.
func onCurve(name, about, cell string, use func(b *B, c *roc.Curve), peers ...Peer) job {
	return job{
		name: name, about: about, sizes: []int{200, 100_000}, setup: drawnScores, cell: cell, peers: peers,
		prepare: func(b *B, n int) func() {
			s := shiftedScores(seed.New(1, "bench"), n, 1)
			return func() { use(b, must(roc.New(s, roc.Options{}))) }
		},
	}
}

// onCurves is a job on n curves of 200 scores each.
func onCurves(name, about, cell string, use func(b *B, curves []*roc.Curve), peers ...Peer) job {
	return job{
		name: name, about: about, sizes: []int{5, 200}, cell: cell, peers: peers,
		setup: `var curves []*Curve
			for i := range n { curves = append(curves, roc(simulate(Binormal{A: 1, B: 1}, 200, i).Scores("x1"))) }`,
		prepare: func(b *B, n int) func() {
			curves := make([]*roc.Curve, n)
			for i := range curves {
				curves[i] = must(roc.New(shiftedScores(seed.New(i, "bench"), 200, 1), roc.Options{}))
			}
			return func() { use(b, curves) }
		},
	}
}

func curveWorkloads() []Workload {
	summary := onCurves("roc/summary", "a journal's table of %d curves", "summary(curves).Len()", nil, R("roc.R", "table"))
	summary.prepare = nil // the table is made for cells alone
	return sized(
		onCurve("roc/partial", "a partial area of %d scores", "roc(s).Partial(0, 0.1)",
			func(_ *B, c *roc.Curve) { must(c.Partial(0, 0.1)) }, Python("roc.py", "partial"), R("roc.R", "partial")),
		onCurve("roc/cutoff", "a threshold and its operating point, of %d scores", "c := roc(s)\nc.At(c.Cutoff(Cutoff{Specificity: 0.9})).PPV",
			func(_ *B, c *roc.Curve) { must(c.At(must(c.Cutoff(roc.Cutoff{Specificity: 0.9})))) }, R("roc.R", "cutoff")),
		onCurve("roc/proper", "a proper fit of %d continuous scores", "roc(s).Proper().Da",
			func(b *B, c *roc.Curve) { must(c.Proper(b.Ctx)) }),
		onCurves("roc/average", "fit and average %d curves of 200 scores", "average(curves...).AUC",
			func(b *B, curves []*roc.Curve) { must(roc.Average(b.Ctx, curves...)) }),
		onCurves("roc/average-tpf", "the vertical mean of %d curves of 200 scores", "averageTPF(curves...).AUC",
			func(_ *B, curves []*roc.Curve) { must(roc.AverageTPF(curves...)) }, Python("roc.py", "average")),
		summary,
		job{
			name: "roc/fit", about: "a binormal fit of %d continuous scores", sizes: []int{200, 100_000},
			prepare: func(b *B, n int) func() {
				s := shiftedScores(seed.New(1, "bench"), n, 1)
				fit := func() { must(must(roc.New(s, roc.Options{})).Binormal(b.Ctx)) }
				b.Report("times slices.Sort", b.run.best(fit)/b.run.best(func() { slices.Sort(slices.Clone(s.Value)) }))
				return fit
			},
			setup: drawnScores, cell: "roc(s).Binormal().A",
		}, job{
			name: "roc/ratings", about: "a binormal fit of %d ratings in 5 categories", sizes: []int{200, 100_000},
			prepare: func(b *B, n int) func() {
				s := shiftedScores(seed.New(1, "bench"), n, 1)
				for i, x := range s.Value {
					s.Value[i] = min(max(math.Floor(x), -2), 2)
				}
				return func() { must(must(roc.New(s, roc.Options{})).Binormal(b.Ctx)) }
			},
			setup: drawnScores + "for i, x := range s.Value { s.Value[i] = min(max(math.Floor(x), -2), 2) }", cell: "roc(s).Binormal().A",
			peers: []Peer{R("roc.R", "ratings")},
		}, job{
			name: "roc/points", about: "a binormal fit of 3 operating points", peers: []Peer{R("roc.R", "points")},
			prepare: func(b *B, _ int) func() {
				return func() {
					b.Report("a", must(roc.FitPoints(b.Ctx, []float64{0.05, 0.2, 0.5}, []float64{0.5, 0.75, 0.9}, 200, 100)).A)
				}
			},
			cell: "fitPoints([]float64{0.05, 0.2, 0.5}, []float64{0.5, 0.75, 0.9}, 200, 100).A",
		}, job{
			name: "roc/exact", about: "an exact binormal curve", peers: []Peer{Python("roc.py", "exact")},
			prepare: func(*B, int) func() { return func() { must(roc.BinormalCurve(1.5, 0.7)) } },
			cell:    "binormalCurve(1.5, 0.7).AUC",
		}, job{
			name: "roc/threshold", about: "a threshold from utilities",
			prepare: func(*B, int) func() {
				return func() { must(calibration.Threshold(calibration.Utilities{FalseNegative: -50, FalsePositive: -1})) }
			},
			cell: "threshold(Utilities{FalseNegative: -50, FalsePositive: -1})",
		})
}

func designWorkloads() []Workload {
	two := power.Design{AUC: 0.85, Second: 0.8, Correlation: 0.5, Cases: 400}
	one := power.Design{AUC: 0.8, Ratio: 2, Power: 0.9}
	three := simulate.Gaussians{Mean: []float64{0, -1, 1.5}, SD: []float64{1, 0.5, 2.5}}
	return sized(job{
		name: "roc/power", about: "the power to tell two curves apart", peers: []Peer{R("roc.R", "power")},
		prepare: func(*B, int) func() { return func() { must(power.Of(two)) } },
		cell:    "power(Design{AUC: 0.85, Second: 0.8, Correlation: 0.5, Cases: 400}).Power",
	}, job{
		name: "roc/sample-size", about: "the cases that one curve needs", peers: []Peer{R("roc.R", "size")},
		prepare: func(*B, int) func() { return func() { must(power.SampleSize(one)) } },
		cell:    "sampleSize(Design{AUC: 0.8, Ratio: 2, Power: 0.9}).Cases",
	}, job{
		name: "roc/mrmc", about: "10 readers, 2 treatments and %d cases, with the jackknife", sizes: []int{100, 4000},
		prepare: func(b *B, n int) func() {
			d := drawRatings(b, n)
			return func() { must(mrmc.Analyse(b.Ctx, d, mrmc.Readers{})) }
		},
		setup: "d := " + ratingsCall, cell: "mrmc(d).P", peers: []Peer{Python("roc.py", "readers")},
	}, job{
		name: "roc/volume", about: "the volume and 3 areas of %d posteriors (scikit-learn: the areas alone)", sizes: []int{300, 3000},
		prepare: func(b *B, n int) func() {
			s := must(must(simulate.Ideal(three)).Score(b.Ctx, must(simulate.Sample(b.Ctx, three, n, 1))))
			return func() { must(roc.Volume(b.Ctx, s, roc.Options{})) }
		},
		setup: "three := " + inCell(three) + "\ns := ideal(three).Score(simulate(three, n, 1))", cell: "volume(s).Volume",
		peers: []Peer{Python("roc.py", "pairs")},
	}, job{
		name: "roc/cross-validate", about: "10 folds of a linear discriminant, %d rows of 10 features", sizes: []int{200, 100_000},
		prepare: func(b *B, n int) func() {
			d := drawRows(b, n)
			return func() { must(validate.CrossValidate(b.Ctx, d, discriminant, validate.CV{})) }
		},
		setup: tenFeatures, cell: "crossValidate(d, func(d *Dataset) Classifier { return trainLDA(d) }).Len()",
		peers: []Peer{Python("roc.py", "folds")},
	})
}

func init() { register(curveWorkloads, designWorkloads) }
