package mlp

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Shuffle moves one feature at a time among up to simd.Cases rows.
type Shuffle struct {
	Lines  [][]int     // of each feature; the first is its input to the hidden layer
	From   []int       // for each row, the row whose value it takes
	Direct [][]float32 // the draws over which the direct connections are averaged
	Hidden [][]float32 // and those over which the hidden layer is
}

// Effects returns, for each feature, the root mean square change that its shuffle
// makes to the mean log-odds of each class against class 0, over √2. It updates
// the hidden units' summed inputs, so its cost grows only linearly with the features.
func (sh Shuffle) Effects(ctx context.Context, s Shape, fill Filler) ([]float64, error) {
	const featuresPerTask = 128
	lines := simd.NewTile(s.Lines())
	n := fill.fill(lines, 0, len(sh.From))
	direct := make([]float32, s.Weights()-s.Output(0))
	for _, w := range sh.Direct {
		for i, x := range w[s.Output(0):] {
			direct[i] += x / float32(len(sh.Direct))
		}
	}
	tasks := slices.Collect(slices.Chunk(sh.Lines, featuresPerTask))
	effects, err := parallel.Map(ctx, len(tasks), func(ctx context.Context, task int) ([]float64, error) {
		p := newPass(s, simd.Best())
		changes, err := sh.throughHidden(ctx, &p, tasks[task], lines, n)
		if err != nil {
			return nil, err
		}
		var effects []float64
		difference := simd.NewTile(1)
		for j, feature := range tasks[task] {
			change := changes.Slice(j*s.Outputs, (j+1)*s.Outputs)
			for _, line := range feature {
				if line >= s.Direct {
					continue
				}
				sh.difference(difference, lines.Line(line))
				for k := range s.Outputs {
					p.path.Combine(change.Line(k), simd.Add, direct[k*(s.Direct+s.Hidden())+line:], 1, difference, n)
				}
			}
			effects = append(effects, sh.size(s, change))
		}
		return effects, nil
	})
	return slices.Concat(effects...), err
}

// difference stores what the shuffle adds to a line.
func (sh Shuffle) difference(dst, line simd.Tile) {
	for row, from := range sh.From {
		dst[row] = line[from] - line[row]
	}
}

// throughHidden returns, for each feature, a line per output with the mean change
// that reaches it through the hidden layer.
func (sh Shuffle) throughHidden(
	ctx context.Context, p *pass, features [][]int, lines simd.Tile, n int,
) (simd.Tile, error) {
	hidden := p.Hidden()
	differences := simd.NewTile(len(features))
	for j, feature := range features {
		sh.difference(differences.Line(j), lines.Line(feature[0]))
	}
	sums := simd.NewTile(hidden)
	intact := simd.NewTile(p.Outputs)
	changes := simd.NewTile(len(features) * p.Outputs)
	addOutputs := func(dst simd.Tile, w []float32) {
		p.activate(n)
		for k := range p.Outputs {
			p.path.Combine(dst.Line(k), simd.Add, w[p.Output(k)+p.Direct:], 1, p.hidden, n)
		}
	}
	for _, w := range sh.Hidden {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.path.Combine(sums, simd.Set, w, hidden, lines.Slice(0, 1+p.Inputs), n)
		copy(p.hidden, sums)
		addOutputs(intact, w)
		for j, feature := range features {
			copy(p.hidden, sums)
			p.path.Combine(p.hidden, simd.Add, w[feature[0]*hidden:], hidden, differences.Line(j), n)
			addOutputs(changes[j*len(intact):], w)
		}
	}
	for change := range slices.Chunk(changes, len(intact)) {
		for i, x := range intact {
			change[i] = (change[i] - x) / float32(len(sh.Hidden))
		}
	}
	return changes, nil
}

// size returns the root mean square, over √2, of the change in the log-odds that a
// change in the outputs makes.
func (sh Shuffle) size(s Shape, change simd.Tile) float64 {
	reference := simd.NewTile(1)
	if s.Softmax {
		reference = change.Line(0)
		change = change[simd.Stride:]
	}
	squares := 0.0
	for k := range change.Lines() {
		for i, x := range change.Line(k)[:len(sh.From)] {
			squares += float64(x-reference[i]) * float64(x-reference[i])
		}
	}
	return math.Sqrt(squares / float64(2*change.Lines()*len(sh.From)))
}
