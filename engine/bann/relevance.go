package bann

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/seed"
)

// measureRelevance shuffles each feature in turn among some training rows, and
// takes the root mean square change in their log-odds, over √2. For a linear
// effect that is the size of the coefficient in standard units.
func (n *Network) measureRelevance(ctx context.Context, d *data.Dataset) error {
	probe := data.Subset(d, mlp.SpreadRows(d, simd.Cases))
	rows, features, classes := probe.Len(), n.shape.Inputs, n.shape.Classes()
	intact, order := simd.NewTile(n.shape.Lines()), seed.New(0, "relevance").Perm(rows)
	n.filler(data.PartsOf(probe).Features)(intact, 0, rows)

	// Tile j has feature j shuffled, and the last tile none.
	lines := n.featureLines()
	shuffled := func(tile simd.Tile, first, _ int) {
		copy(tile, intact)
		if j := first / simd.Cases; j < features {
			for _, line := range lines[j] {
				for i, row := range order {
					tile.Line(line)[row] = intact.Line(line)[order[(i+1)%rows]]
				}
			}
		}
	}
	draws, odds := evenly(n.draws, min(max(3000/features, chains), 32)), make([][]float64, features+1)
	err := mlp.Predict(ctx, n.shape, shuffled, len(odds)*simd.Cases, func(v *mlp.View) error {
		logits, sums := v.Scratch, make([]float64, (classes-1)*rows)
		for _, w := range draws {
			v.Logits(logits, w)
			for k := 1; k < classes; k++ {
				for i, a := range logits.Line(k)[:rows] {
					sums[(k-1)*rows+i] += float64(a - logits[i])
				}
			}
		}
		odds[v.First/simd.Cases] = sums
		return nil
	})
	if err != nil {
		return err
	}
	for _, changed := range odds[:features] {
		squares := 0.0
		for i, sum := range odds[features] {
			squares += (changed[i] - sum) * (changed[i] - sum)
		}
		n.Relevance = append(n.Relevance, math.Sqrt(squares/float64(2*len(changed)))/float64(len(draws)))
	}
	return nil
}

// featureLines lists the lines that filler writes for each feature.
func (n *Network) featureLines() [][]int {
	lines, next := make([][]int, n.shape.Inputs), 1+2*n.shape.Inputs
	for j := range lines {
		lines[j] = []int{1 + j}
	}
	if n.shape.Direct == 1 {
		return lines
	}
	for j, t := range n.terms {
		lines[j] = append(lines[j], 1+len(lines)+j)
		if t.Width != 0 {
			lines[j], next = append(lines[j], next), next+1
		}
	}
	return lines
}
