package mlp

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Reshape draws in the long tails of a feature z, in standard units. A network
// then reads (asinh((z-Centre)/Width) - Mean) / SD.
type Reshape struct {
	Centre float64 `json:"centre"`
	Width  float64 `json:"width"` // 0 where the network reads z itself
	Mean   float64 `json:"mean"`
	SD     float64 `json:"sd"`
}

// inputLimit keeps float32 finite on a wild value in new data.
const inputLimit = 1e9

// Input returns what a network reads of z.
func (r *Reshape) Input(z float64) float64 {
	z = min(max(z, -inputLimit), inputLimit)
	if r.Width == 0 {
		return z
	}
	return (math.Asinh(widths(z, r.Centre, r.Width)) - r.Mean) / r.SD
}

// widths returns how many of them z lies from a centre, short of overflow.
func widths(z, centre, width float64) float64 { return min(max((z-centre)/width, -1e50), 1e50) }

// These are ratios of a feature's SD to Bulk's distance, which is 1.5 for a normal one.
const (
	squashing = 6   // from which a network barely tells the ordinary rows apart
	Swamping  = 1e4 // from which the centre must stand in for the mean, lest rounding lose them
)

// Bulk returns the median of a feature's distinct values and their median distance
// from it, judged on at most the given number of rows. Neither a few far values
// nor one common value moves them. The distance is NaN if those rows are all alike.
func Bulk(feature []float64, rows int) (centre, distance float64) {
	levels := make([]float64, min(rows, len(feature)))
	for i := range levels {
		levels[i] = feature[i*len(feature)/len(levels)+i%(len(feature)/len(levels))] // uneven steps miss no pattern
	}
	levels = slices.DeleteFunc(levels, math.IsNaN)
	slices.Sort(levels)
	if levels = slices.Compact(levels); len(levels) < 2 {
		return 0, math.NaN()
	}
	centre = levels[(len(levels)-1)/2]
	for i, x := range levels {
		levels[i] = math.Abs(x - centre)
	}
	slices.Sort(levels)
	return centre, levels[len(levels)/2]
}

// A Reshaping says which features are reshaped. Each includes those before it.
type Reshaping int

// The reshapings.
const (
	Squashed  Reshaping = iota // those that far values would squash in standard units
	NotNormal                  // those whose classes it makes clearly more normal
	Every                      // all that take more than a few values
)

// LearnInputs measures the training features, and reshapes those that are Squashed
// or, with notNormal, NotNormal.
func LearnInputs(ctx context.Context, d *data.Dataset, notNormal bool) (data.Inputs, []Reshape, error) {
	if notNormal {
		return LearnWeightedInputs(ctx, d, 1, NotNormal)
	}
	return LearnWeightedInputs(ctx, d, 1, Squashed)
}

// LearnWeightedInputs is LearnInputs for rows that are each worth the given share
// of an independent row, and so give less evidence for a shape.
func LearnWeightedInputs(
	ctx context.Context, d *data.Dataset, rowWeight float64, which Reshaping,
) (data.Inputs, []Reshape, error) {
	const bulkRows, judged = 128, 1024
	in, p, sample := data.LearnInputs(d), data.PartsOf(d), SpreadRows(d, judged)
	sampleWeight := min(rowWeight*float64(d.Len())/float64(len(sample)), 1) // a sparse sample has few alike rows
	reshapes, err := parallel.Map(ctx, len(p.Features), func(_ context.Context, j int) (Reshape, error) {
		r, feature := Reshape{SD: 1}, p.Features[j]
		centre, distance := Bulk(feature, bulkRows)
		squashed := in.SD[j] > squashing*distance
		if in.SD[j] > Swamping*distance {
			in.Mean[j] = centre
		}
		if !squashed && which == Squashed {
			return r, nil
		}
		var f spread
		f.measure(in, j, p, sample, squashed)
		if squashed {
			f.shapes = append(f.shapes, [2]float64{in.Standard(j, centre), 2 * distance / in.SD[j]})
		}
		margin := f.clearMargin(sampleWeight)
		if which == Every {
			margin = math.Inf(-1)
		} else if squashed {
			margin = 0
		}
		if r.Centre, r.Width = f.likeliestShape(margin); r.Width != 0 {
			var m Moments
			for _, x := range feature {
				if !math.IsNaN(x) {
					m.Add(r.Input(in.Standard(j, x)))
				}
			}
			r.Mean, r.SD = m.Mean, math.Sqrt(m.Scatter/m.Count)
		}
		return r, nil
	})
	return in, reshapes, err
}

// A spread is a sample of one feature in standard units, and the shapes to try on it.
type spread struct {
	byClass [][]float64
	shapes  [][2]float64 // Centre and Width
}

// measure takes the sampled rows. Of a squashed feature it adds the two extreme
// rows, and counts a value once a class, so that a common code draws no shape to itself.
func (f *spread) measure(in data.Inputs, j int, p data.Parts, sample []int, squashed bool) {
	const fewestLevels = 8
	feature := p.Features[j]
	lowest := slices.IndexFunc(feature, func(x float64) bool { return !math.IsNaN(x) })
	highest := lowest
	for i, x := range feature {
		if lowest >= 0 && x < feature[lowest] {
			lowest = i
		} else if lowest >= 0 && x > feature[highest] {
			highest = i
		}
	}
	if squashed {
		sample = slices.Concat(sample, []int{lowest, highest})
	}
	f.byClass = make([][]float64, len(p.Classes))
	for _, i := range sample {
		if !math.IsNaN(feature[i]) {
			f.byClass[p.Truth[i]] = append(f.byClass[p.Truth[i]], in.Standard(j, feature[i]))
		}
	}
	for k := 0; squashed && k < len(f.byClass); k++ {
		slices.Sort(f.byClass[k])
		f.byClass[k] = slices.Compact(f.byClass[k])
	}
	sorted := slices.Concat(f.byClass...)
	slices.Sort(sorted)
	levels := slices.Compact(slices.Clone(sorted))
	if len(levels) < fewestLevels {
		return
	}
	// Distinct values set the widths, so that a common value cannot make them 0.
	median, middle := sorted[len(sorted)/2], levels[len(levels)/2]
	width, edge := levels[len(levels)*3/4]-levels[len(levels)/4], in.Standard(j, feature[lowest])
	if high := in.Standard(j, feature[highest]); high-median < median-edge {
		edge = high
	}
	reach := math.Abs(middle - edge)
	f.shapes = [][2]float64{
		{median, 2 * width}, {median, width}, {median, width / 2},
		{edge, 1.5 * reach}, {edge, reach / 2}, {edge, reach / 6}, {edge, reach / 20},
	}
}

// clearMargin returns the gain in log likelihood that makes a shape clearly better than none.
func (f *spread) clearMargin(rowWeight float64) float64 {
	const gain, gainPerRow = 6, 0.01
	margin := gain / rowWeight
	for _, values := range f.byClass {
		margin += gainPerRow * float64(len(values))
	}
	return margin
}

// likeliestShape returns the Centre and Width under which the classes are most likely
// to be normal, or zeros unless they beat z itself by the margin.
func (f *spread) likeliestShape(margin float64) (centre, width float64) {
	best := normality(f.byClass, 0, 0) + margin
	for _, shape := range f.shapes {
		if fit := normality(f.byClass, shape[0], shape[1]); fit > best {
			best, centre, width = fit, shape[0], shape[1]
		}
	}
	return centre, width
}

// normality is the log likelihood, but for a constant, that each class is normal
// after asinh((z-centre)/width), or as it is if width is 0.
func normality(byClass [][]float64, centre, width float64) float64 {
	const borrowed = 3 // rows' worth of the pooled variance, for the sake of tiny classes
	var fit, pooled, rows float64
	scatter := make([]float64, len(byClass))
	for k, values := range byClass {
		var m Moments
		roots := 1.0 // their product, since a logarithm for each would double the time
		for _, z := range values {
			if width != 0 {
				z = widths(z, centre, width)
				root := math.Sqrt(1 + z*z)
				z = math.Copysign(math.Log(math.Abs(z)+root), z)
				if roots *= root; roots > 1e200 {
					fit -= math.Log(roots)
					roots = 1
				}
			}
			m.Add(z)
		}
		if width != 0 {
			fit -= math.Log(roots) + m.Count*math.Log(width) // the Jacobian
		}
		scatter[k], pooled, rows = m.Scatter, pooled+m.Scatter, rows+m.Count
	}
	for k, values := range byClass {
		count := float64(len(values))
		fit -= count / 2 * math.Log((scatter[k]+borrowed*pooled/rows)/(count+borrowed))
	}
	return fit
}

// Moments are a running mean and sum of squared deviations.
type Moments struct{ Count, Mean, Scatter float64 }

// Add takes in one more value.
func (m *Moments) Add(x float64) {
	m.Count++
	step := x - m.Mean
	m.Mean += step / m.Count
	m.Scatter += step * (x - m.Mean)
}
