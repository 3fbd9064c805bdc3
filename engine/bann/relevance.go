package bann

import (
	"context"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// measureRelevance shuffles each feature in turn among some training rows, and
// takes the root mean square change in their mean log-odds, over √2. For a linear
// effect that is the size of the coefficient in standard units.
func (n *Network) measureRelevance(ctx context.Context, d *data.Dataset) (err error) {
	probe := d.Subset(mlp.SpreadRows(d, simd.Cases))
	order := seed.New(0, "relevance").Perm(probe.Len())
	const hiddenDraws = 32 // each costs a pass through the hidden layer for every feature
	shuffle := mlp.Shuffle{
		Lines:  n.featureLines(),
		From:   make([]int, len(order)),
		Hidden: thinned(n.draws, hiddenDraws),
	}
	for i, row := range order {
		shuffle.From[row] = order[(i+1)%len(order)]
	}

	// With few features the direct and the hidden part make up for each other, so they
	// need the same draws. With many, a direct weight is mostly noise, and needs all.
	shuffle.Direct = shuffle.Hidden
	if isWide(d) {
		shuffle.Direct = n.draws
	}
	n.Relevance, err = shuffle.Effects(ctx, n.shape, n.filler(probe.Parts().Features))
	return err
}

// featureLines lists the lines that filler writes for each feature.
func (n *Network) featureLines() [][]int {
	lines := make([][]int, n.shape.Inputs)
	next := 1 + 2*n.shape.Inputs
	for j := range lines {
		lines[j] = []int{1 + j}
	}
	if n.shape.Direct == 1 {
		return lines
	}
	for j, t := range n.terms {
		lines[j] = append(lines[j], 1+len(lines)+j)
		if t.Width != 0 {
			lines[j] = append(lines[j], next)
			next++
		}
	}
	return lines
}
