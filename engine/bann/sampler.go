package bann

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/data"
	"github.com/cadxlab/cadxlab/engine/internal/mlp"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
	"github.com/cadxlab/cadxlab/internal/seed"
)

const chains = 4

// samplingShape has both kinds of hidden unit, and direct connections.
func samplingShape(terms []term, d *data.Dataset, hidden int) mlp.Shape {
	if hidden == 0 {
		hidden = 12
		if d.Len() > 2000 {
			hidden = 16
		}
	}
	s := mlp.Shape{Inputs: len(terms), Direct: directLines(terms), Tanh: (hidden + 1) / 2, Hyperbola: hidden / 2}
	return s.WithClasses(len(d.Classes()), true)
}

// sample draws the network's weights from their posterior.
func (n *Network) sample(ctx context.Context, d *data.Dataset, weights []float64, options Options) error {
	const growth, extensions = 1.5, 3
	plan := newPlan(cmp.Or(options.Effort, 1), d.Len())
	task := parallel.Begin(ctx, "trainBANN", chains*plan.iterations)
	defer task.End()
	n.shape = samplingShape(n.terms, d, options.Hidden)
	if err := mlp.Reserve(n.shape, d.Len(), chains, 6*chains*plan.draws); err != nil {
		return err
	}
	batches, err := n.batches(ctx, d, weights)
	if err != nil {
		return err
	}
	p, probe := newPrior(n.shape, n.terms), data.Subset(d, mlp.SpreadRows(d, simd.Cases))
	all := make([]*chain, chains)
	for i := range all {
		all[i] = newChain(p, mlp.NewLoss(n.shape, batches, simd.Best()), seed.New(options.Seed, "trainBANN", i))
	}
	for round := 0; round <= extensions; round++ {
		kept, err := parallel.Map(ctx, chains, func(ctx context.Context, i int) ([][]float32, error) {
			return all[i].run(ctx, plan, task)
		})
		if err != nil {
			return err
		}
		traces, err := n.monitor(ctx, probe, kept)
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
		plan.iterations = int(growth * float64(plan.iterations))
	}
	for _, c := range all {
		n.Gradients += c.gradients
	}
	return nil
}

// A plan sizes one chain's run.
type plan struct {
	descent    int // steps toward the data, before sampling
	iterations int
	leaps      int // in a trajectory
	every      int // iterations between stored draws
	draws      int // to keep, from the last three fifths of the run
}

func newPlan(effort float64, rows int) plan {
	p := plan{descent: min(max(rows/50, 20), 200), iterations: max(int(100*effort), 20), leaps: 20, every: int(math.Ceil(effort / 4))}
	p.draws = p.iterations / p.every * 3 / 5
	return p
}

// run takes a chain to the end of the plan, and returns the draws to keep. The
// tuning of its proposals dies away, and is slight after the warm-up.
func (c *chain) run(ctx context.Context, p plan, task *parallel.Task) ([][]float32, error) {
	const warmUp = 40
	curvature := mlp.NewCurvature(c.loss)
	if c.iterations == 0 {
		if err := c.start(ctx, p.descent); err != nil {
			return nil, err
		}
	}
	for c.iterations < p.iterations {
		t := float64(c.iterations)
		tuning, between := 1.5/math.Sqrt(t+2), 4
		if t >= warmUp {
			tuning, between = 3/t, 16
		}
		if c.iterations%between == 0 {
			if err := c.measure(ctx, curvature, 8/(8+t)); err != nil {
				return nil, err
			}
		}
		if err := c.iterate(ctx, p.leaps, tuning); err != nil {
			return nil, err
		}
		if c.iterations%p.every == 0 {
			c.draws = append(c.draws, mlp.Narrow(make([]float32, len(c.now.w)), c.now.w))
		}
		task.Advance(1)
	}
	return evenly(c.draws[len(c.draws)*2/5:], p.draws), nil
}

// evenly returns up to count draws, evenly spaced.
func evenly(draws [][]float32, count int) [][]float32 {
	chosen := make([][]float32, min(count, len(draws)))
	for i := range chosen {
		chosen[i] = draws[i*len(draws)/len(chosen)]
	}
	return chosen
}
