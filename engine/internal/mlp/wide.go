package mlp

import (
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
func (w *WideRows) Features(block int) (count, withPadding int) {
	count = min(w.Inputs-block*simd.Cases, simd.Cases)
	return count, padded(count)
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
