package main

import (
	"fmt"

	"github.com/cadxlab/cadxlab/engine/mrmc"
)

func init() { register(readerWorkloads) }

func readerWorkloads() []Workload {
	incomplete := func(name, about string, readers, groups int, sizes ...int) job {
		const call = "d := simulateReaders(RoeMetz{Readers: %d, Groups: %d, Missing: 0.1, " +
			"Negatives: n / 2, Positives: n / 2}, 1)"
		return job{
			name: name, about: about, sizes: sizes, setup: fmt.Sprintf(call, readers, groups), cell: "mrmc(d).P",
			peers: []Peer{
				Python("readers.py", "ustatistics", fmt.Sprint("readers=", readers), fmt.Sprint("groups=", groups)),
			},
			prepare: func(b *B, n int) func() {
				d := must(mrmc.Simulate(b.Ctx, splitPlot(readersOf(readers, n/2, n/2), groups, 0.1), 1))
				return func() { must(mrmc.Analyse(b.Ctx, d, mrmc.Readers{})) }
			},
		}
	}
	return sized(
		incomplete("readers/split-plot", "4 groups of 5 readers, 2 treatments and %d cases", 20, 4, 400, 4000),
		incomplete("readers/missing", "50 readers, 2 treatments and %d cases, with a tenth unread", 50, 1, 200, 5000),
	)
}
