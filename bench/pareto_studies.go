package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func paretoStudies() []Workload {
	return []Workload{
		areasStudy(),
		longStudy("pareto/held-out", "both methods on new rows, and the linear front beside the exhaustive one",
			func(b *B) {
				heldOutFronts(b)
				linearFrontGaps(b)
			}),
	}
}

func areasStudy() Workload {
	const seeds = 10
	return Workload{
		Name: "pareto/areas", About: "the network's training area on 10 sets of rows", Long: true, Units: seeds,
		Files: func(b *B) {
			for seed := 1; seed <= seeds; seed++ {
				writeLabelled(b, fmt.Sprintf("train%d.csv", seed), drawXOR(b, 200, seed))
			}
		},
		Go: func(b *B) {
			areas := make([]float64, seeds)
			b.Time(func() {
				for i := range areas {
					d := drawXOR(b, 200, i+1)
					areas[i] = must(npga.Train(b.Ctx, d, npga.Network{}, npga.Options{Seed: i + 1})).Area
				}
			})
			for i, area := range areas {
				b.Report(fmt.Sprint("seed", i+1), area)
			}
			b.Report("mean", stat.Mean(areas, nil))
		},
		Peers: []Peer{Pymoo("pareto.py", "areas", fmt.Sprint("seeds=", seeds))},
	}
}

const frontRuns = 100

func heldOutFronts(b *B) {
	features := simulate.Features{Total: 10, Good: 4, AzGood: 0.7, AzRest: 0.6}
	b.tableHead("family", "data", "training, paper", "training, default", "test, paper", "test, default",
		"test gain ± SE")
	for _, c := range []struct {
		family npga.Family
		model  simulate.Model
		about  string
	}{
		{npga.Network{}, simulate.XOR{}, "XOR"},
		{npga.Network{}, simulate.Binormal{D: 3, A: 0.6, B: 0.5}, "3 binormal features"},
		{npga.Linear{}, simulate.XOR{}, "XOR"},
		{npga.Linear{}, features, "10 features"},
		{npga.Rules{}, simulate.XOR{}, "XOR"},
		{npga.Rules{}, features, "10 features"},
	} {
		var train, test [2][]float64
		var gains []float64
		for seed := range frontRuns {
			d := must(simulate.Sample(b.Ctx, c.model, 200, seed))
			unseen := must(simulate.Sample(b.Ctx, c.model, 4000, seed))
			for i, method := range []string{"paper", ""} {
				f := must(npga.Train(b.Ctx, d, c.family, npga.Options{Method: method, Seed: seed}))
				train[i] = append(train[i], f.Area)
				test[i] = append(test[i], must(f.Test(b.Ctx, unseen)).Area)
			}
			gains = append(gains, test[1][seed]-test[0][seed])
		}
		b.Printf("| %T | %s | %.4f | %.4f | %.4f | %.4f | %+.4f ± %.4f |", c.family, c.about,
			stat.Mean(train[0], nil), stat.Mean(train[1], nil), stat.Mean(test[0], nil), stat.Mean(test[1], nil),
			stat.Mean(gains, nil), stat.StdDev(gains, nil)/math.Sqrt(frontRuns))
	}
}

func linearFrontGaps(b *B) {
	for _, method := range []string{"paper", "archive"} {
		gaps := make([]float64, frontRuns)
		for seed := range gaps {
			d := drawXOR(b, 200, seed)
			front := must(npga.Train(b.Ctx, d, npga.Linear{}, npga.Options{Method: method, Seed: seed}))
			gaps[seed] = must(npga.LinearRegion(b.Ctx, d)).Area - front.Area
		}
		b.Printf("\nMethod %q: the linear front is %.4f below the exhaustive one on average, and %.4f at worst.",
			method, stat.Mean(gaps, nil), slices.Max(gaps))
	}
}
