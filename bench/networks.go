package main

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/bann"
	"github.com/cadxlab/cadxlab/engine/calibration"
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func init() { register(networkJobs, networkStudies) }

func networkJobs() []Workload {
	model := paperModel(5)
	return sized(job{
		name:  "bann/default",
		about: "a Bayesian network of %d rows and 5 features",
		sizes: []int{160, 2000},
		prepare: func(b *B, n int) func() {
			d := must(simulate.Sample(b.Ctx, model, n, 1))
			train := func() *bann.Network { return must(bann.Train(b.Ctx, d, bann.Options{})) }
			b.Report("error", idealError(b, train(), model, 1))
			return func() { train() }
		},
		setup: "train := simulate(" + inCell(model) + ", n, 1)",
		cell:  "net := trainBANN(train)",
		files: func(b *B, n int) { writeLabelled(b, "train.csv", must(simulate.Sample(b.Ctx, model, n, 1))) },
		peers: []Peer{Python("bann.py", "networks")},
	})
}

// paperModel has a signal-to-noise ratio of 1.26 at any number of features.
func paperModel(features int) simulate.Binormal {
	return simulate.Binormal{D: features, A: 1 / math.Sqrt(float64(features)), B: 0.5}
}

// idealError is the mean squared error against the ideal observer, on new rows.
func idealError(b *B, c data.Classifier, model simulate.Model, seed int) float64 {
	test := must(simulate.Sample(b.Ctx, model, 4000, seed))
	return must(calibration.MSE(must(c.Score(b.Ctx, test)), must(must(simulate.Ideal(model)).Score(b.Ctx, test))))
}
