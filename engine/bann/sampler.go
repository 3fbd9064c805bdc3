package bann

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const (
	chains = 4   // fixed, so that results do not depend on the number of workers
	growth = 1.5 // the factor by which a run is lengthened while its chains disagree
)

// A chain is a Markov chain whose stationary distribution is the posterior.
type chain interface {
	// iterate takes the iteration of the given number, from 0. It tunes the chain's
	// proposals at a rate that dies away, and is slight after the warm-up.
	iterate(ctx context.Context, iteration int) error
	// weights returns a copy of the present weights.
	weights() []float32
	// evaluations returns how many times the chain has computed the loss.
	evaluations() int
}

// A plan sizes one chain's run.
type plan struct {
	iterations int
	extensions int // how many times the run may grow
	warmUp     int // fifths of the run, whose draws are dropped
	thinning   int // iterations between stored draws
	draws      int // to keep, at most
}

func newPlan(d *data.Dataset, effort float64) plan {
	const fewestIterations = 20 // leave a few draws in each half of a chain, for split R-hat
	p := plan{
		iterations: max(int(100*effort), fewestIterations),
		extensions: 3,
		warmUp:     2,
		thinning:   int(math.Ceil(effort / 4)), // beyond an Effort of 4, the stored draws stop growing
	}
	p.draws = p.iterations / p.thinning * (5 - p.warmUp) / 5
	if isWide(d) {
		// A wide chain mixes in fewer iterations. A small table's posterior is broad, so
		// its scores need more draws, which cost it little.
		values := float64(d.Len() * len(d.Parts().Features))
		iterations := 50 * min(max(math.Sqrt(50_000/values), 1), 2)
		p.iterations = max(int(iterations*effort), fewestIterations)
		p.extensions = 4
		p.warmUp = 1
	}
	return p
}

// samplingShape has both kinds of hidden unit, and direct connections. With more
// features than rows, further units would cost time and gain nothing. The numbers of units
// are tuned defaults, whose accuracy is in docs/networks.md.
func samplingShape(terms []term, d *data.Dataset, hidden int) mlp.Shape {
	switch {
	case hidden != 0:
	case isWide(d) && d.Len() <= min(len(terms), 400):
		hidden = 5
	case d.Len() <= 2000:
		hidden = 12
	default:
		hidden = 16
	}
	s := mlp.Shape{Inputs: len(terms), Direct: directLines(terms), Tanh: (hidden + 1) / 2, Hyperbola: hidden / 2}
	return s.WithClasses(len(d.Classes()), true)
}

// sample draws the network's weights from their posterior.
func (n *Network) sample(ctx context.Context, d *data.Dataset, weights []float64, options Options) error {
	n.shape = samplingShape(n.terms, d, options.Hidden)
	plan := newPlan(d, cmp.Or(options.Effort, 1))
	task := parallel.Begin(ctx, "trainBANN", chains*plan.iterations)
	defer task.End()
	longest := float64(plan.iterations) * math.Pow(growth, float64(plan.extensions))
	if err := mlp.Reserve(n.shape, d.Len(), chains, chains*int(longest)/plan.thinning); err != nil {
		return err
	}
	batches, err := n.batches(ctx, d, weights)
	if err != nil {
		return err
	}
	newChain := n.chainMaker(d, batches)
	runs := make([]run, chains)
	for i := range runs {
		runs[i].chain = newChain(seed.New(options.Seed, "trainBANN", i))
	}
	return n.runUntilMixed(ctx, runs, plan, d.Subset(mlp.SpreadRows(d, simd.Cases)), task)
}

// chainMaker prepares what the chains share, and returns a function that makes one.
func (n *Network) chainMaker(d *data.Dataset, batches []mlp.Batch) func(*rand.Rand) chain {
	if isWide(d) {
		rows := mlp.NewWideRows(n.shape, batches)
		return func(random *rand.Rand) chain { return newWideChain(rows, random) }
	}
	p := newPrior(n.shape, n.terms)
	descentSteps := min(max(d.Len()/50, 20), 200) // more rows put the posterior further from a draw of the prior
	return func(random *rand.Rand) chain {
		return newGibbsChain(p, mlp.NewLoss(n.shape, batches, simd.Best()), descentSteps, random)
	}
}

// runUntilMixed extends the runs until they agree on the monitored rows, or may
// grow no more, and keeps their draws.
func (n *Network) runUntilMixed(
	ctx context.Context, runs []run, p plan, monitored *data.Dataset, task *parallel.Task,
) error {
	for range 1 + p.extensions {
		kept, err := parallel.Map(ctx, len(runs), func(ctx context.Context, i int) ([][]float32, error) {
			return runs[i].extend(ctx, p, task)
		})
		if err != nil {
			return err
		}
		traces, err := n.monitor(ctx, monitored, kept)
		if err != nil {
			return err
		}
		mixing := diagnose(traces)
		n.RHat, n.ESS = mixing.rHat, mixing.ess
		n.MonteCarlo, n.Converged = mixing.monteCarlo, mixing.converged()
		n.draws = slices.Concat(kept...)
		if mixing.sufficient() {
			break
		}
		p.iterations = int(growth * float64(p.iterations))
	}
	for _, r := range runs {
		n.Gradients += r.evaluations()
	}
	return nil
}

// A run is a chain and its past.
type run struct {
	chain
	iterations int
	draws      [][]float32
}

// extend takes the chain to the end of the plan, and returns the draws to keep.
func (r *run) extend(ctx context.Context, p plan, task *parallel.Task) ([][]float32, error) {
	for r.iterations < p.iterations {
		if err := r.iterate(ctx, r.iterations); err != nil {
			return nil, err
		}
		r.iterations++
		if r.iterations%p.thinning == 0 {
			r.draws = append(r.draws, r.weights())
		}
		task.Advance(1)
	}
	return thinned(r.draws[len(r.draws)*p.warmUp/5:], p.draws), nil
}

// thinned returns up to count draws, evenly spaced.
func thinned(draws [][]float32, count int) [][]float32 {
	chosen := make([][]float32, min(count, len(draws)))
	for i := range chosen {
		chosen[i] = draws[i*len(draws)/len(chosen)]
	}
	return chosen
}
