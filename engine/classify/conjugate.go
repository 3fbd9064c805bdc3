package classify

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// manyWeights is the size from which a Hessian costs more than the conjugate gradients of a fit.
const manyWeights = 64

// A ridgeSolver fits a ridge to two classes by preconditioned conjugate gradients (Nocedal and
// Wright, Numerical Optimization, 2nd edition, section 5.2). An iteration passes over the
// features twice, whereas a Hessian passes over every pair of them.
//
// A strong penalty needs no preconditioner. Later on the path it is the factor of an earlier
// Hessian, which is renewed once slow convergence has cost as much as a new one does.
type ridgeSolver struct {
	*elasticNet
	logits, change []float64    // of each row: at the weights, and for a whole step along the direction
	slowIterations int          // since the last Hessian
	earlier        [2][]float64 // the weights of the two fits before the last, the later one first
}

func newRidgeSolver(e *elasticNet) *ridgeSolver {
	s := &ridgeSolver{elasticNet: e, logits: make([]float64, len(e.trained)), change: make([]float64, len(e.trained))}
	for _, b := range e.blocks {
		b.combine(e.of(s.logits, b, 0), e.weights)
	}
	return s
}

// minimise returns the weights for the net's present penalty.
func (s *ridgeSolver) minimise(ctx context.Context, rough bool) ([]float64, error) {
	const (
		usualIterations     = 6     // that a fit takes even with a recent Hessian
		weightsPerIteration = 4     // a Hessian and its factor cost about one iteration per so many weights
		smallError          = 1e-6  // in any weight, at which the fit has converged
		roughGain           = 1e-7  // in the objective, at which a rough fit has
		leastGain           = 1e-24 // which is all rounding
	)
	path, size := simd.Best(), len(s.weights)
	slopes, step := make([]float64, size), make([]float64, size)
	direction, lastStep := make([]float64, size), make([]float64, size)
	lastGain := math.Inf(1) // which starts a new sequence of directions
	s.extrapolate()
	for iteration := range 20 * size {
		if iteration >= usualIterations {
			s.slowIterations++
		}
		if s.slowIterations > size/weightsPerIteration {
			if err := s.renewFactor(ctx); err != nil {
				return nil, err
			}
			lastGain = math.Inf(1)
		}
		s.setSlopes(slopes)
		shortfall := s.precondition(step, slopes)
		gain := path.Dot(slopes, step)
		converged := shortfall*floats.Norm(step, math.Inf(1)) < smallError || gain < leastGain
		if converged || rough && shortfall*gain < roughGain || ctx.Err() != nil {
			return slices.Clone(s.weights), ctx.Err()
		}
		// Polak and Ribière's rule, with a restart if that direction does not descend.
		floats.Scale(max((gain-path.Dot(slopes, lastStep))/lastGain, 0), direction)
		floats.Sub(direction, step)
		if !(path.Dot(slopes, direction) < 0) {
			floats.ScaleTo(direction, -1, step)
		}
		s.advance(direction, path.Dot(slopes, direction))
		copy(lastStep, step)
		lastGain = gain
	}
	return nil, errStalled
}

// setSlopes stores the gradient of the objective.
func (s *ridgeSolver) setSlopes(slopes []float64) {
	copy(slopes, s.gradient)
	simd.Best().AddScaled(slopes[1:], s.l2, s.weights[1:])
}

// extrapolate steps towards the next point of the parabola through the last three fits of the path.
func (s *ridgeSolver) extrapolate() {
	second, third := s.earlier[0], s.earlier[1]
	s.earlier = [2][]float64{slices.Clone(s.weights), second}
	if third == nil {
		return
	}
	slopes, direction := make([]float64, len(third)), make([]float64, len(third))
	for j, w := range s.weights {
		direction[j] = 2*w - 3*second[j] + third[j]
	}
	s.setSlopes(slopes)
	if slope := simd.Best().Dot(slopes, direction); slope < 0 {
		s.advance(direction, slope)
	}
}

// precondition sets step to an estimate of the inverse Hessian times the slopes. It returns
// about how many times longer the true Newton step may be.
func (s *ridgeSolver) precondition(step, slopes []float64) (shortfall float64) {
	const leastCurvature = 0.01 // of the intercept, which has no penalty
	copy(step, slopes)
	if s.step.factor.Size() == 0 {
		return 1 / min(s.l2, leastCurvature)
	}
	s.step.factor.Solve(step)
	return s.step.l2 / s.l2
}

func (s *ridgeSolver) renewFactor(ctx context.Context) error {
	s.slowIterations = 0
	if err := s.computeHessian(ctx); err != nil {
		return err
	}
	s.step.start(s.elasticNet, s.weights)
	return s.step.factorise(ctx, s.elasticNet, make([]float64, len(s.weights)))
}

// advance takes one Newton step along a direction in which the objective has the given
// slope, or a shorter step if that one does not lower it.
func (s *ridgeSolver) advance(direction []float64, slope float64) {
	const mostHalvings, rounding = 60, 1e-13
	path := simd.Best()
	for _, b := range s.blocks {
		b.combine(s.of(s.change, b, 0), direction)
	}
	curvature := s.l2 * path.Dot(direction[1:], direction[1:])
	for i, p := range s.probabilities {
		curvature += s.trained[i] * p * (1 - p) * s.change[i] * s.change[i] / s.count
	}
	before, start := s.objective(), slices.Clone(s.weights)
	length := -slope / curvature
	for range mostHalvings {
		floats.AddScaledTo(s.weights, start, length, direction)
		s.setLosses(length)
		if s.objective() <= before+rounding {
			break
		}
		length /= 2
	}
	path.AddScaled(s.logits, length, s.change)
	clear(s.gradient)
	for _, b := range s.blocks {
		b.addProducts(s.gradient, s.of(s.residuals, b, 0), 0)
	}
}

// setLosses sets the losses, probabilities and residuals after a step of some length.
func (s *ridgeSolver) setLosses(length float64) {
	floats.AddScaledTo(s.probabilities, s.logits, length, s.change)
	s.loss, s.heldLoss = 0, 0
	for _, b := range s.blocks {
		s.logistic(b)
	}
	s.loss /= s.count
}
