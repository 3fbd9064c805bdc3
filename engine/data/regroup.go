package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/internal/suggest"
)

// ByCase merges the rows of each case into one score, by "max", "mean",
// "median" or "min". A case takes the highest class among its rows.
//
//	s := Scores{Value: []float64{1, 3, 2, 5}, Truth: []int{0, 0, 0, 1}, Case: []string{"a", "a", "b", "b"}}
//	s.ByCase("max").Value
func (s Scores) ByCase(rule string) (Scores, error) {
	rule, err := suggest.Choose("rule", rule, "max", "mean", "median", "min")
	if err = errors.Join(err, CheckScores(s)); err != nil {
		return Scores{}, err
	}
	if s.Case == nil {
		return Scores{}, errors.New("the scores name no cases; load the table with Table{Case: ...}")
	}
	if s.Posterior != nil && len(s.Posterior[0]) > 2 {
		return Scores{}, errors.New("the scores have more than two classes; choose two with Versus first")
	}
	cases := GroupCases(s.Case, s.Truth)
	first, starts := make([]int, len(cases.Class)), make([]int, len(cases.Class)+1)
	for _, number := range cases.Of {
		starts[number]++
	}
	for number := range first {
		starts[number+1] += starts[number]
	}
	values := make([]float64, s.Len())
	for row, number := range slices.Backward(cases.Of) {
		starts[number]--
		first[number], values[starts[number]] = row, s.Value[row]
	}
	merged := SubsetScores(s, first)
	merged.Truth, merged.Posterior = cases.Class, nil
	if len(first) < s.Len() {
		merged.Prior = nil
	}
	for number := range first {
		merged.Value[number] = merge(rule, values[starts[number]:starts[number+1]])
	}
	return merged, nil
}

func merge(rule string, values []float64) float64 {
	switch rule {
	case "max":
		return slices.Max(values)
	case "min":
		return slices.Min(values)
	}
	slices.Sort(values) // so that a mean does not depend on the rows' order
	n := len(values)
	switch {
	case values[0] == values[n-1]:
		return values[0]
	case rule == "median":
		return values[(n-1)/2]/2 + values[n/2]/2
	}
	sum := 0.0
	for _, x := range values {
		sum += x
	}
	return sum / float64(n)
}

// Versus keeps the rows of two classes, the positive one first. Probabilities
// become P(positive) given that the row is one of the two. Any other score,
// such as a rating, is kept as it is.
//
//	s := scores([]float64{1, 2, 3, 4, 5, 6}, []int{0, 1, 0, 2, 1, 2})
//	roc(s.Versus("2", "1"))
func (s Scores) Versus(positive, negative string) (Scores, error) {
	if err := CheckScores(s); err != nil {
		return Scores{}, err
	}
	p := Parts{Truth: s.Truth, Classes: s.Classes}
	if err := p.fillClasses(); err != nil {
		return Scores{}, err
	}
	high, errHigh := Find("class", positive, p.Classes)
	low, errLow := Find("class", negative, p.Classes)
	if err := errors.Join(errHigh, errLow); err != nil {
		return Scores{}, err
	}
	if high == low {
		return Scores{}, fmt.Errorf("class %q is named twice; name two classes", positive)
	}
	rows := []int{}
	for i, class := range s.Truth {
		if class == high || class == low {
			rows = append(rows, i)
		}
	}
	two := SubsetScores(s, rows)
	two.Classes, two.Posterior, two.Prior = []string{p.Classes[low], p.Classes[high]}, nil, nil
	if len(s.Prior) == len(p.Classes) {
		share := shareOf(s.Prior[high], s.Prior[low])
		two.Prior = []float64{1 - share, share}
	}
	for i, row := range rows {
		two.Truth[i] = 0
		if s.Truth[row] == high {
			two.Truth[i] = 1
		}
		switch {
		case s.Posterior != nil && len(s.Posterior[row]) != len(p.Classes):
			return Scores{}, fmt.Errorf("row %d has %d probabilities for %d classes", row+1, len(s.Posterior[row]), len(p.Classes))
		case s.Posterior != nil:
			two.Value[i] = shareOf(s.Posterior[row][high], s.Posterior[row][low])
		case len(s.Prior) == 2 && high == 0:
			two.Value[i] = 1 - s.Value[row]
		}
	}
	return two, nil
}

// shareOf returns a/(a+b), and one half when neither has any weight.
func shareOf(a, b float64) float64 {
	if share := a / (a + b); !math.IsNaN(share) || a != 0 {
		return share
	}
	return 0.5
}
