package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func rocWorkloads() []Workload {
	million, bootstrap := areaWorkload("roc/million", 1_000_000), bootstrapWorkload("roc/bootstrap", 10_000)
	million.Targets, bootstrap.Target = map[string]float64{"scikit-learn": 4}, 50
	return append([]Workload{
		million, areaWorkload("roc/small", 200), bootstrap, bootstrapWorkload("roc/bootstrap-small", 200),
		compareWorkload("roc/compare", 200_000), curveFitWorkload(), readersWorkload(), permutationWorkload(),
	}, rocStudies()...)
}

// shiftedScores draws n scores of unit variance, half of them positive and higher by shift.
func shiftedScores(random *rand.Rand, n int, shift float64) data.Scores {
	s := data.Scores{Source: "drawn"}
	for i := range n {
		s.Value, s.Truth, s.Row = append(s.Value, random.NormFloat64()+shift*float64(2*i/n)), append(s.Truth, 2*i/n), append(s.Row, i)
	}
	return s
}

func scoresCell(n int) string {
	return fmt.Sprintf(`s := simulate(Binormal{D: 1, A: 1, B: 1}, %d, 1).Scores("x1")`, n)
}

func areaWorkload(name string, n int) Workload {
	return Workload{
		Name: name, About: fmt.Sprintf("curve, area and interval of %d scores (scikit-learn: the bare area)", n),
		Go: func(b *B) {
			s := shiftedScores(seed.New(1, "bench"), n, 1)
			b.Time(func() { b.Report("auc", must(roc.New(s, roc.Options{})).AUC) })
		},
		Setup: scoresCell(n), Cell: `roc(s).Low`,
		Peers: []Peer{Python("roc.py", "auc", fmt.Sprint("n=", n)), R("roc.R", "delong", fmt.Sprint("n=", n))},
	}
}

func bootstrapWorkload(name string, n int) Workload {
	return Workload{
		Name: name, About: fmt.Sprintf("2,000 bootstraps of %d scores, with a band (pROC: the area alone)", n),
		Go: func(b *B) {
			s := shiftedScores(seed.New(1, "bench"), n, 1)
			b.Time(func() {
				c := must(must(roc.New(s, roc.Options{})).Bootstrap(b.Ctx, 2000, 1))
				b.Report("width", c.High-c.Low)
			})
		},
		Setup: scoresCell(n), Cell: `roc(s).Bootstrap(2000, 1).Low`,
		Peers: []Peer{R("roc.R", "bootstrap", fmt.Sprint("n=", n))},
	}
}

func compareWorkload(name string, n int) Workload {
	return Workload{
		Name: name, About: fmt.Sprintf("two curves of %d scores and their paired test", n),
		Go: func(b *B) {
			random := seed.New(1, "bench")
			first, second := shiftedScores(random, n, 1), shiftedScores(random, n, 1)
			b.Time(func() {
				must(roc.Compare(b.Ctx, must(roc.New(first, roc.Options{})), must(roc.New(second, roc.Options{})), roc.Comparison{}))
			})
		},
		Setup: fmt.Sprintf(`d := simulate(Binormal{D: 2, A: 1, B: 1}, %d, 1)`, n),
		Cell:  `compare(roc(d.Scores("x1")), roc(d.Scores("x2"))).P`,
		Peers: []Peer{R("roc.R", "paired", fmt.Sprint("n=", n))},
	}
}

func curveFitWorkload() Workload {
	const n = 100_000
	return Workload{
		Name: "roc/fit", About: "curve and binormal fit of 100,000 continuous scores",
		Go: func(b *B) {
			s := shiftedScores(seed.New(1, "bench"), n, 1)
			b.Time(func() { slices.Sort(slices.Clone(s.Value)) })
			sorting := b.seconds
			b.Time(func() { must(must(roc.New(s, roc.Options{})).Binormal(b.Ctx)) })
			b.Report("times slices.Sort", b.seconds/sorting)
		},
		Setup: scoresCell(n), Cell: `roc(s).Binormal().A`,
	}
}

func readersWorkload() Workload {
	return Workload{
		Name: "roc/mrmc", About: "20 readers, 2 treatments and 2,000 cases, with the jackknife",
		Go: func(b *B) {
			d := must(mrmc.Simulate(b.Ctx, mrmc.RoeMetz{Readers: 20, Negatives: 1000, Positives: 1000}, 1))
			b.Time(func() { must(mrmc.Analyse(b.Ctx, d, mrmc.Readers{})) })
		},
		Setup: `d := simulateReaders(RoeMetz{Readers: 20, Negatives: 1000, Positives: 1000}, 1)`, Cell: `mrmc(d).P`,
	}
}

func permutationWorkload() Workload {
	return Workload{
		Name: "roc/permutation", About: "50 permutations of a 10-fold linear discriminant, 400 cases and 10 features",
		Go: func(b *B) {
			d := must(simulate.Sample(b.Ctx, simulate.Binormal{D: 10, A: 0.3, B: 1}, 400, 1))
			b.Time(func() {
				b.Report("p", must(validate.PermutationTest(b.Ctx, d, discriminant, validate.Permutation{Count: 50})).P)
			})
		},
		Setup: `d := simulate(Binormal{D: 10, A: 0.3, B: 1}, 400, 1)`,
		Cell:  `permutationTest(d, func(d *Dataset) Classifier { return trainLDA(d) }, Permutation{Count: 50}).P`,
		Peers: []Peer{Python("roc.py", "permutation", "n=400", "features=10", "count=50")},
	}
}
