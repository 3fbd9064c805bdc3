package selection

import (
	"fmt"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
)

// A sample is the rows that one search may see. Its features stay in the whole
// table, so that the folds of a wide table cost no copies.
type sample struct {
	table *data.Dataset
	rows  []int
	truth []int
	cases []string
}

// indexOf stands in for a table in cross-validation: the same rows, whose only
// feature is their position.
func indexOf(table *data.Dataset) (*data.Dataset, error) {
	p := table.Parts()
	positions := make([]float64, table.Len())
	for i := range positions {
		positions[i] = float64(i)
	}
	p.Names = []string{"position"}
	p.Features = [][]float64{positions}
	p.Kept = nil
	return data.New(p)
}

// sampleOf returns the table's rows that a part of its index names.
func sampleOf(table, index *data.Dataset) sample {
	p := index.Parts()
	s := sample{table: table, rows: make([]int, index.Len()), truth: p.Truth, cases: p.Case}
	for i, position := range p.Features[0] {
		s.rows[i] = int(position)
	}
	return s
}

func (s sample) width() int { return len(s.table.Parts().Names) }

func (s sample) name(feature int) string { return s.table.Parts().Names[feature] }

// dataset copies out some features.
func (s sample) dataset(features []int) (*data.Dataset, error) {
	p := s.table.WithFeatures(features).Subset(s.rows).Parts()
	p.Truth, p.Case = s.truth, s.cases
	return data.New(p)
}

// A division puts a sample's rows in order of inner fold, and within a fold of class.
// Without validation there is one fold, and classifiers are trained on it too.
type division struct {
	order     []int // positions in the sample
	bounds    []int // fold f has class c from bounds[2f+c] up to bounds[2f+c+1]
	counts    [2]int
	validated bool
	pooled    bool // the folds' scores make one curve; otherwise pairs are compared only within a fold
}

func (s sample) divide(validation string, folds, seed int) (*division, error) {
	v := &division{validated: validation != validationTraining}
	fold := make([]int, len(s.rows))
	cases := data.GroupCases(s.cases, s.truth)
	switch {
	case !v.validated:
		folds = 1
	case validation == validationOneOut || folds >= len(cases.Class):
		fold, folds = cases.Of, len(cases.Class)
	default:
		var err error
		if fold, err = cases.Folds(folds, seed); err != nil {
			return nil, err
		}
	}
	v.bounds = make([]int, 2*folds+1)
	v.order = make([]int, len(fold))
	for i, class := range s.truth {
		v.bounds[2*fold[i]+class+1]++
		v.counts[class]++
	}
	for at := range 2 * folds {
		held := v.bounds[at+1]
		if v.validated && held == v.counts[at%2] {
			return nil, fmt.Errorf(`too few cases have rows of class %s: an inner fold has none left to train on; `+
				`add cases, or set Validation: "training"`, s.table.Classes()[at%2])
		}
		v.pooled = v.pooled || held == 0
		v.bounds[at+1] += v.bounds[at]
	}
	next := slices.Clone(v.bounds)
	for i, class := range s.truth {
		v.order[next[2*fold[i]+class]] = i
		next[2*fold[i]+class]++
	}
	return v, nil
}

func (v *division) folds() int { return len(v.bounds) / 2 }

// of returns the values of a fold's rows, which are in the division's order.
func (v *division) of(values []float64, fold int) []float64 {
	return values[v.bounds[2*fold]:v.bounds[2*fold+2]]
}

// ofClass is of for one class.
func (v *division) ofClass(values []float64, fold, class int) []float64 {
	return values[v.bounds[2*fold+class]:v.bounds[2*fold+class+1]]
}
