package classify

import (
	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// PartsOfLinear returns what a trained classifier computes, for explaining or exporting it.
// For each class but 0, the weights are the intercept and then one for each feature in
// standard units. They are read-only.
func PartsOfLinear(l *Linear) (in data.Inputs, weights [][]float64) { return l.inputs, l.weights }

// PartsOfPerceptron is PartsOfLinear for a network.
func PartsOfPerceptron(p *Perceptron) *mlp.Trained {
	return &mlp.Trained{
		Inputs: p.inputs, Reshapes: p.reshapes, Shape: p.shape, Draws: [][]float32{p.weights},
		Filler: func(features [][]float64) mlp.Filler { return mlp.Standardised(p.inputs, p.reshapes, features) },
	}
}
