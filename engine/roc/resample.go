package roc

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const (
	defaultResamples = 2000
	fewestResamples  = 20
	mostResamples    = 1_000_000
)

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
			return first.clusters.class[number]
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
		s, rows := c.sample, resampled{kind: kind, runs: len(t), slot: make([]int32, c.Rows)}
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
func (r *resampler) run(ctx context.Context, count, seedValue, stream int, measures []measure) ([][]float64, error) {
	if count < fewestResamples || count > mostResamples {
		return nil, fmt.Errorf("the number of resamples is %d, but must be from %d to %d; %d is usual",
			count, fewestResamples, mostResamples, defaultResamples)
	}
	if err := memory.Reserve(8 * float64(count) * float64(len(r.curves)*len(measures))); err != nil {
		return nil, err
	}
	values := make([][]float64, len(r.curves)*len(measures))
	for i := range values {
		values[i] = slices.Repeat([]float64{math.NaN()}, count)
	}
	task := parallel.Begin(ctx, "bootstrap", count)
	defer task.End()
	// Each resample has its own stream, so how they are shared out changes nothing.
	shares := min(count, 4*parallel.Workers(ctx))
	return values, parallel.For(ctx, shares, func(ctx context.Context, share int) error {
		w := workspace{weights: make([]int32, r.strata[0]+r.strata[1])}
		for i := share * count / shares; i < (share+1)*count/shares; i++ {
			state := seed.Mix(seedValue, "bootstrap", stream, i)
			random := rand.NewPCG(state, ^state)
			draw(w.weights[:r.strata[0]], random)
			draw(w.weights[r.strata[0]:], random)
			for j := range r.curves {
				if s := w.retrace(ctx, &r.curves[j]); s != nil {
					for k, m := range measures {
						values[j*len(measures)+k][i] = m.read(s)
					}
				}
			}
			if task.Advance(1); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		return nil
	})
}

// draw sets how often each case is drawn, taking two draws from each random word.
func draw(weights []int32, random *rand.PCG) {
	clear(weights)
	n := uint64(len(weights))
	for range n / 2 {
		word := random.Uint64()
		weights[(word>>32)*n>>32]++
		weights[(word&math.MaxUint32)*n>>32]++
	}
	if n%2 == 1 {
		weights[(random.Uint64()>>32)*n>>32]++
	}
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
		negatives, positives = negatives+int(counts[k]), positives+int(counts[k+1])
	}
	if negatives == 0 || positives == 0 {
		return nil
	}
	if c.kind != KindEmpirical {
		return w.refit(ctx, c.kind == KindProper)
	}
	x, y := grown(&w.line.x, c.runs+1), grown(&w.line.y, c.runs+1)
	perNegative, perPositive := 1/float64(negatives), 1/float64(positives)
	negatives, positives = 0, 0
	for k := range c.runs {
		negatives, positives = negatives+int(counts[2*k]), positives+int(counts[2*k+1])
		x[k+1], y[k+1] = float64(negatives)*perNegative, float64(positives)*perPositive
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

// usable drops the resamples that gave no value, unless they are many.
func usable(values []float64) ([]float64, error) {
	count := len(values)
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) < count*9/10 {
		return nil, errors.New("over a tenth of the resamples lack a class or cannot be fitted; there are too few cases to bootstrap")
	}
	return values, nil
}

func varianceOf(values []float64) float64 {
	var mean, squares float64
	for i, x := range values {
		gap := x - mean
		mean += gap / float64(i+1)
		squares += gap * (x - mean)
	}
	return squares / float64(len(values)-1)
}
