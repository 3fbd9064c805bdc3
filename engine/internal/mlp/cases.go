package mlp

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Filler writes the rows from first on into every line of a tile but line 0.
type Filler func(tile simd.Tile, first, rows int)

// Standardised fills tiles with features in standard units.
func Standardised(in data.Inputs, features [][]float64) Filler {
	const limit = 1e9 // keeps float32 finite on a wild value in new data
	return func(tile simd.Tile, first, rows int) {
		for j, feature := range features {
			line := tile.Line(j + 1)
			for i, x := range feature[first : first+rows] {
				line[i] = float32(min(max(in.Standard(j, x), -limit), limit))
			}
		}
	}
}

// fill readies a tile, and returns its number of cases, padding included. Line 0
// is 0 on the padding, so it also serves as a mask.
func (f Filler) fill(tile simd.Tile, first, rows int) int {
	f(tile, first, rows)
	for i := range rows {
		tile[i] = 1
	}
	n := (rows + simd.Step - 1) / simd.Step * simd.Step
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
}

// NewBatches lays out training rows for a shape. Batches are read-only.
func NewBatches(ctx context.Context, s Shape, fill Filler, truth []int) ([]Batch, error) {
	return parallel.Map(ctx, tiles(len(truth)), func(_ context.Context, t int) (Batch, error) {
		first := t * simd.Cases
		b := Batch{Lines: simd.NewTile(s.Lines()), Rows: min(simd.Cases, len(truth)-first), targets: simd.NewTile(s.Outputs)}
		b.n = fill.fill(b.Lines, first, b.Rows)
		for k := range s.Outputs {
			line := b.targets.Line(k)
			for i, class := range truth[first : first+b.Rows] {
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

func tiles(rows int) int { return (rows + simd.Cases - 1) / simd.Cases }
