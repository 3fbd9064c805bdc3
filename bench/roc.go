package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/engine/validate"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func rocWorkloads() []Workload {
	million := usual(1_000_000, func(n int) Workload { return areaWorkload("roc/million", n) })
	bootstrap := usual(10_000, func(n int) Workload { return bootstrapWorkload("roc/bootstrap", n) })
	million.Targets, bootstrap.Target = map[string]float64{"scikit-learn": 4}, 50
	return append([]Workload{
		million, areaWorkload("roc/small", 200), bootstrap, bootstrapWorkload("roc/bootstrap-small", 200),
		compareWorkload("roc/compare-small", 200), usual(200_000, func(n int) Workload { return compareWorkload("roc/compare", n) }),
		permutationWorkload("roc/permutation-small", 400), usual(4000, func(n int) Workload { return permutationWorkload("roc/permutation", n) }),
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

func permutationWorkload(name string, n int) Workload {
	return Workload{
		Name: name, About: fmt.Sprintf("50 permutations of a 10-fold linear discriminant, %d cases and 10 features", n),
		Go: func(b *B) {
			d := must(simulate.Sample(b.Ctx, simulate.Binormal{D: 10, A: 0.3, B: 1}, n, 1))
			b.Time(func() {
				b.Report("p", must(validate.PermutationTest(b.Ctx, d, discriminant, validate.Permutation{Count: 50})).P)
			})
		},
		Setup: fmt.Sprintf(`d := simulate(Binormal{D: 10, A: 0.3, B: 1}, %d, 1)`, n),
		Cell:  `permutationTest(d, func(d *Dataset) Classifier { return trainLDA(d) }, Permutation{Count: 50}).P`,
		Peers: []Peer{Python("roc.py", "permutation", fmt.Sprint("n=", n), "features=10", "count=50")},
	}
}

func init() { register(rocWorkloads) }
