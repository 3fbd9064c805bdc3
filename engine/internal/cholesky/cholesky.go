// Package cholesky factorises symmetric matrices one row at a time. Unlike gonum's factor, this one
// can grow and shrink, allows a singular matrix, and estimates no condition number, which for
// small matrices costs more than the factor.
package cholesky

import (
	"context"
	"math"

	"github.com/cadxlab/cadxlab/engine/internal/simd"
)

// A Factor is the lower triangular factor of a symmetric matrix. Its zero value has no rows.
type Factor struct {
	values      []float64 // the entries before the diagonal, row by row
	reciprocals []float64 // of the diagonal; 0 for a row that depends on those before it
}

// New returns an empty factor with room for so many rows.
func New(rows int) Factor { return Factor{make([]float64, 0, rows*rows/2), make([]float64, 0, rows)} }

// Size returns the number of rows.
func (f *Factor) Size() int { return len(f.reciprocals) }

// Reciprocals returns those of the diagonal, with 0 for a row that depends on those before it.
func (f *Factor) Reciprocals() []float64 { return f.reciprocals }

// Row returns a row's entries before the diagonal.
func (f *Factor) Row(i int) []float64 { return f.values[i*(i-1)/2:][:i] }

// Truncate keeps the factor of the first rows.
func (f *Factor) Truncate(size int) {
	size = min(size, f.Size())
	f.values = f.values[:size*(size-1)/2]
	f.reciprocals = f.reciprocals[:size]
}

// Extend adds a row of the matrix, and returns the part of its diagonal that the
// earlier rows leave unexplained. If that is not above least, the row counts as dependent.
func (f *Factor) Extend(before []float64, diagonal, least float64) float64 {
	f.values = append(f.values, before[:f.Size()]...)
	row := f.Row(f.Size())
	f.forward(row, 0)
	pivot := diagonal - simd.Best().Dot(row, row)
	reciprocal := 0.0
	if pivot > least {
		reciprocal = 1 / math.Sqrt(pivot)
	}
	f.reciprocals = append(f.reciprocals, reciprocal)
	return pivot
}

// forward multiplies x by the inverse of the factor's square block that starts at row first.
func (f *Factor) forward(x []float64, first int) {
	path := simd.Best()
	for i := range x {
		x[i] = (x[i] - path.Dot(f.Row(first + i)[first:], x[:i])) * f.reciprocals[first+i]
	}
}

// Backward multiplies x by the inverse of the factor's transpose.
func (f *Factor) Backward(x []float64) {
	path := simd.Best()
	for i := len(x) - 1; i >= 0; i-- {
		x[i] *= f.reciprocals[i]
		path.AddScaled(x[:i], -x[i], f.Row(i))
	}
}

// Solve multiplies x by the matrix's inverse.
func (f *Factor) Solve(x []float64) {
	f.forward(x, 0)
	f.Backward(x)
}

// InverseDiagonal returns the diagonal of the matrix's inverse.
func (f *Factor) InverseDiagonal(ctx context.Context) ([]float64, error) {
	diagonal := make([]float64, f.Size())
	buffer := make([]float64, f.Size())
	for i := range diagonal {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		column := buffer[i:] // of the factor's inverse, which is 0 above the diagonal
		clear(column)
		column[0] = 1
		f.forward(column, i)
		diagonal[i] = simd.Best().Dot(column, column)
	}
	return diagonal, nil
}

// LogDeterminant returns the logarithm of the matrix's determinant.
func (f *Factor) LogDeterminant() float64 {
	sum := 0.0
	for _, reciprocal := range f.reciprocals {
		sum -= 2 * math.Log(reciprocal)
	}
	return sum
}
