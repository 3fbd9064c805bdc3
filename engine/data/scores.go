package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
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

// Scores are one value per row, with the row's truth and identity.
//
//cadxlab:type Scores
type Scores struct {
	Value     []float64   // for a probabilistic classifier, P(class 1)
	Truth     []int       // class numbers
	Case      []string    // nil when every row is its own case
	Classes   []string    // the classes' names
	Posterior [][]float64 // with more than two classes: one probability per class for each row
	LogOdds   []float64   // with two classes: those of Value, which stay exact where it nears 0 or 1
	Source    string      // the rows' origin, or "" if it is unknown
	Sources   []string    // each row's origin, where the rows come from several; otherwise nil
	Row       []int       // each row's number in its origin
	Prior     []float64   // the class shares that the probabilities assume; nil if Value is no probability
	Seen      []bool      // whether the classifier has seen the row's case; nil if it has seen none
	Notes     []string    // from the classifier or its folds, such as a failure to converge

	Prevalence float64     // the share of class 1 that Rescale stated; 0 if the rows' own holds
	Validation *Validation // how cross-validated scores were made; nil for any others

	table     *Dataset // that was scored
	positions []int    // of the rows in table; nil if they are all of it
}

// NewScores copies one value and one class number per row into Scores. A label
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
	if err := s.Check(); err != nil {
		return Scores{}, err
	}
	p := Parts{Truth: s.Truth}
	err := p.fillClasses()
	s.Classes = p.Classes
	return s, err
}

// Len returns the number of rows.
func (s Scores) Len() int { return len(s.Value) }

// Check reports scores that cannot be judged: they have no truth, or CheckValues finds a fault.
//
//cadxlab:hide
func (s Scores) Check() error {
	if IsUnlabelled(s.Classes) {
		return ErrUnlabelled
	}
	return s.CheckValues()
}

// CheckValues reports scores that are empty, of unequal lengths or not numbers.
//
//cadxlab:hide
func (s Scores) CheckValues() error {
	n := len(s.Value)
	if len(s.Truth) != n {
		return fmt.Errorf("there are %d scores but %d labels", n, len(s.Truth))
	}
	if n == 0 {
		return errors.New("there are no scores")
	}
	lengths := []int{len(s.Case), len(s.Sources), len(s.Row), len(s.Posterior), len(s.Seen)}
	uneven := slices.ContainsFunc(lengths, func(length int) bool { return length != 0 && length != n })
	if uneven || s.Validation != nil && len(s.Validation.Fold) != n {
		return fmt.Errorf("Case, Row, Posterior, Seen and folds must be nil or "+
			"have an entry for each of the %d scores", n)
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

// Subset returns the given rows, which keep their identity and their cross-validation.
//
//cadxlab:hide
func (s Scores) Subset(rows []int) Scores {
	rows = append([]int{}, rows...)
	subset, _ := s.Derive(func(s Scores) (Scores, []int, error) { return s.subset(rows), rows, nil })
	return subset
}

// subset copies the given rows of scores that have no Validation.
func (s Scores) subset(rows []int) Scores {
	if len(s.LogOdds) != s.Len() {
		s.LogOdds = nil
	}
	switch {
	case !s.hasTable():
		s.table, s.positions = nil, nil
	case s.positions == nil:
		s.positions = rows
	default:
		s.positions = gather(s.positions, rows)
	}
	s.Value = gather(s.Value, rows)
	s.LogOdds = gather(s.LogOdds, rows)
	s.Truth = gather(s.Truth, rows)
	s.Case = gather(s.Case, rows)
	s.Sources = gather(s.Sources, rows)
	s.Row = gather(s.Row, rows)
	s.Seen = gather(s.Seen, rows)
	s.Posterior = gather(s.Posterior, rows)
	for i, row := range s.Posterior {
		s.Posterior[i] = slices.Clone(row)
	}
	s.Classes = slices.Clone(s.Classes)
	s.Prior = slices.Clone(s.Prior)
	s.Notes = slices.Clone(s.Notes)
	return s
}

// clone copies scores that have no Validation.
func (s Scores) clone() Scores { return s.subset(column.Sequence(s.Len())) }

// Clone returns scores that share nothing changeable with s.
//
//cadxlab:hide
func (s Scores) Clone() Scores { return s.Subset(column.Sequence(s.Len())) }

// ScoresOf attaches a dataset's truth and identity to one value per row.
// Whatever learns uses Seen.Scores instead.
func ScoresOf(d *Dataset, values []float64) Scores {
	p := d.Parts()
	return Scores{
		Value:   values,
		Truth:   slices.Clone(p.Truth),
		Case:    slices.Clone(p.Case),
		Classes: slices.Clone(p.Classes),
		Source:  p.Source,
		Sources: slices.Clone(p.Sources),
		Row:     slices.Clone(p.Row),
		table:   d,
	}
}

func (s Scores) hasTable() bool {
	return s.table != nil && (s.positions == nil && s.table.Len() == s.Len() || len(s.positions) == s.Len())
}

// Rows returns the rows that were scored, with all their columns, or nil if the
// scores came from bare numbers. Their truth is the dataset's, even after Versus.
//
//cadxlab:hide
func (s Scores) Rows() *Dataset {
	switch {
	case !s.hasTable():
		return nil
	case s.positions == nil:
		return s.table
	}
	return s.table.Subset(s.positions)
}

// WithRows returns s with the dataset that Rows gives, which has a row per score, or with none.
//
//cadxlab:hide
func (s Scores) WithRows(d *Dataset) Scores {
	s.table, s.positions = d, nil
	return s
}

// Scores takes a column, such as a reader's rating, as the rows' scores.
func (d *Dataset) Scores(column string) (Scores, error) {
	values, err := d.Ranks(column)
	if err != nil {
		return Scores{}, err
	}
	if slices.ContainsFunc(values, math.IsNaN) {
		return Scores{}, fmt.Errorf(`column %q has missing values; leave those rows out of every curve `+
			`that you compare, with data = data.Except(%[1]q, "")`, column)
	}
	s := ScoresOf(d, values)
	for _, selection := range handedOut([]string{column}) {
		s.Seen = selection.Rows(d)
	}
	return s, nil
}
