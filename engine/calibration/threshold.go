package calibration

import (
	"errors"
	"math"
)

// Utilities are what each outcome of a decision is worth, on any one scale.
//
//cadxlab:type Utilities
type Utilities struct {
	TruePositive, FalseNegative float64 `zero:"ok"` // of calling a diseased case positive, and negative
	TrueNegative, FalsePositive float64 `zero:"ok"` // of calling a normal case negative, and positive
}

// Threshold returns the probability above which calling a case positive has the
// greater expected utility. The probabilities must hold at the prevalence where
// the decision is made; Rescale moves them there.
//
//	threshold(Utilities{FalseNegative: -50, FalsePositive: -1})
//
//cadxlab:verb threshold
func Threshold(u Utilities) (float64, error) {
	benefit, harm := u.TruePositive-u.FalseNegative, u.TrueNegative-u.FalsePositive
	if !(benefit > 0 && harm > 0) || math.IsInf(benefit+harm, 0) {
		return 0, errors.New("a right call must be worth more than a wrong one: " +
			"TruePositive above FalseNegative, and TrueNegative above FalsePositive; write costs as negative numbers")
	}
	// At this probability p, the expected gain p × benefit equals the expected loss (1 - p) × harm.
	return harm / (harm + benefit), nil
}
