package mlp

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

const (
	blockWork = 1 << 22 // about how many rows times weights make one task for a worker
	maxBlocks = 64
)

// Reserve fails unless memory has room for the batches, for some losses each with
// a curvature and a descent, and for some stored sets of weights.
func Reserve(s Shape, rows, losses, draws int) error {
	const line = 4 * simd.Stride // bytes
	weights := float64(s.Weights())
	blocks := float64(min(tiles(rows), maxBlocks))
	batches := float64(tiles(rows)) * float64(s.Lines()+s.Outputs) * line
	perBlock := 8*weights + 2*float64(s.Hidden()+s.Outputs)*line
	const perWeight = line + 8*(2*historyLength+16) // a line of a Curvature, and the vectors of a Descent
	perLoss := blocks*perBlock + weights*perWeight
	return memory.Reserve(batches + float64(losses)*perLoss + 4*float64(draws)*weights)
}

// A Loss is the cross-entropy of a network on training rows, as a function of
// its weights. One goroutine may use it at a time.
type Loss struct {
	Shape
	blocks  []block
	weights []float32
}

type block struct {
	pass
	batches []Batch
	sums    []float64
}

// NewLoss returns the loss on batches, computed on a path.
func NewLoss(s Shape, batches []Batch, path simd.Path) *Loss {
	l := &Loss{Shape: s, weights: make([]float32, s.Weights())}
	batchesPerBlock := 1 + max(blockWork/(simd.Cases*s.Weights()), len(batches)/maxBlocks)
	for part := range slices.Chunk(batches, batchesPerBlock) {
		l.blocks = append(l.blocks, block{newPass(s, path), part, make([]float64, s.Weights()+s.Outputs)})
	}
	return l
}

// Gradient returns the loss at w and stores its gradient.
func (l *Loss) Gradient(ctx context.Context, gradient, w []float64) (float64, error) {
	sums, err := l.sum(ctx, w, (*pass).addGradient)
	copy(gradient, sums[:len(w)])
	return total(sums[len(w):]), err
}

// Value returns the loss at w, in half the time of Gradient.
func (l *Loss) Value(ctx context.Context, w []float64) (float64, error) {
	sums, err := l.sum(ctx, w, (*pass).addValue)
	return total(sums[len(w):]), err
}

// An adder adds one batch's figures to sums.
type adder func(p *pass, sums []float64, w []float32, b *Batch)

// sum returns the figures of all batches at w, which hold until its next call.
func (l *Loss) sum(ctx context.Context, w []float64, add adder) ([]float64, error) {
	Narrow(l.weights, w)
	sums := l.blocks[0].sums
	if len(l.blocks) == 1 {
		return sums, l.sumBlock(ctx, 0, add)
	}
	err := parallel.For(ctx, len(l.blocks), func(ctx context.Context, i int) error { return l.sumBlock(ctx, i, add) })
	for i := range l.blocks[1:] {
		floats.Add(sums, l.blocks[i+1].sums)
	}
	return sums, err
}

// total adds values in order, which gonum's Sum does not.
func total(values []float64) (sum float64) {
	for _, x := range values {
		sum += x
	}
	return sum
}

func (l *Loss) sumBlock(ctx context.Context, index int, add adder) error {
	b := &l.blocks[index]
	clear(b.sums)
	for i := range b.batches {
		if i%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		add(&b.pass, b.sums, l.weights, &b.batches[i])
	}
	return nil
}
