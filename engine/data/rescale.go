package data

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Rescale returns the probabilities that hold where the classes have other
// shares than in Prior. Give the prevalence of class 1, or one share per class.
// Each probability is multiplied by its class's new share over its old one, and
// the row is normalised, so the likelihood ratios stay as they are.
//
//	model := Binormal{A: 1}
//	screening := ideal(model).Score(simulate(model, 100, 1)).Rescale(0.005)
func (s Scores) Rescale(prior ...float64) (Scores, error) {
	if len(s.Prior) < 2 {
		return Scores{}, errors.New("these scores are not probabilities with known class shares; " +
			"if they are, set their Prior first")
	}
	if len(prior) == 1 && len(s.Prior) == 2 {
		prior = []float64{1 - prior[0], prior[0]}
	}
	prior, err := Shares(prior, len(s.Prior))
	if err != nil {
		return Scores{}, err
	}
	if _, err := Shares(s.Prior, len(s.Prior)); err != nil {
		return Scores{}, fmt.Errorf("the scores' Prior: %w", err)
	}
	if _, err := s.CheckProbabilities(); err != nil {
		return Scores{}, err
	}
	// Each site has the probabilities of its own classifier, which assume that one's training shares.
	var fold []int
	priors := s.Variants().Priors
	if priors != nil {
		fold = slices.Clone(s.Validation.Fold)
	}
	rescaled, err := s.Derive(func(s Scores) (Scores, []int, error) {
		shifted := s.clone()
		shifted.Prevalence = prior[1]
		shifted.Reweight(prior, func(row int) []float64 {
			if priors != nil {
				return priors[fold[row]]
			}
			return s.Prior
		})
		return shifted, nil, nil
	})
	if rescaled.Validation != nil {
		rescaled.Validation.priors = nil
	}
	return rescaled, err
}

// Reweight moves probabilities, in place, by Bayes' rule from the class shares that each row's assume to others.
//
//cadxlab:hide
func (s *Scores) Reweight(prior []float64, assumed func(row int) []float64) {
	if s.Posterior == nil {
		logOdds, wanted := s.Logits(), prior[1]/prior[0]
		for i := range logOdds {
			old := assumed(i)
			logOdds[i] += math.Log(wanted / (old[1] / old[0]))
		}
		s.SetLogOdds(logOdds)
	}
	for i, row := range s.Posterior {
		old, sum := assumed(i), 0.0
		for k := range row {
			row[k] *= prior[k] / old[k]
			sum += row[k]
		}
		for k := range row {
			row[k] /= sum
		}
		s.Value[i] = row[1]
	}
	s.Prior = slices.Clone(prior)
}

// CheckProbabilities returns the number of classes that the scores give
// probabilities of, or an error if they cannot be probabilities.
//
//cadxlab:hide
func (s Scores) CheckProbabilities() (classes int, err error) {
	classes = max(len(s.Prior), 2)
	if len(s.Posterior) > 0 && s.Prior == nil {
		classes = max(len(s.Posterior[0]), 2)
	}
	if (classes > 2 || s.Posterior != nil) && len(s.Posterior) != len(s.Value) {
		return 0, fmt.Errorf("the scores have %d values but %d rows in Posterior", len(s.Value), len(s.Posterior))
	}
	for i, p := range s.Value {
		switch {
		case !(p >= 0 && p <= 1):
			return 0, fmt.Errorf("the score of row %d is %v, but a probability lies between 0 and 1", i+1, p)
		case s.Posterior != nil && len(s.Posterior[i]) != classes:
			return 0, fmt.Errorf("row %d of Posterior has %d values for %d classes", i+1, len(s.Posterior[i]), classes)
		}
	}
	return classes, nil
}

// Shares checks that there is one positive share per class and that they add up
// to 1, but for rounding. It returns a copy without the rounding.
func Shares(shares []float64, classes int) ([]float64, error) {
	if len(shares) != classes {
		return nil, fmt.Errorf("there are %d shares for %d classes; give one per class", len(shares), classes)
	}
	sum := 0.0
	for _, share := range shares {
		if !(share > 0 && share < 1) {
			return nil, fmt.Errorf("the class shares are %.6g, but each must be above 0 and below 1", shares)
		}
		sum += share
	}
	const rounding = 0.0101 // so that thirds may be written 0.33
	if math.Abs(sum-1) > rounding {
		return nil, fmt.Errorf("the class shares %.6g add up to %.6g, not 1", shares, sum)
	}
	shares = slices.Clone(shares)
	for k := range shares {
		shares[k] /= sum
	}
	return shares, nil
}
