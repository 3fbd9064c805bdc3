package npga

import (
	"fmt"
	"math"
	"strconv"
)

// A Rule holds when a feature is at least a threshold, or at most one.
//
//cadxlab:type Rule
type Rule struct {
	Feature   string  `json:"feature"`
	Above     bool    `json:"above"`     // the feature must be at least Threshold; otherwise at most
	Threshold float64 `json:"threshold"` // in the feature's own units
}

// String gives the rule as text, such as "contrast ≥ 0.2".
func (r Rule) String() string {
	sign := "≤"
	if r.Above {
		sign = "≥"
	}
	format := byte('f')
	if size := math.Abs(r.Threshold); size != 0 && (size < 1e-5 || size > 1e12) {
		format = 'g'
	}
	return fmt.Sprintf("%s %s %s", r.Feature, sign, strconv.FormatFloat(r.Threshold, format, -1, 64))
}

// slack is how far a value is on the right side of the threshold.
func (r Rule) slack(x float64) float64 {
	if r.Above {
		return x - r.Threshold
	}
	return r.Threshold - x
}

// roundBetween returns the shortest decimal near the middle of two values, or
// passing if they have nothing between them.
func roundBetween(passing, failing float64) float64 {
	middle := passing/2 + failing/2
	quarter := math.Abs(passing/4 - failing/4)
	for digits := 1; digits <= 17; digits++ {
		x, err := strconv.ParseFloat(strconv.FormatFloat(middle, 'g', digits, 64), 64)
		if err == nil && math.Abs(x-middle) <= quarter && x != failing {
			return x
		}
	}
	return passing
}
