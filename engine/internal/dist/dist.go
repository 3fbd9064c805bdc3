// Package dist holds the distribution functions that ROC analysis needs, in the
// forms that it needs: accurate in the tails, and with infinite degrees of freedom.
package dist

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Normal is the standard normal distribution function.
func Normal(x float64) float64 { return math.Erfc(-x*(1/math.Sqrt2)) / 2 }

// Density is the standard normal density.
func Density(x float64) float64 { return math.Exp(-x*x/2) * (1 / (math.Sqrt2 * math.SqrtPi)) }

// NormalQuantile inverts Normal. It clamps p to the unit interval.
func NormalQuantile(p float64) float64 {
	if math.IsNaN(p) {
		return p
	}
	return mathext.NormalQuantile(min(max(p, 0), 1))
}

// normalAbove is the number of degrees of freedom that counts as infinite.
const normalAbove = 1e7

// T is Student's distribution function.
func T(x, freedom float64) float64 {
	switch {
	case math.IsNaN(x) || !(freedom > 0):
		return math.NaN()
	case freedom > normalAbove || math.IsInf(x, 0):
		return Normal(x)
	}
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.CDF(x)
}

// TQuantile inverts T.
func TQuantile(p, freedom float64) float64 {
	switch {
	case !(freedom > 0):
		return math.NaN()
	case freedom > normalAbove:
		return NormalQuantile(p)
	}
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(p)
}

// FTail returns the chance that an F ratio exceeds f.
func FTail(f, numerator, denominator float64) float64 {
	switch {
	case !(f >= 0 && denominator > 0):
		return math.NaN()
	case denominator > normalAbove:
		return mathext.GammaIncRegComp(numerator/2, numerator*f/2)
	}
	return mathext.RegIncBeta(denominator/2, numerator/2, denominator/(denominator+numerator*f))
}

// Logit returns the log odds of p.
func Logit(p float64) float64 { return math.Log(p / (1 - p)) }

// Logistic inverts Logit.
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Solve returns where a rising function meets a target between two bounds, or
// the nearer bound. It never calls the function at a bound.
func Solve(rising func(float64) float64, target, low, high float64) float64 {
	from, to := low, high
	for range 64 {
		middle := (low + high) / 2
		if middle == low || middle == high {
			break
		}
		if rising(middle) < target {
			low = middle
		} else {
			high = middle
		}
	}
	switch {
	case low == from:
		return from
	case high == to:
		return to
	}
	return (low + high) / 2
}
