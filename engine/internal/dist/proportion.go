package dist

import "math"

// Wilson returns the score interval of a fraction (JASA 22:209, 1927), given the
// normal or t quantile of its level. The number of trials need not be whole.
func Wilson(share, trials, quantile float64) (low, high float64) {
	pull := quantile * quantile / trials
	centre := (share + pull/2) / (1 + pull)
	reach := math.Sqrt(pull*share*(1-share)+pull*pull/4) / (1 + pull)
	return min(max(centre-reach, 0), share), max(min(centre+reach, 1), share)
}
