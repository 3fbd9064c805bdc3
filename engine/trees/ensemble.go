// Package trees holds the random forest and gradient boosting.
//
// Both grow their trees with one builder. Each feature is first cut into at most 256
// bins of about equal counts, so that a node's best split comes from one pass over
// its rows and one over the bins. Each row brings a value and a weight, and a split
// maximises the sum over its two sides of (sum of values)² / (sum of weights). For a
// forest those are the row's class and how often it was drawn, which gives Gini's
// criterion. For boosting they are the loss's first and second derivatives.
//
// Only the order of a feature's values matters, so a wild value does no harm. A missing
// value reads as the training rows' median.
package trees

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

const (
	methodForest   = "forest"
	methodBoosting = "boosting"
)

// An Ensemble is a trained forest, or boosted trees. Its fields describe the fit;
// changing them changes no score.
//
//cadxlab:type TreeEnsemble
type Ensemble struct {
	Method string `json:"method"` // "forest" or "boosting"
	Rows   int    `json:"rows"`   // that it was trained on
	Trees  int    `json:"trees"`
	Leaves int    `json:"leaves"` // in all the trees

	Rounds    int     `json:"rounds,omitempty"`    // of boosting
	Rate      float64 `json:"rate,omitempty"`      // of boosting
	InnerLoss float64 `json:"innerLoss,omitempty"` // boosting's log loss on held-out cases, if they chose Rounds

	// Gain is, for each of Names, its splits' share of the fall in the training loss.
	// It favours features with many values; explain does not.
	Gain []float64 `json:"gain"`

	inputs data.Inputs // whose Mean is the median
	labels data.Labels
	shares bool      // the sums are probabilities, and not logits
	base   []float64 // for each class, what its sum starts at
	trees  []Tree
}

// Parts are what an ensemble computes, for explaining or exporting it. They are read-only.
type Parts struct {
	Inputs data.Inputs // whose Mean stands in for a missing value
	Base   []float64   // for each class, what its sum starts at
	Trees  []Tree
	// Shares says that the sums are probabilities, of which class 0 has what the others
	// leave. Otherwise they are logits.
	Shares bool
}

// Parts returns those of a trained ensemble.
//
//cadxlab:hide
func (e *Ensemble) Parts() Parts { return Parts{e.inputs, e.base, e.trees, e.shares} }

// A Tree adds a leaf's values to the sums of some classes.
type Tree struct {
	Nodes  []Node // the root first
	Values []float64
	Class  int // the first of those classes
	Width  int // and their number
}

// A Node sends a row to Next if its value is at most the threshold, and otherwise to Next+1.
type Node struct {
	Threshold float64
	Feature   int32
	Next      int32
}

// Leaf is the Feature of a leaf, whose values start at Next.
const Leaf = -1

// ValuesOf returns a leaf's values.
func (t *Tree) ValuesOf(leaf Node) []float64 { return t.Values[leaf.Next:][:t.Width] }

// Child returns the position of the node to which a split sends a value.
func (n Node) Child(value float64) int32 { return n.Next + int32(one(value > n.Threshold)) }

// one is 1 for true, and compiles to no branch.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// add takes in a tree, whose values count for a share of themselves.
func (e *Ensemble) add(g grown, share float64) {
	for i := range g.Values {
		g.Values[i] *= share
	}
	for _, s := range g.splits {
		e.Gain[s.feature] += s.gain
	}
	e.trees = append(e.trees, g.Tree)
	e.Trees++
	e.Leaves += len(g.splits) + 1
}

func newEnsemble(method string, d *data.Dataset, b *bins) *Ensemble {
	e := &Ensemble{Method: method, Rows: d.Len(), inputs: data.LearnInputs(d), labels: data.LearnLabels(d)}
	e.inputs.Mean = b.medians
	e.Gain = make([]float64, len(b.medians))
	e.base = make([]float64, len(e.labels.Classes))
	return e
}

// finish turns the gains into shares.
func (e *Ensemble) finish() *Ensemble {
	total := 0.0
	for _, gain := range e.Gain {
		total += gain
	}
	if total == 0 {
		e.labels.Notes = append(e.labels.Notes, "No tree found a split, so every row has the same score. "+
			"The features may be constant, or the rows too few for MinLeaf.")
		return e
	}
	for j := range e.Gain {
		e.Gain[j] /= total
	}
	return e
}

// Score returns each row's probability of class 1.
func (e *Ensemble) Score(ctx context.Context, d *data.Dataset) (data.Scores, error) {
	return e.model().Score(ctx, d)
}

// Posterior returns each row's probability of each class.
func (e *Ensemble) Posterior(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return e.model().Posterior(ctx, d)
}

// LogLR returns each row's log likelihood ratio of each class against class 0.
func (e *Ensemble) LogLR(ctx context.Context, d *data.Dataset) ([][]float64, error) {
	return e.model().LogLR(ctx, d)
}

// Names returns the features' names.
func (e *Ensemble) Names() []string { return slices.Clone(e.model().Inputs.Names) }

// Classes returns the classes' names, the reference first.
func (e *Ensemble) Classes() []string { return slices.Clone(e.model().Labels.Classes) }

// Notes returns what the fit has to report. Its scores carry them too.
func (e *Ensemble) Notes() []string { return slices.Clone(e.model().Labels.Notes) }

// Describe names the kind of classifier, as a legend does.
func (e *Ensemble) Describe() string {
	if e != nil && e.shares {
		return "Random forest"
	}
	return "Gradient boosting"
}

func (e *Ensemble) model() data.LogitModel {
	if e == nil || e.base == nil {
		return data.LogitModel{}
	}
	return data.LogitModel{Inputs: e.inputs, Labels: e.labels, Logits: e.logits}
}

func (e *Ensemble) logits(ctx context.Context, features [][]float64) ([]float64, error) {
	const blockValues = 1 << 15 // a block of rows stays in the cache while every tree reads it
	rows, classes := len(features[0]), len(e.base)
	blockRows := max(blockValues/len(features), 64)
	sums := slices.Repeat(e.base, rows)
	return sums, parallel.For(ctx, (rows+blockRows-1)/blockRows, func(ctx context.Context, block int) error {
		first := block * blockRows
		count := min(blockRows, rows-first)
		values := e.byRow(features, first, count)
		sums := sums[first*classes:][:count*classes]
		for t := 0; t < len(e.trees) && ctx.Err() == nil; t++ {
			e.trees[t].addTo(sums, values, count)
		}
		for row := range slices.Chunk(sums, classes) {
			e.toLogits(row)
		}
		return ctx.Err()
	})
}

// byRow copies some rows' values, a row at a time, with the missing ones filled in.
func (e *Ensemble) byRow(features [][]float64, first, count int) []float64 {
	values := make([]float64, count*len(features))
	for j, feature := range features {
		for i, x := range feature[first:][:count] {
			if math.IsNaN(x) {
				x = e.inputs.Mean[j]
			}
			values[i*len(features)+j] = x
		}
	}
	return values
}

// toLogits converts one row's sums. In a forest, class 0 has what the others leave.
func (e *Ensemble) toLogits(sums []float64) {
	if !e.shares {
		return
	}
	sums[0] = 1
	for k := 1; k < len(sums); k++ {
		sums[0] -= sums[k]
		sums[k] = math.Log(sums[k])
	}
	sums[0] = math.Log(sums[0])
}

// addTo adds each row's leaf to its sums. Several rows go down at once, so that the
// processor need not wait for one node after another.
func (t *Tree) addTo(sums, values []float64, rows int) {
	const together = 8
	width := len(values) / rows
	classes := len(sums) / rows
	for first := 0; first < rows; first += together {
		var positions [together]int32
		at := positions[:min(together, rows-first)]
		for moving := 1; moving > 0; {
			moving = 0
			for i, position := range at {
				n := t.Nodes[position]
				splits := one(n.Feature != Leaf)
				child := n.Child(values[(first+i)*width+int(n.Feature)*splits])
				at[i] += (child - position) * int32(splits)
				moving += splits
			}
		}
		for i, position := range at {
			for k, value := range t.ValuesOf(t.Nodes[position]) {
				sums[(first+i)*classes+t.Class+k] += value
			}
		}
	}
}
