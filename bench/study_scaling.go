package main

import (
	"fmt"
	"math"
)

// scaling times by the wall clock, so it needs a quiet machine with two cores.
func scaling(b *B) {
	study, best := sampleSizeSetup+"\n"+fmt.Sprintf(sampleSizeCell, 40), [2]float64{math.Inf(1), math.Inf(1)}
	for i := range 6 {
		seconds, _ := runOnce(b, Workload{Cell: study}, fmt.Sprint("GOMAXPROCS=", 1+i%2))
		best[i%2] = min(best[i%2], seconds)
	}
	b.Printf("600 fits take %s on one core and %s on two: %.2f times as fast (target 1.8).\n", duration(best[0]), duration(best[1]), best[0]/best[1])

	b.Printf("| a million empty trials, one core | time | peak memory |\n|---|---|---|")
	for _, c := range [][2]string{
		{"without a journal", emptyCell(1e6, "")},
		{"recorded", emptyCell(1e6, "trials")},
		{"resumed", emptyCell(1e6, "trials")},
		{"read by loadJournal", `results := loadJournal("trials")`},
	} {
		seconds, megabytes := runOnce(b, Workload{Cell: c[1]})
		b.Printf("| %s | %s | %.0f MB |", c[0], duration(seconds), megabytes)
	}
}
