package selection

import (
	"slices"

	"github.com/cadxlab/cadxlab/engine/frame"
)

// Table lists each feature that any search chose. It says whether the search on all rows
// chose it, and in how many outer folds it was chosen.
func (r *Result) Table() (*frame.Frame, error) {
	if r == nil || r.Features == nil {
		return nil, errEmpty
	}
	if r.Frequency == nil {
		return frame.New(frame.Text("feature", slices.Clone(r.Features)))
	}
	names := make([]string, len(r.Frequency))
	chosen := make([]bool, len(r.Frequency))
	folds := make([]int, len(r.Frequency))
	for i, f := range r.Frequency {
		names[i] = f.Feature
		chosen[i] = f.Chosen
		folds[i] = f.Folds
	}
	return frame.New(frame.Text("feature", names), frame.Bools("chosen", chosen), frame.Ints("folds", folds))
}
