package bann

import (
	"math"
	"math/rand/v2"
)

// hyperparameters are one chain's values of a prior's variables.
type hyperparameters struct {
	*prior
	log       []float64 // each kind's scale, then the direct relevances, then the hidden ones
	logSpread float64   // of the relevances

	groupSquares     []float64 // each group's sum of squared weights
	relevanceSquares []float64 // each relevance's, in units of their variances
}

func newHyperparameters(p *prior) hyperparameters {
	h := hyperparameters{
		prior:            p,
		log:              make([]float64, len(p.byScale)),
		logSpread:        spreadPrior().mean,
		groupSquares:     make([]float64, len(p.groups)),
		relevanceSquares: make([]float64, len(p.byScale)-kinds),
	}
	for kind, prior := range p.scales {
		h.log[kind] = prior.mean
	}
	return h
}

// variance returns the prior variance of a group's weights.
func (h *hyperparameters) variance(g group) float64 {
	log := h.log[g.kind]
	if g.relevance >= 0 {
		log += h.log[g.relevance]
	}
	return math.Exp(2 * log)
}

// priorOf returns the prior of one entry of log.
func (h *hyperparameters) priorOf(scale int) normal {
	if scale < kinds {
		return h.scales[scale]
	}
	return normal{0, math.Exp(h.logSpread)}
}

// gibbs draws each hyperparameter in turn, given the others and the weights.
func (h *hyperparameters) gibbs(w []float64, random *rand.Rand) {
	clear(h.groupSquares)
	for i, x := range w {
		h.groupSquares[h.groupOf[i]] += x * x
	}
	for scale, old := range h.log {
		count, squares := h.sufficientStatistics(scale)
		prior := h.priorOf(scale)
		// Given n weights, the log of their standard deviation, x, has the log likelihood
		// -n x - Σw² exp(-2x)/2, and the Fisher information 2n. A slice starts 3 posterior SDs wide.
		width := 3 / math.Sqrt(2*count+1/(prior.sd*prior.sd))
		h.log[scale] = sliceSample(random, old, width, func(x float64) float64 {
			return prior.logDensity(x) - count*x - squares*math.Exp(2*(old-x))/2
		})
	}
	h.drawSpread(random)
	h.drawShift(random, kinds, linear, squared, plain)
	h.drawShift(random, kinds+h.shape.Inputs, tanhIn, hyperbolaIn)
}

// sufficientStatistics returns how many weights a scale governs, and the sum of their squares in
// units of their variances.
func (h *hyperparameters) sufficientStatistics(scale int) (count, squares float64) {
	for _, g := range h.byScale[scale] {
		count += h.groups[g].count
		squares += h.groupSquares[g] / h.variance(h.groups[g])
	}
	return count, squares
}

// drawSpread draws the spread twice: in the centred form, given the log relevances, and then in
// the non-centred form, given their ratios to it. The first mixes well when the weights
// determine the relevances, and the second when they do not.
func (h *hyperparameters) drawSpread(random *rand.Rand) {
	relevances, prior := h.log[kinds:], spreadPrior()
	var squares, weighted float64
	for j, r := range relevances {
		var count float64
		count, h.relevanceSquares[j] = h.sufficientStatistics(kinds + j)
		squares += r * r
		weighted += count * r
	}
	old := sliceSample(random, h.logSpread, 1, func(x float64) float64 {
		return prior.logDensity(x) - float64(len(relevances))*x - squares*math.Exp(-2*x)/2
	})
	h.logSpread = sliceSample(random, old, 0.5, func(x float64) float64 {
		increase := math.Exp(x-old) - 1 // of each log relevance, as a share of itself
		density := prior.logDensity(x) - increase*weighted
		for j, r := range relevances {
			density -= h.relevanceSquares[j] * math.Exp(-2*increase*r) / 2
		}
		return density
	})
	for j := range relevances {
		relevances[j] *= math.Exp(h.logSpread - old)
	}
}

// drawShift draws an amount to add to the logs of some kinds' scales and to take from those of
// their relevances. No weight's variance depends on it, so its conditional distribution is the
// product of the normal hyperpriors. One-at-a-time updates would move along this ridge slowly.
func (h *hyperparameters) drawShift(random *rand.Rand, firstRelevance int, shiftedKinds ...int) {
	each := func(visit func(scale int, sign float64)) {
		for _, kind := range shiftedKinds {
			visit(kind, 1)
		}
		for j := range h.shape.Inputs {
			visit(firstRelevance+j, -1)
		}
	}
	var precision, weighted float64
	each(func(scale int, sign float64) {
		prior := h.priorOf(scale)
		precision += 1 / (prior.sd * prior.sd)
		weighted += sign * (prior.mean - h.log[scale]) / (prior.sd * prior.sd)
	})
	shift := weighted/precision + random.NormFloat64()/math.Sqrt(precision)
	each(func(scale int, sign float64) { h.log[scale] += sign * shift })
}
