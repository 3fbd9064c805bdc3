package bann

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/cadxlab/cadxlab/engine/internal/mlp"
)

// The chances of acceptance that tuning aims at.
const flightChance, stretchChance = 0.8, 0.4

// A point is a set of weights with the loss and its gradient there.
type point struct {
	w, gradient []float64
	loss        float64
}

// A chain explores the posterior. Each iteration moves the weights by Hamiltonian
// Monte Carlo, and then the prior's scales.
type chain struct {
	scales
	loss      *mlp.Loss
	random    *rand.Rand
	now, next point

	momentum, precision, mobility []float64 // one a weight; mobility is 1/mass
	variances                     []float64 // one a cell
	stiffness                     []float64 // the loss's curvature by each direct weight
	step                          float64
	jumps                         []float64 // each scale's proposal width in stretch
	turn                          int       // the next relevance to stretch

	iterations, gradients int
	draws                 [][]float32
}

func newChain(p *prior, loss *mlp.Loss, random *rand.Rand) *chain {
	vector := func() []float64 { return make([]float64, len(p.cellOf)) }
	c := &chain{
		scales: newScales(p), loss: loss, random: random, step: 0.15,
		now: point{w: vector(), gradient: vector()}, next: point{w: vector(), gradient: vector()},
		momentum: vector(), precision: vector(), mobility: vector(), stiffness: make([]float64, p.shape.Direct),
		variances: make([]float64, len(p.cells)), jumps: make([]float64, len(p.byScale)),
	}
	for i := range c.jumps {
		c.jumps[i] = 0.5
	}
	return c
}

// start draws weights from the prior and descends toward the data.
func (c *chain) start(ctx context.Context, steps int) error {
	// A hidden layer that is not needed fades sooner than a needed one grows.
	c.log[tanhOut] += 0.5
	c.log[hyperbolaOut] += 0.5
	c.setMasses()
	for i, precision := range c.precision {
		c.now.w[i] = c.random.NormFloat64() / math.Sqrt(precision)
	}
	clear(c.now.w[c.shape.Output(0):])
	descent := mlp.NewDescent(c.loss, c.now.w, c.precision)
	if _, err := descent.Run(ctx, steps, 0); err != nil {
		return err
	}
	c.gradients += descent.Steps
	return c.evaluate(ctx, &c.now)
}

func (c *chain) evaluate(ctx context.Context, p *point) (err error) {
	c.gradients++
	p.loss, err = c.loss.Gradient(ctx, p.gradient, p.w)
	return err
}

// measure updates the stiffness, giving the present weights a share of the say.
func (c *chain) measure(ctx context.Context, curvature *mlp.Curvature, share float64) error {
	diagonal := c.next.gradient
	if err := curvature.Diagonal(ctx, diagonal, c.now.w); err != nil {
		return err
	}
	for line := range c.stiffness {
		most := 0.0
		for k := range c.shape.Outputs {
			most = max(most, diagonal[c.shape.Output(k)+line])
		}
		c.stiffness[line] += share * (most - c.stiffness[line])
	}
	return nil
}

// setMasses gives each weight the mass of its expected curvature. That depends on
// the scales but not on the weights, so it may change between trajectories.
func (c *chain) setMasses() {
	var fanIn [kinds]float64
	for i, cell := range c.cells {
		c.variances[i] = c.variance(cell)
		fanIn[cell.kind] += c.variances[i]
	}
	// The mean squares of a unit's value and slope, roughly, for a normal summed input.
	t, h := fanIn[tanhIn]+fanIn[tanhBias], fanIn[hyperbolaIn]+fanIn[hyperbolaBias]
	var gain [kinds]float64
	gain[tanhOut], gain[hyperbolaOut] = t/(t+1.3), h*h/(h+4)
	gain[tanhIn], gain[hyperbolaIn] = fanIn[tanhOut]/math.Sqrt(1+4*t), fanIn[hyperbolaOut]*h/(h+1.8)
	gain[tanhBias], gain[hyperbolaBias] = gain[tanhIn], gain[hyperbolaIn]
	s := c.shape
	for i, index := range c.cellOf {
		var curvature float64
		if i < s.Output(0) {
			curvature = gain[c.cells[index].kind] * c.stiffness[i/s.Hidden()]
		} else if line := (i - s.Output(0)) % (s.Direct + s.Hidden()); line < s.Direct {
			curvature = c.stiffness[line]
		} else {
			curvature = gain[c.cells[index].kind] * c.stiffness[0]
		}
		c.precision[i] = 1 / c.variances[index]
		c.mobility[i] = 1 / (c.precision[i] + curvature)
	}
}

// iterate takes one iteration, and tunes its proposals at the given rate.
func (c *chain) iterate(ctx context.Context, leaps int, tuning float64) error {
	c.iterations++
	c.setMasses()
	chance, err := c.fly(ctx, leaps)
	if err != nil {
		return err
	}
	c.step *= math.Exp(tuning * (chance - flightChance))
	c.gibbs(c.now.w, c.random)
	c.turn = (c.turn + 1) % (len(c.log) - kinds)
	for _, scale := range [...]int{linear, squared, plain, tanhOut, hyperbolaOut, [...]int{tanhIn, hyperbolaIn}[c.iterations%2], kinds + c.turn} {
		if err := c.stretch(ctx, scale, tuning); err != nil {
			return err
		}
	}
	return nil
}

// fly follows one trajectory, and returns the chance that it had of acceptance.
func (c *chain) fly(ctx context.Context, leaps int) (float64, error) {
	const lost = 200 // an energy error that no trajectory comes back from
	for i, mobility := range c.mobility {
		c.momentum[i] = c.random.NormFloat64() / math.Sqrt(mobility)
	}
	// A step of varying length cannot resonate with any one direction.
	step, before := c.step*(0.7+0.6*c.random.Float64()), c.energy(&c.now)
	copy(c.next.w, c.now.w)
	gradient, kick := c.now.gradient, step/2
	for range leaps {
		c.leap(gradient, kick, step)
		if err := c.evaluate(ctx, &c.next); err != nil || !(c.next.loss < before+lost) {
			return 0, err
		}
		gradient, kick = c.next.gradient, step
	}
	c.leap(gradient, step/2, 0)
	chance, _ := c.decide(before - c.energy(&c.next))
	return chance, nil
}

// leap pushes the momentum for one length of time, and moves the weights for another.
func (c *chain) leap(gradient []float64, kick, drift float64) {
	w := c.next.w
	momentum, precision, mobility, gradient := c.momentum[:len(w)], c.precision[:len(w)], c.mobility[:len(w)], gradient[:len(w)]
	for i, x := range w {
		p := momentum[i] - kick*(gradient[i]+precision[i]*x)
		momentum[i], w[i] = p, x+drift*mobility[i]*p
	}
}

func (c *chain) energy(p *point) float64 {
	sum := 0.0
	for i, x := range p.w {
		sum += c.precision[i]*x*x + c.mobility[i]*c.momentum[i]*c.momentum[i]
	}
	return p.loss + sum/2
}

// decide moves to the next point by the Metropolis rule, or stays.
func (c *chain) decide(logRatio float64) (chance float64, moved bool) {
	if math.IsNaN(logRatio) {
		return 0, false
	}
	chance = math.Exp(min(logRatio, 0))
	if moved = c.random.Float64() < chance; moved {
		c.now, c.next = c.next, c.now
	}
	return chance, moved
}

// stretch proposes to multiply a scale and all its weights together. Where the data
// say little about the weights, this goes much further than a Gibbs step can.
func (c *chain) stretch(ctx context.Context, scale int, tuning float64) error {
	if c.byScale[scale] == nil {
		return nil
	}
	jump := c.jumps[scale] * c.random.NormFloat64()
	factor := math.Exp(jump)
	for i, x := range c.now.w {
		if cell := &c.cells[c.cellOf[i]]; cell.kind == scale || cell.relevance == scale {
			x *= factor
		}
		c.next.w[i] = x
	}
	if err := c.evaluate(ctx, &c.next); err != nil {
		return err
	}
	belief := c.beliefIn(scale)
	chance, moved := c.decide(c.now.loss - c.next.loss + belief.logDensity(c.log[scale]+jump) - belief.logDensity(c.log[scale]))
	if moved {
		c.log[scale] += jump
	}
	c.jumps[scale] *= math.Exp(2 * tuning * (chance - stretchChance))
	return nil
}
