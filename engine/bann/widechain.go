package bann

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// A wideState is a position, with the weights that it gives, and the loss and its gradient there.
type wideState struct {
	position, gradient variables
	w                  mlp.WideWeights
	loss               float64
}

// A wideChain suits data that determine few of the weights. It updates the weights
// and the hyperparameters together, by Hamiltonian Monte Carlo on a widePrior's variables.
// Between trajectories it swaps features.
//
// The variables that belong to features have a mass of 1, and follow the prior's part of
// the Hamiltonian exactly (Neal, 2011, section 5.5.1). The stepsize therefore need
// not shrink as features are added.
type wideChain struct {
	*widePrior
	loss    *mlp.WideLoss
	swapper *mlp.Swapper
	random  *rand.Rand

	current, proposal wideState
	latest            *wideState // whose gradient the next leapfrog step takes
	byWeights         mlp.WideWeights
	momentum          variables
	curvature         []float64 // of the loss, by each variable that belongs to no feature
	mass              []float64 // of those variables

	stepsize  float64
	evaluated int
}

func newWideChain(rows *mlp.WideRows, random *rand.Rand) *wideChain {
	p := newWidePrior(rows)
	newState := func() wideState {
		return wideState{position: p.newVariables(), gradient: p.newVariables(), w: rows.NewWeights()}
	}
	c := &wideChain{
		widePrior: p,
		loss:      mlp.NewWideLoss(rows, p.path),
		random:    random,
		current:   newState(),
		proposal:  newState(),
		byWeights: rows.NewWeights(),
		momentum:  p.newVariables(),
		stepsize:  1 / math.Sqrt(float64(rows.Rows())),
	}
	c.swapper = mlp.NewSwapper(c.loss)
	c.curvature = make([]float64, len(c.momentum.others))
	c.mass = make([]float64, len(c.momentum.others))
	return c
}

func (c *wideChain) weights() []float32 { return c.rows.Flatten(c.current.w) }

func (c *wideChain) evaluations() int { return c.evaluated }

func (c *wideChain) iterate(ctx context.Context, iteration int) error {
	const (
		warmUp           = 10
		trajectoryLength = 1.3 // at π/2, a variable that the data ignore would be independent of its start
		fewestSteps      = 8
		mostSteps        = 40
		largestStepsize  = 0.25
	)
	if iteration == 0 {
		if err := c.start(ctx); err != nil {
			return err
		}
	}
	if err := c.swapFeatures(ctx); err != nil {
		return err
	}
	c.setMasses(iteration)
	leapfrogSteps := min(max(int(trajectoryLength/c.stepsize), fewestSteps), mostSteps)
	acceptance, err := trajectory(ctx, c, c.random, c.stepsize, leapfrogSteps)
	c.stepsize *= math.Exp(tuningRate(iteration, warmUp) * (acceptance - trajectoryAcceptance))
	c.stepsize = min(c.stepsize, largestStepsize)
	return err
}

// start draws from the prior, but for log-odds that are smaller than usual.
func (c *wideChain) start(ctx context.Context) error {
	rows := float64(c.rows.Rows())
	position := c.current.position
	c.drawNormals(position)
	clear(c.ofScales(position))
	for _, kind := range outputKinds() {
		c.ofScales(position)[kind] = -1
		c.curvature[len(c.otherKinds)+kind] = rows / 8
	}
	for i, kind := range c.otherKinds {
		if kind == outputBias {
			position.others[i] = 0
			c.curvature[i] = 2 * rows // its prior variance, 9, times that of a row's class
		}
	}
	return c.evaluate(ctx, &c.current)
}

// setMasses estimates the loss's curvature by the running mean of its squared gradient, which
// has the same expectation, and gives more mass to the variables that have much of it.
func (c *wideChain) setMasses(iteration int) {
	const tolerated = 20 // the curvature that a unit mass can have, at the usual stepsizes
	const settled = 4    // iterations until the gradient is no longer that of a poor start
	for i, gradient := range c.current.gradient.others {
		if iteration >= settled {
			c.curvature[i] += (gradient*gradient - c.curvature[i]) * 2 / float64(iteration+8)
		}
		c.mass[i] = 1 + c.curvature[i]/tolerated
	}
}

func (c *wideChain) evaluate(ctx context.Context, s *wideState) (err error) {
	c.evaluated++
	c.setWeights(s.w, s.position)
	if s.loss, err = c.loss.Gradient(ctx, c.byWeights, s.w); err != nil {
		return err
	}
	c.chainRule(s.gradient, c.byWeights, s.w, s.position)
	return nil
}

// drawNormals fills v with standard normal values, and leaves its padding 0.
func (c *wideChain) drawNormals(v variables) {
	for b, block := range v.blocks {
		count, n := c.rows.Features(b)
		for l := range block.Lines() {
			line := block.Line(l)
			for j := range count {
				line[j] = float32(c.random.NormFloat64())
			}
			clear(line[count:n])
		}
	}
	for i := range v.others {
		v.others[i] = c.random.NormFloat64()
	}
}

func (c *wideChain) begin() {
	c.drawNormals(c.momentum)
	for i, mass := range c.mass {
		c.momentum.others[i] *= math.Sqrt(mass)
	}
	for b, block := range c.current.position.blocks {
		copy(c.proposal.position.blocks[b], block)
	}
	copy(c.proposal.position.others, c.current.position.others)
	c.proposal.loss = c.current.loss
	c.latest = &c.current
}

// leapfrog moves the variables of the features along the exact solution for a standard normal
// prior, which is a rotation of position and momentum. The others take an ordinary leapfrog step.
func (c *wideChain) leapfrog(momentumStep, positionStep float64) {
	position, gradient := c.proposal.position, c.latest.gradient
	for b, block := range position.blocks {
		_, n := c.rows.Features(b)
		c.path.Rotate(block, c.momentum.blocks[b], gradient.blocks[b], float32(momentumStep), positionStep, n)
	}
	for i, x := range position.others {
		c.momentum.others[i] -= momentumStep * (gradient.others[i] + x)
		position.others[i] += positionStep * c.momentum.others[i] / c.mass[i]
	}
}

func (c *wideChain) evaluateProposal(ctx context.Context) (float64, error) {
	c.latest = &c.proposal
	err := c.evaluate(ctx, &c.proposal)
	return c.proposal.loss, err
}

// energy is the loss, plus x²/2 from the standard normal prior, plus the kinetic energy p²/2m.
func (c *wideChain) energy() float64 {
	position := c.proposal.position
	var squares [1]float64
	for b, block := range position.blocks {
		_, n := c.rows.Features(b)
		clear(c.line)
		c.path.SumProducts(c.line, block, block, n)
		c.path.SumProducts(c.line, c.momentum.blocks[b], c.momentum.blocks[b], n)
		c.path.Products(squares[:], 0, c.line, c.present[b], n)
	}
	for i, x := range position.others {
		squares[0] += x*x + c.momentum.others[i]*c.momentum.others[i]/c.mass[i]
	}
	return c.proposal.loss + squares[0]/2
}

func (c *wideChain) accept() { c.current, c.proposal = c.proposal, c.current }
