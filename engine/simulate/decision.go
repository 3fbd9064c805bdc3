package simulate

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/dist"
	"github.com/cadxlab/cadxlab/engine/roc"
)

// SNR returns the signal-to-noise ratio: the distance between the two classes'
// means over the root mean square of their standard deviations.
//
//	ideal(Binormal{D: 5, A: 0.447, B: 0.5}).SNR()
func (o *Observer) SNR() (float64, error) {
	if err := o.checkTwoClasses(); err != nil {
		return 0, err
	}
	normal, abnormal := o.classes[0], o.classes[1]
	if normal.mirrored {
		return 0, nil
	}
	return floats.Distance(normal.mean, abnormal.mean, 2) * math.Sqrt2 / math.Hypot(normal.sd, abnormal.sd), nil
}

// SNR returns the signal-to-noise ratio, A·sqrt(2D/(1+B²)).
func (m Binormal) SNR() (float64, error) {
	o, err := Ideal(m)
	if err != nil {
		return 0, err
	}
	return o.SNR()
}

// ROC returns the ideal observer's curve, from the distributions themselves and
// with no sampling. The model must have two classes.
//
//	ideal(Binormal{D: 5, A: 0.447, B: 0.5}).ROC()
func (o *Observer) ROC() (*roc.Curve, error) {
	law, err := o.law()
	if err != nil {
		return nil, err
	}
	points, area := trace(law)
	fpf := make([]float64, len(points))
	tpf := make([]float64, len(points))
	for i, p := range points {
		fpf[i], tpf[i] = p.fpf, p.tpf
	}
	curve, err := roc.Exact(fpf, tpf, area)
	if err != nil {
		return nil, err
	}
	return curve.Named("Ideal observer")
}

// Density returns the density of the ideal observer's score among the rows of a
// class, at each of the given scores. The model must have two classes.
//
//	y := linspace(0.01, 0.99, 99)
//	line(y, ideal(Binormal{A: 1, B: 0.5}).Density(1, y))
func (o *Observer) Density(class int, scores []float64) ([]float64, error) {
	law, err := o.law()
	switch {
	case err != nil:
		return nil, err
	case class != 0 && class != 1:
		return nil, fmt.Errorf("the class is %d, but must be 0 or 1", class)
	case law == linearLaw{}:
		return nil, errors.New("the classes are alike, so every row has the same score, which has no density")
	}
	densities := make([]float64, len(scores))
	for i, y := range scores {
		if y > 0 && y < 1 {
			// The score is the logistic function of the log ratio plus the prior log-odds.
			logRatio := dist.Logit(y) - dist.Logit(o.labels.Prior[1])
			densities[i] = law.density(class, logRatio) / (y * (1 - y)) // the change of variable
		}
	}
	return densities, nil
}

// Limits returns the lowest and highest score that the ideal observer can give.
// Unequal variances keep it away from 0 or from 1.
func (o *Observer) Limits() (low, high float64, err error) {
	law, err := o.law()
	if err != nil {
		return 0, 0, err
	}
	low, high = law.limits()
	odds := dist.Logit(o.labels.Prior[1])
	return dist.Logistic(low + odds), dist.Logistic(high + odds), nil
}

func (o *Observer) checkTwoClasses() error {
	if err := o.check(); err != nil {
		return err
	}
	if len(o.classes) != 2 {
		return fmt.Errorf("this needs a model of two classes, and there are %d; make a model of the two to compare",
			len(o.classes))
	}
	return nil
}

// A point is where a threshold on the log likelihood ratio puts the observer.
type point struct{ threshold, fpf, tpf float64 }

// trace is adaptive quadrature: it halves steps of the threshold until the curve is straight between them.
// It returns the points and the area.
func trace(l law) (points []point, area float64) {
	const (
		farthest = 40 // beyond it either fraction is within exp(-40) of a corner
		straight = 1e-9
		deepest  = 40
	)
	if l == (linearLaw{}) {
		return []point{{}}, 0.5
	}
	at := func(t float64) point {
		return point{threshold: t, fpf: min(max(l.tail(0, t), 0), 1), tpf: min(max(l.tail(1, t), 0), 1)}
	}
	trapezoid := func(a, b point) float64 { return (a.fpf - b.fpf) * (a.tpf + b.tpf) / 2 }
	var fill func(a, b point, depth int)
	fill = func(a, b point, depth int) {
		middle := at((a.threshold + b.threshold) / 2)
		whole := trapezoid(a, b)
		halves := trapezoid(a, middle) + trapezoid(middle, b)
		if depth < deepest && (math.Abs(halves-whole) > straight || max(a.fpf-b.fpf, a.tpf-b.tpf) > 0.01) {
			fill(a, middle, depth+1)
			fill(middle, b, depth+1)
			return
		}
		points = append(points, b)
		area = area + halves + (halves-whole)/3 // Richardson extrapolation
	}
	low, high := l.limits()
	first := at(max(low, -farthest))
	last := at(min(high, farthest))
	points = append(points, first)
	fill(first, last, 0)
	return points, min(area+trapezoid(point{fpf: 1, tpf: 1}, first)+trapezoid(last, point{}), 1)
}
