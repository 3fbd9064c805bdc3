package mlp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A View is a few rows on their way through a network.
type View struct {
	First, Rows int       // which rows
	Cases       int       // Rows and the padding
	Scratch     simd.Tile // one line per class
	pass        pass
	lines, sums simd.Tile
}

// Logits stores the rows' logits under weights w, one line per class. Without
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
		v := &View{
			pass:    newPass(s, simd.Best()),
			lines:   simd.NewTile(s.Lines()),
			Scratch: simd.NewTile(s.Classes()),
			sums:    simd.NewTile(s.Classes()),
		}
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

// LogMean returns, for each row in turn, the logarithm of each class's probability
// averaged over sets of weights. It stays accurate where a probability underflows.
func LogMean(ctx context.Context, s Shape, draws [][]float32, fill Filler, rows int) ([]float64, error) {
	// Softmax raises smaller probabilities to exp(-SoftmaxFloor), which is negligible beside this.
	const smallest = 20 - simd.SoftmaxFloor
	classes := s.Classes()
	logs := make([]float64, rows*classes)
	return logs, Predict(ctx, s, fill, rows, func(v *View) error {
		values := logs[v.First*classes:][:v.Rows*classes]
		if err := v.average(ctx, values, draws, true); err != nil {
			return err
		}
		var extreme []int
		for i := range v.Rows {
			row := values[i*classes:][:classes]
			for k, p := range row {
				row[k] = math.Log(p)
			}
			if slices.Min(row) < smallest {
				extreme = append(extreme, i)
			}
		}
		return v.logMean(ctx, values, draws, extreme)
	})
}

// logMean computes LogMean for some of the view's rows without leaving logarithms.
func (v *View) logMean(ctx context.Context, dst []float64, draws [][]float32, rows []int) error {
	if len(rows) == 0 {
		return nil
	}
	logits := make([]float64, v.pass.Classes())
	for t, w := range draws {
		if err := ctx.Err(); err != nil {
			return err
		}
		v.Logits(v.Scratch, w)
		for _, i := range rows {
			for k := range logits {
				logits[k] = float64(v.Scratch.Line(k)[i])
			}
			normaliser := floats.LogSumExp(logits) + math.Log(float64(len(draws)))
			sums := dst[i*len(logits):]
			for k, logit := range logits {
				if t == 0 {
					sums[k] = logit - normaliser
				} else {
					sums[k] = floats.LogSumExp([]float64{sums[k], logit - normaliser})
				}
			}
		}
	}
	return nil
}

// Average returns, for each row in turn, one value per class: the mean over sets of
// weights of the logits, or of their softmax.
func Average(ctx context.Context, s Shape, draws [][]float32, softmax bool, fill Filler, rows int) ([]float64, error) {
	classes := s.Classes()
	means := make([]float64, rows*classes)
	return means, Predict(ctx, s, fill, rows, func(v *View) error {
		return v.average(ctx, means[v.First*classes:], draws, softmax)
	})
}

// average computes Average for the view's rows.
func (v *View) average(ctx context.Context, dst []float64, draws [][]float32, softmax bool) error {
	classes, path := v.pass.Classes(), v.pass.path
	one := []float32{1}
	clear(v.sums)
	for _, w := range draws {
		if err := ctx.Err(); err != nil {
			return err
		}
		v.Logits(v.Scratch, w)
		if softmax {
			path.Softmax(v.Scratch, v.Cases)
		}
		for k := range classes {
			path.Combine(v.sums.Line(k), simd.Add, one, 1, v.Scratch.Line(k), v.Cases)
		}
	}
	for k := range classes {
		for i, sum := range v.sums.Line(k)[:v.Rows] {
			if sum-sum != 0 { // it is infinite or NaN
				return fmt.Errorf("row %d has a value too enormous to score", v.First+i+1)
			}
			dst[i*classes+k] = float64(sum) / float64(len(draws))
		}
	}
	return nil
}
