package roc

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/internal/resample"
)

const defaultResamples = resample.DefaultCount

// A resampler draws cases with replacement, the negative and the positive ones
// apart, and retraces one or more curves of those same cases.
type resampler struct {
	strata   [2]int  // cases that are negative, and positive
	position []int32 // of each case, once the negative ones come first
	curves   []resampled
}

// resampled lists a curve's rows by case, with the negative cases first.
type resampled struct {
	kind  string
	runs  int
	slot  []int32 // twice the row's run, plus its class
	owner []int32 // the row's case; nil if that is the row's position
}

func newResampler(curves ...*Curve) *resampler {
	r, first := new(resampler), curves[0].sample
	classOf := func(number int) int {
		if first.clusters != nil {
			return first.clusters.Class(number)
		}
		return int(first.class[number])
	}
	position := make([]int32, curves[0].Cases)
	r.position = position
	for number := range position {
		r.strata[classOf(number)]++
	}
	next := [2]int32{0, int32(r.strata[0])}
	for number := range position {
		position[number] = next[classOf(number)]
		next[classOf(number)]++
	}
	for _, c := range curves {
		kind := c.Kind
		if c.empirical != nil {
			c = c.empirical
		}
		t, runOf := c.runs()
		s := c.sample
		rows := resampled{kind: kind, runs: len(t), slot: make([]int32, c.Rows)}
		for i, point := range c.pointOfRows() {
			at := i
			if s.clusters == nil {
				at = int(position[i])
			} else {
				rows.owner = append(rows.owner, position[s.caseOf(i)])
			}
			rows.slot[at] = 2*runOf[point] + int32(s.class[i])
		}
		r.curves = append(r.curves, rows)
	}
	return r
}

// run returns each measure of each curve in each resample, as
// values[curve*len(measures)+measure][resample]. One that lacks a class, or
// whose fit fails, gives NaN.
func (r *resampler) run(ctx context.Context, plan resample.Plan, measures []measure) ([][]float64, error) {
	return resample.Sized(r.strata[:]...).Run(ctx, plan, len(r.curves)*len(measures), func() resample.Statistic {
		var w workspace
		return func(ctx context.Context, times []int32, figures []float64) {
			w.weights = times
			for j := range r.curves {
				if s := w.retrace(ctx, &r.curves[j]); s != nil {
					for k, m := range measures {
						figures[j*len(measures)+k] = m.read(s)
					}
				}
			}
		}
	})
}

type workspace struct {
	weights, counts []int32
	line            polyline
	runs            categories
}

func (w *workspace) retrace(ctx context.Context, c *resampled) shape {
	counts := grown(&w.counts, 2*c.runs)
	clear(counts)
	if c.owner == nil {
		for i, weight := range w.weights {
			counts[c.slot[i]] += weight
		}
	}
	for i, owner := range c.owner {
		counts[c.slot[i]] += w.weights[owner]
	}
	var negatives, positives int
	for k := 0; k+1 < len(counts); k += 2 {
		negatives += int(counts[k])
		positives += int(counts[k+1])
	}
	if negatives == 0 || positives == 0 {
		return nil
	}
	if c.kind != KindEmpirical {
		return w.refit(ctx, c.kind == KindProper)
	}
	x := grown(&w.line.x, c.runs+1)
	y := grown(&w.line.y, c.runs+1)
	perNegative := 1 / float64(negatives)
	perPositive := 1 / float64(positives)
	negatives, positives = 0, 0
	for k := range c.runs {
		negatives += int(counts[2*k])
		positives += int(counts[2*k+1])
		x[k+1] = float64(negatives) * perNegative
		y[k+1] = float64(positives) * perPositive
	}
	return &w.line
}

func (w *workspace) refit(ctx context.Context, proper bool) shape {
	w.runs = w.runs[:0]
	for k := 0; k < len(w.counts); k += 2 {
		w.runs = w.runs.add([2]float64{float64(w.counts[k]), float64(w.counts[k+1])})
	}
	f, err := fitModel(ctx, w.runs, proper)
	if err != nil || !f.converged {
		return nil
	}
	return f.shape()
}

// resample returns the bootstrap variance of each curve's measure or, if they are paired, of their difference.
func (c *comparer) resample(ctx context.Context, curves [2]*Curve, count int) (variances [2]float64, err error) {
	groups := [][]*Curve{curves[:1], curves[1:]}
	if c.paired {
		groups = [][]*Curve{curves[:]}
	}
	for side, group := range groups {
		plan := resample.Plan{Count: count, Seed: c.options.Seed, Stream: side}
		values, err := newResampler(group...).run(ctx, plan, []measure{c.measure})
		if err != nil {
			return variances, err
		}
		inflation := curves[side].sample.inflation()
		if c.paired {
			inflation = c.inflation()
			for i, second := range values[1] {
				values[0][i] -= second
			}
		}
		kept, err := resample.Usable(values[0])
		if err != nil {
			return variances, err
		}
		variances[side] = resample.Variance(kept) * inflation
	}
	if curves[0].isEmpiricalPart(c.measure) && curves[1].isEmpiricalPart(c.measure) {
		c.allowForUnseen(curves, &variances)
	}
	return variances, nil
}

func varianceOf(values []float64) float64 { return resample.Variance(values) }
