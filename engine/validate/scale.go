package validate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// rescale moves a fold's probabilities from its training shares to those of the whole set. One
// that then differs from the prevalence only by rounding is set equal to it, so that classifiers
// that return their prior tie across folds. Of two classes it moves the log-odds, for pool to read.
func (p *plan) rescale(s *data.Scores) {
	const rounding = 1e-6
	assumed := s.Prior
	if s.Posterior == nil {
		overall := dist.Logit(p.shares[1])
		trained := dist.Logit(assumed[1]) // the prior log-odds
		for i, logOdds := range s.LogOdds {
			s.LogOdds[i] = overall
			if logRatio := logOdds - trained; math.Abs(logRatio) >= rounding {
				s.LogOdds[i] += logRatio
			}
		}
		return
	}
	s.Reweight(p.shares, func(int) []float64 { return assumed })
	alike := func(probability, share float64) bool { return math.Abs(probability/share-1) < rounding }
	for i, posterior := range s.Posterior {
		if floats.EqualFunc(posterior, p.shares, alike) {
			s.Value[i] = p.shares[1]
			s.Posterior[i] = slices.Clone(p.shares)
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
