package wild

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// A column draws a value for a row of a class.
type column func(random *rand.Rand, class float64) float64

var columns = map[string]column{
	"normal":      func(r *rand.Rand, class float64) float64 { return r.NormFloat64() + class },
	"exponential": func(r *rand.Rand, class float64) float64 { return r.ExpFloat64() * (1 + class) },
	"log-normal":  func(r *rand.Rand, class float64) float64 { return math.Exp(r.NormFloat64() + class) },
	"count":       func(r *rand.Rand, _ float64) float64 { return math.Floor(r.ExpFloat64()) },
	"indicator":   func(r *rand.Rand, class float64) float64 { return math.Floor(r.Float64() + 0.2 + class/5) },
}

func (c column) draw(random *rand.Rand, rows int) (values []float64, truth []int) {
	for i := range rows {
		values = append(values, c(random, float64(i%2)))
		truth = append(truth, i%2)
	}
	return values, truth
}

func find(values []float64, truth []int) []int {
	mean, _ := data.MeanAndSD(values)
	return Rows(values, mean, truth)
}

func TestCleanColumnsAreLeftAlone(t *testing.T) {
	const runs = 400
	for name, c := range columns {
		random, flagged := seed.New(1, name), 0
		for run := range runs {
			flagged += count(find(c.draw(random, 30+run)) != nil)
		}
		most := map[string]int{"log-normal": runs / 40, "exponential": runs / 100, "count": runs / 100}
		if flagged > most[name] {
			t.Errorf("%d of %d %s columns had a wild value", flagged, runs, name)
		}
	}
}

func TestWildValuesAreFound(t *testing.T) {
	for name, c := range columns {
		for _, planted := range [][]float64{
			{999}, {-999}, {1e300}, {-1e300, 1e300}, {999, 999, 9999}, {math.NaN(), 999},
		} {
			values, truth := c.draw(seed.New(2, name), 200)
			var want []int
			for i, x := range planted {
				values[i] = x
				if !math.IsNaN(x) {
					want = append(want, i)
				}
			}
			if got := find(values, truth); !slices.Equal(got, want) {
				t.Errorf("%s with %v: got the rows %v", name, planted, got)
			}
		}
	}
}

func TestARareClassThatLiesFarOutIsNotWild(t *testing.T) {
	values, _ := columns["normal"].draw(seed.New(3, "rare"), 200)
	truth := make([]int, len(values))
	for i := range 4 {
		values[i], truth[i] = 500+100*float64(i), 1
	}
	if got := find(values, truth); got != nil {
		t.Errorf("got the rows %v", got)
	}
}
