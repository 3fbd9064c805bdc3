// Package glm fits the textbook logistic regression for inference: by maximum
// likelihood, with no penalty and no guard against outliers, and with the
// covariance of its coefficients. Package classify fits it for prediction.
package glm

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A Problem is a regression of outcomes on an intercept and some columns.
type Problem struct {
	Outcome []float64 // 0 or 1
	Columns [][]float64
	Offset  []float64 // added to each row's log-odds; nil for none
}

// A Fit is the maximum of a Problem's likelihood. Its terms are the intercept and then the columns.
type Fit struct {
	// Coefficients has NaN for a term that is Aliased or Unbounded.
	Coefficients []float64
	Aliased      []bool    // the terms before it determine the term, so it was left out
	Unbounded    []bool    // it helps to separate the classes, so the likelihood has no maximum in it
	Residuals    []float64 // each outcome less its fitted probability

	problem Problem
	centre  []float64 // of each column
	terms   []int     // the columns that are not aliased
	inverse *mat.SymDense
}

// ErrNoFit reports a likelihood that Newton's method could not maximise.
var ErrNoFit = errors.New("the logistic regression did not converge")

// blockRows is how many rows are worked on at a time. It keeps a product of that many numbers under 2 finite.
const blockRows = 504

// Logistic fits a problem that has at least one row.
func Logistic(ctx context.Context, p Problem) (*Fit, error) {
	f := &Fit{problem: p, Residuals: make([]float64, len(p.Outcome))}
	for j, column := range p.Columns {
		sample := thinned(column, 1+len(column)/101)
		slices.Sort(sample)
		f.centre = append(f.centre, sample[len(sample)/2]) // unlike a mean, it stays among the bulk of the values
		f.terms = append(f.terms, j)
	}
	f.Aliased = make([]bool, 1+len(p.Columns))
	start := f.roughWeights(ctx)
	if start == nil {
		f.dropAliased()
		start = make([]float64, 1+len(f.terms))
	}
	weights, lastStep, err := f.maximise(ctx, start)
	if err != nil {
		return nil, err
	}
	f.Coefficients = f.uncentred(weights)
	// At a true maximum the last step is tiny. Under separation it still moves some log-odds by about 1.
	const moving = 0.01
	f.Unbounded = make([]bool, len(f.Coefficients))
	for term, step := range f.uncentred(lastStep) {
		if term > 0 {
			step *= floats.Max(p.Columns[term-1]) - floats.Min(p.Columns[term-1])
		}
		f.Unbounded[term] = math.Abs(step) > moving
		if f.Unbounded[term] || f.Aliased[term] {
			f.Coefficients[term] = math.NaN()
		}
	}
	return f, nil
}

// Regular reports whether every coefficient has an estimate.
func (f *Fit) Regular() bool { return !floats.HasNaN(f.Coefficients) }

// thinned returns a copy of every so many values, and nil for nil.
func thinned(values []float64, every int) (kept []float64) {
	for i := 0; i < len(values); i += every {
		kept = append(kept, values[i])
	}
	return kept
}

// dropAliased eliminates the terms in turn from their cross products, and drops each of which nothing is left.
func (f *Fit) dropAliased() {
	const tolerance = 1e-11
	plain := *f
	plain.problem.Offset = nil
	products := plain.evaluate(make([]float64, 1+len(f.terms))).information
	size := products.SymmetricDim()
	own := make([]float64, size)
	for j := range own {
		own[j] = products.At(j, j)
	}
	for j := range size {
		left := products.At(j, j)
		f.Aliased[j] = !(left > tolerance*own[j])
		if f.Aliased[j] {
			continue
		}
		for a := j + 1; a < size; a++ {
			for b := a; b < size; b++ {
				products.SetSym(a, b, products.At(a, b)-products.At(j, a)*products.At(j, b)/left)
			}
		}
	}
	f.terms = slices.DeleteFunc(f.terms, func(j int) bool { return f.Aliased[j+1] })
}

// maximise is Newton's method with step halving. It returns the weights of the centred terms.
func (f *Fit) maximise(ctx context.Context, start []float64) (weights, lastStep []float64, err error) {
	const (
		iterations = 200
		flat       = 1e-10 // the Newton decrement at convergence
		longest    = 10    // step in the intercept
	)
	now := f.evaluate(start)
	for range iterations {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		f.inverse = invert(now.information)
		if f.inverse == nil {
			return nil, nil, ErrNoFit
		}
		step := make([]float64, len(now.weights))
		mat.NewVecDense(len(step), step).MulVec(f.inverse, mat.NewVecDense(len(step), now.score))
		toward := func(share float64) []float64 {
			return floats.AddScaledTo(make([]float64, len(step)), now.weights, share, step)
		}
		if floats.Dot(step, now.score) < flat {
			return toward(1), step, nil
		}
		next := state{loss: math.Inf(1)}
		// A far offset leaves almost no curvature, and so an enormous step in the intercept.
		for share := min(1, longest/math.Abs(step[0])); !(next.loss <= now.loss*(1+1e-12)); share /= 2 {
			if share == 0 || math.IsNaN(share) {
				return nil, nil, ErrNoFit
			}
			next = f.evaluate(toward(share))
		}
		now = next
	}
	return nil, nil, ErrNoFit
}

// roughWeights returns the fit to a part of very many rows, if that estimates every term, and otherwise nil.
func (f *Fit) roughWeights(ctx context.Context) []float64 {
	const manyRows, every = 20_000, 17
	if len(f.Residuals) < manyRows {
		return nil
	}
	part := Problem{Outcome: thinned(f.problem.Outcome, every), Offset: thinned(f.problem.Offset, every)}
	for _, j := range f.terms {
		part.Columns = append(part.Columns, thinned(f.problem.Columns[j], every))
	}
	rough, err := Logistic(ctx, part)
	if err != nil || !rough.Regular() {
		return nil
	}
	weights := rough.Coefficients
	for k, j := range f.terms {
		weights[0] += weights[k+1] * f.centre[j]
	}
	return weights
}

// invert returns nil unless the matrix is positive definite. It works at a unit
// diagonal, so that the columns' units do not count as bad conditioning.
func invert(information *mat.SymDense) *mat.SymDense {
	size := information.SymmetricDim()
	rescaled := func(m *mat.SymDense) *mat.SymDense {
		scaled := mat.NewSymDense(size, nil)
		for a := range size {
			for b := a; b < size; b++ {
				scaled.SetSym(a, b, m.At(a, b)/math.Sqrt(information.At(a, a))/math.Sqrt(information.At(b, b)))
			}
		}
		return scaled
	}
	var factor mat.Cholesky
	var inverse mat.SymDense
	if !factor.Factorize(rescaled(information)) || factor.InverseTo(&inverse) != nil {
		return nil
	}
	return rescaled(&inverse)
}

// A state is minus the log likelihood at some weights, with the likelihood's derivatives.
type state struct {
	weights, score []float64
	information    *mat.SymDense
	loss           float64
}

// evaluate also sets the Residuals.
func (f *Fit) evaluate(weights []float64) state {
	size, path := len(weights), simd.Best()
	s := state{weights: weights, score: make([]float64, size), information: mat.NewSymDense(size, nil)}
	information := s.information.RawSymmetric().Data
	lines := make([][]float64, size)
	var logOdds, odds, curvature, weighted [blockRows]float64
	for first := 0; first < len(f.Residuals); first += blockRows {
		rows := min(blockRows, len(f.Residuals)-first)
		f.fillLines(lines, first, rows)
		clear(logOdds[:])
		if f.problem.Offset != nil {
			copy(logOdds[:], f.problem.Offset[first:])
		}
		for k, line := range lines {
			path.AddScaled(logOdds[:rows], weights[k], line)
		}
		path.LesserOdds(odds[:], logOdds[:rows])
		residuals, product := f.Residuals[first:][:rows], 1.0
		for i, outcome := range f.problem.Outcome[first:][:rows] {
			likelier := 1 / (1 + odds[i])
			sign := math.Copysign(1, logOdds[i])
			miss := outcome - (1+sign)/2 // 0 if the likelier class is the true one
			residuals[i] = miss + sign*odds[i]*likelier
			curvature[i] = odds[i] * likelier * likelier
			s.loss -= miss * logOdds[i]
			product *= 1 + odds[i]
		}
		s.loss += math.Log(product)
		for a, line := range lines {
			s.score[a] += path.Dot(residuals, line)
			floats.MulTo(weighted[:rows], curvature[:rows], line)
			for b := a; b < size; b++ {
				information[a*size+b] += path.Dot(weighted[:rows], lines[b])
			}
		}
	}
	return s
}

// fillLines sets lines to ones, and then to each centred term, for a block of rows.
func (f *Fit) fillLines(lines [][]float64, first, rows int) {
	if lines[0] == nil {
		lines[0] = slices.Repeat([]float64{1}, rows)
	}
	lines[0] = lines[0][:rows]
	for k, j := range f.terms {
		lines[k+1] = append(lines[k+1][:0], f.problem.Columns[j][first:][:rows]...)
		simd.Best().AddScaled(lines[k+1], -f.centre[j], lines[0])
	}
}

// uncentred turns weights of the centred terms into a coefficient for every term.
func (f *Fit) uncentred(weights []float64) []float64 {
	coefficients := make([]float64, 1+len(f.centre))
	coefficients[0] = weights[0]
	for k, j := range f.terms {
		coefficients[j+1] = weights[k+1]
		coefficients[0] -= weights[k+1] * f.centre[j]
	}
	return coefficients
}
