package mlp

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Filler writes the rows from first on into every line of a tile but line 0.
type Filler func(tile simd.Tile, first, rows int)

// Standardised fills tiles with features in standard units, reshaped. A missing value reads 0.
func Standardised(in data.Inputs, reshapes []Reshape, features [][]float64) Filler {
	return func(tile simd.Tile, first, rows int) {
		for j, feature := range features {
			line := tile.Line(j + 1)[:rows]
			values := feature[first:][:rows]
			if reshapes[j].Width == 0 && scale(line, values, in.Mean[j], in.SD[j]) {
				continue
			}
			for i, x := range values {
				line[i] = 0
				if !math.IsNaN(x) {
					line[i] = float32(reshapes[j].Input(in.Standard(j, x)))
				}
			}
		}
	}
}

// scale is the quick way to standard units. It reports false at a missing or enormous value.
func scale(line []float32, values []float64, mean, sd float64) bool {
	for i, x := range values {
		z := (x - mean) / sd
		if !(z*z < InputLimit*InputLimit) {
			return false
		}
		line[i] = float32(z)
	}
	return true
}

// fill readies a tile, and returns its number of cases, padding included. Line 0
// is 0 on the padding, so it also serves as a mask.
func (f Filler) fill(tile simd.Tile, first, rows int) int {
	f(tile, first, rows)
	for i := range rows {
		tile[i] = 1
	}
	n := padded(rows)
	for line := range tile.Lines() {
		clear(tile.Line(line)[rows:n])
	}
	return n
}

// A Batch is up to simd.Cases training rows.
type Batch struct {
	Lines   simd.Tile
	Rows    int
	n       int // Rows and the padding
	targets simd.Tile
	weights simd.Tile // one line, of each row's weight in the loss; nil if all are 1
}

// NewBatches lays out training rows for a shape. Batches are read-only.
func NewBatches(ctx context.Context, s Shape, fill Filler, truth []int) ([]Batch, error) {
	return parallel.Map(ctx, tiles(len(truth)), func(_ context.Context, t int) (Batch, error) {
		first := t * simd.Cases
		b := Batch{
			Lines:   simd.NewTile(s.Lines()),
			Rows:    min(simd.Cases, len(truth)-first),
			targets: simd.NewTile(s.Outputs),
		}
		b.n = fill.fill(b.Lines, first, b.Rows)
		for k := range s.Outputs {
			line := b.targets.Line(k)
			for i, class := range truth[first : first+b.Rows] {
				// A softmax target is an indicator. A logistic one is the sign of the logit in log(1+exp(±logit)).
				switch {
				case s.Softmax && class == k:
					line[i] = 1
				case s.Softmax:
				case class == k+1:
					line[i] = -1
				default:
					line[i] = 1
				}
			}
		}
		return b, nil
	})
}

// Weigh gives each row a weight in the loss and its curvature. Call it before the
// batches are shared. Nil weights are all 1.
func Weigh(batches []Batch, weights []float64) {
	if weights == nil {
		return
	}
	for t := range batches {
		b := &batches[t]
		b.weights = simd.NewTile(1)
		Narrow(b.weights, weights[t*simd.Cases:][:b.Rows])
	}
}

// padded rounds a number of values up to whole vectors.
func padded(count int) int { return (count + simd.Step - 1) / simd.Step * simd.Step }

// tiles returns how many tiles hold so many rows.
func tiles(rows int) int { return (rows + simd.Cases - 1) / simd.Cases }
