package mlp

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A featureSample is a sample of one feature in standard units, and the shapes to try on it.
type featureSample struct {
	byClass    [][]float64
	candidates []asinhShape
}

// An asinhShape is the transform asinh((z-centre)/width).
type asinhShape struct{ centre, width float64 }

// measure takes the sampled rows. Of a squashed feature it adds the two extreme
// rows, and counts a value once a class, so that a common code draws no shape to itself.
func (f *featureSample) measure(in data.Inputs, j int, p data.Parts, sample []int, squashed bool) {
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
	median := sorted[len(sorted)/2]
	interquartile := levels[len(levels)*3/4] - levels[len(levels)/4]
	edge := in.Standard(j, feature[lowest]) // the extreme on the side of the shorter tail
	if high := in.Standard(j, feature[highest]); high-median < median-edge {
		edge = high
	}
	toEdge := math.Abs(levels[len(levels)/2] - edge)
	f.candidates = []asinhShape{
		// About the median, for two heavy tails.
		{median, 2 * interquartile}, {median, interquartile}, {median, interquartile / 2},
		// About the edge, for skew: from mild, to nearly a logarithm.
		{edge, 1.5 * toEdge}, {edge, toEdge / 2}, {edge, toEdge / 6}, {edge, toEdge / 20},
	}
}

// clearMargin returns the gain in log likelihood that makes a shape clearly better than none.
func (f *featureSample) clearMargin(rowWeight float64) float64 {
	const (
		gain       = 6    // against chance: twice this is a chi-squared of 12, for the best of seven shapes
		gainPerRow = 0.01 // against a departure that many rows detect, but that is too small to matter
	)
	margin := gain / rowWeight
	for _, values := range f.byClass {
		margin += gainPerRow * float64(len(values))
	}
	return margin
}

// likeliestShape returns the Centre and Width under which the classes are most likely
// to be normal, or zeros unless they beat z itself by the margin.
func (f *featureSample) likeliestShape(margin float64) (centre, width float64) {
	best := normality(f.byClass, 0, 0) + margin
	for _, shape := range f.candidates {
		if fit := normality(f.byClass, shape.centre, shape.width); fit > best {
			best = fit
			centre = shape.centre
			width = shape.width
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
				z = math.Copysign(math.Log(math.Abs(z)+root), z) // asinh
				roots *= root
				if roots > 1e200 {
					fit -= math.Log(roots)
					roots = 1
				}
			}
			m.Add(z)
		}
		if width != 0 {
			fit -= math.Log(roots) + m.Count*math.Log(width) // the Jacobian
		}
		scatter[k] = m.Scatter
		pooled += m.Scatter
		rows += m.Count
	}
	for k, values := range byClass {
		count := float64(len(values))
		fit -= count / 2 * math.Log((scatter[k]+borrowed*pooled/rows)/(count+borrowed))
	}
	return fit
}
