package main

import (
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/npga"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func init() { register(paretoJobs, paretoStudies) }

func paretoJobs() []Workload {
	const setup = "train := simulate(XOR{}, 200, 1)\n"
	files := func(b *B, _ int) { writeLabelled(b, "train.csv", drawXOR(b, 200, 1)) }
	return sized(job{
		name:  "pareto/network",
		about: "a front of 2-2-1 networks on 200 rows, %d members for 100 generations",
		sizes: []int{100, 1000},
		files: files,
		prepare: func(b *B, n int) func() {
			d, options := drawXOR(b, 200, 1), npga.Options{Population: n, Generations: 100}
			return func() { b.Report("area", must(npga.Train(b.Ctx, d, npga.Network{}, options)).Area) }
		},
		setup: setup,
		cell:  "npga(train, Network{}, NPGA{Population: n, Generations: 100}).Area",
		peers: []Peer{Pymoo("pareto.py", "front", "family=network", "generations=100")},
	}, job{
		name:  "pareto/custom",
		about: "a front of a family written in a cell, 200 rows, 60 members for 40 generations",
		files: files,
		setup: setup + "call := func(w, x []float64) bool { return (x[0]-w[0])*(x[1]-w[1]) < w[2] }",
		cell:  "npga(train, Custom{Low: []float64{-3, -3, -3}, High: []float64{3, 3, 3}, Call: call}).Area",
		peers: []Peer{Pymoo("pareto.py", "front", "family=custom", "n=60", "generations=40")},
	})
}

func drawXOR(b *B, rows, seed int) *data.Dataset {
	return must(simulate.Sample(b.Ctx, simulate.XOR{}, rows, seed))
}
