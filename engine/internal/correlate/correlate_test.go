package correlate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The figure is that of R's cor with method "spearman".
func TestTiesShareTheirMeanRank(t *testing.T) {
	units, err := Units(t.Context(), [][]float64{{1, 1, 1, 2, 3, 3, 7}, {2, 5, 1, 5, 4, 9, 9}}, true)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := floats.Dot(units[0], units[1]), 0.714577438094; math.Abs(got-want) > 1e-11 {
		t.Errorf("got %v, want %v", got, want)
	}
}
