package selection

import (
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// Table lists each feature that any search chose: whether the search on all rows
// did, and in how many outer folds.
func (r *Result) Table() (*frame.Frame, error) {
	if r == nil || r.Features == nil {
		return nil, errEmpty
	}
	if r.Frequency == nil {
		return frame.New(frame.Text("feature", slices.Clone(r.Features)))
	}
	names, chosen, folds := make([]string, len(r.Frequency)), make([]bool, len(r.Frequency)), make([]int, len(r.Frequency))
	for i, f := range r.Frequency {
		names[i], chosen[i], folds[i] = f.Feature, f.Chosen, f.Folds
	}
	return frame.New(frame.Text("feature", names), frame.Bools("chosen", chosen), frame.Ints("folds", folds))
}
