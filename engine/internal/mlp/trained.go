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

// The limits beyond which a square goes on straight, and a standard value is held.
const (
	Knee       = 8
	InputLimit = inputLimit
)

// Independent reports whether there are several logistic outputs, in place of a softmax.
func (t *Trained) Independent() bool { return !t.Shape.Softmax && t.Shape.Outputs > 1 }

// Reshaped lists the features that are.
func (t *Trained) Reshaped() (features []int) {
	for j, r := range t.Reshapes {
		if r.Width != 0 {
			features = append(features, j)
		}
	}
	return features
}
