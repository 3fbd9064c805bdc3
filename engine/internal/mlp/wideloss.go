package mlp

import (
	"context"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A WideLoss is a Loss whose vectors run along the features, so that its cost does
// not depend on how the rows fill a tile. One goroutine may use it at a time.
type WideLoss struct {
	*WideRows
	pass   pass
	sums   []float64 // for each hidden unit and then each output, its summed input in each row
	errors []float32 // for each row, the loss's derivatives by those sums
	others []float32
	losses []float64 // of each output
}

// NewWideLoss returns the loss on rows, computed on a path.
func NewWideLoss(rows *WideRows, path simd.Path) *WideLoss {
	size := rows.rows * (rows.Hidden() + rows.Outputs)
	return &WideLoss{
		WideRows: rows,
		losses:   make([]float64, rows.Outputs),
		pass:     newPass(rows.Shape, path),
		sums:     make([]float64, size),
		errors:   make([]float32, size),
		others:   make([]float32, len(rows.NewWeights().Others)),
	}
}

// Gradient returns the loss at w and stores its gradient.
func (l *WideLoss) Gradient(ctx context.Context, gradient, w WideWeights) (float64, error) {
	if err := l.sumInputs(ctx, w); err != nil {
		return 0, err
	}
	clear(gradient.Others)
	loss := 0.0
	for t := range l.batches {
		l.loadSums(l.pass.hidden, l.pass.out, t)
		l.addHidden(l.pass.out, simd.Add, t)
		loss += l.backward(t, gradient.Others)
	}
	path, hidden := l.pass.path, l.Hidden()
	units := hidden + l.Outputs
	for b, terms := range slices.Backward(l.blocks) { // the last is still in the cache
		_, n := l.Features(b)
		block := gradient.Blocks[b]
		path.Combine(block.Slice(units, l.FanOut()), simd.Set, l.errors[hidden:], units, terms[1], n)
		path.Combine(block.Slice(0, units), simd.Set, l.errors, units, terms[0], n)
	}
	return loss, nil
}

// sumInputs computes sums, which lack the biases, and rounds the weights that read no feature.
func (l *WideLoss) sumInputs(ctx context.Context, w WideWeights) error {
	path, hidden := l.pass.path, l.Hidden()
	units := hidden + l.Outputs
	Narrow(l.others, w.Others)
	clear(l.sums)
	for b, terms := range l.blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		_, n := l.Features(b)
		path.Products(l.sums, l.rows, w.Blocks[b].Slice(0, units), terms[0], n)
		path.Products(l.sums[hidden*l.rows:], l.rows, w.Blocks[b].Slice(units, l.FanOut()), terms[1], n)
	}
	return nil
}

// loadSums stores the sums of batch t, with their biases, for the hidden units and the outputs.
func (l *WideLoss) loadSums(inputs, direct simd.Tile, t int) {
	b, hidden := &l.batches[t], l.Hidden()
	load := func(line simd.Tile, unit int, bias float32) {
		for i, sum := range l.sums[unit*l.rows+t*simd.Cases:][:b.Rows] {
			line[i] = float32(sum) + bias
		}
		clear(line[b.Rows:b.n])
	}
	for h := range hidden {
		load(inputs.Line(h), h, l.others[h])
	}
	for k := range l.Outputs {
		load(direct.Line(k), hidden+k, l.others[hidden+k*(1+hidden)])
	}
}

// addHidden activates the hidden units of batch t, and stores what they give the outputs.
func (l *WideLoss) addHidden(dst simd.Tile, mode simd.Mode, t int) {
	p := &l.pass
	n := l.batches[t].n
	hidden := l.Hidden()
	p.activate(n)
	for k := range l.Outputs {
		p.path.Combine(dst.Line(k), mode, l.others[hidden+k*(1+hidden)+1:], 1, p.hidden, n)
	}
}

// backward returns the loss of batch t, stores its errors, and adds its gradient by
// the weights that read no feature.
func (l *WideLoss) backward(t int, gradient []float64) float64 {
	p := &l.pass
	b := &l.batches[t]
	hidden := l.Hidden()
	ones := b.Lines.Line(0)
	clear(l.losses)
	p.addLoss(l.losses, b)
	p.path.Products(gradient[hidden:], 1+hidden, p.out, ones, b.n)
	p.path.Products(gradient[hidden+1:], 1+hidden, p.out, p.hidden, b.n)
	p.path.Combine(p.slopes, simd.Scale, l.others[hidden+1:], 1+hidden, p.out, b.n)
	p.path.Products(gradient, 0, ones, p.slopes, b.n)

	units := hidden + l.Outputs
	for unit := range units {
		line := p.slopes[min(unit, hidden)*simd.Stride:]
		if unit >= hidden {
			line = p.out.Line(unit - hidden)
		}
		for i, x := range line[:b.Rows] {
			l.errors[(t*simd.Cases+i)*units+unit] = x
		}
	}
	return total(l.losses)
}
