package mlp

import (
	"context"
	"fmt"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A View is a few rows on their way through a network.
type View struct {
	First, Rows int       // which rows
	Cases       int       // Rows and the padding
	Scratch     simd.Tile // one line a class
	pass        pass
	lines, sums simd.Tile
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
		v := &View{pass: newPass(s, simd.Best()), lines: simd.NewTile(s.Lines()), Scratch: simd.NewTile(s.Classes()), sums: simd.NewTile(s.Classes())}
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

// Average returns, for each row in turn, one value a class: the mean over sets of
// weights of the logits, or of their softmax.
func Average(ctx context.Context, s Shape, draws [][]float32, softmax bool, fill Filler, rows int) ([]float64, error) {
	classes, path := s.Classes(), simd.Best()
	means := make([]float64, rows*classes)
	return means, Predict(ctx, s, fill, rows, func(v *View) error {
		values, sums, one := v.Scratch, v.sums, []float32{1}
		clear(sums)
		for _, w := range draws {
			if err := ctx.Err(); err != nil {
				return err
			}
			v.Logits(values, w)
			if softmax {
				path.Softmax(values, v.Cases)
			}
			for k := range classes {
				path.Combine(sums.Line(k), simd.Add, one, 1, values.Line(k), v.Cases)
			}
		}
		for k := range classes {
			for i, sum := range sums.Line(k)[:v.Rows] {
				if sum-sum != 0 {
					return fmt.Errorf("row %d has a value too enormous to score", v.First+i+1)
				}
				means[(v.First+i)*classes+k] = float64(sum) / float64(len(draws))
			}
		}
		return nil
	})
}
