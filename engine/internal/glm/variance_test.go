package glm

import (
	"math"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/cadxlab/cadxlab/engine/internal/casewise"
)

// Half of the rows are positive, so with only an intercept a row's residual is ±1/2 and the information is rows/4.
func TestALargeCaseLowersTheSandwichsDegreesOfFreedom(t *testing.T) {
	var p Problem
	var ids []string
	var squares []float64 // of each case's influence
	const rows = 60
	add := func(outcome float64, size int) {
		for range size {
			p.Outcome = append(p.Outcome, outcome)
			ids = append(ids, strconv.Itoa(len(squares)))
		}
		squares = append(squares, math.Pow(float64(size)/2/(rows/4), 2))
	}
	add(1, 10)
	for range 20 {
		add(1, 1)
	}
	for range 30 {
		add(0, 1)
	}
	fit, err := Logistic(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	variance, freedom := fit.Sandwich(casewise.Group(ids, make([]int, rows))).Variance(fit.Term(0))

	// Satterthwaite's are twice the squared estimate over its variance, which the cases' terms show.
	const cases = 51
	sum := cases * stat.Mean(squares, nil)
	wantFreedom := 2 * sum * sum / (cases * stat.PopVariance(squares, nil))
	wantVariance := sum * cases / (cases - 1)
	if math.Abs(variance/wantVariance-1) > 1e-9 || math.Abs(freedom/wantFreedom-1) > 1e-9 {
		t.Errorf("got %v on %v degrees of freedom, want %v on %v", variance, freedom, wantVariance, wantFreedom)
	}
}
