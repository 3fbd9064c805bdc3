package bann

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// rescaleAcceptance is the acceptance probability that rescale's proposals are tuned to.
const rescaleAcceptance = 0.4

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
	widths        []float64 // of each hyperparameter's proposals in rescale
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
		stepsize:        0.15,
		widths:          make([]float64, len(p.byScale)),
	}
	for i := range c.widths {
		c.widths[i] = 0.5
	}
	return c
}

func (c *gibbsChain) weights() []float32 {
	return mlp.Narrow(make([]float32, len(c.current.w)), c.current.w)
}

func (c *gibbsChain) evaluations() int { return c.evaluated }

func (c *gibbsChain) iterate(ctx context.Context, iteration int) error {
	const warmUp, leapfrogSteps = 40, 20
	if iteration == 0 {
		if err := c.start(ctx); err != nil {
			return err
		}
	}
	if iteration%16 == 0 || iteration%4 == 0 && iteration < warmUp {
		if err := c.measureCurvature(ctx, 8/float64(8+iteration)); err != nil {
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

// setMasses gives each weight the mass of its expected curvature. That depends on the
// hyperparameters but not on the weights, so it may change between trajectories.
func (c *gibbsChain) setMasses() {
	var totals [kinds]float64
	for i, g := range c.groups {
		c.variances[i] = c.variance(g)
		totals[g.kind] += c.variances[i]
	}
	gain := gains(totals)
	s := c.shape
	for i, index := range c.groupOf {
		var curvature float64
		if i < s.Output(0) {
			curvature = gain[c.groups[index].kind] * c.lineCurvature[i/s.Hidden()]
		} else if line := (i - s.Output(0)) % (s.Direct + s.Hidden()); line < s.Direct {
			curvature = c.lineCurvature[line]
		} else {
			curvature = gain[c.groups[index].kind] * c.lineCurvature[0]
		}
		c.precision[i] = 1 / c.variances[index]
		c.inverseMass[i] = 1 / (c.precision[i] + curvature)
	}
}

// gains returns how much the hidden layer multiplies the curvature by each kind of
// weight, given each kind's variances summed over its groups. The approximations
// are for a normal summed input. An error in them costs only efficiency.
func gains(totals [kinds]float64) (gain [kinds]float64) {
	t := totals[tanhIn] + totals[tanhBias]           // the variance of a tanh unit's summed input
	h := totals[hyperbolaIn] + totals[hyperbolaBias] // and of a hyperbola's

	// The mean square of a unit's value: exact for small and large inputs, but for a factor.
	gain[tanhOut] = t / (t + 1.3)
	gain[hyperbolaOut] = h * h / (h + 4)

	// The mean square of its slope, likewise, times the variance of its outgoing weight.
	gain[tanhIn] = totals[tanhOut] / math.Sqrt(1+4*t)
	gain[hyperbolaIn] = totals[hyperbolaOut] * h / (h + 1.8)
	gain[tanhBias] = gain[tanhIn]
	gain[hyperbolaBias] = gain[hyperbolaIn]
	return gain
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
	momentum, gradient := c.momentum[:len(w)], c.latest.gradient[:len(w)]
	precision, inverseMass := c.precision[:len(w)], c.inverseMass[:len(w)]
	for i, x := range w {
		p := momentum[i] - momentumStep*(gradient[i]+precision[i]*x)
		momentum[i] = p
		w[i] = x + positionStep*inverseMass[i]*p
	}
}

func (c *gibbsChain) evaluateProposal(ctx context.Context) (float64, error) {
	c.latest = &c.proposal
	err := c.evaluate(ctx, &c.proposal)
	return c.proposal.loss, err
}

func (c *gibbsChain) energy() float64 {
	sum := 0.0
	for i, x := range c.proposal.w {
		sum += c.precision[i]*x*x + c.inverseMass[i]*c.momentum[i]*c.momentum[i]
	}
	return c.proposal.loss + sum/2
}

func (c *gibbsChain) accept() { c.current, c.proposal = c.proposal, c.current }

// rescale proposes to multiply a scale and all its weights together. Where the data
// say little about the weights, this goes much further than a Gibbs step can. If it
// accepts, the current gradient is out of date.
func (c *gibbsChain) rescale(ctx context.Context, scale int, tuning float64) (accepted bool, err error) {
	if c.byScale[scale] == nil {
		return false, nil
	}
	change := c.widths[scale] * c.random.NormFloat64()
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
	prior := c.priorOf(scale)
	logRatio := c.current.loss - c.proposal.loss + prior.logDensity(c.log[scale]+change) - prior.logDensity(c.log[scale])
	acceptance, accepted := metropolis(c.random, logRatio)
	if accepted {
		c.accept()
		c.log[scale] += change
	}
	c.widths[scale] *= math.Exp(2 * tuning * (acceptance - rescaleAcceptance))
	return accepted, nil
}
