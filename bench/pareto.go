package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/classify"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/engine/simulate"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

func paretoWorkloads() []Workload {
	network := usual(3000, func(n int) Workload {
		return frontWorkload("pareto/network", "2-2-1 network, 200 rows, 3,000 members for 100 generations", simulate.XOR{}, 200, npga.Network{}, n, 100, "network")
	})
	network.Target = 50
	return append(rivalWorkloads(), []Workload{
		network,
		frontWorkload("pareto/linear", "linear, 200 rows, 500 members for 100 generations", simulate.XOR{}, 200, npga.Linear{}, 500, 100, "linear"),
		frontWorkload("pareto/rules", "rules on 8 features, 20,000 rows, 300 members for 30 generations",
			simulate.Features{Total: 8, Good: 4, AzGood: 0.75, AzRest: 0.6}, 20000, npga.Rules{}, 300, 30, "rules"),
		{
			Name: "pareto/custom", About: "a family written in a cell, 200 rows, 60 members for 40 generations",
			Setup: `train := simulate(XOR{}, 200, 1)
call := func(w, x []float64) bool { return (x[0]-w[0])*(x[1]-w[1]) < w[2] }`,
			Cell:  `npga(train, Custom{Low: []float64{-3, -3, -3}, High: []float64{3, 3, 3}, Call: call}).Area`,
			Files: func(b *B) { writeLabelled(b, "train.csv", drawXOR(b, 200, 1)) },
			Peers: []Peer{Pymoo("pareto.py", "front", "family=custom", "population=60", "generations=40")},
		},
		{Name: "pareto/cores", About: "speed-up of the network on two cores", Threads: 2, Go: func(b *B) {
			d := drawXOR(b, 200, 1)
			timeOnTwoCores(b, func(b *B) { must(npga.Train(b.Ctx, d, npga.Network{}, npga.Options{})) })
		}},
		areasStudy(),
		{Name: "pareto/held-out", About: "both methods on new rows, and the linear front beside the exhaustive one", Long: true, Go: heldOutStudy},
	}...)
}

func drawXOR(b *B, rows, seed int) *data.Dataset {
	return must(simulate.Sample(b.Ctx, simulate.XOR{}, rows, seed))
}

// rivalWorkloads time what a front is held against.
func rivalWorkloads() []Workload {
	return sized(job{
		name: "pareto/region", about: "every straight line through %d rows", sizes: []int{100, 400},
		prepare: func(b *B, n int) func() {
			d := drawXOR(b, n, 1)
			return func() { must(npga.LinearRegion(b.Ctx, d)) }
		},
		setup: "train := simulate(XOR{}, n, 1)", cell: "linearRegion(train).Area",
	}, job{
		name: "pareto/restarts", about: "20 starts of a 2-2-1 network on %d rows", sizes: []int{200, 5000},
		prepare: func(b *B, n int) func() {
			d := drawXOR(b, n, 1)
			return func() { must(npga.RestartANN(b.Ctx, d, 20, classify.ANN{Hidden: 2})) }
		},
		setup: "train := simulate(XOR{}, n, 1)", cell: "restartANN(train, 20, ANN{Hidden: 2}).Trapped",
		files: func(b *B, n int) { writeLabelled(b, "train.csv", drawXOR(b, n, 1)) },
		peers: []Peer{Python("bann.py", "restarts"), R("bann.R", "restarts")},
	})
}

func frontWorkload(name, about string, model simulate.Model, rows int, family npga.Family, population, generations int, peer string) Workload {
	w := Workload{
		Name: name, About: about,
		Go: func(b *B) {
			d := must(simulate.Sample(b.Ctx, model, rows, 1))
			var f *npga.Front
			b.Time(func() {
				f = must(npga.Train(b.Ctx, d, family, npga.Options{Population: population, Generations: generations}))
			})
			b.Report("area", f.Area)
		},
		Setup: fmt.Sprintf("train := simulate(%s, %d, 1)", inCell(model), rows),
		Cell:  fmt.Sprintf("npga(train, %s, NPGA{Population: %d, Generations: %d}).Area", inCell(family), population, generations),
	}
	if peer != "" {
		w.Files = func(b *B) { writeLabelled(b, "train.csv", must(simulate.Sample(b.Ctx, model, rows, 1))) }
		w.Peers = []Peer{Pymoo("pareto.py", "front", "family="+peer, fmt.Sprint("population=", population), fmt.Sprint("generations=", generations))}
	}
	return w
}

// inCell spells a struct as a cell does, without its package.
func inCell(value any) string {
	_, literal, _ := strings.Cut(fmt.Sprintf("%#v", value), ".")
	return literal
}

// writeLabelled saves the features and then the truth, so that a peer has the same rows.
func writeLabelled(b *B, path string, d *data.Dataset) {
	var columns []frame.Column
	for _, name := range d.Names() {
		columns = append(columns, frame.Numbers(name, must(d.Column(name))))
	}
	check(frame.Save(b.Ctx, path, must(frame.New(append(columns, frame.Ints("truth", d.Truth()))...))))
}

// timeOnTwoCores times a job, and reports how much faster its best run is than on one worker.
func timeOnTwoCores(b *B, job func(b *B)) {
	wall := func(workers int) float64 {
		own, least := *b, math.Inf(1)
		own.Ctx = parallel.WithWorkers(b.Ctx, workers)
		for began := time.Now(); time.Since(began) < 3*budget; {
			start := time.Now()
			job(&own)
			least = min(least, time.Since(start).Seconds())
		}
		return least
	}
	b.Report("speed-up", wall(1)/wall(2))
	b.Time(func() { job(b) })
}

func areasStudy() Workload {
	const seeds = 10
	return Workload{
		Name: "pareto/areas", About: "the network's training area on 10 sets of rows", Long: true, Units: seeds, Target: 50,
		Files: func(b *B) {
			for seed := 1; seed <= seeds; seed++ {
				writeLabelled(b, fmt.Sprintf("train%d.csv", seed), drawXOR(b, 200, seed))
			}
		},
		Go: func(b *B) {
			areas := make([]float64, seeds)
			b.Time(func() {
				for i := range areas {
					areas[i] = must(npga.Train(b.Ctx, drawXOR(b, 200, i+1), npga.Network{}, npga.Options{Seed: i + 1})).Area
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

func heldOutStudy(b *B) {
	const runs = 100
	features := simulate.Features{Total: 10, Good: 4, AzGood: 0.7, AzRest: 0.6}
	b.Printf("| family | data | training, paper | training, default | test, paper | test, default | test gain ± SE |\n|---|---|---|---|---|---|---|")
	for _, c := range []struct {
		family npga.Family
		model  simulate.Model
		about  string
	}{
		{npga.Network{}, simulate.XOR{}, "XOR"}, {npga.Network{}, simulate.Binormal{D: 3, A: 0.6, B: 0.5}, "3 binormal features"},
		{npga.Linear{}, simulate.XOR{}, "XOR"}, {npga.Linear{}, features, "10 features"},
		{npga.Rules{}, simulate.XOR{}, "XOR"}, {npga.Rules{}, features, "10 features"},
	} {
		var train, test [2][]float64
		var gains []float64
		for seed := range runs {
			d, unseen := must(simulate.Sample(b.Ctx, c.model, 200, seed)), must(simulate.Sample(b.Ctx, c.model, 4000, seed))
			for i, method := range []string{"paper", ""} {
				f := must(npga.Train(b.Ctx, d, c.family, npga.Options{Method: method, Seed: seed}))
				train[i], test[i] = append(train[i], f.Area), append(test[i], must(f.Test(b.Ctx, unseen)).Area)
			}
			gains = append(gains, test[1][seed]-test[0][seed])
		}
		b.Printf("| %T | %s | %.4f | %.4f | %.4f | %.4f | %+.4f ± %.4f |", c.family, c.about, stat.Mean(train[0], nil), stat.Mean(train[1], nil),
			stat.Mean(test[0], nil), stat.Mean(test[1], nil), stat.Mean(gains, nil), stat.StdDev(gains, nil)/math.Sqrt(runs))
	}
	for _, method := range []string{"paper", "archive"} {
		gaps := make([]float64, runs)
		for seed := range gaps {
			d := drawXOR(b, 200, seed)
			gaps[seed] = must(npga.LinearRegion(b.Ctx, d)).Area - must(npga.Train(b.Ctx, d, npga.Linear{}, npga.Options{Method: method, Seed: seed})).Area
		}
		b.Printf("\nMethod %q: the linear front is %.4f below the exhaustive one on average, and %.4f at worst.", method, stat.Mean(gaps, nil), slices.Max(gaps))
	}
}

func init() { register(paretoWorkloads) }
