package roc

import (
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

func BenchmarkCurveOfAMillion(b *testing.B) {
	s := binormalScores(seed.New(1, "bench"), 500_000, 1, 1)
	for b.Loop() {
		must(New(s, Options{}))
	}
}

func BenchmarkBootstrap(b *testing.B) {
	c := must(New(binormalScores(seed.New(1, "bench"), 5000, 1, 1), Options{}))
	for b.Loop() {
		must(c.Bootstrap(b.Context(), 2000, 1))
	}
}

func BenchmarkFit(b *testing.B) {
	s := binormalScores(seed.New(1, "bench"), 50_000, 1, 0.7)
	c := must(New(s, Options{}))
	for name, job := range map[string]func(){
		"sort":     func() { slices.Sort(slices.Clone(s.Value)) },
		"binormal": func() { must(c.Binormal(b.Context())) },
		"proper":   func() { must(c.Proper(b.Context())) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				job()
			}
		})
	}
}

func BenchmarkBareArea(b *testing.B) {
	s := binormalScores(seed.New(1, "bench"), 200, 1, 1)
	var ranker Ranker
	for b.Loop() {
		ranker.AUC(s.Value, s.Truth)
	}
}
