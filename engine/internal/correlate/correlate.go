// Package correlate prepares features so that the dot product of any two is their correlation.
package correlate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Units returns each feature centred and scaled to length 1, or nil if it is constant. With
// ranks, the correlations are Spearman's, and otherwise Pearson's. A missing value reads
// as the mean.
func Units(ctx context.Context, features [][]float64, ranks bool) ([][]float64, error) {
	if err := memory.Reserve(8 * float64(len(features)) * float64(len(features[0]))); err != nil {
		return nil, err
	}
	return parallel.Map(ctx, len(features), func(_ context.Context, j int) ([]float64, error) {
		values := slices.Clone(features[j])
		if ranks {
			rank(values)
		}
		mean, sd := data.MeanAndSD(values)
		if sd == 0 {
			return nil, nil
		}
		for i, x := range values {
			values[i] = (x/2 - mean/2) / sd
			if math.IsNaN(x) { // halves cannot overflow
				values[i] = 0
			}
		}
		floats.Scale(1/floats.Norm(values, 2), values)
		return values, nil
	})
}

// rank replaces values by their ranks. Ties share their mean rank, and NaN stays.
func rank(values []float64) {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	for i, x := range values {
		if !math.IsNaN(x) {
			below, _ := slices.BinarySearch(sorted, x)
			upTo, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
			values[i] = float64(below+upTo+1) / 2
		}
	}
}
