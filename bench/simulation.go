package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// longStudy is a workload that runs only when it is named, and prints its own table.
func longStudy(name, about string, run func(*B)) Workload {
	return Workload{Name: name, About: about, Long: true, Go: run}
}

func (b *B) tableHead(cells ...string) {
	b.tableRow(cells...)
	b.Printf("%s|", strings.Repeat("|---", len(cells)))
}

func (b *B) tableRow(cells ...string) { b.Printf("| %s |", strings.Join(cells, " | ")) }

// An outcome is whether something held in one run.
type outcome struct {
	name string
	held bool
}

func covers(name string, low, truth, high float64) outcome {
	return outcome{name, low <= truth && truth <= high}
}

func rejects(name string, p float64) outcome { return outcome{name, p < 0.05} }

// printRates prints a row per design, with the percentage of runs in which each outcome held.
func printRates[Design any](b *B, runs int, designs []Design, trial func(Design, *rand.Rand) []outcome) {
	for k, design := range designs {
		var last []outcome
		held := map[string]int{}
		for run := range runs {
			last = trial(design, seed.New(run, fmt.Sprint(design)))
			for _, o := range last {
				if o.held {
					held[o.name]++
				}
			}
		}
		head, row := []string{fmt.Sprintf("design, %d runs each", runs)}, []string{fmt.Sprint(design)}
		for _, o := range last {
			head = append(head, o.name)
			row = append(row, fmt.Sprintf("%.1f", 100*float64(held[o.name])/float64(runs)))
		}
		if k == 0 {
			b.tableHead(head...)
		}
		b.tableRow(row...)
	}
}
