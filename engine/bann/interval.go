package bann

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// Intervals are credible intervals, one per row.
//
//cadxlab:type Intervals
type Intervals struct {
	Low, High []float64
	Level     float64
}

// Credible holds the options of Interval.
//
//cadxlab:options Credible
type Credible struct {
	Level float64 // the probability that an interval holds; 0.95 by default
	Class string  // the class whose probability is estimated; class 1 by default
}

// Interval returns a central credible interval for each row's score, from the
// quantiles of the draws.
//
//	data := simulate(Binormal{A: 1}, 100, 1)
//	trainBANN(data).Interval(data, Credible{Level: 0.9}).Low[0]
func (n *Network) Interval(ctx context.Context, d *data.Dataset, options Credible) (Intervals, error) {
	if n == nil || n.draws == nil {
		return Intervals{}, data.ErrUntrained
	}
	if len(n.draws) == 1 {
		return Intervals{}, errors.New(`Method "evidence" gives one network and no intervals; ` +
			`train with the default method`)
	}
	level, class, err := options.resolve(n.labels.Classes)
	if err != nil {
		return Intervals{}, err
	}
	features, err := n.inputs.Match(d)
	if err != nil {
		return Intervals{}, err
	}
	result := Intervals{make([]float64, d.Len()), make([]float64, d.Len()), level}
	return result, mlp.Predict(ctx, n.shape, n.filler(features), d.Len(), func(v *mlp.View) error {
		probabilities := v.Scratch
		values := make([]float32, v.Rows*len(n.draws))
		for t, w := range n.draws {
			v.Logits(probabilities, w)
			simd.Best().Softmax(probabilities, v.Cases)
			for i, p := range probabilities.Line(class)[:v.Rows] {
				values[i*len(n.draws)+t] = p
			}
		}
		for i := range v.Rows {
			row := values[i*len(n.draws):][:len(n.draws)]
			slices.Sort(row)
			result.Low[v.First+i] = quantile(row, (1-level)/2)
			result.High[v.First+i] = quantile(row, (1+level)/2)
		}
		return nil
	})
}

func (c Credible) resolve(classes []string) (level float64, class int, err error) {
	level, class = 0.95, 1
	if c.Level != 0 {
		level = c.Level
	}
	if !(level > 0 && level < 1) {
		return 0, 0, fmt.Errorf("Level is %v, but must be between 0 and 1, such as 0.95", level)
	}
	if c.Class != "" {
		class, err = data.Find("class", c.Class, classes)
	}
	return level, class, err
}

// quantile interpolates at the position p(n+1), as R's type 6 does, so that a
// further draw falls below it with probability p.
func quantile(sorted []float32, p float64) float64 {
	position := p*float64(len(sorted)+1) - 1 // counted from 0
	position = min(max(position, 0), float64(len(sorted)-1))
	below := float64(sorted[int(position)])
	above := float64(sorted[int(math.Ceil(position))])
	return below + (above-below)*(position-math.Floor(position))
}
