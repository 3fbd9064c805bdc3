package mrmc

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// treatmentAt returns a treatment's results, which rest on its own readings alone.
func (a *analysis) treatmentAt(t int, s *Study) (Treatment, error) {
	treatment := Treatment{Name: a.treatments[t], Mean: a.covariances.means[t], Algorithm: a.isAlgorithm(t)}
	for r, x := range a.readings[t] {
		value := math.NaN()
		var c *roc.Curve
		if x != nil {
			value = x.value
			c = x.curve
		}
		if c != nil && treatment.Algorithm { // each reader gets a copy
			var err error
			if c, err = c.Named(""); err != nil {
				return treatment, err
			}
		}
		if c != nil {
			c.Name = a.describe(t, r)
		}
		treatment.ByReader = append(treatment.ByReader, value)
		if a.kind != fractionOfRows {
			treatment.Curves = append(treatment.Curves, c)
		}
	}
	e := a.estimate(contrast{t, t}, s)
	treatment.SE = math.Sqrt(e.variance)
	treatment.DF = e.freedom
	treatment.Low, treatment.High = a.interval(t, e)
	if treatment.Low == treatment.High {
		treatment.Low, treatment.High = math.NaN(), math.NaN()
	}
	return treatment, nil
}

// interval returns the limits of a treatment's mean.
func (a *analysis) interval(t int, e estimate) (low, high float64) {
	centre := a.covariances.means[t]
	low, high = centre, centre
	share := centre / a.most
	switch {
	case !a.hasVariance(e, contrast{t, t}):
	case a.options.Interval == wald || share <= 0 || share >= 1:
		low -= e.halfWidth(a.options.Level)
		high += e.halfWidth(a.options.Level)
	default:
		halfWidth := max(e.halfWidth(a.options.Level), a.banerjeeHalfWidth(t))
		onLogit := halfWidth / a.most / (share * (1 - share))
		low = a.most*dist.Logistic(dist.Logit(share)-onLogit) - max(a.bias(t), 0)
		high = a.most*dist.Logistic(dist.Logit(share)+onLogit) - min(a.bias(t), 0)
	}
	if a.options.Fixed != FixedCases {
		unseen := a.unseen(t)
		if share >= 0.5 {
			low = min(low, centre-unseen)
		}
		if share <= 0.5 {
			high = max(high, centre+unseen)
		}
	}
	return max(low, 0), min(high, a.most)
}

// banerjeeHalfWidth is the half-width of Banerjee's interval (Sankhyā A 23:359, 1961), which
// gives the readers' part of the variance its own quantile. Satterthwaite's degrees
// of freedom are too many whenever a few readers agree by chance.
func (a *analysis) banerjeeHalfWidth(t int) float64 {
	c := a.covariances
	if a.options.Fixed != FixedNone {
		return 0
	}
	readers := estimate{c.between[t][t], max(c.readers[t]-1, 1)}
	cases := estimate{max(c.total[t][t]-c.spread[t][t], 0), math.Inf(1)}
	return math.Hypot(readers.halfWidth(a.options.Level), cases.halfWidth(a.options.Level))
}

func (a *analysis) bias(t int) (sum float64) {
	for r, x := range a.readings[t] {
		if x != nil {
			sum += a.covariances.weights[t][r] * x.bias
		}
	}
	return sum
}

// unseen is the least distance from a mean to its limit towards the middle. A
// sample that lacks the rare hard case has both too good a mean and too small a variance.
func (a *analysis) unseen(t int) float64 {
	level, ofArea := a.options.Level, (*roc.Curve).LeastMargin
	if a.options.Interval == wald {
		ofArea = (*roc.Curve).LeastError
	}
	if a.kind == wholeArea && a.crossed && a.weight == nil {
		return ofArea(a.readings[t][0].curve, level)
	}
	var count [2]int
	cases := a.casesUnder(t)
	for number, class := range a.class {
		if cases.has(number) {
			count[class]++
		}
	}
	n := count[1]
	switch {
	case a.kind == wholeArea:
		n = max(slices.Min(count[:]), 1)
		return ofArea(&roc.Curve{Negatives: n, Positives: n}, level)
	case a.name == Specificity && a.clustered: // a positive case may have negative rows
		n += count[0]
	case a.name == Specificity:
		n = count[0]
	}
	// The rule of three: a rate of misses that n cases would hide with a chance of 1 − level.
	return a.most * (1 - math.Pow(1-level, 1/float64(n)))
}
