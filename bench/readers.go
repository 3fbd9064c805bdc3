package main

import (
	"github.com/cadxlab/cadxlab/engine/mrmc"
)

func init() { register(readerJobs) }

func readerJobs() []Workload {
	return sized(job{
		name:  "readers/split-plot",
		about: "4 groups of 5 readers, 2 treatments, %d cases, a tenth unread",
		sizes: []int{400, 4000},
		prepare: func(b *B, n int) func() {
			d := must(mrmc.Simulate(b.Ctx, splitPlot(readersOf(20, n/2, n/2), 4, 0.1), 1))
			return func() { must(mrmc.Analyse(b.Ctx, d, mrmc.Readers{})) }
		},
		setup: `design := RoeMetz{Readers: 20, Groups: 4, Missing: 0.1, Negatives: n / 2, Positives: n / 2}
			d := simulateReaders(design, 1)`,
		cell:  "mrmc(d)",
		peers: []Peer{Python("readers.py", "ustatistics", "readers=20", "groups=4")},
	})
}
