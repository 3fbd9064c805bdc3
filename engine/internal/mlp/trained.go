package mlp

import "github.com/cadxlab/cadxlab/engine/data"

// Trained is all that a network's probabilities depend on. It is read-only.
type Trained struct {
	Inputs   data.Inputs
	Reshapes []Reshape // for each feature
	Terms    []Term    // likewise, if lines other than the inputs feed the outputs
	Shape    Shape
	Draws    [][]float32
	Filler   func(features [][]float64) Filler
}

// A Term gives a feature's further lines. One reads (q - Level - Slope u) / Spread, where
// q is the square of the input u up to Knee, and straight beyond. The other, which only
// a reshaped feature has, is its standard value held between Low and High.
type Term struct {
	Level, Slope, Spread float64
	Low, High            float64
}

// Limits on what a network reads, in standard units.
const (
	Knee       = 8   // beyond it the square of an input continues as a straight line
	InputLimit = 1e9 // keeps float32 finite on a wild value in new data
)

// Independent reports whether there are several logistic outputs, in place of a softmax.
func (t *Trained) Independent() bool { return !t.Shape.Softmax && t.Shape.Outputs > 1 }

// Reshaped lists the features that pass through asinh.
func (t *Trained) Reshaped() (features []int) {
	for j, r := range t.Reshapes {
		if r.Width != 0 {
			features = append(features, j)
		}
	}
	return features
}
