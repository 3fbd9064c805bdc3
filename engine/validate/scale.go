package validate

import (
	"fmt"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// rescale turns probabilities under s.Prior into those under other class
// shares, by Bayes' rule.
func rescale(s *data.Scores, shares []float64) error {
	if len(s.Prior) != len(shares) || !(slices.Min(s.Prior) > 0) {
		return fmt.Errorf("the classifier's Prior is %v; it needs a positive share for each of the %d classes", s.Prior, len(shares))
	}
	if !(slices.Min(s.Value) >= 0 && slices.Max(s.Value) <= 1) {
		return fmt.Errorf("the classifier has a Prior, but its scores run from %v to %v and so are no probabilities",
			slices.Min(s.Value), slices.Max(s.Value))
	}
	if s.Posterior == nil {
		if len(shares) > 2 {
			return fmt.Errorf("the classifier has a Prior for %d classes but gives no Posterior", len(shares))
		}
		from, to := dist.Logit(s.Prior[1]/(s.Prior[0]+s.Prior[1])), dist.Logit(shares[1])
		for i, p := range s.Value {
			s.Value[i] = dist.Logistic(evidence(dist.Logit(p)-from) + to)
		}
		return nil
	}
	for i, given := range s.Posterior {
		if len(given) != len(shares) {
			return fmt.Errorf("the classifier gave %d probabilities for %d classes", len(given), len(shares))
		}
		posterior, sum := make([]float64, len(shares)), 0.0
		for class, p := range given {
			posterior[class] = shares[class] * math.Exp(evidence(math.Log(p/s.Prior[class])))
			sum += posterior[class]
		}
		for class := range posterior {
			posterior[class] /= sum
		}
		s.Posterior[i], s.Value[i] = posterior, posterior[1]
	}
	return nil
}

// evidence zeroes a log likelihood ratio that is only rounding, so that
// classifiers that return their prior tie across folds.
func evidence(logRatio float64) float64 {
	if math.Abs(logRatio) < 1e-6 {
		return 0
	}
	return logRatio
}

// centre is rescale for scores that are no probabilities. It subtracts the point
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
