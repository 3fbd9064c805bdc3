package bann

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A cholesky is the lower triangular factor of a positive definite matrix. Unlike
// gonum's, it can be interrupted, and estimates no condition number, which at
// these sizes costs more than the factor.
type cholesky struct {
	path   simd.Path
	size   int
	values []float64
}

func newCholesky(size int) cholesky {
	return cholesky{simd.Best(), size, make([]float64, size*(size+1)/2)}
}

// row returns the entries before the diagonal, and the diagonal's reciprocal.
func (c cholesky) row(i int) (before []float64, reciprocal *float64) {
	start := i * (i + 1) / 2
	return c.values[start : start+i], &c.values[start+i]
}

// factorise reads the lower triangle of a square matrix, with its diagonal passed
// through adjust. It reports whether the matrix is positive definite.
func (c cholesky) factorise(
	ctx context.Context, matrix []float64, adjust func(i int, diagonal float64) float64,
) (bool, error) {
	for i := range c.size {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		row, reciprocal := c.row(i)
		copy(row, matrix[i*c.size:])
		c.forward(row, 0)
		pivot := adjust(i, matrix[i*c.size+i]) - c.path.Dot(row, row)
		if !(pivot > 0) {
			return false, nil
		}
		*reciprocal = 1 / math.Sqrt(pivot)
	}
	return true, nil
}

// forward is forward substitution, with the factor's square block that starts at first.
func (c cholesky) forward(x []float64, first int) {
	for i := range x {
		row, reciprocal := c.row(first + i)
		x[i] = (x[i] - c.path.Dot(row[first:], x[:i])) * *reciprocal
	}
}

// solve multiplies x by the matrix's inverse.
func (c cholesky) solve(x []float64) {
	c.forward(x, 0)
	for i := c.size - 1; i >= 0; i-- {
		row, reciprocal := c.row(i)
		x[i] *= *reciprocal
		c.path.AddScaled(x[:i], -x[i], row)
	}
}

// inverseDiagonal returns the diagonal of the matrix's inverse.
func (c cholesky) inverseDiagonal(ctx context.Context) ([]float64, error) {
	diagonal := make([]float64, c.size)
	buffer := make([]float64, c.size)
	for i := range diagonal {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		column := buffer[i:]
		clear(column)
		column[0] = 1
		c.forward(column, i)
		diagonal[i] = c.path.Dot(column, column)
	}
	return diagonal, nil
}

func (c cholesky) logDeterminant() float64 {
	sum := 0.0
	for i := range c.size {
		_, reciprocal := c.row(i)
		sum -= 2 * math.Log(*reciprocal)
	}
	return sum
}
