package bann

import (
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// The kinds of weight. Each has a scale, which the sampler learns.
const (
	outputBias  = iota
	linear      // a direct connection from an input
	squared     // from the square of an input
	plain       // from the untransformed value of a reshaped feature
	tanhIn      // from an input to a tanh unit
	tanhBias    // of a tanh unit
	tanhOut     // from a tanh unit to an output
	hyperbolaIn // the same three for the units √(1+a²)-1
	hyperbolaBias
	hyperbolaOut
	kinds
)

// A prior makes each weight normal about 0. The logarithm of its standard
// deviation is the sum of two normal hyperparameters: its kind's scale and, if it reads
// a feature, that feature's relevance, of which there is one for the direct
// connections and one for the hidden layer. The spread of the relevances is learnt too,
// so features that matter alike are treated alike.
type prior struct {
	shape   mlp.Shape
	scales  [kinds]normal // the priors of their logarithms
	groups  []group
	groupOf []int   // for each weight
	byScale [][]int // the groups under each kind's scale, and then under each relevance
}

// A group is the weights that share a standard deviation.
type group struct {
	kind, relevance int // indices of hyperparameters; relevance is -1 if the weights read no feature
	count           float64
}

type normal struct{ mean, sd float64 }

func (n normal) logDensity(x float64) float64 {
	return -(x - n.mean) * (x - n.mean) / (2 * n.sd * n.sd)
}

// scalePriors returns the log-normal prior of each kind's scale, from its median and the SD of
// its logarithm. Those of the weights into an output are wide (1.5), so that the data can turn
// each part of the network on or off. The others keep a hidden unit's summed input near 1,
// where it is neither linear nor saturated. Simpler terms get the larger medians.
func scalePriors(s mlp.Shape) [kinds]normal {
	// Dividing by the root of the fan-in keeps the log-odds' prior range the same at any size.
	around := func(scale float64, fanIn int, sd float64) normal {
		return normal{math.Log(scale / math.Sqrt(float64(max(fanIn, 1)))), sd}
	}
	return [kinds]normal{
		outputBias:    around(3, 1, 0.5),
		linear:        around(1, s.Inputs, 1.5),
		squared:       around(0.5, s.Inputs, 1.5),
		plain:         around(0.25, s.Inputs, 1.5),
		tanhIn:        around(0.8, s.Inputs, 0.7),
		tanhBias:      around(1, 1, 0.5),
		tanhOut:       around(0.8, s.Tanh, 1.5),
		hyperbolaIn:   around(0.8, s.Inputs, 0.7),
		hyperbolaBias: around(0.7, 1, 0.5),
		hyperbolaOut:  around(0.6, s.Hyperbola, 1.5),
	}
}

// spreadPrior returns the prior of the logarithm of the spread, which is the SD of the log relevances.
func spreadPrior() normal { return normal{math.Log(0.6), 0.7} }

// unitKinds returns one kind for each tanh unit, and then another for each hyperbola.
func unitKinds(s mlp.Shape, tanh, hyperbola int) []int {
	return slices.Concat(slices.Repeat([]int{tanh}, s.Tanh), slices.Repeat([]int{hyperbola}, s.Hyperbola))
}

func newPrior(s mlp.Shape, terms []term) *prior {
	const none = -1
	p := &prior{shape: s, scales: scalePriors(s), byScale: make([][]int, kinds+2*s.Inputs)}
	found := map[group]int{}
	// add appends a weight of each kind.
	add := func(relevance int, ofKinds ...int) {
		for _, kind := range ofKinds {
			g := group{kind: kind, relevance: relevance}
			index, ok := found[g]
			if !ok {
				index = len(p.groups)
				found[g] = index
				p.groups = append(p.groups, g)
				p.byScale[kind] = append(p.byScale[kind], index)
				if relevance != none {
					p.byScale[relevance] = append(p.byScale[relevance], index)
				}
			}
			p.groups[index].count++
			p.groupOf = append(p.groupOf, index)
		}
	}
	add(none, unitKinds(s, tanhBias, hyperbolaBias)...)
	for j := range terms {
		add(kinds+s.Inputs+j, unitKinds(s, tanhIn, hyperbolaIn)...)
	}
	for range s.Outputs {
		add(none, outputBias)
		for _, kind := range []int{linear, squared, plain} {
			for j, t := range terms {
				if kind != plain || t.Width != 0 {
					add(kinds+j, kind)
				}
			}
		}
		add(none, unitKinds(s, tanhOut, hyperbolaOut)...)
	}
	return p
}
