package classify

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A wildRule says which wild values a fit sets aside.
type wildRule int

const (
	everyWild  wildRule = iota
	hidingWild          // those that hide a feature which would stand out
	noWild
)

// A wildFeature is a feature's position and the rows of its wild values.
type wildFeature struct {
	feature int
	rows    []int
}

// fitWithoutWild returns the fit without the wild values, unless the textbook fit with
// them suits the other rows about as well. So a long tail that does no harm stays in.
func fitWithoutWild(ctx context.Context, d *data.Dataset, rule wildRule,
	fit func(context.Context, *training) (*Linear, error),
) (*Linear, error) {
	const harmless = 0.5 // the log likelihood that is lost by moving one standard error
	// A wide table has many long tails, and one of its features seldom decides the fit.
	if rule == everyWild && len(d.Parts().Names) >= d.Len() {
		rule = hidingWild
	}
	t := newTraining(d, rule)
	l, err := fit(ctx, t)
	if err != nil || t.note == "" || l.tuned() {
		return l, err
	}
	if whole, err := fit(ctx, newTraining(d, noWild)); err == nil && !whole.tuned() && len(whole.labels.Notes) == 0 {
		if whole.loss(ctx, t.rows) < l.loss(ctx, t.rows)+harmless {
			l = whole
		}
	}
	return l, ctx.Err()
}

// setAside leaves out the rows that have wild values, which gives the textbook fit to
// the others. Where rows are too few to spare, those values read as missing instead.
func (t *training) setAside(found []wildFeature) {
	p := t.rows.Parts()
	hasWild := make([]int, len(p.Truth))
	values := 0
	for _, w := range found {
		values += len(w.rows)
		for _, i := range w.rows {
			hasWild[i] = 1
		}
	}
	kept, dropped := data.Partition(hasWild, 1)
	first := found[0]
	t.note = fmt.Sprintf("%q is %.4g in row %d, which is far from its other values",
		p.Names[first.feature], p.Features[first.feature][first.rows[0]], p.Row[first.rows[0]])
	if values > 1 {
		t.note += fmt.Sprintf(" (there are %d such values in all)", values)
	}
	spare := len(dropped) <= max(len(p.Truth)/10, 1) && len(kept) > 2*len(p.Features)
	if rest := t.rows.Subset(kept); spare && rest.CheckTrainable() == nil {
		t.rows, p = rest, rest.Parts()
		t.labels.Prior = data.LearnLabels(rest).Prior
		t.note += ", so the fit leaves such rows out"
	} else {
		p.Features = slices.Clone(p.Features)
		p.Impute = true
		for _, w := range found {
			p.Features[w.feature] = w.blanked(p.Features)
		}
		t.rows, _ = data.New(p) // only values have changed, to ones that are allowed
		t.note += ", so the fit reads such values as missing"
	}
	t.note += ". Correct a mistake in the table, or load a code as MissingValues"
	for j, feature := range p.Features {
		t.inputs.Mean[j], t.inputs.SD[j] = data.MeanAndSD(feature)
	}
}

// blanked returns a copy of the feature in which the wild values are missing.
func (w wildFeature) blanked(features [][]float64) []float64 {
	values := slices.Clone(features[w.feature])
	for _, i := range w.rows {
		values[i] = math.NaN()
	}
	return values
}

// hidesFeature reports whether a feature would stand out from as many of pure noise
// as the table has, but for wild values that halve or reverse its correlation with a class.
func hidesFeature(p data.Parts, w wildFeature) bool {
	// The largest of p standard normal values is about √(2 log p), and a correlation has the SE 1/√n.
	standsOut := (1 + math.Sqrt(2*math.Log(float64(len(p.Features))))) / math.Sqrt(float64(len(p.Truth)))
	blanked := w.blanked(p.Features)
	for class := range p.Classes {
		without := correlation(blanked, p.Truth, class)
		if math.Abs(without) > standsOut && correlation(p.Features[w.feature], p.Truth, class)/without < 0.5 {
			return true
		}
	}
	return false
}

// correlation is that of a feature with being in a class.
func correlation(values []float64, truth []int, class int) float64 {
	mean, sd := data.MeanAndSD(values)
	var sum, members float64
	for i, x := range values {
		if truth[i] == class && !math.IsNaN(x) {
			sum += (x - mean) / sd
			members++
		}
	}
	return sum / math.Sqrt(members*(float64(len(values))-members))
}
