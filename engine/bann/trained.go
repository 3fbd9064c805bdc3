package bann

import "github.com/cadxlab/cadxlab/engine/internal/mlp"

// Parts returns what a trained network computes, for explaining or exporting it.
//
//cadxlab:hide
func (n *Network) Parts() *mlp.Trained {
	t := &mlp.Trained{Inputs: n.inputs, Shape: n.shape, Draws: n.draws, Filler: n.filler}
	t.Reshapes = make([]mlp.Reshape, len(n.inputs.Names))
	for j, own := range n.terms {
		t.Reshapes[j] = own.Reshape
		if n.shape.Direct > 1 {
			t.Terms = append(t.Terms, mlp.Term{
				Level: own.Level, Slope: own.Slope, Spread: own.Spread, Low: own.Low, High: own.High,
			})
		}
	}
	return t
}
