package mlp

import "github.com/cadxlab/cadxlab/engine/internal/simd"

// A pass holds the working memory for one tile's way through a network.
type pass struct {
	Shape
	path                      simd.Path
	hidden, slopes, out, loss simd.Tile
}

func newPass(s Shape, path simd.Path) pass {
	return pass{
		Shape:  s,
		path:   path,
		hidden: simd.NewTile(s.Hidden()),
		slopes: simd.NewTile(s.Hidden()),
		out:    simd.NewTile(s.Outputs),
		loss:   simd.NewTile(s.Outputs),
	}
}

// forward stores the logits in out.
func (p *pass) forward(out simd.Tile, w []float32, lines simd.Tile, n int) {
	hidden := p.Hidden()
	p.path.Combine(p.hidden, simd.Set, w, hidden, lines.Slice(0, 1+p.Inputs), n)
	p.activate(n)
	for k := range p.Outputs {
		p.path.Combine(out.Line(k), simd.Set, w[p.Output(k):], 1, lines.Slice(0, p.Direct), n)
		p.path.Combine(out.Line(k), simd.Add, w[p.Output(k)+p.Direct:], 1, p.hidden, n)
	}
}

// activate turns the hidden units' summed inputs into their values and slopes.
func (p *pass) activate(n int) {
	p.path.Tanh(p.hidden.Slice(0, p.Tanh), p.slopes, n)
	p.path.Hyperbola(p.hidden.Slice(p.Tanh, p.Hidden()), p.slopes.Slice(p.Tanh, p.Hidden()), n)
}

// backward turns a copy of the hidden units' slopes into the derivatives, by their
// summed inputs, of whatever has the derivatives errors by the logits.
func (p *pass) backward(slopes simd.Tile, w []float32, errors simd.Tile, n int) {
	p.path.Combine(slopes, simd.Scale, w[p.Output(0)+p.Direct:], p.Direct+p.Hidden(), errors, n)
}

// addLoss adds each output's loss to sums, and replaces the logits in p.out by the
// loss's derivatives.
func (p *pass) addLoss(sums []float64, b *Batch) {
	loss := p.loss
	if p.Softmax {
		loss = loss.Line(0)
		p.path.SoftmaxLoss(p.out, b.targets, loss, b.n)
	} else {
		p.path.LogisticLoss(p.out, b.targets, loss, b.n)
	}
	counted := b.Lines.Line(0)
	if b.weights != nil {
		counted = b.weights
		p.path.Multiply(p.out, p.out, counted, b.n)
	}
	p.path.Products(sums, 0, counted, loss, b.n)
}

// addValue adds each output's loss to the entries of sums after the weights'.
func (p *pass) addValue(sums []float64, w []float32, b *Batch) {
	p.forward(p.out, w, b.Lines, b.n)
	p.addLoss(sums[p.Weights():], b)
}

// addGradient adds a batch's gradient to the first entries of sums, and each
// output's loss to the entries after them.
func (p *pass) addGradient(sums []float64, w []float32, b *Batch) {
	p.addValue(sums, w, b)
	outputs := sums[p.Output(0):]
	fanIn := p.Direct + p.Hidden()
	p.path.Products(outputs, fanIn, p.out, b.Lines.Slice(0, p.Direct), b.n)
	p.path.Products(outputs[p.Direct:], fanIn, p.out, p.hidden, b.n)
	p.backward(p.slopes, w, p.out, b.n)
	p.path.Products(sums, p.Hidden(), b.Lines.Slice(0, 1+p.Inputs), p.slopes, b.n)
}
