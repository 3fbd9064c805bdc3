package npga

import (
	"cmp"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A layout orders weights: the hidden units, then an output for each class after
// the first. Each unit has a weight for each of its inputs, then a bias. A linear
// classifier has no hidden units.
type layout struct{ inputs, hidden, outputs int }

func (l layout) hiddenWeights() int { return l.hidden * (l.inputs + 1) }

func (l layout) outputWidth() int { return cmp.Or(l.hidden, l.inputs) + 1 }

func (l layout) weights() int { return l.hiddenWeights() + l.outputs*l.outputWidth() }

// firstUnits is the number of units that read the features.
func (l layout) firstUnits() int { return cmp.Or(l.hidden, l.outputs) }

// margins returns the outputs before their logistic function. Class 0 has margin 0.
func (l layout) margins(weights, x []float64) (m [maxClasses]float64) {
	output, width := weights[l.hiddenWeights():], l.outputWidth()
	if l.hidden == 0 {
		for k := range l.outputs {
			m[k+1] = affine(output[k*width:], x)
		}
		return m
	}
	for k := range l.outputs {
		m[k+1] = output[k*width+l.hidden]
	}
	for h := range l.hidden {
		z := logistic(affine(weights[h*(l.inputs+1):], x))
		for k := range l.outputs {
			m[k+1] += output[k*width+h] * z
		}
	}
	return m
}

func affine(unit, x []float64) float64 {
	const long = 12 // from where a vector routine is faster
	sum := unit[len(x)]
	if len(x) >= long {
		return sum + simd.Best().Dot(x, unit)
	}
	for j, value := range x {
		sum += unit[j] * value
	}
	return sum
}

func logistic(a float64) float64 { return 1 / (1 + math.Exp(-a)) }

// winner is the class with the largest margin. A tie goes to the higher class.
func winner(margins [maxClasses]float64, classes int) (class int) {
	if margins[1] >= 0 {
		class = 1
	}
	if classes > 2 && margins[2] >= max(margins[1], 0) {
		class = 2
	}
	return class
}
