package npga

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/genetic"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// chunkRows is how many rows' margins are held at once; they stay in the first cache.
const chunkRows = 64

// lanes is the working space for one group of candidates.
type lanes struct {
	weights []simd.Members                 // by layout, after which come the outputs of class 0, all zero
	rivals  [maxClasses - 1][]simd.Members // an output's weights less those of a rival class
	margins [maxClasses - 1][chunkRows]simd.Members
}

func (n *networkModel) newLanes() *lanes {
	l := &lanes{weights: make([]simd.Members, n.weights()+n.outputWidth())}
	for k := range l.rivals {
		l.rivals[k] = make([]simd.Members, n.outputWidth())
	}
	return l
}

func (n *networkModel) evaluate(ctx context.Context, candidates []*candidate) error {
	return n.evaluateOn(ctx, n.scaled, candidates)
}

// evaluateOn counts errors on each class's rows.
func (n *networkModel) evaluateOn(ctx context.Context, classes [][]float32, candidates []*candidate) error {
	l := n.scratch.Get().(*lanes)
	defer n.scratch.Put(l)
	for group := range slices.Chunk(candidates, simd.MemberLanes) {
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

func (n *networkModel) load(l *lanes, group []*candidate) {
	step := float32(2 * n.limit / math.MaxUint16)
	limit := float32(n.limit)
	for lane, c := range group {
		c.Cost = genetic.Point{}
		if n.complexity {
			c.Cost[len(n.classes)] = n.complexityOf(c.Genes)
		}
		for at, gene := range c.Genes {
			if n.deadZone > 0 {
				l.weights[at][lane] = float32(n.weight(c.Genes, at))
			} else {
				l.weights[at][lane] = float32(gene)*step - limit
			}
		}
	}
}

// countRight counts, for each lane, the rows of a class whose own margin beats every rival's.
func (n *networkModel) countRight(
	ctx context.Context, l *lanes, class int, rows []float32,
) (right [simd.MemberLanes]int32, err error) {
	classes, width := len(n.classes), n.layout.inputs
	output := func(class int) []simd.Members {
		return l.weights[n.hiddenWeights()+(class+classes-1)%classes*n.outputWidth():]
	}
	for k := range n.outputs {
		own := output(class)
		rival := output((class + 1 + k) % classes)
		for at := range l.rivals[k] {
			for lane := range simd.MemberLanes {
				l.rivals[k][at][lane] = own[at][lane] - rival[at][lane]
			}
		}
	}
	const checkEvery = 1 << 20 // products of a row and a weight
	work := 0
	hiddenWeights := l.weights[:n.hiddenWeights()]
	for len(rows) > 0 {
		count := min(chunkRows, len(rows)/width)
		for k := range n.outputs {
			n.vector.MemberMargins(l.margins[k][:count], rows[:count*width], hiddenWeights, l.rivals[k])
		}
		n.vector.CountPositive(&right, l.margins[0][:count], l.margins[n.outputs-1][:count])
		rows = rows[count*width:]
		work += count * n.weights()
		if work > checkEvery {
			work = 0
			if err := ctx.Err(); err != nil {
				return right, err
			}
		}
	}
	return right, nil
}
