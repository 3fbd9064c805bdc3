package data

import (
	"context"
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
	return ScoresOf(d, values), nil
}
