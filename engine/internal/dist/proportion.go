package dist

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Wilson returns the score interval of a fraction (JASA 22:209, 1927), given the
// normal or t quantile of its level. The number of trials need not be whole.
func Wilson(share, trials, quantile float64) (low, high float64) {
	k := quantile * quantile / trials
	centre := (share + k/2) / (1 + k)
	margin := math.Sqrt(k*share*(1-share)+k*k/4) / (1 + k)
	return min(max(centre-margin, 0), share), max(min(centre+margin, 1), share)
}

// ClopperPearson returns the exact interval of a fraction. The number of trials need not be whole.
func ClopperPearson(share, trials, level float64) (low, high float64) {
	hits := share * trials
	misses := (1 - share) * trials
	high = 1
	if hits > 0 {
		low = mathext.InvRegIncBeta(hits, misses+1, (1-level)/2)
	}
	if misses > 0 {
		high = mathext.InvRegIncBeta(hits+1, misses, (1+level)/2)
	}
	return low, high
}

// A Proportion is a share of some number of independent trials, which need not be whole.
type Proportion struct{ Share, Trials float64 }

// A Score is a test statistic at each supposed difference between two proportions.
// It falls as that rises, and is standard normal at the true one.
type Score func(difference float64) float64

// Interval returns the differences that the test accepts, given a normal or t quantile.
func (score Score) Interval(estimate, quantile float64) (low, high float64) {
	rising := func(difference float64) float64 { return -score(difference) }
	return Solve(rising, -quantile, -1, estimate), Solve(rising, quantile, estimate, 1)
}

// PairedScore is Tango's score (Statistics in Medicine 17:891, 1998), from the shares of
// pairs in which only the first succeeds and only the second. At 0 it is McNemar's test.
func PairedScore(onlyFirst, onlySecond, pairs float64) Score {
	return func(difference float64) float64 {
		// The likeliest share of onlySecond at this difference solves 2q² + bq + c = 0.
		b := -onlyFirst - onlySecond + (2-onlyFirst+onlySecond)*difference
		c := -onlySecond * difference * (1 - difference)
		q := (math.Sqrt(max(b*b-8*c, 0)) - b) / 4
		return standardised(onlyFirst-onlySecond-difference, (2*q+difference*(1-difference))/pairs)
	}
}

// UnpairedScore is the score of Miettinen and Nurminen (Statistics in Medicine 4:213, 1985).
func UnpairedScore(first, second Proportion) Score {
	trials := first.Trials + second.Trials
	return func(difference float64) float64 {
		// The likeliest second share at this difference is where the log likelihood is level.
		q := Solve(func(q float64) float64 { return -first.slope(q+difference) - second.slope(q) },
			0, max(0, -difference), min(1, 1-difference))
		variance := (first.variance(q+difference) + second.variance(q)) * trials / max(trials-1, 1)
		return standardised(first.Share-second.Share-difference, variance)
	}
}

// RatioInterval is Koopman's score interval (Biometrics 40:513, 1984) for one
// independent proportion over another, given a normal quantile.
func RatioInterval(above, below Proportion, quantile float64) (low, high float64) {
	const farthest = 50 // in the logarithm of the ratio
	rising := func(logRatio float64) float64 {
		ratio := math.Exp(logRatio)
		// The likeliest share below at this ratio is the lesser root of aq² - bq + c = 0.
		a := (above.Trials + below.Trials) * ratio
		b := above.Trials*(ratio+above.Share) + below.Trials*(1+below.Share*ratio)
		c := above.Trials*above.Share + below.Trials*below.Share
		q := 2 * c / (b + math.Sqrt(max(b*b-4*a*c, 0)))
		return standardised(ratio*below.Share-above.Share, above.variance(ratio*q)+ratio*ratio*below.variance(q))
	}
	estimate := min(max(math.Log(above.Share/below.Share), -farthest), farthest)
	high = math.Inf(1)
	if above.Share > 0 {
		low = math.Exp(Solve(rising, -quantile, -farthest, estimate))
	}
	if below.Share > 0 {
		high = math.Exp(Solve(rising, quantile, estimate, farthest))
	}
	return low, high
}

// slope is the derivative of the log likelihood at a supposed share.
func (p Proportion) slope(share float64) float64 {
	return p.Trials * (p.Share - share) / (share * (1 - share))
}

// Variance estimates the variance of the share.
func (p Proportion) Variance() float64 { return p.variance(p.Share) }

func (p Proportion) variance(share float64) float64 { return share * (1 - share) / p.Trials }

// standardised is a gap over its standard error, and 0 for no gap even if that is 0.
func standardised(gap, variance float64) float64 {
	if gap == 0 {
		return 0
	}
	return gap / math.Sqrt(max(variance, 0))
}

// BetaQuantile is a quantile of the beta distribution with a mean and a variance.
// Where there is none such, it is the end of the unit interval on that side.
func BetaQuantile(mean, variance, p float64) float64 {
	size := mean*(1-mean)/variance - 1
	if !(size > 0) || math.IsInf(size, 0) {
		return math.Round(p)
	}
	return mathext.InvRegIncBeta(mean*size, (1-mean)*size, p)
}
