package selection

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A logisticSolver turns each fold's discriminant into its logistic regression. From
// there a few Newton steps are enough, with no copy of the rows and no safeguards:
// a subset that does not converge is left to the general trainer.
type logisticSolver struct {
	columns                          [][]float64 // ones, then the features that are not redundant
	ones, logits, residual, variance []float64
	weighted, step, hessian          []float64
}

// refine replaces the discriminant's scores by the log likelihood ratios of logistic
// regression, and reports whether every fold converged. The factor has just scored.
func (r *logisticSolver) refine(ctx context.Context, f *factor, scores []float64) bool {
	if r.ones == nil {
		r.ones = slices.Repeat([]float64{1}, len(scores))
		r.logits = make([]float64, len(scores))
		r.residual = make([]float64, len(scores))
		r.variance = make([]float64, len(scores))
		r.weighted = make([]float64, len(scores))
	}
	for fold := range f.folds() {
		middle, scale := f.logRatio(fold)
		priorOdds := math.Log(f.abnormal[fold] / (f.size[fold] - f.abnormal[fold]))
		r.columns = append(r.columns[:0], r.ones)
		r.step = append(r.step[:0], priorOdds-middle*scale)
		for at := range f.subset {
			if l := &f.levels[at]; l.inverse[fold] != 0 {
				r.columns = append(r.columns, f.values(at))
				r.step = append(r.step, l.weight[fold]*scale)
			}
		}
		if !r.newton(ctx, f, fold) {
			return false
		}
		for i, logit := range f.of(r.logits, fold) {
			f.of(scores, fold)[i] = logit - priorOdds
		}
	}
	return true
}

// newton runs Newton's method on the rows outside a fold, from the weights in step.
func (r *logisticSolver) newton(ctx context.Context, f *factor, fold int) bool {
	// The error after a step is about its square.
	const iterations, small = 12, 1e-4
	clear(r.logits)
	for iteration := range iterations {
		for a, column := range r.columns {
			f.vector.AddScaled(r.logits, r.step[a], column)
		}
		if iteration > 0 && max(slices.Max(r.step), -slices.Min(r.step)) < small {
			return true
		}
		if ctx.Err() != nil || !r.setStep(f, fold) {
			break
		}
	}
	return false
}

// setStep sets the Newton step at the present logits.
func (r *logisticSolver) setStep(f *factor, fold int) bool {
	for segment := range 2 * f.folds() {
		first := f.bounds[segment]
		end := f.bounds[segment+1]
		if f.validated && segment/2 == fold {
			clear(r.residual[first:end])
			clear(r.variance[first:end])
			continue
		}
		for i := first; i < end; i++ {
			p := 1 / (1 + math.Exp(-r.logits[i]))
			r.residual[i] = float64(segment%2) - p
			r.variance[i] = p * (1 - p)
		}
	}
	n := len(r.columns)
	r.hessian = slices.Grow(r.hessian[:0], n*n)[:n*n]
	for a, column := range r.columns {
		for i, x := range column {
			r.weighted[i] = x * r.variance[i]
		}
		for b := a; b < n; b++ {
			r.hessian[a*n+b] = f.vector.Dot(r.weighted, r.columns[b])
		}
		r.step[a] = f.vector.Dot(r.residual, column)
	}
	root, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: r.hessian})
	if ok {
		lapack64.Potrs(root, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: r.step})
	}
	return ok
}
