package classify

import (
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// Parts returns what a trained classifier computes, for explaining or exporting it.
// For each class but 0, the weights are the intercept and then one for each feature in
// standard units. They are read-only.
//
//cadxlab:hide
func (l *Linear) Parts() (in data.Inputs, weights [][]float64) { return l.inputs, l.weights }

// Parts returns what a trained network computes, for explaining or exporting it.
//
//cadxlab:hide
func (p *Perceptron) Parts() *mlp.Trained {
	return &mlp.Trained{
		Inputs: p.inputs, Reshapes: p.reshapes, Shape: p.shape, Draws: [][]float32{p.weights},
		Filler: func(features [][]float64) mlp.Filler { return mlp.Standardised(p.inputs, p.reshapes, features) },
	}
}
