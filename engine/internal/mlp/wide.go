package mlp

import (
	"context"
	"slices"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// Terms is how many direct connections an output of a wide network has from one
// feature: from its input, and from its square. The squares' lines follow the
// inputs'. The weights from any further lines of the Shape are 0.
const Terms = 2

// WideRows are training rows laid out for many features: a line holds one row's
// values of up to simd.Cases features, which make a block. They are read-only.
type WideRows struct {
	Shape
	batches []Batch
	rows    int
	blocks  [][Terms]simd.Tile // one line per row
}

// NewWideRows transposes batches.
func NewWideRows(s Shape, batches []Batch) *WideRows {
	w := &WideRows{Shape: s, batches: batches, blocks: make([][Terms]simd.Tile, tiles(s.Inputs))}
	for _, b := range batches {
		w.rows += b.Rows
	}
	for block := range w.blocks {
		count, _ := w.Features(block)
		for term := range Terms {
			tile := simd.NewTile(w.rows)
			for t, b := range batches {
				for j := range count {
					for i, x := range b.Lines.Line(w.line(term, block*simd.Cases+j))[:b.Rows] {
						tile[(t*simd.Cases+i)*simd.Stride+j] = x
					}
				}
			}
			w.blocks[block][term] = tile
		}
	}
	return w
}

// line returns the line of a Batch that holds a feature's term.
func (w *WideRows) line(term, feature int) int { return 1 + term*w.Inputs + feature }

// Rows returns the number of rows.
func (w *WideRows) Rows() int { return w.rows }

// Blocks returns the number of blocks.
func (w *WideRows) Blocks() int { return len(w.blocks) }

// Features returns the number of features in a block, and that with the padding.
func (w *WideRows) Features(block int) (count, padded int) {
	count = min(w.Inputs-block*simd.Cases, simd.Cases)
	return count, (count + simd.Step - 1) / simd.Step * simd.Step
}

// FanOut returns how many weights read one feature.
func (w *WideRows) FanOut() int { return w.Hidden() + Terms*w.Outputs }

// WideWeights are a network's weights, or a gradient by them, in the layout of WideRows.
type WideWeights struct {
	// Blocks have a line for each hidden unit, and then for each term a line per output.
	Blocks []simd.Tile
	// Others read no feature: the hidden units' biases, and then for each output its
	// bias and its weights from the hidden units.
	Others []float64
}

// NewWeights returns weights of 0.
func (w *WideRows) NewWeights() WideWeights {
	weights := WideWeights{Others: make([]float64, w.Hidden()+w.Outputs*(1+w.Hidden()))}
	for range w.blocks {
		weights.Blocks = append(weights.Blocks, simd.NewTile(w.FanOut()))
	}
	return weights
}

// Flatten returns weights in the order that Shape describes.
func (w *WideRows) Flatten(weights WideWeights) []float32 {
	hidden := w.Hidden()
	flat := make([]float32, w.Weights())
	Narrow(flat, weights.Others[:hidden])
	for k := range w.Outputs {
		output := weights.Others[hidden+k*(1+hidden):][:1+hidden]
		Narrow(flat[w.Output(k):], output[:1])
		Narrow(flat[w.Output(k)+w.Direct:], output[1:])
	}
	for j := range w.Inputs {
		for h := range hidden {
			flat[(1+j)*hidden+h] = *At(weights.Blocks, h, j)
		}
		for term := range Terms {
			for k := range w.Outputs {
				flat[w.Output(k)+w.line(term, j)] = *At(weights.Blocks, hidden+term*w.Outputs+k, j)
			}
		}
	}
	return flat
}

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
	p, n, hidden := &l.pass, l.batches[t].n, l.Hidden()
	p.activate(n)
	for k := range l.Outputs {
		p.path.Combine(dst.Line(k), mode, l.others[hidden+k*(1+hidden)+1:], 1, p.hidden, n)
	}
}

// backward returns the loss of batch t, stores its errors, and adds its gradient by
// the weights that read no feature.
func (l *WideLoss) backward(t int, gradient []float64) float64 {
	p, b, hidden := &l.pass, &l.batches[t], l.Hidden()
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
