package mlp

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A View is a few rows on their way through a network.
type View struct {
	First, Rows int // which rows
	Cases       int // Rows and the padding
	pass        pass
	lines       simd.Tile
}

// Logits stores the rows' logits under weights w, one line a class. Without
// softmax, the line of class 0 is zero.
func (v *View) Logits(dst simd.Tile, w []float32) {
	if !v.pass.Softmax {
		clear(dst[:v.Cases])
		dst = dst[simd.Stride:]
	}
	v.pass.forward(dst, w, v.lines, v.Cases)
}

// Predict calls visit on every few rows, in parallel. A row's logits do not depend
// on its neighbours.
func Predict(ctx context.Context, s Shape, fill Filler, rows int, visit func(*View) error) error {
	count := tiles(rows)
	tasks := min(count, 4*parallel.Workers(ctx))
	return parallel.For(ctx, tasks, func(ctx context.Context, task int) error {
		v := &View{pass: newPass(s, simd.Best()), lines: simd.NewTile(s.Lines())}
		for t := task * count / tasks; t < (task+1)*count/tasks; t++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			v.First = t * simd.Cases
			v.Rows = min(simd.Cases, rows-v.First)
			v.Cases = fill.fill(v.lines, v.First, v.Rows)
			if err := visit(v); err != nil {
				return err
			}
		}
		return nil
	})
}

// Logits returns, for each row in turn, one logit a class.
func Logits(ctx context.Context, s Shape, w []float32, fill Filler, rows int) ([]float64, error) {
	classes := s.Classes()
	logits := make([]float64, rows*classes)
	return logits, Predict(ctx, s, fill, rows, func(v *View) error {
		tile := simd.NewTile(classes)
		v.Logits(tile, w)
		for k := range classes {
			for i, a := range tile.Line(k)[:v.Rows] {
				logits[(v.First+i)*classes+k] = float64(a)
			}
		}
		return nil
	})
}
