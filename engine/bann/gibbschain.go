package bann

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

const (
	// rescaleAcceptance is the acceptance probability that rescale's proposals are tuned to.
	// About 0.44 is optimal for random-walk Metropolis in one dimension.
	rescaleAcceptance = 0.4

	// The values from which tuning starts. With masses equal to the curvature, the
	// leapfrog method is stable up to a stepsize of 2 in each direction alone.
	initialStepsize   = 0.15
	initialProposalSD = 0.5
)

// A state is a set of weights with the loss and its gradient there.
type state struct {
	w, gradient []float64
	loss        float64
}

// A gibbsChain suits data that determine many of the weights. Each iteration
// updates the weights by Hamiltonian Monte Carlo, and then the hyperparameters by
// Gibbs sampling and Metropolis steps (Neal, 2011, section 5.4.5).
type gibbsChain struct {
	hyperparameters
	loss         *mlp.Loss
	curvature    *mlp.Curvature
	random       *rand.Rand
	descentSteps int // toward the data, before sampling

	current, proposal state
	latest            *state    // whose gradient the next leapfrog step takes
	momentum          []float64 // one per weight, like the next two
	precision         []float64 // of the prior
	inverseMass       []float64
	variances         []float64 // of the prior, one per group
	lineCurvature     []float64 // of the loss, by the direct weight from each line

	stepsize      float64
	proposalSD    []float64 // of each hyperparameter's proposals in rescale
	nextRelevance int       // to rescale
	evaluated     int
}

func newGibbsChain(p *prior, loss *mlp.Loss, descentSteps int, random *rand.Rand) *gibbsChain {
	vector := func() []float64 { return make([]float64, len(p.groupOf)) }
	c := &gibbsChain{
		hyperparameters: newHyperparameters(p),
		loss:            loss,
		curvature:       mlp.NewCurvature(loss),
		random:          random,
		descentSteps:    descentSteps,
		current:         state{w: vector(), gradient: vector()},
		proposal:        state{w: vector(), gradient: vector()},
		momentum:        vector(),
		precision:       vector(),
		inverseMass:     vector(),
		variances:       make([]float64, len(p.groups)),
		lineCurvature:   make([]float64, p.shape.Direct),
		stepsize:        initialStepsize,
		proposalSD:      make([]float64, len(p.byScale)),
	}
	for i := range c.proposalSD {
		c.proposalSD[i] = initialProposalSD
	}
	return c
}

func (c *gibbsChain) weights() []float32 {
	return mlp.Narrow(make([]float32, len(c.current.w)), c.current.w)
}

func (c *gibbsChain) evaluations() int { return c.evaluated }

func (c *gibbsChain) iterate(ctx context.Context, iteration int) error {
	const (
		warmUp        = 40 // iterations: the two fifths of a default run whose draws are dropped
		leapfrogSteps = 20
	)
	if iteration == 0 {
		if err := c.start(ctx); err != nil {
			return err
		}
	}
	// The curvature costs several gradients, and changes little after the warm-up.
	if iteration%16 == 0 || iteration%4 == 0 && iteration < warmUp {
		share := 8 / float64(8+iteration) // of a running mean that forgets the first iterations
		if err := c.measureCurvature(ctx, share); err != nil {
			return err
		}
	}
	return c.update(ctx, iteration, leapfrogSteps, tuningRate(iteration, warmUp))
}

// start draws weights from the prior and descends toward the data.
func (c *gibbsChain) start(ctx context.Context) error {
	// A hidden layer that is not needed fades sooner than a needed one grows.
	c.log[tanhOut] += 0.5
	c.log[hyperbolaOut] += 0.5
	c.setMasses()
	for i, precision := range c.precision {
		c.current.w[i] = c.random.NormFloat64() / math.Sqrt(precision)
	}
	clear(c.current.w[c.shape.Output(0):])
	descent := mlp.NewDescent(c.loss, c.current.w, c.precision)
	if _, err := descent.Run(ctx, c.descentSteps, 0); err != nil {
		return err
	}
	c.evaluated += descent.Steps
	return c.evaluate(ctx, &c.current)
}

func (c *gibbsChain) evaluate(ctx context.Context, s *state) (err error) {
	c.evaluated++
	s.loss, err = c.loss.Gradient(ctx, s.gradient, s.w)
	return err
}

// measureCurvature moves lineCurvature by a share of the way to that at the current weights.
func (c *gibbsChain) measureCurvature(ctx context.Context, share float64) error {
	diagonal := c.proposal.gradient
	if err := c.curvature.Diagonal(ctx, diagonal, c.current.w); err != nil {
		return err
	}
	for line := range c.lineCurvature {
		most := 0.0
		for k := range c.shape.Outputs {
			most = max(most, diagonal[c.shape.Output(k)+line])
		}
		c.lineCurvature[line] += share * (most - c.lineCurvature[line])
	}
	return nil
}

// setMasses gives each weight a mass equal to the expected second derivative of the potential
// energy, so that one stepsize suits all (Neal, section 5.4.1). The masses depend on the
// hyperparameters but not on the weights, so they may change between trajectories.
func (c *gibbsChain) setMasses() {
	var totals [kinds]float64
	for i, g := range c.groups {
		c.variances[i] = c.variance(g)
		totals[g.kind] += c.variances[i]
	}
	factor := curvatureFactors(totals)
	s := c.shape
	firstOutput := s.Output(0)
	fanIn := s.Direct + s.Hidden()
	for i, index := range c.groupOf {
		kind := c.groups[index].kind
		var curvature float64 // of the loss
		switch line := (i - firstOutput) % fanIn; {
		case i < firstOutput: // into a hidden unit
			curvature = factor[kind] * c.lineCurvature[i/s.Hidden()]
		case line < s.Direct: // a direct connection
			curvature = c.lineCurvature[line]
		default: // from a hidden unit to an output
			curvature = factor[kind] * c.lineCurvature[0]
		}
		c.precision[i] = 1 / c.variances[index]
		c.inverseMass[i] = 1 / (c.precision[i] + curvature)
	}
}

// curvatureFactors returns the ratio of the loss's curvature in each kind of weight to that in
// a direct connection, given each kind's prior variances summed over its groups.
//
// The formulas approximate expectations over a normal summed input a. For variances from 0.01
// to 100, each is within a factor of 3 of the integral. An error costs only efficiency.
func curvatureFactors(totals [kinds]float64) (factor [kinds]float64) {
	tanhVariance := totals[tanhIn] + totals[tanhBias]
	hyperbolaVariance := totals[hyperbolaIn] + totals[hyperbolaBias]

	// A weight from a hidden unit: the mean square of the unit's value, tanh(a) or √(1+a²)-1.
	factor[tanhOut] = tanhVariance / (tanhVariance + 1.3)
	factor[hyperbolaOut] = hyperbolaVariance * hyperbolaVariance / (hyperbolaVariance + 4)

	// A weight into a hidden unit: the variance of the unit's outgoing weight, times the
	// mean square of its derivative, 1-tanh²(a) or a/√(1+a²).
	factor[tanhIn] = totals[tanhOut] / math.Sqrt(1+4*tanhVariance)
	factor[hyperbolaIn] = totals[hyperbolaOut] * hyperbolaVariance / (hyperbolaVariance + 1.8)
	factor[tanhBias] = factor[tanhIn]
	factor[hyperbolaBias] = factor[hyperbolaIn]
	return factor
}

// update updates the weights and the hyperparameters, and tunes their proposals at the given rate.
func (c *gibbsChain) update(ctx context.Context, iteration, leapfrogSteps int, tuning float64) error {
	c.setMasses()
	acceptance, err := trajectory(ctx, c, c.random, c.stepsize, leapfrogSteps)
	if err != nil {
		return err
	}
	c.stepsize *= math.Exp(tuning * (acceptance - trajectoryAcceptance))
	c.gibbs(c.current.w, c.random)

	// Each rescaling costs a pass over the rows. So the scales of the output layer get one in
	// every iteration, while those of the hidden layer and the relevances take turns.
	c.nextRelevance = (c.nextRelevance + 1) % (len(c.log) - kinds)
	hiddenIn := [...]int{hyperbolaIn, tanhIn}[iteration%2]
	moved := false
	for _, scale := range [...]int{linear, squared, plain, tanhOut, hyperbolaOut, hiddenIn, kinds + c.nextRelevance} {
		accepted, err := c.rescale(ctx, scale, tuning)
		if err != nil {
			return err
		}
		moved = moved || accepted
	}
	if moved {
		return c.evaluate(ctx, &c.current)
	}
	return nil
}

func (c *gibbsChain) begin() {
	for i, inverseMass := range c.inverseMass {
		c.momentum[i] = c.random.NormFloat64() / math.Sqrt(inverseMass)
	}
	copy(c.proposal.w, c.current.w)
	c.proposal.loss = c.current.loss
	c.latest = &c.current
}

func (c *gibbsChain) leapfrog(momentumStep, positionStep float64) {
	w := c.proposal.w
	// Equal lengths let the compiler drop the bounds checks.
	momentum := c.momentum[:len(w)]
	gradient := c.latest.gradient[:len(w)]
	precision := c.precision[:len(w)]
	inverseMass := c.inverseMass[:len(w)]
	for i, position := range w {
		potentialGradient := gradient[i] + precision[i]*position // of the loss, and of the prior
		momentum[i] -= momentumStep * potentialGradient
		w[i] = position + positionStep*inverseMass[i]*momentum[i]
	}
}

func (c *gibbsChain) evaluateProposal(ctx context.Context) (float64, error) {
	c.latest = &c.proposal
	err := c.evaluate(ctx, &c.proposal)
	return c.proposal.loss, err
}

// energy is the loss, plus precision·w²/2 from the prior, plus the kinetic energy p²/2m.
func (c *gibbsChain) energy() float64 {
	sum := 0.0
	for i, x := range c.proposal.w {
		sum += c.precision[i]*x*x + c.inverseMass[i]*c.momentum[i]*c.momentum[i]
	}
	return c.proposal.loss + sum/2
}

func (c *gibbsChain) accept() { c.current, c.proposal = c.proposal, c.current }

// rescale is a random-walk Metropolis update that multiplies a scale and all its weights by
// one factor. Where the data say little about the weights, this goes much further than a Gibbs
// step can. If it accepts, the current gradient is out of date.
func (c *gibbsChain) rescale(ctx context.Context, scale int, tuning float64) (accepted bool, err error) {
	if c.byScale[scale] == nil {
		return false, nil
	}
	change := c.proposalSD[scale] * c.random.NormFloat64()
	factor := math.Exp(change)
	for i, x := range c.current.w {
		if g := &c.groups[c.groupOf[i]]; g.kind == scale || g.relevance == scale {
			x *= factor
		}
		c.proposal.w[i] = x
	}
	c.evaluated++
	if c.proposal.loss, err = c.loss.Value(ctx, c.proposal.w); err != nil {
		return false, err
	}
	// The change in the weights' prior density cancels the Jacobian of the move, which leaves
	// the likelihood and the hyperprior.
	prior := c.priorOf(scale)
	logLikelihoodRatio := c.current.loss - c.proposal.loss
	logRatio := logLikelihoodRatio + prior.logDensity(c.log[scale]+change) - prior.logDensity(c.log[scale])
	acceptance, accepted := metropolis(c.random, logRatio)
	if accepted {
		c.accept()
		c.log[scale] += change
	}
	c.proposalSD[scale] *= math.Exp(2 * tuning * (acceptance - rescaleAcceptance))
	return accepted, nil
}
