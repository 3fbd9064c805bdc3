package validate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// rescale moves a fold's probabilities from its training shares to those of the whole set.
func (p *plan) rescale(s *data.Scores) {
	assumed := s.Prior
	data.Reweight(s, p.shares, func(int) []float64 { return assumed })
	settle(*s)
}

// settle sets a probability that differs from the prevalence only by rounding
// equal to it, so that classifiers that return their prior tie across folds.
func settle(s data.Scores) {
	const rounding = 1e-6
	even := dist.Logit(s.Prior[1])
	for i, logOdds := range s.LogOdds {
		if math.Abs(logOdds-even) < rounding {
			s.Value[i], s.LogOdds[i] = s.Prior[1], even
		}
	}
	for i, posterior := range s.Posterior {
		if floats.EqualFunc(posterior, s.Prior, func(p, share float64) bool { return math.Abs(p/share-1) < rounding }) {
			s.Value[i], s.Posterior[i] = s.Prior[1], slices.Clone(s.Prior)
		}
	}
}

// centre stands in for rescaling, for scores that are no probabilities. It subtracts the point
// midway between the two classes' mean training scores.
func centre(values []float64, fitted data.Scores) {
	first := slices.IndexFunc(fitted.Value, func(x float64) bool { return !math.IsInf(x, 0) })
	if first < 0 {
		return
	}
	// Working from one of the scores keeps a constant score exactly constant.
	origin := fitted.Value[first]
	var sum, count [2]float64
	for i, x := range fitted.Value {
		if !math.IsInf(x, 0) {
			sum[fitted.Truth[i]] += x - origin
			count[fitted.Truth[i]]++
		}
	}
	middle := origin + (sum[0]/max(count[0], 1)+sum[1]/max(count[1], 1))/2
	for i := range values {
		values[i] -= middle
	}
}
