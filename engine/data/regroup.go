package data

import (
	"cmp"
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
	if err = errors.Join(err, s.CheckValues()); err != nil {
		return Scores{}, err
	}
	if s.Case == nil {
		return Scores{}, errors.New("the scores name no cases; load the table with Table{Case: ...}")
	}
	if s.Posterior != nil && len(s.Posterior[0]) > 2 {
		return Scores{}, errors.New("the scores have more than two classes; choose two with Versus first")
	}
	cases := GroupCases(s.Case, s.Truth)
	rowsOf := groupRows(cases.Of)
	first := make([]int, len(rowsOf))
	for number, rows := range rowsOf {
		first[number] = rows[0]
	}
	table := caseColumns(s.Rows(), cases.Of, first)
	return s.Derive(func(s Scores) (Scores, []int, error) {
		merged := s.subset(first).WithRows(table)
		merged.Truth, merged.Posterior = slices.Clone(cases.Class), nil
		if len(first) < s.Len() {
			merged.Prior, merged.LogOdds = nil, nil
			merged.Prevalence = 0
		}
		var values []float64
		for number, rows := range rowsOf {
			values = values[:0]
			for _, i := range rows {
				values = append(values, s.Value[i])
				if s.Seen != nil && s.Seen[i] {
					merged.Seen[number] = true
				}
			}
			merged.Value[number] = merge(rule, values)
		}
		return merged, first, nil
	})
}

// caseColumns returns the first row of each case, with the columns that are the same in all of a case's rows.
func caseColumns(d *Dataset, caseOf, first []int) *Dataset {
	if d == nil {
		return nil
	}
	varies := func(c Column) bool {
		for i, number := range caseOf {
			j := first[number]
			textDiffers := c.HasText() && c.Exact(i) != c.Exact(j)
			if textDiffers || c.Numbers != nil && cmp.Compare(c.Numbers[i], c.Numbers[j]) != 0 {
				return true
			}
		}
		return false
	}
	constant := slices.DeleteFunc(slices.Clone(d.table.Columns()), varies)
	return d.withColumns(nil, nil, constant).Subset(first)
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
	if err := s.Check(); err != nil {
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
	for i, row := range s.Posterior {
		if len(row) != len(p.Classes) {
			return Scores{}, fmt.Errorf("row %d has %d probabilities for %d classes", i+1, len(row), len(p.Classes))
		}
	}
	classes := slices.Clone(p.Classes)
	two, err := s.Derive(func(s Scores) (Scores, []int, error) {
		return s.subset(rows).ofTwo(classes, high, low), rows, nil
	})
	if v := two.Validation; v != nil {
		v.priors = slices.Clone(v.priors)
		for fold, prior := range v.priors {
			v.priors[fold] = priorOfTwo(prior, len(classes), high, low)
		}
	}
	return two, err
}

// ofTwo renumbers, in place, scores whose rows are all of two of the classes.
func (s Scores) ofTwo(classes []string, high, low int) Scores {
	for i, class := range s.Truth {
		s.Truth[i] = 0
		if class == high {
			s.Truth[i] = 1
		}
	}
	switch {
	case s.Posterior != nil:
		logOdds := make([]float64, s.Len())
		for i, row := range s.Posterior {
			if row[high] != row[low] { // both may be 0
				logOdds[i] = math.Log(row[high]) - math.Log(row[low])
			}
		}
		s.SetLogOdds(logOdds)
	case len(s.Prior) == 2 && high == 0:
		logOdds := s.Logits()
		for i, x := range logOdds {
			logOdds[i] = -x
		}
		s.SetLogOdds(logOdds)
	}
	s.Classes, s.Posterior = []string{classes[low], classes[high]}, nil
	s.Prior = priorOfTwo(s.Prior, len(classes), high, low)
	if s.Prevalence != 0 && s.Prior != nil {
		s.Prevalence = s.Prior[1]
	}
	return s
}

// priorOfTwo returns the shares of two classes among themselves, or nil if the prior lacks a class.
func priorOfTwo(prior []float64, classes, high, low int) []float64 {
	if len(prior) != classes {
		return nil
	}
	share := prior[high] / (prior[high] + prior[low])
	return []float64{1 - share, share}
}
