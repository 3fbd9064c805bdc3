package mlp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/parallel"
)

// A Descent minimises a loss plus half of each weight's square times its Decay,
// by limited-memory BFGS. gonum's costs more for each step than a gradient does
// here, and its line search fails on the rounding of float32.
type Descent struct {
	Loss  *Loss
	Decay []float64
	// Precondition, if set, multiplies a vector in place by a guess at the inverse Hessian.
	Precondition func([]float64)
	Task         *parallel.Task // if set, counts the steps

	W     []float64 // the present weights
	Value float64   // the penalised loss at W
	Steps int       // taken so far

	gradient, direction, trial, trialGradient []float64
	history                                   []change // oldest first
	spare                                     []change
	path                                      simd.Path
	scale                                     float64
}

// A change is one step and what it did to the gradient.
type change struct {
	step, turn   []float64
	dot, portion float64
}

// remembered is how many changes shape a direction.
const remembered = 10

// NewDescent starts at weights w, which it takes over.
func NewDescent(l *Loss, w, decay []float64) *Descent {
	vector := func() []float64 { return make([]float64, len(w)) }
	d := &Descent{Loss: l, Decay: decay, W: w, path: l.blocks[0].path, gradient: vector(), direction: vector(), trial: vector(), trialGradient: vector()}
	for range remembered + 1 {
		d.spare = append(d.spare, change{step: vector(), turn: vector()})
	}
	return d
}

// Run descends afresh from W for up to the given steps. It reports whether it has
// converged: whether its last steps gained under tolerance times the loss.
func (d *Descent) Run(ctx context.Context, steps int, tolerance float64) (converged bool, err error) {
	d.forget(len(d.history))
	if d.Value, err = d.evaluate(ctx, d.gradient, d.W); err != nil {
		return false, err
	}
	d.scale = 1
	if d.Precondition == nil {
		d.scale = 1 / max(math.Sqrt(d.path.Dot(d.gradient, d.gradient)), 1)
	}
	for small := 0; steps > 0; steps-- {
		before := d.Value
		if err := d.search(ctx, d.aim()); err != nil {
			return false, err
		}
		if small++; before-d.Value > tolerance*max(d.Value, 1) {
			small = 0
		}
		if small == 2 {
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

// aim sets the direction, which points uphill, and returns the slope along it.
func (d *Descent) aim() float64 {
	copy(d.direction, d.gradient)
	for i := len(d.history) - 1; i >= 0; i-- {
		c := &d.history[i]
		c.portion = d.path.Dot(c.step, d.direction) / c.dot
		d.path.AddScaled(d.direction, -c.portion, c.turn)
	}
	if d.Precondition != nil {
		d.Precondition(d.direction)
	}
	floats.Scale(d.scale, d.direction)
	for _, c := range d.history {
		d.path.AddScaled(d.direction, c.portion-d.path.Dot(c.turn, d.direction)/c.dot, c.step)
	}
	return d.path.Dot(d.gradient, d.direction)
}

// search steps against the direction, and stays put if no step gains enough.
func (d *Descent) search(ctx context.Context, slope float64) error {
	const tries, enough = 12, 1e-4
	length := 1.0
	for range tries {
		floats.AddScaledTo(d.trial, d.W, -length, d.direction)
		value, err := d.evaluate(ctx, d.trialGradient, d.trial)
		if err != nil {
			return err
		}
		if value <= d.Value-enough*length*max(slope, 0) {
			d.accept(value)
			return nil
		}
		// The minimum of the parabola through what is known, within bounds.
		if shorter := length * slope / (2 * (value - d.Value + length*slope)); shorter > 0.1 {
			length *= min(shorter, 0.5)
		} else {
			length *= 0.1
		}
	}
	d.forget(len(d.history))
	return nil
}

func (d *Descent) accept(value float64) {
	c := d.spare[len(d.spare)-1]
	floats.SubTo(c.step, d.trial, d.W)
	floats.SubTo(c.turn, d.trialGradient, d.gradient)
	turned := d.path.Dot(c.turn, c.turn)
	if c.dot = d.path.Dot(c.step, c.turn); c.dot > 1e-10*turned {
		d.spare, d.history = d.spare[:len(d.spare)-1], append(d.history, c)
		d.forget(max(len(d.history)-remembered, 0))
		if d.Precondition == nil {
			d.scale = c.dot / turned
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

// forget drops the oldest changes.
func (d *Descent) forget(count int) {
	d.spare = append(d.spare, d.history[:count]...)
	d.history = d.history[:copy(d.history, d.history[count:])]
}
