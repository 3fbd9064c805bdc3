package odds

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/wild"
	"github.com/cadxlab/cadxlab/internal/suggest"
)

// usableRows checks the data, and returns the rows to fit.
func (r *Regression) usableRows(d *data.Dataset, keepWild bool) (*data.Dataset, error) {
	p := d.Parts()
	if len(p.Classes) > 2 {
		return nil, fmt.Errorf("the data has %d classes, and odds ratios need two; load it with Merge or Positive",
			len(p.Classes))
	}
	if len(p.Features) > mostFeatures {
		return nil, fmt.Errorf("the data has %d features, and the limit is %d; Select fewer", len(p.Features),
			mostFeatures)
	}
	r.Apparent = d.ChosenWith() > 0
	if r.Apparent {
		r.note("These figures are apparent: the features were chosen with these cases, " +
			"so their ratios are too far from 1 and their p-values too small.")
	}
	incomplete := make([]bool, d.Len())
	for i := range incomplete {
		incomplete[i] = slices.ContainsFunc(p.Features, func(feature []float64) bool { return math.IsNaN(feature[i]) })
	}
	if !slices.Contains(incomplete, false) {
		return nil, errors.New("every row has a missing value; Select features with fewer of them")
	}
	d = r.without(d, incomplete, "a missing value")
	if !keepWild {
		rows, features := wildRows(d)
		d = r.without(d, rows, fmt.Sprintf("a wild value of %s, which would decide a ratio alone; "+
			"correct it, or set KeepWild", suggest.Listed(features)))
	}
	return d, d.CheckTrainable()
}

// wildRows marks the rows that have a wild value, and names the features that hold one.
func wildRows(d *data.Dataset) (marked []bool, features []string) {
	p := d.Parts()
	marked = make([]bool, d.Len())
	for j, values := range p.Features {
		sum := 0.0
		for _, x := range values {
			sum += x
		}
		rows := wild.Rows(values, sum/float64(len(values)), p.Truth)
		for _, i := range rows {
			marked[i] = true
		}
		if rows != nil {
			features = append(features, p.Names[j])
		}
	}
	return marked, features
}

// without leaves out the marked rows, if there are any, and notes what they have.
func (r *Regression) without(d *data.Dataset, marked []bool, reason string) *data.Dataset {
	var kept []int
	for i, out := range marked {
		if !out {
			kept = append(kept, i)
		}
	}
	if len(kept) == d.Len() {
		return d
	}
	r.note("Left out %d of %d rows for %s.", d.Len()-len(kept), d.Len(), reason)
	return d.Subset(kept)
}
