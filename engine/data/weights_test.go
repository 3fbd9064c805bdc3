package data

import (
	"fmt"
	"math"
	"testing"

	"github.com/cadxlab/cadxlab/internal/seed"
)

// clustered has ten normal features, with the given correlation within a case.
func clustered(t *testing.T, cases int, correlation float64, size func(c int) int, class func(c, row int) int) Parts {
	t.Helper()
	random := seed.New(1, t.Name())
	p := Parts{Features: make([][]float64, 10)}
	for c := range cases {
		for j := range p.Features {
			shared := math.Sqrt(correlation) * random.NormFloat64()
			for row := range size(c) {
				x := shared + math.Sqrt(1-correlation)*random.NormFloat64() + float64(class(c, row))
				p.Features[j] = append(p.Features[j], x)
			}
		}
		for row := range size(c) {
			p.Truth = append(p.Truth, class(c, row))
			p.Case = append(p.Case, fmt.Sprint(c))
		}
	}
	return p
}

func weightsOf(t *testing.T, p Parts) []float64 {
	t.Helper()
	d, err := New(p)
	if err != nil {
		t.Fatal(err)
	}
	return d.RowWeights()
}

func TestRowWeightsAreTheReciprocalOfTheDesignEffect(t *testing.T) {
	for _, correlation := range []float64{0.2, 0.6, 1} {
		p := clustered(t, 600, correlation, func(c int) int { return 1 + c/3%5 }, func(c, _ int) int { return c % 3 })
		p.Features[0][7], p.Features[1][8] = 1e300, math.NaN()
		p.Impute = true
		clear(p.Features[2])
		sizes := map[string]float64{}
		for _, id := range p.Case {
			sizes[id]++
		}
		weights := weightsOf(t, p)
		for i, id := range p.Case {
			if want := 1 / (1 + (sizes[id]-1)*correlation); !(math.Abs(weights[i]/want-1) < 0.1) {
				t.Fatalf("correlation %v: a row among %v weighs %v, want %v", correlation, sizes[id], weights[i], want)
			}
		}
	}
}

func TestUnlikeRowsKeepTheirWeight(t *testing.T) {
	thirty := func(int) int { return 30 }
	alternate := func(c, _ int) int { return c % 2 }
	oneLesion := func(_, row int) int { return 1 - min(row, 1) }
	for name, p := range map[string]Parts{
		"independent rows":               clustered(t, 100, 0, thirty, alternate),
		"candidates that share an image": clustered(t, 100, 0.3, thirty, oneLesion),
		"one row per case":               clustered(t, 100, 1, func(int) int { return 1 }, alternate),
	} {
		if weights := weightsOf(t, p); weights != nil {
			t.Errorf("%s: the first weight is %v", name, weights[0])
		}
	}
}

func TestRowWeightsKeepTheClassShares(t *testing.T) {
	p := clustered(t, 40, 1, func(c int) int { return 1 + 3*(c%2) }, func(c, _ int) int { return c % 2 })
	var totals [2]float64
	for i, weight := range weightsOf(t, p) {
		totals[p.Truth[i]] += weight
	}
	// Each class has 20 independent rows.
	if math.Abs(totals[1]/totals[0]-4) > 1e-9 || math.Abs(1/totals[0]+1/totals[1]-2.0/20) > 1e-9 {
		t.Errorf("the classes weigh %v", totals)
	}
}
