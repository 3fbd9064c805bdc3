package mlp

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// blockWork is about how many rows times weights make one task for a worker.
const blockWork = 1 << 22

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
	const maxBlocks = 64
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
