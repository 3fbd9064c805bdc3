package roc

import (
	"math"
)

// A fitVariance gives the variance of any smooth function of a fit's a and b, from
// the observed information.
type fitVariance struct {
	curve *Curve
	runs  categories
	runOf []int32
	fit   *fit
	information
	ok bool
}

func newFitVariance(c *Curve, t categories, runOf []int32, f *fit) *fitVariance {
	p := &fitVariance{curve: c, runs: t, runOf: runOf, fit: f}
	p.evaluate(t, f.model, f.cuts, false)
	_, _, p.ok = p.step(f.free, 0)
	return p
}

func (p *fitVariance) clustered() bool {
	return p.curve.sample != nil && p.curve.sample.clusters != nil
}

// variance is the delta method, from the function's derivatives by a and b. Where cases have
// several rows it is the sandwich estimate. It is NaN for a parameter that was not estimated.
func (p *fitVariance) variance(slopes [2]float64) float64 {
	x, _ := p.solve(slopes, p.fit.free)
	switch {
	case !p.ok || x == [2]float64{}:
		return math.NaN()
	case p.clustered():
		return p.influence(slopes).variance(p.curve.sample.cases())
	}
	return x[0]*slopes[0] + x[1]*slopes[1]
}

// influence multiplies each row's score vector by the inverse information.
func (p *fitVariance) influence(slopes [2]float64) influence {
	x, _ := p.solve(slopes, p.fit.free)
	moves := make([]float64, len(p.runs)+1)
	p.cutMoves(moves[1:len(p.runs)], x, 0)
	byCategory := make(categories, len(p.runs))
	totals := p.runs.totals()
	var mean [2]float64
	for class := range 2 {
		p.fit.eachCategory(class, p.fit.cuts, func(k int, before, after *cumulative, probability float64) {
			if n := p.runs[k][class]; n > 0 {
				change := after.z*moves[k+1] - before.z*moves[k] + (after.a-before.a)*x[0] + (after.b-before.b)*x[1]
				byCategory[k][class] = change / probability
				mean[class] += n * byCategory[k][class] / totals[class]
			}
		})
	}
	return p.curve.influenceOf(func(point int, class uint8) float64 {
		return byCategory[p.runOf[point]][class] - mean[class]
	})
}
