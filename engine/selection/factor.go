package selection

import (
	"math"
	"slices"
	"sync/atomic"
)

// A factor is one worker's Cholesky factor of the total scatter, for every part.
// It keeps the rows that the next subset shares with the last, which changes no result.
type factor struct {
	*discriminant
	subset []int
	levels []level
}

// A level is a factor's row for one feature of the subset. Its slices run over the parts.
type level struct {
	lower     [][]float64 // one for each earlier level
	inverse   []float64   // of the diagonal, or 0 where the feature is redundant
	solved    []float64   // the gap, after forward substitution
	distance  []float64   // g' T⁻¹ g of the features so far
	weight    []float64
	redundant int       // features so far that add nothing, over all rows
	values    []float64 // nil until needed
	buffer    []float64
}

// values returns the feature at a level in standard units. Only features that are
// not last are worth caching in a table too large to cache whole.
func (f *factor) values(at int) []float64 {
	l, j := &f.levels[at], f.subset[at]
	if l.values != nil {
		return l.values
	}
	if cached := f.features[j].values.Load(); cached != nil {
		l.values = *cached
		return l.values
	}
	allFit := len(f.rows)*len(f.features) <= cacheValues
	if allFit || at < len(f.subset)-1 && f.valueRoom.Add(-int64(len(f.rows))) >= 0 {
		values := make([]float64, len(f.rows))
		f.standardise(j, values)
		f.features[j].values.Store(&values)
		l.values = values
		return values
	}
	l.buffer = slices.Grow(l.buffer[:0], len(f.rows))[:len(f.rows)]
	f.standardise(j, l.buffer)
	l.values = l.buffer
	return l.values
}

// scatter writes that between the features at an earlier and a later level.
func (f *factor) scatter(into []float64, earlier, later int) {
	i, j := f.subset[earlier], f.subset[later]
	known := f.features[i].scatter.Load()
	if known != nil {
		if cached := (*known)[j].Load(); cached != nil {
			copy(into, *cached)
			return
		}
	}
	f.scatterOf(into, i, j, f.values(earlier), f.values(later))
	const header = 4 // values' worth of room that a slice and its pointer take
	if known == nil && f.scatterRoom.Add(-int64(len(f.features)*(len(into)+header))) >= 0 {
		row := make([]atomic.Pointer[[]float64], len(f.features))
		known = &row
		f.features[i].scatter.Store(known)
	}
	if known != nil {
		kept := slices.Clone(into)
		(*known)[j].Store(&kept)
	}
}

// set factorises a subset.
func (f *factor) set(subset []int) {
	shared, parts := 0, len(f.size)
	for shared < min(len(subset), len(f.subset)) && subset[shared] == f.subset[shared] {
		shared++
	}
	f.subset = append(f.subset[:0], subset...)
	for at := len(f.levels); at < len(subset); at++ {
		all := slices.Collect(slices.Chunk(make([]float64, (at+4)*parts), parts))
		f.levels = append(f.levels, level{
			inverse:  all[0],
			solved:   all[1],
			distance: all[2],
			weight:   all[3],
			lower:    all[4:],
		})
	}
	for at := shared; at < len(subset); at++ {
		f.levels[at].values = nil
		f.extend(at)
	}
}

// extend computes one row of the Cholesky factor from those before it, and one more step of forward substitution.
func (f *factor) extend(at int) {
	l, own := &f.levels[at], &f.features[f.subset[at]]
	pivot, solved := l.inverse, l.solved
	copy(pivot, own.square)
	copy(solved, own.gap)
	for b, entry := range l.lower {
		earlier := &f.levels[b]
		f.scatter(entry, b, at)
		for c, other := range earlier.lower {
			subtractProduct(entry, l.lower[c], other)
		}
		for part := range entry {
			x := entry[part] * earlier.inverse[part]
			entry[part] = x
			pivot[part] -= x * x
			solved[part] -= x * earlier.solved[part]
		}
	}
	clear(l.distance)
	l.redundant = 0
	if at > 0 {
		copy(l.distance, f.levels[at-1].distance)
		l.redundant = f.levels[at-1].redundant
	}
	for part, n := range f.size {
		inverse := 0.0
		if pivot[part] > redundant*n {
			inverse = 1 / math.Sqrt(pivot[part])
		}
		l.inverse[part] = inverse
		solved[part] *= inverse
		l.distance[part] += solved[part] * solved[part]
	}
	if l.inverse[len(f.size)-1] == 0 {
		l.redundant++
	}
}

func subtractProduct(from, x, y []float64) {
	x, y = x[:len(from)], y[:len(from)]
	for i := range from {
		from[i] -= x[i] * y[i]
	}
}

func (f *factor) last() *level { return &f.levels[len(f.subset)-1] }

// wilks returns the subset's lambda in a part.
func (f *factor) wilks(part int) float64 {
	n, abnormal := f.size[part], f.abnormal[part]
	return max(1-abnormal*(n-abnormal)/n*f.last().distance[part], leastWilks)
}

// score writes each row's score from the discriminant of its fold. With
// asLogRatio, scores are log likelihood ratios, which can be pooled over folds.
func (f *factor) score(scores []float64, asLogRatio bool) {
	levels := f.levels[:len(f.subset)]
	for at := range levels {
		copy(levels[at].weight, levels[at].solved)
	}
	clear(scores)
	// Back substitution gives the weights T⁻¹g.
	for at := len(levels) - 1; at >= 0; at-- {
		l, values := &levels[at], f.values(at)
		for part := range l.weight {
			l.weight[part] *= l.inverse[part]
		}
		for b, entry := range l.lower {
			subtractProduct(levels[b].weight, entry, l.weight)
		}
		for fold := range f.folds() {
			f.vector.AddScaled(f.of(scores, fold), l.weight[fold], f.of(values, fold))
		}
	}
	if !asLogRatio {
		return
	}
	for fold := range f.folds() {
		middle, scale := f.logRatio(fold)
		held := f.of(scores, fold)
		for i := range held {
			held[i] = (held[i] - middle) * scale
		}
	}
}

// logRatio returns what makes a fold's weighted sum a log likelihood ratio: take
// away middle, and multiply by scale. The pooled covariance is W/(n-2), and W⁻¹g is T⁻¹g/lambda.
func (f *factor) logRatio(fold int) (middle, scale float64) {
	toMiddle := 0.5 - f.abnormal[fold]/f.size[fold]
	for at, j := range f.subset {
		middle += f.levels[at].weight[fold] * (f.features[j].mean[fold] + toMiddle*f.features[j].gap[fold])
	}
	return middle, max(f.size[fold]-2, 1) / f.wilks(fold)
}
