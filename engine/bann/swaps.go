package bann

import (
	"context"
	"math"
	"sort"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// swapFeatures proposes that a relevant feature changes places with any other, in
// one part of the network at a time. A trajectory is slow to find one feature among
// a thousand, or to pass between two that tell the same; a swap does so in one step.
//
// The prior treats features alike, and a swap is as likely to be proposed as its
// reverse, so the Metropolis rule needs only the loss.
func (c *wideChain) swapFeatures(ctx context.Context) error {
	c.setWeights(c.current.w, c.current.position) // the relevances may be those of a rejected proposal
	loss, err := c.swapper.Start(ctx, c.current.w)
	if err != nil {
		return err
	}
	features := c.rows.Inputs
	// A swap in the hidden layer costs a pass through it, so fewer of those are proposed.
	for part, proposals := range [parts]int{directPart: features, hiddenPart: 1 + features/5} {
		places := c.placesOf(part)
		for range proposals {
			swap, worthTrying := c.proposeSwap(places, part)
			if !worthTrying {
				continue
			}
			trial := c.swapper.Try(swap)
			if _, accepted := metropolis(c.random, loss-trial); !accepted {
				continue
			}
			loss = trial
			c.swapper.Accept(swap)
			c.applySwap(swap, places, part)
		}
	}
	return c.evaluate(ctx, &c.current)
}

// places follow a part's relevances as swaps move them among the features.
type places struct {
	cumulative []float64 // the running sum of the squared relevances
	feature    []int     // that has each of them
	place      []int     // the inverse of feature
}

func (c *wideChain) placesOf(part int) places {
	features := c.rows.Inputs
	p := places{make([]float64, features), make([]int, features), make([]int, features)}
	sum := 0.0
	for j := range features {
		relevance := float64(*mlp.At(c.relevances, part, j))
		sum += relevance * relevance
		p.cumulative[j] = sum
		p.feature[j], p.place[j] = j, j
	}
	return p
}

// proposeSwap draws one feature in proportion to its squared relevance, and the other uniformly.
// A swap of uncorrelated features seldom succeeds, so only a tenth of those are worth trying.
// That probability is the same for the reverse swap, so it leaves the posterior unchanged.
func (c *wideChain) proposeSwap(p places, part int) (swap mlp.Swap, worthTrying bool) {
	last := len(p.feature) - 1
	place := sort.SearchFloat64s(p.cumulative[:last], c.random.Float64()*p.cumulative[last])
	a := p.feature[place]
	b := c.random.IntN(len(p.feature))
	correlation := c.loss.Correlation(a, b)
	swap = mlp.Swap{A: a, B: b, Hidden: part == hiddenPart, Sign: float32(math.Copysign(1, correlation))}
	return swap, a != b && c.random.Float64() < 0.1+correlation*correlation
}

func (c *wideChain) applySwap(swap mlp.Swap, p places, part int) {
	blocks := c.current.position.blocks
	c.rows.Apply(swap, blocks)
	line := c.rows.FanOut() + part
	a := mlp.At(blocks, line, swap.A)
	b := mlp.At(blocks, line, swap.B)
	*a, *b = *b, *a
	p.place[swap.A], p.place[swap.B] = p.place[swap.B], p.place[swap.A]
	p.feature[p.place[swap.A]] = swap.A
	p.feature[p.place[swap.B]] = swap.B
}
