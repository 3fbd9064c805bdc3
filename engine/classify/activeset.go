package classify

import (
	"context"
	"math"
	"slices"

	"github.com/cadxlab/cadxlab/engine/column"
	"github.com/cadxlab/cadxlab/engine/internal/cholesky"
	"github.com/cadxlab/cadxlab/engine/internal/simd"
	"github.com/cadxlab/cadxlab/internal/memory"
)

// An activeSet minimises a quadratic plus the elastic net's penalties, exactly
// (Osborne, Presnell and Turlach, 2000). With the signs of the weights that are not 0
// held fixed, the minimum solves a linear system. A weight leaves the set when it
// reaches 0 on the way there, and enters when its slope outweighs the penalty.
//
// Indices here are into the elastic net's working set.
type activeSet struct {
	hessian [][]float64
	storage []float64

	active []int           // in the order of the factor's rows
	factor cholesky.Factor // of the Hessian of the first of them, plus l2
	l2     float64
}

// reset returns a Hessian of zeros, for the caller to fill.
func (s *activeSet) reset(size int) ([][]float64, error) {
	if size*size > cap(s.storage) {
		if err := memory.Reserve(16 * float64(size) * float64(size)); err != nil {
			return nil, err
		}
	}
	s.storage = slices.Grow(s.storage[:0], size*size)[:size*size]
	clear(s.storage)
	s.hessian = slices.AppendSeq(s.hessian[:0], slices.Chunk(s.storage, size))
	s.active = s.active[:0]
	s.factor.Truncate(0)
	return s.hessian, nil
}

// minimise returns all the weights, at the minimum of the quadratic that matches the
// loss at the present ones.
func (s *activeSet) minimise(ctx context.Context, e *elasticNet) ([]float64, error) {
	size, path := len(e.working), simd.Best()
	weights := column.Gather(e.weights, e.working)
	slopes := column.Gather(e.gradient, e.working)
	signs := s.start(e, weights)
	step := make([]float64, size)
	for range 20 * (size + 1) { // rounding could otherwise make it cycle
		if err := s.factorise(ctx, e, step); err != nil {
			return nil, err
		}
		step := step[:len(s.active)]
		for at, a := range s.active {
			step[at] = -slopes[a] - e.l1*signs[a] - s.l2Of(e, a)*weights[a]
		}
		s.factor.Solve(step)
		share, leaving := 1.0, -1
		for at, a := range s.active {
			if signs[a]*step[at] < 0 && -weights[a]/step[at] < share {
				share, leaving = -weights[a]/step[at], at
			}
		}
		for at, a := range s.active {
			weights[a] += share * step[at]
			path.AddScaled(slopes, share*step[at], s.hessian[a])
		}
		if leaving >= 0 {
			weights[s.active[leaving]], signs[s.active[leaving]] = 0, 0
			s.active = slices.Delete(s.active, leaving, leaving+1)
			s.factor.Truncate(leaving)
			continue
		}
		entering := mostViolating(e, slopes, signs)
		if entering < 0 {
			break
		}
		signs[entering] = -math.Copysign(1, slopes[entering])
		s.active = append(s.active, entering)
	}
	all := slices.Clone(e.weights)
	for a, position := range e.working {
		all[position] = weights[a]
	}
	return all, nil
}

// start makes active the weights that are not 0 or have no L1 penalty, keeping what
// it can of the factor. It returns the signs of those that have one.
func (s *activeSet) start(e *elasticNet, weights []float64) (signs []float64) {
	signs = make([]float64, len(weights))
	wanted := make([]bool, len(weights))
	for a, w := range weights {
		lasso := e.l1 > 0 && e.penalised(e.working[a])
		wanted[a] = w != 0 || !lasso
		if w != 0 && lasso {
			signs[a] = math.Copysign(1, w)
		}
	}
	valid := 0
	for ; valid < len(s.active) && wanted[s.active[valid]] && s.l2 == e.l2; valid++ {
		wanted[s.active[valid]] = false
	}
	s.active, s.l2 = s.active[:valid], e.l2
	s.factor.Truncate(valid)
	for a := range wanted {
		if wanted[a] {
			s.active = append(s.active, a)
		}
	}
	return signs
}

func (s *activeSet) l2Of(e *elasticNet, a int) float64 {
	return s.l2 * indicator(e.penalised(e.working[a]))
}

// factorise brings the factor up to the active set.
func (s *activeSet) factorise(ctx context.Context, e *elasticNet, buffer []float64) error {
	for at := s.factor.Size(); at < len(s.active) && ctx.Err() == nil; at++ {
		row := s.hessian[s.active[at]]
		for before, a := range s.active[:at] {
			buffer[before] = row[a]
		}
		// Where features are dependent, the ridge gives a long step, which ends when one leaves.
		s.factor.Extend(buffer, row[s.active[at]]*(1+ridge)+s.l2Of(e, s.active[at]), 0)
	}
	return ctx.Err()
}

// mostViolating returns the weight at 0 that most violates the optimality condition |slope| ≤ l1, or -1.
func mostViolating(e *elasticNet, slopes, signs []float64) int {
	found, most := -1, e.l1*(1+1e-7) // the margin keeps a duplicate of an active feature out
	for a, slope := range slopes {
		if math.Abs(slope) > most && signs[a] == 0 && e.l1 > 0 && e.penalised(e.working[a]) {
			found, most = a, math.Abs(slope)
		}
	}
	return found
}
