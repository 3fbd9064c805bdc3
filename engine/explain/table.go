package explain

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cadxlab/cadxlab/engine/frame"
)

func (e *Explanation) check() error {
	uneven := func(parts []float64) bool { return len(parts) != len(e.Features) }
	if e == nil || e.rows == nil || len(e.Parts) != e.rows.Len() || len(e.Scores) != len(e.Parts) ||
		len(e.Features) != len(e.rows.Names()) || slices.ContainsFunc(e.Parts, uneven) {
		return errors.New("this explanation is empty or has lost parts; make one with explain")
	}
	return nil
}

// Top returns the names of the most important groups, leaving out any of no importance.
func (e *Explanation) Top(count int) (names []string) {
	for g := 0; e != nil && g < min(count, len(e.Groups)) && e.Groups[g].Importance > 0; g++ {
		names = append(names, e.Groups[g].Name)
	}
	return names
}

// Table has a row for each group: its name, its importance, its size and its features.
func (e *Explanation) Table() (*frame.Frame, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	var importance []float64
	var sizes []int
	var names, features []string
	for _, g := range e.Groups {
		importance = append(importance, g.Importance)
		sizes = append(sizes, len(g.Features))
		names = append(names, g.Name)
		features = append(features, strings.Join(g.Features, "; "))
	}
	return frame.New(frame.Text("group", names), frame.Numbers("importance", importance),
		frame.Ints("size", sizes), frame.Text("features", features))
}

// PartsTable has a row for each that was explained: its case, if it has one, its score, the
// baseline, and each feature's part.
func (e *Explanation) PartsTable() (*frame.Frame, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	var columns []frame.Column
	if cases := e.rows.Parts().Case; cases != nil {
		columns = append(columns, frame.Text(frame.Unused("case", e.Features), cases))
	}
	columns = append(columns, frame.Numbers(frame.Unused("score", e.Features), slices.Clone(e.Scores)),
		frame.Numbers(frame.Unused("baseline", e.Features), slices.Repeat([]float64{e.Baseline}, len(e.Scores))))
	for j, name := range e.Features {
		parts := make([]float64, len(e.Parts))
		for i := range parts {
			parts[i] = e.Parts[i][j]
		}
		columns = append(columns, frame.Numbers(name, parts))
	}
	return frame.New(columns...)
}

// A Breakdown is one row's score: Baseline plus the sum of the Parts.
//
//cadxlab:type RowExplanation
type Breakdown struct {
	Features []string  // by the size of their parts, the largest first
	Values   []float64 // that the row has, before any pipeline
	Parts    []float64
	Baseline float64
	Score    float64
	Scale    string
}

// Row returns the explanation of one row, counted from 0.
func (e *Explanation) Row(i int) (*Breakdown, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	if i < 0 || i >= len(e.Parts) {
		return nil, fmt.Errorf("the row is %d, but must be between 0 and %d", i, len(e.Parts)-1)
	}
	parts := e.Parts[i]
	order := make([]int, len(e.Features))
	for j := range order {
		order[j] = j
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(parts[b]), math.Abs(parts[a])) })
	b := &Breakdown{Baseline: e.Baseline, Score: e.Scores[i], Scale: e.Scale}
	for _, j := range order {
		b.Features = append(b.Features, e.Features[j])
		b.Parts = append(b.Parts, parts[j])
		b.Values = append(b.Values, e.rows.Parts().Features[j][i])
	}
	return b, nil
}

// Table has a row for each feature: its name, its value and its part.
func (b *Breakdown) Table() (*frame.Frame, error) {
	return frame.New(frame.Text("feature", slices.Clone(b.Features)), frame.Numbers("value", slices.Clone(b.Values)),
		frame.Numbers("part", slices.Clone(b.Parts)))
}
