package mlp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Descent minimises a loss plus half of each weight's square times its Decay, by
// limited-memory BFGS (Nocedal and Wright, Numerical Optimization, chapter 7). gonum's costs
// more for each step than a gradient does here, and its line search fails on the rounding of float32.
type Descent struct {
	Loss  *Loss
	Decay []float64
	// Precondition, if set, multiplies a vector in place by a guess at the inverse Hessian.
	Precondition func([]float64)
	Task         *parallel.Task // if set, counts the steps

	W     []float64 // the present weights
	Value float64   // the penalised loss at W
	Steps int       // taken so far

	gradient, direction  []float64
	trial, trialGradient []float64    // the point that the line search tries, and the gradient there
	history              []correction // oldest first
	spare                []correction // memory for later ones
	path                 simd.Path
	scale                float64 // of the initial inverse Hessian
}

// A correction is a pair (s, y) of L-BFGS: one step, and the change that it made in the gradient.
type correction struct {
	step, gradientChange []float64
	curvature            float64 // s·y
	alpha                float64 // from the first loop of the recursion
}

// historyLength is the number of corrections that are kept. The usual range is 3 to 20.
const historyLength = 10

// NewDescent starts at weights w, which it takes over.
func NewDescent(l *Loss, w, decay []float64) *Descent {
	vector := func() []float64 { return make([]float64, len(w)) }
	d := &Descent{
		Loss:          l,
		Decay:         decay,
		W:             w,
		path:          l.blocks[0].path,
		gradient:      vector(),
		direction:     vector(),
		trial:         vector(),
		trialGradient: vector(),
	}
	for range historyLength + 1 {
		d.spare = append(d.spare, correction{step: vector(), gradientChange: vector()})
	}
	return d
}

// Run descends afresh from W for up to the given steps. It reports whether it has
// converged: whether two steps in a row lowered the loss by less than tolerance times the loss.
func (d *Descent) Run(ctx context.Context, steps int, tolerance float64) (converged bool, err error) {
	d.forget(len(d.history))
	if d.Value, err = d.evaluate(ctx, d.gradient, d.W); err != nil {
		return false, err
	}
	d.scale = 1
	if d.Precondition == nil {
		d.scale = 1 / max(math.Sqrt(d.path.Dot(d.gradient, d.gradient)), 1) // a first step of at most length 1
	}
	smallSteps := 0
	for range steps {
		before := d.Value
		slope := d.setDirection()
		if err := d.lineSearch(ctx, slope); err != nil {
			return false, err
		}
		smallSteps++
		if before-d.Value > tolerance*max(d.Value, 1) {
			smallSteps = 0
		}
		if smallSteps == 2 {
			return true, nil
		}
	}
	return false, nil
}

func (d *Descent) evaluate(ctx context.Context, gradient, w []float64) (float64, error) {
	value, err := d.Loss.Gradient(ctx, gradient, w)
	for i, decay := range d.Decay {
		gradient[i] += decay * w[i]
		value += decay * w[i] * w[i] / 2
	}
	return value, err
}

// setDirection multiplies the gradient by the estimate of the inverse Hessian, with the two-loop
// recursion. The direction points uphill. It returns the directional derivative along it.
func (d *Descent) setDirection() float64 {
	copy(d.direction, d.gradient)
	for i := len(d.history) - 1; i >= 0; i-- {
		c := &d.history[i]
		c.alpha = d.path.Dot(c.step, d.direction) / c.curvature
		d.path.AddScaled(d.direction, -c.alpha, c.gradientChange)
	}
	if d.Precondition != nil {
		d.Precondition(d.direction)
	}
	floats.Scale(d.scale, d.direction)
	for _, c := range d.history {
		beta := d.path.Dot(c.gradientChange, d.direction) / c.curvature
		d.path.AddScaled(d.direction, c.alpha-beta, c.step)
	}
	return d.path.Dot(d.gradient, d.direction)
}

// lineSearch steps against the direction, and backtracks until the Armijo condition holds.
// If no step meets it, the weights stay and the history is dropped.
func (d *Descent) lineSearch(ctx context.Context, slope float64) error {
	const (
		tries              = 12
		sufficientDecrease = 1e-4 // the usual constant of the Armijo condition
	)
	length := 1.0
	for range tries {
		floats.AddScaledTo(d.trial, d.W, -length, d.direction)
		value, err := d.evaluate(ctx, d.trialGradient, d.trial)
		if err != nil {
			return err
		}
		if value <= d.Value-sufficientDecrease*length*max(slope, 0) {
			d.accept(value)
			return nil
		}
		// Go to the minimum of the interpolating parabola, but shorten the step by 2 to 10 times.
		shrinkage := length * slope / (2 * (value - d.Value + length*slope))
		if shrinkage > 0.1 {
			length *= min(shrinkage, 0.5)
		} else {
			length *= 0.1
		}
	}
	d.forget(len(d.history))
	return nil
}

// accept moves to the trial point. It keeps the step as a correction if the curvature
// condition holds, without which the inverse Hessian would not stay positive definite.
func (d *Descent) accept(value float64) {
	c := d.spare[len(d.spare)-1]
	floats.SubTo(c.step, d.trial, d.W)
	floats.SubTo(c.gradientChange, d.trialGradient, d.gradient)
	squaredChange := d.path.Dot(c.gradientChange, c.gradientChange)
	c.curvature = d.path.Dot(c.step, c.gradientChange)
	if c.curvature > 1e-10*squaredChange {
		d.spare = d.spare[:len(d.spare)-1]
		d.history = append(d.history, c)
		d.forget(max(len(d.history)-historyLength, 0))
		if d.Precondition == nil {
			d.scale = c.curvature / squaredChange // s·y / y·y
		}
	} else {
		// The loss curves downward here, so old curvature only shortens the steps.
		d.forget(len(d.history))
		d.scale *= 2
	}
	copy(d.W, d.trial)
	d.gradient, d.trialGradient = d.trialGradient, d.gradient
	d.Value = value
	d.Steps++
	d.Task.Advance(1)
}

// forget drops the oldest corrections.
func (d *Descent) forget(count int) {
	d.spare = append(d.spare, d.history[:count]...)
	d.history = d.history[:copy(d.history, d.history[count:])]
}
