package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Classifier gives each row a score. A higher score is more suspicious.
//
//cadxlab:type Classifier
type Classifier interface {
	Score(ctx context.Context, d *Dataset) (Scores, error)
}

// A Trainer makes a classifier from training data. It may run in parallel.
//
//cadxlab:type Trainer
type Trainer func(ctx context.Context, d *Dataset) (Classifier, error)

// Scores are one value a row, with the row's truth and identity.
//
//cadxlab:type Scores
type Scores struct {
	Value     []float64   // for a probabilistic classifier, P(class 1)
	Truth     []int       // class numbers
	Case      []string    // nil when every row is its own case
	Classes   []string    // the classes' names
	Posterior [][]float64 // with more than two classes: one probability a class for each row
	Source    string      // the rows' origin, or "" if it is unknown
	Row       []int       // each row's number in Source
	Prior     []float64   // the class shares that the probabilities assume; nil if Value is no probability

	Validation *Validation // how cross-validated scores were made; nil for any others
}

// A Validation records a cross-validation, so that intervals and p-values can
// allow for the training sets that its folds share.
type Validation struct {
	Fold    []int    // the fold in which each score was held out, from 0
	Names   []string // of the folds
	Data    *Dataset // what was cross-validated
	Trainer Trainer  `fingerprint:"described"`
	// Recipe is the options that a verb made Trainer from, by which a journal knows it.
	Recipe any
}

// NewScores copies one value and one class number a row into Scores. A label
// of 0, or of -1 where the others are 1, is the reference class. Nothing says
// which cases the rows are, so compare needs to be told the Pairing.
//
//	roc(scores([]float64{0.1, 0.4, 0.35, 0.8}, []int{0, 0, 1, 1}))
//
//cadxlab:verb scores
func NewScores(values []float64, labels []int) (Scores, error) {
	s := Scores{Value: slices.Clone(values), Truth: slices.Clone(labels)}
	if !slices.ContainsFunc(labels, func(label int) bool { return label != -1 && label != 1 }) {
		for i, label := range labels {
			s.Truth[i] = max(label, 0)
		}
	}
	if err := CheckScores(s); err != nil {
		return Scores{}, err
	}
	p := Parts{Truth: s.Truth}
	err := p.fillClasses()
	s.Classes = p.Classes
	return s, err
}

// Len returns the number of rows.
func (s Scores) Len() int { return len(s.Value) }

// CheckScores reports scores that are empty, of unequal lengths or not numbers.
func CheckScores(s Scores) error {
	n := len(s.Value)
	if len(s.Truth) != n {
		return fmt.Errorf("there are %d scores but %d labels", n, len(s.Truth))
	}
	if n == 0 {
		return errors.New("there are no scores")
	}
	if s.Case != nil && len(s.Case) != n || s.Row != nil && len(s.Row) != n ||
		s.Posterior != nil && len(s.Posterior) != n || s.Validation != nil && len(s.Validation.Fold) != n {
		return fmt.Errorf("Case, Row, Posterior and folds must each be nil or have one entry for each of the %d scores", n)
	}
	limit := maxClasses
	if s.Classes != nil {
		limit = len(s.Classes)
	}
	for i, x := range s.Value {
		if math.IsNaN(x) {
			return fmt.Errorf("the score of row %d is NaN; leave that row out, or give it a score", i+1)
		}
		if class := s.Truth[i]; class < 0 || class >= limit {
			return fmt.Errorf("row %d has class %d; classes are numbered from 0 to %d", i+1, class, limit-1)
		}
	}
	return nil
}

// SubsetScores returns the given rows, which keep their identity and folds.
func SubsetScores(s Scores, rows []int) Scores {
	s.Value, s.Truth, s.Case = gather(s.Value, rows), gather(s.Truth, rows), gather(s.Case, rows)
	s.Posterior, s.Row = gather(s.Posterior, rows), gather(s.Row, rows)
	if s.Validation != nil {
		v := *s.Validation
		v.Fold = gather(v.Fold, rows)
		s.Validation = &v
	}
	return s
}

// ScoresOf attaches a dataset's truth and identity to one value a row.
func ScoresOf(d *Dataset, values []float64) Scores {
	p := &d.parts
	return Scores{
		Value: values, Truth: slices.Clone(p.Truth), Case: slices.Clone(p.Case),
		Classes: slices.Clone(p.Classes), Source: p.Source, Row: slices.Clone(p.Row),
	}
}

// Scores takes a column, such as a reader's rating, as the rows' scores.
func (d *Dataset) Scores(column string) (Scores, error) {
	values, err := d.Column(column)
	if err != nil {
		return Scores{}, err
	}
	if slices.ContainsFunc(values, math.IsNaN) {
		return Scores{}, fmt.Errorf(`column %q has missing values; leave those rows out of every curve that you compare, with data = data.Except(%[1]q, "")`, column)
	}
	return ScoresOf(d, values), nil
}
