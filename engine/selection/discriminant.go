package selection

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/engine/internal/wild"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

const (
	// redundant is the share of a feature's variance below which what the features
	// before it leave unexplained counts as nothing.
	redundant = 1e-9
	// leastWilks is where rounding takes over from Wilks' lambda.
	leastWilks = 1e-12
	// cacheValues bounds each of a discriminant's two caches, at 8 MB.
	cacheValues = 1 << 20
)

// A discriminant fits Fisher's rule to any subset of features, in every inner fold
// at once, from sums over the rows. It solves with the total scatter T, not the
// scatter within classes: the direction is the same, and T stays invertible when a
// feature separates the classes perfectly. With g the gap between the class means,
// Wilks' lambda is 1 - (n0 n1 / n) g' T⁻¹ g.
//
// A "part" is a set of training rows: those outside each fold, and last all rows.
type discriminant struct {
	*division
	columns  [][]float64 // of the whole table
	rows     []int       // the table's rows, in the division's order
	classes  []int       // of those rows
	size     []float64   // each part's rows
	abnormal []float64   // and those of class 1
	features []feature
	vector   simd.Path

	valueRoom, scatterRoom atomic.Int64
}

// A feature holds its statistics in standard units, one for each part.
type feature struct {
	centre, scale     float64
	wild              []int     // positions in rows, whose values read as missing
	mean, gap, square []float64 // square is its own scatter
	values            atomic.Pointer[[]float64]
	scatter           atomic.Pointer[[]atomic.Pointer[[]float64]] // with each other feature, once needed
}

// newDiscriminant prepares for subsets of about size features.
func newDiscriminant(ctx context.Context, s sample, v *division, size int) (*discriminant, error) {
	d := &discriminant{division: v, vector: simd.Best(), columns: data.PartsOf(s.table).Features, rows: make([]int, len(v.order))}
	d.classes = make([]int, len(v.order))
	for i, position := range v.order {
		d.rows[i], d.classes[i] = s.rows[position], s.truth[position]
	}
	parts := 1
	if v.validated {
		parts += v.folds()
	}
	// Leave-one-out has a part for each case.
	if err := memory.Reserve(8 * float64(parts) * float64(3*len(d.columns)+size*(size+8)/2*parallel.Workers(ctx))); err != nil {
		return nil, fmt.Errorf("%d inner folds of %d features are too many; use fewer Folds or a smaller Count: %w", v.folds(), len(d.columns), err)
	}
	d.size, d.abnormal = make([]float64, parts), make([]float64, parts)
	d.outside(d.size, func(fold int) float64 { return float64(v.bounds[2*fold+2] - v.bounds[2*fold]) })
	d.outside(d.abnormal, func(fold int) float64 { return float64(v.bounds[2*fold+2] - v.bounds[2*fold+1]) })
	d.valueRoom.Store(cacheValues)
	d.scatterRoom.Store(cacheValues)
	d.features = make([]feature, len(d.columns))
	const block = 16
	return d, parallel.For(ctx, (len(d.features)+block-1)/block, func(_ context.Context, b int) error {
		values := make([]float64, len(d.rows))
		for j := b * block; j < min((b+1)*block, len(d.features)); j++ {
			d.measure(j, values)
		}
		return nil
	})
}

// outside sets each part's total from those of the folds.
func (d *discriminant) outside(parts []float64, inFold func(fold int) float64) {
	total := 0.0
	for fold := range d.folds() {
		parts[fold] = inFold(fold)
		total += parts[fold]
	}
	last := len(parts) - 1
	for part := range last {
		parts[part] = total - parts[part]
	}
	parts[last] = total
}

func (d *discriminant) measure(j int, values []float64) {
	f, parts := &d.features[j], len(d.size)
	for i, row := range d.rows {
		values[i] = d.columns[j][row]
	}
	mean, sd := data.MeanAndSD(values)
	if f.wild = wild.Rows(values, mean, d.classes); f.wild != nil {
		for _, i := range f.wild {
			values[i] = math.NaN()
		}
		mean, sd = data.MeanAndSD(values)
	}
	if f.centre = mean; sd > 0 {
		f.scale = 1 / sd
	}
	d.standardise(j, values)
	all := make([]float64, 3*parts)
	f.mean, f.gap, f.square = all[:parts], all[parts:2*parts], all[2*parts:]
	d.outside(f.mean, func(fold int) float64 { return sum(d.of(values, fold)) })
	d.outside(f.gap, func(fold int) float64 { return sum(d.ofClass(values, fold, 1)) })
	for part, n := range d.size {
		f.gap[part] = f.gap[part]/d.abnormal[part] - (f.mean[part]-f.gap[part])/(n-d.abnormal[part])
		f.mean[part] /= n
	}
	d.scatterOf(f.square, j, j, values, values)
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// standardise writes a feature in standard units. A missing or wild value is 0.
func (d *discriminant) standardise(j int, values []float64) {
	column, centre, scale := d.columns[j], d.features[j].centre, d.features[j].scale
	for i, row := range d.rows {
		if values[i] = (column[row] - centre) * scale; math.IsNaN(values[i]) {
			values[i] = 0
		}
	}
	for _, i := range d.features[j].wild {
		values[i] = 0
	}
}

func (d *discriminant) scatterOf(scatter []float64, i, j int, x, y []float64) {
	d.outside(scatter, func(fold int) float64 { return d.vector.Dot(d.of(x, fold), d.of(y, fold)) })
	for part, n := range d.size {
		scatter[part] -= n * (d.features[i].mean[part] * d.features[j].mean[part])
	}
}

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
	if len(f.rows)*len(f.features) <= cacheValues || at < len(f.subset)-1 && f.valueRoom.Add(-int64(len(f.rows))) >= 0 {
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
		f.levels = append(f.levels, level{inverse: all[0], solved: all[1], distance: all[2], weight: all[3], lower: all[4:]})
	}
	for at := shared; at < len(subset); at++ {
		f.levels[at].values = nil
		f.extend(at)
	}
}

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
			entry[part], pivot[part], solved[part] = x, pivot[part]-x*x, solved[part]-x*earlier.solved[part]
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
		l.inverse[part], solved[part] = inverse, solved[part]*inverse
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
// away middle, and multiply by scale.
func (f *factor) logRatio(fold int) (middle, scale float64) {
	toMiddle := 0.5 - f.abnormal[fold]/f.size[fold]
	for at, j := range f.subset {
		middle += f.levels[at].weight[fold] * (f.features[j].mean[fold] + toMiddle*f.features[j].gap[fold])
	}
	return middle, max(f.size[fold]-2, 1) / f.wilks(fold)
}
