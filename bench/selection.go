package main

import (
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/selection"
	"github.com/cadxlab/cadxlab/engine/simulate"
)

func init() { register(selectionJobs, selectionStudies) }

func selectionModel() simulate.Features {
	return simulate.Features{Total: 71, Good: 9, AzGood: 0.68, AzRest: 0.6}
}

// selectionJobs include our nested estimate, so they make six searches to the peer's one.
func selectionJobs() []Workload {
	draw := func(b *B, n int) *data.Dataset { return must(simulate.Sample(b.Ctx, selectionModel(), n, 1)) }
	return sized(job{
		name:  "selection/forward",
		about: "forward selection of 9 of 71 features, %d rows, with a nested estimate (scikit-learn: none)",
		sizes: []int{200, 3000},
		files: func(b *B, n int) { writeLabelled(b, "train.csv", draw(b, n)) },
		prepare: func(b *B, n int) func() {
			d := draw(b, n)
			return func() { must(selection.Select(b.Ctx, d, selection.Options{Classifier: "lda", Count: 9})) }
		},
		setup: "train := simulate(" + inCell(selectionModel()) + ", n, 1)",
		cell:  `selectFeatures(train, Selection{Classifier: "lda", Count: 9})`,
		peers: []Peer{Python("selection.py", "forward", "count=9")},
	})
}
