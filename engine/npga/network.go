package npga

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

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
// the root mean square of the hidden layer's weights, as a fraction of Range.
//
//cadxlab:type Network
type Network struct {
	Hidden int     // by default 2; for none, use Linear{}
	Range  float64 // each weight lies between -Range and Range; by default 5
	Raw    bool    // apply Range to the features as they are, not centred and scaled
}

const maxHidden = 1000

func (Linear) defaultSize() (population, generations int)  { return 500, 100 }
func (Network) defaultSize() (population, generations int) { return 3000, 100 }

func (f Linear) bind(ctx context.Context, t *training) (model, error) {
	return newNetworks(ctx, t, 0, cmp.Or(f.Range, 3), f.Raw)
}

func (f Network) bind(ctx context.Context, t *training) (model, error) {
	if f.Hidden < 0 || f.Hidden > maxHidden {
		return nil, fmt.Errorf("Hidden is %d, but must be between 1 and %d", f.Hidden, maxHidden)
	}
	return newNetworks(ctx, t, cmp.Or(f.Hidden, 2), cmp.Or(f.Range, 5), f.Raw)
}

// paperSpread is the root mean square length of a row of the paper's exclusive-OR
// data. Rows are scaled to it, so that the paper's ranges mean the same on any data.
const paperSpread = 2.3194827009486403 // the square root of 2(1 + 1.3²)

// networkModel evaluates linear classifiers and networks, one in each vector lane.
type networkModel struct {
	layout
	*training
	limit         float64
	deadZone      float64     // a weight whose gene is within this of the middle is 0
	centre, scale []float64   // the search sees (x - centre) * scale
	scaled        [][]float32 // each class's rows, as the search sees them
	vector        simd.Path
	scratch       sync.Pool
}

func newNetworks(ctx context.Context, t *training, hidden int, limit float64, raw bool) (*networkModel, error) {
	if !(limit >= 1e-9 && limit <= 1e9) {
		return nil, fmt.Errorf("Range is %v, but must be between 1e-9 and 1e9", limit)
	}
	width := t.rows.width
	n := &networkModel{
		layout:   layout{inputs: width, hidden: hidden, outputs: len(t.classes) - 1},
		training: t,
		limit:    limit,
		centre:   make([]float64, width),
		scale:    make([]float64, width),
		scaled:   make([][]float32, len(t.classes)),
		vector:   simd.Best(),
	}
	if t.complexity && hidden == 0 {
		n.deadZone = 0.5 // half of a gene's values leave its feature out
	}
	for j, sd := range t.inputs.SD {
		switch {
		case raw:
			n.scale[j] = 1
		case sd > 0:
			n.centre[j] = t.inputs.Mean[j]
			n.scale[j] = paperSpread / math.Sqrt(float64(width)) / sd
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
			x = (x - n.centre[j]) * n.scale[j]
			if !(math.Abs(x) < 1e15) { // sums must stay finite in float32
				return nil, fmt.Errorf("the scale of feature %q is beyond what the search can hold; "+
					"rescale it, and leave Raw out", t.inputs.Names[j])
			}
			n.scaled[class] = append(n.scaled[class], float32(x))
		}
	}
	// Each worker, and the first members of the search, hold a group's weights.
	bytesPerGroup := float64(n.weights()) * 4 * simd.MemberLanes
	if err := memory.Reserve(bytesPerGroup * float64(parallel.Workers(ctx)+1)); err != nil {
		return nil, fmt.Errorf("a network of %d weights is too large; lower Hidden or select features: %w",
			n.weights(), err)
	}
	n.scratch.New = func() any { return n.newLanes() }
	return n, nil
}

func (n *networkModel) genes() int { return n.weights() }

func (n *networkModel) complexities() (int32, float64) {
	if n.hidden == 0 {
		return int32(n.layout.inputs), 1
	}
	return sizeLevels, 1.0 / sizeLevels
}

// weight decodes the gene at a position, in the units of the search.
func (n *networkModel) weight(genes []uint16, at int) float64 {
	x := signed(genes[at])
	if n.deadZone > 0 && at%n.outputWidth() < n.layout.inputs {
		x = math.Copysign(max(math.Abs(x)-n.deadZone, 0), x) / (1 - n.deadZone)
	}
	return x * n.limit
}

func (n *networkModel) complexityOf(genes []uint16) int32 {
	if n.hidden > 0 {
		return sizeLevel(genes[:n.hiddenWeights()])
	}
	var used int32
	for j, scale := range n.scale {
		lastOutput := (n.outputs - 1) * n.outputWidth()
		if scale != 0 && (n.weight(genes, j) != 0 || n.weight(genes, lastOutput+j) != 0) {
			used++
		}
	}
	return used
}

// member restates the weights in the features' own units.
func (n *networkModel) member(c *candidate) *Member {
	weights := make([]float64, len(c.Genes))
	for at := range weights {
		weights[at] = n.weight(c.Genes, at)
	}
	width := n.layout.inputs
	for u := range n.firstUnits() {
		unit := weights[u*(width+1):]
		for j, scale := range n.scale {
			unit[j] *= scale
			unit[width] -= unit[j] * n.centre[j]
		}
	}
	return &Member{Parameters: weights, hidden: n.hidden}
}
