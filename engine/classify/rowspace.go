package classify

import (
	"context"
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/cholesky"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// A rowSpace rotates a wide table's standardised features into as many as it has
// rows. A fit that shrinks all directions alike gives the same scores there, in far
// less time (Hastie and Tibshirani, 2004). For a narrow table it changes nothing.
type rowSpace struct {
	features [][]float64 // after the rotation
	inputs   data.Inputs // which put those in standard units

	rows   [][]float64     // before the rotation; nil for a narrow table
	factor cholesky.Factor // of their products with each other
}

func newRowSpace(ctx context.Context, in data.Inputs, features [][]float64) (*rowSpace, error) {
	n, width := len(features[0]), len(features)
	if min(n, width) > maxUnknowns {
		return nil, fmt.Errorf(`there are %d rows and %d features, and one of the two must be at most %d; `+
			`select some features, or use trainLogistic with Penalty: "lasso"`, n, width, maxUnknowns)
	}
	if width <= n {
		return &rowSpace{features: features, inputs: in}, nil
	}
	if err := memory.Reserve(8 * float64(n) * float64(width+2*n)); err != nil {
		return nil, err
	}
	s := &rowSpace{rows: slices.Collect(slices.Chunk(make([]float64, n*width), width))}
	for j, feature := range features {
		for i, x := range feature {
			s.rows[i][j] = in.Standard(j, x)
		}
	}
	path := simd.Best()
	products := make([]float64, n)
	for i, row := range s.rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for earlier := range i + 1 {
			products[earlier] = path.Dot(row, s.rows[earlier])
		}
		const rounding = 1e-11 // of a row's squared length; with less left, it depends on the earlier rows
		s.factor.Extend(products, products[i], rounding*products[i])
	}
	// The factor's rows have the same products as the table's, and so are a rotation of them.
	s.features = slices.Collect(slices.Chunk(make([]float64, n*n), n))
	for i, reciprocal := range s.factor.Reciprocals() {
		for j, x := range s.factor.Row(i) {
			s.features[j][i] = x
		}
		if reciprocal > 0 {
			s.features[i][i] = 1 / reciprocal
		}
	}
	s.inputs = data.Inputs{Names: make([]string, n), Mean: make([]float64, n), SD: slices.Repeat([]float64{1}, n)}
	return s, nil
}

// unrotate returns the weights, with the intercept first, for the table's own features.
func (s *rowSpace) unrotate(weights []float64) []float64 {
	if s.rows == nil {
		return weights
	}
	ofRows := slices.Clone(weights[1:])
	s.factor.Backward(ofRows)
	own := make([]float64, 1+len(s.rows[0]))
	own[0] = weights[0]
	for i, row := range s.rows {
		simd.Best().AddScaled(own[1:], ofRows[i], row)
	}
	return own
}
