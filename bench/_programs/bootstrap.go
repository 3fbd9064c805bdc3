package main

import (
	"math/rand"
	"sort"
)

type scored struct {
	score    float64
	diseased bool
}

func area(cases []scored) float64 {
	sort.Slice(cases, func(i, j int) bool { return cases[i].score < cases[j].score })
	negatives, pairs := 0, 0
	for _, c := range cases {
		if c.diseased {
			pairs += negatives
		} else {
			negatives++
		}
	}
	return float64(pairs) / float64(negatives*(len(cases)-negatives))
}

// bootstrap returns the lower limit of an AUC from 200 resamples of 300 cases.
func bootstrap() float64 {
	rng := rand.New(rand.NewSource(1))
	var cases []scored
	for i := range 300 {
		cases = append(cases, scored{rng.NormFloat64() + float64(i%2), i%2 == 1})
	}
	var areas []float64
	for range 200 {
		sample := make([]scored, len(cases))
		for i := range sample {
			sample[i] = cases[rng.Intn(len(cases))]
		}
		areas = append(areas, area(sample))
	}
	sort.Float64s(areas)
	return areas[5]
}
