package explain

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/trees"
)

// treeSharer gives exact Shapley values for each pair of rows, by following both down each tree.
func treeSharer(e trees.Parts) func(context.Context, *comparison) (sharer, error) {
	filled := func(j int, x float64) float64 {
		if math.IsNaN(x) {
			return e.Inputs.Mean[j]
		}
		return x
	}
	return func(_ context.Context, c *comparison) (sharer, error) {
		rows, references, err := c.byRow(e.Inputs, filled)
		return func(ctx context.Context, first int, parts [][]float64) error {
			d := descent{sides: make([]side, len(e.Inputs.Names))}
			weights := make([][]float64, len(references))
			for i := range parts {
				d.row, d.parts = rows[first+i], parts[i]
				for r := range references {
					weights[r] = c.sumWeights(e, first+i, r)
				}
				for t := 0; t < len(e.Trees) && ctx.Err() == nil; t++ {
					d.Tree = &e.Trees[t]
					for r := range references {
						d.reference, d.weights = references[r], weights[r][d.Class:]
						d.visit(0, 0, 0, 1)
					}
				}
			}
			return ctx.Err()
		}, err
	}
}

// sumWeights returns the contribution of a change in each of an ensemble's sums.
func (c *comparison) sumWeights(e trees.Parts, row, reference int) []float64 {
	weights := make([]float64, len(e.Base))
	switch {
	case !e.Shares:
		c.logitWeights(weights, row, reference)
	case c.rows.class > 0:
		weights[c.rows.class] = c.weight(row, reference)
	default: // class 0 has what the others leave
		for k := range weights {
			weights[k] = -c.weight(row, reference)
		}
	}
	return weights
}

// A side says from which of the two rows a path takes a feature's value.
type side uint8

const (
	undecided side = iota
	ofRow
	ofReference
)

// A descent visits every leaf that some mixture of two rows reaches.
type descent struct {
	*trees.Tree
	row, reference []float64
	weights        []float64 // of a leaf's values
	sides          []side
	parts          []float64
}

// visit goes down from a node that is reached by taking a features from the row and b from the
// reference. The chance of that, in a random order of those features, is a! b! / (a+b)!.
// A leaf gives each of the a its value times that chance over a, and takes its value times
// the chance over b from each of the b. It returns those two amounts, summed over the leaves.
func (d *descent) visit(at int32, a, b, chance float64) (given, taken float64) {
	for n := d.Nodes[at]; n.Feature != trees.Leaf; n = d.Nodes[at] {
		own := n.Child(d.row[n.Feature])
		other := n.Child(d.reference[n.Feature])
		switch decided := d.sides[n.Feature]; {
		case own == other || decided == ofRow:
			at = own
		case decided == ofReference:
			at = other
		default:
			each := chance / (a + b + 1)
			d.sides[n.Feature] = ofRow
			ownGiven, ownTaken := d.visit(own, a+1, b, each*(a+1))
			d.sides[n.Feature] = ofReference
			otherGiven, otherTaken := d.visit(other, a, b+1, each*(b+1))
			d.sides[n.Feature] = undecided
			d.parts[n.Feature] += ownGiven - otherTaken
			return ownGiven + otherGiven, ownTaken + otherTaken
		}
	}
	value := 0.0
	for k, x := range d.ValuesOf(d.Nodes[at]) {
		value += d.weights[k] * x
	}
	// Where a or b is 0, nothing reads that amount.
	return value * chance / a, value * chance / b
}
