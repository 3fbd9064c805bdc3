package simulate

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/internal/memory"
	"github.com/cadxlab/cadxlab/internal/parallel"
	seeds "github.com/cadxlab/cadxlab/internal/seed"
)

// Simulated starts the Source of simulated rows.
const Simulated = "simulate("

// blockValues is about how many values one random stream draws.
const blockValues = 1 << 16

// Sample draws rows from a model. The classes get equal numbers of rows, or the
// whole numbers nearest to the model's Prior, and come one after another. The
// features are named x1, x2 and so on. Another size or seed gives independent rows.
//
//	simulate(Binormal{D: 5, A: 0.447, B: 0.5}, 1000, 1)
//
//cadxlab:verb simulate
func Sample(ctx context.Context, model Model, rows, seed int) (*data.Dataset, error) {
	classes, prior, err := resolve(model)
	if err != nil {
		return nil, err
	}
	width := len(classes[0].mean)
	if rows < 1 {
		return nil, fmt.Errorf("the number of rows is %d, but must be at least 1", rows)
	}
	if err := reserve(float64(rows), width); err != nil {
		return nil, err
	}
	p := data.Parts{
		Truth: classesOfRows(prior, rows), Classes: classNames(len(classes)), Features: make([][]float64, width),
		Source: fmt.Sprintf("%s%s, %d, %d)", Simulated, describe(model), rows, seed),
	}
	for j := range p.Features {
		p.Features[j] = make([]float64, rows)
	}
	block := max(blockValues/width, 64)
	err = parallel.For(ctx, (rows+block-1)/block, func(_ context.Context, b int) error {
		random := seeds.New(seed, "simulate", rows, b)
		for i := b * block; i < min(rows, (b+1)*block); i++ {
			c, side := &classes[p.Truth[i]], 1.0
			if c.mirrored && random.IntN(2) == 0 {
				side = -1
			}
			for j, mean := range c.mean {
				p.Features[j][i] = side*mean + c.sd*random.NormFloat64()
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return data.New(p)
}

// reserve refuses a table that memory has no room for.
func reserve(rows float64, features int) error {
	if err := memory.Reserve(8 * rows * float64(features+2)); err != nil {
		return fmt.Errorf("%.0f rows of %d features are too many: %w", rows, features, err)
	}
	return nil
}

// classesOfRows gives each class its share of the rows, by largest remainder.
func classesOfRows(prior []float64, rows int) []int {
	counts := make([]int, len(prior))
	left := rows
	for k, share := range prior {
		counts[k] = int(math.Floor(share * float64(rows)))
		left -= counts[k]
	}
	owed := func(k int) float64 { return prior[k]*float64(rows) - float64(counts[k]) }
	for ; left > 0; left-- {
		next := 0
		for k := range counts {
			if owed(k) > owed(next) {
				next = k
			}
		}
		counts[next]++
	}
	truth := make([]int, 0, rows)
	for k, count := range counts {
		for range count {
			truth = append(truth, k)
		}
	}
	return truth
}

func classNames(classes int) []string {
	names := make([]string, classes)
	for k := range names {
		names[k] = strconv.Itoa(k)
	}
	return names
}
