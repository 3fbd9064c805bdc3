package roc

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/casewise"
)

// A Jackknife is a figure read from a curve, and the same figure with each case left out.
type Jackknife struct {
	Measure string
	Value   float64
	Without []float64 // one per case, in the order of their first rows
}

// Jackknife leaves out each case in turn, and reads the measure that the options name. The
// curve must come from scores. A fitted curve is fitted again each time.
//
//cadxlab:hide
func (c *Curve) Jackknife(ctx context.Context, options Comparison) (*Jackknife, error) {
	c = c.intact()
	m, err := options.measure()
	if err = errors.Join(err, c.check()); err != nil {
		return nil, err
	}
	if err := c.checkPooled(); err != nil {
		return nil, err
	}
	if c.sample == nil || c.sample.fewest() < 2 {
		return nil, errors.New("the jackknife needs the scores of at least two cases of each class")
	}
	s := c.sample
	j := &Jackknife{Measure: m.name, Value: m.read(c.shape()), Without: make([]float64, c.Cases)}
	if c.Kind == KindEmpirical && s.clusters == nil && m.name == wholeArea().name {
		j.Value = c.AUC
		for i, v := range c.influenceOf(c.placement) {
			j.Without[i] = c.AUC - (v[0]+v[1])*casewise.Bessel(s.count[s.class[i]])
		}
		return j, nil
	}
	r := newResampler(c)
	rows := &r.curves[0]
	w := workspace{weights: slices.Repeat([]int32{1}, c.Cases)}
	alike := map[int32]float64{} // lone rows in one slot leave the same curve behind
	for number, position := range r.position {
		key := position
		if s.clusters == nil {
			key = rows.slot[position]
		}
		value, known := alike[key]
		if !known {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			w.weights[position], value = 0, math.NaN()
			if left := w.retrace(ctx, rows); left != nil {
				value = m.read(left)
			}
			w.weights[position], alike[key] = 1, value
		}
		j.Without[number] = value
	}
	if slices.ContainsFunc(j.Without, math.IsNaN) {
		return nil, errors.New("the fit does not converge once a case is left out; use the empirical curve")
	}
	return j, nil
}
