package simulate

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
)

// A law is the distribution of the log likelihood ratio in each of two classes.
type law interface {
	tail(class int, t float64) float64 // the chance that it exceeds t
	density(class int, t float64) float64
	limits() (low, high float64)
}

func (o *Observer) law() (law, error) {
	if err := o.checkTwoClasses(); err != nil {
		return nil, err
	}
	normal, abnormal := o.classes[0], o.classes[1]
	if normal.mirrored {
		l := &xorLaw{offset: math.Sqrt2 * normal.mean[0]}
		quad.Legendre{}.FixedLocations(l.nodes[:], l.weights[:], 0, 1)
		return l, nil
	}
	gap := floats.Distance(normal.mean, abnormal.mean, 2) / normal.sd
	b := normal.sd / abnormal.sd
	if math.Abs(b-1) < 1e-8 {
		return linearLaw{gap}, nil
	}
	// In class 0's units, the ratio's contours are spheres about a point on the
	// line through the means.
	d := float64(len(normal.mean))
	precisionGap := 1 - b*b
	centre := -gap * b * b / precisionGap
	return quadraticLaw{
		freedom: d, extreme: d*math.Log(b) - gap*gap*b*b/(2*precisionGap),
		scale:         [2]float64{precisionGap / 2, precisionGap / (2 * b * b)},
		noncentrality: [2]float64{centre * centre, (centre - gap) * (centre - gap) * b * b},
	}, nil
}

// A linearLaw holds for equal variances, with the means gap deviations apart.
type linearLaw struct{ gap float64 }

func (l linearLaw) standard(class int, t float64) float64 {
	return (float64(class)-0.5)*l.gap - t/l.gap
}

func (l linearLaw) tail(class int, t float64) float64 { return dist.Normal(l.standard(class, t)) }

func (l linearLaw) density(class int, t float64) float64 {
	return dist.Density(l.standard(class, t)) / l.gap
}

func (l linearLaw) limits() (low, high float64) {
	if l.gap == 0 {
		return 0, 0
	}
	return math.Inf(-1), math.Inf(1)
}

// A quadraticLaw holds for unequal variances. In each class, the log likelihood
// ratio is extreme plus scale times a chi-squared variable with the given noncentrality.
type quadraticLaw struct {
	freedom, extreme     float64
	scale, noncentrality [2]float64
}

func (l quadraticLaw) tail(class int, t float64) float64 {
	below, _ := noncentral(l.freedom, l.noncentrality[class], (t-l.extreme)/l.scale[class])
	if l.scale[class] < 0 {
		return below
	}
	return 1 - below
}

func (l quadraticLaw) density(class int, t float64) float64 {
	_, density := noncentral(l.freedom, l.noncentrality[class], (t-l.extreme)/l.scale[class])
	return density / math.Abs(l.scale[class])
}

func (l quadraticLaw) limits() (low, high float64) {
	if l.scale[0] < 0 {
		return math.Inf(-1), l.extreme
	}
	return l.extreme, math.Inf(1)
}

// noncentral returns the distribution function and the density of a noncentral
// chi-squared variable, which is a Poisson mixture of central ones.
func noncentral(freedom, noncentrality, x float64) (below, density float64) {
	const tooManyTerms = 1e5
	switch {
	case x <= 0:
		return 0, 0
	case noncentrality > tooManyTerms:
		// The other coordinates then add a near constant to one squared normal, and
		// the root is normal but for terms of the order of freedom/noncentrality^1.5.
		mean := math.Sqrt(noncentrality + freedom - 1)
		sd := math.Sqrt(1 - (freedom-1)/(2*mean*mean))
		z := (math.Sqrt(x) - mean) / sd
		return dist.Normal(z), dist.Density(z) / (2 * math.Sqrt(x) * sd)
	}
	rate := max(noncentrality/2, 1e-300)
	width := 9*math.Sqrt(rate) + 20 // nine standard deviations of the Poisson weights, and more for a small rate
	last := math.Ceil(rate + width)
	logWeight := logPoisson(last, rate)
	logStep := logPoisson(freedom/2+last, x/2)
	central := mathext.GammaIncReg(freedom/2+last, x/2)
	// Going down in degrees of freedom, the central distribution function only gains terms, so nothing cancels.
	for j := last; j >= max(rate-width, 0); j-- {
		logStep += math.Log((freedom + 2*j) / x)
		weight := math.Exp(logWeight)
		step := math.Exp(logStep)
		below += weight * central
		density += weight * step / 2
		central += step
		logWeight += math.Log(j / rate)
	}
	return below, density
}

// logPoisson returns log(rate^k exp(-rate) / Γ(k+1)).
func logPoisson(k, rate float64) float64 {
	logFactorial, _ := math.Lgamma(k + 1)
	return k*math.Log(rate) - rate - logFactorial
}

// An xorLaw works along the diagonals u and v, where the clusters lie offset from
// the origin and the log likelihood ratio is logCosh(offset·v) - logCosh(offset·u).
type xorLaw struct {
	offset         float64
	nodes, weights [128]float64
}

func (l *xorLaw) tail(class int, t float64) float64 {
	if t < 0 { // swapping u and v swaps the classes and the sign
		return 1 - l.tail(1-class, -t)
	}
	meanU := l.offset * float64(1-class)
	meanV := l.offset * float64(class)
	low := max(meanU-8, 0)
	high := meanU + 8
	sum := 0.0
	for i, node := range l.nodes {
		u := low + (high-low)*node*node // crowds the nodes at u = 0, where v has a near kink
		level := t + logCosh(l.offset*u)
		v := (level + math.Log1p(math.Sqrt(max(-math.Expm1(-2*level), 0)))) / l.offset // inverts logCosh
		densityOfU := dist.Density(u-meanU) + dist.Density(u+meanU)                    // of its absolute value
		tailOfV := dist.Normal(meanV-v) + dist.Normal(-meanV-v)
		sum += l.weights[i] * 2 * node * densityOfU * tailOfV
	}
	return sum * (high - low)
}

func (l *xorLaw) density(class int, t float64) float64 {
	const h = 1e-5
	return max(l.tail(class, t-h)-l.tail(class, t+h), 0) / (2 * h)
}

func (l *xorLaw) limits() (low, high float64) { return math.Inf(-1), math.Inf(1) }
