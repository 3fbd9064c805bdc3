package mlp

import (
	"math"
	"math/rand/v2"
)

// A Shape is a network's architecture. The network reads lines: line 0 is the
// constant 1, then come the inputs, then any further terms of the caller's.
//
// The weights are Hidden values for line 0 and for each input, and then for each
// output Direct values followed by Hidden values.
type Shape struct {
	Inputs    int  `json:"inputs"`
	Direct    int  `json:"direct"`    // how many of the first lines feed the outputs; 1 is just a bias
	Tanh      int  `json:"tanh"`      // the first hidden units
	Hyperbola int  `json:"hyperbola"` // the other hidden units, sqrt(1+a²)-1
	Outputs   int  `json:"outputs"`
	Softmax   bool `json:"softmax"` // one output per class; otherwise one logistic output for each class but 0
}

// WithClasses returns the shape with outputs for the classes. Two classes always
// get one logistic output.
func (s Shape) WithClasses(classes int, softmax bool) Shape {
	s.Outputs = classes - 1
	s.Softmax = softmax && classes > 2
	if s.Softmax {
		s.Outputs++
	}
	return s
}

// Classes returns the number of classes.
func (s Shape) Classes() int {
	if s.Softmax {
		return s.Outputs
	}
	return s.Outputs + 1
}

// Hidden returns the number of hidden units.
func (s Shape) Hidden() int { return s.Tanh + s.Hyperbola }

// Lines returns the number of lines that the network reads.
func (s Shape) Lines() int { return max(1+s.Inputs, s.Direct) }

// Output returns the position of an output's first weight, its bias.
func (s Shape) Output(k int) int { return (1+s.Inputs)*s.Hidden() + k*(s.Direct+s.Hidden()) }

// Weights returns the number of weights.
func (s Shape) Weights() int { return s.Output(s.Outputs) }

// RandomWeights returns a start for training that leaves the units unsaturated.
func (s Shape) RandomWeights(random *rand.Rand) []float64 {
	w := make([]float64, s.Weights())
	for i := range w {
		fanIn := 1 + s.Inputs
		if i >= s.Output(0) {
			fanIn = s.Direct + s.Hidden()
		}
		w[i] = random.NormFloat64() / math.Sqrt(float64(fanIn))
	}
	return w
}

// Narrow rounds weights to float32. Tiny ones become 0, since their products
// would be subnormal, which is very slow on some processors.
func Narrow(dst []float32, w []float64) []float32 {
	for i, x := range w {
		if math.Abs(x) < 1e-9 {
			x = 0
		}
		dst[i] = float32(x)
	}
	return dst
}
