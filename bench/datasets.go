package main

import (
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/engine/table"
)

func datasetWorkloads() []Workload {
	peer := func(name string) []Peer { return []Peer{Python("datasets.py", name)} }
	rows, ratings := []int{1000, 500_000}, []int{100, 20_000}
	return sized(job{
		name: "data/example", about: "the bundled WDBC table", peers: peer("example"),
		prepare: func(b *B, _ int) func() { return func() { must(table.Example(b.Ctx, "wdbc")) } },
		cell:    `example("wdbc").Len()`,
	}, job{
		name: "data/dataset", about: "a dataset from %d rows of 10 features", sizes: rows, peers: peer("dataset"),
		prepare: func(b *B, n int) func() {
			d := drawRows(b, n)
			rows, labels := d.Rows(), d.Truth()
			return func() { must(data.FromRows(rows, labels)) }
		},
		setup: tenFeatures + "rows, labels := d.Rows(), d.Truth()", cell: "dataset(rows, labels).Len()",
	}, job{
		name: "data/scores", about: "scores from %d values and labels", sizes: rows, peers: peer("scores"),
		prepare: func(b *B, n int) func() {
			d := drawRows(b, n)
			values, labels := must(d.Column("x1")), d.Truth()
			return func() { must(data.NewScores(values, labels)) }
		},
		setup: tenFeatures + `values, labels := d.Column("x1"), d.Truth()`, cell: "scores(values, labels).Len()",
	}, job{
		name: "data/split", about: "a stratified split of %d rows", sizes: rows, peers: peer("split"),
		prepare: func(b *B, n int) func() {
			d := drawRows(b, n)
			return func() {
				_, _, err := d.Split(0.5, 7)
				check(err)
			}
		},
		setup: tenFeatures, cell: "fit, held := d.Split(0.5, 7)",
	}, job{
		name: "data/where", about: "2 of 10 readers' ratings of %d cases", sizes: ratings, peers: peer("where"),
		prepare: func(b *B, n int) func() {
			d := drawRatings(b, n)
			return func() { must(d.Where("reader", "2", "7")) }
		},
		setup: "d := " + ratingsCall, cell: `d.Where("reader", "2", "7").Len()`,
	}, job{
		name: "data/by-case", about: "the highest of 20 scores for each of %d cases", sizes: ratings, peers: peer("by_case"),
		prepare: func(b *B, n int) func() {
			s := must(drawRatings(b, n).Scores("rating"))
			return func() { must(s.ByCase("max")) }
		},
		setup: "s := " + ratingsCall + `.Scores("rating")`, cell: `s.ByCase("max").Len()`,
	}, job{
		name: "numbers/linspace", about: "%d evenly spaced numbers", sizes: []int{1000, 1_000_000}, peers: peer("linspace"),
		cell: "len(linspace(0, 1, n))",
	},
		statistic("mean", "mean(x)", func(f *frame.Frame) (float64, error) { return f.Mean("x") }),
		statistic("sd", "sd(x)", func(f *frame.Frame) (float64, error) { return f.SD("x") }),
		statistic("quantile", "quantile(x, 0.9)", func(f *frame.Frame) (float64, error) { return f.Quantile("x", 0.9) }),
	)
}

func statistic(name, cell string, of func(*frame.Frame) (float64, error)) job {
	return job{
		name: "numbers/" + name, about: "of %d values", sizes: []int{1000, 1_000_000},
		prepare: func(b *B, n int) func() {
			f := must(frame.New(frame.Numbers("x", must(drawRows(b, n).Column("x1")))))
			return func() { must(of(f)) }
		},
		setup: `x := simulate(Binormal{}, n, 1).Column("x1")`, cell: cell,
		peers: []Peer{Python("datasets.py", "statistic", "name="+name)},
	}
}

func init() { register(datasetWorkloads) }
