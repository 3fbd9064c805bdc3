package bann

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A term says what the sampled network reads of one feature z, in standard units:
//
//   - the input u, which is z or, if its tails are long, a standardised asinh of it;
//   - the square of u, less what a line in u explains;
//   - if u is not z, then z too, held within its training range.
//
// The evidence method's network reads only u.
type term struct {
	mlp.Reshape         // gives u
	Level       float64 `json:"level"` // the square reads (square(u) - Level - Slope*u) / Spread
	Slope       float64 `json:"slope"`
	Spread      float64 `json:"spread"`
	Low         float64 `json:"low"` // z's training range
	High        float64 `json:"high"`
}

// square is u² near the data and linear beyond, so that one far value cannot decide a score.
func square(u float64) float64 {
	u = math.Abs(u)
	if u > mlp.Knee {
		return mlp.Knee * (2*u - mlp.Knee) // the tangent at the knee
	}
	return u * u
}

// directLines returns how many lines the terms fill, the constant included.
func directLines(terms []term) int {
	lines := 1 + 2*len(terms)
	for _, t := range terms {
		if t.Width != 0 {
			lines++
		}
	}
	return lines
}

// filler lays features out as the inputs, then their squares, then the plain
// values of those that are reshaped. A missing value reads 0 on every line.
func (n *Network) filler(features [][]float64) mlp.Filler {
	if n.shape.Direct == 1 {
		reshapes := make([]mlp.Reshape, len(features))
		for j, t := range n.terms {
			reshapes[j] = t.Reshape
		}
		return mlp.Standardised(n.inputs, reshapes, features)
	}
	return func(tile simd.Tile, first, rows int) {
		next := 1 + 2*len(features)
		for j, feature := range features {
			t := &n.terms[j]
			inputs := tile.Line(1 + j)
			squares := tile.Line(1 + len(features) + j)
			for i, x := range feature[first : first+rows] {
				if math.IsNaN(x) {
					inputs[i], squares[i] = 0, 0
					continue
				}
				u := t.Input(n.inputs.Standard(j, x))
				inputs[i] = float32(u)
				squares[i] = float32((square(u) - t.Level - t.Slope*u) / t.Spread)
			}
			if t.Width != 0 {
				for i, x := range feature[first : first+rows] {
					tile[next*simd.Stride+i] = float32(min(max(n.inputs.Standard(j, x), t.Low), t.High))
				}
				next++
			}
		}
	}
}

// learnTerms completes each feature's term from the training rows.
func learnTerms(ctx context.Context, in data.Inputs, reshapes []mlp.Reshape, d *data.Dataset) ([]term, error) {
	features := d.Parts().Features
	return parallel.Map(ctx, len(features), func(_ context.Context, j int) (term, error) {
		t := term{Reshape: reshapes[j]}
		var count, sumOfSquares float64
		for _, x := range features[j] {
			if !math.IsNaN(x) {
				z := in.Standard(j, x)
				u := t.Input(z)
				q := square(u)
				t.Low = min(t.Low, z)
				t.High = max(t.High, z)
				t.Level += q
				t.Slope += q * u
				sumOfSquares += q * q
				count++
			}
		}
		count = max(count, 1)
		t.Level /= count
		t.Slope /= count
		// As u is standardised, Level and Slope are the regression of its square on it.
		residualVariance := sumOfSquares/count - t.Level*t.Level - t.Slope*t.Slope
		t.Spread = math.Sqrt(max(residualVariance, 1)) // a binary feature has none
		return t, nil
	})
}
