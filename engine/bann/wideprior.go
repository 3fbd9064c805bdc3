package bann

import (
	"math"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// isWide reports whether a table has so many features, and so few rows for each,
// that most weights stay as uncertain as the prior left them.
func isWide(d *data.Dataset) bool {
	features := len(d.Parts().Features)
	return features >= 48 && d.Len() <= 4*features
}

// spread is the index of the relevances' spread, after the scales.
const spread = kinds

const (
	// The spread is normal, and its sign does not matter. At 0 all features are alike,
	// and at 3 one or two of a thousand have nearly all the variance.
	spreadMean, spreadSD = 1.3, 0.9

	// A scale's variable x enters as x + tailWeight x³. Few rows cannot settle a scale, so its
	// prior is narrow, but these heavy tails give way to clear evidence.
	tailWeight = 0.1
)

// The parts of the network, to each of which a feature has a relevance.
const (
	directPart = iota
	hiddenPart
	parts
)

// A widePrior makes the weights of a wide table a function of independent standard
// normal variables. This is the non-centred form (Papaspiliopoulos, Roberts and
// Sköld, 2007), in which the weights follow when a hyperparameter moves.
//
// A weight is its own variable, times the scale of its kind, times the relevance of
// the feature that it reads, if any. A relevance is exp(spread × its variable), divided by
// the root mean square of all the features'. So a scale alone sets how far its weights move
// the log-odds, and the relevances only share that among the features.
//
// It holds working memory, so one goroutine may use it at a time.
type widePrior struct {
	rows       *mlp.WideRows
	path       simd.Path
	logScales  [kinds]normal // their priors, but for the tails
	groups     []lineGroup
	otherKinds []int // of each weight that reads no feature

	// What setWeights found:
	values     [kinds + 1]float64 // the scales and the spread
	relevances []simd.Tile        // for each block, a line per part, not yet divided
	squares    [parts]float64     // their sums of squares
	deviations []simd.Tile        // for each block, a line per group

	present []simd.Tile // for each block, a line that is 1 but for the padding
	line    simd.Tile
}

// A lineGroup is the lines of a block that hold weights of one kind.
type lineGroup struct{ kind, part, first, end int }

// variables are a value for each of a wide prior's standard normal variables.
type variables struct {
	blocks []simd.Tile // the lines of the weights, and then one of relevances for each part
	others []float64   // the weights that read no feature, and then the scales and the spread
}

func newWidePrior(rows *mlp.WideRows) *widePrior {
	p := &widePrior{rows: rows, path: simd.Best(), line: simd.NewTile(1)}

	p.logScales = scalePriors(rows.Shape)
	for _, kind := range outputKinds() {
		p.logScales[kind].sd = 0.7 // narrower than on other tables, because few rows say little about a scale
	}
	p.logScales[squared].mean -= math.Ln2 // of many squares, some are far out in any new row

	hidden, outputs := rows.Hidden(), rows.Outputs
	p.groups = []lineGroup{{tanhIn, hiddenPart, 0, rows.Tanh}, {hyperbolaIn, hiddenPart, rows.Tanh, hidden}}
	for term, kind := range [mlp.Terms]int{linear, squared} {
		first := hidden + term*outputs
		p.groups = append(p.groups, lineGroup{kind, directPart, first, first + outputs})
	}
	p.otherKinds = unitKinds(rows.Shape, tanhBias, hyperbolaBias)
	for range outputs {
		p.otherKinds = append(p.otherKinds, outputBias)
		p.otherKinds = append(p.otherKinds, unitKinds(rows.Shape, tanhOut, hyperbolaOut)...)
	}
	for b := range rows.Blocks() {
		present := simd.NewTile(1)
		count, _ := rows.Features(b)
		for j := range count {
			present[j] = 1
		}
		p.present = append(p.present, present)
		p.relevances = append(p.relevances, simd.NewTile(parts))
		p.deviations = append(p.deviations, simd.NewTile(len(p.groups)))
	}
	return p
}

// outputKinds returns the kinds of weight that lead to an output, but for its bias.
func outputKinds() []int { return []int{linear, squared, tanhOut, hyperbolaOut} }

func (p *widePrior) newVariables() variables {
	v := variables{others: make([]float64, len(p.otherKinds)+len(p.values))}
	for range p.rows.Blocks() {
		v.blocks = append(v.blocks, simd.NewTile(p.rows.FanOut()+parts))
	}
	return v
}

// ofScales returns the variables of the scales and the spread.
func (p *widePrior) ofScales(v variables) []float64 { return v.others[len(p.otherKinds):] }

// ofRelevances returns the variables of a block's relevances, a line per part.
func (p *widePrior) ofRelevances(v variables, block int) simd.Tile {
	return v.blocks[block][p.rows.FanOut()*simd.Stride:]
}

// divisor returns the root mean square of a part's relevances.
func (p *widePrior) divisor(part int) float64 {
	return math.Sqrt(p.squares[part] / float64(p.rows.Inputs))
}

// setWeights stores the weights that the variables give.
func (p *widePrior) setWeights(w mlp.WideWeights, v variables) {
	for kind, x := range p.ofScales(v)[:kinds] {
		p.values[kind] = math.Exp(p.logScales[kind].mean + p.logScales[kind].sd*(x+tailWeight*x*x*x))
	}
	p.values[spread] = spreadMean + spreadSD*p.ofScales(v)[spread]
	for i, kind := range p.otherKinds {
		w.Others[i] = v.others[i] * p.values[kind]
	}
	clear(p.squares[:])
	for b, relevances := range p.relevances {
		_, n := p.rows.Features(b)
		p.path.Exp(relevances, p.ofRelevances(v, b), float32(p.values[spread]), n)
		p.path.Multiply(relevances, relevances, p.present[b], n)
		for part := range parts {
			p.path.Products(p.squares[part:], 0, relevances.Line(part), relevances.Line(part), n)
		}
	}
	for b, block := range v.blocks {
		_, n := p.rows.Features(b)
		for i, g := range p.groups {
			deviations := p.deviations[b].Line(i)
			p.scale(deviations, simd.Set, p.values[g.kind]/p.divisor(g.part), p.relevances[b].Line(g.part), n)
			p.path.Multiply(w.Blocks[b].Slice(g.first, g.end), block.Slice(g.first, g.end), deviations, n)
		}
	}
}

// chainRule turns a gradient by the weights into one by the variables. It must follow
// the call of setWeights that gave w from v.
func (p *widePrior) chainRule(gradient variables, byWeights, w mlp.WideWeights, v variables) {
	byLog := p.ofScales(gradient) // at first, the gradient by the logs of the scales and by the spread
	clear(byLog)
	for i, kind := range p.otherKinds {
		gradient.others[i] = byWeights.Others[i] * p.values[kind]
		byLog[kind] += byWeights.Others[i] * w.Others[i]
	}
	for b, block := range gradient.blocks {
		_, n := p.rows.Features(b)
		byRelevances := p.ofRelevances(gradient, b)
		clear(byRelevances)
		for i, g := range p.groups {
			lines := byWeights.Blocks[b].Slice(g.first, g.end)
			p.path.Multiply(block.Slice(g.first, g.end), lines, p.deviations[b].Line(i), n)

			// The gradient by the log of each feature's standard deviation.
			clear(p.line)
			p.path.SumProducts(p.line, lines, w.Blocks[b].Slice(g.first, g.end), n)
			p.path.Products(byLog[g.kind:], 0, p.line, p.present[b], n)
			p.scale(byRelevances.Line(g.part), simd.Add, 1, p.line, n)
		}
	}

	// A relevance also raises its part's divisor, by its share of the squares.
	var byDivisor [parts]float64
	for _, g := range p.groups {
		byDivisor[g.part] -= byLog[g.kind]
	}
	for b, relevances := range p.relevances {
		_, n := p.rows.Features(b)
		for part := range parts {
			byRelevance := p.ofRelevances(gradient, b).Line(part)
			p.path.Multiply(p.line, relevances.Line(part), relevances.Line(part), n)
			p.scale(byRelevance, simd.Add, byDivisor[part]/p.squares[part], p.line, n)
			p.path.Products(byLog[spread:], 0, byRelevance, p.ofRelevances(v, b).Line(part), n)
			p.scale(byRelevance, simd.Set, p.values[spread], byRelevance, n)
		}
	}
	for kind, x := range p.ofScales(v)[:kinds] {
		byLog[kind] *= p.logScales[kind].sd * (1 + 3*tailWeight*x*x)
	}
	byLog[spread] *= spreadSD
}

// scale stores a factor times one line in another.
func (p *widePrior) scale(dst simd.Tile, mode simd.Mode, factor float64, src simd.Tile, n int) {
	p.path.Combine(dst, mode, []float32{float32(factor)}, 1, src, n)
}
