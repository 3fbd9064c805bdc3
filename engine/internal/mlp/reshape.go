package mlp

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Reshape is an asinh transform that shortens the long tails of a standardised feature z. A network
// then reads (asinh((z-Centre)/Width) - Mean) / SD.
type Reshape struct {
	Centre float64 `json:"centre"`
	Width  float64 `json:"width"` // 0 where the network reads z itself
	Mean   float64 `json:"mean"`
	SD     float64 `json:"sd"`
}

// Input returns what a network reads of z.
func (r *Reshape) Input(z float64) float64 {
	z = min(max(z, -InputLimit), InputLimit)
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
		// The offset varies, so that the sample cannot keep step with a pattern in the rows.
		offset := i % (len(feature) / len(levels))
		levels[i] = feature[i*len(feature)/len(levels)+offset]
	}
	levels = slices.DeleteFunc(levels, math.IsNaN)
	slices.Sort(levels)
	levels = slices.Compact(levels)
	if len(levels) < 2 {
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

// LearnInputs measures the training features, and chooses the reshape of each. A row is
// worth rowWeight of an independent row, and gives that much evidence for a shape.
func LearnInputs(
	ctx context.Context, d *data.Dataset, rowWeight float64, which Reshaping,
) (data.Inputs, []Reshape, error) {
	// Samples of these sizes keep the time per feature constant on a tall table.
	const bulkRows, sampleRows = 128, 1024
	in := data.LearnInputs(d)
	p := d.Parts()
	sample := SpreadRows(d, sampleRows)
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
		var f featureSample
		f.measure(in, j, p, sample, squashed)
		if squashed {
			f.candidates = append(f.candidates, asinhShape{in.Standard(j, centre), 2 * distance / in.SD[j]})
		}
		margin := f.clearMargin(sampleWeight)
		if which == Every {
			margin = math.Inf(-1)
		} else if squashed {
			margin = 0
		}
		r.Centre, r.Width = f.likeliestShape(margin)
		if r.Width != 0 {
			var m Moments
			for _, x := range feature {
				if !math.IsNaN(x) {
					m.Add(r.Input(in.Standard(j, x)))
				}
			}
			r.Mean = m.Mean
			r.SD = math.Sqrt(m.Scatter / m.Count)
		}
		return r, nil
	})
	return in, reshapes, err
}
