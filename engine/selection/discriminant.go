package selection

import (
	"context"
	"fmt"
	"math"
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
	d := &discriminant{
		division: v,
		vector:   simd.Best(),
		columns:  s.table.Parts().Features,
		rows:     make([]int, len(v.order)),
	}
	d.classes = make([]int, len(v.order))
	for i, position := range v.order {
		d.rows[i], d.classes[i] = s.rows[position], s.truth[position]
	}
	parts := 1
	if v.validated {
		parts += v.folds()
	}
	// Leave-one-out has a part for each case.
	perPart := 3*len(d.columns) + size*(size+8)/2*parallel.Workers(ctx) // the features' sums, and each worker's factor
	if err := memory.Reserve(8 * float64(parts) * float64(perPart)); err != nil {
		return nil, fmt.Errorf("%d inner folds of %d features are too many; use fewer Folds or a smaller Count: %w",
			v.folds(), len(d.columns), err)
	}
	d.size = make([]float64, parts)
	d.abnormal = make([]float64, parts)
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

// measure computes the statistics of feature j, with values as working space.
func (d *discriminant) measure(j int, values []float64) {
	f, parts := &d.features[j], len(d.size)
	for i, row := range d.rows {
		values[i] = d.columns[j][row]
	}
	mean, sd := data.MeanAndSD(values)
	f.wild = wild.Rows(values, mean, d.classes)
	if f.wild != nil {
		for _, i := range f.wild {
			values[i] = math.NaN()
		}
		mean, sd = data.MeanAndSD(values)
	}
	f.centre = mean
	if sd > 0 {
		f.scale = 1 / sd
	}
	d.standardise(j, values)
	all := make([]float64, 3*parts)
	f.mean = all[:parts]
	f.gap = all[parts : 2*parts]
	f.square = all[2*parts:]
	d.outside(f.mean, func(fold int) float64 { return sum(d.of(values, fold)) })
	d.outside(f.gap, func(fold int) float64 { return sum(d.ofClass(values, fold, 1)) })
	for part, n := range d.size {
		abnormalSum := f.gap[part]
		normalSum := f.mean[part] - abnormalSum
		f.gap[part] = abnormalSum/d.abnormal[part] - normalSum/(n-d.abnormal[part])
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
	column := d.columns[j]
	centre := d.features[j].centre
	scale := d.features[j].scale
	for i, row := range d.rows {
		values[i] = (column[row] - centre) * scale
		if math.IsNaN(values[i]) {
			values[i] = 0
		}
	}
	for _, i := range d.features[j].wild {
		values[i] = 0
	}
}

// scatterOf stores each part's sum of products about the means, for features i and j with values x and y.
func (d *discriminant) scatterOf(scatter []float64, i, j int, x, y []float64) {
	d.outside(scatter, func(fold int) float64 { return d.vector.Dot(d.of(x, fold), d.of(y, fold)) })
	for part, n := range d.size {
		scatter[part] -= n * (d.features[i].mean[part] * d.features[j].mean[part])
	}
}
