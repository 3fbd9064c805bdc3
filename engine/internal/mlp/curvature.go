package mlp

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Curvature computes the Gauss-Newton approximation to a loss's Hessian. That
// is a sum of outer products, one for each row and output, of vectors that
// backpropagation gives. One goroutine may use it at a time.
type Curvature struct {
	loss                                   *Loss
	probabilities, errors, slopes, vectors simd.Tile
}

// NewCurvature returns the curvature of l, and shares l's working memory.
func NewCurvature(l *Loss) *Curvature {
	return &Curvature{
		loss:          l,
		probabilities: simd.NewTile(max(l.Outputs, 2)),
		errors:        simd.NewTile(l.Outputs),
		slopes:        simd.NewTile(l.Hidden()),
		vectors:       simd.NewTile(l.Weights()),
	}
}

// Matrix stores the lower triangle of the matrix, row by row, in the square dst.
func (c *Curvature) Matrix(ctx context.Context, dst, w []float64) error {
	const (
		strip        = 6   // rows of the matrix in one task
		parallelFrom = 256 // weights; a smaller matrix is not worth waking the workers
	)
	size, path := len(w), c.loss.blocks[0].path
	clear(dst)
	return c.each(ctx, w, func(n int) error {
		add := func(_ context.Context, s int) error {
			first := s * strip
			end := min((s+1)*strip, size)
			path.Products(dst[first*size:], size, c.vectors.Slice(first, end), c.vectors.Slice(0, end), n)
			return nil
		}
		strips := (size + strip - 1) / strip
		if size >= parallelFrom {
			return parallel.For(ctx, strips, add)
		}
		for s := range strips {
			_ = add(ctx, s) // it never fails
		}
		return nil
	})
}

// Diagonal stores the matrix's diagonal.
func (c *Curvature) Diagonal(ctx context.Context, dst, w []float64) error {
	clear(dst)
	return c.each(ctx, w, func(n int) error {
		for i := range w {
			c.loss.blocks[0].path.Products(dst[i:], 0, c.vectors.Line(i), c.vectors.Line(i), n)
		}
		return nil
	})
}

// each fills c.vectors for each output of each batch, and calls visit.
func (c *Curvature) each(ctx context.Context, w []float64, visit func(n int) error) error {
	p := &c.loss.blocks[0].pass
	weights := Narrow(c.loss.weights, w)
	for part := range c.loss.blocks {
		for _, b := range c.loss.blocks[part].batches {
			p.forward(p.out, weights, b.Lines, b.n)
			for k := range p.Outputs {
				if err := ctx.Err(); err != nil {
					return err
				}
				c.setErrors(p, k, &b)
				c.weighErrors(&b)
				c.setVectors(p, weights, &b)
				if err := visit(b.n); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// setErrors stores column k of a square root of the loss's Hessian by the logits. For a logistic
// output that Hessian is p(1-p). For a softmax it is diag(p) - pp', with the column √pₖ (eₖ - p).
func (c *Curvature) setErrors(p *pass, k int, b *Batch) {
	const negligible = 1e-12 // less would make products subnormal
	clear(c.errors)
	if !p.Softmax {
		pair := c.probabilities.Slice(0, 2)
		errors := c.errors.Line(k)
		clear(pair)
		copy(pair, p.out.Line(k))
		p.path.Softmax(pair, b.n)
		for i, probability := range pair[:b.Rows] {
			if variance := probability * pair[simd.Stride+i]; variance > negligible {
				errors[i] = float32(math.Sqrt(float64(variance)))
			}
		}
		return
	}
	copy(c.probabilities, p.out)
	p.path.Softmax(c.probabilities, b.n)
	for i, probability := range c.probabilities.Line(k)[:b.Rows] {
		if probability > negligible {
			root := float32(math.Sqrt(float64(probability)))
			for at := i; at < len(c.errors); at += simd.Stride {
				c.errors[at] = -root * max(c.probabilities[at], negligible)
			}
			c.errors.Line(k)[i] += root
		}
	}
}

// weighErrors multiplies each row's errors by the root of its weight.
func (c *Curvature) weighErrors(b *Batch) {
	if b.weights == nil {
		return
	}
	for i, weight := range b.weights[:b.Rows] {
		root := float32(math.Sqrt(float64(weight)))
		for at := i; at < len(c.errors); at += simd.Stride {
			c.errors[at] *= root
		}
	}
}

// setVectors backpropagates c.errors to each row's own gradient.
func (c *Curvature) setVectors(p *pass, w []float32, b *Batch) {
	copy(c.slopes, p.slopes)
	p.backward(c.slopes, w, c.errors, b.n)
	from := func(line int) simd.Tile { return c.vectors[line*simd.Stride:] }
	for j := range 1 + p.Inputs {
		p.path.Multiply(from(j*p.Hidden()), c.slopes, b.Lines.Line(j), b.n)
	}
	for k := range p.Outputs {
		p.path.Multiply(from(p.Output(k)), b.Lines.Slice(0, p.Direct), c.errors.Line(k), b.n)
		p.path.Multiply(from(p.Output(k)+p.Direct), p.hidden, c.errors.Line(k), b.n)
	}
}
