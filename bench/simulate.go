package main

import (
	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/mrmc"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

// tenFeatures is a setup cell that gives what drawRows does.
const tenFeatures = "model := Binormal{D: 10, A: 0.3, B: 0.5}\nd := simulate(model, n, 1)\n"

func tenFeatureModel() simulate.Binormal { return simulate.Binormal{D: 10, A: 0.3, B: 0.5} }

func drawRows(b *B, n int) *data.Dataset {
	return must(simulate.Sample(b.Ctx, tenFeatureModel(), n, 1))
}

func simulationWorkloads() []Workload {
	peer := func(name string) []Peer { return []Peer{Python("simulate.py", name)} }
	return sized(job{
		name: "simulate/rows", about: "draw %d rows of 10 features", sizes: []int{1000, 500_000}, peers: peer("rows"),
		prepare: func(b *B, n int) func() { return func() { drawRows(b, n) } },
		cell:    "simulate(Binormal{D: 10, A: 0.3, B: 0.5}, n, 1).Len()",
	}, job{
		name: "simulate/ideal", about: "the ideal observer's scores of %d rows", sizes: []int{1000, 500_000}, peers: peer("ideal"),
		prepare: func(b *B, n int) func() {
			d := drawRows(b, n)
			return func() { must(must(simulate.Ideal(tenFeatureModel())).Score(b.Ctx, d)) }
		},
		setup: tenFeatures, cell: "ideal(model).Score(d).Len()",
	}, job{
		name: "simulate/mse", about: "the squared error of %d scores", sizes: []int{1000, 500_000}, peers: peer("mse"),
		prepare: func(b *B, n int) func() {
			d := drawRows(b, n)
			first, second := must(d.Scores("x1")), must(d.Scores("x2"))
			return func() { must(calibration.MSE(first, second)) }
		},
		setup: tenFeatures + `first, second := d.Scores("x1"), d.Scores("x2")`, cell: "mse(first, second)",
	}, job{
		name: "simulate/lattice", about: "a lattice of %d by 100 points", sizes: []int{60, 10_000}, peers: peer("lattice"),
		prepare: func(_ *B, n int) func() {
			x, y := floats.Span(make([]float64, n), 0, 1), floats.Span(make([]float64, 100), 0, 1)
			return func() { must(simulate.Lattice(x, y)) }
		},
		setup: "x, y := linspace(0, 1, n), linspace(0, 1, 100)", cell: "lattice(x, y).Len()",
	}, job{
		name: "simulate/readers", about: "10 readers' ratings of %d cases under 2 treatments", sizes: []int{100, 20_000}, peers: peer("readers"),
		prepare: func(b *B, n int) func() { return func() { drawRatings(b, n) } },
		cell:    ratingsCall + ".Len()",
	})
}

const ratingsCall = "simulateReaders(RoeMetz{Readers: 10, Negatives: n / 2, Positives: n / 2}, 1)"

func drawRatings(b *B, cases int) *data.Dataset {
	return must(mrmc.Simulate(b.Ctx, mrmc.RoeMetz{Readers: 10, Negatives: cases / 2, Positives: cases / 2}, 1))
}

func init() { register(simulationWorkloads) }
