package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Labels are what a probabilistic classifier learns about its classes from the
// training rows: their names and shares.
//
// Its methods take logits: for each row in turn, the logarithm of each class's
// probability, plus any constant of the row.
type Labels struct {
	Classes []string  `json:"classes"`
	Prior   []float64 `json:"prior"`
}

// LearnLabels counts the rows of each class.
func LearnLabels(d *Dataset) Labels {
	l := Labels{Classes: d.Classes()}
	for _, count := range d.Counts() {
		l.Prior = append(l.Prior, float64(count)/float64(d.Len()))
	}
	return l
}

// Posterior turns logits, in place, into one probability a class for each row.
func (l Labels) Posterior(logits []float64) [][]float64 {
	rows := l.Rows(logits)
	for _, row := range rows {
		Softmax(row)
	}
	return rows
}

// LogLR turns logits, in place, into log likelihood ratios against class 0, by
// taking away the log-odds of the training shares.
func (l Labels) LogLR(logits []float64) [][]float64 {
	odds := make([]float64, len(l.Prior))
	for k, share := range l.Prior {
		odds[k] = math.Log(share / l.Prior[0])
	}
	rows := l.Rows(logits)
	for _, row := range rows {
		for k := len(row) - 1; k >= 0; k-- {
			row[k] = row[k] - row[0] - odds[k]
		}
	}
	return rows
}

// Rows cuts one value a class for each row into rows, without copying.
func (l Labels) Rows(values []float64) [][]float64 {
	classes := len(l.Classes)
	return slices.AppendSeq(make([][]float64, 0, len(values)/classes), slices.Chunk(values, classes))
}

// Scores attaches d's truth and identity to its rows' class probabilities. It
// refuses data that numbers the classes otherwise than the training data did.
func (l Labels) Scores(d *Dataset, posterior [][]float64) (Scores, error) {
	for k, name := range d.parts.Classes {
		if trained := slices.Index(l.Classes, name); trained >= 0 && trained != k {
			return Scores{}, fmt.Errorf("the data's classes are %q, but the classifier's are %q; load both tables with the same Positive or Classes",
				d.parts.Classes, l.Classes)
		}
	}
	values := make([]float64, len(posterior))
	for i, row := range posterior {
		values[i] = row[1]
	}
	s := ScoresOf(d, values)
	s.Prior = slices.Clone(l.Prior)
	if len(s.Classes) < len(l.Classes) {
		s.Classes = append(s.Classes, l.Classes[len(s.Classes):]...)
	}
	if len(l.Classes) > 2 {
		s.Posterior = posterior
	}
	return s, nil
}

// Softmax turns one row's logits, in place, into probabilities. It returns the
// logarithm of the sum of their exponentials.
func Softmax(logits []float64) float64 {
	top, sum := slices.Max(logits), 0.0
	for k, a := range logits {
		logits[k] = 1
		if a != top {
			logits[k] = math.Exp(a - top)
		}
		sum += logits[k]
	}
	for k := range logits {
		logits[k] /= sum
	}
	return top + math.Log(sum)
}

// Rescale returns the probabilities that hold where the classes have other
// shares than in Prior. Give the prevalence of class 1, or one share a class.
// Each probability is multiplied by its class's new share over its old one, and
// the row is normalised, so the likelihood ratios stay as they are.
//
//	model := Binormal{A: 1}
//	screening := ideal(model).Score(simulate(model, 100, 1)).Rescale(0.005)
func (s Scores) Rescale(prior ...float64) (Scores, error) {
	if len(s.Prior) < 2 {
		return Scores{}, errors.New("these scores are not probabilities with known class shares; if they are, set their Prior first")
	}
	if len(prior) == 1 && len(s.Prior) == 2 {
		prior = []float64{1 - prior[0], prior[0]}
	}
	prior, err := Shares(prior, len(s.Prior))
	if err != nil {
		return Scores{}, err
	}
	old, err := Shares(s.Prior, len(s.Prior))
	if err != nil {
		return Scores{}, fmt.Errorf("the scores' Prior: %w", err)
	}
	rows, err := Probabilities(s)
	if err != nil {
		return Scores{}, err
	}
	s.Value, s.Prior = make([]float64, len(rows)), prior
	for i, row := range rows {
		sum := 0.0
		for k := range row {
			row[k] *= prior[k] / old[k]
			sum += row[k]
		}
		for k := range row {
			row[k] /= sum
		}
		s.Value[i] = row[1]
	}
	if s.Posterior != nil {
		s.Posterior = rows
	}
	return s, nil
}

// Probabilities returns a copy of the scores as one probability a class for each
// row, or an error if they cannot be probabilities.
func Probabilities(s Scores) ([][]float64, error) {
	classes := max(len(s.Prior), 2)
	if len(s.Posterior) > 0 && s.Prior == nil {
		classes = max(len(s.Posterior[0]), 2)
	}
	if (classes > 2 || s.Posterior != nil) && len(s.Posterior) != len(s.Value) {
		return nil, fmt.Errorf("the scores have %d values but %d rows in Posterior", len(s.Value), len(s.Posterior))
	}
	flat := make([]float64, 0, classes*len(s.Value))
	for i, p := range s.Value {
		switch {
		case !(p >= 0 && p <= 1):
			return nil, fmt.Errorf("the score of row %d is %v, but a probability lies between 0 and 1", i+1, p)
		case s.Posterior == nil:
			flat = append(flat, 1-p, p)
		case len(s.Posterior[i]) != classes:
			return nil, fmt.Errorf("row %d of Posterior has %d values for %d classes", i+1, len(s.Posterior[i]), classes)
		default:
			flat = append(flat, s.Posterior[i]...)
		}
	}
	return slices.Collect(slices.Chunk(flat, classes)), nil
}

// Shares checks that there is one positive share a class and that they add up
// to 1, but for rounding. It returns a copy without the rounding.
func Shares(shares []float64, classes int) ([]float64, error) {
	if len(shares) != classes {
		return nil, fmt.Errorf("there are %d shares for %d classes; give one a class", len(shares), classes)
	}
	sum := 0.0
	for _, share := range shares {
		if !(share > 0 && share < 1) {
			return nil, fmt.Errorf("the class shares are %.6g, but each must be above 0 and below 1", shares)
		}
		sum += share
	}
	if math.Abs(sum-1) > 0.0101 {
		return nil, fmt.Errorf("the class shares %.6g add up to %.6g, not 1", shares, sum)
	}
	shares = slices.Clone(shares)
	for k := range shares {
		shares[k] /= sum
	}
	return shares, nil
}
