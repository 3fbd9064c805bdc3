package bann

import (
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// The kinds of weight. Each has a scale, which the sampler learns.
const (
	outputBias = iota
	linear
	squared
	plain
	tanhIn
	tanhBias
	tanhOut
	hyperbolaIn
	hyperbolaBias
	hyperbolaOut
	kinds
)

// A prior makes each weight normal about 0. The logarithm of its standard
// deviation is the sum of two normal variables: its kind's scale and, if it reads
// a feature, that feature's relevance, of which there is one for the direct
// connections and one for the hidden layer. The spread of the relevances is learnt too,
// so features that matter alike are treated alike.
type prior struct {
	shape   mlp.Shape
	belief  [kinds]normal
	cells   []cell
	cellOf  []int   // for each weight
	byScale [][]int // the cells under each kind's scale, and then under each relevance
}

// A cell is the weights that share a standard deviation.
type cell struct {
	kind, relevance int // indices of scales; relevance is -1 if the weights read no feature
	count           float64
}

type normal struct{ mean, sd float64 }

func (n normal) logDensity(x float64) float64 {
	return -(x - n.mean) * (x - n.mean) / (2 * n.sd * n.sd)
}

func newPrior(s mlp.Shape, terms []term) *prior {
	// Dividing by the root of the fan-in keeps the log-odds' prior range the same at any size.
	around := func(scale float64, fanIn int, sd float64) normal {
		return normal{math.Log(scale / math.Sqrt(float64(max(fanIn, 1)))), sd}
	}
	p := &prior{shape: s, byScale: make([][]int, kinds+2*s.Inputs), belief: [kinds]normal{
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
	}}
	found := map[cell]int{}
	add := func(kind, feature int) {
		c := cell{kind: kind, relevance: -1}
		if feature >= 0 {
			c.relevance = kinds + feature
			if kind >= tanhIn {
				c.relevance += s.Inputs
			}
		}
		index, ok := found[c]
		if !ok {
			index = len(p.cells)
			found[c], p.cells, p.byScale[kind] = index, append(p.cells, c), append(p.byScale[kind], index)
			if feature >= 0 {
				p.byScale[c.relevance] = append(p.byScale[c.relevance], index)
			}
		}
		p.cells[index].count++
		p.cellOf = append(p.cellOf, index)
	}
	units := func(tanh, hyperbola, feature int) {
		for range s.Tanh {
			add(tanh, feature)
		}
		for range s.Hyperbola {
			add(hyperbola, feature)
		}
	}
	units(tanhBias, hyperbolaBias, -1)
	for j := range terms {
		units(tanhIn, hyperbolaIn, j)
	}
	for range s.Outputs {
		add(outputBias, -1)
		for _, kind := range []int{linear, squared, plain} {
			for j, t := range terms {
				if kind != plain || t.Width != 0 {
					add(kind, j)
				}
			}
		}
		units(tanhOut, hyperbolaOut, -1)
	}
	return p
}

// scales are one chain's values of the prior's variables.
type scales struct {
	*prior
	log       []float64 // each kind's scale, then the direct relevances, then the hidden ones
	logSpread float64   // of the relevances
	squares   []float64 // each cell's sum of squared weights
	pull      []float64
}

func spreadBelief() normal { return normal{math.Log(0.6), 0.7} }

func newScales(p *prior) scales {
	s := scales{prior: p, log: make([]float64, len(p.byScale)), logSpread: spreadBelief().mean, squares: make([]float64, len(p.cells))}
	s.pull = make([]float64, len(s.log)-kinds)
	for kind, belief := range p.belief {
		s.log[kind] = belief.mean
	}
	return s
}

// variance returns the prior variance of a cell's weights.
func (s *scales) variance(c cell) float64 {
	log := s.log[c.kind]
	if c.relevance >= 0 {
		log += s.log[c.relevance]
	}
	return math.Exp(2 * log)
}

func (s *scales) beliefIn(scale int) normal {
	if scale < kinds {
		return s.belief[scale]
	}
	return normal{0, math.Exp(s.logSpread)}
}

// gibbs draws each variable in turn, given the others and the weights.
func (s *scales) gibbs(w []float64, random *rand.Rand) {
	clear(s.squares)
	for i, x := range w {
		s.squares[s.cellOf[i]] += x * x
	}
	for scale, old := range s.log {
		count, squares := s.under(scale)
		belief := s.beliefIn(scale)
		s.log[scale] = slice(random, old, 3/math.Sqrt(2*count+1/(belief.sd*belief.sd)), func(x float64) float64 {
			return belief.logDensity(x) - count*x - squares*math.Exp(2*(old-x))/2
		})
	}
	s.drawSpread(random)
	s.trade(random, kinds, linear, squared, plain)
	s.trade(random, kinds+s.shape.Inputs, tanhIn, hyperbolaIn)
}

// under returns how many weights a scale governs, and the sum of their squares in
// units of their variances.
func (s *scales) under(scale int) (count, squares float64) {
	for _, c := range s.byScale[scale] {
		count, squares = count+s.cells[c].count, squares+s.squares[c]/s.variance(s.cells[c])
	}
	return count, squares
}

// drawSpread draws the spread given the relevances, and again given their ratios to it.
func (s *scales) drawSpread(random *rand.Rand) {
	relevances, belief := s.log[kinds:], spreadBelief()
	var squares, weighted float64
	for j, r := range relevances {
		count, pull := s.under(kinds + j)
		s.pull[j], squares, weighted = pull, squares+r*r, weighted+count*r
	}
	old := slice(random, s.logSpread, 1, func(x float64) float64 {
		return belief.logDensity(x) - float64(len(relevances))*x - squares*math.Exp(-2*x)/2
	})
	s.logSpread = slice(random, old, 0.5, func(x float64) float64 {
		growth := math.Exp(x-old) - 1
		density := belief.logDensity(x) - growth*weighted
		for j, r := range relevances {
			density -= s.pull[j] * math.Exp(-2*growth*r) / 2
		}
		return density
	})
	for j := range relevances {
		relevances[j] *= math.Exp(s.logSpread - old)
	}
}

// trade draws how much of some weights' scale lies in their kinds and how much in
// their relevances. No weight's variance depends on that, so the draw is normal.
func (s *scales) trade(random *rand.Rand, firstRelevance int, traders ...int) {
	var precision, pull float64
	each := func(visit func(scale int, sign float64)) {
		for _, kind := range traders {
			visit(kind, 1)
		}
		for j := range s.shape.Inputs {
			visit(firstRelevance+j, -1)
		}
	}
	each(func(scale int, sign float64) {
		b := s.beliefIn(scale)
		precision, pull = precision+1/(b.sd*b.sd), pull+sign*(b.mean-s.log[scale])/(b.sd*b.sd)
	})
	shift := pull/precision + random.NormFloat64()/math.Sqrt(precision)
	each(func(scale int, sign float64) { s.log[scale] += sign * shift })
}

// slice takes one step of Neal's (2003) slice sampler from x.
func slice(random *rand.Rand, x, width float64, logDensity func(float64) float64) float64 {
	const patience = 64
	level := logDensity(x) - random.ExpFloat64()
	low := x - width*random.Float64()
	high, left := low+width, random.IntN(patience)
	for i := left; i > 0 && logDensity(low) > level; i-- {
		low -= width
	}
	for i := patience - 1 - left; i > 0 && logDensity(high) > level; i-- {
		high += width
	}
	for range patience {
		switch next := low + (high-low)*random.Float64(); {
		case logDensity(next) > level:
			return next
		case next < x:
			low = next
		default:
			high = next
		}
	}
	return x
}
