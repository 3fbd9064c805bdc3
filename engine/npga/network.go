package npga

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// Linear is the family of logistic discriminants: a member calls a row abnormal
// when a weighted sum of its features, plus a bias, is at least 0. Its complexity
// is the number of features that it uses.
//
//cadxlab:type Linear
type Linear struct {
	Range float64 // each weight lies between -Range and Range; by default 3
	Raw   bool    // apply Range to the features as they are, not centred and scaled
}

// Network is the family of networks with one hidden layer of logistic units: a
// member calls a row abnormal when its output is at least 0.5. Its complexity is
// the root mean square of the hidden layer's weights, as a share of Range.
//
//cadxlab:type Network
type Network struct {
	Hidden int     // by default 2; for none, use Linear{}
	Range  float64 // each weight lies between -Range and Range; by default 5
	Raw    bool    // apply Range to the features as they are, not centred and scaled
}

const maxHidden = 1000

func (Linear) effort() (population, generations int)  { return 500, 100 }
func (Network) effort() (population, generations int) { return 3000, 100 }

func (f Linear) bind(ctx context.Context, t *training) (model, error) {
	return newNetworks(ctx, t, 0, cmp.Or(f.Range, 3), f.Raw)
}

func (f Network) bind(ctx context.Context, t *training) (model, error) {
	if f.Hidden < 0 || f.Hidden > maxHidden {
		return nil, fmt.Errorf("Hidden is %d, but must be between 1 and %d", f.Hidden, maxHidden)
	}
	return newNetworks(ctx, t, cmp.Or(f.Hidden, 2), cmp.Or(f.Range, 5), f.Raw)
}

// A layout orders weights: the hidden units, then an output for each class after
// the first. Each unit has a weight for each of its inputs, then a bias. A linear
// classifier has no hidden units.
type layout struct{ inputs, hidden, outputs int }

func (l layout) hiddenWeights() int { return l.hidden * (l.inputs + 1) }
func (l layout) outputWidth() int   { return cmp.Or(l.hidden, l.inputs) + 1 }
func (l layout) weights() int       { return l.hiddenWeights() + l.outputs*l.outputWidth() }

// firstUnits is the number of units that read the features.
func (l layout) firstUnits() int { return cmp.Or(l.hidden, l.outputs) }

// margins returns the outputs before their logistic function. Class 0 has margin 0.
func (l layout) margins(weights, x []float64) (m [maxClasses]float64) {
	output, width := weights[l.hiddenWeights():], l.outputWidth()
	if l.hidden == 0 {
		for k := range l.outputs {
			m[k+1] = affine(output[k*width:], x)
		}
		return m
	}
	for k := range l.outputs {
		m[k+1] = output[k*width+l.hidden]
	}
	for h := range l.hidden {
		z := logistic(affine(weights[h*(l.inputs+1):], x))
		for k := range l.outputs {
			m[k+1] += output[k*width+h] * z
		}
	}
	return m
}

func affine(unit, x []float64) float64 {
	const long = 12 // from where a vector routine is faster
	sum := unit[len(x)]
	if len(x) >= long {
		return sum + simd.Best().Dot(x, unit)
	}
	for j, value := range x {
		sum += unit[j] * value
	}
	return sum
}

func logistic(a float64) float64 { return 1 / (1 + math.Exp(-a)) }

// paperSpread is the root mean square length of a row of the paper's exclusive-OR
// data. Rows are scaled to it, so that the paper's ranges mean the same on any data.
const paperSpread = 2.3194827009486403 // the square root of 2(1 + 1.3²)

// networks evaluates linear classifiers and networks, one in each vector lane.
type networks struct {
	layout
	*training
	limit        float64
	unused       float64     // a weight whose gene is within this of the middle is 0
	centre, gain []float64   // the search sees (x - centre) * gain
	scaled       [][]float32 // each class's rows, as the search sees them
	vector       simd.Path
	scratch      sync.Pool
}

func newNetworks(ctx context.Context, t *training, hidden int, limit float64, raw bool) (*networks, error) {
	if !(limit >= 1e-9 && limit <= 1e9) {
		return nil, fmt.Errorf("Range is %v, but must be between 1e-9 and 1e9", limit)
	}
	width := t.rows.width
	n := &networks{
		layout: layout{width, hidden, len(t.classes) - 1}, training: t, limit: limit, vector: simd.Best(),
		centre: make([]float64, width), gain: make([]float64, width), scaled: make([][]float32, len(t.classes)),
	}
	if t.complexity && hidden == 0 {
		n.unused = 0.5
	}
	for j, sd := range t.inputs.SD {
		switch {
		case raw:
			n.gain[j] = 1
		case sd > 0:
			n.centre[j], n.gain[j] = t.inputs.Mean[j], paperSpread/math.Sqrt(float64(width))/sd
		}
	}
	for class, count := range t.counts {
		n.scaled[class] = make([]float32, 0, count*width)
	}
	for i, class := range t.rows.truth {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for j, x := range t.rows.at(i) {
			if x = (x - n.centre[j]) * n.gain[j]; !(math.Abs(x) < 1e15) {
				return nil, fmt.Errorf("the scale of feature %q is beyond what the search can hold; rescale it, and leave Raw out", t.inputs.Names[j])
			}
			n.scaled[class] = append(n.scaled[class], float32(x))
		}
	}
	// Each worker, and the first members of the search, hold a group's weights.
	if err := memory.Reserve(float64(n.weights()) * 4 * simd.MemberLanes * float64(parallel.Workers(ctx)+1)); err != nil {
		return nil, fmt.Errorf("a network of %d weights is too large; lower Hidden or select features: %w", n.weights(), err)
	}
	n.scratch.New = func() any { return n.newLanes() }
	return n, nil
}

func (n *networks) genes() int { return n.weights() }

func (n *networks) complexities() (int32, float64) {
	if n.hidden == 0 {
		return int32(n.layout.inputs), 1
	}
	return sizeLevels, 1.0 / sizeLevels
}

// weight decodes the gene at a position, in the units of the search.
func (n *networks) weight(genes []uint16, at int) float64 {
	x := signed(genes[at])
	if n.unused > 0 && at%n.outputWidth() < n.layout.inputs {
		x = math.Copysign(max(math.Abs(x)-n.unused, 0), x) / (1 - n.unused)
	}
	return x * n.limit
}

func (n *networks) complexityOf(genes []uint16) int32 {
	if n.hidden > 0 {
		return sizeLevel(genes[:n.hiddenWeights()])
	}
	var used int32
	for j, gain := range n.gain {
		if gain != 0 && (n.weight(genes, j) != 0 || n.weight(genes, (n.outputs-1)*n.outputWidth()+j) != 0) {
			used++
		}
	}
	return used
}

// chunkRows is how many rows' margins are held at once; they stay in the first cache.
const chunkRows = 64

// lanes is the working space for one group of candidates.
type lanes struct {
	weights []simd.Members                 // by layout, after which come the outputs of class 0, all zero
	rivals  [maxClasses - 1][]simd.Members // an output's weights less those of a rival class
	margins [maxClasses - 1][chunkRows]simd.Members
}

func (n *networks) newLanes() *lanes {
	l := &lanes{weights: make([]simd.Members, n.weights()+n.outputWidth())}
	for k := range l.rivals {
		l.rivals[k] = make([]simd.Members, n.outputWidth())
	}
	return l
}

func (n *networks) evaluate(ctx context.Context, candidates []*candidate) error {
	return n.evaluateOn(ctx, n.scaled, candidates)
}

// evaluateOn counts errors on each class's rows.
func (n *networks) evaluateOn(ctx context.Context, classes [][]float32, candidates []*candidate) error {
	l := n.scratch.Get().(*lanes)
	defer n.scratch.Put(l)
	for ; len(candidates) > 0; candidates = candidates[min(simd.MemberLanes, len(candidates)):] {
		group := candidates[:min(simd.MemberLanes, len(candidates))]
		n.load(l, group)
		for class, rows := range classes {
			right, err := n.countRight(ctx, l, class, rows)
			if err != nil {
				return err
			}
			for lane, c := range group {
				c.Cost[class] = int32(len(rows)/n.layout.inputs) - right[lane]
			}
		}
	}
	return nil
}

func (n *networks) load(l *lanes, group []*candidate) {
	step, limit := float32(2*n.limit/math.MaxUint16), float32(n.limit)
	for lane, c := range group {
		c.Cost = genetic.Point{}
		if n.complexity {
			c.Cost[len(n.classes)] = n.complexityOf(c.Genes)
		}
		for at, gene := range c.Genes {
			if n.unused > 0 {
				l.weights[at][lane] = float32(n.weight(c.Genes, at))
			} else {
				l.weights[at][lane] = float32(gene)*step - limit
			}
		}
	}
}

// countRight counts, for each lane, the rows of a class whose own margin beats every rival's.
func (n *networks) countRight(ctx context.Context, l *lanes, class int, rows []float32) (right [simd.MemberLanes]int32, err error) {
	classes, width := len(n.classes), n.layout.inputs
	output := func(class int) []simd.Members {
		return l.weights[n.hiddenWeights()+(class+classes-1)%classes*n.outputWidth():]
	}
	for k := range n.outputs {
		own, rival := output(class), output((class+1+k)%classes)
		for at := range l.rivals[k] {
			for lane := range simd.MemberLanes {
				l.rivals[k][at][lane] = own[at][lane] - rival[at][lane]
			}
		}
	}
	const checkEvery = 1 << 20 // products of a row and a weight
	work := 0
	for len(rows) > 0 {
		count := min(chunkRows, len(rows)/width)
		for k := range n.outputs {
			n.vector.MemberMargins(l.margins[k][:count], rows[:count*width], l.weights[:n.hiddenWeights()], l.rivals[k])
		}
		n.vector.CountPositive(&right, l.margins[0][:count], l.margins[n.outputs-1][:count])
		rows = rows[count*width:]
		if work += count * n.weights(); work > checkEvery {
			if work, err = 0, ctx.Err(); err != nil {
				return right, err
			}
		}
	}
	return right, nil
}

// member restates the weights in the features' own units.
func (n *networks) member(c *candidate) *Member {
	weights := make([]float64, len(c.Genes))
	for at := range weights {
		weights[at] = n.weight(c.Genes, at)
	}
	width := n.layout.inputs
	for u := range n.firstUnits() {
		unit := weights[u*(width+1):]
		for j, gain := range n.gain {
			unit[j] *= gain
			unit[width] -= unit[j] * n.centre[j]
		}
	}
	return &Member{Parameters: weights, hidden: n.hidden}
}

// winner is the class with the largest margin. A tie goes to the higher class.
func winner(margins [maxClasses]float64, classes int) (class int) {
	if margins[1] >= 0 {
		class = 1
	}
	if classes > 2 && margins[2] >= max(margins[1], 0) {
		class = 2
	}
	return class
}
