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
	const line = 4 * simd.Stride
	weights, blocks := float64(s.Weights()), float64(min(tiles(rows), maxBlocks))
	batches := float64(tiles(rows)) * float64(s.Lines()+s.Outputs) * line
	loss := blocks*(8*weights+2*float64(s.Hidden()+s.Outputs)*line) + weights*(line+8*(2*remembered+16))
	return memory.Reserve(batches + float64(losses)*loss + 4*float64(draws)*weights)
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
	for part := range slices.Chunk(batches, 1+max(blockWork/(simd.Cases*s.Weights()), len(batches)/maxBlocks)) {
		l.blocks = append(l.blocks, block{newPass(s, path), part, make([]float64, s.Weights()+s.Outputs)})
	}
	return l
}

// Gradient returns the loss at w and stores its gradient.
func (l *Loss) Gradient(ctx context.Context, gradient, w []float64) (float64, error) {
	Narrow(l.weights, w)
	var err error
	if len(l.blocks) == 1 {
		err = l.sumBlock(ctx, 0)
	} else {
		err = parallel.For(ctx, len(l.blocks), l.sumBlock)
	}
	sums := l.blocks[0].sums
	for i := range l.blocks[1:] {
		floats.Add(sums, l.blocks[i+1].sums)
	}
	loss := 0.0
	for _, part := range sums[copy(gradient, sums[:len(w)]):] {
		loss += part
	}
	return loss, err
}

func (l *Loss) sumBlock(ctx context.Context, index int) error {
	b := &l.blocks[index]
	clear(b.sums)
	for i := range b.batches {
		if i%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		b.addGradient(b.sums, l.weights, &b.batches[i])
	}
	return nil
}
