package data

import (
	"cmp"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A float64 rounds the probability of log-odds above 37 to 1, and of those below -745 to 0,
// which would tie a confident classifier's scores. So beyond these log-odds a probability nears
// its limit more slowly than the logistic function does. It is then within 1e-10 of the truth.
const (
	highLogOdds = 23.1
	lowLogOdds  = -600
)

// probability returns the probability of some log-odds.
func probability(logOdds float64) float64 {
	if logOdds > highLogOdds {
		return 1 - math.Exp(-highLogOdds)/(1+math.Log(logOdds/highLogOdds))
	}
	odds := lesserOdds(-math.Abs(logOdds))
	if logOdds < 0 {
		return odds / (1 + odds)
	}
	return 1 - odds/(1+odds)
}

// lesserOdds is the exponential of log-odds that are not positive, kept from underflow.
func lesserOdds(logOdds float64) float64 {
	if logOdds < lowLogOdds {
		return math.Exp(lowLogOdds) / (1 + math.Log(logOdds/lowLogOdds))
	}
	return math.Exp(logOdds)
}

// SetLogOdds sets the scores' LogOdds, which it takes over, and their Value to
// probabilities that rank just as those do.
//
//cadxlab:hide
func (s *Scores) SetLogOdds(logOdds []float64) {
	const coarse = 15 // above this, neighbouring probabilities are over 1e-10 apart in log-odds
	values := make([]float64, len(logOdds))
	var confident []int
	for i, x := range logOdds {
		values[i] = probability(x)
		if x > coarse && !math.IsInf(x, 1) {
			confident = append(confident, i)
		}
	}
	slices.SortFunc(confident, func(i, j int) int { return cmp.Compare(logOdds[j], logOdds[i]) })
	for k := 1; k < len(confident); k++ {
		above, row := confident[k-1], confident[k]
		if logOdds[row] == logOdds[above] {
			values[row] = values[above]
		} else {
			values[row] = min(values[row], math.Nextafter(values[above], 0))
		}
	}
	s.Value, s.LogOdds = values, logOdds
}

// Logits returns the log-odds of scores that are probabilities of two classes. They
// come from Value where the scores have no LogOdds, or where Value was changed since.
//
//cadxlab:hide
func (s Scores) Logits() []float64 {
	const nudge = 1e-9 // the most by which SetLogOdds parts the ties among ten million rows
	logOdds := make([]float64, len(s.Value))
	for i, p := range s.Value {
		if len(s.LogOdds) == len(s.Value) && math.Abs(probability(s.LogOdds[i])-p) <= nudge*p {
			logOdds[i] = s.LogOdds[i]
		} else {
			logOdds[i] = dist.Logit(p)
		}
	}
	return logOdds
}
