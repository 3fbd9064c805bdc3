package data

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/scan"
)

// Labels are what a probabilistic classifier learns about its classes from the
// training rows, and what it passes on with its scores.
type Labels struct {
	Classes []string  `json:"classes"`
	Prior   []float64 `json:"prior"`
	Seen    *Seen     `json:"seen,omitempty"`
	Notes   []string  `json:"notes,omitempty"` // on the fit, such as a failure to converge
}

// LearnLabels counts the rows of each class.
func LearnLabels(d *Dataset) Labels {
	l := Labels{Classes: d.Classes(), Seen: SeenIn(d)}
	for _, count := range d.Counts() {
		l.Prior = append(l.Prior, float64(count)/float64(d.Len()))
	}
	return l
}

// A LogitModel is the part of scoring that all probabilistic classifiers share.
// Its zero value reports that the classifier is not trained.
type LogitModel struct {
	Inputs Inputs
	Labels Labels
	// Logits takes the features in the order of Inputs. It returns, for each row in
	// turn, the logarithm of each class's probability plus any constant of the row.
	Logits func(ctx context.Context, features [][]float64) ([]float64, error)
}

// ErrUntrained is what a classifier's zero value returns.
var ErrUntrained = errors.New("the classifier is empty; get one from a verb such as trainBANN or ideal")

// Rows returns each row's logits.
func (m LogitModel) Rows(ctx context.Context, d *Dataset) ([][]float64, error) {
	logits, err := m.finiteLogits(ctx, d)
	if err != nil {
		return nil, err
	}
	return m.Labels.Rows(logits), nil
}

func (m LogitModel) finiteLogits(ctx context.Context, d *Dataset) ([]float64, error) {
	if m.Logits == nil {
		return nil, ErrUntrained
	}
	features, err := m.Inputs.Match(d)
	if err != nil {
		return nil, err
	}
	logits, err := m.Logits(ctx, features)
	if err != nil {
		return nil, err
	}
	if i := scan.FirstNonFinite(logits); i >= 0 {
		row := i / len(m.Labels.Classes)
		return nil, fmt.Errorf("row %d has a missing or enormous value, which this classifier cannot score", row+1)
	}
	return logits, nil
}

// Score returns each row's probability of class 1.
func (m LogitModel) Score(ctx context.Context, d *Dataset) (Scores, error) {
	s, err := m.score(ctx, d)
	if err == nil {
		s.Notes = append(s.Notes, m.Inputs.Notes(d)...)
	}
	return s, err
}

func (m LogitModel) score(ctx context.Context, d *Dataset) (Scores, error) {
	if len(m.Labels.Classes) > 2 {
		posterior, err := m.Posterior(ctx, d)
		if err != nil {
			return Scores{}, err
		}
		return m.Labels.Scores(d, posterior)
	}
	logits, err := m.finiteLogits(ctx, d)
	if err != nil {
		return Scores{}, err
	}
	logOdds := make([]float64, d.Len())
	for i := range logOdds {
		logOdds[i] = logits[2*i+1] - logits[2*i]
	}
	s, err := m.Labels.attach(d, nil)
	if err != nil {
		return Scores{}, err
	}
	s.SetLogOdds(logOdds)
	return s, nil
}

// Posterior returns each row's probability of each class.
func (m LogitModel) Posterior(ctx context.Context, d *Dataset) ([][]float64, error) {
	rows, err := m.Rows(ctx, d)
	for _, row := range rows {
		softmax(row)
	}
	return rows, err
}

// LogLR returns each row's log likelihood ratios against class 0.
func (m LogitModel) LogLR(ctx context.Context, d *Dataset) ([][]float64, error) {
	rows, err := m.Rows(ctx, d)
	return m.Labels.LogLR(rows), err
}

// LogLR turns rows of logits, in place, into log likelihood ratios against class
// 0, by taking away the log-odds of the training shares.
func (l Labels) LogLR(rows [][]float64) [][]float64 {
	odds := make([]float64, len(l.Prior))
	for k, share := range l.Prior {
		odds[k] = math.Log(share / l.Prior[0])
	}
	for _, row := range rows {
		for k := len(row) - 1; k > 0; k-- {
			row[k] -= row[0] + odds[k]
		}
		row[0] = 0
	}
	return rows
}

// Rows cuts one value per class for each row into rows, without copying.
func (l Labels) Rows(values []float64) [][]float64 {
	classes := len(l.Classes)
	rows := make([][]float64, len(values)/classes)
	for i := range rows {
		rows[i] = values[i*classes:][:classes:classes]
	}
	return rows
}

// Scores attaches d's truth and identity to its rows' class probabilities. It
// refuses data that numbers the classes otherwise than the training data did.
func (l Labels) Scores(d *Dataset, posterior [][]float64) (Scores, error) {
	values := make([]float64, len(posterior))
	s, err := l.attach(d, values)
	if err != nil {
		return Scores{}, err
	}
	if len(l.Classes) > 2 {
		for i, row := range posterior {
			values[i] = row[1]
		}
		s.Posterior = posterior
		return s, nil
	}
	for i, row := range posterior {
		values[i] = math.Log(row[1]) - math.Log(row[0])
	}
	s.SetLogOdds(values)
	return s, nil
}

func (l Labels) attach(d *Dataset, values []float64) (Scores, error) {
	d = d.WithClassesOf(l.Classes)
	if err := d.CheckClassOrder(l.Classes); err != nil {
		return Scores{}, err
	}
	s, err := l.Seen.Scores(d, values)
	if err != nil {
		return Scores{}, err
	}
	s.Prior, s.Notes = slices.Clone(l.Prior), slices.Clone(l.Notes)
	if len(s.Classes) < len(l.Classes) {
		s.Classes = append(s.Classes, l.Classes[len(s.Classes):]...)
	}
	return s, nil
}

// CheckClassOrder refuses data that gives one of the trained classes, in any
// spelling, another number.
//
//cadxlab:hide
func (d *Dataset) CheckClassOrder(trained []string) error {
	for k, name := range d.classes {
		if number, err := Find("class", name, trained); err == nil && number != k {
			return fmt.Errorf("the data's classes are %q, but the classifier's are %q; "+
				"load both tables with the same Positive, or Classes in the same order", d.classes, trained)
		}
	}
	return nil
}

// softmax turns one row's logits, in place, into probabilities.
func softmax(logits []float64) {
	top, sum := slices.Max(logits), 0.0
	for k, a := range logits {
		logits[k] = 1
		if a != top {
			logits[k] = lesserOdds(a - top)
		}
		sum += logits[k]
	}
	for k := range logits {
		logits[k] /= sum
	}
}
