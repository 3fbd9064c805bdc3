package main

import (
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/roc"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func init() { register(rocJobs) }

func rocJobs() []Workload {
	const setup = "d := simulate(Binormal{D: 2, A: 1, B: 1}, n, 1)"
	draw := func(b *B, n int) *data.Dataset {
		return must(simulate.Sample(b.Ctx, simulate.Binormal{D: 2, A: 1, B: 1}, n, 1))
	}
	curveOf := func(d *data.Dataset, feature string) *roc.Curve {
		return must(roc.New(must(d.Scores(feature)), roc.Options{}))
	}
	return sized(job{
		name:  "roc/compare",
		about: "two curves of %d scores, with intervals and DeLong's test",
		sizes: []int{200, 1_000_000},
		prepare: func(b *B, n int) func() {
			d := draw(b, n)
			return func() { must(roc.Compare(b.Ctx, curveOf(d, "x1"), curveOf(d, "x2"), roc.Comparison{})) }
		},
		setup: setup,
		cell:  `compare(roc(d.Scores("x1")), roc(d.Scores("x2")))`,
		peers: []Peer{R("roc.R", "paired")},
	})
}
