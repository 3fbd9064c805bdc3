package main

import (
	"fmt"

	"github.com/cadxlab/cadxlab/engine/frame"
	"github.com/cadxlab/cadxlab/internal/seed"
)

func studyWorkloads() []Workload {
	return []Workload{summaryWorkload("study/summary", 1_000_000)}
}

func summaryWorkload(name string, rows int) Workload {
	return Workload{
		Name: name, About: fmt.Sprintf("mean, error and quartiles of %d rows in 100 groups", rows),
		Go: func(b *B) {
			group, value, random := make([]int, rows), make([]float64, rows), seed.New(1, "bench")
			for i := range group {
				group[i], value[i] = i*100/rows, random.NormFloat64()
			}
			table := must(frame.New(frame.Ints("group", group), frame.Numbers("value", value)))
			b.Time(func() { must(must(table.GroupBy("group")).Summary("value")) })
		},
		Peers: []Peer{Python("study.py", "summary", fmt.Sprint("rows=", rows))},
	}
}
